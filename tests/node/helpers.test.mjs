import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, coded, maskFromImageData, math, Simulation } from "../support/library.mjs";
import { textOf } from "../support/paths.mjs";

const ANGLES = JSON.parse(textOf("tests/laws/angles.json"));

test("the angle helpers give what Rust's must", () => {
  for (const { distance, degrees, yDown, vector } of ANGLES.plane) {
    assertNear(math.fromPolar(distance, math.radians(degrees), { yDown }), vector, 1e-15);
    const back = math.toPolar(vector, { yDown });
    assertNear([back.distance, math.degrees(back.angle)], [distance, degrees], 1e-13);
  }
  for (const { distance, degrees, vector } of ANGLES.space) {
    assertNear(math.fromSpherical(distance, ...degrees.map(math.radians)), vector, 1e-15);
    const back = math.toSpherical(vector);
    const angles = [back.azimuth, back.elevation].map(math.degrees);
    assertNear([back.distance, ...angles], [distance, ...degrees], 1e-13);
  }
  for (const { from, to, distance, speed, velocity } of ANGLES.toward) {
    assertNear([math.distance(from, to)], [distance], 1e-15);
    assertNear(math.velocityToward(from, to, speed), velocity, 1e-14);
  }
});

test("bearings start at +y and grow toward +x", () => {
  assertNear(math.fromPolar(2, 0), [0, 2], 0);
  assertNear(math.fromPolar(2, math.radians(30)), [1, Math.sqrt(3)], 1e-15);
  assertNear(math.fromPolar(2, 0, { yDown: true }), [0, -2], 0);
  assert.deepEqual(math.toPolar([-3, 0]), { distance: 3, angle: -Math.PI / 2 });
  assert.deepEqual(math.toPolar([0, 0], { yDown: true }), { distance: 0, angle: 0 });
  assert.equal(math.degrees(math.toPolar([1, -1], { yDown: true }).angle), 45);
});

test("two angles give a direction in space, and come back from it", () => {
  assertNear(math.fromSpherical(2, Math.PI / 2, Math.PI / 6), [Math.sqrt(3), 0, 1], 1e-15);
  const { distance, azimuth, elevation } = math.toSpherical(math.fromSpherical(5, -2, 0.7));
  assertNear([distance, azimuth, elevation], [5, -2, 0.7], 1e-14);
});

test("heading for a target has the given speed, and is zero on arrival", () => {
  assert.equal(math.distance([1, 1, 1], Float64Array.of(3, 4, 7)), 7);
  assertNear(math.velocityToward([1, 1], [4, 5], 10), [6, 8], 1e-14);
  assert.deepEqual(math.velocityToward([1, 1], [1, 1], 10), [0, 0]);
  assert.throws(() => math.distance([0, 0], [0, 0, 0]), coded("invalid-input", "b must"));
  assert.throws(() => math.fromPolar(1, NaN), coded("invalid-input", "angle"));
});

test("a sprite's mask stands upright whichever way y points", () => {
  const alphas = [255, 0, 128, 127];
  const sprite = { width: 2, height: 2, data: alphas.flatMap((alpha) => [9, 9, 9, alpha]) };
  sprite.data[7] = 255;
  assert.deepEqual(maskFromImageData(sprite, { yDown: true }).rows, ["##", "#."]);
  const shape = maskFromImageData(sprite, { pixelSize: 2 });
  assert.deepEqual(shape, { type: "mask", rows: ["#.", "##"], pixelSize: 2 });
  const sim = new Simulation({ bodies: [{ shape }] });
  assert.deepEqual([sim.queryPoint([1, 1]), sim.queryPoint([1, -1])], [[0], []]);
});

test("a mask has at most 4,096 pixels a side", () => {
  const row = (width) => ({ width, height: 1, data: new Uint8Array(4 * width) });
  assert.equal(maskFromImageData(row(4096)).rows[0].length, 4096);
  assert.throws(() => maskFromImageData(row(4097)), coded("limit", "4096"));
  assert.throws(() => maskFromImageData({ ...row(2), height: 2 }), coded("invalid-input", "16"));
});
