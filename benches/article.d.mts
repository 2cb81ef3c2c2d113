export interface Star {
  x: number;
  y: number;
  vx: number;
  vy: number;
  mass: number;
}

export function starsAt(positions: ArrayLike<number>): Star[];
export function scatterStars(count: number, width?: number, height?: number): Star[];
export function stepStars(stars: Star[]): void;
