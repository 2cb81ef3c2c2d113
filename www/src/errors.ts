/** The stable name of a kind of failure. Later releases may add more. */
export type ErrorCode =
  | "invalid-input"
  | "unknown-body"
  | "unknown-force"
  | "limit"
  | "diverged"
  | "disposed"
  | "not-initialized"
  | "unsupported"
  | "internal"
  | (string & {});

/** What every failure throws. The message names the place and the cure. */
export class StarwheelError extends Error {
  /** Tells it from other errors where `instanceof` cannot, as across frames. */
  override readonly name = "StarwheelError";
  /** The kind of failure. Codes are stable; the wording of messages is not. */
  readonly code: ErrorCode;

  /** An error of the kind `code`. */
  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** An `invalid-input` error. */
export function invalid(message: string): StarwheelError {
  return new StarwheelError("invalid-input", message);
}

/** The error for a call on a `what` that is gone. */
export function disposed(what: string): StarwheelError {
  return new StarwheelError("disposed", `this ${what} was disposed of; make a new one`);
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Gives a code to whatever a call into the WebAssembly threw. */
export function coded(thrown: unknown): StarwheelError {
  if (thrown instanceof StarwheelError) return thrown;
  // The engine refuses a call by throwing its code and its message, with a space between.
  if (typeof thrown === "string") {
    const space = thrown.indexOf(" ");
    return new StarwheelError(thrown.slice(0, space), thrown.slice(space + 1));
  }
  const message = `this is a bug in Starwheel; please report it: ${messageOf(thrown)}`;
  return new StarwheelError("internal", message, { cause: thrown });
}

/** Runs `work`, and lets only coded errors out of it. */
export function guard<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw coded(thrown);
  }
}

/** Runs `make`, which allocates in JavaScript's own memory, and reports a lack of that. */
export function allocate<T>(make: () => T): T {
  try {
    return make();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new StarwheelError("limit", "out of memory; use fewer bodies", { cause });
  }
}
