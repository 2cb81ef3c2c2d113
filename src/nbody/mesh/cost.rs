//! What an evaluation on a mesh costs, in pairs of the direct sum.

use super::layout::Layout;
use crate::math::lanes::lesser;
use crate::nbody::Tree;
use glam::DVec2;

/// The costs of a body's deposit and gather and of a node's transforms.
const BODY_COST: f64 = 4.0;
const NODE_COST: f64 = 16.0;
/// The nodes at which each costs twice that, for the mesh has long outgrown the cache.
const SLOW_NODES: f64 = 400_000.0;
/// With several levels: the costs of a body's marks, of a node in use below the coarsest level, and
/// of any node of the finest.
const MARK_COST: f64 = 0.5;
const USED_NODE_COST: f64 = 12.0;
const IDLE_NODE_COST: f64 = 0.1;
/// The nodes that a lone body puts in use on the finest level, and on each of the others.
const FOOTPRINTS: [f64; 2] = [10.0, 36.0];
/// The bins along each side of a [`Census`].
const BINS: usize = 24;

/// How a sample of the bodies lies in a box.
pub(super) struct Census {
    /// All the bodies.
    count: usize,
    /// The bodies that each bin is estimated to hold.
    bins: [f32; BINS * BINS],
    bin_area: f64,
    /// Those that lie beyond the box.
    pub outliers: usize,
}

impl Census {
    pub fn new(sample: &[DVec2], count: usize, [low, high]: [DVec2; 2], least_side: f64) -> Self {
        let bin = (high - low).max(DVec2::splat(least_side)) / BINS as f64;
        let (weight, mut bins, mut beyond) =
            (count as f64 / sample.len() as f64, [0.0; BINS * BINS], 0.0);
        for &point in sample {
            if point.cmplt(low).any() || point.cmpgt(high).any() {
                beyond += weight;
            } else {
                let [x, y] = ((point - low) / bin).to_array().map(|at| (at as usize).min(BINS - 1));
                bins[y * BINS + x] += weight as f32;
            }
        }
        Self { count, bins, bin_area: bin.element_product(), outliers: beyond as usize }
    }

    /// The cost of an evaluation on a layout that leaves so many `outliers`.
    pub fn cost(&self, layout: &Layout, outliers: usize, target: f64) -> f64 {
        let [width, height] = layout.shape();
        let (nodes, count) = ((width * height) as f64, self.count as f64);
        let single = BODY_COST * count + NODE_COST * nodes * (1.0 + nodes / SLOW_NODES);
        if layout.levels() == 0 {
            return single + outside_cost(outliers, width + height, target);
        }
        single
            + MARK_COST * count
            + USED_NODE_COST * self.used_nodes(layout)
            + IDLE_NODE_COST * layout.finest_nodes() as f64
            + outside_cost(outliers, 2 * (width + height), target)
    }

    /// The nodes in use on the levels below the coarsest.
    fn used_nodes(&self, layout: &Layout) -> f64 {
        let (mut nodes, mut used) =
            (self.bin_area / layout.finest_cell() / layout.finest_cell(), 0.0);
        for level in 0..layout.levels() {
            for &bodies in &self.bins {
                used += lesser(nodes, f64::from(bodies) * FOOTPRINTS[level.min(1)]);
            }
            nodes *= 0.25;
        }
        used
    }
}

/// What the outliers add to an evaluation, if they lie near the mesh's edge.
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
