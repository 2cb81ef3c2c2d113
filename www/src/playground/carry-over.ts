// What the visitor has set with the controls, and keeps when the editor's text is run.
import type { Scene, View } from "starwheel";
import { withoutCamera } from "../interact/camera.js";
import type { Player, Settings } from "./player.js";
import type { Session } from "./session.js";

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A three-way merge of two changed copies of `base`. Where both changed a value, `typed` wins. */
function merge(base: unknown, typed: unknown, tuned: unknown): unknown {
  if (isSame(base, tuned)) return typed;
  if (isSame(base, typed)) return tuned;
  if (!isContainer(base) || !isContainer(typed) || !isContainer(tuned)) return typed;
  if (typed.type !== base.type) return typed;
  if (Array.isArray(typed)) return typed.map((item, i) => merge(base[i], item, tuned[i]));
  const keys = Object.keys({ ...typed, ...tuned });
  return Object.fromEntries(keys.map((key) => [key, merge(base[key], typed[key], tuned[key])]));
}

/** `typed` with the sliders' changes since the text was `base`, or null if it has them all. */
export function withSliders(base: Scene, typed: Scene, tuned: Scene): Scene | null {
  const merged = merge(base, typed, tuned) as Scene;
  return isSame(merged, typed) ? null : merged;
}

/** The player's view and speed, but for the parts that `next` has been edited to change. */
export function settingsFor(next: Session, { sim, renderer, speed }: Player): Settings {
  const [before, after] = [sim.view, next.sim.view];
  const camera = (view: View) =>
    Object.entries(view).filter(([key]) => !(key in withoutCamera(view)));
  const keepsCamera =
    sim.dimensions === next.sim.dimensions && isSame(camera(before), camera(after));
  const chosen = Object.entries(keepsCamera ? renderer.view : withoutCamera(renderer.view));
  const kept = chosen.filter(([key]) => isSame(Reflect.get(before, key), Reflect.get(after, key)));
  return {
    view: Object.fromEntries(kept),
    speed: before.timeScale === after.timeScale ? speed : 1,
  };
}
