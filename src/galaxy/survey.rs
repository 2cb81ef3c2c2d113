//! A rough map of where a galaxy's stars crowd, and the choice of birthplaces from it.

use super::model::{heading, random_radius, surface_density};
use crate::error::{Result, resize};
use crate::math::{Random, power};
use glam::DVec2;
use std::f64::consts::TAU;

const SIDE: usize = 104;
/// Cells in a scale length.
const FINENESS: f64 = 8.0;

/// Counts of stars on a grid that is a little wider than the disc.
#[derive(Clone, Default)]
pub(super) struct Survey {
    counts: Vec<u32>,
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
    let reach = (SIDE / 2 - 2) as f64 / FINENESS;
    // Adding 2⁵² rounds to a whole number, and is quicker in wasm than a cast.
    let index = |along: f64| {
        (along * FINENESS + ((SIDE / 2) as f64 + 4_503_599_627_370_496.0)).to_bits() as u32
    };
    (point.length_squared() < reach * reach)
        .then(|| (index(point.y) * SIDE as u32 + index(point.x)) as usize)
}

impl Survey {
    /// Maps the stars at `points` afresh.
    pub fn take(&mut self, points: impl Iterator<Item = DVec2>) -> Result<()> {
        self.counts.clear();
        resize(&mut self.counts, SIDE * SIDE, 0)?;
        let (mut seen, mut inside) = (0, 0);
        for point in points {
            seen += 1;
            if let Some(cell) = cell_at(point) {
                self.counts[cell] += 1;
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

    /// The density at a point over that of a smooth disc, which is `smooth` there.
    pub fn overdensity(&self, point: DVec2, smooth: f64) -> f64 {
        let Some(cell) = cell_at(point) else { return 0.0 };
        let three = |middle: usize| {
            self.counts[middle - 1] + 2 * self.counts[middle] + self.counts[middle + 1]
        };
        let count = f64::from(three(cell - SIDE) + 2 * three(cell) + three(cell + SIDE)) / 16.0;
        count * FINENESS * FINENESS / (f64::from(self.inside.max(1)) * smooth)
    }

    /// Draws a radius from the smooth disc, and one of four azimuths, favouring the crowded.
    pub fn birthplace(&self, random: &mut Random) -> Birthplace {
        let radius = random_radius(random);
        let smooth = surface_density(radius);
        // Favouring crowds near the centre too would grow a bar.
        let bias = 0.7 * (radius - 1.0).clamp(0.0, 1.0) as f32;
        let mut chosen = Birthplace { radius, outward: DVec2::X, overdensity: 0.0 };
        let mut total = 0.0;
        for _ in 0..4 {
            let outward = heading(TAU * (random.uniform() - 0.5));
            let overdensity = self.overdensity(outward * radius, smooth);
            let weight = f64::from(power(overdensity as f32 + 1e-3, bias));
            total += weight;
            if random.uniform() * total < weight {
                chosen = Birthplace { radius, outward, overdensity };
            }
        }
        chosen
    }
}
