import { test } from "node:test";
import { runRandomCalls } from "../support/random-calls.mjs";

test("many more random calls never trap, hang or leave a body that is not finite", () => {
  for (let seed = 60; seed < 1000; seed++) runRandomCalls(seed, 200);
});
