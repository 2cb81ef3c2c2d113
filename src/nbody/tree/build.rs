//! Sorts the bodies along a Morton curve and halves space until every leaf is small.
//!
//! The sort is lazy: a cell orders a few more bits only when it cannot be split without them,
//! and a cell that has used up its bits is given new keys from its own bounding box. So a far
//! outlier costs one more pass, and no resolution. Nothing is kept from the step before.

use super::cell::{Cell, SOURCES, TRACERS};
use super::params::MAX_LEAF;
use super::point::Point;
use crate::error::{Result, push, reserve, resize};
use crate::math::lanes::ROUNDER;
use bytemuck::cast;
use std::ops::Range;
use wide::i32x4;

/// A key holds a body's index in its low bits and its place on the curve in the rest.
const INDEX_BITS: u32 = 24;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;
const _: () = assert!(crate::limits::MAX_BODIES as u64 <= INDEX_MASK);
/// The most bits that one pass orders, so that its counts stay in the first cache.
const DIGIT_BITS: u32 = 11;
/// Keys in a cell are ordered on the bits from its floor up. This floor promises nothing.
const UNSORTED: u32 = 63;
/// Bodies this close are at one point: the square of their distance would underflow.
const COINCIDENT: f64 = 1e-150;
/// A strength this small is none: its reciprocal would overflow.
const NO_STRENGTH: f64 = 1e-290;

#[derive(Default)]
pub(super) struct Builder {
    keys: Vec<u64>,
    spare: Vec<u64>,
    starts: Vec<u32>,
    /// By cell, the lowest bit on which its keys are in order, and that from which they agree.
    floors: Vec<[u8; 2]>,
    /// Runs of sorted bodies that lie on one point. The first of each stands for them all.
    pub coincident: Vec<Range<usize>>,
    /// The leaves in the order of their bodies, so that a pass over them streams through memory.
    pub leaves: Vec<u32>,
}

impl Builder {
    /// Where each of the sorted bodies was in the input.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.keys.iter().map(|&key| index_of(key))
    }

    /// Lays out `cells` over `points`, with at most `leaf` bodies in a leaf.
    #[inline(never)]
    pub fn build(
        &mut self,
        points: &[Point],
        dimensions: usize,
        leaf: usize,
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        resize(&mut self.keys, points.len(), 0)?;
        resize(&mut self.spare, points.len(), 0)?;
        self.starts.resize(1 << DIGIT_BITS, 0);
        let sources = self.put_sources_first(points, dimensions);
        self.coincident.clear();
        self.floors.clear();
        cells.clear();
        self.add_pair(cells, 0, [0, sources, points.len()], [UNSORTED as u8; 2])?;
        let mut scratch =
            LeafScratch { short: [0; MAX_LEAF], ranks: [0; MAX_LEAF], copy: [0; MAX_LEAF] };
        let mut index = 0;
        while let Some(cell) = cells.get(index) {
            let range = cell.bodies();
            let [floor, top] = self.floors[index];
            if range.len() <= leaf {
                sort_leaf(&mut self.keys[range], &mut scratch, top.into());
            } else if let Some((half, floor)) =
                self.split(range.clone(), floor.into(), points, dimensions)
            {
                cells[index].child = cells.len() as u32;
                self.add_pair(cells, index, [range.start, range.start + half, range.end], floor)?;
            } else {
                cells[index].count = 1;
                push(&mut self.coincident, range)?;
            }
            index += 1;
        }
        debug_assert!(cells.len().is_multiple_of(2), "siblings are stored in pairs");
        self.list_leaves(cells)
    }

    fn list_leaves(&mut self, cells: &[Cell]) -> Result<()> {
        self.leaves.clear();
        reserve(&mut self.leaves, cells.len() / 2 + 1)?;
        let mut index = SOURCES;
        loop {
            while !cells[index].is_leaf() {
                index = cells[index].child as usize;
            }
            self.leaves.push(index as u32);
            // Second children have odd indices.
            while index % 2 == 1 {
                if index == TRACERS {
                    return Ok(());
                }
                index = cells[index].parent as usize;
            }
            index += 1;
        }
    }

    /// Gives every body a key, the sources first. Returns the number of those.
    fn put_sources_first(&mut self, points: &[Point], dimensions: usize) -> usize {
        let (mut sources, mut tracers) = (0, 0);
        let [mut low, mut high] = [points.first().copied().unwrap_or_default(); 2];
        for (index, &point) in points.iter().enumerate() {
            (low, high) = (low.min(point), high.max(point));
            let is_source = point.strength().abs() > NO_STRENGTH;
            self.keys[sources] = index as u64;
            self.spare[tracers] = index as u64;
            sources += usize::from(is_source);
            tracers += usize::from(!is_source);
        }
        self.keys[sources..].copy_from_slice(&self.spare[..tracers]);
        place(&mut self.keys, points, dimensions, [low, high]);
        sources
    }

    #[inline(never)]
    fn add_pair(
        &mut self,
        cells: &mut Vec<Cell>,
        parent: usize,
        bounds: [usize; 3],
        floor: [u8; 2],
    ) -> Result<()> {
        reserve(cells, 2)?;
        reserve(&mut self.floors, 2)?;
        for side in bounds.windows(2) {
            let (start, count) = (side[0] as u32, (side[1] - side[0]) as u32);
            cells.push(Cell { start, count, parent: parent as u32, ..Cell::default() });
            self.floors.push(floor);
        }
        Ok(())
    }

    /// The size of the lower half of `range` and the new floor, unless its bodies coincide.
    fn split(
        &mut self,
        range: Range<usize>,
        mut floor: u32,
        points: &[Point],
        dimensions: usize,
    ) -> Option<(usize, [u8; 2])> {
        let keys = &mut self.keys[range];
        loop {
            let ends = keys[0] ^ keys[keys.len() - 1];
            if ends >> floor != 0 {
                let bit = 1 << ends.ilog2();
                return Some((
                    keys.partition_point(|key| key & bit == 0),
                    [floor as u8, ends.ilog2() as u8],
                ));
            }
            let varying = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
            if varying > INDEX_MASK {
                floor = sort_digit(keys, &mut self.spare, &mut self.starts, varying.ilog2() + 1);
            } else {
                rekey(keys, points, dimensions)?;
                floor = UNSORTED;
            }
        }
    }
}

#[inline]
fn index_of(key: u64) -> usize {
    (key & INDEX_MASK) as usize
}

/// Orders `keys` by a digit that ends below bit `top`, and returns that digit's lowest bit.
fn sort_digit(keys: &mut [u64], spare: &mut [u64], starts: &mut [u32], top: u32) -> u32 {
    let bits = keys.len().ilog2().min(DIGIT_BITS).min(top - INDEX_BITS);
    let floor = top - bits;
    let digit = |key: u64| (key >> floor) as usize & ((1 << bits) - 1);
    let starts = &mut starts[..1 << bits];
    starts.fill(0);
    let spare = &mut spare[..keys.len()];
    for (&key, copy) in keys.iter().zip(&mut *spare) {
        starts[digit(key)] += 1;
        *copy = key;
    }
    let mut total = 0;
    for start in &mut *starts {
        total += std::mem::replace(start, total);
    }
    for &key in &*spare {
        let next = &mut starts[digit(key)];
        keys[*next as usize] = key;
        *next += 1;
    }
    floor
}

/// Orders a leaf, whose keys agree from bit `top` up, so that the result does not depend on the
/// order of the input. Counting each key's rank has no branch to mispredict.
fn sort_leaf(keys: &mut [u64], scratch: &mut LeafScratch, top: u32) {
    let LeafScratch { short, ranks, copy } = scratch;
    for (at, &key) in keys.iter().enumerate().take(MAX_LEAF) {
        // The last bits break ties, so that no two ranks are the same.
        short[at] = (key << (64 - top) >> 32) as i32 & !(MAX_LEAF as i32 - 1) | at as i32;
        copy[at] = key;
    }
    let len = keys.len().min(MAX_LEAF);
    for (sixteen, ranks) in
        short.as_chunks::<16>().0.iter().zip(ranks.as_chunks_mut::<16>().0).take(len.div_ceil(16))
    {
        let (sixteen, mut below): ([i32x4; 4], _) = (cast(*sixteen), [i32x4::ZERO; 4]);
        for &other in &short[..len] {
            for quarter in 0..4 {
                below[quarter] -= sixteen[quarter].simd_gt(i32x4::splat(other));
            }
        }
        *ranks = cast(below);
    }
    for (&rank, &key) in ranks[..len].iter().zip(&*copy) {
        keys[rank as usize] = key;
    }
}

struct LeafScratch {
    short: [i32; MAX_LEAF],
    ranks: [u32; MAX_LEAF],
    copy: [u64; MAX_LEAF],
}

/// Gives `keys` new places within their own bounding cube, unless that is a point.
fn rekey(keys: &mut [u64], points: &[Point], dimensions: usize) -> Option<()> {
    let [mut low, mut high] = [points[index_of(*keys.first()?)]; 2];
    for &key in &*keys {
        let point = points[index_of(key)];
        (low, high) = (low.min(point), high.max(point));
    }
    place(keys, points, dimensions, [low, high])
}

/// Gives `keys` their places in the cube that holds a box, unless that is a point.
#[inline(never)]
fn place(
    keys: &mut [u64],
    points: &[Point],
    dimensions: usize,
    [low, high]: [Point; 2],
) -> Option<()> {
    let side = (high.vector() - low.vector()).max_element();
    if !(side > COINCIDENT && side.is_finite()) {
        return None;
    }
    let bits = (UNSORTED - INDEX_BITS) / dimensions as u32;
    let scale = (f64::from(1 << bits) - 1.0) / side;
    let round = Point::new(glam::DVec3::splat(ROUNDER), 0.0);
    let table = &SPREAD[dimensions - 2];
    let spread = |value: u64| {
        let part = |bits: u32| u64::from(table[bits as usize & 1023]);
        part(value as u32) | part(value as u32 >> 10) << (10 * dimensions)
    };
    for key in keys {
        let [x, y, z, _]: [u64; 4] = cast((points[index_of(*key)] - low) * scale + round);
        let mut place = spread(x) | spread(y) << 1;
        if dimensions == 3 {
            place |= spread(z) << 2;
        }
        *key = place << INDEX_BITS | *key & INDEX_MASK;
    }
    Some(())
}

/// Ten bits with one gap after each, for 2D, and with two, for 3D.
static SPREAD: [[u32; 1024]; 2] = {
    let mut tables = [[0; 1024]; 2];
    let mut value = 1;
    while value < 1024 {
        tables[0][value] = tables[0][value / 2] << 2 | (value as u32 & 1);
        tables[1][value] = tables[1][value / 2] << 3 | (value as u32 & 1);
        value += 1;
    }
    tables
};
