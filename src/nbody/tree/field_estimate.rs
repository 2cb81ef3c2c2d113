//! Estimates how strong the field is in each part of the tree, so that errors can be held to a
//! fraction of it. One body in every few hundred is probed by a coarse Barnes–Hut walk.

use super::cell::{Cell, ROOTS, SOURCES, Summary, TRACERS};
use super::log2::{Log2, OCTAVE, exp2, log2};
use super::params::Params;
use super::point::Point;
use crate::error::{Result, push};
use crate::math::lanes::greater;
use crate::parallel;
use glam::DVec3;

/// However well the pulls on a body cancel, its field counts as this share of their sizes.
const MIN_NET_FIELD: f64 = 1e-5;

/// A cell of at most this many bodies has one probe.
const MAX_REGION_SIZE: usize = 1024;
/// A probe takes a cell whole if its radius over its distance is below the root of this.
const PROBE_ANGLE_SQUARED: f64 = 0.6;

struct Probe {
    cell: u32,
    count: u32,
    field: Log2,
}

#[derive(Default)]
pub(super) struct FieldEstimate {
    probes: Vec<Probe>,
    /// The tolerance counts a weaker field than this, a tenth of the median, as this.
    pub floor: Log2,
}

impl FieldEstimate {
    /// Sets every cell's sensitivity and error weight, and raises the effective strength of
    /// elongated cells.
    #[inline(never)]
    pub fn run(
        &mut self,
        params: &Params,
        cells: &mut [Cell],
        summaries: &mut [Summary],
        bodies: &[Point],
    ) -> Result<()> {
        let region_size = (bodies.len() / 64).min(MAX_REGION_SIZE) as u32;
        self.probes.clear();
        for (index, cell) in cells.iter().enumerate() {
            let is_top = index < ROOTS || cells[cell.parent as usize].count > region_size;
            if is_top && cell.count > 0 && (cell.count <= region_size || cell.is_leaf()) {
                push(&mut self.probes, Probe { cell: index as u32, count: cell.count, field: 0 })?;
            }
        }
        let chunks = bodies.len().div_ceil(parallel::part_len(bodies.len())).max(1);
        let len = self.probes.len() / chunks + 1;
        parallel::for_each(self.probes.chunks_mut(len), |probes| {
            for Probe { cell, count, field } in probes {
                let at = bodies[(cells[*cell as usize].start + *count / 2) as usize].vector();
                *field = probe(params, cells, summaries, bodies, at);
            }
        });
        self.floor = self.median() - log2(10.0);
        self.average_upward(cells, region_size);
        // The least count keeps the few bodies of the outskirts within the tolerance too.
        smooth_downward(cells, summaries, region_size, 16 * (params.dimensions as u32 - 1));
        Ok(())
    }

    /// The median of the probes over the bodies.
    fn median(&self) -> Log2 {
        let half = self.probes.iter().map(|probe| probe.count).sum::<u32>() / 2;
        let mut bounds = -1024 * OCTAVE..1024 * OCTAVE;
        while bounds.len() > 16 {
            let middle = bounds.start.midpoint(bounds.end);
            let below = self.probes.iter().filter(|probe| probe.field < middle);
            if below.map(|probe| probe.count).sum::<u32>() <= half {
                bounds.start = middle;
            } else {
                bounds.end = middle;
            }
        }
        bounds.start
    }

    /// Averages the probes up the tree.
    fn average_upward(&self, cells: &mut [Cell], region_size: u32) {
        for probe in &self.probes {
            cells[probe.cell as usize].sensitivity = -probe.field.max(self.floor);
        }
        for index in (0..cells.len()).rev() {
            let cell = &cells[index];
            if cell.count > region_size && !cell.is_leaf() {
                let children = &cells[cell.child as usize..][..2];
                let share = |child: &Cell| f64::from(child.count) / f64::from(cell.count);
                let mean =
                    children.iter().map(|child| exp2(child.sensitivity) * share(child)).sum();
                cells[index].sensitivity = log2(mean);
            }
        }
    }
}

/// The logarithm of the size of the field at a point, roughly.
fn probe(
    params: &Params,
    cells: &[Cell],
    summaries: &[Summary],
    bodies: &[Point],
    at: DVec3,
) -> Log2 {
    let (mut field, mut sizes) = (DVec3::ZERO, 0.0);
    let mut add = |offset: DVec3, strength: f64| {
        let pull = offset * params.kernel.inverse_cube(offset.length_squared()) * strength;
        field += pull;
        sizes += pull.abs().element_sum();
    };
    let mut index = SOURCES;
    while index != TRACERS {
        let cell = &cells[index];
        let offset = cell.center - at;
        let square =
            greater(offset.length_squared() + params.smoothing, params.kernel.min_distance_squared);
        if cell.radius * cell.radius < PROBE_ANGLE_SQUARED * square {
            add(offset, summaries[index].net);
        } else if cell.is_leaf() {
            for body in &bodies[cell.bodies()] {
                add(body.vector() - at, body.strength());
            }
        } else {
            index = cell.child as usize;
            continue;
        }
        // Second children have odd indices.
        while index % 2 == 1 {
            index = cells[index].parent as usize;
        }
        index += 1;
    }
    // The square of a field may overflow, so the length is taken in units of the sizes.
    let unit = greater(sizes, 1e-300);
    let share = log2((field / unit).length_squared()) / 2;
    // Where pulls cancel their errors do not, so such a field counts as weaker still.
    log2(unit) + (share + share / 4).max(log2(MIN_NET_FIELD))
}

/// Smooths the sensitivities down the tree, and weighs each cell's errors.
fn smooth_downward(
    cells: &mut [Cell],
    summaries: &mut [Summary],
    region_size: u32,
    least_count: u32,
) {
    for index in 0..cells.len() {
        let (mut cell, mut elongation) = (cells[index], elongation(cells, index));
        if index >= ROOTS {
            let parent = &cells[cell.parent as usize];
            // A probe may land beside a neighbour, so its field may exceed those around it only a
            // little.
            let own =
                if parent.count > region_size { cell.sensitivity } else { parent.sensitivity };
            let few_probes = cell.count <= 16 * region_size;
            cell.sensitivity =
                if few_probes { own.max(parent.sensitivity - OCTAVE / 8) } else { own };
            let inherited = summaries[cell.parent as usize].elongation;
            elongation = if cell.is_leaf() { inherited } else { (elongation + inherited) / 2 };
        }
        summaries[index].elongation = elongation;
        cells[index].sensitivity = cell.sensitivity;
        // One pair of large cells errs for many bodies at the cost of one, so it is worth tightening.
        cells[index].error_weight =
            cell.sensitivity + log2(f64::from(cell.count.max(least_count)) / 16.0) * 5 / 8;
        if summaries[index].abs_strength > 0.0 {
            cells[index].effective_strength += 6 * elongation.max(0);
        }
    }
}

/// How much faster a cell shrinks when halved than a filled square does. Along a line the errors
/// of all bodies have one sign, where in a round cell they mostly cancel.
fn elongation(cells: &[Cell], index: usize) -> Log2 {
    let Cell { radius, child, .. } = cells[index];
    if child == 0 {
        return 0;
    }
    let halves = cells[child as usize].radius + cells[child as usize + 1].radius;
    (log2(std::f64::consts::SQRT_2 * radius) - log2(halves)).clamp(-OCTAVE / 4, 3 * OCTAVE / 4)
}
