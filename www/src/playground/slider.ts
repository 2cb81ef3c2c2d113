// A slider with a field for its number.
import type GUI from "lil-gui";
import { messageOf } from "../errors.js";
import { complain, withdraw } from "./notice.js";
import type { Player } from "./player.js";
import type { SliderRange } from "./slider-ranges.js";

/** The steps across a slider for the up and down arrows. */
const KEY_STEPS = 100;

/** The number in `text`, with a decimal point or comma. */
function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) {
    throw new Error(`write "${plain}" as ${plain.replace(",", "")} or ${plain.replace(",", ".")}`);
  }
  const value = plain ? Number(plain.replace(",", ".")) : Number.NaN;
  if (Number.isFinite(value)) return value;
  throw new Error(`"${plain}" is not a number`);
}

/**
 * Adds a slider that calls `apply`, and goes back if that refuses the value. It returns a
 * function that shows a value which was set elsewhere.
 */
export function addSlider(
  folder: GUI,
  player: Player,
  { name, value, min, max }: Omit<SliderRange, "patches">,
  apply: (value: number) => void,
): (value: number) => void {
  const state = { value };
  const slider = folder.add(state, "value", min, max).name(name);
  // lil-gui's own field clamps what is typed, and stops reading at a comma.
  const field = Object.assign(document.createElement("input"), { type: "text" });
  field.value = `${value}`;
  field.setAttribute("aria-labelledby", slider.$name.id);
  slider.$widget.querySelector("input")?.replaceWith(field);
  let fault = "";

  const show = (shown: number) => {
    state.value = value = shown;
    field.value = `${value}`;
    slider.updateDisplay();
  };
  const accept = (next: number) => {
    if (next !== value) apply(next);
    state.value = value = next;
    // A typed number may lie past either end, which then moves to it.
    [min, max] = [Math.min(min, value), Math.max(max, value)];
    slider.min(min).max(max).updateDisplay();
    withdraw(fault);
  };
  const commit = (read: () => number) =>
    player.edit(() => {
      try {
        accept(read());
      } catch (error) {
        fault = `${name} stays at ${value}: ${messageOf(error)}`;
        complain(fault);
      }
      show(value);
    });

  slider.onChange((moved: number) => commit(() => moved));
  field.onchange = () => commit(() => parseNumber(field.value));
  field.oninput = () =>
    player.edit(() => {
      try {
        // A number that is being typed passes through 0, which can make a step very slow.
        const typed = parseNumber(field.value);
        if (typed !== 0) accept(typed);
      } catch {
        // It is judged when it is finished.
      }
    });
  field.onkeydown = (event) => {
    const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
    if (direction === 0) return;
    event.preventDefault();
    commit(() => {
      const next = Number((value + (direction * (max - min)) / KEY_STEPS).toPrecision(12));
      return Math.min(Math.max(next, min), max);
    });
  };
  return (next) => next !== value && show(next);
}
