// A lunar lander, in metres, seconds and kilograms. docs/games.md builds a simpler one step by step.

startGame((canvas) => {
  const { Simulation, Renderer, math } = Starwheel;
  const [WIDTH, HEIGHT] = [80, 60];
  /** `legs` is how far its feet are below its position. */
  const SHIP = { mass: 1000, inertia: 1500, legs: 2, thrust: 4500, torque: 18_000, fuel: 20 };
  /** A stabiliser damps the spin, so full torque turns the ship by about 85° a second. */
  const STABILISER = 8;
  /** The right half of the hull, from the foot to the nose. */
  const HULL = [
    [1.1, -2],
    [2.1, -2],
    [1.4, -0.9],
    [1.2, 1],
    [0.5, 1.8],
  ];
  const SAFE = { speed: 3, tilt: math.radians(15) };
  const PAD = { x: 55, y: 8, width: 10 };
  const HILLS = [22, 17, 20, 11, 7, 10, 16, 25, 19, 12, PAD.y, PAD.y, PAD.y, 14, 11, 19, 27];
  /** Sparks bounce off the ground, but pass through the ship and through each other. */
  const LAYER = { ground: 1, ship: 2, spark: 4 };
  const MOST_SPARKS = 150;
  const GOAL = "Land upright on the green pad, at under 3 m/s.";

  const outline = HILLS.map((y, i) => ({ x: (i * WIDTH) / (HILLS.length - 1), y }));
  const renderer = new Renderer(canvas);
  const pressed = watchControls();
  let game = newGame();

  function newGame() {
    const sim = new Simulation({
      dt: 1 / 60,
      rigid: {},
      forces: [{ type: "uniform", acceleration: [0, -1.62] }],
      bounds: { min: [0, 0], max: [WIDTH, 10 * HEIGHT], restitution: 0.3 },
      collisions: { friction: 0.8 },
      view: { center: [WIDTH / 2, HEIGHT / 2], width: WIDTH, background: "#05060f" },
    });
    const hills = outline.map(({ x, y }) => [x, y]);
    sim.addBody({ shape: { type: "chain", points: hills }, fixed: true, color: "#8d95ad" });
    // The engine moves and turns an unseen polygon, and the game draws its own picture there.
    const { mass, inertia, fuel } = SHIP;
    const points = [...HULL, ...HULL.map(([x = 0, y = 0]) => [-x, y]).reverse()];
    const ship = sim.addBody({
      position: [15, 52],
      velocity: [3, 0],
      shape: { type: "polygon", points },
      mass,
      inertia,
      angularDamping: STABILISER,
      layer: LAYER.ship,
      color: "#0000",
    });
    say("#message", `${GOAL} Steer or thrust to begin.`);
    return { sim, ship, fuel, state: "waiting", sparks: /** @type {number[]} */ ([]) };
  }

  /** The ship's bearing, from −π to π. It grows clockwise, and an orientation the other way. */
  function tilt() {
    const { orientation = 0 } = game.sim.getBody(game.ship);
    return Math.atan2(-Math.sin(orientation), Math.cos(orientation));
  }

  /** Throws a massless spark from the ship, on the bearing `angle`. */
  function addSpark(/** @type {number} */ speed, /** @type {number} */ angle) {
    const { sim, ship, sparks } = game;
    const { position, velocity } = sim.getBody(ship);
    const [vx, vy] = math.fromPolar(speed * (0.5 + Math.random()), angle);
    const look = {
      radius: 0.18,
      restitution: 0.3,
      color: Math.random() < 0.5 ? "#ffc48a" : "#ff8a4d",
    };
    const motion = { position, velocity: [velocity[0] + vx, velocity[1] + vy], mass: 0 };
    sparks.push(
      sim.addBody({ ...motion, ...look, layer: LAYER.spark, collidesWith: LAYER.ground }),
    );
    if (sparks.length > MOST_SPARKS) removeSpark();
  }

  function removeSpark() {
    const oldest = game.sparks.shift();
    if (oldest !== undefined) game.sim.removeBody(oldest);
  }

  function fly(/** @type {Set<string>} */ keys, /** @type {number} */ seconds) {
    const torque = SHIP.torque * (Number(keys.has("left")) - Number(keys.has("right")));
    const burning = keys.has("thrust") && game.fuel > 0;
    game.sim.setBody(game.ship, {
      torque,
      thrust: math.fromPolar(burning ? SHIP.thrust : 0, tilt()),
    });
    if (burning) {
      game.fuel = Math.max(game.fuel - seconds, 0);
      for (let i = 0; i < 3; i++) addSpark(16, tilt() + Math.PI + 0.4 * (Math.random() - 0.5));
    } else {
      for (let i = 0; i < 3; i++) removeSpark();
    }

    const { position, velocity } = game.sim.getBody(game.ship);
    say("#height", (position[1] - SHIP.legs - PAD.y).toFixed(1));
    say("#offset", (position[0] - PAD.x).toFixed(1));
    say("#drift", velocity[0].toFixed(1));
    say("#climb", velocity[1].toFixed(1));
    say("#tilt", `${Math.round(math.degrees(tilt()))}`);
    say("#fuel", game.fuel.toFixed(1));
  }

  /**
   * Ends the flight. The event's `speed` is only the part toward the ground, before the bounce, so
   * the ship's `drift` along the level pad is added to it.
   */
  function touchDown(/** @type {Starwheel.PairEvent} */ contact, /** @type {number} */ drift) {
    const speed = Math.hypot(contact.speed, drift);
    const fault =
      (Math.abs(contact.point[0] - PAD.x) > PAD.width / 2 && "you missed the pad") ||
      (speed > SAFE.speed && `${speed.toFixed(1)} m/s is too fast`) ||
      (Math.abs(tilt()) > SAFE.tilt && "the ship was not upright");
    game.state = fault ? "crashed" : "landed";
    // With everything switched off, the ship settles on its legs, or its wreck tumbles.
    game.sim.setBody(game.ship, { thrust: [0, 0], torque: 0, angularDamping: 0 });
    if (fault) for (let i = 0; i < MOST_SPARKS; i++) addSpark(8, 2 * Math.PI * Math.random());
    const praise = `Landed at ${speed.toFixed(1)} m/s, with ${game.fuel.toFixed(1)} s of fuel left.`;
    say("#message", fault ? `Crashed: ${fault}.` : praise);
  }

  function draw() {
    renderer.draw(game.sim);
    const pen = worldPen(canvas, renderer);
    pen.fillStyle = "#262a3b";
    pen.fill(new Path2D(`M0 0 ${outline.map(({ x, y }) => `L${x} ${y}`).join(" ")} V0`));
    pen.fillStyle = "#8fdcb0";
    pen.fillRect(PAD.x - PAD.width / 2, PAD.y - 0.7, PAD.width, 0.8);

    // Nothing older than the ship is ever removed, so its id is also its row in the buffers.
    const [x = 0, y = 0] = game.sim.interpolatedPositions().subarray(2 * game.ship);
    // Above the picture, the ship is shown small under an arrow at the top edge.
    const isAbove = y > HEIGHT + SHIP.legs / 2;
    pen.translate(x, isAbove ? HEIGHT - 6.5 : y);
    if (isAbove) {
      pen.fillStyle = "#ff6ad5";
      pen.fill(new Path2D("M-2.8 2.4 h5.6 l-2.8 3.8 Z"));
      pen.scale(0.7, 0.7);
    }
    pen.rotate(game.sim.interpolatedOrientations()[game.ship] ?? 0);
    const metal = game.state === "crashed" ? "#6f6670" : "#dfe4f2";
    Object.assign(pen, { fillStyle: metal, strokeStyle: metal, lineWidth: 0.2 });
    pen.stroke(new Path2D("M-2.1 -1.9 h1 m-.5 0 l.7 1.4 M2.1 -1.9 h-1 m.5 0 l-.7 1.4"));
    pen.fill(new Path2D("M-1.2 0 v1 l.7 .8 h1 l.7 -.8 v-1 Z M-.3 -.8 l-.2 -.6 h1 l-.2 .6 Z"));
    pen.fillStyle = game.state === "crashed" ? "#8a4a2f" : "#e0a84f";
    pen.fillRect(-1.4, -0.9, 2.8, 0.9);
    pen.fillStyle = "#24407a";
    pen.fillRect(-0.4, 0.6, 0.8, 0.6);
  }

  everyFrame((seconds) => {
    const keys = pressed();
    if (keys.has("restart")) {
      game.sim.dispose();
      game = newGame();
    }
    if (game.state === "waiting" && keys.size > 0 && !keys.has("restart")) {
      game.state = "flying";
      say("#message", GOAL);
    }
    const isWaiting = game.state === "waiting";
    if (game.state === "flying" || isWaiting) fly(keys, isWaiting ? 0 : seconds);
    else if (game.state === "landed") removeSpark();
    // Friction takes some of the drift in the step of the landing, so it is read before that.
    const [drift] = game.sim.getBody(game.ship).velocity;
    if (!isWaiting) game.sim.advance(seconds);
    for (const event of game.sim.events()) {
      // In a contact `a` is the older body, which here is the ground.
      const isTouchDown = event.type === "contactBegin" && event.b === game.ship;
      if (isTouchDown && game.state === "flying") touchDown(event, drift);
    }
    draw();
  });
});
