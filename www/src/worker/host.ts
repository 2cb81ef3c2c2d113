import { Simulation } from "../engine.js";
import { coded, disposed } from "../errors.js";
import { refuse } from "../input/values.js";
import { EDITS } from "../interact/types.js";
import type * as T from "../types/index.js";
import {
  CHANGES,
  type Commands,
  type FrameRequest,
  type Gesture,
  type GestureOutcome,
  type Method,
  type Origin,
  type Picture,
  type Reply,
  type Request,
  type Settable,
} from "./protocol.js";
import { Stage } from "./stage.js";

/** A reader would give up long before more steps than this were taken. */
const MOST_SKIPPED_STEPS = 1e6;

/** The methods that cost about as much as a step, and so would hold up the pictures. */
const MEASURES: Method[] = ["diagnostics", "accelerations", "rotationCurve"];

type Turn = "now" | "read" | "edit" | "measure";

const changesView = ({ command }: Request) => command === "replaceView" || command === "setView";

/** How a request takes its turn while a second worker is stepping. */
function turnOf({ command, args: [first] }: Request): Turn {
  switch (command) {
    case "connect":
      return "now";
    case "frame":
      return (first as FrameRequest).seconds * (first as FrameRequest).speed > 0 ? "now" : "read";
    case "gesture":
      return EDITS.includes((first as Gesture).name) ? "edit" : "now";
    case "call":
      if (MEASURES.includes(first as Method)) return "measure";
      return CHANGES.test(first as Method) ? "edit" : "read";
    case "load":
    case "set":
    case "skipTo":
    case "rest":
      return "edit";
    default:
      return "read";
  }
}

/** Owns a simulation and answers requests about it: in a worker, or where those are barred, not. */
export class Host implements Commands {
  #simulation: Simulation | undefined;
  #stage: Stage | undefined;
  readonly #respond: (reply: Reply) => void;
  readonly #group: Request[] = [];
  /** Changes of view that wait for their turn. One would undo a camera move that had passed it. */
  #waitingViews = 0;

  constructor(respond: (reply: Reply) => void) {
    this.#respond = respond;
  }

  /** Carries out a request in its turn, which is at once unless there is a second worker. */
  answer(request: Request): void {
    this.#group.push(request);
    if (request.isGrouped) return;
    const [group, runner] = [this.#group.splice(0), this.#stage?.runner];
    const add = () => {
      for (const each of group) this.#takeTurn(each);
    };
    const hasEdit = group.map(turnOf).some((turn) => turn === "edit" || turn === "measure");
    if (runner && group.length > 1) runner.together(hasEdit, add);
    else add();
  }

  #takeTurn(request: Request): void {
    const { id, command, args } = request;
    const finish = (result: () => unknown) => this.#respond(this.#reply(id, result));
    const work = () => {
      if (changesView(request)) this.#waitingViews--;
      finish(() => Reflect.apply(this[command], this, args));
    };
    if (changesView(request)) this.#waitingViews++;
    const runner = this.#stage?.runner;
    let turn = turnOf(request);
    if (command === "gesture" && turn === "now" && this.#waitingViews > 0) turn = "read";
    if (!runner || !this.#simulation || turn === "now") work();
    else if (turn === "measure") runner.measure(args[0] as Method, args[1] as unknown[], finish);
    else runner[turn](work);
  }

  /** It never throws. */
  #reply(id: number, result: () => unknown): Reply {
    const reply: Reply = { id };
    try {
      reply.value = result();
    } catch (thrown) {
      const { code, message } = coded(thrown);
      reply.error = { code, message };
    }
    reply.ticket = this.#stage?.runner.ticket;
    // After a trap the simulation can no longer be read.
    if (this.#simulation && reply.error?.code !== "internal") {
      const { count, dimensions, time, dt, solver, view, rigid } = this.#simulation;
      reply.status = { count, dimensions, time, dt, solver, view, rigid };
    }
    return reply;
  }

  get #loaded(): Simulation {
    if (this.#simulation) return this.#simulation;
    throw disposed("simulation");
  }

  get #attached(): Stage {
    if (this.#stage) return this.#stage;
    throw disposed("renderer");
  }

  load(origin: Origin): T.Scene | null {
    const scene = "preset" in origin ? Simulation.presetScene(origin.preset, origin.options) : null;
    const next =
      "snapshot" in origin
        ? Simulation.restore(origin.snapshot)
        : new Simulation("scene" in origin ? origin.scene : (scene ?? undefined));
    this.#stage?.runner.reset();
    this.#simulation?.dispose();
    this.#simulation = next;
    return scene;
  }

  call(method: Method, args: unknown[]): unknown {
    return Reflect.apply(this.#loaded[method], this.#loaded, args);
  }

  set(properties: Partial<Settable>): void {
    Object.assign(this.#loaded, properties);
  }

  attach(canvas: HTMLCanvasElement | OffscreenCanvas): void {
    this.#stage = new Stage(canvas, () => this.#loaded);
  }

  frame(request: FrameRequest): Picture | null {
    return this.#attached.frame(request);
  }

  endGroup(): void {}

  rest(): void {
    this.#attached.runner.rest();
  }

  connect(ticket: number, port: MessagePort | null): void {
    this.#attached.runner.connect(ticket, port);
  }

  skipTo(time: number, budget: number): boolean {
    const simulation = this.#loaded;
    let steps = Math.round((time - simulation.time) / simulation.dt);
    if (steps < 0 || steps > MOST_SKIPPED_STEPS) {
      const last = simulation.time + MOST_SKIPPED_STEPS * simulation.dt;
      throw refuse("the attribute start", `from ${simulation.time} to ${last}`, time);
    }
    const deadline = performance.now() + budget;
    for (; steps > 0 && performance.now() < deadline; steps--) simulation.step();
    return steps === 0;
  }

  replaceView(view: T.View): void {
    this.#attached.replaceView(view);
  }

  setView(patch: T.ViewPatch): Picture {
    return this.#attached.setView(patch);
  }

  gesture(gesture: Gesture): GestureOutcome {
    return this.#attached.gesture(gesture);
  }

  pixels(): ImageData {
    return this.#attached.pixels();
  }

  dispose(): void {
    this.#stage?.dispose();
    this.#simulation?.dispose();
  }
}
