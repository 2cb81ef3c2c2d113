/** The stable name of a kind of failure. Later releases may add more. */
export type ErrorCode =
  | "invalid-input"
  | "unknown-body"
  | "unknown-force"
  | "unknown-joint"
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
  // The engine throws plain errors, with our name and a code.
  if (thrown instanceof Error && thrown.name === "StarwheelError" && "code" in thrown) {
    return new StarwheelError(`${thrown.code}`, thrown.message);
  }
  const message = `this is a bug in Starwheel; please report it: ${messageOf(thrown)}`;
  return new StarwheelError("internal", message, { cause: thrown });
}
