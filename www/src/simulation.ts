import type { Engine } from "#bindings";
import { allocate, disposed, guard } from "./errors.js";
import * as arrays from "./input/arrays.js";
import { json, sceneFile, textFile } from "./input/json.js";
import { MAX_SNAPSHOT_BYTES, MAX_STEPS } from "./input/limits.js";
import * as check from "./input/values.js";
import { floatsAt, wasm } from "./runtime.js";
import type * as T from "./types/index.js";

const BODY_DEFAULTS = {
  radius: 0,
  charge: 0,
  fixed: false,
  drag: 1,
  damping: 1,
  sensor: false,
  layer: 1,
  collidesWith: 2 ** 32 - 1,
};

/** A snapshot on its way through the constructor. */
class Saved {
  constructor(readonly bytes: Uint8Array) {}
}

/** @internal The engine behind a simulation, for the renderer. */
export let engineOf: (simulation: unknown) => Engine;

/**
 * Bodies, the forces on them, and the steps that move them. Reading never changes a run, and a
 * refused call changes nothing. Every failure is a {@link StarwheelError}.
 *
 * @example
 * await init();
 * const sim = Simulation.preset("galaxy", { count: 50_000 });
 * sim.step(10);
 * const positions = sim.positions(); // [x0, y0, x1, y1, …]
 */
export class Simulation {
  #engine: Engine | null;

  static {
    engineOf = (simulation) => {
      if (simulation instanceof Simulation) return simulation.#use((engine) => engine);
      throw check.refuse("sim", "a Simulation on this thread", simulation);
    };
  }

  /** Starts a scene; with none, an empty 2D space. */
  constructor(scene: T.SceneSource = {}) {
    const { Engine } = wasm();
    this.#engine = guard(() =>
      scene instanceof Saved ? Engine.restore(scene.bytes) : Engine.fromScene(sceneFile(scene)),
    );
  }

  /** Starts a built-in scene. */
  static preset(name: T.PresetName, options: T.PresetOptions = {}): Simulation {
    return new Simulation(presetText(name, options));
  }

  /** The names of the built-in scenes. */
  static presets(): T.PresetName[] {
    return [...presetDescriptions().keys()];
  }

  /** A built-in scene, to change or to save. Its populations are not expanded. */
  static presetScene(name: T.PresetName, options: T.PresetOptions = {}): T.Scene {
    return JSON.parse(presetText(name, options));
  }

  /** One line on what a built-in scene shows. */
  static describePreset(name: T.PresetName): string {
    const about = presetDescriptions().get(name);
    if (about) return about;
    throw check.refuse("name", "one of Simulation.presets()", name);
  }

  /** Continues from a {@link snapshot}: bit for bit, in the release that wrote it. */
  static restore(bytes: T.Bytes): Simulation {
    wasm();
    return new Simulation(
      new Saved(arrays.bytes("the snapshot", bytes, MAX_SNAPSHOT_BYTES)) as T.Scene,
    );
  }

  #use<Result>(work: (engine: Engine) => Result): Result {
    const engine = this.#engine;
    if (!engine) throw disposed("simulation");
    return guard(() => work(engine));
  }

  #read<Result>(work: (engine: Engine) => string): Result {
    return JSON.parse(this.#use(work));
  }

  #vector(name: string, value: unknown): Float64Array {
    return new Float64Array(arrays.vector(name, value, this.dimensions));
  }

  /** Copies the engine's buffer `name` into `out`, or else into a new array of `Type`. */
  #copy<Out>(name: string, perBody: number, Type: new (length: number) => unknown, out?: Out): Out {
    const length = this.count * perBody;
    const target =
      out === undefined
        ? (allocate(() => new Type(length)) as Out)
        : arrays.destination(out, length, name);
    if (length > 0) this.#use((engine) => engine.copyBuffer(name, target as ArrayBufferView));
    return target;
  }

  /** The number of bodies. */
  get count(): number {
    return this.#use((engine) => engine.count());
  }

  /** The number of components in each vector. */
  get dimensions(): 2 | 3 {
    return this.#use((engine) => engine.dimensions() as 2 | 3);
  }

  /** The simulated time. */
  get time(): number {
    return this.#use((engine) => engine.time());
  }

  /** The length of a step, in simulated time. */
  get dt(): number {
    return this.#use((engine) => engine.dt());
  }

  set dt(dt: number) {
    this.#use((engine) => engine.setDt(check.finite("dt", dt)));
  }

  /** The solver that summed gravity in the last step, or else the electric force; or null. */
  get solver(): T.Solver | null {
    return this.#read((engine) => engine.solver());
  }

  /** A copy of the scene's view. */
  get view(): T.View {
    return this.#read((engine) => engine.view());
  }

  /** Takes `n` steps of {@link dt}. A step that fails stops there, and leaves every body finite. */
  step(n = 1): void {
    this.#use((engine) => engine.step(check.whole("n", n, MAX_STEPS)));
  }

  /**
   * Adds `duration` of simulated time, takes the whole steps that fit, and keeps the remainder for
   * the next call. Returns the number of steps.
   */
  advance(duration: number, options: T.AdvanceOptions = {}): number {
    return this.#use((engine) => {
      const { maxSteps = 8 } = check.keyed("options", options, ["maxSteps"]);
      const most = check.whole("maxSteps", maxSteps, MAX_STEPS);
      return engine.advance(check.finite("duration", duration), most);
    });
  }

  /** `[x0, y0, x1, y1, …]`, with three numbers a body in 3D: a new array, or written into `out`. */
  positions<Out extends T.FloatArray = Float64Array>(out?: Out): Out {
    return this.#copy("positions", this.dimensions, Float64Array, out);
  }

  /** Like {@link positions}, between the last two steps by {@link advance}'s remainder. */
  interpolatedPositions<Out extends T.FloatArray = Float64Array>(out?: Out): Out {
    return this.#copy("interpolatedPositions", this.dimensions, Float64Array, out);
  }

  /** {@link positions} with no copy. Only read it, and only until your next call to the library. */
  positionsView(): Float64Array {
    return this.#use((engine) => floatsAt(engine.positionsAddress(), this.count * this.dimensions));
  }

  /** The velocities, laid out like {@link positions}. */
  velocities<Out extends T.FloatArray = Float64Array>(out?: Out): Out {
    return this.#copy("velocities", this.dimensions, Float64Array, out);
  }

  /** The accelerations by every force, laid out like {@link positions}. It costs about a step. */
  accelerations<Out extends T.FloatArray = Float64Array>(out?: Out): Out {
    return this.#copy("accelerations", this.dimensions, Float64Array, out);
  }

  /** The ids in the buffers' order, which is the order of creation until a body is removed. */
  ids(): Uint32Array {
    return this.#copy("ids", 1, Uint32Array);
  }

  /** The masses, in the buffers' order. */
  masses(): Float64Array {
    return this.#copy("masses", 1, Float64Array);
  }

  /** The radii, in the buffers' order. */
  radii(): Float64Array {
    return this.#copy("radii", 1, Float64Array);
  }

  /** The electric charges, in the buffers' order. */
  charges(): Float64Array {
    return this.#copy("charges", 1, Float64Array);
  }

  /** RGBA bytes, white for a body that sets no colour: a new array, or written into `out`. */
  colors<Out extends T.ByteArray = Uint8Array>(out?: Out): Out {
    return this.#copy("colors", 4, Uint8Array, out);
  }

  /** Adds a body, and returns its id. */
  addBody(body: Omit<T.Body, "id"> = {}): T.BodyId {
    return this.#use((engine) => engine.addBody(json("body", body)));
  }

  /** A copy of a body's present state. */
  getBody(id: T.BodyId): T.BodyState {
    const body = this.#read<T.BodyState>((engine) => engine.getBody(check.id("body", id)));
    // The engine leaves out the keys that are at their defaults, as a scene does.
    const thrust = body.position.map(() => 0);
    return Object.assign({ ...BODY_DEFAULTS, thrust }, body);
  }

  /** Changes the keys of a body that `patch` names. */
  setBody(id: T.BodyId, patch: T.BodyPatch): void {
    this.#use((engine) => engine.setBody(check.id("body", id), json("patch", patch)));
  }

  /** Removes a body, and every force that names it. */
  removeBody(id: T.BodyId): void {
    this.#use((engine) => engine.removeBody(check.id("body", id)));
  }

  /** Whether a body has this id. It takes null, since an event's `b` may be that. */
  hasBody(id: T.BodyId | null): boolean {
    return this.#use((engine) => {
      if (check.isWhole(id, check.MAX_ID)) return engine.hasBody(id);
      if (id !== null && !Number.isInteger(id)) check.id("body", id);
      return false;
    });
  }

  /** Adds many bodies at once, and returns their ids. */
  addBodies(bodies: T.NewBodies): T.BodyId[] {
    return this.#added((engine) => engine.addBodies(...arrays.newBodies(bodies, this.dimensions)));
  }

  /**
   * Adds a body for each row of a table, and returns their ids. The columns are `x, y, z, vx, vy,
   * vz, mass, radius, charge, name, color`; only the position is required.
   */
  addBodiesFromCsv(table: string | T.Bytes): T.BodyId[] {
    return this.#added((engine) => engine.addTable(textFile("the table", table)));
  }

  /** New bodies have consecutive ids, and `add` returns the first. */
  #added(add: (engine: Engine) => T.BodyId): T.BodyId[] {
    const before = this.count;
    const first = this.#use(add);
    return new Array(this.count - before).fill(0).map((_, index) => first + index);
  }

  /** Changes many bodies at once. */
  setBodies(changes: T.BodyChanges): void {
    this.#use((engine) => engine.setBodies(...arrays.bodyChanges(changes, this.dimensions)));
  }

  /** Changes a body's momentum at once. */
  applyImpulse(id: T.BodyId, impulse: T.Vector): void {
    this.#use((engine) =>
      engine.applyImpulse(check.id("body", id), this.#vector("impulse", impulse)),
    );
  }

  /** Copies of the forces, each with its id. */
  forces(): T.ForceState[] {
    return this.#read((engine) => engine.forces());
  }

  /** Adds a force, and returns its id. */
  addForce(force: T.Force): T.ForceId {
    return this.#use((engine) => engine.addForce(json("force", force)));
  }

  /** Changes the keys of a force that `patch` names. */
  setForce(id: T.ForceId, patch: T.ForcePatch): void {
    this.#use((engine) => engine.setForce(check.id("force", id), json("patch", patch)));
  }

  /** Removes a force. */
  removeForce(id: T.ForceId): void {
    this.#use((engine) => engine.removeForce(check.id("force", id)));
  }

  /** Returns and clears what has happened since the last call, oldest first. */
  events(): T.SimulationEvent[] {
    return this.#read((engine) => engine.events());
  }

  /** The ids of the bodies that lie within `radius` of `point`. */
  queryPoint(point: T.Vector, radius = 0): T.BodyId[] {
    return this.#use((engine) => [
      ...engine.queryPoint(this.#vector("point", point), check.finite("radius", radius)),
    ]);
  }

  /** The ids of the bodies that touch the box from `min` to `max`. */
  queryBox(min: T.Vector, max: T.Vector): T.BodyId[] {
    return this.#use((engine) => [
      ...engine.queryBox(this.#vector("min", min), this.#vector("max", max)),
    ]);
  }

  /** The first body that a ray meets, or null. A body that holds `origin` is passed over. */
  raycast(origin: T.Vector, direction: T.Vector, maxDistance = Infinity): T.RayHit | null {
    return this.#read((engine) =>
      engine.raycast(
        this.#vector("origin", origin),
        this.#vector("direction", direction),
        maxDistance === Infinity ? Infinity : check.finite("maxDistance", maxDistance),
      ),
    );
  }

  /** Energy, momentum and the centre of mass. It costs about a step. */
  diagnostics(): T.Diagnostics {
    return this.#read((engine) => engine.diagnostics());
  }

  /** The field at a point. */
  fieldAt(kind: T.FieldKind, point: T.Vector): T.Point {
    return this.#read((engine) => engine.fieldAt(fieldKind(kind), this.#vector("point", point)));
  }

  /** Lines that run along a field, each a flat array of points. */
  fieldLines(kind: T.FieldKind, options: T.FieldLineOptions = {}): Float64Array[] {
    return this.#use((engine) => {
      const given = check.keyed("options", options, ["seeds", "count", "bounds"]);
      const seeds = arrays.nested(given.seeds, this.dimensions);
      return engine.fieldLines(fieldKind(kind), json("options", { ...given, seeds }));
    });
  }

  /** The present state as a scene, with its time and ids. Every number survives JSON exactly. */
  toScene(): T.SavedScene {
    return this.#read((engine) => engine.toScene());
  }

  /** The bodies as a CSV table, which {@link addBodiesFromCsv} and spreadsheets read. */
  toCsv(): string {
    return this.#use((engine) => engine.toTable());
  }

  /** A compact save, for {@link Simulation.restore}. */
  snapshot(): Uint8Array<ArrayBuffer> {
    return this.#use((engine) => allocate(() => engine.snapshot() as Uint8Array<ArrayBuffer>));
  }

  /** Frees the memory. It is safe to repeat; any other call then throws `disposed`. */
  dispose(): void {
    const engine = this.#engine;
    this.#engine = null;
    guard(() => engine?.free());
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal With this it does not pass for plain data, in our own checks or in Vue's. */
  get [Symbol.toStringTag](): string {
    return "Simulation";
  }
}

function fieldKind(kind: unknown): string {
  return JSON.stringify(check.word("kind", kind));
}

function presetDescriptions(): Map<string, string> {
  const lines = guard(() => wasm().presetList()).matchAll(/^(\S+) (.*)$/gm);
  return new Map(Array.from(lines, ([, name = "", about = ""]) => [name, about]));
}

function presetText(name: unknown, options: unknown): string {
  return guard(() => wasm().presetScene(check.word("name", name), json("options", options)));
}
