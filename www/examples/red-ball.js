// Red Ball: click, and it goes there. `seek` does the steering, and stops exactly on the spot.

startGame((canvas) => {
  const [WIDTH, HEIGHT, RADIUS, SPEED] = [16, 12, 0.6, 10];
  const HELP = "Click or tap, and it goes there. The arrow keys work too.";
  const renderer = new Starwheel.Renderer(canvas);
  const pressed = watchControls();
  let { sim, ball } = newTable();

  function newTable() {
    const sim = new Starwheel.Simulation({
      dt: 1 / 120,
      // The table is seen from above, so there is no gravity, only friction with the cloth.
      forces: [{ type: "ground", deceleration: 5 }],
      bounds: { min: [0, 0], max: [WIDTH, HEIGHT] },
      collisions: { restitution: 0.9 },
      view: { center: [WIDTH / 2, HEIGHT / 2], width: WIDTH, background: "#0b1422" },
    });
    const ball = sim.addBody({ position: [3, 6], radius: RADIUS, mass: 20, color: "#ff3b3b" });

    // A triangle of marbles to knock about.
    for (let row = 0; row < 5; row++) {
      for (let place = 0; place <= row; place++) {
        const position = [10 + 0.62 * row, 6 + 0.7 * (place - row / 2)];
        sim.addBody({ position, radius: 0.33, color: row % 2 ? "#9db8ff" : "#dfe4f2" });
      }
    }
    say("#message", HELP);
    return { sim, ball };
  }

  /** Sends the ball as near to a point as the walls allow. */
  function sendTo(/** @type {Starwheel.Point} */ [x, y]) {
    const inside = (/** @type {number} */ value, /** @type {number} */ size) =>
      Math.min(Math.max(value, RADIUS), size - RADIUS);
    sim.setBody(ball, { seek: { target: [inside(x, WIDTH), inside(y, HEIGHT)], speed: SPEED } });
    say("#message", "On its way…");
  }

  canvas.onpointerdown = canvas.onpointermove = ({ buttons, clientX, clientY }) => {
    if (buttons === 1) sendTo(renderer.toWorld(clientX, clientY));
  };

  addEventListener("keydown", (event) => {
    const quarter = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"].indexOf(event.key);
    if (quarter < 0 || event.altKey) return;
    event.preventDefault();
    const [dx, dy] = Starwheel.math.fromPolar(1, Starwheel.math.radians(90 * quarter));
    const { seek, position } = sim.getBody(ball);
    const [x = 0, y = 0] = seek?.target ?? position;
    sendTo([x + dx, y + dy]);
  });

  everyFrame((seconds) => {
    if (pressed().has("restart")) {
      sim.dispose();
      ({ sim, ball } = newTable());
    }
    sim.advance(seconds, { maxSteps: 12 });
    for (const { type, point } of sim.events()) {
      if (type === "arrive")
        say("#message", `Arrived at ${point.map((x) => x.toFixed(1)).join(", ")}`);
    }
    renderer.draw(sim);

    const [x, y] = sim.getBody(ball).seek?.target ?? [];
    if (x === undefined || y === undefined) return;
    const pen = worldPen(canvas, renderer);
    Object.assign(pen, { strokeStyle: "#ff8080", lineWidth: 0.04 });
    pen.beginPath();
    pen.arc(x, y, RADIUS, 0, 2 * Math.PI);
    pen.stroke();
  });
});
