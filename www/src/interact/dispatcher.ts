import type { BodyId } from "../types/index.js";
import type { Commands, InputOptions } from "./types.js";

type Device = "pointer" | "keyboard";

/** What the pointer and the keyboard share: the order of their commands, and the held body. */
export class Dispatcher {
  readonly canvas: HTMLCanvasElement;
  readonly options: InputOptions;
  #held: { id: BodyId; by: Device } | undefined;
  #queue: Promise<void> = Promise.resolve();

  constructor(canvas: HTMLCanvasElement, options: InputOptions) {
    this.canvas = canvas;
    this.options = options;
    options.signal?.addEventListener("abort", () => this.enqueue(() => this.release()));
  }

  listen<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void {
    this.canvas.addEventListener(type, listener, { passive: false, signal: this.options.signal });
  }

  /** Runs `work` after all earlier work, which may be waiting for a worker to pick a body. */
  enqueue(work: () => void | Promise<void>): void {
    this.#queue = this.#queue.then(work).catch((error) => this.options.onError(error));
  }

  /** Gives a command without waiting for it, so that a slow worker builds no backlog here. */
  send(command: (commands: Commands) => void | Promise<void>): void {
    Promise.resolve(command(this.options.commands)).catch((error) => this.options.onError(error));
  }

  /** The device that holds a body. */
  get holder(): Device | undefined {
    return this.#held?.by;
  }

  grab(id: BodyId, by: Device): void {
    this.release();
    this.send((commands) => commands.grab(id));
    this.#held = { id, by };
    this.options.onGrab?.(id, by);
  }

  /** Throws the held body, if there is one. With no `time` it is put down instead. */
  release(time?: number): void {
    const held = this.#held;
    if (!held) return;
    this.#held = undefined;
    this.send((commands) => commands.release(time));
    this.options.onRelease?.(held.id, held.by);
  }
}
