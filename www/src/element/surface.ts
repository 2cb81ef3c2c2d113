// What the reader sees of the element. It is built with no HTML text, which strict sites bar.
import { adoptStyle } from "../custom-element.js";
import css from "./style.css";

const ICONS = {
  Play: "M7 3v18l14-9z",
  Pause: "M5 3h5v18H5zm9 0h5v18h-5z",
  Restart: "M12 4V0L6 5.5 12 11V7a6 6 0 1 1-6 6H3a9 9 0 1 0 9-9z",
};

/** A page would take these, coming from a button, for presses on the picture. */
const PRESSES = [
  ...["click", "dblclick", "auxclick", "pointerdown", "pointerup"],
  ...["mousedown", "mouseup", "touchstart", "touchend"],
];

/** The name includes the picture's, so that the buttons of several elements can be told apart. */
function label(button: HTMLButtonElement, action: keyof typeof ICONS, alt: string): void {
  button.title = action;
  button.setAttribute("aria-label", `${action}: ${alt}`);
  button.querySelector("path")?.setAttribute("d", ICONS[action]);
}

function makeButton(press: () => void): HTMLButtonElement {
  const SVG = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(SVG, "svg");
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  icon.append(document.createElementNS(SVG, "path"));
  const button = document.createElement("button");
  button.type = "button";
  button.part.add("button");
  button.append(icon);
  button.addEventListener("click", press);
  for (const type of PRESSES) {
    button.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  }
  return button;
}

function makeCanvas(): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  return canvas;
}

function makeBox(className: string, ...children: Node[]): HTMLElement {
  const box = Object.assign(document.createElement("div"), { className });
  box.append(...children);
  return box;
}

/** What the surface shows of the element's state. */
export interface Look {
  alt: string;
  paused: boolean;
  /** Whether to offer every button, only play and pause, or none. */
  buttons: "all" | "play" | "none";
  /** Until it has, the element's own content shows. */
  hasPicture: boolean;
  /** Why it cannot run, or nothing. */
  message: string;
}

/** The canvas, the buttons, the fallback content and the place for a message. */
export class Surface {
  canvas = makeCanvas();
  readonly #root: ShadowRoot;
  readonly #fallback = document.createElement("slot");
  readonly #message = document.createElement("p");
  readonly #cover = makeBox("cover", this.#fallback, this.#message);
  readonly #toggle: HTMLButtonElement;
  readonly #restart: HTMLButtonElement;

  constructor(host: HTMLElement, actions: { toggle(): void; restart(): void }) {
    this.#toggle = makeButton(actions.toggle);
    this.#restart = makeButton(actions.restart);
    this.#message.setAttribute("role", "alert");
    this.#root = host.attachShadow({ mode: "open" });
    this.#root.append(this.canvas, this.#cover, makeBox("buttons", this.#toggle, this.#restart));
  }

  adoptStyle(): void {
    adoptStyle(this.#root, css);
  }

  show({ alt, paused, buttons, hasPicture, message }: Look): void {
    this.canvas.setAttribute("aria-label", alt);
    label(this.#toggle, paused ? "Play" : "Pause", alt);
    label(this.#restart, "Restart", alt);
    this.#toggle.hidden = buttons === "none" || message !== "";
    this.#restart.hidden = buttons !== "all";
    this.#fallback.hidden = hasPicture;
    this.#cover.hidden = hasPicture && !message;
    this.#message.hidden = !message;
    this.#message.classList.toggle("beside-button", buttons === "all");
    // A screen reader would announce even the same text again.
    if (this.#message.textContent !== message) this.#message.textContent = message;
  }

  /** A canvas that was given to a worker cannot be used again. */
  renewCanvas(): void {
    const fresh = makeCanvas();
    this.canvas.replaceWith(fresh);
    this.canvas = fresh;
  }
}
