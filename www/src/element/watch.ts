// Watches the things outside an element that decide whether it runs, and how sharp it must be.
import { windowOf } from "../custom-element.js";

/** What the element needs to hear. */
export interface Watcher {
  /** Whether any of it is on screen, in a tab that is showing. */
  onVisibility(visible: boolean): void;
  /** Its size or the screen's pixel ratio has changed. */
  onResize(): void;
  onMotionPreference(): void;
}

const REDUCED_MOTION = "(prefers-reduced-motion: reduce)";

export function prefersReducedMotion(): boolean {
  return matchMedia(REDUCED_MOTION).matches;
}

/** Reports to `watcher` until `signal` is aborted. */
export function watch(element: Element, watcher: Watcher, signal: AbortSignal): void {
  const window = windowOf(element);
  const { document } = window;
  let onScreen = false;
  const reportVisibility = () => watcher.onVisibility(onScreen && !document.hidden);
  const intersections = new window.IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? onScreen;
    reportVisibility();
  });
  intersections.observe(element);
  document.addEventListener("visibilitychange", reportVisibility, { signal });

  const sizes = new window.ResizeObserver(watcher.onResize);
  sizes.observe(element);
  const watchPixelRatio = () => {
    const onChange = () => {
      watcher.onResize();
      watchPixelRatio();
    };
    const present = window.matchMedia(`(resolution: ${window.devicePixelRatio}dppx)`);
    present.addEventListener("change", onChange, { once: true, signal });
  };
  watchPixelRatio();

  matchMedia(REDUCED_MOTION).addEventListener("change", watcher.onMotionPreference, { signal });
  signal.addEventListener("abort", () => {
    intersections.disconnect();
    sizes.disconnect();
  });
}
