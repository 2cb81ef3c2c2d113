// A platformer, in metres and seconds. The engine does the walking, and the game draws everything.

startGame((canvas) => {
  const PLAYER = { radius: 0.35, height: 1.1, speed: 6, grip: 50, jump: 11, lives: 3 };
  /** A jump still counts this long after leaving a ledge, or before landing. */
  const GRACE = 0.1;
  const VIEW_WIDTH = 16;
  const WATER = -2.5;
  const GOAL = "Gather coins on the way to the flag, and keep out of the water.";

  /** The tops of the islands, as x, y, x, y, … A fallen player starts again at an island's left. */
  const ISLANDS = [
    [
      -2, 0, 5, 0, 8, 1.5, 10, 1.5, 13, 0, 15, 0, 15, 0.25, 16, 0.25, 16, 0.5, 17, 0.5, 17, 0.75,
      19, 0.75,
    ],
    [21.5, 0.75, 30, 0.75, 30, 3.4, 34, 3.4, 37, 1, 39, 1],
    [49, 1, 55, 1, 55, 6.5, 58, 6.5],
    [66.5, 6.5, 69, 6.5, 73, 3, 76, 3],
    [83, 3, 86, 3, 88, 4, 96, 4],
  ].map(pairs);
  /** Ledges hold only from above: the middle of the top, and the width. */
  const LEDGES = [
    [9, 3.2, 2.4],
    [11.5, 4.8, 2.4],
    [35.5, 5, 2.4],
    [50.5, 5, 2],
    [74.5, 4.7, 2.4],
  ];
  /** Lifts go to and fro between two places. */
  const LIFTS = [pairs([40.3, 1, 47.7, 1]), pairs([53.7, 1, 53.7, 6.5]), pairs([77.3, 3, 81.7, 3])];
  const CRATES = pairs([25, 1.35, 90, 4.4, 90.85, 4.4, 90.4, 5.2]);
  const SEESAW = { x: 62.25, y: 6.4, width: 6.5 };
  const COINS = pairs([
    3, 0.8, 6.5, 1.6, 9, 4, 11.5, 5.6, 11.5, 1.6, 16.5, 1.3, 20.2, 2.8, 27.5, 1.5, 32, 4.2, 35.5,
    5.8, 42, 1.8, 44, 3.2, 46, 1.8, 50.5, 5.8, 56.5, 7.3, 62.25, 7.3, 71, 5.6, 74.5, 5.5, 79.5, 5.2,
    87, 4.3,
  ]);
  const FLAG = { x: 93.5, y: 4 };

  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const pressed = watchControls();
  let game = newGame();

  /** @returns {[number, number][]} */
  function pairs(/** @type {number[]} */ flat) {
    return flat.flatMap((x, i) => (i % 2 ? [] : [[x, flat[i + 1] ?? 0]]));
  }

  function newGame() {
    const sim = new Starwheel.Simulation({
      dt: 1 / 60,
      rigid: {},
      forces: [{ type: "uniform", acceleration: [0, -30] }],
      bounds: { min: [-2, -10], max: [96, 30] },
    });
    const box = (width = 1, height = 1) =>
      /** @type {const} */ ({ type: "box", size: [width, height] });
    /** A thin body whose top is at `y`. */
    const board = (x = 0, y = 0, width = 1) => ({ position: [x, y - 0.1], shape: box(width, 0.2) });

    const { radius, height } = PLAYER;
    const reach = height / 2 - radius;
    const player = sim.addBody({
      position: [0, height / 2],
      shape: { type: "capsule", from: [0, -reach], to: [0, reach], radius },
      mass: 30,
      character: { stepHeight: 0.3 },
    });
    for (const top of ISLANDS) {
      const ends = [top.at(-1), top[0]].map((end) => [end?.[0] ?? 0, -9]);
      sim.addBody({ shape: { type: "polygon", points: [...top, ...ends] }, fixed: true });
    }
    const ledges = LEDGES.map((ledge) =>
      sim.addBody({ ...board(...ledge), fixed: true, oneWay: [0, 1] }),
    );
    const lifts = LIFTS.map((stops) => {
      const id = sim.addBody({ ...board(...(stops[0] ?? []), 2.5), fixed: true, oneWay: [0, 1] });
      return { id, stops, trips: 0, leavesAt: 0 };
    });
    const crates = CRATES.map((position, i) => {
      const side = i === 0 ? 1.2 : 0.8;
      return sim.addBody({ position, shape: box(side, side), density: i === 0 ? 25 : 10 });
    });
    const seesaw = sim.addBody({ ...board(SEESAW.x, SEESAW.y, SEESAW.width), mass: 150 });
    const spring = { frequency: 0.5, dampingRatio: 0.4 };
    sim.addJoint({ type: "revolute", b: seesaw, limits: [-0.35, 0.35], spring });
    const sensor = { fixed: true, sensor: true };
    const coins = new Set(
      COINS.map((position) => sim.addBody({ ...sensor, position, radius: 0.3 })),
    );
    const flag = sim.addBody({ ...sensor, position: [FLAG.x, FLAG.y + 5], shape: box(0.2, 10) });

    say("#message", GOAL);
    return {
      ...{ sim, player, ledges, lifts, crates, seesaw, coins, flag },
      ...{ state: "playing", lives: PLAYER.lives, time: 0, island: 0, camera: { x: 6, y: 2 } },
      ...{ facing: 1, stoodAt: -1, askedAt: -1, holdsJump: false, isRising: false, droppedAt: -1 },
      sparks: /** @type {{ x: number, y: number, time: number, color: string }[]} */ ([]),
    };
  }

  function control(/** @type {Set<string>} */ keys, /** @type {number} */ seconds) {
    const { sim, player } = game;
    const { walk = 0, ground, velocity, ignore = [] } = sim.getBody(player);
    const direction = Number(keys.has("right")) - Number(keys.has("left"));
    const most = PLAYER.grip * seconds;
    const change = Math.min(Math.max(direction * PLAYER.speed - walk, -most), most);
    if (change) sim.setBody(player, { walk: walk + change });
    game.facing = direction || game.facing;

    if (ground && !game.isRising) game.stoodAt = sim.time;
    if (keys.has("jump") && !game.holdsJump) game.askedAt = sim.time;
    game.holdsJump = keys.has("jump");
    if (sim.time - Math.min(game.stoodAt, game.askedAt) < GRACE) {
      // The speed of a rising lift or of running uphill is added, so a jump always clears the ground.
      const lift = ground ? Math.max(velocity[1], 0) / 2 : 0;
      sim.setBody(player, { velocity: [velocity[0], PLAYER.jump + lift] });
      Object.assign(game, { stoodAt: -1, askedAt: -1, isRising: true });
    } else if (game.isRising && velocity[1] < 0.7 * PLAYER.jump && !game.holdsJump) {
      // Letting go early makes a lower jump.
      if (velocity[1] > 0) sim.setBody(player, { velocity: [velocity[0], velocity[1] / 2] });
      game.isRising = false;
    } else if (velocity[1] < 0.3 * PLAYER.jump) {
      game.isRising = false;
    }

    const ledge = game.ledges.find((id) => id === ground?.id);
    if (keys.has("drop") && ledge !== undefined) {
      sim.setBody(player, { ignore: [ledge] });
      game.droppedAt = sim.time;
    } else if (ignore.length > 0 && sim.time > game.droppedAt + 0.2) {
      sim.setBody(player, { ignore: [] });
    }
  }

  function runLifts() {
    for (const lift of game.lifts) {
      if (game.sim.time < lift.leavesAt) continue;
      const [x = 0, y = 0] = lift.stops[++lift.trips % 2] ?? [];
      game.sim.setBody(lift.id, { seek: { target: [x, y - 0.1], speed: 3 } });
      lift.leavesAt = Infinity;
    }
  }

  function burst(/** @type {number[]} */ [x = 0, y = 0], /** @type {string} */ color) {
    game.sparks = [...game.sparks.slice(-7), { x, y, time: game.sim.time, color }];
  }

  function end(/** @type {string} */ state, /** @type {string} */ message) {
    game.state = state;
    game.sim.setBody(game.player, { walk: 0 });
    say("#message", message);
  }

  function judge() {
    const { sim, player, coins } = game;
    for (const event of sim.events()) {
      const lift = event.type === "arrive" && game.lifts.find(({ id }) => id === event.a);
      if (lift) lift.leavesAt = sim.time + 0.8;
      // In a contact `a` is the older body, and the player is the oldest.
      if (event.type !== "contactBegin" || event.a !== player || game.state !== "playing") continue;
      if (coins.delete(event.b)) {
        burst(sim.getBody(event.b).position, "#ffd66b");
        sim.removeBody(event.b);
      } else if (event.b === game.flag) {
        burst([FLAG.x, FLAG.y + 2.5], "#8fdcb0");
        const count = coins.size === 0 ? "every coin" : `${COINS.length - coins.size} coins`;
        end("won", `You made it in ${game.time.toFixed(1)} s, with ${count}.`);
      }
    }

    // The cliff cannot be climbed without the first crate, so a sunken one comes back.
    for (const [i, id] of game.crates.entries()) {
      const [x = 0, y = 0] = CRATES[i] ?? [];
      if (sim.getBody(id).position[1] < -9)
        sim.setBody(id, { position: [x, y + 9], velocity: [0, 0] });
    }

    const { position, ground } = sim.getBody(player);
    // The islands were added straight after the player.
    if (ground?.id && ground.id <= ISLANDS.length) game.island = ground.id - 1;
    if (position[1] > WATER || game.state !== "playing") return;
    burst(position, "#8fc7ff");
    if (--game.lives === 0) return end("lost", "Game over: that was your last life.");
    const [x = 0, y = 0] = ISLANDS[game.island]?.[0] ?? [];
    sim.setBody(player, { position: [x + 1, y + 2], velocity: [0, 0], walk: 0 });
  }

  function fill(/** @type {string | CanvasGradient} */ color, /** @type {string} */ path) {
    pen.fillStyle = color;
    pen.fill(new Path2D(path));
  }

  function stroke(
    /** @type {string} */ color,
    /** @type {number} */ width,
    /** @type {string} */ path,
  ) {
    Object.assign(pen, {
      strokeStyle: color,
      lineWidth: width,
      lineCap: "round",
      lineJoin: "round",
    });
    pen.stroke(new Path2D(path));
  }

  /** The path of an ellipse. */
  const oval = (x = 0, y = 0, across = 1, up = across) =>
    `M${x - across} ${y} a${across} ${up} 0 0 0 ${2 * across} 0 a${across} ${up} 0 0 0 ${-2 * across} 0`;

  /** The path under a wave that spans the picture about `x`. */
  function wave(/** @type {number} */ x, /** @type {(x: number) => number} */ height) {
    const places = Array.from({ length: 73 }, (_, i) => Math.round(x) + (i - 36) / 4);
    return `M${x - 9} -20 ${places.map((at) => `L${at} ${height(at)}`).join(" ")} V-20`;
  }

  /** Sets the pen to metres, for a layer that moves by this `share` of the camera's travel. */
  function lookAt(share = 1) {
    const [scale, { x, y }] = [canvas.width / VIEW_WIDTH, game.camera];
    const [left, top] = [
      canvas.width / 2 - share * x * scale,
      canvas.height / 2 + share * y * scale,
    ];
    pen.setTransform(scale, 0, 0, -scale, left, top);
  }

  function drawSky() {
    lookAt(0);
    const sky = pen.createLinearGradient(0, 6, 0, -4);
    for (const [i, color] of ["#0b1030", "#2b2a62", "#8a4f7d"].entries())
      sky.addColorStop(i / 2, color);
    fill(sky, "M-9 -7 h18 v14 h-18");
    const star = (/** @type {number} */ i) =>
      oval(8 * Math.sin(i * i), 3 + 3 * Math.sin(i * 7.3), 0.015 + 0.008 * (i % 3));
    fill("#dfe4f2", Array.from({ length: 60 }, (_, i) => star(i)).join(""));
    fill("#c5cdf514", oval(5, 3.8, 1.2));
    fill("#8f97c9", oval(5, 3.8, 0.7));
    for (const [share, color] of /** @type {const} */ ([
      [0.15, "#3a3168"],
      [0.35, "#262452"],
    ])) {
      lookAt(share);
      const ridge = (/** @type {number} */ x) =>
        0.8 - 6 * share + Math.sin(0.5 * x + 20 * share) + 0.4 * Math.sin(1.3 * x);
      fill(color, wave(share * game.camera.x, ridge));
    }
  }

  function drawPlayer() {
    const { walk = 0, ground, position } = game.sim.getBody(game.player);
    const swing = ground ? (0.2 * walk * Math.sin(3 * position[0])) / PLAYER.speed : 0.15;
    stroke("#c9d1ea", 0.14, `M-.12 -.2 L${-0.12 - swing} -.48 M.12 -.2 L${0.12 + swing} -.48`);
    pen.scale(game.facing, 1);
    pen.rotate(-0.015 * Math.abs(walk));
    stroke("#c9d1ea", 0.04, "M0 .5 l-.08 .22");
    fill("#ffd66b", oval(-0.08, 0.74, 0.06));
    stroke("#ff7a59", 0.68, "M0 .02 V.2");
    stroke("#1a1f3d", 0.26, "M.02 .24 h.18");
    fill("#9ff3ff", oval(0.04, 0.24, 0.045, 0.065) + oval(0.2, 0.24, 0.045, 0.065));
  }

  function draw(/** @type {number} */ seconds) {
    const { sim, camera } = game;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(0.75 * width);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const ids = sim.ids();
    const [places, angles] = [sim.interpolatedPositions(), sim.interpolatedOrientations()];
    /** Runs `paint` in a body's own frame. */
    const on = (/** @type {number} */ id, /** @type {() => void} */ paint) => {
      const row = ids.indexOf(id);
      pen.save();
      pen.translate(places[2 * row] ?? 0, places[2 * row + 1] ?? 0);
      pen.rotate(angles[row] ?? 0);
      paint();
      pen.restore();
    };
    // The player is never removed, so it stays first in the buffers.
    const [x = 0, y = 0] = places;
    const ease = 1 - Math.exp(-4 * seconds);
    camera.x += ease * (Math.min(Math.max(x + 2 * game.facing, 6), 88) - camera.x);
    camera.y += ease * (Math.max(y + 0.5, 2) - camera.y);

    drawSky();
    lookAt();
    for (const top of ISLANDS) {
      const line = top.join(" ");
      fill("#171a36", `M${line} V-9 H${top[0]?.[0]}`);
      pen.save();
      pen.clip(new Path2D(`M${line} V-9 H${top[0]?.[0]}`));
      stroke("#21264a", 1.3, `M${line}`);
      stroke("#4fbf93", 0.36, `M${line}`);
      pen.restore();
    }
    for (const [x = 0, y = 0, width = 0] of LEDGES) {
      stroke("#b9a2f5", 0.2, `M${x - width / 2 + 0.1} ${y - 0.1} h${width - 0.2}`);
    }
    for (const { id, stops } of game.lifts) {
      stroke("#8fc7ff30", 0.06, `M${stops.map(([x, y]) => [x, y - 0.1]).join(" ")}`);
      on(id, () => {
        fill("#3d5c94", "M-.9 0 l.3 -.3 h1.2 l.3 .3");
        stroke("#8fc7ff", 0.2, "M-1.15 0 h2.3");
      });
    }
    fill("#21264a", `M${SEESAW.x} ${SEESAW.y} l.7 -10 h-1.4`);
    on(game.seesaw, () => {
      stroke("#d9a066", 0.2, `M${0.1 - SEESAW.width / 2} 0 h${SEESAW.width - 0.2}`);
      fill("#5c3d22", oval(0, 0, 0.07));
    });
    for (const [i, id] of game.crates.entries()) {
      on(id, () => {
        pen.scale(i === 0 ? 0.6 : 0.4, i === 0 ? 0.6 : 0.4);
        fill("#8a5a33", "M-1 -1 h2 v2 h-2");
        stroke("#d9a066", 0.2, "M-.9 -.9 h1.8 v1.8 h-1.8 Z l1.8 1.8 m-1.8 0 l1.8 -1.8");
      });
    }
    for (const id of game.coins) {
      on(id, () => {
        fill("#ffd66b22", oval(0, 0, 0.4));
        fill("#ffd66b", oval(0, 0, 0.05 + 0.2 * Math.abs(Math.cos(3 * sim.time + id)), 0.25));
      });
    }
    const flutter = 0.15 * Math.sin(5 * sim.time);
    fill("#ff6ad5", `M${FLAG.x} ${FLAG.y + 3} q.7 ${flutter} 1.4 -.45 q-.7 ${flutter} -1.4 -.45`);
    stroke("#dfe4f2", 0.1, `M${FLAG.x} ${FLAG.y} v3`);
    on(game.player, drawPlayer);
    fill(
      "#2a5fb0c0",
      wave(camera.x, (x) => WATER + 0.6 + 0.08 * Math.sin(2 * (x + sim.time))),
    );
    for (const { x, y, time, color } of game.sparks) {
      const age = (sim.time - time) / 0.5;
      const dot = (/** @type {number} */ i) =>
        oval(
          x + 1.2 * age * Math.cos(0.7 * i),
          y + 1.2 * age * Math.sin(0.7 * i),
          0.12 * (1 - age),
        );
      if (age < 1) fill(color, Array.from({ length: 9 }, (_, i) => dot(i)).join(""));
    }
  }

  everyFrame((seconds) => {
    const keys = pressed();
    if (keys.has("restart")) {
      game.sim.dispose();
      game = newGame();
    }
    if (game.state === "playing") {
      control(keys, seconds);
      // The clock starts with the first move.
      if (game.time > 0 || (keys.size > 0 && !keys.has("restart"))) game.time += seconds;
    }
    runLifts();
    game.sim.advance(seconds);
    judge();
    draw(seconds);
    say("#coins", String(COINS.length - game.coins.size));
    say("#total", String(COINS.length));
    say("#lives", String(game.lives));
    say("#time", game.time.toFixed(1));
  });
});
