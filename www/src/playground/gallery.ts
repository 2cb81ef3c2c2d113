// A card for each preset, with a picture that the engine draws once the page is running.
import { Renderer, Simulation } from "starwheel";
import { timeScaleOf } from "../pacer.js";
import { append, find } from "../page.js";
import { openingSpeed } from "../preset-playback.js";
import type { Loader } from "./loading.js";
import { complain } from "./notice.js";
import { presetSession, presetTitle } from "./opening.js";
import type { Player } from "./player.js";

/** A card shows a crowded scene with this many bodies, at most. */
const MOST_BODIES = 6000;
/** A card shows its scene after this many seconds of play, or after so many slices of work. */
const PREVIEW = { seconds: 4, frames: 20, slices: 4 };
/** Milliseconds. */
const SLICE = 20;

export function connectGallery(player: Player, loader: Loader): void {
  const cards = Simulation.presets().map((name) => ({ name, ...cardOf(name) }));
  for (const { name, button } of cards) {
    append(find("#gallery"), "li").append(button);
    button.onclick = () => player.attempt(() => loader.open(presetSession(name)));
  }
  player.on("open", () => {
    for (const { name, button } of cards) {
      const isCurrent = name === player.session.label.preset;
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
  const canvas = append(button, "canvas");
  append(button, "strong", presetTitle(name));
  append(button, "span", Simulation.describePreset(name));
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
  const duration = PREVIEW.seconds * openingSpeed(name) * timeScaleOf(sim);
  const stepsAFrame = duration / sim.dt / PREVIEW.frames;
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
