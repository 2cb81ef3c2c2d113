import assert from "node:assert/strict";
import { test } from "node:test";
import { runRandomCalls } from "../support/random-calls.mjs";

test("random calls never trap, hang or leave a body that is not finite", () => {
  const seeds = Array.from({ length: 60 }, (_, seed) => seed);
  const accepted = seeds.reduce((sum, seed) => sum + runRandomCalls(seed, 120), 0) / seeds.length;
  assert.ok(accepted > 0.4 && accepted < 0.9, `${accepted} of the calls were accepted`);
});
