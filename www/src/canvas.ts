// Where a canvas lies on the screen, and how many pixels it needs to be sharp there.
import { MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE } from "./input/limits.js";

/** A rectangle in the viewport, in CSS pixels. */
export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A size in device pixels, and how many of them make a CSS pixel. */
export interface Resolution {
  width: number;
  height: number;
  pixelRatio: number;
}

/** Where the picture lies: inside any border and padding, and after any scaling by CSS. */
export function pictureArea(canvas: HTMLCanvasElement): Area | null {
  const outer = canvas.getBoundingClientRect();
  if (outer.width === 0 || outer.height === 0) return null;
  const style = getComputedStyle(canvas);
  const pixels = (property: string) => Number.parseFloat(style.getPropertyValue(property)) || 0;
  const inset = (side: string) => pixels(`border-${side}-width`) + pixels(`padding-${side}`);
  const span = (start: number, onScreen: number, size: string, before: string, after: string) => {
    const insets = inset(before) + inset(after);
    const laidOut = pixels(size) + (style.boxSizing === "border-box" ? 0 : insets);
    const scale = onScreen / laidOut;
    return [start + inset(before) * scale, onScreen - insets * scale] as const;
  };
  const [left, width] = span(outer.left, outer.width, "width", "left", "right");
  const [top, height] = span(outer.top, outer.height, "height", "top", "bottom");
  return width > 0 && height > 0 ? { left, top, width, height } : null;
}

/** The pixels for a picture of this size in CSS pixels; fewer where they would pass the limit. */
export function resolutionFor(width: number, height: number, wantedRatio: number): Resolution {
  const mostRatio = Math.min(
    Math.sqrt(MAX_PICTURE_PIXELS / (width * height)),
    MAX_PICTURE_SIDE / Math.max(width, height),
  );
  const pixelRatio = Math.min(wantedRatio, mostRatio);
  const round = wantedRatio < 0.99 * mostRatio ? Math.round : Math.floor;
  return {
    width: Math.max(1, round(width * pixelRatio)),
    height: Math.max(1, round(height * pixelRatio)),
    pixelRatio,
  };
}

/** Sets the size of a canvas's buffer. Setting even the same size would clear it. */
export function resize(canvas: { width: number; height: number }, size: Resolution): void {
  if (canvas.width !== size.width) canvas.width = size.width;
  if (canvas.height !== size.height) canvas.height = size.height;
}

/** Keeps the buffer of a canvas on a page at the screen's resolution. */
export class Fitter {
  readonly #canvas: HTMLCanvasElement;
  #last: Resolution | undefined;
  #pinned: ("width" | "height")[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /** Resizes the buffer as needed. It returns null for a canvas that is not laid out. */
  fit(pixelRatio: number): Resolution | null {
    const canvas = this.#canvas;
    if (canvas.width !== this.#last?.width || canvas.height !== this.#last.height) {
      // The page chose a new size by the attributes, so let them decide the layout again.
      for (const side of this.#pinned.splice(0)) canvas.style[side] = "";
    }
    const area = pictureArea(canvas);
    if (!area) return null;
    this.#last = resolutionFor(area.width, area.height, pixelRatio);
    if (canvas.width !== this.#last.width || canvas.height !== this.#last.height) {
      this.#resizeInPlace(this.#last);
    }
    return this.#last;
  }

  /** A canvas with no CSS size is laid out by its buffer, and would grow with every frame. */
  #resizeInPlace(size: Resolution): void {
    const style = getComputedStyle(this.#canvas);
    const before = { width: style.width, height: style.height };
    resize(this.#canvas, size);
    for (const side of ["width", "height"] as const) {
      if (Math.abs(Number.parseFloat(style[side]) - Number.parseFloat(before[side])) < 1) continue;
      this.#canvas.style[side] = before[side];
      this.#pinned.push(side);
    }
  }
}
