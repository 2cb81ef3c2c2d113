import { setFlagAttribute, upgradeProperties } from "../custom-element.js";
import { StarwheelError } from "../errors.js";
import { isList } from "../input/arrays.js";
import { type Area, type Projection, project, unproject } from "../projection.js";
import type { SceneSource, Vector, View, ViewPatch } from "../types/index.js";
import { Controller } from "./controller.js";
import type { StarwheelMembers } from "./types.js";

const TAG = "starwheel-sim";
const SCENE_ATTRIBUTES = ["preset", "count", "seed", "src", "scene"];
const OTHER_ATTRIBUTES = ["start", "view", "speed", "interact", "paused", "controls", "alt"];

/** The last picture, and where it lies in the viewport. */
function placeOf({ player }: Controller): [Projection, Area] {
  const area = player?.canvas.getBoundingClientRect();
  if (player?.picture && area?.width && area.height) return [player.picture.projection, area];
  throw new StarwheelError("not-initialized", "the element shows nothing yet; await its `ready`");
}

/** JSON would write a typed array as an object. */
function withPlainArrays(_key: string, value: unknown): unknown {
  return isList(value) ? Array.from(value) : value;
}

/** The class is made on demand, because there is no `HTMLElement` to extend on a server. */
function elementClass(): CustomElementConstructor {
  return class extends HTMLElement implements StarwheelMembers {
    static observedAttributes = [...SCENE_ATTRIBUTES, ...OTHER_ATTRIBUTES];
    readonly #controller = new Controller(this);

    connectedCallback() {
      upgradeProperties(this, ["scene", "paused", "view"]);
      this.#controller.connect();
    }

    disconnectedCallback() {
      // An element that is only being moved is back by then, and runs on.
      queueMicrotask(() => this.isConnected || this.#controller.disconnect());
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null) {
      if (before === after) return;
      if (SCENE_ATTRIBUTES.includes(name)) this.#controller.changeSource(name);
      else if (name === "start") this.#controller.reload();
      else if (name === "view") this.#controller.changeView();
      else if (name === "speed" || name === "interact") this.#controller.updateOrRetry();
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
      return this.#controller.player?.simulation ?? null;
    }

    get paused() {
      return this.#controller.paused;
    }

    set paused(paused) {
      // Frameworks set this on every render, which is no reason to overrule reduced motion.
      setFlagAttribute(this, "paused", Boolean(paused));
    }

    get time() {
      return this.#controller.player?.time ?? 0;
    }

    get view(): View {
      return this.#controller.view;
    }

    set view(view: View | string | null) {
      const text = typeof view === "string" ? view : JSON.stringify(view ?? {}, withPlainArrays);
      this.setAttribute("view", text);
    }

    get camera() {
      return structuredClone(this.#controller.player?.picture?.camera) ?? null;
    }

    setView(patch: ViewPatch) {
      return this.#controller.setView(patch);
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
      return unproject(...placeOf(this.#controller), clientX, clientY);
    }

    toScreen(point: Vector) {
      return project(...placeOf(this.#controller), point);
    }

    async toBlob() {
      return (await this.#controller.readyPlayer()).toBlob();
    }

    record(seconds: number) {
      return this.#controller.record(seconds);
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
