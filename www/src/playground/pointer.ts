import type { BodyId } from "starwheel";
import { moveCamera, orbitCamera, type Spot, worldStep } from "./camera.js";
import { Grip } from "./grip.js";
import { notify } from "./notice.js";
import { bodyAt, SLACK } from "./picking.js";
import type { Stage } from "./stage.js";

/** Pixels that a press may wander and still be a tap. */
const TAP_RADIUS = 4;
/** Among more bodies than this, it costs too much to look under a pointer that only hovers. */
const MOST_HOVERED = 5000;

function spotOf({ clientX, clientY }: MouseEvent): Spot {
  return { x: clientX, y: clientY };
}

function distance(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function midpoint(a: Spot, b: Spot): Spot {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** Mouse, pen and touch on the picture. */
export class Pointer {
  readonly #stage: Stage;
  readonly #down = new Map<number, Spot>();
  #press: { body: BodyId | null; pans: boolean; moved: boolean } | undefined;
  #grip: Grip | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    const listen = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ) => {
      const guarded = (event: HTMLElementEventMap[Type]) => stage.attempt(() => handle(event));
      stage.canvas.addEventListener(type, guarded, { passive: false });
    };
    listen("pointerdown", (event) => this.#onDown(event));
    listen("pointermove", (event) => this.#onMove(event));
    listen("pointerup", (event) => this.#onEnd(event));
    listen("pointercancel", (event) => this.#onEnd(event));
    listen("lostpointercapture", (event) => this.#onEnd(event));
    listen("wheel", (event) => this.#onWheel(event));
    listen("contextmenu", (event) => event.preventDefault());
    stage.on("start", () => {
      const seeks = stage.session.origin.scene?.bodies?.some(({ seek }) => seek);
      if (seeks) notify("Click or tap to set a new target.");
    });
    stage.on("frame", (duration) => this.#grip?.follow(duration));
  }

  #onDown(event: PointerEvent): void {
    // With the capture, a drag is followed and ended wherever the pointer goes.
    this.#stage.canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, spotOf(event));
    this.#letGo();
    const pans = this.#down.size > 1 || event.button !== 0 || event.shiftKey;
    const slack = event.pointerType === "touch" ? SLACK.touch : SLACK.mouse;
    const body = pans ? null : bodyAt(this.#stage, spotOf(event), slack);
    this.#press = { body, pans, moved: pans };
  }

  #onMove(event: PointerEvent): void {
    const stage = this.#stage;
    const [press, from, to] = [this.#press, this.#down.get(event.pointerId), spotOf(event)];
    if (!press || !from) {
      this.#hover(to);
      return;
    }
    if (!press.moved && distance(from, to) < TAP_RADIUS) return;
    press.moved = true;
    this.#down.set(event.pointerId, to);
    stage.canvas.style.cursor = "grabbing";

    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const zoom = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
      moveCamera(stage, midpoint(from, other), midpoint(to, other), zoom);
    } else if (press.body !== null && stage.sim.hasBody(press.body)) {
      this.#grip ??= new Grip(stage, press.body);
      this.#grip.moveBy(worldStep(stage, dx, dy), event.timeStamp);
    } else if (stage.sim.dimensions === 3 && !press.pans) {
      orbitCamera(stage, dx, dy);
    } else {
      moveCamera(stage, from, to);
    }
  }

  #hover(spot: Spot): void {
    const stage = this.#stage;
    const overBody = stage.sim.count <= MOST_HOVERED && bodyAt(stage, spot, SLACK.mouse) !== null;
    stage.canvas.style.cursor = overBody ? "grab" : "";
  }

  #onEnd(event: PointerEvent): void {
    if (!this.#down.delete(event.pointerId)) return;
    const lifted = event.type === "pointerup";
    this.#letGo(lifted ? event.timeStamp : undefined);
    if (lifted && !this.#press?.moved) this.#sendSeekers(spotOf(event));
    this.#stage.canvas.style.cursor = "";
  }

  #letGo(time?: number): void {
    const grip = this.#grip;
    this.#grip = undefined;
    grip?.release(time);
  }

  /** A tap is the new target of each body that the scene began by sending somewhere. */
  #sendSeekers({ x, y }: Spot): void {
    const { session, sim, renderer } = this.#stage;
    const bodies = session.origin.scene?.bodies ?? [];
    for (const [index, { id = index, seek }] of bodies.entries()) {
      if (!seek || !sim.hasBody(id)) continue;
      sim.setBody(id, { seek: { ...seek, target: renderer.toWorld(x, y) } });
      session.handled = true;
      this.#stage.changed();
    }
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as small turns of the wheel, with the control key down.
    const power = Math.min(Math.max(-pixels * (event.ctrlKey ? 0.01 : 0.002), -0.5), 0.5);
    moveCamera(this.#stage, spotOf(event), spotOf(event), Math.exp(power));
  }
}
