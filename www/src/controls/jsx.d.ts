// The controls' attributes in React's JSX. A project without React is not affected.
import type { CommonProps } from "../element/jsx.js";
import type { StarwheelPlotElement, StarwheelSliderElement } from "./types.js";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "starwheel-slider": CommonProps<IntrinsicElements, StarwheelSliderElement> & {
        /** The id of a `<starwheel-sim>`. */
        for: string;
        /** A path, such as "halo.speed", "ball.velocity.0" or "view.tilt". */
        bind: string;
        min?: number | string;
        max?: number | string;
        step?: number | string;
        value?: number | string;
        unit?: string;
        restart?: boolean;
      };
      "starwheel-plot": CommonProps<IntrinsicElements, StarwheelPlotElement> & {
        /** The id of a `<starwheel-sim>`. */
        for: string;
        /** "energy", "rotationCurve", or paths with spaces between. */
        y: string;
        /** A path. The default is the time. */
        x?: string;
      };
    }
  }
}
