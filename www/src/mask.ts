import { invalid, StarwheelError } from "./errors.js";
import { isList } from "./input/arrays.js";
import { MAX_MASK_SIDE } from "./input/limits.js";
import { boolean, keyed, positive, refuse, whole } from "./input/values.js";
import type { MaskShape } from "./types/index.js";

/** An `ImageData`, or anything like it: RGBA bytes in rows, from the top. */
export interface Sprite {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** Four bytes a pixel, of which only the last, the opacity, is read. */
  readonly data: ArrayLike<number>;
}

/** How a sprite lies in the world. */
export interface MaskOptions {
  /** The side of one pixel, in the scene's units. Default 1. */
  pixelSize?: number;
  /** Whether the scene's y grows down the screen. The mask is upright either way. Default false. */
  yDown?: boolean;
}

function side(name: string, value: unknown): number {
  const pixels = whole(name, positive(name, value), Number.MAX_SAFE_INTEGER);
  if (pixels <= MAX_MASK_SIDE) return pixels;
  const message = `${name} is ${pixels}, but a mask has at most ${MAX_MASK_SIDE} pixels a side`;
  throw new StarwheelError("limit", `${message}; scale the sprite down`);
}

/**
 * Makes a body's `shape` from a sprite. Pixels that are at least half opaque are solid.
 *
 * @example
 * const shape = maskFromImageData(context.getImageData(0, 0, 16, 16), { pixelSize: 0.1 });
 * sim.addBody({ position: [4, 3], shape });
 */
export function maskFromImageData(
  imageData: Sprite,
  options: MaskOptions = {},
): Required<MaskShape> {
  const { pixelSize = 1, yDown = false } = keyed("options", options, ["pixelSize", "yDown"]);
  if (!isList(imageData?.data)) throw refuse("imageData", "an ImageData", imageData);
  const { data } = imageData;
  const width = side("imageData.width", imageData.width);
  const height = side("imageData.height", imageData.height);
  if (data.length !== 4 * width * height) {
    throw invalid(`imageData.data must have ${4 * width * height} bytes, but has ${data.length}`);
  }
  const rows = Array.from({ length: height }, (_, y) => {
    const row = new Uint8Array(width);
    for (let x = 0; x < width; x++) {
      const alpha = data[4 * (y * width + x) + 3];
      row[x] = (typeof alpha === "number" && alpha >= 128 ? "#" : ".").charCodeAt(0);
    }
    return String.fromCharCode(...row);
  });
  // A mask's first row has the least y.
  if (!boolean("yDown", yDown)) rows.reverse();
  return { type: "mask", rows, pixelSize: positive("pixelSize", pixelSize) };
}
