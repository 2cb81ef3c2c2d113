// The built library, started, for tests that run in Node.
import assert from "node:assert/strict";
import { init, StarwheelError } from "../../www/dist/starwheel.mjs";

export * from "../../www/dist/starwheel.mjs";

await init();

/** For `assert.throws` and `assert.rejects`: a StarwheelError of `code` that mentions `words`. */
export function coded(code, ...words) {
  return (error) => {
    assert.ok(error instanceof StarwheelError, `not a StarwheelError: ${error?.stack ?? error}`);
    assert.equal(error.code, code, error.message);
    for (const word of words) assert.ok(error.message.includes(word), error.message);
    return true;
  };
}

/** Asserts that each of `actual` is `within` that much of `expected`. Null expects nothing. */
export function assertNear(actual, expected, within, what = "values") {
  assert.equal(actual.length, expected.length, `the length of ${what}`);
  for (const [i, value] of expected.entries()) {
    const near = value === null || Math.abs(actual[i] - value) <= within;
    assert.ok(near, `${what}[${i}] is ${actual[i]}, not within ${within} of ${value}`);
  }
}
