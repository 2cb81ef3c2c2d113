// The names that released programs may use. A release adds to these lists, and never takes away.
import assert from "node:assert/strict";

const words = (text) => text.trim().split(/\s+/);

export const EXPORTS = words(`
  init defineElement maskFromImageData math Renderer Simulation StarwheelError WorkerSimulation`);

export const MATH = words(`
  radians degrees fromPolar toPolar fromSpherical toSpherical distance velocityToward`);

const SIMULATION = words(`
  count dimensions time dt solver view step advance
  positions interpolatedPositions positionsView velocities accelerations
  ids masses radii charges colors
  addBody getBody setBody removeBody hasBody addBodies addBodiesFromCsv setBodies applyImpulse
  galaxies setGalaxy rotationCurve
  forces addForce setForce removeForce events queryPoint queryBox raycast
  castShape contacts removeBodies load
  rigid joints addJoint getJoint setJoint removeJoint
  orientations interpolatedOrientations angularVelocities inertias
  diagnostics fieldAt fieldLines toScene toCsv snapshot dispose findBody orbitOf potentialAt`);

export const CLASSES = {
  Simulation: {
    statics: words("preset presets presetScene describePreset restore inspectCsv csvWarning"),
    members: SIMULATION,
  },
  WorkerSimulation: {
    statics: words("create preset restore"),
    members: [...SIMULATION, "inWorker"],
  },
  Renderer: {
    statics: [],
    members: words("view pixelRatio camera draw toWorld toScreen dispose setView"),
  },
};

export const TYPES = words(`
  AdvanceOptions AnyEvent AnyForce AttractorForce Body BodyChanges BodyEvent BodyId BodyPatch
  BodyState Bounds BoxShape ByteArray Bytes Camera CentralForce Collisions Color DampingForce
  Diagnostics DragForce Edge ElectricForce ErrorCode FieldKind FieldLineOptions FloatArray Force
  ForceId ForcePatch ForceState Galaxy GalaxyPopulation GravityForce GroundForce HaloForce
  Core GalaxyBulge GalaxyChanges GalaxyHalo GalaxyState LiveBodies RotationCurve RotationCurveOptions
  MagneticForce MaskOptions MaskShape NewBodies Numbers OverflowEvent PairEvent PairForce Patch
  PlanetForce PlummerPopulation Point Population PresetName PresetOptions RayHit Region SavedScene
  ScatterPopulation Scene SceneSource Seek SegmentShape Shape SimulationEvent Solver SpringForce
  Sprite Star StarwheelElement StarwheelEventMap StarwheelListeners StarwheelMembers SetupDetail UniformForce
  CapsuleShape ChainShape CompoundShape Joint JointEvent JointId JointPatch JointSpring JointState
  Motor Part PolygonShape Rigid CombineRule Character Contact QueryFilter QueryShape
  Vector View ViewPatch WireForce ArrowKind DisplayUnit`);

export const PRESETS = words(`
  double-pendulum ramp pyramid dominoes bridge car ragdoll
  galaxy galaxies classic cluster solar-system figure-eight three-body dipole wires cyclotron
  red-ball ball-pit gas cradle cannon cloth accretion barred whirlpool andromeda merger
  earth-moon trojans`);

export const PACKAGE_PATHS = words(`
  . ./element ./controls ./starwheel.js ./starwheel-controls.js ./scene.schema.json ./package.json`);

export const ELEMENT = {
  attributes: words("preset count seed src speed paused controls alt scene view interact start"),
  members: words(`
    ready scene simulation paused time play pause reset toWorld
    view setView camera toScreen toBlob record`),
};

export const CONTROL_ATTRIBUTES = {
  "starwheel-slider": words("for bind min max step unit value"),
  "starwheel-plot": words("for x y"),
};

/** Asserts that each of the `released` names is among those `found`. */
export function assertKept(found, released) {
  const lost = released.filter((name) => !found.includes(name));
  assert.deepEqual(lost, [], `released names are gone: ${lost.join(", ")}`);
}
