import { disposed, invalid, StarwheelError } from "../errors.js";
import { compile, init } from "../loader.js";
import { Host } from "./host.js";
import type { Commands, Reply, Request, Status } from "./protocol.js";
import { SecondWorker } from "./second-worker.js";
import { spawn, type Thread } from "./spawn.js";

/** The page's end of the line to a host, which is in a worker wherever one is allowed. */
export class Channel {
  /** Called after a request that may have changed the bodies. */
  onChange = () => {};
  /** The simulation's properties, as of the last reply. */
  lastStatus: Status | undefined;
  readonly #peer: Thread | Host;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #requests = 0;
  #isGrouping = false;
  readonly #secondWorker = new SecondWorker((ticket, port) =>
    this.tell("connect", [ticket, port], port ? [port] : []),
  );
  #closed: StarwheelError | undefined;

  static async open(wantWorker = true): Promise<Channel> {
    const thread = wantWorker ? await spawn(await compile()) : null;
    if (!thread) await init();
    return new Channel(thread);
  }

  private constructor(peer: Thread | null) {
    this.#peer = peer ?? new Host((reply) => this.#receive(reply));
    if (!peer) return;
    peer.onMessage = (reply) => {
      // A worker that cannot read a request has no id to answer with.
      if (!reply) return peer.onCrash();
      this.#receive(reply as Reply);
      peer.keepAlive(this.#waiting.size > 0);
    };
    peer.onCrash = () => this.close(new StarwheelError("internal", "the worker has crashed"));
  }

  get inWorker(): boolean {
    return !(this.#peer instanceof Host);
  }

  /** Whether the host may have steps on their way from a second worker. */
  get isSplit(): boolean {
    return this.#secondWorker.isRunning;
  }

  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  /** {@link lastStatus}, while the channel is open. */
  get status(): Status {
    if (this.#closed || !this.lastStatus) throw this.#closed ?? disposed("simulation");
    return this.lastStatus;
  }

  async send<Name extends keyof Commands>(
    command: Name,
    args: Parameters<Commands[Name]>,
    transfer: Transferable[] = [],
  ): Promise<ReturnType<Commands[Name]>> {
    if (this.#closed) throw this.#closed;
    if (this.isSplit && (command === "call" || command === "set")) this.#openGroup();
    const request = { id: this.#requests++, command, args, isGrouped: this.#isGrouping };
    const { value, error, status } = await this.#exchange(request, transfer);
    this.lastStatus = status ?? this.lastStatus;
    if (error) throw new StarwheelError(error.code, error.message);
    return value as ReturnType<Commands[Name]>;
  }

  /** Sends a request whose reply is of no interest. It can fail only with the whole host. */
  tell<Name extends keyof Commands>(
    command: Name,
    args: Parameters<Commands[Name]>,
    transfer: Transferable[] = [],
  ): void {
    this.send(command, args, transfer).catch(() => {});
  }

  /** Calls that are made with no `await` between them have no step between them. */
  #openGroup(): void {
    if (this.#isGrouping) return;
    this.#isGrouping = true;
    queueMicrotask(() => {
      this.#isGrouping = false;
      this.tell("endGroup", []);
    });
  }

  #exchange(request: Request, transfer: Transferable[]): Promise<Reply> {
    const peer = this.#peer;
    return new Promise((resolve) => {
      this.#waiting.set(request.id, resolve);
      if (peer instanceof Host) return peer.answer(request);
      try {
        peer.post(request, transfer);
      } catch {
        this.#waiting.delete(request.id);
        throw invalid("arguments must be plain data, with no function, symbol or proxy in them");
      }
      peer.keepAlive(true);
    });
  }

  #receive(reply: Reply): void {
    if (this.#closed) return;
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
    this.#secondWorker.follow(reply.ticket ?? 0);
  }

  /** Stops the host, even in the middle of a step, and fails the requests that are waiting. */
  close(reason = disposed("simulation")): void {
    if (this.#closed) return;
    this.#closed = reason;
    if (this.#peer instanceof Host) this.#peer.dispose();
    else this.#peer.stop();
    this.#secondWorker.follow(0);
    for (const [id, settle] of this.#waiting) settle({ id, error: reason });
    this.#waiting.clear();
  }
}
