// Makes sessions of presets, scenes, tables and snapshots.
import { type PresetOptions, Simulation, StarwheelError } from "starwheel";
import { MAX_SNAPSHOT_BYTES } from "../input/limits.js";
import { type Label, MOST_LISTED, originFrom, Session } from "./session.js";
import { tableSession } from "./tables.js";

/** The engine reads more forms of text than JSON.parse; a longer text is left to it alone. */
const MOST_PARSED = 1000 * MOST_LISTED;

export function presetTitle(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}

export function presetSession(preset: string, options?: PresetOptions): Session {
  const scene = Simulation.presetScene(preset, options);
  const label = { title: presetTitle(preset), about: Simulation.describePreset(preset), preset };
  return new Session({ scene }, label);
}

/** A session of the scene in `text`. The engine reads it first, since its errors are clearer. */
export function sceneSession(text: string, label: Label): Session {
  const sim = new Simulation(text);
  if (text.length > MOST_PARSED) return new Session(originFrom(sim), label);
  sim.dispose();
  return new Session({ scene: JSON.parse(text) }, label);
}

/** What a file holds, to judge by how it starts. */
export type Contents = { scene: string } | { table: Uint8Array } | { snapshot: Uint8Array };

export async function readFile(file: File): Promise<Contents> {
  if (file.size > MAX_SNAPSHOT_BYTES) throw new StarwheelError("limit", "the limit is 1 GiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (String.fromCharCode(...bytes.subarray(0, 8)) === "\x89STARWHL") return { snapshot: bytes };
  const firstVisible = bytes.find((byte) => byte > 0x20 && byte < 0x7f);
  if (firstVisible !== "{".charCodeAt(0)) return { table: bytes };
  const [first, second] = bytes;
  const little = first === 0xff || second === 0 ? "utf-16le" : "utf-8";
  const encoding = first === 0xfe || first === 0 ? "utf-16be" : little;
  return { scene: new TextDecoder(encoding).decode(bytes) };
}

export function sessionOf(contents: Contents, title: string): Session {
  if ("scene" in contents) return sceneSession(contents.scene, { title, about: "" });
  if ("table" in contents) return tableSession(contents.table, title);
  const sim = Simulation.restore(contents.snapshot);
  return new Session(originFrom(sim), { title, about: "" });
}
