//! The choice of a mesh's layout: around the bulk of the bodies, at least cost.

use super::cost::Census;
use super::layout::Layout;
use crate::math::lanes::greater;
use crate::math::{Random, sort_floats};
use crate::nbody::{Kernel, Particles};
use bytemuck::cast;
use glam::DVec2;
use wide::f64x2;

/// The bodies that are drawn to find the bulk.
const SAMPLE: usize = 2048;
/// The bodies that a review counts, at least, and how many of them lie together.
const REVIEWED: usize = 1 << 16;
const RUN: usize = 64;
/// The least error that several levels may aim at. What they add does not shrink with the cell.
const FINEST_MULTILEVEL_TARGET: f64 = 1e-3;

/// The cheapest layout whose error should be about `target`, with its cost in direct pairs; or
/// none, if the kernel is too sharp for the extent of the bodies. A `review` of a layout that still
/// serves looks at only some of a great many bodies, so that its step is hardly longer than others.
pub(in crate::nbody) fn choose_layout(
    particles: &Particles,
    kernel: &Kernel,
    target: f64,
    review: bool,
) -> Option<(Layout, f64)> {
    // The error goes as the square of the cell. This size leaves a spiral at 0.6 of the target.
    let cell = kernel.smoothing() * (9.0 * target.sqrt()).min(1.0);
    if cell < 1e-100 || particles.len() == 0 {
        return None;
    }
    let Bulk { center, half, census } = Bulk::find(particles, cell, target)?;
    // Any body could be the strongest, unless all are alike.
    let thinning = if review && particles.is_uniform { particles.len() / REVIEWED } else { 1 };
    let (beyond, unit) = count_outliers(particles, center, half, thinning.max(1));
    let candidates = beyond.iter().enumerate().filter_map(|(step, &outliers)| {
        cheapest_around([center, half * growth(step)], cell, &census, outliers, target)
    });
    let (mut layout, cost) = candidates.reduce(cheaper)?;
    layout.unit = unit;
    Some((layout, cost))
}

/// The cheaper of a single level and several around a box, with its cost.
#[inline(never)]
fn cheapest_around(
    [center, half]: [DVec2; 2],
    cell: f64,
    census: &Census,
    outliers: usize,
    target: f64,
) -> Option<(Layout, f64)> {
    let several =
        Layout::multilevel(center, half, cell).filter(|_| target >= FINEST_MULTILEVEL_TARGET);
    let layouts = Layout::single(center, half, cell).into_iter().chain(several);
    layouts.map(|layout| (layout, census.cost(&layout, outliers, target))).reduce(cheaper)
}

fn cheaper(best: (Layout, f64), next: (Layout, f64)) -> (Layout, f64) {
    if next.1 < best.1 { next } else { best }
}

/// A box around the bulk of the bodies.
struct Bulk {
    center: DVec2,
    half: DVec2,
    census: Census,
}

impl Bulk {
    /// Leaves out as many of the farthest bodies, up to an eighth on each side, as are cheaper to
    /// treat apart than to cover.
    fn find(particles: &Particles, cell: f64, target: f64) -> Option<Self> {
        let (count, mut random) = (particles.len(), Random::new(0, 0));
        let drawn = count.min(SAMPLE);
        let (points, xs, ys) = (
            &mut [DVec2::ZERO; SAMPLE][..drawn],
            &mut [0.0; SAMPLE][..drawn],
            &mut [0.0; SAMPLE][..drawn],
        );
        for (at, point) in points.iter_mut().enumerate() {
            let index = if count <= SAMPLE { at } else { random.index(count) };
            *point = particles.position(index).truncate();
            (xs[at], ys[at]) = (point.x, point.y);
        }
        sort_floats(xs);
        sort_floats(ys);
        let mut best = (f64::INFINITY, None);
        let mut trim = 0;
        while trim <= drawn / 8 {
            let low = DVec2::new(xs[trim], ys[trim]);
            let high = DVec2::new(xs[drawn - 1 - trim], ys[drawn - 1 - trim]);
            let (center, half) = ((low + high) * 0.5, (high - low) * 0.5);
            let census = Census::new(points, count, [low, high], cell);
            // The least size that is tried later must fit too.
            let least = [center, half * growth(0)];
            if let Some((layout, cost)) =
                cheapest_around(least, cell, &census, census.outliers, target)
                && cost < best.0
            {
                let half = half.max(DVec2::splat(layout.finest_cell()));
                best = (cost, Some(Self { center, half, census }));
            }
            trim = (2 * trim).max(1);
        }
        best.1
    }
}

/// The sizes that are tried for the mesh, as multiples of the bulk's box.
const STEPS: usize = 16;

fn growth(step: usize) -> f64 {
    1.0 + (step + 1) as f64 / STEPS as f64
}

/// How many bodies lie beyond each size of the box, and the greatest strength in the smallest. It
/// takes one run of bodies for `thinning` of them.
#[inline(never)]
fn count_outliers(
    particles: &Particles,
    center: DVec2,
    half: DVec2,
    thinning: usize,
) -> ([usize; STEPS], f64) {
    let (mut beyond, mut strongest, [positions, velocities]) =
        ([0; STEPS], 0.0, particles.planar());
    let [center, scale]: [f64x2; 2] = cast([center, half.recip()]);
    for first in (0..particles.len()).step_by(RUN * thinning) {
        let states = positions[first..].iter().zip(&velocities[first..]).take(RUN);
        for ((&position, &velocity), strength) in states.zip(&particles.strengths[first..]) {
            let [position, velocity]: [f64x2; 2] = cast([position, velocity]);
            let reach = (position + velocity * particles.drift_time - center) * scale;
            let [x, y] = reach.abs().to_array();
            let excess = greater(x, y) - growth(0);
            if excess > 0.0 {
                beyond[((excess * STEPS as f64) as usize).min(STEPS - 1)] += thinning;
            } else if strength.abs() > strongest {
                strongest = strength.abs();
            }
        }
    }
    for step in (1..STEPS).rev() {
        beyond[step - 1] += beyond[step];
    }
    (beyond, if strongest >= f64::MIN_POSITIVE { strongest } else { 1.0 })
}
