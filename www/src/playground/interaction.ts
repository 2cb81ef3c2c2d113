// The playground's use of the pointer and the keys.
import { connectInput } from "../interact/input.js";
import { Manipulator } from "../interact/manipulator.js";
import { type Commands, EDITS } from "../interact/types.js";
import { find } from "../page.js";
import { complain, notify } from "./notice.js";
import type { Player } from "./player.js";

export function connectInteraction(player: Player): void {
  const manipulator = new Manipulator(player);
  connectInput(player.canvas, {
    commands: inTurn(manipulator, player),
    allows: (mode) => mode !== "orbit" || player.sim.dimensions === 3,
    onGrab(id, by) {
      player.session.movedByHand = true;
      if (by !== "keyboard") return;
      const name = player.sim.getBody(id).name ?? `body ${id}`;
      notify(`Holding ${name}. The arrows move it, and Enter lets go.`);
    },
    onRelease: (_, by) => by === "keyboard" && notify(""),
    onTap: (x, y) => player.edit(() => retarget(player, x, y)),
    onError: complain,
  });
  find("#refit").onclick = () => manipulator.resetCamera();
  player.on("stepping", (duration) => manipulator.beforeSteps(duration));
  player.on("start", () => {
    const seeks = player.session.origin.scene?.bodies?.some(({ seek }) => seek);
    if (seeks) notify("Click or tap to set a new target.");
  });

  const keys: Record<string, (() => void) | undefined> = {
    " ": () => (player.paused = !player.paused),
    ".": () => player.step(),
    r: () => player.restart(),
  };
  player.canvas.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** The manipulator's commands, with those that change the simulation as the player's edits. */
function inTurn(manipulator: Manipulator, player: Player): Commands {
  const command =
    (name: keyof Commands) =>
    (...args: unknown[]) => {
      const call = () => Reflect.apply(manipulator[name], manipulator, args);
      return EDITS.includes(name) ? player.edit(call) : call();
    };
  return new Proxy({} as Commands, { get: (_, name: keyof Commands) => command(name) });
}

/** A tap is the new target of each body that the scene began by sending somewhere. */
function retarget(player: Player, clientX: number, clientY: number): void {
  const { session, sim, renderer } = player;
  const bodies = session.origin.scene?.bodies ?? [];
  for (const [index, { id = index, seek }] of bodies.entries()) {
    if (!seek || !sim.hasBody(id)) continue;
    sim.setBody(id, { seek: { ...seek, target: renderer.toWorld(clientX, clientY) } });
    session.movedByHand = true;
  }
}
