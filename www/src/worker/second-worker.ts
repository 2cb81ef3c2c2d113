import { compile } from "../loader.js";
import { spawn, type Thread } from "./spawn.js";

/**
 * Starts and stops the second worker of a `Runner`. It lives on the page, since a worker
 * that came from a blob cannot start another everywhere.
 */
export class SecondWorker {
  readonly #connect: (ticket: number, port: MessagePort | null) => void;
  #ticket = 0;
  #thread: Thread | undefined;

  /** `connect` is given the line to each new worker, and null if that worker crashes. */
  constructor(connect: (ticket: number, port: MessagePort | null) => void) {
    this.#connect = connect;
  }

  get isRunning(): boolean {
    return this.#thread !== undefined;
  }

  /** Follows the runner's ticket: each new one gets a new worker, and 0 gets none. */
  follow(ticket: number): void {
    if (ticket === this.#ticket) return;
    this.#ticket = ticket;
    this.#thread?.stop();
    this.#thread = undefined;
    if (ticket > 0 && navigator.hardwareConcurrency > 1) this.#start(ticket);
  }

  async #start(ticket: number): Promise<void> {
    const thread = await spawn(await compile());
    if (!thread) return;
    if (ticket !== this.#ticket) return thread.stop();
    this.#thread = thread;
    const { port1, port2 } = new MessageChannel();
    thread.onCrash = () => this.#connect(ticket, null);
    thread.post(port1, [port1]);
    this.#connect(ticket, port2);
  }
}
