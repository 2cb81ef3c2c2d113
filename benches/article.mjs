// The classic scene's rules in plain JavaScript, the way "The simplest physics engine" goes about
// it: an array of objects, and every ordered pair. It is the reference for the `classic` preset,
// and one step of 1,000 stars is the yardstick of every benchmark. Do not make it faster.

const GRAVITY = 1;
const DT = 0.02;
const LEAST_DISTANCE_SQUARED = 0.1;

/** Stars of mass 1 at rest, at the flat `positions` [x0, y0, x1, y1, …]. */
export function starsAt(positions) {
  return Array.from({ length: positions.length / 2 }, (_, index) => ({
    x: positions[2 * index],
    y: positions[2 * index + 1],
    vx: 0,
    vy: 0,
    mass: 1,
  }));
}

/** `count` stars at rest, scattered over a canvas. */
export function scatterStars(count, width = 800, height = 600) {
  const coordinate = (_, index) => Math.random() * (index % 2 ? height : width);
  return starsAt(Array.from({ length: 2 * count }, coordinate));
}

/** Kicks every star by the pull of every other, then moves them all. */
export function stepStars(stars) {
  for (let i = 0; i < stars.length; i++) {
    for (let j = 0; j < stars.length; j++) {
      if (i === j) continue;
      const dx = stars[j].x - stars[i].x;
      const dy = stars[j].y - stars[i].y;
      let squared = dx * dx + dy * dy;
      if (squared < LEAST_DISTANCE_SQUARED) squared = LEAST_DISTANCE_SQUARED;
      const pull = (GRAVITY * stars[j].mass) / squared;
      const distance = Math.sqrt(squared);
      stars[i].vx += ((pull * dx) / distance) * DT;
      stars[i].vy += ((pull * dy) / distance) * DT;
    }
  }
  for (let i = 0; i < stars.length; i++) {
    stars[i].x += stars[i].vx * DT;
    stars[i].y += stars[i].vy * DT;
  }
}
