import { setFlagAttribute, upgradeProperties } from "../custom-element.js";
import type { SceneSource } from "../types/index.js";
import { Controller } from "./controller.js";
import type { StarwheelMembers } from "./types.js";

const TAG = "starwheel-sim";
const SCENE_ATTRIBUTES = ["preset", "count", "seed", "src", "scene"];

/** The class is made on demand, because there is no `HTMLElement` to extend on a server. */
function elementClass(): CustomElementConstructor {
  return class extends HTMLElement implements StarwheelMembers {
    static observedAttributes = [...SCENE_ATTRIBUTES, "speed", "paused", "controls", "alt"];
    readonly #controller = new Controller(this);

    connectedCallback() {
      upgradeProperties(this, ["scene", "paused"]);
      this.#controller.connect();
    }

    disconnectedCallback() {
      // An element that is only being moved is back by then, and runs on.
      queueMicrotask(() => this.isConnected || this.#controller.disconnect());
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null) {
      if (before === after) return;
      if (SCENE_ATTRIBUTES.includes(name)) this.#controller.changeSource(name);
      else if (name === "speed") this.#controller.changeSpeed();
      else this.#controller.update();
    }

    get ready() {
      return this.#controller.ready;
    }

    get scene(): StarwheelMembers["scene"] {
      return this.#controller.scene;
    }

    set scene(scene: SceneSource | null) {
      this.#controller.assign(scene ?? null);
    }

    get simulation() {
      return this.#controller.simulation;
    }

    get paused() {
      return this.#controller.paused;
    }

    set paused(paused) {
      // Frameworks set this on every render, which is no reason to overrule reduced motion.
      setFlagAttribute(this, "paused", Boolean(paused));
    }

    get time() {
      return this.#controller.time;
    }

    play() {
      this.#controller.setPaused(false);
    }

    pause() {
      this.#controller.setPaused(true);
    }

    reset() {
      this.#controller.reload();
    }

    toWorld(clientX: number, clientY: number) {
      return this.#controller.toWorld(clientX, clientY);
    }
  };
}

/**
 * Registers `<starwheel-sim>`, as importing `starwheel/element` does. It does nothing on a server,
 * or when the element is already registered.
 */
export function defineElement(): void {
  if (typeof customElements === "object" && !customElements.get(TAG)) {
    customElements.define(TAG, elementClass());
  }
}
