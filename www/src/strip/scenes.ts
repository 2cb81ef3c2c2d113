// The scenes of the front page, and the values that its sliders offer for each.

const DISC = {
  counts: [10_000, 20_000, 50_000, 100_000, 200_000, 300_000, 500_000, 750_000, 1_000_000],
  speeds: [0.25, 0.5, 1, 2, 4],
};

export const SCENES = {
  galaxy: DISC,
  barred: DISC,
  whirlpool: DISC,
  andromeda: DISC,
  merger: { ...DISC, counts: [10_000, 15_000, 20_000, 30_000, 50_000, 100_000] },
  classic: {
    counts: [2, 10, 20, 50, 100, 200, 500, 1000, 2000],
    speeds: [1, 10, 30, 100, 300, 1000],
  },
};

export type SceneName = keyof typeof SCENES;
