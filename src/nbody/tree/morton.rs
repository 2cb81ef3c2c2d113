//! Keys that place the bodies on a Morton curve, and their sort.
//!
//! The sort is lazy: a cell orders a few more bits only when it cannot be split without them,
//! and a cell that has used up its bits is given new keys from its own bounding box. So a far
//! outlier costs one more pass, and no resolution.

use super::params::MAX_LEAF;
use super::point::Point;
use crate::math::lanes::ROUNDER;
use bytemuck::{Zeroable, cast};
use glam::DVec3;
use wide::i32x4;

/// A key holds a body's index in its low bits, and its place on the curve above that.
const INDEX_BITS: u32 = 24;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;
const _: () = assert!(crate::limits::MAX_BODIES as u64 <= INDEX_MASK);
/// The top bit of a key, which marks a tracer until those are sorted from the sources.
const TRACER_BIT: u8 = 63;
/// The most bits that one pass orders, so that its counts stay in the first cache.
const DIGIT_BITS: u32 = 11;
/// Bodies this close are at one point: the square of their distance would underflow.
const COINCIDENT: f64 = 1e-150;

/// A number for each value of a digit.
pub(super) type Counts = [u32; 1 << DIGIT_BITS];

/// What is known of the keys of a cell.
#[derive(Clone, Copy)]
pub(super) struct Sorted {
    /// They are in order on the bits from this one up.
    floor: u8,
    /// They agree on the bits from this one up.
    top: u8,
}

const UNSORTED: Sorted = Sorted { floor: TRACER_BIT, top: TRACER_BIT };

#[inline]
pub(super) fn index_of(key: u64) -> usize {
    (key & INDEX_MASK) as usize
}

/// By dimension, the sides of a box whose halves have its own shape, as with A4 paper. Over the
/// levels of the tree, such cells are rounder than a cube and its halves, so fewer are too near.
const SIDES: [DVec3; 2] = [
    DVec3::new(1.0, std::f64::consts::SQRT_2, 1.0),
    DVec3::new(1.0, 1.259_921_049_894_873, 1.587_401_051_968_199),
];

/// The Morton curve through a box of that shape.
pub(super) struct Curve {
    low: Point,
    /// 0 if the box is a point.
    scale: Point,
    dimensions: usize,
}

impl Curve {
    /// The curve through the least box that holds `low` and `high`.
    pub fn new([low, high]: [Point; 2], dimensions: usize) -> Self {
        let sides = SIDES[dimensions - 2];
        let size = ((high.vector() - low.vector()) / sides).max_element();
        let bits = (u32::from(TRACER_BIT) - INDEX_BITS) / dimensions as u32;
        let has_size = size > COINCIDENT && size.is_finite();
        let scale = if has_size { (f64::from(1 << bits) - 1.0) / size } else { 0.0 };
        Self { low, scale: Point::new(scale / sides, 0.0), dimensions }
    }

    /// Gives `keys`, which hold indices among `points`, their places on the curve.
    #[inline(never)]
    pub fn place(&self, keys: &mut [u64], points: &[Point]) {
        let Self { low, scale, dimensions } = *self;
        let round = Point::new(DVec3::splat(ROUNDER), 0.0);
        let table = &SPREAD[dimensions - 2];
        let spread = |value: u64| {
            let part = |bits: u32| u64::from(table[bits as usize & 1023]);
            part(value as u32) | part(value as u32 >> 10) << (10 * dimensions)
        };
        for key in keys {
            let point = points[index_of(*key)];
            let [x, y, z, _]: [u64; 4] = cast((point - low).times(scale) + round);
            let mut place = spread(x) | spread(y) << 1;
            if dimensions == 3 {
                place |= spread(z) << 2;
            }
            let tracer = u64::from(!point.is_source()) << TRACER_BIT;
            *key = tracer | place << INDEX_BITS | *key & INDEX_MASK;
        }
    }
}

/// Puts the sources before the tracers. Returns their number.
pub(super) fn split_off_tracers(
    keys: &mut [u64],
    scratch: (&mut [u64], &mut Counts),
) -> (usize, Sorted) {
    let floor = sort_digit(keys, scratch).unwrap_or(TRACER_BIT);
    (keys.partition_point(|key| key >> TRACER_BIT == 0), Sorted { floor, ..UNSORTED })
}

/// Halves the space that `keys` lie in, unless their bodies coincide. Returns the number in the
/// lower half.
pub(super) fn split(
    keys: &mut [u64],
    (spare, starts): (&mut [u64], &mut Counts),
    Sorted { mut floor, .. }: Sorted,
    points: &[Point],
    dimensions: usize,
) -> Option<(usize, Sorted)> {
    loop {
        let ends = keys[0] ^ keys[keys.len() - 1];
        if ends >> floor != 0 {
            let top = ends.ilog2() as u8;
            return Some((keys.partition_point(|key| key >> top & 1 == 0), Sorted { floor, top }));
        }
        floor = match sort_digit(keys, (spare, starts)) {
            Some(floor) => floor,
            None => rekey(keys, points, dimensions)?.floor,
        };
    }
}

/// Orders `keys` by the highest digit in which their places differ, if there is one. Returns its
/// lowest bit.
#[inline(never)]
fn sort_digit(keys: &mut [u64], (spare, starts): (&mut [u64], &mut Counts)) -> Option<u8> {
    let first = *keys.first()?;
    let varying = keys.iter().fold(0, |bits, key| bits | (key ^ first));
    let differing = (varying >> INDEX_BITS).checked_ilog2()? + 1;
    let bits = keys.len().ilog2().min(DIGIT_BITS).min(differing);
    let floor = INDEX_BITS + differing - bits;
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
    Some(floor as u8)
}

/// Orders a leaf, so that the result does not depend on the
/// order of the input. Counting each key's rank has no branch to mispredict.
pub(super) fn sort_leaf(keys: &mut [u64], scratch: &mut LeafScratch, Sorted { top, .. }: Sorted) {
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

#[derive(Zeroable)]
pub(super) struct LeafScratch {
    short: [i32; MAX_LEAF],
    ranks: [u32; MAX_LEAF],
    copy: [u64; MAX_LEAF],
}

/// Gives `keys` new places within their own bounding box, unless that is a point.
fn rekey(keys: &mut [u64], points: &[Point], dimensions: usize) -> Option<Sorted> {
    let bounds = Point::bounds(keys.iter().map(|&key| points[index_of(key)]));
    let curve = Some(Curve::new(bounds, dimensions)).filter(|curve| curve.scale.size() > 0.0)?;
    curve.place(keys, points);
    Some(UNSORTED)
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
