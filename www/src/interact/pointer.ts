import type { BodyId } from "../types/index.js";
import type { Dispatcher } from "./dispatcher.js";
import { MIDDLE, type Offset } from "./types.js";

/** Pixels that a press may move and still be a tap. */
const TAP_RADIUS = 4;
/** Pixels by which a pointer may miss a body. */
const TOLERANCE = { mouse: 10, touch: 22 };

function distance(a: Offset, b: Offset): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function midpoint(a: Offset, b: Offset): Offset {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

interface Press {
  start: Offset;
  /** The body that it began on. It is undefined until the pick has been answered. */
  body?: BodyId | null;
  /** Whether Shift, another button or a second finger asks for a pan. */
  pans: boolean;
  moved: boolean;
}

/** Mouse, pen and touch on the picture. */
export class PointerInput {
  readonly #dispatcher: Dispatcher;
  /** Where each pointer that is down was last acted on. */
  readonly #down = new Map<number, Offset>();
  #press: Press | undefined;
  #isHovering = false;

  constructor(dispatcher: Dispatcher) {
    this.#dispatcher = dispatcher;
    const { canvas, options } = dispatcher;
    const scrolling = options.allows("zoom") ? "pan-y" : "pan-y pinch-zoom";
    canvas.style.touchAction = options.pageScrolls ? scrolling : "none";
    dispatcher.listen("pointerdown", (event) => this.#onDown(event));
    dispatcher.listen("pointermove", (event) => this.#onMove(event));
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      dispatcher.listen(type, (event) => this.#onEnd(event));
    }
    dispatcher.listen("wheel", (event) => this.#onWheel(event));
    dispatcher.listen("contextmenu", (event) => options.allows("pan") && event.preventDefault());
    if (options.pageScrolls) dispatcher.listen("touchmove", (event) => this.#onTouchMove(event));
  }

  #placeOf({ clientX, clientY }: MouseEvent): Offset {
    const { left, top, width, height } = this.#dispatcher.canvas.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
  }

  #onDown(event: PointerEvent): void {
    const dispatcher = this.#dispatcher;
    const { canvas, options } = dispatcher;
    // Where it does not pan, the right button opens the browser's menu.
    if (event.button !== 0 && !options.allows("pan")) return;
    const place = this.#placeOf(event);
    // With the capture, a drag is followed and ended wherever the pointer goes.
    canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, place);
    const pans = this.#down.size > 1 || event.button !== 0 || event.shiftKey;
    const picks = !pans && options.allows("drag");
    const press: Press = { start: place, body: picks ? undefined : null, pans, moved: pans };
    this.#press = press;
    const tolerance = event.pointerType === "touch" ? TOLERANCE.touch : TOLERANCE.mouse;
    dispatcher.enqueue(async () => {
      dispatcher.release();
      if (picks) press.body = await options.commands.pick(place, tolerance);
    });
  }

  #onMove(event: PointerEvent): void {
    const dispatcher = this.#dispatcher;
    const [press, from, to] = [this.#press, this.#down.get(event.pointerId), this.#placeOf(event)];
    if (!press || !from) {
      this.#hover(to).catch((error) => dispatcher.options.onError(error));
      return;
    }
    if (!press.moved && distance(from, to) < TAP_RADIUS) return;
    press.moved = true;
    this.#down.set(event.pointerId, to);
    dispatcher.canvas.style.cursor = "grabbing";
    const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const zoom = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
      this.#moveCamera(midpoint(from, other), midpoint(to, other), zoom);
    } else {
      dispatcher.enqueue(() => this.#drag(press, from, to, event.timeStamp));
    }
  }

  #drag({ start, body, pans }: Press, from: Offset, to: Offset, time: number): void {
    const dispatcher = this.#dispatcher;
    const { options } = dispatcher;
    const by = { x: to.x - from.x, y: to.y - from.y };
    if (typeof body === "number") {
      if (!dispatcher.holder) dispatcher.grab(body, "pointer");
      dispatcher.send((commands) => commands.drag(by, time));
    } else if (options.allows("orbit") && !(pans && options.allows("pan"))) {
      dispatcher.send((commands) => commands.orbitCamera(by, start));
    } else if (options.allows("pan")) {
      dispatcher.send((commands) => commands.moveCamera(from, to, 1));
    }
  }

  /** Without `pan` it zooms about the middle, since the reader could not pan back. */
  #moveCamera(from: Offset, to: Offset, zoom: number): void {
    const dispatcher = this.#dispatcher;
    const [pans, zooms] = [dispatcher.options.allows("pan"), dispatcher.options.allows("zoom")];
    if (!pans && !zooms) return;
    const [start, end] = pans ? [from, to] : [MIDDLE, MIDDLE];
    dispatcher.enqueue(() =>
      dispatcher.send((commands) => commands.moveCamera(start, end, zooms ? zoom : 1)),
    );
  }

  async #hover(place: Offset): Promise<void> {
    const { canvas, options } = this.#dispatcher;
    if (this.#isHovering || !options.allows("drag")) return;
    this.#isHovering = true;
    try {
      const isOverBody = await options.commands.hover(place, TOLERANCE.mouse);
      if (this.#down.size === 0) canvas.style.cursor = isOverBody ? "grab" : "";
    } finally {
      this.#isHovering = false;
    }
  }

  #onEnd({ pointerId, type, timeStamp, clientX, clientY }: PointerEvent): void {
    if (!this.#down.delete(pointerId)) return;
    const dispatcher = this.#dispatcher;
    const lifted = type === "pointerup";
    const isTap = lifted && !this.#press?.moved;
    dispatcher.canvas.style.cursor = "";
    dispatcher.enqueue(() => {
      dispatcher.release(lifted ? timeStamp : undefined);
      if (isTap) dispatcher.options.onTap?.(clientX, clientY);
    });
  }

  /** Stops the page from scrolling under a pinch, or a finger that is or may be on a body. */
  #onTouchMove(event: TouchEvent): void {
    const isPinch = event.touches.length > 1 && this.#dispatcher.options.allows("zoom");
    if (event.cancelable && (isPinch || this.#press?.body !== null)) event.preventDefault();
  }

  #onWheel(event: WheelEvent): void {
    const { canvas, options } = this.#dispatcher;
    const scrolls = options.pageScrolls && !event.ctrlKey && !canvas.matches(":focus");
    if (scrolls || !options.allows("zoom")) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as small turns of the wheel, with the control key down.
    const power = Math.min(Math.max(-pixels * (event.ctrlKey ? 0.01 : 0.002), -0.5), 0.5);
    const place = this.#placeOf(event);
    this.#moveCamera(place, place, Math.exp(power));
  }
}
