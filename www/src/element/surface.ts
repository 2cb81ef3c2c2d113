// What the reader sees of the element. It is built with no HTML text and no <style>, both of which
// strict sites bar.
import css from "./style.css";

const ICONS = {
  Play: "M7 3v18l14-9z",
  Pause: "M5 3h5v18H5zm9 0h5v18h-5z",
  Restart: "M12 4V0L6 5.5 12 11V7a6 6 0 1 1-6 6H3a9 9 0 1 0 9-9z",
};

function label(button: HTMLButtonElement, name: keyof typeof ICONS): void {
  button.title = name;
  button.setAttribute("aria-label", name);
  button.querySelector("path")?.setAttribute("d", ICONS[name]);
}

function makeButton(name: keyof typeof ICONS, press: () => void): HTMLButtonElement {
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
  label(button, name);
  return button;
}

/** {@link Surface.show} gives it its label. */
function makeCanvas(): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  return canvas;
}

let sheet: CSSStyleSheet | undefined;

/** What the surface shows of the element's state. */
export interface Look {
  alt: string;
  paused: boolean;
  /** Whether to offer every button, only play and pause, or none. */
  buttons: "all" | "play" | "none";
}

/** The canvas, the buttons, and the place for a message. */
export class Surface {
  canvas = makeCanvas();
  readonly #message = document.createElement("p");
  readonly #toggle: HTMLButtonElement;
  readonly #restart: HTMLButtonElement;

  constructor(host: HTMLElement, actions: { toggle(): void; restart(): void }) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
    }
    this.#toggle = makeButton("Pause", actions.toggle);
    this.#restart = makeButton("Restart", actions.restart);
    this.#message.setAttribute("role", "alert");
    this.showMessage("");
    const buttons = document.createElement("div");
    buttons.append(this.#toggle, this.#restart);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.canvas, this.#message, buttons);
  }

  show({ alt, paused, buttons }: Look): void {
    this.canvas.setAttribute("aria-label", alt);
    label(this.#toggle, paused ? "Play" : "Pause");
    this.#toggle.hidden = buttons === "none";
    this.#restart.hidden = buttons !== "all";
  }

  get hasMessage(): boolean {
    return !this.#message.hidden;
  }

  /** Covers the picture with `text`, or uncovers it if that is empty. */
  showMessage(text: string): void {
    this.#message.hidden = !text;
    this.#message.textContent = text;
  }

  /** A canvas that was given to a worker cannot be used again. */
  renewCanvas(): void {
    const fresh = makeCanvas();
    this.canvas.replaceWith(fresh);
    this.canvas = fresh;
  }
}
