// Which numbers of a scene's forces get a slider, and over what range.
import type { ForceId, ForcePatch, ForceState } from "starwheel";
import type { Tuning } from "../link.js";

/** More forces of one type than this, such as the springs of a cloth, share their sliders. */
const MOST_APART = 4;

/**
 * What a key is, which sets its range: one that cannot be negative, one that can, or a place. A
 * length is like an amount, but the picture gives its scale when it is zero.
 */
type Kind = "amount" | "length" | "signed" | "place";

const PAIRS = { constant: "amount", softening: "length" } as const;
const KEYS: Record<string, Record<string, Kind> | undefined> = {
  gravity: PAIRS,
  electric: PAIRS,
  magnetic: { field: "signed" },
  wire: { current: "signed", position: "place" },
  uniform: { acceleration: "signed" },
  planet: { acceleration: "signed", radius: "length" },
  attractor: { strength: "amount", softening: "length" },
  halo: { speed: "amount", coreRadius: "length" },
  drag: { coefficient: "amount", wind: "signed" },
  damping: { rate: "amount" },
  ground: { deceleration: "amount" },
  spring: { stiffness: "amount", length: "length", damping: "amount" },
};

/** One slider. */
export interface SliderRange {
  name: string;
  value: number;
  min: number;
  max: number;
  /** The changes to make when it is moved to `value`. */
  patches(value: number): Tuning;
}

/** The sliders of one force, or of all the forces of one type. */
export interface SliderGroup {
  title: string;
  sliders: SliderRange[];
}

/** What the ranges depend on besides the forces. */
export interface Scale {
  dimensions: number;
  /** Of the picture, in the world. */
  width: number;
}

/** The least of 1, 2 and 5 times a power of ten that is at least `value`. */
export function roundUp(value: number): number {
  const exponent = Math.floor(Math.log10(value));
  const rounds = [1, 2, 5, 10].map((digit) => Number(`${digit}e${exponent}`));
  return rounds.find((round) => round >= value) ?? value;
}

/** An attractor among `galaxyForces` is titled as the bulge that it is. */
export function sliderGroups(
  forces: ForceState[],
  galaxyForces: Set<ForceId>,
  scale: Scale,
): SliderGroup[] {
  return [...new Set(forces.map(({ type }) => type))].flatMap((type) => {
    const alike = forces.filter((force) => force.type === type);
    const keys = Object.entries(KEYS[type] ?? {});
    if (alike.length > MOST_APART) {
      const sliders = keys.flatMap(([key, kind]) =>
        kind === "place" ? [] : multiplier(alike, key),
      );
      return { title: `${type} (all ${alike.length.toLocaleString("en")})`, sliders };
    }
    const nameOf = ({ id }: ForceState) =>
      type === "attractor" && galaxyForces.has(id) ? "bulge" : type;
    return alike.map((force, index) => ({
      title: force.name ?? (alike.length > 1 ? `${nameOf(force)} ${index + 1}` : nameOf(force)),
      sliders: keys.flatMap(([key, kind]) => slidersOf(force, key, kind, scale)),
    }));
  });
}

function read(force: ForceState, key: string): number | number[] | undefined {
  return Reflect.get(force, key);
}

/** A slider for a number, or one for each component of a vector. */
function slidersOf(force: ForceState, key: string, kind: Kind, scale: Scale): SliderRange[] {
  const zero = key === "wind" || key === "position" ? Array<number>(scale.dimensions).fill(0) : 0;
  const present = read(force, key) ?? (key === "constant" ? 1 : zero);
  const values = [present].flat();
  const size = Math.max(...values.map(Math.abs));
  const fallback = kind === "length" || key === "wind" ? scale.width / 20 : 1;
  const max = roundUp(kind === "place" ? Math.max(size, scale.width / 2) : 2 * size || fallback);
  const min = (kind === "amount" || kind === "length") && values.every((x) => x >= 0) ? 0 : -max;
  return values.map((value, axis) => ({
    name: Array.isArray(present) ? `${key} ${"xyz"[axis]}` : key,
    value,
    min,
    max,
    patches(moved) {
      values[axis] = moved;
      return [[force.id, { [key]: Array.isArray(present) ? [...values] : moved }]];
    },
  }));
}

/** A slider that scales `key` in each of `forces`; none if it is zero in all of them. */
function multiplier(forces: ForceState[], key: string): SliderRange[] {
  const bases = forces.flatMap((force) => {
    const base = read(force, key);
    return base ? [{ id: force.id, base }] : [];
  });
  const patches = (factor: number) =>
    bases.map(({ id, base }): [ForceId, ForcePatch] => [
      id,
      { [key]: Array.isArray(base) ? base.map((x) => x * factor) : base * factor },
    ]);
  return bases.length > 0 ? [{ name: `${key} ×`, value: 1, min: 0, max: 2, patches }] : [];
}
