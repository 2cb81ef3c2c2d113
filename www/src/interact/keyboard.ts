// The keys that work while the picture has the focus.
import type { Dispatcher } from "./dispatcher.js";
import { MIDDLE, type Offset } from "./types.js";

/** Pixels that one press of an arrow stands for. */
const STRIDE = 24;
const ARROWS: Record<string, Offset | undefined> = {
  ArrowLeft: { x: -STRIDE, y: 0 },
  ArrowRight: { x: STRIDE, y: 0 },
  ArrowUp: { x: 0, y: -STRIDE },
  ArrowDown: { x: 0, y: STRIDE },
};
const ZOOMS: Record<string, number | undefined> = { "+": 1.25, "=": 1.25, "-": 1 / 1.25 };

export function connectKeyboard(dispatcher: Dispatcher): void {
  // A worker may still be picking a body for these presses, and later keys are then meant for it.
  let waitingEnters = 0;
  dispatcher.listen("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actionOf(
      dispatcher,
      event,
      dispatcher.holder !== undefined || waitingEnters > 0,
    );
    if (!action) return;
    event.preventDefault();
    dispatcher.enqueue(action);
    if (event.key !== "Enter") return;
    waitingEnters++;
    dispatcher.enqueue(() => {
      waitingEnters--;
    });
  });
  dispatcher.listen("blur", () =>
    dispatcher.enqueue(() => {
      if (dispatcher.holder === "keyboard") dispatcher.release();
    }),
  );
}

/** What a key does. One that does nothing is left to the page. */
function actionOf(dispatcher: Dispatcher, event: KeyboardEvent, mayHold: boolean) {
  const [{ options }, { key, shiftKey, timeStamp }] = [dispatcher, event];
  const [arrow, zoom] = [ARROWS[key], ZOOMS[key]];
  const [pans, orbits] = [options.allows("pan"), options.allows("orbit")];
  if (arrow && (mayHold || pans || orbits)) {
    return () =>
      dispatcher.send((commands) => {
        if (dispatcher.holder) return commands.drag(arrow, timeStamp);
        if (orbits && !(pans && shiftKey)) return commands.orbitCamera(arrow, MIDDLE);
        return pans ? commands.moveCamera(arrow, MIDDLE, 1) : undefined;
      });
  }
  if (zoom && options.allows("zoom")) {
    return () => dispatcher.send((commands) => commands.moveCamera(MIDDLE, MIDDLE, zoom));
  }
  if (key === "0") return () => dispatcher.send((commands) => commands.resetCamera());
  if (key === "Enter" && options.allows("drag")) return () => grabOrRelease(dispatcher);
  if (key === "Escape" && mayHold) return () => dispatcher.release();
  return undefined;
}

async function grabOrRelease(dispatcher: Dispatcher): Promise<void> {
  if (dispatcher.holder) return dispatcher.release();
  const nearest = await dispatcher.options.commands.pick(MIDDLE, Infinity);
  if (nearest !== null) dispatcher.grab(nearest, "keyboard");
}
