// A path names one number of a figure: "halo.speed", "ball.velocity.0", "ball.speed", "view.tilt".
import { invalid } from "../errors.js";
import { quoted } from "../input/values.js";
import { timeScaleOf } from "../pacer.js";
import type { BodyId, ForceId } from "../types/index.js";
import type { Figure } from "./control.js";

type Keys = Record<string, unknown>;

/** A force, a body or the view. */
interface Owner {
  /** Its keys as they are now, or undefined once it is gone. */
  read(): Promise<Keys | undefined>;
  write(patch: Keys): Promise<unknown>;
}

/** One number of a running figure. */
export interface Quantity {
  /** It is null once its body or its force is gone. */
  get(): Promise<number | null>;
  set(value: number): Promise<void>;
}

function viewOwner({ element, simulation }: Figure): Owner {
  return {
    async read() {
      const defaults = { orbit: 0, timeScale: timeScaleOf(simulation) };
      return { ...defaults, ...simulation.view, ...element.view, ...element.camera };
    },
    write: (patch) => element.setView(patch),
  };
}

/** Of several forces the first is read, and all are written. */
function forceOwner({ simulation }: Figure, ids: ForceId[]): Owner {
  const remaining = async () => (await simulation.forces()).filter(({ id }) => ids.includes(id));
  return {
    read: async () => (await remaining())[0] as Keys | undefined,
    write: async (patch) =>
      Promise.all((await remaining()).map(({ id }) => simulation.setForce(id, patch))),
  };
}

/** A body also has a `speed`, which keeps its direction. One at rest sets off along +x. */
function bodyOwner({ simulation }: Figure, id: BodyId): Owner {
  return {
    async read() {
      const body = await simulation.getBody(id).catch((error) => {
        if (error.code !== "unknown-body") throw error;
      });
      return body ? { ...body, speed: Math.hypot(...body.velocity) } : undefined;
    },
    async write({ speed, ...patch }) {
      if (typeof speed !== "number") return simulation.setBody(id, patch);
      const { velocity } = await simulation.getBody(id);
      const present = Math.hypot(...velocity);
      const direction = velocity.map((v, axis) => (present > 0 ? v / present : Number(axis === 0)));
      return simulation.setBody(id, { velocity: direction.map((part) => part * speed) });
    },
  };
}

/** A name that the scene gives wins over a type of force. */
async function ownerNamed(figure: Figure, name: string): Promise<Owner | undefined> {
  if (name === "view") return viewOwner(figure);
  const { simulation } = figure;
  const [forces, body] = await Promise.all([simulation.forces(), simulation.findBody(name)]);
  const named = forces.filter((force) => force.name === name);
  if (named.length === 0 && body !== null) return bodyOwner(figure, body);
  const chosen = named.length > 0 ? named : forces.filter(({ type }) => type === name);
  const ids = chosen.map(({ id }) => id);
  return ids.length > 0 ? forceOwner(figure, ids) : undefined;
}

function isNested(value: unknown): value is Keys {
  return typeof value === "object" && value !== null;
}

/** The rest of each path that leads to a number in `keys`. */
function numbersIn(keys: Keys): string[] {
  return Object.entries(keys).flatMap(([key, value]) => {
    if (isNested(value)) return numbersIn(value).map((rest) => `${key}.${rest}`);
    return typeof value === "number" && key !== "id" ? [key] : [];
  });
}

function valueAt(keys: unknown, steps: string[]): unknown {
  return steps.reduce((part, step) => (isNested(part) ? part[step] : undefined), keys);
}

function quantityOf(owner: Owner, name: string, steps: string[]): Quantity {
  const path = quoted([name, ...steps].join("."));
  const noNumber = (keys: Keys) =>
    invalid(`${path} is no number; ${quoted(name)} has ${numbersIn(keys).join(", ")}`);
  return {
    async get() {
      const keys = await owner.read();
      if (!keys) return null;
      if (numbersIn(keys).includes(steps.join("."))) return valueAt(keys, steps) as number;
      throw noNumber(keys);
    },
    async set(value) {
      const keys = structuredClone(await owner.read());
      if (!keys) throw invalid(`${quoted(name)} is no longer in the scene`);
      const [first = "", last = ""] = [steps[0], steps.at(-1)];
      // A single key may be one that the scene leaves out. The engine says if there is no such key.
      if (steps.length === 1) return void (await owner.write({ [first]: value }));
      if (!numbersIn(keys).includes(steps.join("."))) throw noNumber(keys);
      (valueAt(keys, steps.slice(0, -1)) as Keys)[last] = value;
      await owner.write({ [first]: keys[first] });
    },
  };
}

/** Finds what `path` names. A name may itself hold dots, so each dot is tried as its end. */
export async function resolvePath(figure: Figure, path: string): Promise<Quantity> {
  const parts = path.trim().split(".");
  if (parts.length < 2) {
    throw invalid(`${quoted(path)} is no path; write a name, a dot and a key, as in "ball.speed"`);
  }
  for (let length = parts.length - 1; length > 0; length--) {
    const name = parts.slice(0, length).join(".");
    const owner = await ownerNamed(figure, name);
    if (owner) return quantityOf(owner, name, parts.slice(length));
  }
  const forces = (await figure.simulation.forces()).map(({ name, type }) => name ?? type);
  const bodies = figure.element.scene?.bodies?.flatMap(({ name }) => name ?? []) ?? [];
  const known = [...new Set(["view", ...forces, ...bodies])].slice(0, 20).join(", ");
  throw invalid(`${quoted(path)} names no force or body; this scene has ${known}`);
}

/** The paths in a list. A name may hold spaces, so a path ends only at a comma or after its key. */
export function splitPaths(text: string): string[] {
  return text.match(/[^\s,][^,]*?\.[\w.]*\w(?=[\s,]|$)|[^\s,][^,]*/g) ?? [];
}
