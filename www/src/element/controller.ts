import { flagAttribute, numberAttribute, setFlagAttribute } from "../custom-element.js";
import { sceneFile } from "../engine.js";
import { coded, StarwheelError } from "../errors.js";
import { isBytes } from "../input/arrays.js";
import { refuse } from "../input/values.js";
import { compile, init } from "../loader.js";
import { unproject } from "../projection.js";
import type { Point, Scene, SceneSource } from "../types/index.js";
import type { Origin } from "../worker/protocol.js";
import type { WorkerSimulation } from "../worker/simulation.js";
import { originOf } from "./origin.js";
import { Player } from "./player.js";
import { Readiness } from "./readiness.js";
import { Surface } from "./surface.js";
import { prefersReducedMotion, watch } from "./watch.js";

/** One stay of the element in a document. */
interface Visit {
  end: AbortController;
  /** The document that it is watched in, and the way to stop that. */
  watch?: { document: Document; end: AbortController };
  visible: boolean;
  /** Whether the scene has been asked for, by being seen or through `ready`. */
  wanted: boolean;
  loading: boolean;
  opening?: Promise<Player>;
  /** Set once a scene has loaded. */
  player?: Player;
}

/** The behaviour of `<starwheel-sim>`: which scene it shows, and when it loads and runs. */
export class Controller {
  readonly #element: HTMLElement;
  readonly #surface: Surface;
  #visit: Visit | undefined;
  #readiness = new Readiness();
  /** Whether `ready` was read before the element was in a document. */
  #awaited = false;
  /** Aborted at each change of scene, which ends a load that is out of date. */
  #edition = new AbortController();
  #message = "";
  #assigned: SceneSource | null = null;
  #shown: SceneSource | null = null;
  /** Whether play() has overruled the reader's preference for reduced motion. */
  #played = false;

  constructor(element: HTMLElement) {
    this.#element = element;
    this.#surface = new Surface(element, {
      toggle: () => this.setPaused(!this.paused),
      restart: () => this.reload(),
    });
  }

  connect(): void {
    this.#surface.adoptStyle();
    const wanted = this.#awaited;
    this.#visit ??= { end: new AbortController(), visible: false, wanted, loading: false };
    if (this.#visit.watch?.document !== this.#element.ownerDocument) this.#watch(this.#visit);
    this.update();
  }

  #watch(visit: Visit): void {
    visit.watch?.end.abort();
    visit.watch = { document: this.#element.ownerDocument, end: new AbortController() };
    visit.visible = false;
    const watcher = {
      onVisibility: (visible: boolean) => {
        visit.visible = visible;
        visit.wanted ||= visible;
        this.update();
      },
      onResize: () => visit.player?.redraw(),
      onMotionPreference: () => this.update(),
    };
    watch(this.#element, watcher, visit.watch.end.signal);
  }

  disconnect(): void {
    if (!this.#visit) return;
    this.#visit.end.abort();
    this.#visit.watch?.end.abort();
    this.#visit = undefined;
    this.#awaited = false;
    this.#surface.renewCanvas();
    this.reload();
  }

  get ready(): Promise<void> {
    if (this.#visit) this.#visit.wanted = true;
    else this.#awaited = true;
    this.#loadIfDue();
    return this.#readiness.promise;
  }

  get simulation(): WorkerSimulation | null {
    return this.#visit?.player?.simulation ?? null;
  }

  get time(): number {
    return this.#visit?.player?.time ?? 0;
  }

  get scene(): Scene | null {
    const scene = this.#assigned ?? this.#shown;
    if (typeof scene !== "string" && !isBytes(scene)) return scene;
    try {
      return JSON.parse(typeof scene === "string" ? scene.trim() : new TextDecoder().decode(scene));
    } catch {
      return null;
    }
  }

  /** Shows `scene`, or with null, what the markup asks for. */
  assign(scene: SceneSource | null): void {
    this.#assigned = scene;
    this.reload();
  }

  /** Follows a change of the attribute `name`. A new source replaces an assigned scene. */
  changeSource(name: string): void {
    if (["preset", "src", "scene"].includes(name) && this.#element.hasAttribute(name)) {
      this.#assigned = null;
    }
    if (this.#assigned === null) this.reload();
  }

  get paused(): boolean {
    return flagAttribute(this.#element, "paused") || (!this.#played && prefersReducedMotion());
  }

  setPaused(paused: boolean): void {
    this.#played ||= !paused;
    setFlagAttribute(this.#element, "paused", paused);
    this.update();
  }

  toWorld(clientX: number, clientY: number): Point {
    const projection = this.#visit?.player?.projection;
    const area = this.#surface.canvas.getBoundingClientRect();
    if (projection && area.width * area.height > 0)
      return unproject(projection, area, clientX, clientY);
    throw new StarwheelError("not-initialized", "the element shows nothing yet; await its `ready`");
  }

  /** Starts the scene afresh, as soon as it is wanted. */
  reload(): void {
    this.#edition.abort();
    this.#edition = new AbortController();
    if (this.#readiness.settled) this.#readiness = new Readiness();
    this.#visit?.player?.halt();
    this.#loadIfDue();
  }

  /** Brings the buttons and the pace into line with the attributes and the surroundings. */
  update(): void {
    const visit = this.#visit;
    if (!visit) return;
    this.#show();
    try {
      const speed = visit.player ? this.#speed() : 0;
      visit.player?.pace(visit.visible, this.paused ? 0 : speed);
    } catch (error) {
      this.#fail(error);
    }
    this.#loadIfDue();
  }

  #show(): void {
    const fewest = prefersReducedMotion() ? "play" : "none";
    this.#surface.show({
      alt: this.#element.getAttribute("alt") || "A physics simulation",
      paused: this.paused,
      buttons: flagAttribute(this.#element, "controls") ? "all" : fewest,
      hasPicture: this.#visit?.player !== undefined,
      message: this.#message,
    });
  }

  /** Follows the `speed` attribute, and starts again if a bad one had stopped the scene. */
  changeSpeed(): void {
    if (this.#message) this.reload();
    else this.update();
  }

  #speed(): number {
    const speed = numberAttribute(this.#element, "speed") ?? 1;
    if (speed < 0) throw refuse("the attribute speed", "0 or more", speed);
    return speed;
  }

  /** One load runs at a time, and then the newest, however fast a slider sets the scene. */
  async #loadIfDue(): Promise<void> {
    const visit = this.#visit;
    if (!visit?.wanted || visit.loading || this.#readiness.settled) return;
    visit.loading = true;
    // Attributes that are set together make one load.
    await Promise.resolve();
    const { signal } = this.#edition;
    const outcome = await this.#load(visit, signal).then(() => null, coded);
    visit.loading = false;
    if (signal.aborted || visit !== this.#visit) return this.#loadIfDue();
    if (outcome) return this.#fail(outcome);
    this.#readiness.settle();
    this.#message = "";
    visit.player?.start();
    this.update();
    this.#element.dispatchEvent(new Event("load"));
    this.#element.dispatchEvent(new Event("frame"));
  }

  async #load(visit: Visit, signal: AbortSignal): Promise<void> {
    if (visit !== this.#visit) return;
    this.#speed();
    const [, origin] = await Promise.all([compile(), this.#origin(signal)]);
    signal.throwIfAborted();
    const player = await this.#player(visit);
    const preset = await player.load(origin);
    this.#shown = "scene" in origin ? (origin.scene ?? null) : preset;
    visit.player = player;
  }

  async #origin(signal: AbortSignal): Promise<Origin> {
    const assigned = this.#assigned;
    if (assigned === null) return originOf(this.#element, signal);
    await init();
    return { scene: sceneFile(assigned) };
  }

  /** The visit's player, or a new one if there is none that works. */
  async #player(visit: Visit): Promise<Player> {
    const opened = await visit.opening;
    visit.end.signal.throwIfAborted();
    if (opened && !opened.isClosed) return opened;
    if (opened) this.#surface.renewCanvas();
    visit.player = undefined;
    const audience = {
      onFrame: () => this.#element.dispatchEvent(new Event("frame")),
      onError: (error: unknown) => this.#fail(error),
    };
    visit.opening = Player.open(this.#surface.canvas, audience, visit.end.signal);
    return visit.opening;
  }

  #fail(thrown: unknown): void {
    const error = coded(thrown);
    this.#visit?.player?.halt();
    this.#readiness.settle(error);
    // A page that disposes of the simulation wants it stopped, and no message.
    if (error.code === "disposed") return;
    this.#message = `This simulation cannot run: ${error.message}`;
    this.#show();
    this.#element.dispatchEvent(new CustomEvent("error", { detail: error }));
  }
}
