import { windowOf } from "../custom-element.js";
import type { Bounds, Scene, View, ViewPatch } from "../types/index.js";
import { Channel } from "../worker/channel.js";
import type { Gesture, Origin, Picture } from "../worker/protocol.js";
import { remoteSimulation, type WorkerSimulation } from "../worker/simulation.js";

/** After a longer gap between frames, the rest of it is skipped. In seconds. */
const LONGEST_GAP = 0.2;
/** Milliseconds of steps in one frame. On the page's own thread they must leave room for it. */
const BUDGET = { worker: 30, page: 10 };

/** What a player tells its element. */
export interface Audience {
  onFrame(): void;
  onError(error: unknown): void;
}

/**
 * Asks a host for frames as the screen refreshes. Only one is ever on its way, so a slow device
 * shows fewer, and a hidden tab none.
 */
export class Player {
  readonly simulation: WorkerSimulation;
  readonly canvas: HTMLCanvasElement;
  /** The last one drawn. */
  picture: Picture | undefined;
  readonly #channel: Channel;
  readonly #audience: Audience;
  #visible = false;
  #speed = 0;
  /** Whether the picture no longer shows the simulation as it is. */
  #stale = false;
  /** Whether a scene is loaded and sound. */
  #sound = false;
  /** Whether a frame has played since the last pause. */
  #isPlaying = false;
  #awaitingFrame = false;
  /** Withdraws the request for the next refresh, while there is one. */
  #cancelRefresh: (() => void) | undefined;
  #lastTime: number | undefined;

  /** Starts a host that draws on `canvas`, unless `signal` is aborted first. */
  static async open(canvas: HTMLCanvasElement, audience: Audience, signal: AbortSignal) {
    const channel = await Channel.open("transferControlToOffscreen" in canvas);
    const player = new Player(channel, canvas, audience);
    if (signal.aborted) player.#close();
    signal.throwIfAborted();
    signal.addEventListener("abort", () => player.#close());
    const offscreen = channel.inWorker ? canvas.transferControlToOffscreen() : null;
    await channel.send("attach", [offscreen ?? canvas], offscreen ? [offscreen] : []);
    return player;
  }

  private constructor(channel: Channel, canvas: HTMLCanvasElement, audience: Audience) {
    this.#channel = channel;
    this.canvas = canvas;
    this.#audience = audience;
    this.simulation = remoteSimulation(channel);
    channel.onChange = () => this.redraw();
  }

  /** The simulated time, even after the page has disposed of the simulation. */
  get time(): number {
    return this.#channel.lastStatus?.time ?? 0;
  }

  /** Whether its simulation has been disposed of, or its worker has crashed. */
  get isClosed(): boolean {
    return this.#channel.isClosed;
  }

  get #budget(): number {
    return this.#channel.inWorker ? BUDGET.worker : BUDGET.page;
  }

  /** Loads a scene. For a preset it returns the scene. */
  load(origin: Origin): Promise<Scene | null> {
    this.halt();
    return this.#channel.send("load", [origin]);
  }

  /** Steps to the simulated `time` a little at once, so that `signal` can stop it. */
  async skipTo(time: number, signal: AbortSignal): Promise<void> {
    while (!(await this.#channel.send("skipTo", [time, this.#budget]))) {
      if (!this.#channel.inWorker) await new Promise((resume) => setTimeout(resume));
      signal.throwIfAborted();
    }
  }

  /** Draws now, even off screen. */
  async draw(): Promise<void> {
    await this.#frame(0, true);
  }

  async replaceView(view: View): Promise<void> {
    await this.#channel.send("replaceView", [view]);
    this.redraw();
  }

  async setView(patch: ViewPatch): Promise<void> {
    this.picture = await this.#channel.send("setView", [patch]);
  }

  /** Passes on a command of the reader's input, and returns its result. */
  async gesture(name: Gesture["name"], args: unknown[], bounds?: Bounds): Promise<unknown> {
    const gesture = { name, args, speed: this.#speed, bounds };
    const { value, changed } = await this.#channel.send("gesture", [gesture]);
    if (changed) this.redraw();
    return value;
  }

  /** A PNG of the simulation as it is. The page's canvas may lag behind the worker's. */
  async toBlob(): Promise<Blob> {
    const [, pixels] = await Promise.all([this.draw(), this.#channel.send("pixels", [])]);
    const still = new OffscreenCanvas(pixels.width, pixels.height);
    still.getContext("2d")?.putImageData(pixels, 0, 0);
    return still.convertToBlob();
  }

  /** Lets the scene that was loaded run. */
  start(): void {
    this.#sound = true;
    this.#schedule();
  }

  /** Asks for no more frames until the next {@link start}. */
  halt(): void {
    this.#sound = false;
    this.#schedule();
  }

  /** Plays at `speed` while `visible`. At speed 0 it only keeps the picture up to date. */
  pace(visible: boolean, speed: number): void {
    this.#visible = visible;
    this.#speed = speed;
    this.#schedule();
  }

  /** Draws again at the next chance, even if paused. */
  redraw(): void {
    this.#stale = true;
    this.#schedule();
  }

  #schedule(): void {
    const showing = this.#sound && this.#visible;
    if (!showing || this.#speed === 0) this.#rest();
    if (showing && (this.#speed > 0 || this.#stale)) {
      this.#cancelRefresh ??= this.#requestRefresh();
    } else {
      this.#cancelRefresh?.();
      this.#cancelRefresh = undefined;
    }
  }

  /** Steps may be on their way from a second worker. Later calls and pictures come after them. */
  #rest(): void {
    const wasPlaying = this.#isPlaying;
    this.#isPlaying = false;
    this.#lastTime = undefined;
    if (!wasPlaying || !this.#channel.isSplit) return;
    this.#stale = true;
    this.#channel.tell("rest", []);
  }

  #requestRefresh(): () => void {
    const window = windowOf(this.canvas);
    const handle = window.requestAnimationFrame((time) => this.#onRefresh(time));
    return () => window.cancelAnimationFrame(handle);
  }

  #onRefresh(time: number): void {
    this.#cancelRefresh = undefined;
    if (!this.#awaitingFrame) {
      const seconds = Math.min((time - (this.#lastTime ?? time)) / 1000, LONGEST_GAP);
      this.#lastTime = time;
      this.#play(seconds);
    }
    this.#schedule();
  }

  async #play(seconds: number): Promise<void> {
    this.#awaitingFrame = true;
    try {
      if ((await this.#frame(seconds, this.#stale)) && this.#sound) this.#audience.onFrame();
    } catch (error) {
      // A failure of a scene that has since been replaced or closed is of no interest.
      if (this.#sound) this.#audience.onError(error);
    } finally {
      this.#awaitingFrame = false;
    }
  }

  /** Returns whether a picture was drawn. */
  async #frame(seconds: number, redraw: boolean): Promise<boolean> {
    this.#stale = false;
    const { width, height } = this.canvas.getBoundingClientRect();
    const size = { width, height, pixelRatio: windowOf(this.canvas).devicePixelRatio };
    this.#isPlaying ||= seconds * this.#speed > 0;
    const request = { seconds, speed: this.#speed, budget: this.#budget, size, redraw };
    const picture = await this.#channel.send("frame", [request]);
    this.picture = picture ?? this.picture;
    return picture !== null;
  }

  #close(): void {
    this.halt();
    this.#channel.close();
  }
}
