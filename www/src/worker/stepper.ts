// The program of a second worker: the far end of a `Twin`.
import { motionOf, Simulation, stepForUpdate } from "../engine.js";
import type { TwinReply, TwinRequest } from "./protocol.js";

/** Keeps a copy of a simulation, and takes its steps. After a failure it answers only null. */
export function serveTwin(port: MessagePort): void {
  let sim: Simulation | undefined;
  port.onmessage = ({ data: request }: MessageEvent<TwinRequest>) => {
    let reply: TwinReply | null = null;
    try {
      if ("snapshot" in request) sim = Simulation.restore(request.snapshot);
      if (sim) reply = answer(sim, request);
    } catch {
      // The other end does the work itself, and so meets the same error.
      if (!("read" in request)) sim = undefined;
    }
    if ("edit" in request) return;
    const arrays = [reply?.update, reply?.motion];
    port.postMessage(
      reply,
      arrays.flatMap((array) => array?.buffer ?? []),
    );
  };
}

function answer(sim: Simulation, request: TwinRequest): TwinReply {
  if ("steps" in request) {
    const start = performance.now();
    const update = stepForUpdate(sim, request.steps);
    const stepping = performance.now() - start;
    const hasRoom = (request.spare?.length ?? 0) >= 2 * sim.count * sim.dimensions;
    return { update, stepping, motion: motionOf(sim, hasRoom ? request.spare : undefined) };
  }
  if ("snapshot" in request) return {};
  const name = "read" in request ? request.read : request.edit;
  const member = Reflect.get(sim, name);
  if (typeof member === "function") return { value: Reflect.apply(member, sim, request.args) };
  Reflect.set(sim, name, request.args[0]);
  return {};
}
