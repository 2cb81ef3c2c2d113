// A project outside the checkout that depends on Starwheel, as a user's would.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "./paths.mjs";

/** A temporary folder that holds `files`, and a way to run programs in it. */
export function makeProject(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "starwheel-user-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const run = (program, ...args) => {
    try {
      return execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
    } catch (error) {
      throw new Error(`${error.message}\n${error.stdout}`);
    }
  };
  return { folder, run };
}

/** Packs the library that has been built into `project`, and returns the tarball's path. */
export function packInto(project) {
  project.run("npm", "pack", root, "--ignore-scripts");
  return join(
    project.folder,
    readdirSync(project.folder).find((name) => name.endsWith(".tgz")),
  );
}

/** The files of a user's program in Node, and of one in strict TypeScript. */
export const PROGRAMS = {
  "package.json": '{ "private": true, "type": "module" }',
  "step.js": `
    import { init, Simulation } from "starwheel";
    import "starwheel/element";
    await init();
    const sim = Simulation.preset("galaxy", { count: 5000 });
    sim.step(10);
    console.log(sim.count, sim.time.toFixed(1), sim.positions().every(Number.isFinite));`,
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      ...{ strict: true, noUncheckedIndexedAccess: true, noEmit: true, skipLibCheck: false },
      ...{ module: "nodenext", target: "es2022", lib: ["es2022"], types: [] },
    },
    files: ["typed.ts"],
  }),
  "typed.ts": `
    import { math, Renderer, type Scene, Simulation, StarwheelError, WorkerSimulation } from "starwheel";
    import "starwheel/element";

    const scene: Scene = { forces: [{ type: "gravity", solver: "tree" }], bodies: [{ mass: 2 }] };
    const sim = new Simulation(scene);
    const single: Float32Array = sim.positions(new Float32Array(2));
    const double: Float64Array = sim.velocities();
    const [x, y]: number[] = math.velocityToward(sim.getBody(0).position, single, 1);
    sim.setBody(0, { seek: null, position: double });
    sim.setForce(0, { softening: 0.1 });
    for (const event of sim.events()) if (event.type === "merge") sim.removeBody(event.b);
    for (const force of sim.forces()) if (force.type === "spring") force.stiffness.toFixed();
    const renderer = new Renderer(new OffscreenCanvas(x ?? 1, y ?? 1), { trails: true });
    renderer.view = { ...renderer.camera, width: 2 };
    const far: WorkerSimulation = await WorkerSimulation.create(sim.toScene());
    const ids: number[] = await far.addBodies({ positions: await far.positions() });
    const element = document.querySelector("starwheel-sim");
    element?.addEventListener("error", ({ detail }) => detail satisfies StarwheelError);
    element?.addEventListener("click", (click) => element.toWorld(click.clientX, ids.length));

    // @ts-expect-error: a misspelt key
    sim.addBody({ restituion: 1 });
    // @ts-expect-error: a spring needs its bodies
    sim.addForce({ type: "spring", length: 1, stiffness: 1 });
    // @ts-expect-error: not a buffer of floats
    sim.positions([]);
    // @ts-expect-error: it cannot be set
    sim.count = 1;`,
};

/** What `step.js` prints. */
export const STEPPED = "5000 0.2 true";

/** The project's own TypeScript compiler. */
export const TSC = join(root, "node_modules/.bin/tsc");
