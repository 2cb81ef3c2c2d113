// What the pages' scripts need of their page.
import { init } from "starwheel";

declare global {
  /** The sign of loading, which www/loading.js defines. */
  var pageLoading: { done(): void; fail(error: unknown): void };
}

/** An element that the page's markup is known to hold. */
export function find<Found extends Element = HTMLElement>(selector: string): Found {
  return document.querySelector(selector) as Found;
}

/** Starts the library and shows the page's `<main>`, or says in its place why it cannot. */
export async function startPage(start: () => void | Promise<void>): Promise<void> {
  try {
    await init();
    find("main").hidden = false;
    await start();
    pageLoading.done();
  } catch (error) {
    find("main").hidden = true;
    pageLoading.fail(error);
  }
}

/** Appends a new element, with `text` in it, to `parent`. */
export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
