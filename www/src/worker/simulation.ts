import { Simulation } from "../engine.js";
import { invalid } from "../errors.js";
import { destination } from "../input/arrays.js";
import { positive } from "../input/values.js";
import type * as T from "../types/index.js";
import { Channel } from "./channel.js";
import { CHANGES, type Method, type Origin, type Settable, type Status } from "./protocol.js";

/** The methods that fill the caller's array. That is done here, since sending it would take it away. */
const FILLS = [
  "positions",
  "interpolatedPositions",
  "velocities",
  "accelerations",
  "colors",
] as const;

type Filling = (typeof FILLS)[number];

type Promised<Call> = Call extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Result>
  : never;

type Fill<Name> = Name extends "colors"
  ? <Out extends T.ByteArray = Uint8Array>(out?: Out) => Promise<Out>
  : <Out extends T.FloatArray = Float64Array>(out?: Out) => Promise<Out>;

type Forwarded = Readonly<Omit<Status, keyof Settable>> &
  Settable & {
    [Name in keyof Pick<Simulation, Method>]: Name extends Filling
      ? Fill<Name>
      : Promised<Simulation[Name]>;
  };

/** @internal The interface to the simulation at the far end of `channel`. */
export let remoteSimulation: (channel: Channel) => WorkerSimulation;

/** Every method and property of {@link Simulation}. */
export interface WorkerSimulation extends Forwarded {}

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
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines those members.
export class WorkerSimulation {
  readonly #channel: Channel;
  /** Properties that have been set, and that replies do not reflect yet. */
  readonly #pending = new Map<string, { value: unknown }>();

  static {
    remoteSimulation = (channel) => new WorkerSimulation(channel);
    const members = Object.getOwnPropertyDescriptors(Simulation.prototype);
    for (const [name, { get, set }] of Object.entries(members)) {
      if (name in WorkerSimulation.prototype) continue;
      const property: PropertyDescriptor & ThisType<WorkerSimulation> = {
        get() {
          return this.#get(name as keyof Status);
        },
        set(value) {
          this.#set(name as keyof Settable, value);
        },
      };
      const method: PropertyDescriptor & ThisType<WorkerSimulation> = {
        writable: true,
        value(...args: unknown[]) {
          return this.#call(name as Method, args);
        },
      };
      const member = get ? { ...property, set: set && property.set } : method;
      Object.defineProperty(WorkerSimulation.prototype, name, { ...member, configurable: true });
    }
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

  async #call(method: Method, args: unknown[]): Promise<unknown> {
    // No view can reach into another thread.
    if (method === "positionsView") return this.positions();
    if (FILLS.includes(method as Filling)) return this.#fill(method, args[0]);
    const reply = this.#channel.send("call", [method, args]);
    return CHANGES.test(method) ? reply.finally(this.#channel.onChange) : reply;
  }

  async #fill(method: Method, out: unknown): Promise<unknown> {
    const values = (await this.#channel.send("call", [method, []])) as Float64Array;
    if (out === undefined) return values;
    destination(out, values.length, method);
    if (values.length > 0) (out as Float64Array).set(values);
    return out;
  }

  #get(name: keyof Status): unknown {
    const { status } = this.#channel;
    return (this.#pending.get(name) ?? { value: status[name] }).value;
  }

  /** The value holds for every later call. If the engine refuses it, the promise is left rejected. */
  #set(name: keyof Settable, value: unknown): void {
    if (value === this.#get(name)) return;
    const change = { value: name === "dt" ? positive(name, value) : value };
    this.#pending.set(name, change);
    this.#channel
      .send("set", [{ [name]: value }])
      .then(this.#channel.onChange, (error) => {
        if (error.code !== "disposed") throw error;
      })
      .finally(() => this.#pending.get(name) === change && this.#pending.delete(name));
  }

  /** Whether it runs in a worker, as it does unless the page bars them. */
  get inWorker(): boolean {
    return this.#channel.inWorker;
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
