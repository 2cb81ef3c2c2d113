import { Dispatcher } from "./dispatcher.js";
import { connectKeyboard } from "./keyboard.js";
import { PointerInput } from "./pointer.js";
import type { InputOptions } from "./types.js";

/** Turns the mouse, touches and keys on `canvas` into commands. */
export function connectInput(canvas: HTMLCanvasElement, options: InputOptions): void {
  const dispatcher = new Dispatcher(canvas, options);
  canvas.tabIndex = 0;
  new PointerInput(dispatcher);
  connectKeyboard(dispatcher);
  options.signal?.addEventListener("abort", () => {
    canvas.removeAttribute("tabindex");
    Object.assign(canvas.style, { touchAction: "", cursor: "" });
  });
}
