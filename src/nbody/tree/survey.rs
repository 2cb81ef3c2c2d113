//! Estimates how strong the field is in each part of the tree, so that errors can be held to a
//! fraction of it. One body in every few hundred is probed by a rough Barnes–Hut walk.

use super::Job;
use super::cell::{Cell, ROOTS, SOURCES, Summary, greater};
use super::lanes::Point;
use super::level::{Level, OCTAVE, from_level, level};
use crate::error::{Result, reserve};
use glam::DVec3;

/// However well the pulls on a body cancel, its field counts as this share of their sizes.
const DEEPEST_CANCELLATION: f64 = 1e-4;

struct Probe {
    cell: u32,
    count: u32,
    field: Level,
}

#[derive(Default)]
pub(super) struct Survey {
    probes: Vec<Probe>,
    stack: Vec<u32>,
}

impl Survey {
    /// Sets every cell's sensitivity.
    pub fn run(
        &mut self,
        job: &Job,
        cells: &mut [Cell],
        summaries: &[Summary],
        bodies: &[Point],
    ) -> Result<()> {
        let district = (bodies.len() / 64).min(256) as u32;
        self.probes.clear();
        for (index, cell) in cells.iter().enumerate() {
            let is_top = index < ROOTS || cells[cell.parent as usize].count > district;
            if is_top && cell.count > 0 && (cell.count <= district || cell.is_leaf()) {
                let at = bodies[(cell.start + cell.count / 2) as usize].vector();
                let field = level(self.probe(job, cells, summaries, bodies, at));
                reserve(&mut self.probes, 1)?;
                self.probes.push(Probe { cell: index as u32, count: cell.count, field });
            }
        }
        self.spread(cells, district);
        Ok(())
    }

    /// The size of the field at a point, roughly.
    fn probe(
        &mut self,
        job: &Job,
        cells: &[Cell],
        summaries: &[Summary],
        bodies: &[Point],
        at: DVec3,
    ) -> f64 {
        let (mut field, mut sizes) = (DVec3::ZERO, 0.0);
        let mut add = |offset: DVec3, strength: f64| {
            let pull = offset * job.kernel.inverse_cube(offset.length_squared()) * strength;
            field += pull;
            sizes += pull.abs().element_sum();
        };
        self.stack.push(SOURCES as u32);
        while let Some(index) = self.stack.pop() {
            let cell = &cells[index as usize];
            let offset = cell.center - at;
            let square =
                greater(offset.length_squared() + job.smoothing, job.kernel.min_distance_squared);
            if cell.radius * cell.radius < 0.4 * square {
                add(offset, summaries[index as usize].net);
            } else if cell.is_leaf() {
                for body in &bodies[cell.bodies()] {
                    add(body.vector() - at, body.strength());
                }
            } else {
                self.stack.extend([cell.child, cell.child + 1]);
            }
        }
        // The square of a field may overflow, so the length is taken in units of the sizes.
        let unit = greater(sizes, 1e-300);
        greater((field / unit).length(), DEEPEST_CANCELLATION) * unit
    }

    /// The median of the probes over the bodies.
    fn median(&self) -> Level {
        let weight_below = |limit: Level| -> u32 {
            self.probes.iter().map(|probe| if probe.field < limit { probe.count } else { 0 }).sum()
        };
        let half = weight_below(Level::MAX) / 2;
        let steps = (4..19).rev().map(|bit| 1 << bit);
        steps.fold(
            -1024 * OCTAVE,
            |low, step| if weight_below(low + step) <= half { low + step } else { low },
        )
    }

    /// Averages the probes up the tree, and copies them down it.
    fn spread(&self, cells: &mut [Cell], district: u32) {
        // The tolerance counts a weak field as a tenth of the median.
        let floor = self.median() - level(10.0);
        for probe in &self.probes {
            cells[probe.cell as usize].sensitivity = -probe.field.max(floor);
        }
        for index in (0..cells.len()).rev() {
            let cell = &cells[index];
            if cell.count > district && !cell.is_leaf() {
                let children = &cells[cell.child as usize..][..2];
                let share = |child: &Cell| f64::from(child.count) / f64::from(cell.count);
                let mean =
                    children.iter().map(|child| from_level(child.sensitivity) * share(child)).sum();
                cells[index].sensitivity = level(mean);
            }
        }
        for index in ROOTS..cells.len() {
            let parent = &cells[cells[index].parent as usize];
            // A probe may land beside a neighbour, so none is trusted far beyond those around it.
            cells[index].sensitivity = if parent.count <= district {
                parent.sensitivity
            } else {
                cells[index].sensitivity.max(parent.sensitivity - 128)
            };
        }
    }
}
