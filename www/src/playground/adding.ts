// The bar that adds a body or a force to the scene, with numbers that suit its size and pace.
import type { Body, Force, Scene } from "starwheel";
import { timeScaleOf } from "../pacer.js";
import { find } from "../page.js";
import { type Editor, TOO_MANY } from "./editor.js";
import { complain, notify } from "./notice.js";
import type { Player } from "./player.js";

/** Successive multiples of it spread new bodies evenly around a circle. */
const GOLDEN_ANGLE = 2.39996;

interface Scale {
  center: number[];
  /** A quarter of the picture's shorter side. */
  length: number;
  /** The simulated time to a second on screen. */
  time: number;
}

function round(value: number, figures = 1): number {
  return Number(value.toPrecision(figures));
}

function scaleOf({ renderer, canvas, sim }: Player): Scale {
  const { center, width } = renderer.camera;
  const side = width * Math.min(1, canvas.clientHeight / canvas.clientWidth);
  return { center: center.map((x) => round(x, 6)), length: side / 4, time: timeScaleOf(sim) };
}

/** Under gravity it circles the heaviest body. Otherwise it is at rest, near the middle. */
function newBody({ bodies = [], forces = [] }: Scene, { center, length }: Scale): Body {
  const gravity = forces.find((force) => force.type === "gravity");
  const heaviest = bodies.toSorted((a, b) => (b.mass ?? 1) - (a.mass ?? 1))[0];
  const angle = GOLDEN_ANGLE * bodies.length;
  const distance = length * (0.6 + 1.1 * ((0.37 * bodies.length) % 1));
  const offset = (from: ArrayLike<number> | undefined, size: number, bearing: number) => {
    const step = [size * Math.cos(bearing), size * Math.sin(bearing)];
    return center.map((_, axis) => round((from?.[axis] ?? 0) + (step[axis] ?? 0), 4));
  };
  const look = { radius: round(length / 20), color: "#8fdcb0" };
  if (!gravity || !heaviest) {
    return { position: offset(center, distance, angle), mass: bodies.at(-1)?.mass ?? 1, ...look };
  }
  const { mass = 1, position, velocity } = heaviest;
  const speed = Math.sqrt((Math.abs(gravity.constant ?? 1) * mass) / distance);
  return {
    position: offset(position, distance, angle),
    velocity: offset(velocity, speed, angle + Math.PI / 2),
    mass: round(mass / 1000),
    ...look,
  };
}

function newForce(type: string, { bodies = [] }: Scene, { center, length, time }: Scale): Force {
  const acceleration = length / time ** 2;
  const [a, b] = [Math.max(bodies.length - 2, 0), Math.max(bodies.length - 1, 1)];
  const mass = Math.min(bodies[a]?.mass ?? 1, bodies[b]?.mass ?? 1);
  const up = (size: number) => center.map((_, axis) => (axis === center.length - 1 ? size : 0));
  const softening = round(length / 10);
  const keys: Record<string, object | undefined> = {
    gravity: { constant: 1, softening },
    uniform: { acceleration: up(-round(acceleration)) },
    attractor: { position: center, strength: round(acceleration * length ** 2), softening },
    halo: { position: center, speed: round(length / time), coreRadius: round(length / 2) },
    electric: { constant: 1, softening },
    magnetic: { field: center.length === 3 ? up(1) : 1 },
    drag: { coefficient: round(0.2 / length) },
    damping: { rate: round(0.3 / time) },
    ground: { deceleration: round(acceleration / 4) },
    spring: {
      a: bodies[a]?.id ?? a,
      b: bodies[b]?.id ?? b,
      length: round(length),
      stiffness: round((10 * mass) / time ** 2),
    },
  };
  return { type, ...keys[type] } as Force;
}

function add(kind: string, player: Player, editor: Editor): void {
  if (!editor.runIfEdited()) return;
  const { session } = player;
  const scene =
    session.movedByHand && session.isListable ? player.presentScene() : session.beginning();
  if (!scene) throw new Error(TOO_MANY);
  const [{ bodies = [], forces = [] }, scale] = [scene, scaleOf(player)];
  editor.runScene(
    kind === "body"
      ? { ...scene, bodies: [...bodies, newBody(scene, scale)] }
      : { ...scene, forces: [...forces, newForce(kind, scene, scale)] },
  );
  if (kind === "body") notify("Added a green body. Drag it, or change it under Edit.");
  const needsCharge = kind === "electric" || kind === "magnetic";
  if (needsCharge) notify('It acts on bodies that have a "charge". Give them one under Edit.');
}

export function connectAdding(player: Player, editor: Editor): void {
  const bar = find("#add");
  find("#add button").onclick = () => {
    try {
      add(find<HTMLSelectElement>("#add select").value, player, editor);
    } catch (error) {
      complain(error, "That cannot be added");
    }
  };
  // One bar serves both panels.
  find("#tabs").addEventListener("change", ({ target }) => {
    find((target as HTMLInputElement).value === "edit" ? "#edit" : "#tune").prepend(bar);
  });
}
