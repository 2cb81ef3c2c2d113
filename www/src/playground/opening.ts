// Makes sessions of what visitors bring: scenes, tables and snapshots.
import { Simulation, StarwheelError } from "starwheel";
import { MAX_SNAPSHOT_BYTES } from "../input/limits.js";
import { brief } from "../page.js";
import { type Label, MOST_LISTED, originFrom, Session } from "./session.js";

/** The engine reads more forms of text than JSON.parse; a longer text is left to it alone. */
const MOST_PARSED = 1000 * MOST_LISTED;
/** A table whose masses add up to more than this is taken to be in kilograms and metres. */
const PLANETARY_MASS = 1e15;
const SI_GRAVITY = 6.6743e-11;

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

/** The bodies of a table, in 2D unless it has depth. */
function readTable(table: Uint8Array, dimensions: 2 | 3 = 2): Simulation {
  const sim = new Simulation({ dimensions });
  try {
    sim.addBodiesFromCsv(table);
    return sim;
  } catch (error) {
    sim.dispose();
    if (dimensions === 2 && /"dimensions": 3/.test(`${error}`)) return readTable(table, 3);
    throw error;
  }
}

/** A table has no forces and no step, so it gets gravity, and a step that suits its size. */
function tableSession(table: Uint8Array, title: string): Session {
  const sim = readTable(table);
  const mass = sim.masses().reduce((sum, each) => sum + each, 0);
  const constant = mass > PLANETARY_MASS ? SI_GRAVITY : 1;
  const radius = typicalRadius(sim);
  const speed = Math.sqrt((constant * mass) / radius);
  const dt = Number((radius / speed / 500).toPrecision(1));
  if (dt > 1e-60 && dt < 1e60) sim.dt = dt;
  // A crowd has close passes that no fixed step could follow.
  const softening = sim.count > 100 ? Number((radius / 50).toPrecision(1)) : 0;
  sim.addForce({ type: "gravity", constant, softening });
  const about = `A table has no forces, so it was given gravity, with G = ${brief(constant)}. Change that under Tune.`;
  return new Session(originFrom(sim), { title, about });
}

/** The median distance of the bodies from their centre of mass. */
function typicalRadius(sim: Simulation): number {
  const [positions, { centerOfMass }] = [sim.positions(), sim.diagnostics()];
  const distances = Float64Array.from({ length: sim.count }, (_, row) =>
    Math.hypot(
      ...centerOfMass.map((x, axis) => x - (positions[row * centerOfMass.length + axis] ?? 0)),
    ),
  );
  return distances.sort()[sim.count >> 1] || 1;
}
