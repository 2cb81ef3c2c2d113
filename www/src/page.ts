// What the playground and the benchmark both need of their page.
import { init } from "starwheel";
import { messageOf } from "./errors.js";

/** An element that the page's markup is known to hold. */
export function find<Found extends Element = HTMLElement>(selector: string): Found {
  return document.querySelector(selector) as Found;
}

/** Starts the library and shows the page's `<main>`, or says in its place why it cannot. */
export async function startPage(start: () => void | Promise<void>): Promise<void> {
  const message = find("#unbuilt");
  try {
    await init();
    message.hidden = true;
    find("main").hidden = false;
    await start();
  } catch (error) {
    message.textContent = messageOf(error);
    message.hidden = false;
    find("main").hidden = true;
  }
}

/** A number to a few significant figures, with an exponent only where it would be long. */
export function brief(value: number, figures = 3): string {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e5)) return `${Number(value.toPrecision(figures))}`;
  return value.toExponential(figures - 1).replace(/\.?0*e\+?/, "e");
}
