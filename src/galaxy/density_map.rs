//! A coarse map of a galaxy's surface density, and the choice of birthplaces from it.

use super::model::{radii, random_variate, surface_densities};
use crate::error::{Result, resize};
use crate::math::lanes::{ROUNDER, all, nearest};
use crate::math::quick::{exponentials, logarithms};
use crate::math::{Random, Vec2x4, gather4};
use glam::DVec2;
use wide::{f32x4, i32x4};

const SIDE: usize = 104;
/// Cells in a scale length.
const CELLS_PER_UNIT: f64 = 8.0;
/// Stars are counted out to here, which leaves each a cell on every side.
const MAX_RADIUS: f64 = (SIDE / 2 - 2) as f64 / CELLS_PER_UNIT;
/// Tries at a radius for one birth.
const MAX_DRAWS: usize = 1_000;

/// Counts of stars on a grid that is a little wider than the disc.
#[derive(Clone, Default)]
pub(super) struct DensityMap {
    counts: Vec<f32>,
    /// How many stars were looked at, and how many of them lay on the grid.
    seen: u32,
    inside: u32,
}

/// Where a star is born, and the overdensity there.
pub(super) struct Birthplace {
    pub radius: f64,
    pub outward: DVec2,
    pub overdensity: f64,
}

/// The cell at a point, unless it is off the grid or on its edge.
#[inline]
fn cell_at(point: DVec2) -> Option<usize> {
    let index =
        |along: f64| (along * CELLS_PER_UNIT + ((SIDE / 2) as f64 + ROUNDER)).to_bits() as u32;
    (point.length_squared() < MAX_RADIUS * MAX_RADIUS)
        .then(|| (index(point.y) * SIDE as u32 + index(point.x)) as usize)
}

impl DensityMap {
    /// Maps the stars at `points` afresh.
    pub fn rebuild(&mut self, points: impl Iterator<Item = DVec2>) -> Result<()> {
        self.counts.clear();
        resize(&mut self.counts, SIDE * SIDE, 0.0)?;
        let (mut seen, mut inside) = (0, 0);
        for point in points {
            seen += 1;
            if let Some(cell) = cell_at(point) {
                self.counts[cell] += 1.0;
                inside += 1;
            }
        }
        (self.seen, self.inside) = (seen, inside);
        Ok(())
    }

    /// The share of the stars that are still in the disc.
    pub fn share_inside(&self) -> f64 {
        f64::from(self.inside) / f64::from(self.seen.max(1))
    }

    /// The density at points over that of a smooth disc, which is `smooth` there.
    #[inline(never)]
    pub fn overdensities(&self, points: Vec2x4, smooth: f32x4) -> f32x4 {
        let before =
            |along: f32x4| nearest(along * all(CELLS_PER_UNIT as f32) + all((SIDE / 2 - 1) as f32));
        let corner = before(points.y) * i32x4::splat(SIDE as i32) + before(points.x);
        let three = |row: usize| {
            let [a, b, c, _] = gather4(&self.counts, corner + i32x4::splat((row * SIDE) as i32));
            a + (b + b) + c
        };
        let counts = three(0) + three(1) * all(2.0) + three(2);
        let per_count = (CELLS_PER_UNIT * CELLS_PER_UNIT / 16.0) as f32 / self.inside.max(1) as f32;
        (counts * all(per_count) / smooth) & points.lengths().simd_lt(all(MAX_RADIUS as f32))
    }

    /// Draws a radius from the smooth disc beyond `least_radius`, and one of four azimuths,
    /// favouring the dense. `None` if next to nothing of the disc lies that far out.
    pub fn birthplace(&self, least_radius: f64, random: &mut Random) -> Option<Birthplace> {
        let mut draws = (0..MAX_DRAWS).map(|_| radii(all(random_variate(random))));
        let radii = draws.find(|radii| f64::from(radii.to_array()[0]) >= least_radius)?;
        let (mut turns, mut draws) = ([0.0; 4], [0.0; 4]);
        for lane in 0..4 {
            (turns[lane], draws[lane]) = ((random.uniform() - 0.5) as f32, random.uniform() as f32);
        }
        let outward = Vec2x4::from_turns(f32x4::new(turns));
        let overdensities = self.overdensities(outward.scaled(radii), surface_densities(radii));
        // Favouring dense places near the centre too would grow a bar.
        let bias = (radii - all(1.0)).fast_max(f32x4::ZERO).fast_min(all(1.0)) * all(0.7);
        let weights = exponentials(logarithms(overdensities + all(1e-3)) * bias);
        let (mut chosen, mut total) = (0, 0.0);
        for (lane, weight) in weights.to_array().into_iter().enumerate() {
            total += weight;
            chosen = chosen.max(lane * usize::from(draws[lane] * total < weight));
        }
        Some(Birthplace {
            radius: radii.to_array()[0].into(),
            outward: outward.get(chosen),
            overdensity: overdensities.as_array()[chosen].into(),
        })
    }
}
