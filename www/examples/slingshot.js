// A slingshot against towers, in metres, seconds and kilograms. The scene is rigid, so planks tip
// and stones roll. The game only throws stones, and listens for stars that are hit.

startGame((canvas) => {
  const { Simulation, Renderer, math } = Starwheel;
  const [WIDTH, HEIGHT, GROUND, GRAVITY] = [24, 18, 2, 9.81];
  const SLING = { x: 3.6, y: 5, stretch: 2.2, speed: 20, reload: 1 };
  const STONE = { radius: 0.42, density: 3, rollingResistance: 0.2, color: "#c9d1e6" };
  const STONES = 4;
  /** A star bursts on the ground, or at a blow of this speed. */
  const BURST_SPEED = 2.5;
  /** After the last stone, the towers have at most this long to fall. */
  const LAST_WAIT = 8;
  /** Sparks bounce off the ground, and pass through all else. */
  const LAYER = { ground: 2, spark: 4 };
  /** `star` is the storey whose floor the star stands on. */
  const TOWERS = [
    { x: 12.5, storeys: 2, width: 2.2, star: 2, color: "#e0a060" },
    { x: 16.6, storeys: 4, width: 2, star: 4, color: "#e07f6a" },
    { x: 21, storeys: 3, width: 2.6, star: 2, color: "#8fb0f0" },
  ];
  const [POST, PLANK, STAR] = [1.8, 0.32, 0.62];
  const GOAL = "Burst every star. Drag back anywhere, and let go.";

  const renderer = new Renderer(canvas);
  const pressed = watchControls();
  /** In degrees above the level, and in percent. */
  const aim = { angle: 35, power: 60 };
  /** @type {{pointer: number, from: Starwheel.Point, isPulled: boolean} | undefined} */
  let drag;
  let game = newGame();

  function newGame() {
    const sim = new Simulation({
      dt: 1 / 60,
      rigid: {},
      forces: [{ type: "uniform", acceleration: [0, -GRAVITY] }],
      bounds: { min: [-1, -1], max: [WIDTH + 1, 10 * HEIGHT], edge: "remove" },
      view: { center: [WIDTH / 2, HEIGHT / 2], width: WIDTH, background: "#070a1a" },
    });
    const ground = sim.addBody({
      position: [WIDTH / 2, 0],
      shape: { type: "box", size: [2 * WIDTH, 2 * GROUND] },
      fixed: true,
      layer: LAYER.ground,
      color: "#1d3b35",
    });
    const stars = new Set(TOWERS.map((tower) => addTower(sim, tower)));
    /** @type {Map<number, number>} The time at which each spark fades. */
    const sparks = new Map();
    say("#message", GOAL);
    return { sim, ground, stars, sparks, stones: STONES, firedAt: -Infinity, isOver: false };
  }

  /**
   * Stacks storeys of two posts and a plank, and returns the id of the tower's star.
   * @param {Starwheel.Simulation} sim
   * @param {(typeof TOWERS)[number]} tower
   */
  function addTower(sim, { x, storeys, width, star, color }) {
    const floor = (/** @type {number} */ storey) => GROUND + storey * (POST + PLANK);
    const addBeam = (/** @type {number[]} */ position, /** @type {number[]} */ size) =>
      sim.addBody({ position, shape: { type: "box", size }, density: 2, color });
    for (let storey = 0; storey < storeys; storey++) {
      for (const side of [-1, 1]) {
        addBeam([x + side * (width / 2 - PLANK), floor(storey) + POST / 2], [PLANK, POST]);
      }
      addBeam([x, floor(storey + 1) - PLANK / 2], [width, PLANK]);
    }
    const corner = (/** @type {number} */ i) =>
      math.fromPolar(i % 2 ? STAR / 2 : STAR, (i * Math.PI) / 5);
    return sim.addBody({
      position: [x, floor(star) + STAR * Math.cos(Math.PI / 5)],
      shape: { type: "polygon", points: Array.from({ length: 10 }, (_, i) => corner(i)) },
      density: 1,
      color: "#ffe066",
      name: "star",
    });
  }

  /** A vector along the aim, which is `length` long at full power. */
  function alongAim(/** @type {number} */ length) {
    return math.fromPolar((length * aim.power) / 100, math.radians(90 - aim.angle));
  }

  function setAim(/** @type {number} */ angle, /** @type {number} */ power) {
    aim.angle = Math.min(Math.max(angle, -20), 85);
    aim.power = Math.min(Math.max(power, 10), 100);
  }

  function isLoaded() {
    return !game.isOver && game.stones > 0 && game.sim.time > game.firedAt + SLING.reload;
  }

  function fire() {
    if (!isLoaded()) return;
    game.sim.addBody({ ...STONE, position: [SLING.x, SLING.y], velocity: alongAim(SLING.speed) });
    game.firedAt = game.sim.time;
    game.stones--;
  }

  function burst(/** @type {number} */ star) {
    const { sim, stars, sparks } = game;
    const { position } = sim.getBody(star);
    stars.delete(star);
    sim.removeBody(star);
    const spark = { mass: 0, radius: 0.07, color: "#ffe9a0", restitution: 0.5 };
    for (let i = 0; i < 30; i++) {
      const velocity = math.fromPolar(2 + 5 * Math.random(), 2 * Math.PI * Math.random());
      const filter = { layer: LAYER.spark, collidesWith: LAYER.ground };
      const id = sim.addBody({ ...spark, ...filter, position, velocity });
      sparks.set(id, sim.time + 0.6 + Math.random());
    }
  }

  function judge() {
    const { sim, ground, stars, sparks } = game;
    for (const event of sim.events()) {
      if (event.type !== "contactBegin" || game.isOver) continue;
      // In a contact `a` is the older body, and none is older than the ground.
      if (event.a !== ground && event.speed < BURST_SPEED) continue;
      for (const id of [event.a, event.b]) if (stars.has(id) && sim.hasBody(id)) burst(id);
    }
    // Whatever leaves the bounds is removed.
    for (const star of stars) if (!sim.hasBody(star)) stars.delete(star);
    for (const [spark, fadesAt] of sparks) {
      if (sim.time > fadesAt && sparks.delete(spark) && sim.hasBody(spark)) sim.removeBody(spark);
    }
    if (game.isOver) return;

    const isStill = sim.velocities().every((part) => Math.abs(part) < 0.02);
    const isSpent = game.stones === 0 && (isStill || sim.time > game.firedAt + LAST_WAIT);
    game.isOver = stars.size === 0 || isSpent;
    if (stars.size === 0)
      say("#message", `You win, with ${STONES - game.stones} of ${STONES} stones.`);
    else if (isSpent) say("#message", "Out of stones. Restart to try again.");
  }

  /** Fills in the sky and the hills. They are darker than any body, so "lighten" puts them behind. */
  function drawBackdrop(/** @type {CanvasRenderingContext2D} */ pen) {
    const sky = pen.createLinearGradient(0, HEIGHT, 0, GROUND);
    sky.addColorStop(0, "#070a1a");
    sky.addColorStop(1, "#3a2c52");
    const ridge = "V4.5 Q3 7.5 7 5 T14 4.6 T24 6";
    pen.globalCompositeOperation = "lighten";
    pen.fillStyle = sky;
    pen.fill(new Path2D(`M0 ${HEIGHT} ${ridge} V${HEIGHT} Z`));
    pen.fillStyle = "#171a33";
    pen.fill(new Path2D(`M0 ${GROUND} ${ridge} V${GROUND} Z`));
    pen.fillStyle = "#4a4c66";
    for (let i = 1; i < 50; i++) disc(pen, (i * i * 7.31) % WIDTH, 8 + ((i * 3.77) % 10), 0.05);
    pen.globalCompositeOperation = "source-over";
    pen.fillStyle = "#4f9a74";
    pen.fillRect(0, GROUND - 0.16, WIDTH, 0.16);
  }

  /** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
  function disc(pen, x, y, radius) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  function drawSling(/** @type {CanvasRenderingContext2D} */ pen) {
    pen.translate(SLING.x, SLING.y);
    Object.assign(pen, { strokeStyle: "#a9744a", lineWidth: 0.26, lineCap: "round" });
    pen.stroke(new Path2D(`M0 ${GROUND - SLING.y} V-1.2 M-.55 0 Q-.6 -1.2 0 -1.2 Q.6 -1.2 .55 0`));
    const [x, y] = isLoaded() ? alongAim(-SLING.stretch) : [0, -0.2];
    Object.assign(pen, { strokeStyle: "#ff8a6a", lineWidth: 0.11 });
    pen.stroke(new Path2D(`M-.55 0 L${x} ${y} L.55 0`));

    pen.fillStyle = STONE.color;
    const spare = game.stones - Number(isLoaded());
    for (let i = 0; i < spare; i++) disc(pen, i - 2.5, GROUND - SLING.y - 1, STONE.radius);
    if (!isLoaded()) return;
    disc(pen, x, y, STONE.radius);
    // Dots mark the start of the stone's parabola.
    const [vx, vy] = alongAim(SLING.speed);
    for (let time = 0.06; time < 0.6; time += 0.06) {
      pen.globalAlpha = 1 - 1.4 * time;
      disc(pen, vx * time, (vy - 0.5 * GRAVITY * time) * time, 0.09);
    }
  }

  // A drag may start anywhere, since on a phone there is no room behind the sling.
  canvas.onpointerdown = ({ button, pointerId, clientX, clientY }) => {
    if (button !== 0 || drag) return;
    canvas.setPointerCapture(pointerId);
    drag = { pointer: pointerId, from: renderer.toWorld(clientX, clientY), isPulled: false };
  };
  canvas.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (drag?.pointer !== pointerId) return;
    const [x, y] = renderer.toWorld(clientX, clientY);
    const [right, up] = [drag.from[0] - x, drag.from[1] - y];
    // Full power takes a quarter of the picture. Going back to the start calls the shot off.
    const power = (100 * Math.hypot(right, up)) / (WIDTH / 4);
    drag.isPulled = power >= 10;
    if (drag.isPulled) setAim(math.degrees(Math.atan2(up, right)), power);
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, pointerId }) => {
    if (drag?.pointer !== pointerId) return;
    if (drag.isPulled && type === "pointerup") fire();
    drag = undefined;
  };

  let wasFiring = false;
  everyFrame((seconds) => {
    const keys = pressed();
    if (keys.has("restart")) {
      game.sim.dispose();
      game = newGame();
    }
    const change = (/** @type {string} */ more, /** @type {string} */ less) =>
      30 * seconds * (Number(keys.has(more)) - Number(keys.has(less)));
    setAim(aim.angle + change("up", "down"), aim.power + change("more", "less"));
    if (keys.has("fire") && !wasFiring) fire();
    wasFiring = keys.has("fire");

    game.sim.advance(seconds);
    judge();
    renderer.draw(game.sim);
    const pen = worldPen(canvas, renderer);
    pen.save();
    drawBackdrop(pen);
    drawSling(pen);
    pen.restore();
    say("#angle", aim.angle.toFixed(0));
    say("#power", aim.power.toFixed(0));
    say("#stones", `${game.stones}`);
    say("#stars", `${game.stars.size}`);
  });
});
