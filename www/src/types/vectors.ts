/** A vector that you give: one number for each dimension. */
export type Vector = readonly number[] | Float32Array | Float64Array;

/** A vector that you get: `[x, y]`, or `[x, y, z]` in 3D. */
export type Point = [number, number] | [number, number, number];

/** A flat array that you give, such as `[x0, y0, x1, y1]`. Any typed array of numbers will do. */
export type Numbers = ArrayLike<number>;

/** A buffer of your own, to be filled. It may be longer than needed. */
export type FloatArray = Float32Array | Float64Array;

/** A buffer of your own, for colours. It may be longer than needed. */
export type ByteArray = Uint8Array | Uint8ClampedArray;

/** The content of a file. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** A CSS hex colour: `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`. */
export type Color = string;

/** A box along the axes, by its least and its greatest corner. */
export interface Region {
  /** The corner with the least coordinates. */
  min: Vector;
  /** The opposite corner. */
  max: Vector;
}

/** Some of the keys of `T`, to be changed. Null puts an optional key back to its default. */
export type Patch<T> = T extends unknown
  ? { [Key in Exclude<keyof T, "id">]?: undefined extends T[Key] ? T[Key] | null : T[Key] }
  : never;
