// Asteroids, with pixel-exact hits: each sprite is also its body's shape, so what you see is what
// collides.

startGame((canvas) => {
  const { Simulation, Renderer, maskFromImageData, math } = Starwheel;
  /** The world is measured in the sprites' pixels, and y grows downward, as on a canvas. */
  const [WIDTH, HEIGHT, SCREEN] = [240, 180, { yDown: true }];
  const SHIP = { thrust: 110, turnRate: 4, shield: 2.5, color: "#8fdcb0" };
  const SHOT = { speed: 170, life: 0.9, reload: 0.2 };
  /** A rock that is hit splits into two of the next size. */
  const ROCK_SIZES = [38, 22, 12];
  const LAYER = { rock: 1, player: 2 };
  const PLAYER = { sensor: true, layer: LAYER.player, collidesWith: LAYER.rock };

  const sheet = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(40, 40).getContext("2d", { willReadFrequently: true })
  );
  const renderer = new Renderer(canvas);
  const pressed = watchControls();
  let game = newGame();

  /** Paints an SVG path on a sprite `size` pixels wide, and makes a shape of its opaque pixels. */
  function spriteShape(/** @type {number} */ size, /** @type {string} */ path, angle = 0) {
    sheet.reset();
    sheet.translate(size / 2, size / 2);
    sheet.rotate(angle);
    sheet.fill(new Path2D(path), "evenodd");
    return maskFromImageData(sheet.getImageData(0, 0, size, size), SCREEN);
  }

  /** Shapes do not turn, so the ship gets a new one whenever it does. */
  function shipShape(/** @type {number} */ heading) {
    return spriteShape(15, "M0 -7.5 L5 5.5 L0 2.5 L-5 5.5 Z", heading);
  }

  /** A ragged ring of `corners` points, as an SVG path. */
  function ragged(/** @type {number} */ radius, /** @type {number} */ corners) {
    const corner = (/** @type {number} */ i) =>
      math.fromPolar(radius * (0.65 + 0.35 * Math.random()), (2 * Math.PI * i) / corners);
    return `M${Array.from({ length: corners }, (_, i) => corner(i)).join(" L")} Z`;
  }

  function newGame() {
    const sim = new Simulation({
      dt: 1 / 60,
      forces: [{ type: "damping", rate: 0.7 }],
      bounds: { min: [0, 0], max: [WIDTH, HEIGHT], edge: "wrap" },
      collisions: { restitution: 1 },
      view: { center: [WIDTH / 2, HEIGHT / 2], width: WIDTH, background: "#05060f", ...SCREEN },
    });
    const ship = sim.addBody({ position: [WIDTH / 2, HEIGHT / 2], shape: shipShape(0), ...PLAYER });
    /** @type {Map<number, number>} The index in ROCK_SIZES of each rock, by its id. */
    const rocks = new Map();
    /** @type {Map<number, number>} The time at which each shot fades. */
    const shots = new Map();
    const counters = { heading: 0, score: 0, lives: 3, wave: 0, loadedAt: 0, shieldEnds: 0 };
    return { sim, ship, rocks, shots, ...counters };
  }

  function addRock(/** @type {number} */ grade, /** @type {number[]} */ position, angle = 0) {
    const size = ROCK_SIZES[grade];
    if (!size) return;
    const shape = spriteShape(size, ragged(size / 2, 13) + (grade ? "" : ragged(size / 6, 6)));
    const velocity = math.fromPolar(12 + 9 * grade + 2 * game.wave, angle);
    const color = ["#8d95ad", "#b3a898", "#d8b98c"][grade];
    const id = game.sim.addBody({ position, velocity, shape, color, mass: size ** 2, damping: 0 });
    game.rocks.set(id, grade);
  }

  function nextWave() {
    const count = 2 + ++game.wave;
    for (let i = 0; i < count; i++) {
      const [x, y] = math.fromPolar(70, (2 * Math.PI * i) / count, SCREEN);
      addRock(0, [WIDTH / 2 + x, HEIGHT / 2 + y], 2 * Math.PI * Math.random());
    }
    game.shieldEnds = game.sim.time + SHIP.shield;
    say("#message", `Wave ${game.wave}`);
  }

  function splitRock(/** @type {number} */ rock) {
    const grade = game.rocks.get(rock) ?? 0;
    const [x, y] = game.sim.getBody(rock).position;
    remove(rock);
    const angle = 2 * Math.PI * Math.random();
    for (const side of [angle, angle + Math.PI]) {
      const [dx, dy] = math.fromPolar((ROCK_SIZES[grade + 1] ?? 0) / 2, side);
      addRock(grade + 1, [x + dx, y + dy], side);
    }
    game.score += 10 * (grade + 1);
  }

  function remove(/** @type {number} */ id) {
    game.sim.removeBody(id);
    game.rocks.delete(id);
    game.shots.delete(id);
  }

  function steer(/** @type {Set<string>} */ keys, /** @type {number} */ seconds) {
    const { sim, ship } = game;
    const turn = Number(keys.has("right")) - Number(keys.has("left"));
    game.heading += turn * SHIP.turnRate * seconds;
    if (turn) sim.setBody(ship, { shape: shipShape(game.heading) });
    const ahead = (/** @type {number} */ length) => math.fromPolar(length, game.heading, SCREEN);
    const isShielded = sim.time < game.shieldEnds;
    sim.setBody(ship, {
      thrust: ahead(keys.has("thrust") ? SHIP.thrust : 0),
      color: isShielded ? "#9db8ff" : SHIP.color,
      collidesWith: isShielded ? 0 : LAYER.rock,
    });

    if (!keys.has("fire") || sim.time < game.loadedAt) return;
    game.loadedAt = sim.time + SHOT.reload;
    // A sensor reports a hit however fast it passes, so a shot never skips a thin edge.
    const flight = {
      position: sim.getBody(ship).position,
      velocity: ahead(SHOT.speed),
      damping: 0,
    };
    const shot = sim.addBody({ ...flight, radius: 0.9, color: "#ffc48a", ...PLAYER });
    game.shots.set(shot, sim.time + SHOT.life);
  }

  function onContact(/** @type {Starwheel.PairEvent} */ { a, b }) {
    const [rock, other] = game.rocks.has(a) ? [a, b] : [b, a];
    // An earlier event of this frame may have removed either body.
    if (!game.rocks.has(rock)) return;
    if (game.shots.has(other)) {
      remove(other);
      splitRock(rock);
    } else if (other === game.ship && game.lives > 0 && game.sim.time >= game.shieldEnds) {
      splitRock(rock);
      game.shieldEnds = game.sim.time + SHIP.shield;
      if (--game.lives === 0) game.sim.removeBody(game.ship);
      say(
        "#message",
        game.lives
          ? "Hit! Your shield is up while you are blue."
          : "Game over. Restart to play again.",
      );
    }
  }

  everyFrame((seconds) => {
    const keys = pressed();
    if (keys.has("restart")) {
      game.sim.dispose();
      game = newGame();
    }
    if (game.rocks.size === 0 && game.lives > 0) nextWave();
    if (game.lives > 0) steer(keys, seconds);
    game.sim.advance(seconds);
    for (const event of game.sim.events()) if (event.type === "contactBegin") onContact(event);
    for (const [shot, fadesAt] of game.shots) if (game.sim.time > fadesAt) remove(shot);
    renderer.draw(game.sim);
    say("#score", `${game.score}`);
    say("#lives", `${game.lives}`);
  });
});
