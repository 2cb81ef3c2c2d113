import { invalid } from "../errors.js";
import { destination } from "../input/arrays.js";
import { positive } from "../input/values.js";
import type { Simulation } from "../simulation.js";
import type * as T from "../types/index.js";
import { Channel } from "./channel.js";
import type { Method, Origin } from "./protocol.js";

/** @internal The interface to the simulation at the far end of `channel`. */
export let remoteSimulation: (channel: Channel) => WorkerSimulation;

/**
 * A {@link Simulation} off the main thread. Methods return promises and run in the order of their
 * calls; properties are as of the last call to finish. Where workers are barred, it runs on the
 * calling thread. It needs no {@link init}.
 *
 * @example
 * const sim = await WorkerSimulation.preset("galaxy", { count: 1_000_000 });
 * await sim.step(10);
 * const positions = await sim.positions();
 */
export class WorkerSimulation {
  readonly #channel: Channel;
  /** A `dt` that has been set, and that replies do not reflect yet. */
  #newDt: { dt: number } | undefined;

  static {
    remoteSimulation = (channel) => new WorkerSimulation(channel);
  }

  private constructor(channel: unknown) {
    if (!(channel instanceof Channel)) throw invalid("use `await WorkerSimulation.create(scene)`");
    this.#channel = channel;
  }

  /** Starts a scene; with none, an empty 2D space. */
  static create(scene?: T.SceneSource): Promise<WorkerSimulation> {
    return start({ scene });
  }

  /** Starts a built-in scene. */
  static preset(name: T.PresetName, options?: T.PresetOptions): Promise<WorkerSimulation> {
    return start({ preset: name, options });
  }

  /** Continues from a {@link snapshot}. */
  static restore(bytes: T.Bytes): Promise<WorkerSimulation> {
    return start({ snapshot: bytes });
  }

  #ask<Name extends Method>(method: Name, ...args: Parameters<Simulation[Name]>) {
    return this.#channel.send("call", [method, args]) as Promise<ReturnType<Simulation[Name]>>;
  }

  #change<Name extends Method>(method: Name, ...args: Parameters<Simulation[Name]>) {
    return this.#ask(method, ...args).finally(this.#channel.onChange);
  }

  /** The caller's `out` is filled here, since sending it would take it away from them. */
  async #fill<Out extends T.FloatArray | T.ByteArray>(method: Method, out?: Out): Promise<Out> {
    const values = (await this.#ask(method)) as Out;
    if (out === undefined) return values;
    destination(out, values.length, method);
    if (values.length > 0) out.set(values);
    return out;
  }

  /** Whether it runs in a worker, as it does unless the page bars them. */
  get inWorker(): boolean {
    return this.#channel.inWorker;
  }

  /** The number of bodies. */
  get count(): number {
    return this.#channel.status.count;
  }

  /** The number of components in each vector. */
  get dimensions(): 2 | 3 {
    return this.#channel.status.dimensions;
  }

  /** The simulated time. */
  get time(): number {
    return this.#channel.status.time;
  }

  /** The length of a step. A new value holds for every later call. */
  get dt(): number {
    const { dt } = this.#channel.status;
    return this.#newDt?.dt ?? dt;
  }

  set dt(dt: number) {
    if (dt === this.dt) return;
    const change = { dt: positive("dt", dt) };
    const settle = () => {
      if (this.#newDt === change) this.#newDt = undefined;
    };
    this.#newDt = change;
    this.#channel.send("setDt", [dt]).then(settle, settle);
  }

  /** See {@link Simulation.solver}. */
  get solver(): T.Solver | null {
    return this.#channel.status.solver;
  }

  /** See {@link Simulation.view}. */
  get view(): T.View {
    return this.#channel.status.view;
  }

  /** See {@link Simulation.step}. */
  step(n?: number): Promise<void> {
    return this.#change("step", n);
  }

  /** See {@link Simulation.advance}. */
  advance(duration: number, options?: T.AdvanceOptions): Promise<number> {
    return this.#change("advance", duration, options);
  }

  /** See {@link Simulation.positions}. */
  positions<Out extends T.FloatArray = Float64Array>(out?: Out): Promise<Out> {
    return this.#fill("positions", out);
  }

  /** See {@link Simulation.interpolatedPositions}. */
  interpolatedPositions<Out extends T.FloatArray = Float64Array>(out?: Out): Promise<Out> {
    return this.#fill("interpolatedPositions", out);
  }

  /** The same as {@link positions}: no view can reach into another thread. */
  positionsView(): Promise<Float64Array> {
    return this.positions();
  }

  /** See {@link Simulation.velocities}. */
  velocities<Out extends T.FloatArray = Float64Array>(out?: Out): Promise<Out> {
    return this.#fill("velocities", out);
  }

  /** See {@link Simulation.accelerations}. */
  accelerations<Out extends T.FloatArray = Float64Array>(out?: Out): Promise<Out> {
    return this.#fill("accelerations", out);
  }

  /** See {@link Simulation.ids}. */
  ids(): Promise<Uint32Array> {
    return this.#ask("ids");
  }

  /** See {@link Simulation.masses}. */
  masses(): Promise<Float64Array> {
    return this.#ask("masses");
  }

  /** See {@link Simulation.radii}. */
  radii(): Promise<Float64Array> {
    return this.#ask("radii");
  }

  /** See {@link Simulation.charges}. */
  charges(): Promise<Float64Array> {
    return this.#ask("charges");
  }

  /** See {@link Simulation.colors}. */
  colors<Out extends T.ByteArray = Uint8Array>(out?: Out): Promise<Out> {
    return this.#fill("colors", out);
  }

  /** See {@link Simulation.addBody}. */
  addBody(body?: Omit<T.Body, "id">): Promise<T.BodyId> {
    return this.#change("addBody", body);
  }

  /** See {@link Simulation.getBody}. */
  getBody(id: T.BodyId): Promise<T.BodyState> {
    return this.#ask("getBody", id);
  }

  /** See {@link Simulation.setBody}. */
  setBody(id: T.BodyId, patch: T.BodyPatch): Promise<void> {
    return this.#change("setBody", id, patch);
  }

  /** See {@link Simulation.removeBody}. */
  removeBody(id: T.BodyId): Promise<void> {
    return this.#change("removeBody", id);
  }

  /** See {@link Simulation.hasBody}. */
  hasBody(id: T.BodyId | null): Promise<boolean> {
    return this.#ask("hasBody", id);
  }

  /** See {@link Simulation.addBodies}. */
  addBodies(bodies: T.NewBodies): Promise<T.BodyId[]> {
    return this.#change("addBodies", bodies);
  }

  /** See {@link Simulation.addBodiesFromCsv}. */
  addBodiesFromCsv(table: string | T.Bytes): Promise<T.BodyId[]> {
    return this.#change("addBodiesFromCsv", table);
  }

  /** See {@link Simulation.setBodies}. */
  setBodies(changes: T.BodyChanges): Promise<void> {
    return this.#change("setBodies", changes);
  }

  /** See {@link Simulation.applyImpulse}. */
  applyImpulse(id: T.BodyId, impulse: T.Vector): Promise<void> {
    return this.#change("applyImpulse", id, impulse);
  }

  /** See {@link Simulation.forces}. */
  forces(): Promise<T.ForceState[]> {
    return this.#ask("forces");
  }

  /** See {@link Simulation.addForce}. */
  addForce(force: T.Force): Promise<T.ForceId> {
    return this.#change("addForce", force);
  }

  /** See {@link Simulation.setForce}. */
  setForce(id: T.ForceId, patch: T.ForcePatch): Promise<void> {
    return this.#change("setForce", id, patch);
  }

  /** See {@link Simulation.removeForce}. */
  removeForce(id: T.ForceId): Promise<void> {
    return this.#change("removeForce", id);
  }

  /** See {@link Simulation.events}. */
  events(): Promise<T.SimulationEvent[]> {
    return this.#ask("events");
  }

  /** See {@link Simulation.queryPoint}. */
  queryPoint(point: T.Vector, radius?: number): Promise<T.BodyId[]> {
    return this.#ask("queryPoint", point, radius);
  }

  /** See {@link Simulation.queryBox}. */
  queryBox(min: T.Vector, max: T.Vector): Promise<T.BodyId[]> {
    return this.#ask("queryBox", min, max);
  }

  /** See {@link Simulation.raycast}. */
  raycast(origin: T.Vector, direction: T.Vector, maxDistance?: number): Promise<T.RayHit | null> {
    return this.#ask("raycast", origin, direction, maxDistance);
  }

  /** See {@link Simulation.diagnostics}. */
  diagnostics(): Promise<T.Diagnostics> {
    return this.#ask("diagnostics");
  }

  /** See {@link Simulation.fieldAt}. */
  fieldAt(kind: T.FieldKind, point: T.Vector): Promise<T.Point> {
    return this.#ask("fieldAt", kind, point);
  }

  /** See {@link Simulation.fieldLines}. */
  fieldLines(kind: T.FieldKind, options?: T.FieldLineOptions): Promise<Float64Array[]> {
    return this.#ask("fieldLines", kind, options);
  }

  /** See {@link Simulation.toScene}. */
  toScene(): Promise<T.SavedScene> {
    return this.#ask("toScene");
  }

  /** See {@link Simulation.toCsv}. */
  toCsv(): Promise<string> {
    return this.#ask("toCsv");
  }

  /** See {@link Simulation.snapshot}. */
  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#ask("snapshot");
  }

  /** Stops the worker at once. Calls that have not finished fail with `disposed`. */
  async dispose(): Promise<void> {
    this.#channel.close();
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.#channel.close();
  }

  /** @internal With this it does not pass for plain data, in our own checks or in Vue's. */
  get [Symbol.toStringTag](): string {
    return "WorkerSimulation";
  }
}

async function start(origin: Origin): Promise<WorkerSimulation> {
  const channel = await Channel.open();
  try {
    await channel.send("load", [origin]);
  } catch (error) {
    channel.close();
    throw error;
  }
  return remoteSimulation(channel);
}
