// Starts a worker from the source inside the library, so that no second file is needed.
import source from "embedded:worker";
import { nodeThreads } from "./threads.js";

/** A running worker, in a browser or in Node. */
export interface Thread {
  onMessage(message: unknown): void;
  onCrash(): void;
  post(message: unknown, transfer: Transferable[]): void;
  /** Whether Node should wait for this thread before it exits. */
  keepAlive(alive: boolean): void;
  stop(): void;
}

const ignore = () => {};

function startInNode(): Thread | null {
  const threads = nodeThreads();
  if (!threads) return null;
  const worker = new threads.Worker(source, { eval: true, execArgv: [] });
  const thread: Thread = {
    onMessage: ignore,
    onCrash: ignore,
    post: (message, transfer) => worker.postMessage(message, transfer),
    keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
  worker.on("message", (message) => thread.onMessage(message));
  worker.on("error", () => thread.onCrash());
  return thread;
}

/** One address serves every worker of the page. */
let sourceUrl: string | undefined;

function startInBrowser(): Thread {
  sourceUrl ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(sourceUrl, { name: "Starwheel" });
  const thread: Thread = {
    onMessage: ignore,
    onCrash: ignore,
    post: (message, transfer) => worker.postMessage(message, transfer),
    keepAlive: ignore,
    stop: () => worker.terminate(),
  };
  worker.onmessage = ({ data }) => thread.onMessage(data);
  worker.onerror = (event) => {
    // The failure is ours to handle, and must not reach the page's own error handler.
    event.preventDefault();
    thread.onCrash();
  };
  return thread;
}

/** Each refusal is logged in the console, so a page that has refused once is not asked again. */
let barred = false;

/**
 * A worker with the engine running in it, or null where there can be none. A content security
 * policy blocks a worker without throwing, so this waits to hear from it.
 */
export async function spawn(module: WebAssembly.Module): Promise<Thread | null> {
  if (barred) return null;
  let thread: Thread | null = null;
  const started = await new Promise((resolve) => {
    thread = typeof Worker === "function" ? startInBrowser() : startInNode();
    if (!thread) return resolve(false);
    thread.onMessage = resolve;
    thread.onCrash = () => resolve(false);
    thread.post(module, []);
  }).catch(() => false);
  if (started) return thread;
  (thread as Thread | null)?.stop();
  barred = true;
  return null;
}
