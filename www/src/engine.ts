// The classes that Rust exports, behind a guard: before `init()` they say so, and whatever they
// throw, even a trap, becomes a StarwheelError.
import * as bindings from "./bindings/starwheel.js";
import { coded, StarwheelError } from "./errors.js";
import { refuse } from "./input/values.js";

// `using` needs this symbol, which some browsers lack. Compilers expect it under this name there.
(Symbol as { dispose: symbol }).dispose ??= Symbol.for("Symbol.dispose");

let started = false;

/** @internal Starts the one instance of the WebAssembly on this thread. Further calls do nothing. */
export function instantiate(module: WebAssembly.Module): void {
  try {
    bindings.initSync({ module });
    started = true;
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw coded(thrown);
    throw new StarwheelError("limit", "out of memory; close other simulations or tabs");
  }
}

function guarded<Args extends unknown[], Result>(call: (...args: Args) => Result) {
  return function (this: unknown, ...args: Args): Result {
    if (!started) {
      const message = "Starwheel has not started; `await init()` first";
      throw new StarwheelError("not-initialized", message);
    }
    try {
      return call.apply(this, args);
    } catch (thrown) {
      throw coded(thrown);
    }
  };
}

/** Guards the methods and accessors of `owner`, in place. */
function guardMembers(owner: object): void {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
    for (const part of ["value", "get", "set"] as const) {
      if (typeof member[part] === "function") member[part] = guarded(member[part]);
    }
    Object.defineProperty(owner, name, member);
  }
}

/** The class `name`, with its constructor and every member guarded. */
function guardedClass<Name extends "Simulation" | "Renderer">(
  name: Name,
  Class: (typeof bindings)[Name],
): (typeof bindings)[Name] {
  const { prototype } = Class;
  // After wasm-bindgen's `free` a call could not say what is wrong, so `dispose` takes its place.
  for (const member of ["free", "__destroy_into_raw"]) Reflect.deleteProperty(prototype, member);
  guardMembers(Class);
  guardMembers(prototype);
  const guard = new Proxy<(typeof bindings)[Name]>(Class, {
    construct: guarded(Reflect.construct),
  });
  Object.defineProperties(prototype, {
    constructor: { value: guard },
    // With this it does not pass for plain data, in our own checks or in Vue's.
    [Symbol.toStringTag]: { value: name },
    [Symbol.dispose]: { value: prototype.dispose },
  });
  return guard;
}

const { draw } = bindings.Renderer.prototype;
bindings.Renderer.prototype.draw = function (simulation) {
  if (simulation instanceof bindings.Simulation) return draw.call(this, simulation);
  throw refuse("sim", "a Simulation on this thread", simulation);
};

/** Bodies, the forces on them, and the steps that move them. Await {@link init} first. */
export const Simulation: typeof bindings.Simulation = guardedClass(
  "Simulation",
  bindings.Simulation,
);
/** A running simulation. Every failure is a {@link StarwheelError}. */
export type Simulation = bindings.Simulation;

/** Draws simulations on a canvas. Await {@link init} first. */
export const Renderer: typeof bindings.Renderer = guardedClass("Renderer", bindings.Renderer);
/** A renderer, with its canvas. */
export type Renderer = bindings.Renderer;

/** @internal A scene as the bytes of a file. */
export const sceneFile = guarded(bindings.sceneFile);

/** @internal Steps that are taken on one thread and shown on another. */
export const stepForUpdate = guarded(bindings.stepForUpdate);
/** @internal */
export const motionOf = guarded(bindings.motionOf);
/** @internal */
export const applyUpdate = guarded(bindings.applyUpdate);
/** @internal */
export const glide = guarded(bindings.glide);
