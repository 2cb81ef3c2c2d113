// The second script, and `starwheel/controls`. It reaches a figure only through the public members
// of `<starwheel-sim>`, so it holds no copy of the engine. On a server it does nothing.
import { upgradeProperties } from "../custom-element.js";
import type { Control } from "./control.js";
import { Plot } from "./plot.js";
import { Slider } from "./slider.js";
import type { StarwheelSliderElement } from "./types.js";

/** An element that leaves its work to a `Control`. */
function controlElement<Kind extends Control>(Kind: new (host: HTMLElement) => Kind) {
  return class extends HTMLElement {
    protected readonly control = new Kind(this);

    connectedCallback() {
      upgradeProperties(this, ["value"]);
      this.control.connect();
    }

    disconnectedCallback() {
      this.control.disconnect();
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null) {
      if (before !== after) this.control.changeAttribute(name);
    }
  };
}

if (typeof customElements === "object" && !customElements.get("starwheel-slider")) {
  customElements.define(
    "starwheel-slider",
    class extends controlElement(Slider) implements StarwheelSliderElement {
      static observedAttributes = ["for", "bind", "min", "max", "step", "unit", "value"];

      get value() {
        return this.control.value;
      }

      set value(value) {
        this.control.value = value;
      }
    },
  );
  customElements.define(
    "starwheel-plot",
    class extends controlElement(Plot) {
      static observedAttributes = ["for", "x", "y"];
    },
  );
}
