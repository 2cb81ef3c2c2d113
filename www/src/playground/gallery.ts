// A card for each preset, with a picture that the engine draws once the page is running.
import { Renderer, Simulation } from "starwheel";
import { timeScaleOf } from "../pacer.js";
import { find } from "../page.js";
import { complain } from "./notice.js";
import { Session } from "./session.js";
import type { Stage } from "./stage.js";

/** A card shows a crowded scene with this many bodies, at most. */
const MOST_BODIES = 6000;
/** A card shows its scene after this many seconds of play, or after so many slices of work. */
const PREVIEW = { seconds: 4, frames: 20, slices: 4 };
/** Milliseconds. */
const SLICE = 20;

/** A session of a built-in scene. */
export function presetSession(name: string): Session {
  const scene = Simulation.presetScene(name);
  return new Session({ scene }, { title: titleOf(name), about: Simulation.describePreset(name) });
}

function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}

export function connectGallery(stage: Stage): void {
  const cards = Simulation.presets().map((name) => ({ name, ...cardOf(name) }));
  for (const { name, button } of cards) {
    find("#gallery").appendChild(document.createElement("li")).append(button);
    button.onclick = () => {
      if (!stage.attempt(() => stage.open(presetSession(name)))) return;
      history.replaceState(null, "", `#preset=${name}`);
    };
  }
  stage.on("open", () => {
    for (const { name, button } of cards) {
      const isCurrent = titleOf(name) === stage.session.label.title;
      button.setAttribute("aria-current", `${isCurrent}`);
      if (isCurrent) button.scrollIntoView({ block: "nearest" });
    }
  });

  // Only cards that are scrolled to cost anything, and they are drawn one after another.
  let queue = Promise.resolve();
  const observer = new IntersectionObserver((entries) => {
    for (const { name, canvas } of cards) {
      if (!entries.some((entry) => entry.isIntersecting && entry.target === canvas)) continue;
      observer.unobserve(canvas);
      queue = queue.then(() => preview(name, canvas)).catch(complain);
    }
  });
  for (const { canvas } of cards) observer.observe(canvas);
}

function cardOf(name: string) {
  const button = Object.assign(document.createElement("button"), { type: "button", value: name });
  const canvas = button.appendChild(document.createElement("canvas"));
  button.appendChild(document.createElement("strong")).textContent = titleOf(name);
  button.appendChild(document.createElement("span")).textContent = Simulation.describePreset(name);
  return { button, canvas };
}

function smallSimulation(name: string): Simulation {
  const scene = Simulation.presetScene(name);
  const listed = scene.bodies?.length ?? 0;
  const count = (scene.populations ?? []).reduce((sum, { count }) => sum + count, listed);
  return count > MOST_BODIES
    ? Simulation.preset(name, { count: MOST_BODIES })
    : new Simulation(scene);
}

/** Plays a preset for a moment, in slices between which the page stays live. */
async function preview(name: string, canvas: HTMLCanvasElement): Promise<void> {
  const sim = smallSimulation(name);
  // Drawn large and shown small, so that lines and dots shrink with the picture.
  const large = new OffscreenCanvas(264, 198);
  const renderer = new Renderer(large);
  const stepsAFrame = (PREVIEW.seconds * timeScaleOf(sim)) / sim.dt / PREVIEW.frames;
  for (let frame = 0, slice = 0; frame < PREVIEW.frames && slice < PREVIEW.slices; slice++) {
    await new Promise((resume) => setTimeout(resume));
    const end = performance.now() + SLICE;
    do {
      for (let step = 0; step < stepsAFrame && performance.now() < end; step++) sim.step();
      renderer.draw(sim);
    } while (++frame < PREVIEW.frames && performance.now() < end);
  }
  Object.assign(canvas, { width: large.width, height: large.height });
  canvas.getContext("2d")?.drawImage(large, 0, 0);
  renderer.dispose();
  sim.dispose();
}
