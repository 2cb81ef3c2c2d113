import { flagAttribute, numberAttribute } from "../custom-element.js";
import { invalid } from "../errors.js";
import { finite, positive } from "../input/values.js";
import { brief } from "../numbers.js";
import { add, Control, type Figure } from "./control.js";
import { oneAtATime } from "./one-at-a-time.js";
import { resolvePath } from "./path.js";

/** With no step, the share of the range that a key moves. Firefox would move by 1. */
const KEY_STRIDES: Record<string, number | undefined> = {
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
};

/** The behaviour of `<starwheel-slider>`. */
export class Slider extends Control {
  readonly #label = add(this.content, "label");
  readonly #caption = add(this.#label, "slot");
  readonly #input = add(this.#label, "input", { type: "range", step: "any" });
  readonly #readout = add(this.#label, "span", { className: "readout", ariaHidden: "true" });
  /** The value that the reader or the page chose, which outlasts a restart. */
  #own: number | undefined;
  /** The value that the scene began with. */
  #original: number | undefined;
  #shown = Number.NaN;
  /** Counts the changes on their way to the figure. */
  #unsent = 0;
  /** Whether `bind` has been found in the present scene. */
  #isBound = false;
  /** The slider's own value at the last setup. It may be moved, or added, while the scene loads. */
  #atSetup: { own: number | undefined } | undefined;

  constructor(host: HTMLElement) {
    super(host);
    this.#caption.part.add("label");
    this.#input.part.add("input");
    this.#readout.part.add("value");
    this.#input.addEventListener("input", () => this.#choose(this.#input.valueAsNumber));
    // Unlike `input`, this event does not leave a shadow root.
    this.#input.addEventListener("change", () =>
      host.dispatchEvent(new Event("change", { bubbles: true })),
    );
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get value(): number {
    return this.#shown;
  }

  /** As on a range input, text will do, and a value beyond `min` or `max` is taken as that end. */
  set value(given: number) {
    const value = finite("value", typeof given === "string" && given ? Number(given) : given);
    const least = numberAttribute(this.host, "min") ?? -Infinity;
    const most = numberAttribute(this.host, "max") ?? Infinity;
    const within = Math.min(Math.max(value, least), most);
    if (within !== this.#own || within !== this.#shown) this.#choose(within);
  }

  get #path(): string {
    return this.host.getAttribute("bind") ?? "";
  }

  get #isOfView(): boolean {
    return this.#path.trim().startsWith("view.");
  }

  override changeAttribute(name: string): void {
    this.attempt(() => {
      if (name === "for" || name === "bind") {
        this.#original = undefined;
        // A value that was set before the slider found a figure is meant for this one.
        if (this.#isBound) this.#own = numberAttribute(this.host, "value");
        this.#isBound = false;
        super.changeAttribute(name);
      } else if (name === "value") {
        const value = numberAttribute(this.host, "value");
        if (value !== undefined) this.value = value;
      } else {
        this.#show(this.#shown);
        if (this.#isBound) this.clearMessage();
      }
    });
  }

  protected override async onSetup(figure: Figure): Promise<void> {
    this.#atSetup = { own: this.#own };
    // The view has no values until the first picture.
    if (!this.#isOfView) await this.#bind(figure);
  }

  protected async onLoad(figure: Figure, isLate: boolean): Promise<void> {
    const missedSetup = isLate || !this.#atSetup || this.#atSetup.own !== this.#own;
    this.#atSetup = undefined;
    if (missedSetup && this.#own !== undefined && flagAttribute(this.host, "restart")) {
      figure.element.reset();
    } else if (missedSetup || this.#isOfView) {
      await this.#bind(figure);
    }
  }

  /** The reader can also turn and zoom the view by hand. */
  protected async onFrame(figure: Figure): Promise<void> {
    if (!this.#isBound || !this.#isOfView) return;
    const value = await (await resolvePath(figure, this.#path)).get();
    if (value !== null && value !== this.#shown && this.#unsent === 0) this.#show(value);
  }

  /** Gives the figure this slider's own value if it has one, and otherwise takes the figure's. */
  async #bind(figure: Figure): Promise<void> {
    this.#isBound = false;
    const quantity = await resolvePath(figure, this.#path);
    const present = await quantity.get().catch((error) => {
      if (this.#own === undefined) throw error;
    });
    this.#original = present ?? this.#own;
    this.#show(this.#own ?? present ?? Number.NaN);
    if (this.#own !== undefined && this.#own !== present) await quantity.set(this.#own);
    this.#isBound = true;
  }

  #choose(value: number): void {
    this.#own = value;
    this.#show(value);
    this.#unsent++;
    this.#send();
  }

  readonly #send = oneAtATime(async () => {
    const count = this.#unsent;
    await this.withFigure(async (figure) => {
      if (flagAttribute(this.host, "restart")) return figure.element.reset();
      await (await resolvePath(figure, this.#path)).set(this.#own ?? this.#shown);
      this.clearMessage();
    });
    this.#unsent -= count;
  });

  /** Without `min` and `max`, the range is from 0 to twice the scene's value. */
  #show(value: number): void {
    const { host } = this;
    this.#shown = value;
    const reach = 2 * (this.#original ?? value) || 1;
    const min = numberAttribute(host, "min") ?? Math.min(reach, 0);
    const max = numberAttribute(host, "max") ?? Math.max(reach, min + Math.abs(reach));
    if (!(min < max)) throw invalid(`min must be less than max, but they are ${min} and ${max}`);
    const isSmooth = (host.getAttribute("step") ?? "any") === "any";
    const step = isSmooth ? "any" : positive("the attribute step", numberAttribute(host, "step"));
    Object.assign(this.#input, { min, max, step, value: Number.isNaN(value) ? min : value });
    const figures = isSmooth ? 3 : 12;
    const unit = host.getAttribute("unit") ?? "";
    const text = `${brief(value, figures)} ${unit}`.trim();
    // The input must not change its length under the reader's finger as the number changes.
    this.#readout.style.width = `${(unit ? 7 : 6) + unit.length}ch`;
    this.#readout.textContent = Number.isNaN(value) ? "" : text;
    this.#input.ariaValueText = this.#readout.textContent || null;
    // An empty label would leave the input with no name.
    this.#caption.textContent = this.#path;
  }

  #onKey(event: KeyboardEvent): void {
    const [input, share] = [this.#input, KEY_STRIDES[event.key]];
    if (!share || input.step !== "any" || event.altKey || event.metaKey) return;
    event.preventDefault();
    input.valueAsNumber += share * (Number(input.max) - Number(input.min));
    input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    input.dispatchEvent(new Event("change"));
  }
}
