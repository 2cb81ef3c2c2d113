// Builds a scene of scenes.mjs in each engine, with its default solver, on one thread.
// Each gives `step()`, `read()` for the bodies' present state, and `free()`.
import Rapier from "@dimforge/rapier2d-simd-compat";
import loadBox2d from "box2d3-wasm";
import Matter from "matter-js";

const DT = 1 / 60;
const GRAVITY = 10;
const FRICTION = 0.6;

function starwheelShape({ radius, box, capsule, points }) {
  if (radius) return { radius };
  if (box) return { shape: { type: "box", size: [2 * box[0], 2 * box[1]] } };
  if (points) return { shape: { type: "polygon", points } };
  const [half, thickness] = capsule;
  return { shape: { type: "capsule", from: [-half, 0], to: [half, 0], radius: thickness } };
}

export function starwheel(Starwheel, { bodies, hinges = [] }, { sleep = false } = {}) {
  const part = ([x, y, ...box]) => ({ offset: [x, y], ...starwheelShape({ box }) });
  const sim = new Starwheel.Simulation({
    dt: DT,
    rigid: { sleep },
    forces: [{ type: "uniform", acceleration: [0, -GRAVITY] }],
    collisions: { friction: FRICTION },
    bodies: bodies.map(({ x, y, shape, boxes, fixed = false, spin = 0 }) => ({
      position: [x, y],
      angularVelocity: spin,
      fixed,
      ...(shape ? starwheelShape(shape) : { shape: { type: "compound", parts: boxes.map(part) } }),
    })),
    joints: hinges.map(({ a, b, x, y }) => ({ type: "revolute", a, b, anchor: [x, y] })),
  });
  const read = () => {
    const [p, v] = [sim.positions(), sim.velocities()];
    return Array.from(sim.orientations(), (angle, i) => {
      return { x: p[2 * i], y: p[2 * i + 1], angle, vx: v[2 * i], vy: v[2 * i + 1] };
    });
  };
  return { step: () => sim.step(), read, free: () => sim.dispose(), sim };
}

let box2dModule;

export async function box2d({ bodies, hinges = [] }) {
  box2dModule ??= await loadBox2d();
  const B = box2dModule;
  const vector = (x, y) => new B.b2Vec2(x, y);
  const settings = Object.assign(B.b2DefaultWorldDef(), { enableSleep: false });
  settings.gravity = vector(0, -GRAVITY);
  const world = B.b2CreateWorld(settings);
  const surface = B.b2DefaultShapeDef();
  surface.material.friction = FRICTION;

  const addShape = (body, { radius, box, capsule, points }) => {
    if (radius) {
      const circle = Object.assign(new B.b2Circle(), { center: vector(0, 0), radius });
      return B.b2CreateCircleShape(body, surface, circle);
    }
    if (capsule) {
      const [center1, center2] = [vector(-capsule[0], 0), vector(capsule[0], 0)];
      const shape = Object.assign(new B.b2Capsule(), { center1, center2, radius: capsule[1] });
      return B.b2CreateCapsuleShape(body, surface, shape);
    }
    const hull = () => B.b2ComputeHull(points.map((point) => vector(...point)));
    const polygon = box ? B.b2MakeBox(...box) : B.b2MakePolygon(hull(), 0);
    return B.b2CreatePolygonShape(body, surface, polygon);
  };
  const made = bodies.map(({ x, y, shape, boxes = [], fixed, spin = 0 }) => {
    const kind = !fixed ? "b2_dynamicBody" : spin ? "b2_kinematicBody" : "b2_staticBody";
    const keys = { type: B.b2BodyType[kind], position: vector(x, y), angularVelocity: spin };
    const body = B.b2CreateBody(world, Object.assign(B.b2DefaultBodyDef(), keys));
    for (const [x, y, ...half] of boxes) {
      const polygon = B.b2MakeOffsetBox(...half, vector(x, y), B.b2MakeRot(0));
      B.b2CreatePolygonShape(body, surface, polygon);
    }
    const id = shape && addShape(body, shape);
    if (!fixed) B.b2Shape_SetDensity(id, 1 / B.b2Body_GetMass(body), true);
    return body;
  });
  for (const { a, b, x, y } of hinges) {
    const hinge = B.b2DefaultRevoluteJointDef();
    Object.assign(hinge.base, { bodyIdA: made[a], bodyIdB: made[b] });
    hinge.base.localFrameA.p = vector(x - bodies[a].x, y - bodies[a].y);
    hinge.base.localFrameB.p = vector(x - bodies[b].x, y - bodies[b].y);
    B.b2CreateRevoluteJoint(world, hinge);
  }
  const read = () =>
    made.map((body) => {
      const [{ x, y }, { c, s }] = [B.b2Body_GetPosition(body), B.b2Body_GetRotation(body)];
      const velocity = B.b2Body_GetLinearVelocity(body);
      return { x, y, angle: Math.atan2(s, c), vx: velocity.x, vy: velocity.y };
    });
  return { step: () => B.b2World_Step(world, DT, 4), read, free: () => B.b2DestroyWorld(world) };
}

export async function rapier({ bodies, hinges = [] }) {
  await Rapier.init();
  const { ColliderDesc, RigidBodyDesc } = Rapier;
  const world = new Rapier.World({ x: 0, y: -GRAVITY });
  world.timestep = DT;
  const collider = ({ radius, box, capsule, points }) => {
    if (radius) return ColliderDesc.ball(radius);
    if (box) return ColliderDesc.cuboid(...box);
    if (points) return ColliderDesc.convexHull(Float32Array.from(points.flat()));
    return ColliderDesc.capsule(...capsule).setRotation(Math.PI / 2);
  };
  const made = bodies.map(({ x, y, shape, boxes = [], fixed, spin = 0 }) => {
    const kind = !fixed ? "dynamic" : spin ? "kinematicVelocityBased" : "fixed";
    const settings = RigidBodyDesc[kind]().setCanSleep(false).setTranslation(x, y).setAngvel(spin);
    const body = world.createRigidBody(settings);
    const sides = boxes.map(([x, y, ...box]) => collider({ box }).setTranslation(x, y));
    for (const part of shape ? [collider(shape).setMass(1)] : sides) {
      world.createCollider(part.setFriction(FRICTION), body);
    }
    return body;
  });
  for (const { a, b, x, y } of hinges) {
    const anchors = [a, b].map((index) => ({ x: x - bodies[index].x, y: y - bodies[index].y }));
    const hinge = world.createImpulseJoint(Rapier.JointData.revolute(...anchors), made[a], made[b]);
    hinge.setContactsEnabled(false);
  }
  const read = () =>
    made.map((body) => {
      const velocity = body.linvel();
      return { ...body.translation(), angle: body.rotation(), vx: velocity.x, vy: velocity.y };
    });
  return { step: () => world.step(), read, free: () => world.free() };
}

/** matter-js is tuned for pixels and milliseconds, and gives velocities for a 60th of a second. */
export function matter({ bodies, hinges = [] }) {
  const { Bodies, Body, Composite, Constraint, Engine } = Matter;
  const pixels = 40;
  const engine = Engine.create({ gravity: { x: 0, y: -GRAVITY, scale: pixels / 1e6 } });
  const point = (x, y) => ({ x: x * pixels, y: y * pixels });
  const outline = ({ radius, box, capsule, points }, x, y) => {
    const at = [x * pixels, y * pixels];
    if (radius) return Bodies.circle(...at, radius * pixels);
    if (box) return Bodies.rectangle(...at, 2 * box[0] * pixels, 2 * box[1] * pixels);
    if (points) return Bodies.fromVertices(...at, [points.map((corner) => point(...corner))]);
    const [half, thickness] = capsule.map((length) => length * pixels);
    const chamfer = { radius: 0.99 * thickness };
    return Bodies.rectangle(...at, 2 * (half + thickness), 2 * thickness, { chamfer });
  };
  const made = bodies.map(({ x, y, shape, boxes, fixed = false }) => {
    const sides = () => boxes.map(([x, y, ...box]) => outline({ box }, x, y));
    const body = shape ? outline(shape, x, y) : Body.create({ parts: sides() });
    Body.set(body, { mass: 1, isStatic: fixed, friction: FRICTION, frictionAir: 0 });
    return body;
  });
  const constraints = hinges.map(({ a, b, x, y }) => {
    const [pointA, pointB] = [a, b].map((index) => point(x - bodies[index].x, y - bodies[index].y));
    return Constraint.create({ bodyA: made[a], bodyB: made[b], pointA, pointB, stiffness: 1 });
  });
  Composite.add(engine.world, [...made, ...constraints]);
  const step = () => {
    const { spin } = bodies.at(-1);
    if (spin) Body.rotate(made.at(-1), spin * DT, undefined, true);
    Engine.update(engine, 1000 * DT);
  };
  const read = () =>
    made.map(({ position, angle, velocity }) => {
      const [vx, vy] = [velocity.x / pixels / DT, velocity.y / pixels / DT];
      return { x: position.x / pixels, y: position.y / pixels, angle, vx, vy };
    });
  return { step, read, free: () => Engine.clear(engine) };
}
