import { flagAttribute, numberAttribute, setFlagAttribute } from "../custom-element.js";
import { sceneFile } from "../engine.js";
import { coded } from "../errors.js";
import { isBytes } from "../input/arrays.js";
import { classOf, refuse } from "../input/values.js";
import { compile, init } from "../loader.js";
import { record } from "../record.js";
import type { Scene, SceneSource, View, ViewPatch } from "../types/index.js";
import type { Origin } from "../worker/protocol.js";
import type { WorkerSimulation } from "../worker/simulation.js";
import { patched } from "../worker/view-patch.js";
import { modesOf, speedOf, viewOf } from "./attributes.js";
import { originOf } from "./origin.js";
import type { Player } from "./player.js";
import { Readiness } from "./readiness.js";
import { Surface } from "./surface.js";
import type { SetupDetail } from "./types.js";
import { Visit } from "./visit.js";
import { prefersReducedMotion } from "./watch.js";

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
  /** The `view` attribute with the changes of `setView`, once there are any. */
  #patchedView: View | undefined;
  /** Whether the next load leaves the camera where the reader has put it. */
  #keepsCamera = false;
  /** Whether play() has overruled the reader's preference for reduced motion. */
  #played = false;
  #recordings = 0;

  constructor(element: HTMLElement) {
    this.#element = element;
    this.#surface = new Surface(element, {
      toggle: () => this.setPaused(!this.paused),
      restart: () => this.#reloadWithCamera(),
    });
  }

  connect(): void {
    this.#surface.adoptStyle();
    this.#visit ??= new Visit(this.#awaited);
    this.#visit.watch(this.#element, () => this.update());
    this.update();
  }

  disconnect(): void {
    if (!this.#visit) return;
    this.#visit.end();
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

  /** The player of the scene that is shown, once there is one. */
  get player(): Player | undefined {
    return this.#visit?.player;
  }

  /** The player, once it is ready. The scene may be replaced while this waits. */
  async readyPlayer(): Promise<Player> {
    do await this.ready;
    while (!this.#readiness.settled || !this.player);
    return this.player;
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
    this.#reloadWithCamera();
  }

  /** Follows a change of the attribute `name`. A new source replaces an assigned scene. */
  changeSource(name: string): void {
    if (["preset", "src", "scene"].includes(name) && this.#element.hasAttribute(name)) {
      this.#assigned = null;
    }
    if (this.#assigned === null) this.#reloadWithCamera();
  }

  get paused(): boolean {
    return flagAttribute(this.#element, "paused") || (!this.#played && prefersReducedMotion());
  }

  setPaused(paused: boolean): void {
    this.#played ||= !paused;
    setFlagAttribute(this.#element, "paused", paused);
    this.update();
  }

  get view(): View {
    return structuredClone(this.#patchedView) ?? viewOf(this.#element);
  }

  /** Follows the `view` attribute. The scene runs on. */
  async changeView(): Promise<void> {
    this.#patchedView = undefined;
    const { player } = this;
    if (!player || this.#message || !this.#readiness.settled) return this.#reloadWithCamera();
    try {
      await player.replaceView(this.view);
    } catch (error) {
      this.#fail(error);
    }
  }

  async setView(patch: ViewPatch): Promise<void> {
    if (classOf(patch) !== "Object") throw refuse("patch", "an object", patch);
    if (this.#message) {
      // The view may be what stopped the scene.
      this.#patchedView = patched(this.view, patch);
      this.#reloadWithCamera();
      return this.ready;
    }
    await (await this.readyPlayer()).setView(patch);
    this.#patchedView = patched(this.view, patch);
    this.#element.dispatchEvent(new Event("frame"));
  }

  /** While it records, it plays even off screen. */
  async record(seconds: number): Promise<Blob> {
    const { canvas } = await this.readyPlayer();
    this.#recordings++;
    this.update();
    try {
      return await record(canvas, seconds, this.#visit?.ended);
    } finally {
      this.#recordings--;
      this.update();
    }
  }

  /** Starts the scene afresh, as soon as it is wanted. */
  reload(): void {
    this.#edition.abort();
    this.#edition = new AbortController();
    if (this.#readiness.settled) this.#readiness = new Readiness();
    this.player?.halt();
    this.#loadIfDue();
  }

  #reloadWithCamera(): void {
    this.#keepsCamera = false;
    this.reload();
  }

  /** Brings the buttons, the pace and the input into line with the attributes and the page. */
  update(): void {
    const visit = this.#visit;
    if (!visit) return;
    this.#show();
    try {
      if (visit.player) {
        const speed = speedOf(this.#element);
        visit.player.pace(visit.visible || this.#recordings > 0, this.paused ? 0 : speed);
        visit.allow(modesOf(this.#element), {
          element: this.#element,
          bounds: () => this.scene?.bounds,
          onError: (error) => this.#fail(error),
        });
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#loadIfDue();
  }

  /** Like {@link update}, but starts again if a bad attribute may have stopped the scene. */
  updateOrRetry(): void {
    if (this.#message) this.reload();
    else this.update();
  }

  #show(): void {
    const fewest = prefersReducedMotion() ? "play" : "none";
    this.#surface.show({
      alt: this.#element.getAttribute("alt") || "A physics simulation",
      paused: this.paused,
      buttons: flagAttribute(this.#element, "controls") ? "all" : fewest,
      hasPicture: this.player !== undefined,
      message: this.#message,
    });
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
    const element = this.#element;
    // A bad attribute is reported before anything is started.
    speedOf(element);
    modesOf(element);
    const start = numberAttribute(element, "start");
    const [, origin] = await Promise.all([compile(), this.#origin(signal)]);
    signal.throwIfAborted();
    const player = await visit.open(this.#surface, {
      onFrame: () => element.dispatchEvent(new Event("frame")),
      onError: (error) => this.#fail(error),
    });
    const preset = await player.load(origin);
    this.#shown = "scene" in origin ? (origin.scene ?? null) : preset;
    if (!this.#keepsCamera || player !== visit.player) await player.replaceView(this.view);
    await this.#setUp(player.simulation);
    if (start !== undefined) await player.skipTo(start, signal);
    await player.draw();
    this.#keepsCamera ||= !signal.aborted;
    visit.player = player;
  }

  async #origin(signal: AbortSignal): Promise<Origin> {
    const assigned = this.#assigned;
    if (assigned === null) return originOf(this.#element, signal);
    await init();
    return { scene: sceneFile(assigned) };
  }

  /** Lets sliders and scripts change the simulation before its first step and its first picture. */
  async #setUp(simulation: WorkerSimulation): Promise<void> {
    const changes: Promise<unknown>[] = [];
    const detail: SetupDetail = { simulation, waitUntil: (change) => void changes.push(change) };
    this.#element.dispatchEvent(new CustomEvent("setup", { detail }));
    await Promise.all(changes);
  }

  #fail(thrown: unknown): void {
    const error = coded(thrown);
    this.player?.halt();
    this.#readiness.settle(error);
    // A page that disposes of the simulation wants it stopped, and no message.
    if (error.code === "disposed") return;
    this.#message = `This simulation cannot run: ${error.message}`;
    this.#show();
    this.#element.dispatchEvent(new CustomEvent("error", { detail: error }));
  }
}
