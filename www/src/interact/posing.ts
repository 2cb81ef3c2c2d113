// Moves a jointed body while the scene is paused, as far as its joints allow.
import type { Simulation } from "../engine.js";
import type { BodyId, Joint, JointId } from "../types/index.js";

/** The steps, each of a unit of time, that the bodies are given to follow. */
const STEPS = 40;
/** In each of them a body loses about half its speed, so that it does not coast. */
const DAMPING = 0.7;
/** The bodies gain at most this share of the picture's width as speed in a step. */
const PULL = 0.01;

/** A body and all that are joined to it, with their joints. A fixed body ends the search. */
function mechanismOf(sim: Simulation, first: BodyId) {
  const jointsOn = new Map<BodyId, Joint[]>();
  for (const joint of sim.joints()) {
    for (const id of [joint.a ?? joint.b, joint.b]) {
      jointsOn.set(id, [...(jointsOn.get(id) ?? []), joint]);
    }
  }
  const [ids, joints] = [new Set([first]), new Set<Joint>()];
  // A set's iterator also visits what is added meanwhile.
  for (const id of ids) {
    for (const joint of sim.getBody(id).fixed ? [] : (jointsOn.get(id) ?? [])) {
      joints.add(joint);
      ids.add(joint.a ?? joint.b).add(joint.b);
    }
  }
  return { bodies: [...ids].map((id) => sim.getBody(id)), joints: [...joints] };
}

/**
 * Brings the anchor of the mouse joint `hand` toward its target. It steps a copy of the mechanism
 * alone, with no weight, motor or contact, and takes only the poses from it. It does nothing and
 * returns false if the body has no other joint.
 */
export function pose(sim: Simulation, hand: JointId, width: number): boolean {
  const { bodies, joints } = mechanismOf(sim, sim.getJoint(hand).b);
  if (joints.length < 2) return false;
  const movable = bodies.filter(({ fixed }) => !fixed);
  const maxForce = PULL * width * movable.reduce((sum, { mass }) => sum + mass, 0);
  // A page's own script holds no engine, so the class comes from the simulation.
  const copy = new (sim.constructor as typeof Simulation)({
    dt: 1,
    rigid: { sleep: false },
    forces: [{ type: "damping", rate: DAMPING }],
    bodies: bodies.map(({ id, position, orientation, mass, inertia, radius, shape, ...rest }) => ({
      ...{ id, position, orientation, mass, inertia, radius, shape },
      fixed: rest.fixed,
      fixedRotation: rest.fixedRotation,
      angularDamping: DAMPING,
      collidesWith: 0,
    })),
    joints: joints.map(({ motor, breakForce, ...joint }) => {
      if (joint.id === hand)
        return { ...joint, maxForce, spring: { frequency: 1, dampingRatio: 3 } };
      return joint.spring ? { ...joint, spring: { frequency: 0.01, dampingRatio: 1 } } : joint;
    }),
  });
  try {
    copy.step(STEPS);
    for (const { id } of movable) {
      const { position, orientation = 0 } = copy.getBody(id);
      sim.setBody(id, { position, orientation });
    }
  } finally {
    copy.dispose();
  }
  return true;
}
