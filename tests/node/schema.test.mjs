// The shipped JSON Schema accepts what the engine accepts, and catches slips.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import Ajv from "ajv";
import { coded, Simulation } from "../support/library.mjs";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const validate = new Ajv({ allowUnionTypes: true }).compile(read("../../www/scene.schema.json"));

function assertValid(scene, name) {
  assert.ok(validate(scene), `${name}: ${JSON.stringify(validate.errors)}`);
}

test("every preset satisfies the schema, as given and as saved", () => {
  for (const name of Simulation.presets()) {
    assertValid(Simulation.presetScene(name, { count: 20 }), name);
    const sim = Simulation.preset(name, { count: 20 });
    sim.step();
    assertValid(sim.toScene(), name);
    sim.dispose();
  }
});

test("every case and the sample satisfy the schema", () => {
  const files = readdirSync(new URL("../cases/", import.meta.url), { recursive: true });
  const cases = files.filter((file) => file.endsWith(".json"));
  assert.ok(cases.length > 50);
  for (const file of cases) assertValid(read(`../cases/${file}`).scene, file);
  assertValid(read("../samples/scene-v1.json"), "the sample");
});

test("a scene may name its schema", () => {
  const scene = { $schema: "./scene.schema.json", bodies: [{}] };
  assertValid(scene, "a scene with $schema");
  assert.equal(new Simulation(scene).count, 1);
});

test("the schema and the engine both refuse a slip", () => {
  const slips = [
    { bodys: [] },
    { dt: 0 },
    { dimensions: 4 },
    { integrator: "rk4" },
    { bodies: [{ mas: 1 }] },
    { bodies: [{ mass: -1 }] },
    { bodies: [{ position: [1] }] },
    { bodies: [{ color: "#ff" }] },
    { bodies: [{ shape: { type: "box" } }] },
    { forces: [{ type: "gravty" }] },
    { forces: [{ type: "gravity", rate: 1 }] },
    { bounds: { min: [0, 0], max: [1, 1], edge: { left: "wrap" } } },
  ];
  for (const scene of slips) {
    assert.equal(validate(scene), false, JSON.stringify(scene));
    assert.throws(() => new Simulation(scene), coded("invalid-input"));
  }
});
