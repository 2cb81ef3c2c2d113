import { applyUpdate, type Simulation } from "../engine.js";
import { CHANGES, type Method, type TwinReply, type TwinRequest } from "./protocol.js";

/** These take steps or replace the state, so they cost about as much as making a new twin. */
const UNREPEATED = /^(step|advance|load)$/;

/** Steps that a twin has taken. */
export interface Batch {
  steps: number;
  /** Milliseconds: of the steps, of applying their update here, and of all since they were asked for. */
  stepping: number;
  takingIn: number;
  waited: number;
}

/** What a twin tells its owner. */
interface Owner {
  /** The simulation has taken in a batch. */
  onBatch(batch: Batch): void;
  /** The twin must be closed. After a failure, `error` is set if the simulation has suffered too. */
  onEnd(failure?: { error?: unknown }): void;
}

/**
 * A copy of a simulation in a second worker. While it lasts, every edit to the simulation is repeated
 * on it. An edit that cannot be, such as one during its steps, ends it, so the two never differ.
 * Whatever fails there is left to be done here, where it fails at the same place with the same error.
 */
export class Twin {
  readonly #sim: Simulation;
  readonly #port: MessagePort;
  readonly #owner: Owner;
  readonly #watched: string[] = [];
  readonly #waiting: ((reply: TwinReply | null) => void)[] = [];
  #state: "starting" | "idle" | "stepping" | "closed" = "starting";
  /** The array of the last batch's motion, which goes back to be filled again. */
  #spare: TwinReply["motion"];

  /** It throws if there is no room for a snapshot. */
  constructor(sim: Simulation, port: MessagePort, owner: Owner) {
    this.#sim = sim;
    this.#port = port;
    this.#owner = owner;
    const snapshot = sim.snapshot();
    port.onmessage = ({ data }) => this.#waiting.shift()?.(data);
    port.onmessageerror = () => this.#fail();
    this.#ask({ snapshot }, [snapshot.buffer], (reply) => {
      if (reply) this.#state = "idle";
      else this.#fail();
    });
    this.#watchEdits();
  }

  /** Whether it can be asked for steps. */
  get isIdle(): boolean {
    return this.#state === "idle";
  }

  /** Whether it is ahead of the simulation, which must then not be edited. */
  get isStepping(): boolean {
    return this.#state === "stepping";
  }

  /** Has it take steps, and brings the simulation up to date when they are done. */
  step(steps: number): void {
    const [spare, asked] = [this.#spare, performance.now()];
    this.#state = "stepping";
    this.#ask({ steps, spare }, spare ? [spare.buffer] : [], (reply) => {
      const { update, motion, stepping = 0 } = reply ?? {};
      if (!update || !motion) return this.#fail();
      const start = performance.now();
      try {
        applyUpdate(this.#sim, update, motion);
      } catch (error) {
        return this.#fail(error);
      }
      const end = performance.now();
      this.#state = "idle";
      this.#spare = motion;
      this.#owner.onBatch({ steps, stepping, takingIn: end - start, waited: end - asked });
    });
  }

  /** Calls a method that only reads. The reply is null if that fails, or the twin is closed first. */
  read(method: Method, args: unknown[], then: (reply: TwinReply | null) => void): void {
    this.#ask({ read: method, args }, [], then);
  }

  /** Leaves the simulation as it is. Steps that are on their way are forgotten. */
  close(): void {
    this.#state = "closed";
    this.#port.onmessage = null;
    for (const name of this.#watched) Reflect.deleteProperty(this.#sim, name);
    for (const then of this.#waiting.splice(0)) then(null);
  }

  #fail(error?: unknown): void {
    if (this.#state !== "closed") this.#owner.onEnd({ error });
  }

  #ask(request: TwinRequest, transfer: Transferable[], then: (reply: TwinReply | null) => void) {
    this.#waiting.push(then);
    this.#post(request, transfer);
  }

  #post(request: TwinRequest, transfer: Transferable[] = []): void {
    try {
      this.#port.postMessage(request, transfer);
    } catch {
      // The engine takes some arguments that cannot be sent, such as proxies.
      this.#owner.onEnd();
    }
  }

  /** Gives the simulation members of its own, in front of those of its class that affect its steps. */
  #watchEdits(): void {
    const members = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(this.#sim));
    for (const [name, { value, get, set }] of Object.entries(members)) {
      if (name !== "dt" && !CHANGES.test(name)) continue;
      const edit = (...args: unknown[]) => this.#edit(name, set ?? value, args);
      const member = set ? { get, set: edit } : { value: edit };
      Object.defineProperty(this.#sim, name, { ...member, configurable: true });
      this.#watched.push(name);
    }
  }

  #edit(name: string, original: (...args: unknown[]) => unknown, args: unknown[]): unknown {
    const isRepeated = !this.isStepping && !UNREPEATED.test(name);
    if (!isRepeated) this.#owner.onEnd();
    // A refused call throws here, and has changed nothing.
    const result = Reflect.apply(original, this.#sim, args);
    if (isRepeated) this.#post({ edit: name, args });
    return result;
  }
}
