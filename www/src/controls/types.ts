/**
 * `<starwheel-slider>`. Its attributes are `for`, `bind`, `min`, `max`, `step`, `unit`, `value` and
 * `restart`, and its content is its label. It fires `input` and `change` as a range input does.
 */
export interface StarwheelSliderElement extends HTMLElement {
  /** The scene's value, until the reader or a script sets one. It is NaN until either is known. */
  value: number;
}

/** `<starwheel-plot>`. Its attributes are `for`, `y` and `x`, and its content is its title. */
export type StarwheelPlotElement = HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    "starwheel-slider": StarwheelSliderElement;
    "starwheel-plot": StarwheelPlotElement;
  }
}
