import { adoptStyle } from "../custom-element.js";
import type { StarwheelElement } from "../element/types.js";
import { invalid, messageOf } from "../errors.js";
import { quoted } from "../input/values.js";
import type { WorkerSimulation } from "../worker/simulation.js";
import css from "./style.css";

/** A `<starwheel-sim>` whose scene has loaded. */
export interface Figure {
  element: StarwheelElement;
  simulation: WorkerSimulation;
}

/** Appends a new element to `parent`. */
export function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** What the slider and the plot share: following the figure that `for` names, and a message. */
export abstract class Control {
  protected readonly host: HTMLElement;
  protected readonly root: ShadowRoot;
  /** Holds all but the message. */
  protected readonly content: HTMLElement;
  readonly #message: HTMLElement;
  readonly #css: string;
  #connection: AbortController | undefined;
  #hasBeenSeen = false;

  constructor(host: HTMLElement, moreCss = "") {
    this.host = host;
    this.root = host.attachShadow({ mode: "open" });
    this.content = add(this.root, "div");
    this.#message = add(this.root, "p", { role: "alert", hidden: true });
    this.#css = moreCss + css;
  }

  /** The scene is about to start. Its first step waits for this. */
  protected async onSetup(_figure: Figure): Promise<void> {}

  /** The scene has started; or, if it `isLate`, it was running before this control came to it. */
  protected abstract onLoad(figure: Figure, isLate: boolean): Promise<void>;

  protected abstract onFrame(figure: Figure): void;

  connect(): void {
    adoptStyle(this.root, this.#css);
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    // Listening from the root also finds a figure that is added or replaced later.
    const listen = (type: string, listener: (element: StarwheelElement, event: Event) => void) => {
      const onEvent = (event: Event) => {
        const { target } = event;
        if (target === this.element) listener(target as StarwheelElement, event);
      };
      this.host.getRootNode().addEventListener(type, onEvent, { capture: true, signal });
    };
    listen("setup", (element, event) => {
      const { simulation, waitUntil } = (event as CustomEvent).detail;
      this.clearMessage();
      waitUntil(this.attempt(() => this.onSetup({ element, simulation })));
    });
    listen("load", () => this.withFigure((figure) => this.onLoad(figure, false)));
    listen("frame", () => this.withFigure((figure) => this.onFrame(figure)));
    const sight = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      sight.disconnect();
      this.#hasBeenSeen = true;
      this.#wakeFigure();
    });
    sight.observe(this.host);
    signal.addEventListener("abort", () => sight.disconnect());
    this.#join();
  }

  disconnect(): void {
    this.#connection?.abort();
    this.#connection = undefined;
  }

  changeAttribute(_name: string): void {
    if (this.#connection) this.#join();
  }

  /** The element that `for` names. Until the first script has run, it has none of its members. */
  protected get element(): Partial<StarwheelElement> | null {
    const root = this.host.getRootNode() as Partial<Document>;
    const found = root.getElementById?.(this.host.getAttribute("for") ?? "");
    return found?.localName === "starwheel-sim" ? found : null;
  }

  /** A figure loads only once it is seen, and its control may be seen first. */
  #wakeFigure(): void {
    if (this.#hasBeenSeen)
      customElements
        .whenDefined("starwheel-sim")
        .then(() => this.element?.ready)
        .catch(() => {});
  }

  async #join(): Promise<void> {
    const { ownerDocument } = this.host;
    await new Promise<unknown>((parsed) => {
      if (ownerDocument.readyState !== "loading") return parsed(null);
      ownerDocument.addEventListener("readystatechange", parsed, { once: true });
    });
    if (!this.#connection) return;
    this.clearMessage();
    if (!this.element) {
      const id = quoted(this.host.getAttribute("for") ?? "");
      return this.fail(invalid(`for: no <starwheel-sim> has the id ${id}`));
    }
    this.#wakeFigure();
    await this.withFigure((figure) => this.onLoad(figure, true));
  }

  /** Runs `work` if the figure has loaded, and shows any failure. */
  protected async withFigure(work: (figure: Figure) => unknown): Promise<void> {
    const element = this.element as StarwheelElement | null;
    const simulation = element?.simulation;
    if (element && simulation) await this.attempt(() => work({ element, simulation }));
  }

  protected async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.fail(error);
    }
  }

  protected fail(error: unknown): void {
    // A figure that has been removed is no fault of the control's.
    if ((error as { code?: string }).code === "disposed") return;
    const kind = this.host.localName.replace("starwheel-", "");
    const text = `This ${kind} cannot work: ${messageOf(error)}`;
    if (this.#message.textContent !== text) this.#message.textContent = text;
    this.#message.hidden = false;
  }

  protected clearMessage(): void {
    this.#message.hidden = true;
    this.#message.textContent = "";
  }
}
