import { middleOf, moveCamera, orbitCamera, worldStep } from "./camera.js";
import { Grip } from "./grip.js";
import { notify } from "./notice.js";
import { bodyAt } from "./picking.js";
import type { Stage } from "./stage.js";

/** Pixels that one press of an arrow stands for. */
const STRIDE = 24;
const ZOOM = 1.25;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-STRIDE, 0],
  ArrowRight: [STRIDE, 0],
  ArrowUp: [0, -STRIDE],
  ArrowDown: [0, STRIDE],
};

/** The keys that work while the picture has the focus. */
export class Keyboard {
  readonly #stage: Stage;
  #grip: Grip | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.canvas.addEventListener("keydown", (event) => {
      const action = event.ctrlKey || event.metaKey || event.altKey ? null : this.#actionOf(event);
      if (!action) return;
      event.preventDefault();
      stage.attempt(action);
    });
    for (const type of ["blur", "pointerdown"]) {
      stage.canvas.addEventListener(type, () => this.#letGo());
    }
    stage.on("start", () => this.#letGo());
    stage.on("frame", (duration) => this.#grip?.follow(duration));
  }

  #actionOf(event: KeyboardEvent): (() => void) | undefined {
    const stage = this.#stage;
    const arrow = ARROWS[event.key];
    if (arrow) return () => this.#move(...arrow, event);
    const zoom = (factor: number) => () =>
      moveCamera(stage, middleOf(stage), middleOf(stage), factor);
    const actions: Record<string, () => void> = {
      " ": () => (stage.paused = !stage.paused),
      ".": () => stage.step(),
      r: () => stage.restart(),
      0: () => stage.refit(),
      "+": zoom(ZOOM),
      "=": zoom(ZOOM),
      "-": zoom(1 / ZOOM),
      enter: () => (this.#grip ? this.#letGo() : this.#pickUp()),
      escape: () => this.#letGo(),
    };
    return actions[event.key.toLowerCase()];
  }

  #move(dx: number, dy: number, { shiftKey, timeStamp }: KeyboardEvent): void {
    const stage = this.#stage;
    const middle = middleOf(stage);
    if (this.#grip) this.#grip.moveBy(worldStep(stage, dx, dy), timeStamp);
    else if (stage.sim.dimensions === 3 && !shiftKey) orbitCamera(stage, dx, dy);
    else moveCamera(stage, { x: middle.x + dx, y: middle.y + dy }, middle);
  }

  #pickUp(): void {
    const id = bodyAt(this.#stage, middleOf(this.#stage), Infinity);
    if (id === null) return;
    this.#grip = new Grip(this.#stage, id);
    const name = this.#stage.sim.getBody(id).name ?? `body ${id}`;
    notify(`Holding ${name}. The arrows move it, and Enter lets go.`);
  }

  #letGo(): void {
    if (!this.#grip) return;
    this.#grip.release();
    this.#grip = undefined;
    notify("");
  }
}
