// The tools for games, as JavaScript sees them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Simulation } from "../support/library.mjs";

function level() {
  const sim = new Simulation({ rigid: {}, forces: [{ type: "uniform", acceleration: [0, -10] }] });
  const tile = { shape: { type: "box", size: [1, 1] }, fixed: true, layer: 2 };
  const tiles = sim.addBodies({ positions: [0, -0.5, 1, -0.5, 2, -0.5], body: tile });
  const coin = sim.addBody({ position: [1, 2], radius: 0.25, fixed: true, sensor: true });
  const ball = sim.addBody({ position: [1, 0.5], radius: 0.5 });
  return { sim, tiles, coin, ball };
}

test("a filter hides layers, sensors and listed bodies from every query", () => {
  const { sim, tiles, coin, ball } = level();
  const cases = [
    [undefined, [tiles[1], coin, ball], coin],
    [{ sensors: false }, [tiles[1], ball], ball],
    [{ collidesWith: 2 }, [tiles[1]], tiles[1]],
    [{ ignore: Uint32Array.of(coin, ball, 99) }, [tiles[1]], tiles[1]],
  ];
  for (const [filter, all, first] of cases) {
    assert.deepEqual(sim.queryPoint([1, 1], 1.1, filter), all);
    assert.deepEqual(sim.queryBox([0.9, -1], [1.1, 3], filter), all);
    assert.equal(sim.raycast([1, 5], [0, -1], undefined, filter).id, first);
    assert.equal(sim.castShape({ radius: 0.1 }, [1, 5], [1, -5], filter).id, first);
  }
  assert.deepEqual(sim.contacts(ball), [
    { other: tiles[1], point: [1, 0], normal: [0, 1], impulse: 0 },
  ]);
});

test("a bad filter, shape or list is refused by name", () => {
  const { sim } = level();
  const point = (filter) => () => sim.queryPoint([0, 0], 0, filter);
  const cast = (shape) => () => sim.castShape(shape, [0, 0], [1, 1]);
  for (const [call, message] of [
    [point({ sensor: false }), /filter.*"sensors"/],
    [point({ sensors: 0 }), /filter\.sensors must be true or false/],
    [point({ collidesWith: 0.5 }), /filter\.collidesWith must be a whole number/],
    [point({ ignore: 3 }), /filter\.ignore must be a flat array/],
    [cast(undefined), /the shape must be an object/],
    [cast({ radius: -1 }), /radius/],
    [cast({ radius: 1, shape: { type: "box", size: [1, 1] } }), /keep one/],
    [() => sim.addBodies({ positions: [0, 0], body: { radus: 1 } }), /body.*"radius"/],
    [() => sim.removeBodies([0, 77]), /ids\[1\].*no body has id 77/],
    [() => sim.load("text"), /the snapshot must be a Uint8Array/],
  ]) {
    assert.throws(call, { message });
  }
  assert.equal(sim.count, 5);
});

test("rolling back at every frame takes no more memory", () => {
  const sim = Simulation.preset("ragdoll");
  const bytes = () => sim.positionsView().buffer.byteLength;
  const play = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      const saved = sim.snapshot();
      sim.step(2);
      sim.load(saved);
      sim.step();
      sim.events();
      for (let ray = 0; ray < 5; ray++) sim.raycast([ray, 9], [0, -1]);
    }
  };
  play(300);
  const before = bytes();
  play(1500);
  assert.equal(bytes(), before);
});
