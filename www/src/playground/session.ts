import { type ForceId, type ForcePatch, type Scene, Simulation, type View } from "starwheel";
import { withGalaxyForces } from "./galaxy-keys.js";

/** Past this many bodies, listing them makes a link or the editor's text unwieldy. */
export const MOST_LISTED = 5000;

/** What a session starts from: a scene, a snapshot, or both, of which the snapshot is exact. */
export interface Origin {
  scene?: Scene;
  snapshot?: Uint8Array;
}

/** What a session is called. */
export interface Label {
  title: string;
  about: string;
  /** The name of the built-in scene that it is. */
  preset?: string;
}

/** The origin that gives `sim` as it is now. It disposes of `sim`. */
export function originFrom(sim: Simulation): Origin {
  try {
    return { snapshot: sim.snapshot(), scene: sim.count > MOST_LISTED ? undefined : sim.toScene() };
  } finally {
    sim.dispose();
  }
}

/** One open scene, with all that the visitor has changed in it. */
export class Session {
  /** The running simulation. {@link restart} replaces it. */
  sim: Simulation;
  /** Whether a body has been moved by hand since the start. */
  movedByHand = false;
  readonly label: Label;
  readonly origin: Origin;
  readonly #patches = new Map<ForceId, ForcePatch>();
  /** The ids of the scene's own forces, in its order. */
  readonly #ownForces: ForceId[];
  /** The ids of the halos and bulges that its galaxies have added. */
  readonly galaxyForces: Set<ForceId>;

  /** It throws if the scene is bad. */
  constructor(origin: Origin, label: Label) {
    this.origin = origin;
    this.label = label;
    this.sim = this.#start(origin.scene);
    const own = origin.scene?.forces ?? [];
    const made = this.sim.forces().map(({ id }) => id);
    this.#ownForces = own.map((force, index) => force.id ?? made[index] ?? index);
    this.galaxyForces = new Set(made);
    for (const id of this.#ownForces) this.galaxyForces.delete(id);
  }

  #start(scene: Scene | undefined): Simulation {
    const { snapshot } = this.origin;
    return snapshot ? Simulation.restore(snapshot) : new Simulation(scene);
  }

  /** Changes a force, now and after a restart. */
  tune(id: ForceId, patch: ForcePatch): void {
    this.sim.setForce(id, patch);
    this.#patches.set(id, { ...this.#patches.get(id), ...patch });
  }

  /** Goes back to the beginning, and keeps the changes to the forces and to `dt`. */
  restart(): void {
    const next = this.#start(this.beginning());
    next.dt = this.sim.dt;
    for (const [id, patch] of this.#patches) next.setForce(id, patch);
    this.sim.dispose();
    this.sim = next;
    this.movedByHand = false;
  }

  /** The scene as it began, with the sliders' changes; unless it began as a large snapshot. */
  beginning(): Scene | undefined {
    const { scene } = this.origin;
    if (!scene) return undefined;
    const forces = scene.forces?.map((force, index) => {
      const patch = this.#patches.get(this.#ownForces[index] ?? index);
      return Object.assign({ ...force }, patch);
    });
    const tuned = { ...scene, dt: this.sim.dt, ...(forces && { forces }) };
    if (this.#patches.size === 0 || !scene.populations) return tuned;
    const present = this.sim.forces().filter(({ id }) => this.galaxyForces.has(id));
    return withGalaxyForces(tuned, present);
  }

  /** Whether the bodies are few enough to be listed one by one. */
  get isListable(): boolean {
    return this.sim.count <= MOST_LISTED;
  }
}

/** `view` with `changes` laid over it, in the way that a renderer lays them. */
export function mergeViews(view: View | undefined, changes: View): View {
  const { orbit, ...still } = view ?? {};
  return { ...(changes.azimuth === undefined ? view : still), ...changes };
}
