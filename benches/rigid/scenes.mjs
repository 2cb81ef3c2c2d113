// Four scenes of bodies that turn, in terms that every engine can build.
//
// A body is {x, y, shape}, and if nothing moves it also {fixed, spin}. A shape is a `radius`, a
// `box` of half sizes, a `capsule` of half length and radius, or the `points` of a convex polygon.
// A fixed body has `boxes` instead, each [x, y, halfX, halfY]. A hinge is {a, b, x, y}.
// `quality` takes the bodies' {x, y, angle, vx, vy}, and less is better.

const range = (count) => Array.from({ length: count }, (_, index) => index);
const grid = (rows, columns) => range(rows).flatMap((y) => range(columns).map((x) => [x, y]));
const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const fixed = (boxes, spin = 0) => ({ x: 0, y: 0, fixed: true, spin, boxes });

function pyramid(rows = 80) {
  const boxes = range(rows).flatMap((row) =>
    range(rows - row).map((at) => ({
      x: at + (row - rows + 1) / 2,
      y: row + 0.5,
      shape: { box: [0.5, 0.5] },
    })),
  );
  return {
    bodies: [...boxes, fixed([[0, -1, 100, 1]])],
    measure: "the largest shift of a box",
    quality: (now) => greatest(boxes.map(({ x, y }, i) => Math.hypot(now[i].x - x, now[i].y - y))),
  };
}

function tumbler() {
  const boxes = grid(45, 45).map(([x, y]) => ({
    x: 0.4 * (x - 22),
    y: 0.4 * (y - 22),
    shape: { box: [0.125, 0.125] },
  }));
  const sides = [-10, 10].flatMap((at) => [
    [at, 0, 0.5, 10.5],
    [0, at, 10.5, 0.5],
  ]);
  const quality = (now) => {
    const [cos, sin] = [Math.cos(now.at(-1).angle), Math.sin(now.at(-1).angle)];
    const isInside = ({ x, y }) =>
      Math.abs(cos * x + sin * y) < 10 && Math.abs(cos * y - sin * x) < 10;
    return now.filter((body) => !isInside(body)).length;
  };
  return { bodies: [...boxes, fixed(sides, 0.4)], measure: "boxes escaped", quality };
}

function heap(seed = 0) {
  const corner = (index) => [Math.cos, Math.sin].map((of) => 0.5 * of(0.4 * Math.PI * index));
  const shapes = [
    { radius: 0.5 },
    { box: [0.45, 0.45] },
    { capsule: [0.25, 0.25] },
    { points: range(5).map(corner) },
  ];
  const pieces = grid(40, 100).map(([x, y], index) => ({
    x: 1.15 * (x - 49.5) + 0.05 * Math.sin(index * index + seed),
    y: 1.15 * y + 1,
    shape: shapes[(x + 3 * y) % 4],
  }));
  const bin = fixed([
    [0, -1, 62, 1],
    [-61, 50, 1, 50],
    [61, 50, 1, 50],
  ]);
  const quality = (now) =>
    Math.sqrt(now.reduce((sum, { vx, vy }) => sum + vx * vx + vy * vy, 0) / pieces.length);
  return { bodies: [...pieces, bin], measure: "rms speed", quality };
}

function net(side = 60) {
  const places = grid(side, side);
  const bodies = places.map(([x, y]) => ({
    x,
    y: -y,
    shape: { radius: 0.4 },
    fixed: y === 0 && x % 10 === 0,
  }));
  const hinges = places.flatMap(([x, y], b) => [
    ...(x > 0 ? [{ a: b - 1, b, x: x - 0.5, y: -y }] : []),
    ...(y > 0 ? [{ a: b - side, b, x, y: 0.5 - y }] : []),
  ]);
  const gap = (now, hinge) => {
    const [a, b] = [hinge.a, hinge.b].map((index) => {
      const [dx, dy] = [hinge.x - bodies[index].x, hinge.y - bodies[index].y];
      const [cos, sin] = [Math.cos(now[index].angle), Math.sin(now[index].angle)];
      return [now[index].x + cos * dx - sin * dy, now[index].y + sin * dx + cos * dy];
    });
    return Math.hypot(a[0] - b[0], a[1] - b[1]);
  };
  const quality = (now) => greatest(hinges.map((hinge) => gap(now, hinge)));
  return { bodies, hinges, measure: "the widest gap in a joint", quality };
}

export const SCENES = { pyramid, tumbler, heap, net };
