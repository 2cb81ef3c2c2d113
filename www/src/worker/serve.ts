import { instantiate } from "../engine.js";
import { Host } from "./host.js";
import type { Request } from "./protocol.js";
import { serveTwin } from "./stepper.js";
import { nodeThreads } from "./threads.js";

/** Every array in a reply is a fresh copy, so its memory can be handed over. */
function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return Array.isArray(value) && ArrayBuffer.isView(value[0]) ? value.flatMap(buffersOf) : [];
}

/**
 * The program of a worker, in a browser or in Node. Its first message is the compiled engine. A port
 * after that makes it a second worker.
 */
export function serve(): void {
  const port = nodeThreads()?.parentPort ?? (globalThis as unknown as MessagePort);
  const host = new Host((reply) => port.postMessage(reply, buffersOf(reply.value)));
  const answer = ({ data }: MessageEvent<Request | MessagePort>) => {
    if (data instanceof MessagePort) serveTwin(data);
    else host.answer(data);
  };
  port.onmessageerror = () => port.postMessage(false);
  port.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
    port.onmessage = answer;
    try {
      instantiate(data);
      port.postMessage(true);
    } catch {
      port.postMessage(false);
    }
  };
}
