// The Tune panel: the scene's forces, its step, and its look.
import GUI from "lil-gui";
import { type FieldKind, math } from "starwheel";
import { find } from "../page.js";
import type { Player } from "./player.js";
import type { Session } from "./session.js";
import { addSlider } from "./slider.js";
import { roundUp, sliderGroups } from "./slider-ranges.js";

const FIELDS: Record<string, FieldKind | undefined> = {
  gravity: "gravity",
  attractor: "gravity",
  electric: "electric",
  wire: "magnetic",
};

export function connectTunePanel(player: Player): void {
  let panel: GUI | undefined;
  let shown: Session | undefined;
  let followCamera = () => {};
  const help = find("#tune details");
  player.on("change", () => followCamera());
  player.on("start", () => {
    // A restart keeps the forces, and so their sliders.
    if (shown === player.session) return;
    shown = player.session;
    panel?.destroy();
    panel = new GUI({ container: find("#sliders") });
    addForces(panel, player);
    addStep(panel.addFolder("time"), player);
    const look = panel.addFolder("look");
    addLook(look, player);
    followCamera = addAngles(look, player);
    panel.$children.append(help);
  });
}

function addForces(panel: GUI, player: Player): void {
  const { sim, session, renderer } = player;
  const scale = { dimensions: sim.dimensions, width: renderer.camera.width };
  const groups = sliderGroups(sim.forces(), session.galaxyForces, scale);
  for (const { title, sliders } of groups) {
    const folder = panel.addFolder(title);
    for (const slider of sliders) {
      addSlider(folder, player, slider, (value) => {
        // A force goes when a body that it names merges or leaves.
        const present = new Set(session.sim.forces().map(({ id }) => id));
        for (const [id, patch] of slider.patches(value))
          if (present.has(id)) session.tune(id, patch);
      });
    }
  }
  if (groups.length > 0) return;
  const help = Object.assign(document.createElement("p"), { className: "help" });
  help.textContent = "This scene has no forces. Add one above, and its sliders appear here.";
  panel.$children.append(help);
}

function addStep(folder: GUI, player: Player): void {
  const { dt } = player.sim;
  const max = roundUp(3 * dt);
  const range = { name: "step (dt)", value: dt, min: Number((max / 100).toPrecision(1)), max };
  addSlider(folder, player, range, (value) => (player.sim.dt = value));
}

function addLook(folder: GUI, player: Player): void {
  const view = { ...player.sim.view, ...player.renderer.view };
  const kinds = new Set(player.sim.forces().flatMap(({ type }) => FIELDS[type] ?? []));
  const look = { trails: Boolean(view.trails), lines: Boolean(view.fieldLines) };
  folder
    .add(look, "trails")
    .onChange((on: boolean) => player.setView({ trails: on && (view.trails || true) }));
  if (kinds.size === 0 || !player.session.isListable) return;
  const field = view.fieldLines || [...kinds].at(-1);
  const lines = folder.add(look, "lines").name("field lines");
  lines.onChange((on: boolean) => player.setView({ fieldLines: on && field }));
}

/** Sliders for a 2D scene, where a drag pans. It returns what brings them into line after Refit. */
function addAngles(folder: GUI, player: Player): () => void {
  const reaches = player.sim.dimensions === 2 ? { tilt: 90, roll: 180 } : {};
  const followers = Object.entries(reaches).map(([key, max]) => {
    const read = () => Number(math.degrees(Reflect.get(player.chosenView(), key) ?? 0).toFixed(6));
    const range = { name: `${key} (°)`, value: read(), min: -max, max };
    const show = addSlider(folder, player, range, (degrees) =>
      player.renderer.setView({ [key]: math.radians(degrees) }),
    );
    return () => show(read());
  });
  return () => {
    for (const follow of followers) follow();
  };
}
