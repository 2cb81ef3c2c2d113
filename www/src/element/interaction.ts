// Connects the shared handling of pointers and keys to a player's host.
import { coded } from "../errors.js";
import { connectInput } from "../interact/input.js";
import type { Commands, Mode } from "../interact/types.js";
import type { BodyId, Bounds } from "../types/index.js";
import type { Player } from "./player.js";

const KEYS: Record<Mode, string> = {
  drag: "Enter picks up a body and puts it down, and the arrow keys move it.",
  orbit: "The arrow keys turn the view.",
  pan: "Shift and the arrow keys move the view.",
  zoom: "Plus and minus zoom.",
};

/** What interaction needs of its element. */
export interface InteractionOwner {
  element: HTMLElement;
  /** The scene's walls, which a held body stays inside. */
  bounds(): Bounds | undefined;
  onError(error: unknown): void;
}

/** Lets the reader use `modes` on the player's canvas, until `signal` is aborted. */
export function interact(
  player: Player,
  modes: Mode[],
  { element, bounds, onError }: InteractionOwner,
  signal: AbortSignal,
): void {
  const forward =
    (name: keyof Commands) =>
    (...args: unknown[]) =>
      player.gesture(name, args, name === "grab" ? bounds() : undefined);
  const commands = new Proxy({} as Commands, { get: (_, name: keyof Commands) => forward(name) });
  const announce = (type: string) => (id: BodyId) =>
    element.dispatchEvent(new CustomEvent(type, { detail: { id } }));
  const { canvas } = player;
  connectInput(canvas, {
    commands,
    allows: (mode) => modes.includes(mode),
    pageScrolls: true,
    signal,
    onGrab: announce("grab"),
    onRelease: announce("release"),
    onError: (error) => coded(error).code !== "disposed" && onError(error),
  });
  canvas.setAttribute("aria-description", modes.map((mode) => KEYS[mode]).join(" "));
  signal.addEventListener("abort", () => canvas.removeAttribute("aria-description"));
}
