// The tag's attributes in React's JSX. A project without React is not affected.
import type { PresetName, SceneSource, View } from "../types/index.js";
import type { StarwheelElement } from "./types.js";

/** What React allows on any element of `Intrinsic`, with a `ref` to one of the type `Target`. */
export type CommonProps<Intrinsic, Target> = Omit<
  Intrinsic extends { div: infer Props } ? Props : unknown,
  "ref"
> & {
  /** React 18 passes `className` to a custom element under the wrong name. */
  class?: string;
  ref?: { current: Target | null } | ((element: Target | null) => void) | null;
};

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "starwheel-sim": CommonProps<IntrinsicElements, StarwheelElement> & {
        preset?: PresetName;
        count?: number | string;
        seed?: number | string;
        src?: string;
        /** JSON text works everywhere; an object only in React 19, with no server rendering. */
        scene?: SceneSource | null;
        /** JSON text, or as for `scene`, an object. */
        view?: View | string;
        /** Any of "drag", "pan", "zoom" and "orbit", with spaces between. */
        interact?: string;
        start?: number | string;
        speed?: number | string;
        paused?: boolean;
        controls?: boolean;
        alt?: string;
      };
    }
  }
}
