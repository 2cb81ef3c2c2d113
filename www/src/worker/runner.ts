import { glide, type Simulation } from "../engine.js";
import { Pacer } from "../pacer.js";
import { Demand } from "./demand.js";
import type { Method } from "./protocol.js";
import { Schedule } from "./schedule.js";
import { Turns } from "./turns.js";
import { type Batch, Twin } from "./twin.js";

/** What a runner plays. */
export interface Run {
  readonly sim: Simulation;
  /** Called before steps are taken, with their simulated time. It may edit the simulation. */
  beforeSteps(duration: number): void;
}

/** What has happened since the last frame. */
export interface Progress {
  steps: number;
  /** Those that the steps took. */
  milliseconds: number;
  /** Whether the picture has moved while a second worker takes the steps. */
  glided: boolean;
}

/**
 * Plays a simulation in real time, and in slow motion where it cannot keep up. Heavy steps are taken
 * by a twin in a second worker. The simulation here takes in their results, so it is always whole:
 * it can be read and drawn at any time, and can go on alone.
 */
export class Runner {
  readonly #run: Run;
  readonly #demand = new Demand();
  readonly #turns = new Turns(() => this.#twin?.isStepping ?? false);
  #pacer = new Pacer();
  #schedule = new Schedule(0);
  #port: MessagePort | undefined;
  #twin: Twin | undefined;
  #arrived = { steps: 0, milliseconds: 0 };
  /** Set amid work that belongs together. It notes whether steps have had to wait for that. */
  #group: { hasDelayedSteps: boolean } | undefined;
  /** What went wrong between frames, for the next one to throw. */
  #error: unknown;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Above 0 while it wants a second worker. Each new number asks for a new one. */
  get ticket(): number {
    return this.#demand.ticket;
  }

  /** Gives it the line to the worker that `ticket` asked for, or null if that has crashed. */
  connect(ticket: number, port: MessagePort | null): void {
    if (ticket !== this.ticket) port?.close();
    else if (port) this.#port = port;
    else this.#giveUpTwin({});
  }

  /** Call it before the simulation is replaced. Whatever was waiting is done first. */
  reset(): void {
    this.#demand.reset();
    this.#closeTwin();
    this.#pacer = new Pacer();
    this.#arrived = { steps: 0, milliseconds: 0 };
    this.#error = undefined;
  }

  /** Plays `seconds` of real time at `timeScale`. Steps on this thread take about `budget` ms. */
  play(seconds: number, timeScale: number, budget: number): Progress {
    const error = this.#error;
    this.#error = undefined;
    if (error) throw error;
    if (this.#port && !this.#twin) this.#startTwin(this.#port);
    if (this.#twin) return this.#follow(seconds, timeScale);
    return this.#stepHere(seconds * timeScale, budget);
  }

  /** Asks for no more steps until the next frame, and shows the present. Call it in an edit. */
  rest(): void {
    this.#schedule.rest();
    if (this.#twin) glide(this.#run.sim, Number.MAX_SAFE_INTEGER);
  }

  /** Does `work`, which may change the simulation, in its turn. It must not throw. */
  edit(work: () => void): void {
    this.#turns.add({ isEdit: true, work });
  }

  /** The same for `work` that changes nothing, and so need not wait for steps. */
  read(work: () => void): void {
    this.#turns.add({ isEdit: false, work });
  }

  /**
   * The same for a method that costs as much as a step, which a twin calls if there is one. `then`
   * is given a function that returns the result or throws the error.
   */
  measure(method: Method, args: unknown[], then: (result: () => unknown) => void): void {
    this.edit(() => {
      const { sim } = this.#run;
      const here = () => Reflect.apply(sim[method], sim, args);
      if (!this.#twin) return then(here);
      const release = this.#turns.hold();
      this.#twin.read(method, args, (reply) => {
        then(reply ? () => reply.value : here);
        release();
      });
    });
  }

  /** Lets no step come between the pieces of work that `add` gives, of which some may be edits. */
  together(hasEdit: boolean, add: () => void): void {
    const group = { hasDelayedSteps: false };
    this.#turns.add({ isEdit: hasEdit, work: () => (this.#group = group) });
    add();
    this.read(() => {
      this.#group = undefined;
      if (group.hasDelayedSteps) this.#askBetweenFrames();
    });
  }

  #stepHere(duration: number, budget: number): Progress {
    this.#run.beforeSteps(duration);
    const start = performance.now();
    const steps = this.#pacer.play(this.#run.sim, duration, budget);
    const milliseconds = performance.now() - start;
    if (steps > 0) {
      this.#demand.noteFrame(milliseconds / steps);
      this.#schedule = new Schedule(milliseconds / steps);
    }
    return { steps, milliseconds, glided: false };
  }

  /** Moves the picture toward the steps that the twin has taken. */
  #follow(seconds: number, timeScale: number): Progress {
    const { sim } = this.#run;
    const due = this.#schedule.frame(1000 * seconds, timeScale / sim.dt / 1000);
    const shown = Math.min(due, this.#lag);
    if (shown > 0) glide(sim, shown);
    this.#askForSteps();
    const arrived = this.#arrived;
    this.#arrived = { steps: 0, milliseconds: 0 };
    return { ...arrived, glided: shown > 0 };
  }

  /** The steps by which the picture is behind the simulation. */
  get #lag(): number {
    return glide(this.#run.sim, 0);
  }

  #askForSteps(): void {
    if (this.#group) this.#group.hasDelayedSteps = true;
    const steps = this.#twin?.isIdle && !this.#group ? this.#schedule.nextBatch(this.#lag) : 0;
    if (steps === 0) return;
    this.#run.beforeSteps(steps * this.#run.sim.dt);
    this.#twin?.step(steps);
  }

  #askBetweenFrames(): void {
    try {
      this.#askForSteps();
    } catch (error) {
      this.#giveUpTwin({ error });
    }
  }

  #onBatch(batch: Batch): void {
    this.#arrived.steps += batch.steps;
    this.#arrived.milliseconds += batch.stepping;
    this.#schedule.noteBatch(batch);
    this.#demand.noteBatch(batch);
    if (this.ticket === 0) this.#closeTwin();
    this.#turns.resume();
    this.#askBetweenFrames();
  }

  #startTwin(port: MessagePort): void {
    try {
      this.#twin = new Twin(this.#run.sim, port, {
        onBatch: (batch) => this.#onBatch(batch),
        onEnd: (failure) => this.#giveUpTwin(failure),
      });
    } catch {
      this.#giveUpTwin({});
    }
  }

  #giveUpTwin(failure?: { error?: unknown }): void {
    this.#error ??= failure?.error;
    this.#demand.withdraw(failure !== undefined);
    this.#closeTwin();
  }

  #closeTwin(): void {
    const twin = this.#twin;
    this.#port?.close();
    this.#twin = this.#port = undefined;
    twin?.close();
    this.#turns.resume();
  }
}
