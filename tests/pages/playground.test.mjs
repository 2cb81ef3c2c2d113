// Playing in the playground: the gallery, time, sliders, the camera and the hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, chromiumForTests, fileUrl, phone } from "../support/browser.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import { middleOf, misfits, smallPhone, touchScreen } from "../support/play.mjs";
import {
  copied,
  DESKTOP,
  drag,
  openPlayground,
  PAIR,
  presentScene,
  redBall,
  showTab,
} from "../support/playground.mjs";
import { untilLit } from "../support/post.mjs";

const browser = await chromiumForTests();

const shifted = ([x, y], dx, dy) => [x + dx, y + dy];
/** CSS pixels to a unit of length, in a view that is 16 wide. */
const unitOf = async (page) => (await page.locator("#view").boundingBox()).width / 16;

/** Whether a body of a preset crosses a fiftieth of its view in ten seconds at `speed`. */
function movesVisibly(name, speed) {
  const sim = Simulation.preset(name, name === "classic" ? {} : { count: 2000 });
  const { width, timeScale = sim.dt / 0.025 } = sim.view;
  const start = sim.positions();
  const hasMoved = () => sim.positions().some((x, i) => Math.abs(x - start[i]) > width / 50);
  while (sim.count > 0 && !hasMoved() && sim.time < 10 * speed * timeScale) sim.step(10);
  return sim.count === 0 || hasMoved();
}

test("the gallery describes every preset, and each opens at a speed that shows motion", async (t) => {
  const { page, errors } = await openPlayground(t, browser, PAIR);
  await showTab(page, "scenes");
  await untilLit(page, "#gallery canvas", 0.01);
  for (const name of Simulation.presets()) {
    const card = page.locator(`#gallery [value="${name}"]`);
    assert.ok((await card.textContent()).includes(Simulation.describePreset(name)), name);
    await card.click();
    await page.click("#step");
    assert.equal(await card.getAttribute("aria-current"), "true");
    assert.doesNotMatch(await page.textContent("#energy"), /t = 0$/, name);
    assert.ok(movesVisibly(name, Number(await page.inputValue("#speed"))), name);
    assert.deepEqual(await page.locator("#notice.fault").allTextContents(), [], name);
  }
  assert.deepEqual(errors, []);
});

test("Step takes one step, Play runs, and the plots read the true energy", async (t) => {
  const scene = { dt: 0.5, bodies: [{ velocity: [3, 4], mass: 2 }] };
  const { page } = await openPlayground(t, browser, scene);
  await page.click("#step");
  await page.click("#step");
  assert.equal(await page.textContent("#energy"), "25 at t = 1");
  assert.deepEqual((await presentScene(page)).bodies[0].position, [3, 4]);
  await page.click("#pause");
  await page.waitForFunction(() => !document.querySelector("#energy").textContent.endsWith("= 1"));
  assert.match(await page.textContent("#timing"), /^[\d.e-]+ · 1 body$/);
  await page.click("#pause");
  await page.click("#restart");
  assert.equal(await page.textContent("#energy"), "25 at t = 0");
});

test("a slider changes its force, also after a restart", async (t) => {
  const { page } = await openPlayground(t, browser, { ...PAIR, dt: 1 });
  await showTab(page, "tune");
  await page.getByLabel("acceleration y").fill("-0.5");
  const { x, y, width, height } = await page.locator(".lil-slider").first().boundingBox();
  await drag(page, [x + width / 2, y + height / 2], [x + width + 20, y]);
  await page.click("#restart");
  await page.click("#step");
  assert.deepEqual((await presentScene(page)).bodies[0].velocity, [1, -0.5]);
});

test("many springs share their sliders", async (t) => {
  const spring = (stiffness) => ({ type: "spring", a: 0, b: 1, length: 1, stiffness });
  const { page } = await openPlayground(t, browser, {
    ...PAIR,
    forces: [1, 2, 3, 4, 5].map(spring),
  });
  await showTab(page, "tune");
  await page.getByLabel("stiffness ×").fill("2");
  const { forces } = await presentScene(page);
  assert.deepEqual(
    forces.map(({ stiffness }) => stiffness),
    [2, 4, 6, 8, 10],
  );
});

test("a scene that runs away pauses, and says why", async (t) => {
  const forces = [{ type: "spring", a: 0, b: 1, length: 1, stiffness: 1e30 }];
  const { page, errors } = await openPlayground(t, browser, { ...PAIR, forces });
  await page.click("#pause");
  await page.waitForSelector("#notice.fault");
  assert.match(await page.textContent("#notice"), /body|bodies/);
  assert.equal(await page.textContent("#pause"), "Play");
  assert.deepEqual(errors, []);
});

test("the picture follows a pan, and zooms about the pointer", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const start = await redBall(page);
  const empty = shifted(start.centre, 100, 100);
  await drag(page, empty, shifted(empty, -60, 30));
  const panned = await redBall(page);
  assertNear(panned.centre, shifted(start.centre, -60, 30), 1);

  await page.mouse.move(...panned.centre);
  await page.mouse.wheel(0, -200);
  await page.waitForTimeout(100);
  const zoomed = await redBall(page);
  assertNear(zoomed.centre, panned.centre, 1);
  assert.ok(zoomed.radius > 1.3 * start.radius);

  await page.click("#refit");
  assert.deepEqual(await redBall(page), start);
});

test("in a tilted picture a body lands under the pointer, and Refit undoes the tilt", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await showTab(page, "tune");
  await page.getByLabel("tilt").fill("60");
  await page.getByLabel("roll").fill("90");
  const [{ centre }, unit] = [await redBall(page), await unitOf(page)];
  // The scene's y now points left, at half its length.
  await drag(page, centre, shifted(centre, -unit, unit));
  await page.click("#refit");
  assert.equal(await page.getByLabel("tilt").inputValue(), "0");
  assertNear((await presentScene(page)).bodies[0].position, [1, 3], 0.05);
});

test("in 3D the side that faces the visitor follows a drag", async (t) => {
  const bodies = [{ position: [0, -3, 0], radius: 0.5, color: "#f00" }];
  const view = { center: [0, 0, 0], width: 16, azimuth: 0, elevation: 0 };
  const { page } = await openPlayground(t, browser, { dimensions: 3, bodies, view });
  const middle = await middleOf(page, "#view");
  await drag(page, shifted(middle, -200, 0), shifted(middle, -120, 60));
  const [x, y] = (await redBall(page)).centre;
  assert.ok(x > middle[0] + 30 && y > middle[1] + 20, `${[x, y]} against ${middle}`);
  assert.deepEqual((await presentScene(page)).bodies[0].position, [0, -3, 0]);
});

for (const deviceScaleFactor of [1, 1.5]) {
  test(`at pixel ratio ${deviceScaleFactor} a dragged body lands under the pointer`, async (t) => {
    const { page } = await openPlayground(t, browser, PAIR, { ...DESKTOP, deviceScaleFactor });
    const [{ centre }, unit] = [await redBall(page), await unitOf(page)];
    await drag(page, centre, shifted(centre, -3 * unit, 2 * unit));
    const [red, blue] = (await presentScene(page)).bodies;
    assertNear(red.position, [-1, -1], 0.03);
    assert.deepEqual([red.fixed, blue.position], [undefined, [-4, -2]]);
  });
}

test("a body is thrown at the speed of the hand", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const [{ centre }, unit] = [await redBall(page), await unitOf(page)];
  await page.click("#pause");
  // The events carry their own times, so the hand's speed does not depend on this machine's.
  const devtools = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const send = (type, seconds) => {
    const [x, y] = shifted(centre, -5 * unit * seconds, 0);
    const event = { type, x, y, button: "left", buttons: 1, timestamp: start + seconds };
    return devtools.send("Input.dispatchMouseEvent", event);
  };
  await send("mousePressed", 0);
  for (let i = 1; i <= 6; i++) await send("mouseMoved", 0.04 * i);
  await send("mouseReleased", 0.24);
  await page.click("#pause");
  assertNear((await presentScene(page)).bodies[0].velocity, [-5, 0], 0.2);
});

test("a drag that is released outside the picture ends, with the body inside the walls", async (t) => {
  const bounds = { min: [-6, -4], max: [6, 4] };
  const { page } = await openPlayground(t, browser, { ...PAIR, bounds });
  const { centre } = await redBall(page);
  await drag(page, centre, [990, centre[1]]);
  await page.mouse.move(100, 300, { steps: 2 });
  const [red] = (await presentScene(page)).bodies;
  assertNear(red.position, [5.5, 1], 0.03);
  assert.equal(red.fixed, undefined);
});

test("the keyboard pans, zooms, steps and moves a body", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const [start, unit] = [await redBall(page), await unitOf(page)];
  await page.focus("#view");
  await page.keyboard.press("ArrowRight");
  assertNear((await redBall(page)).centre, shifted(start.centre, -24, 0), 1);
  await page.keyboard.press("+");
  assertNear([(await redBall(page)).radius], [1.25 * start.radius], 1);
  await page.keyboard.press("0");
  await redBall(page);
  for (const key of ["Enter", "ArrowUp", "Enter", "."]) await page.keyboard.press(key);
  const { time, bodies } = await presentScene(page);
  assertNear([time, ...bodies[0].position], [0.025, 2, 1 + 24 / unit], 1e-3);
});

test("a body that is not draggable stays, and the keys pass over it", async (t) => {
  const bodies = [{ ...PAIR.bodies[0], draggable: false }, PAIR.bodies[1]];
  const { page } = await openPlayground(t, browser, { ...PAIR, bodies });
  const [{ centre }, unit] = [await redBall(page), await unitOf(page)];
  await drag(page, centre, shifted(centre, -40, 0));
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  const positions = (await presentScene(page)).bodies.flatMap(({ position }) => position);
  assertNear(positions, [2, 1, -4, -2 + 24 / unit], 1e-3);
});

test("a force's sliders are titled with its name, as text", async (t) => {
  const forces = [{ ...PAIR.forces[0], name: "<b>wind</b>" }];
  const { page } = await openPlayground(t, browser, { ...PAIR, forces });
  assert.equal(await page.getByRole("button", { name: "<b>wind</b>" }).count(), 1);
});

test("on a phone one finger drags a body, and two pinch", async (t) => {
  const { page, errors } = await openPlayground(t, browser, PAIR, phone);
  const touch = await touchScreen(page);
  const [start, middle] = [await redBall(page), await middleOf(page, "#view")];
  await touch(start.centre);
  await touch(middle);
  await touch();
  assertNear((await redBall(page)).centre, middle, 1.5);

  const apart = (reach) => [shifted(middle, -reach, 0), shifted(middle, reach, 0)];
  for (const reach of [60, 90, 120]) await touch(...apart(reach));
  await touch();
  const pinched = await redBall(page);
  assertNear([...pinched.centre, pinched.radius], [...middle, 2 * start.radius], 1.5);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), phone.viewport.width);
  assert.deepEqual(errors, []);
});

test("no panel has a serious accessibility fault", async (t) => {
  const { page } = await openPlayground(t, browser, "#preset=dipole", {
    ...phone,
    deviceScaleFactor: 1,
  });
  for (const tab of ["scenes", "tune", "plots", "edit", "share"]) {
    await showTab(page, tab);
    assert.deepEqual(await accessibilityFaults(page), [], tab);
  }
});

test("a click is the new target of a body that seeks", async (t) => {
  const bodies = [{ ...PAIR.bodies[0], seek: { target: [5, 1], speed: 1000 } }];
  const { page } = await openPlayground(t, browser, { ...PAIR, bodies });
  await page.mouse.click(...(await middleOf(page, "#view")));
  await page.click("#step");
  assertNear((await presentScene(page)).bodies[0].position, [0, 0], 0.03);
});

test("Classic opens at 100×, restarts at a second click, and is not left paused", async (t) => {
  const options = { ...DESKTOP, reducedMotion: "no-preference" };
  const { page } = await openPlayground(t, browser, "#preset=cradle", options);
  await page.click("#pause");
  await page.click('#gallery [value="classic"]');
  assert.deepEqual(
    [await page.inputValue("#speed"), await page.textContent("#pause")],
    ["100", "Pause"],
  );
  await page.click("#step");
  const reading = await page.$eval('#gallery [value="classic"]', (card) => {
    card.click();
    return document.querySelector("#energy").textContent;
  });
  assert.match(reading, /t = 0$/);
});

test("a preset whose bodies have left the picture starts again, also in embed.html", async (t) => {
  const { page } = await openPlayground(t, browser, "#preset=dipole&speed=1000");
  await page.click("#pause");
  await page.locator("#notice").filter({ hasText: "started again" }).waitFor();
  await page.goto(fileUrl("embed.html?preset=three-body&speed=100"));
  const lastTime = await page.locator("starwheel-sim").evaluate(async (element) => {
    await element.ready;
    element.play();
    let time = 0;
    element.addEventListener("frame", () => (time = element.time));
    return new Promise((resolve) => element.addEventListener("load", () => resolve(time)));
  });
  // Burrau's three bodies part at about t = 60.
  assert.ok(lastTime > 60, `it started again at t = ${lastTime}`);
});

test("a number field reads a comma, goes past the slider's end, and says what it refuses", async (t) => {
  const forces = [{ type: "damping", rate: 1 }];
  const { page } = await openPlayground(t, browser, { ...PAIR, forces });
  const cases = [
    ["0,5", 0.5, /^$/],
    ["70", 70, /^$/],
    ["-3", 70, /^rate stays at 70: .*rate/],
    ["3x", 70, /"3x" is not a number/],
    ["1,234", 70, /1234 or 1\.234/],
    ["0", 0, /^$/],
  ];
  for (const [text, value, message] of cases) {
    await showTab(page, "tune");
    await page.getByLabel("rate").fill(text);
    await page.keyboard.press("Enter");
    assert.match((await page.locator("#notice.fault").allTextContents()).join(), message);
    assert.equal(await page.getByLabel("rate").inputValue(), `${value}`);
    assert.equal((await presentScene(page)).forces[0].rate, value, text);
  }
});

test("a softening that takes a galaxy off the mesh gets a warning, until it is raised", async (t) => {
  const { page } = await openPlayground(t, browser, "#preset=galaxy&count=20000");
  await page.click("#step");
  await showTab(page, "tune");
  await page.getByLabel("softening").first().fill("0.001");
  await page.click("#step");
  assert.match(await page.textContent("#notice.warning"), /A step takes .* Raise the softening/);
  await page.getByLabel("softening").first().fill("0.17");
  await page.click("#pause");
  await page.waitForSelector("#notice.warning", { state: "detached" });
});

for (const [width, height] of [
  [320, 568],
  [568, 320],
]) {
  test(`at ${width} × ${height} the buttons fit, and "Copied" is on screen`, async (t) => {
    const { page } = await openPlayground(t, browser, PAIR, smallPhone(width, height));
    await showTab(page, "edit");
    assert.deepEqual(
      await misfits(page, "header a, #transport > *, #tabs label, #edit button"),
      [],
    );
    await copied(page, "link");
    assert.deepEqual(await misfits(page, "#copied p"), []);
  });
}

test("a scene with no view is fitted so that its outer planet stays in the picture", async (t) => {
  const planet = (distance, color) => {
    const motion = { position: [distance, 0], velocity: [0, distance ** -0.5] };
    return { ...motion, mass: 1e-6, radius: 0.2, color };
  };
  const bodies = [{ radius: 0.3 }, planet(2, "#00f"), planet(4, "#f00")];
  // Each step is a quarter of the outer orbit.
  const scene = { dt: 4 * Math.PI, integrator: "adaptive", forces: [{ type: "gravity" }], bodies };
  const { page } = await openPlayground(t, browser, scene);
  const { radius } = await redBall(page);
  for (let quarter = 1; quarter < 4; quarter++) {
    await page.click("#step");
    assertNear([(await redBall(page)).radius], [radius], 0.3, `after ${quarter} quarters`);
  }
  assert.ok(radius > 3);
});
