// The little that we use of Node's worker_threads, found without an import that bundlers would see.

export interface NodeWorker {
  postMessage(message: unknown, transfer: Transferable[]): void;
  on(event: string, listener: (value: unknown) => void): void;
  ref(): void;
  unref(): void;
  terminate(): unknown;
}

interface WorkerThreads {
  Worker: new (source: string, options: { eval: true; execArgv: string[] }) => NodeWorker;
  parentPort: MessagePort | null;
}

/** Node's threads; undefined in a browser, and in Node before 20.16. */
export function nodeThreads(): WorkerThreads | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return process?.getBuiltinModule?.("node:worker_threads") as WorkerThreads | undefined;
}
