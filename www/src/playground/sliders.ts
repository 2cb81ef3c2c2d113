// The Tune panel: the scene's forces, its step, and its look.
import GUI from "lil-gui";
import type { FieldKind } from "starwheel";
import { find } from "../page.js";
import { type Knob, knobGroups, roundUp } from "./knobs.js";
import type { Session } from "./session.js";
import type { Stage } from "./stage.js";

const FIELDS: Record<string, FieldKind | undefined> = {
  gravity: "gravity",
  attractor: "gravity",
  electric: "electric",
  wire: "magnetic",
};

export function connectSliders(stage: Stage): void {
  let panel: GUI | undefined;
  let shown: Session | undefined;
  const help = find("#tune details");
  stage.on("start", () => {
    // A restart keeps the forces, and so their sliders; but a galaxy is fitted to its gravity anew.
    const hasGalaxy = shown?.origin.scene?.populations?.some(({ type }) => type === "galaxy");
    if (shown === stage.session && !hasGalaxy) return;
    shown = stage.session;
    panel?.destroy();
    panel = new GUI({ container: find("#sliders") });
    addForces(panel, stage);
    addStep(panel.addFolder("time"), stage);
    addLook(panel.addFolder("look"), stage);
    panel.$children.append(help);
  });
}

/** Adds a slider that calls `apply`, and slips back if that refuses the value. */
function addSlider(
  folder: GUI,
  stage: Stage,
  { name, value, min, max }: Omit<Knob, "patches">,
  apply: (value: number) => void,
): void {
  const state = { value, accepted: value };
  const slider = folder.add(state, "value", min, max).name(name);
  slider.onChange((moved: number) => {
    if (stage.attempt(() => apply(moved))) state.accepted = moved;
    state.value = state.accepted;
    stage.changed();
  });
}

function addForces(panel: GUI, stage: Stage): void {
  const { sim, session, renderer } = stage;
  const scale = { dimensions: sim.dimensions, width: renderer.camera.width };
  const groups = knobGroups(sim.forces(), scale);
  for (const { title, knobs } of groups) {
    const folder = panel.addFolder(title);
    for (const knob of knobs) {
      addSlider(folder, stage, knob, (value) => {
        // A force goes when a body that it names merges or leaves.
        const present = new Set(session.sim.forces().map(({ id }) => id));
        for (const [id, patch] of knob.patches(value)) if (present.has(id)) session.tune(id, patch);
      });
    }
  }
  if (groups.length > 0) return;
  const help = Object.assign(document.createElement("p"), { className: "help" });
  help.textContent = "This scene has no forces. Add one under Edit, and its sliders appear here.";
  panel.$children.append(help);
}

function addStep(folder: GUI, stage: Stage): void {
  const { dt } = stage.sim;
  const range = { name: "step (dt)", value: dt, min: 0, max: roundUp(3 * dt) };
  addSlider(folder, stage, range, (value) => {
    // A number that is being typed passes through 0.
    if (value > 0) stage.sim.dt = value;
  });
}

function addLook(folder: GUI, stage: Stage): void {
  const view = { ...stage.sim.view, ...stage.renderer.view };
  const kinds = new Set(stage.sim.forces().flatMap(({ type }) => FIELDS[type] ?? []));
  const look = { trails: Boolean(view.trails), lines: Boolean(view.fieldLines) };
  folder
    .add(look, "trails")
    .onChange((on: boolean) => stage.look({ trails: on && (view.trails || true) }));
  if (kinds.size === 0 || !stage.session.isListable) return;
  const field = view.fieldLines || [...kinds].at(-1);
  const lines = folder.add(look, "lines").name("field lines");
  lines.onChange((on: boolean) => stage.look({ fieldLines: on && field }));
}
