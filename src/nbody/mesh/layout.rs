//! Where the mesh lies and how many nodes it has: around the bulk of the bodies, at least cost.

use super::fft::Fft;
use crate::math::lanes::greater;
use crate::math::{Random, sort_floats};
use crate::nbody::{Kernel, Particles, Tree};
use bytemuck::{Pod, Zeroable, cast};
use glam::DVec2;
use wide::f64x2;

/// The most nodes along a side, and in all; the largest mesh takes about 75 MB.
const MAX_SIDE: usize = 4096;
const MAX_NODES: usize = 1 << 20;
/// Nodes at the far end of each axis that stay empty, so that the blur of the kernel's cut-off
/// edge reaches no pair.
const SPARE_NODES: usize = 3;
/// The bodies that are drawn to find the bulk.
const SAMPLE: usize = 2048;
/// The costs of a body's deposit and gather and of a node's transforms, in direct pairs.
const BODY_COST: f64 = 4.0;
const NODE_COST: f64 = 16.0;
/// The nodes at which each costs twice that, for the mesh has long outgrown the cache.
const SLOW_NODES: f64 = 400_000.0;

/// The place, shape and units of a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::nbody) struct Layout {
    /// The first node, in whole cells from the origin.
    pub corner: DVec2,
    /// The width of a cell.
    pub cell: f64,
    /// The strength that counts as 1 on the mesh, so that any units fit an `f32`.
    pub unit: f64,
    pub nodes: [u32; 2],
}

impl Layout {
    /// The cheapest layout whose error should be about `target`, with its cost in direct pairs; or
    /// none, if the kernel is too sharp for the extent of the bodies.
    pub fn choose(particles: &Particles, kernel: &Kernel, target: f64) -> Option<(Self, f64)> {
        // The error goes as the square of the cell. This size leaves a spiral at 0.6 of the target.
        let cell = kernel.smoothing() * (9.0 * target.sqrt()).min(1.0);
        if cell < 1e-100 || particles.len() == 0 {
            return None;
        }
        let (center, half) = bulk_bounds(particles, cell)?;
        let (beyond, unit) = count_outliers(particles, center, half);
        let candidates = beyond.iter().enumerate().filter_map(|(step, &outliers)| {
            let layout = Self { unit, ..Self::around(center, half * growth(step), cell)? };
            Some((layout, layout.cost(particles.len(), outliers, target)))
        });
        candidates.reduce(|best, next| if next.1 < best.1 { next } else { best })
    }

    /// The smallest layout that holds a box.
    fn around(center: DVec2, half: DVec2, mut cell: f64) -> Option<Self> {
        // Bodies much closer together than the softening still need cells to tell them apart.
        for _ in 0..16 {
            if half.max_element() < 8.0 * cell {
                cell *= 0.5;
            }
        }
        let side = |half: f64| {
            let least = (2.0 * half / cell).min(MAX_SIDE as f64) as usize + SPARE_NODES + 3;
            (least.next_multiple_of(4)..=MAX_SIDE).step_by(4).find(|&side| Fft::supports(side))
        };
        let nodes = [side(half.x)? as u32, side(half.y)? as u32];
        let mut layout = Self { corner: DVec2::ZERO, cell, unit: 1.0, nodes };
        let [columns, rows] = layout.cells();
        layout.corner = (center / cell - DVec2::new(columns as f64, rows as f64) * 0.5).round();
        layout.is_valid().then_some(layout)
    }

    pub fn shape(&self) -> [usize; 2] {
        self.nodes.map(|side| side as usize)
    }

    /// The cells along each axis that a body may lie in.
    pub fn cells(&self) -> [usize; 2] {
        self.shape().map(|side| side - SPARE_NODES - 1)
    }

    /// A size that no coordinate on the mesh exceeds.
    pub fn reach(&self) -> f64 {
        (self.corner.abs().element_sum() + MAX_SIDE as f64) * self.cell
    }

    /// The cost of an evaluation, in direct pairs.
    pub fn cost(&self, count: usize, outliers: usize, target: f64) -> f64 {
        let [width, height] = self.shape();
        let nodes = (width * height) as f64;
        BODY_COST * count as f64
            + NODE_COST * nodes * (1.0 + nodes / SLOW_NODES)
            + outside_cost(outliers, width + height, target)
    }

    /// How many more outliers add about a tenth to the cost of an evaluation.
    pub fn affordable_outliers(&self, count: usize) -> usize {
        16 + (self.cost(count, 0, 1.0) / 20_000.0) as usize
    }

    pub fn is_valid(&self) -> bool {
        let [width, height] = self.shape();
        let fits = |side: usize| (8..=MAX_SIDE).contains(&side) && side.is_multiple_of(4);
        [width, height].into_iter().all(|side| fits(side) && Fft::supports(side))
            && width * height <= MAX_NODES
            // Further out, an `f64` cannot tell where in its cell a body lies.
            && self.corner.abs().cmplt(DVec2::splat(1e12)).all()
            && (1e-110..=1e61).contains(&self.cell)
            && (f64::MIN_POSITIVE..=1e61).contains(&self.unit)
    }
}

/// What the outliers add to an evaluation, in direct pairs, if they lie near the mesh's edge.
fn outside_cost(outliers: usize, half_perimeter: usize, target: f64) -> f64 {
    let proxies = (200 * outliers).min(12 * half_perimeter);
    direct_cost(outliers, proxies).min(tree_cost(outliers + proxies, target))
        + 20.0 * proxies as f64
}

pub(super) fn direct_cost(outliers: usize, proxies: usize) -> f64 {
    outliers as f64 * (proxies + outliers / 2) as f64
}

pub(super) fn tree_cost(count: usize, target: f64) -> f64 {
    2.0 * Tree::cost(2, count, count, target)
}

/// The centre and half size of a box around the bulk of the bodies. It leaves out as many of the
/// farthest, up to an eighth on each side, as are cheaper to treat apart than to cover.
fn bulk_bounds(particles: &Particles, cell: f64) -> Option<(DVec2, DVec2)> {
    let (count, mut random) = (particles.len(), Random::new(0, 0));
    let drawn = count.min(SAMPLE);
    let mut points = vec![DVec2::ZERO; drawn];
    let (mut xs, mut ys) = (vec![0.0; drawn], vec![0.0; drawn]);
    for (at, point) in points.iter_mut().enumerate() {
        *point =
            particles.position(if count <= SAMPLE { at } else { random.index(count) }).truncate();
        (xs[at], ys[at]) = (point.x, point.y);
    }
    sort_floats(&mut xs);
    sort_floats(&mut ys);
    let mut best = (f64::INFINITY, None);
    let mut trim = 0;
    while trim <= drawn / 8 {
        let low = DVec2::new(xs[trim], ys[trim]);
        let high = DVec2::new(xs[drawn - 1 - trim], ys[drawn - 1 - trim]);
        let (center, half) = ((low + high) * 0.5, (high - low) * 0.5);
        if let Some(layout) = Layout::around(center, half, cell) {
            let is_out = |point: &&DVec2| point.cmplt(low).any() || point.cmpgt(high).any();
            let share = points.iter().filter(is_out).count() as f64 / drawn as f64;
            let cost = layout.cost(count, (share * count as f64) as usize, 0.005);
            if cost < best.0 {
                best = (cost, Some((center, half.max(DVec2::splat(layout.cell)))));
            }
        }
        trim = (2 * trim).max(1);
    }
    best.1
}

/// The sizes that are tried for the mesh, as multiples of the bulk's box.
const STEPS: usize = 16;

fn growth(step: usize) -> f64 {
    1.0 + (step + 1) as f64 / STEPS as f64
}

/// How many bodies lie beyond each size of the box, and the greatest strength in the smallest.
#[inline(never)]
fn count_outliers(particles: &Particles, center: DVec2, half: DVec2) -> ([usize; STEPS], f64) {
    let (mut beyond, mut strongest, [positions, velocities]) =
        ([0; STEPS], 0.0, particles.planar());
    let [center, scale]: [f64x2; 2] = cast([center, half.recip()]);
    for ((&position, &velocity), strength) in
        positions.iter().zip(velocities).zip(particles.strengths)
    {
        let [position, velocity]: [f64x2; 2] = cast([position, velocity]);
        let reach = (position + velocity * particles.drift_time - center) * scale;
        let [x, y] = reach.abs().to_array();
        let excess = greater(x, y) - growth(0);
        if excess > 0.0 {
            beyond[((excess * STEPS as f64) as usize).min(STEPS - 1)] += 1;
        } else if strength.abs() > strongest {
            strongest = strength.abs();
        }
    }
    for step in (1..STEPS).rev() {
        beyond[step - 1] += beyond[step];
    }
    (beyond, if strongest >= f64::MIN_POSITIVE { strongest } else { 1.0 })
}
