// One player in a level of fixed tiles that touch: 50,000 against 500, in both contact models.
import { race, verdict } from "../measure.mjs";

const DT = 1 / 60;
/** The level is this many tiles deep, and the player paces the first 40 of its columns. */
const DEPTH = 10;
const box = (width, height) => ({ type: "box", size: [width, height] });

/** A level of `count` tiles. The player comes before them in the buffers, or else after. */
function level(Starwheel, count, { isRigid, isGame }) {
  const width = count / DEPTH;
  const air = [
    { type: "drag", coefficient: 0.01 },
    { type: "damping", rate: 0.01 },
    { type: "planet", acceleration: [0, -1], radius: 1000 },
  ];
  const sim = new Starwheel.Simulation({
    dt: DT,
    forces: [{ type: "uniform", acceleration: [0, -10] }, ...(isGame ? air : [])],
    collisions: { restitution: 0, friction: 0 },
    ...(isGame && { bounds: { min: [-1, -20], max: [width, 20], edge: { maxY: "remove" } } }),
    ...(isRigid && { rigid: { sleep: false } }),
  });
  const keys = isRigid && isGame ? { character: {} } : {};
  const addPlayer = () => sim.addBody({ position: [5, 0.4], shape: box(0.8, 0.8), ...keys });
  const first = isGame ? addPlayer() : null;
  const place = (at) => [Math.floor(at / DEPTH), -0.5 - (at % DEPTH)];
  const positions = Array.from({ length: count }, (_, at) => place(at)).flat();
  sim.addBodies({ positions, body: { shape: box(1, 1), fixed: true } });
  return { sim, player: first ?? addPlayer(), isRigid };
}

/** Nothing is edited. */
function plain({ sim }) {
  return () => sim.step();
}

/** The player is steered at every frame, lifts turn round, and bullets and coins come and go. */
function game({ sim, player, isRigid }) {
  const lift = (x) => sim.addBody({ position: [x, 4], shape: box(2, 0.3), fixed: true });
  const lifts = [10, 20, 30].map(lift);
  const shots = [];
  let frame = 0;
  return () => {
    const way = Math.floor(frame / 300) % 2 ? -1 : 1;
    sim.setBody(player, isRigid ? { walk: 6 * way } : { velocity: [6 * way, 0] });
    sim.applyImpulse(player, [0, -0.01]);
    sim.setBodies({ ids: [lifts[0]], velocities: [0, 0.5 * way] });
    sim.setBodies({ ids: [lifts[1]], positions: [20, 4 + Math.sin(frame / 50)] });
    if (frame % 100 === 0) {
      sim.setBody(lifts[2], { seek: { target: [30, 4 + ((frame / 100) % 2)], speed: 1 } });
    }
    if (frame % 10 === 0) {
      shots.push(sim.addBody({ position: [3, 2], velocity: [20, 0], radius: 0.1 }));
      shots.push(sim.addBody({ position: [8, 0.5], radius: 0.2, fixed: true, sensor: true }));
      if (shots.length > 8) sim.removeBodies(shots.splice(0, 2));
    }
    frame++;
    sim.advance(DT);
    sim.events();
  };
}

function compare({ Starwheel, row }, isRigid) {
  for (const [name, frames] of Object.entries({ step: plain, "game's frame": game })) {
    const options = { isRigid, isGame: frames === game };
    const [few, many] = [500, 50_000].map((count) => level(Starwheel, count, options));
    const { small, large } = race({ small: frames(few), large: frames(many) }, { calls: 3000 });
    const ratio = large.ms / small.ms;
    row({
      work: `a player's ${name} among 50,000 tiles, ${isRigid ? "rigid" : "exact"}`,
      ...large,
      target: verdict("at most 2 times that among 500", ratio, ratio <= 2),
      quality: `the longest takes ${large.longest.toFixed(2)} ms`,
    });
    for (const { sim } of [few, many]) sim.dispose();
  }
}

export default {
  exact: (context) => compare(context, false),
  rigid: (context) => compare(context, true),
};
