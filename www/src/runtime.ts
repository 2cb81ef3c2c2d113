// The one instance of the WebAssembly on this thread.
import instantiateBindings, * as bindings from "#bindings";
import { coded, StarwheelError } from "./errors.js";

let memory: WebAssembly.Memory | undefined;
let instantiation: Promise<void> | undefined;

/** Starts the engine on this thread, once. */
export function instantiate(module: WebAssembly.Module): Promise<void> {
  instantiation ??= instantiateBindings({ module_or_path: module }).then(
    (exports) => {
      memory = exports.memory;
      bindings.reportPanics();
    },
    (thrown) => {
      instantiation = undefined;
      throw thrown instanceof RangeError
        ? new StarwheelError("limit", "out of memory; close other simulations or tabs")
        : coded(thrown);
    },
  );
  return instantiation;
}

/** The engine's exports, once it has started. */
export function wasm(): typeof bindings {
  if (memory) return bindings;
  throw new StarwheelError("not-initialized", "Starwheel has not started; `await init()` first");
}

/** A view of `length` numbers in the engine's memory. It dies when that memory grows. */
export function floatsAt(address: number, length: number): Float64Array {
  return memory && length > 0
    ? new Float64Array(memory.buffer, address, length)
    : new Float64Array();
}

/** Whether `view` looks into the engine's memory, as the result of `positionsView()` does. */
export function isEngineMemory(view: ArrayBufferView): boolean {
  return view.buffer === memory?.buffer;
}
