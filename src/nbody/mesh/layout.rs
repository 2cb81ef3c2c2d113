//! Where a mesh lies, and how many nodes and levels it has.

use super::fft::Fft;
use bytemuck::{Pod, Zeroable};
use glam::DVec2;

/// The most nodes along a side, in the FFT, and on the finest level. The largest mesh of either kind
/// takes about 75 MB.
const MAX_SIDE: usize = 4096;
const MAX_NODES: usize = 1 << 20;
const MAX_FINEST_NODES: usize = 1 << 21;
/// The most levels below the coarsest, and the nodes on that one above which another level pays.
const MAX_LEVELS: u16 = 4;
const COARSEST_NODES: usize = 1 << 14;
/// A mesh with fewer nodes than this gains next to nothing from levels.
const LEAST_FINEST_NODES: f64 = 32_768.0;
/// Nodes at the far end of each axis that stay empty, so that the blur of the kernel's cut-off
/// edge reaches no pair.
const SPARE_NODES: usize = 3;
/// The coarsest cells at each edge of a mesh of several levels in which no body lies. They hold the
/// spread of the restrictions, and keep every stencil within its level.
const MARGIN: usize = 5;
/// Unused nodes after each row below the coarsest level, so that rows do not share sets of the cache.
const ROW_PADDING: usize = 20;

/// The place, shape and units of a mesh. Unless they say otherwise, its nodes and cells are those
/// of its coarsest level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::nbody) struct Layout {
    /// The first node, in whole cells from the origin.
    pub corner: DVec2,
    /// The width of a cell.
    pub cell: f64,
    /// The strength that counts as 1 on the mesh, so that any units fit an `f32`.
    pub unit: f64,
    width: u16,
    /// Snapshots from before there were levels have the high half of the width here, which is 0.
    levels: u16,
    height: u32,
}

impl Layout {
    /// The smallest layout of one level that holds a box.
    pub(super) fn single(center: DVec2, half: DVec2, mut cell: f64) -> Option<Self> {
        // Bodies much closer together than the softening still need cells to tell them apart.
        for _ in 0..16 {
            if half.max_element() < 8.0 * cell {
                cell *= 0.5;
            }
        }
        Self::around(center, half, cell, 0)
    }

    /// The smallest layout of several levels that holds a box, unless a single level is small.
    pub(super) fn multilevel(center: DVec2, half: DVec2, finest_cell: f64) -> Option<Self> {
        let nodes = (half * (2.0 / finest_cell)).element_product();
        let is_enough = |&levels: &u16| nodes <= (COARSEST_NODES << (2 * levels)) as f64;
        let most = (1..MAX_LEVELS).find(is_enough).unwrap_or(MAX_LEVELS);
        // With fewer levels the margin is narrower, and the finest level may just fit.
        let around =
            |levels| Self::around(center, half, finest_cell * f64::from(1 << levels), levels);
        (1..=most).rev().filter(|_| nodes > LEAST_FINEST_NODES).find_map(around)
    }

    fn around(center: DVec2, half: DVec2, cell: f64, levels: u16) -> Option<Self> {
        let mut layout = Self { cell, unit: 1.0, levels, ..Self::default() };
        let side = |half: f64| {
            let least = (2.0 * half / cell).min(MAX_SIDE as f64) as usize + layout.border() + 2;
            (least.next_multiple_of(4)..=MAX_SIDE).step_by(4).find(|&side| Fft::supports(side))
        };
        (layout.width, layout.height) = (side(half.x)? as u16, side(half.y)? as u32);
        let middle = layout.cells().map(|cells| cells as f64 * 0.5 + layout.margin() as f64);
        layout.corner = (center / cell - DVec2::from(middle)).round();
        layout.is_valid().then_some(layout)
    }

    /// The levels below the coarsest, each with cells half as wide as the last.
    pub fn levels(&self) -> usize {
        self.levels.into()
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.width.into(), self.height as usize]
    }

    /// The nodes from one row of a level to the next in memory, and its rows. Level 0 is the finest.
    pub fn storage(&self, level: usize) -> [usize; 2] {
        let [width, height] = self.shape().map(|side| side << (self.levels() - level));
        [if level < self.levels() { width + ROW_PADDING } else { width }, height]
    }

    pub fn finest_nodes(&self) -> usize {
        self.storage(0).iter().product()
    }

    pub fn finest_cell(&self) -> f64 {
        self.cell / f64::from(1 << self.levels)
    }

    /// The cells along each axis before the first that a body may lie in.
    pub fn margin(&self) -> usize {
        if self.levels == 0 { 0 } else { MARGIN }
    }

    /// The cells along each axis that no body may lie in.
    fn border(&self) -> usize {
        (2 * self.margin()).max(SPARE_NODES + 1)
    }

    /// The cells along each axis that a body may lie in.
    pub fn cells(&self) -> [usize; 2] {
        self.shape().map(|side| side - self.border())
    }

    /// The nodes along each axis that may have a density.
    pub fn used_nodes(&self) -> [usize; 2] {
        self.shape().map(|side| side - SPARE_NODES)
    }

    /// A size that no coordinate on the mesh exceeds.
    pub fn reach(&self) -> f64 {
        (self.corner.abs().element_sum() + MAX_SIDE as f64) * self.cell
    }

    pub fn is_valid(&self) -> bool {
        let [width, height] = self.shape();
        let fits = |side: usize| {
            (self.border() + 1..=MAX_SIDE >> self.levels).contains(&side)
                && side.is_multiple_of(4)
                && Fft::supports(side)
        };
        self.levels <= MAX_LEVELS
            && fits(width)
            && fits(height)
            && width * height <= MAX_NODES
            && self.finest_nodes() <= MAX_FINEST_NODES
            // Further out, an `f64` cannot tell where in its cell a body lies.
            && self.corner.abs().cmplt(DVec2::splat(1e12 / f64::from(1 << self.levels))).all()
            && (1e-110..=1e61).contains(&self.cell)
            && (f64::MIN_POSITIVE..=1e61).contains(&self.unit)
    }
}
