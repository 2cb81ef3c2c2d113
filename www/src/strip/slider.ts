/** A range input whose positions stand for `values`, with its reading beside it. */
export class Slider {
  readonly input: HTMLInputElement;
  #values: number[] = [];
  readonly #format: (value: number) => string;

  constructor(input: HTMLInputElement, format: (value: number) => string) {
    this.input = input;
    this.#format = format;
    input.addEventListener("input", () => this.show());
  }

  get value(): number {
    return this.#values[this.input.valueAsNumber] ?? 1;
  }

  /** Sets the values, and moves to the highest that is not above `value`. */
  set(values: number[], value: number): void {
    this.#values = values;
    this.input.max = `${values.length - 1}`;
    this.input.valueAsNumber = Math.max(
      0,
      values.findLastIndex((each) => each <= value),
    );
    this.show();
  }

  /** Writes the reading. `reached` is what the device manages, where that falls short. */
  show(reached?: number): void {
    const asked = this.#format(this.value);
    const text = reached === undefined ? asked : `${this.#format(reached)} of ${asked}`;
    this.input.setAttribute("aria-valuetext", asked);
    this.input.nextElementSibling?.replaceChildren(text);
  }
}
