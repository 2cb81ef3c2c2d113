// Watches a running scene for two things that the visitor should not be left to wonder about.
import { brief } from "../numbers.js";
import { CHECK_INTERVAL, hasLeftView, MOST_CHECKED } from "../preset-playback.js";
import { notify, warn, withdraw } from "./notice.js";
import type { Player } from "./player.js";

/** Milliseconds. So many frames of steps that are this slow, one after another, get a warning. */
const SLOW = { step: 100, frames: 5 };

/** Starts a preset again when its bodies have gone, unless the visitor has moved the camera. */
export function restartWhenOutOfView(player: Player): void {
  setInterval(() => {
    const { sim, session, renderer, canvas, paused } = player;
    if (paused || !session.label.preset || renderer.view.width || sim.count > MOST_CHECKED) return;
    if (!hasLeftView(sim.view, canvas, sim.positions(), sim.velocities())) return;
    player.restart();
    notify("The bodies had left the picture, so the scene has started again.");
  }, CHECK_INTERVAL);
}

/** Warns when steps are slow, or when gravity has had to leave the mesh, which makes them so. */
export function warnOfSlowSteps(player: Player): void {
  let [usedMesh, slowFrames, warning] = [false, 0, ""];
  player.on("open", () => (usedMesh = false));
  player.on("start", () => ([slowFrames, warning] = [0, ""]));
  player.on("stepped", (steps, milliseconds) => {
    const [{ solver, count }, time] = [player.sim, milliseconds / steps];
    usedMesh ||= solver === "mesh";
    slowFrames = time > SLOW.step ? slowFrames + 1 : 0;
    const leftMesh = usedMesh && solver !== "mesh" && solver !== null;
    if (!leftMesh && slowFrames === 0) {
      if (warning) withdraw(warning);
      warning = "";
    } else if (!warning && (leftMesh || slowFrames >= SLOW.frames)) {
      const bodies = `${count.toLocaleString("en")} bodies`;
      const cure = leftMesh
        ? `With so little softening, ${bodies} need the slower ${solver} solver. Raise the softening.`
        : `Use fewer than ${bodies}${solver ? ", or more softening" : ""}.`;
      warning = `A step takes ${brief(time, 2)} ms. ${cure}`;
      warn(warning);
    }
  });
}
