//! The inner loop of P2P: a leaf's bodies against a list of others, four at a time in `f32`.

use super::cell::Cell;
use super::log2::{OCTAVE, exp2, log2, two_to};
use super::params::Params;
use crate::math::lanes::{after, sums};
use bytemuck::{Pod, Zeroable};
use wide::f32x4;

/// Four bodies: their offsets and strengths, and the force on them so far.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Block {
    pub offset: [f32x4; 3],
    pub strength: f32x4,
    pub force: [f32x4; 3],
}

/// The kernel in the frame of a leaf.
pub(super) struct LeafKernel {
    softening: f32x4,
    min_distance: f32x4,
    /// Pairs whose softened square distance is below this are left to `f64`.
    too_close: f32x4,
}

impl LeafKernel {
    /// The law where the units of length and strength are 2 to these powers.
    pub fn new(params: &Params, leaf: &Cell, length: i32, strength: i32) -> Self {
        // Rounding moves a body by about 2⁻²⁴ of the leaf's radius. `too_close` is where that would
        // use up the tolerance, either of the pair's own field or of the typical one.
        let blur = log2(leaf.radius) - 24 * OCTAVE - params.tolerance;
        let distance = ((blur + (strength - 2) * OCTAVE + leaf.sensitivity) / 3).max(blur + OCTAVE);
        // Above the floor, the force of the least strength in a block is lost in rounding.
        let too_close = (2 * (distance - length * OCTAVE)).clamp(-34 * OCTAVE, 3 * OCTAVE);
        let in_frame = |square: f64| f32x4::splat(flush(square * two_to(-2 * length)));
        Self {
            softening: in_frame(params.kernel.softening_squared),
            min_distance: in_frame(params.kernel.min_distance_squared),
            too_close: f32x4::splat(exp2(too_close) as f32),
        }
    }

    /// Sums each of the first `own` bodies with those after both it and body `skipped`. Adds to
    /// the blocks' forces, or if `params` wants energy puts that in their first axis. Returns a bit
    /// for each body that may have left out a pair as too close.
    pub fn sum(&self, params: &Params, own: usize, skipped: usize, blocks: &mut [Block]) -> u64 {
        let clamped = self.min_distance.fast_max(self.too_close).simd_gt(self.softening).any();
        let rows = match (params.wants_energy, clamped, params.dimensions) {
            (true, ..) => rows::<3, true, true>,
            (_, true, 2) => rows::<2, true, false>,
            (_, true, _) => rows::<3, true, false>,
            (_, _, 2) => rows::<2, false, false>,
            _ => rows::<3, false, false>,
        };
        rows(self, own, skipped, blocks)
    }

    /// A bit for each body of `block` that is too close to body `at` of `blocks`.
    pub fn too_close_to(&self, blocks: &[Block], at: usize, block: &Block) -> u32 {
        let (_, soft) = separate::<3>(self, &blocks[at / 4].body(at % 4), block);
        soft.fast_max(self.min_distance).simd_lt(self.too_close).to_bitmask()
    }
}

/// Rounds to `f32`, but not to a subnormal, with which arithmetic is a hundred times slower.
fn flush(value: f64) -> f32 {
    if value < 1e-30 { 0.0 } else { value as f32 }
}

impl Block {
    /// One body's offset and strength, each in every lane.
    #[inline(always)]
    fn body(&self, lane: usize) -> [f32x4; 4] {
        let splat = |values: &f32x4| f32x4::splat(values.as_array()[lane]);
        [
            splat(&self.offset[0]),
            splat(&self.offset[1]),
            splat(&self.offset[2]),
            splat(&self.strength),
        ]
    }
}

/// The offsets from `body` to a block, and their softened squares.
#[inline(always)]
fn separate<const D: usize>(
    kernel: &LeafKernel,
    body: &[f32x4; 4],
    block: &Block,
) -> ([f32x4; D], f32x4) {
    let mut offset = [f32x4::ZERO; D];
    for axis in 0..D {
        offset[axis] = block.offset[axis] - body[axis];
    }
    let square = |axis: usize| offset[axis] * offset[axis];
    let rest = if D == 3 { square(1) + square(D - 1) } else { square(1) };
    (offset, (kernel.softening + square(0)) + rest)
}

/// [`LeafKernel::sum`]. Unless it is `CLAMPED`, the softening alone must keep every pair apart.
fn rows<const D: usize, const CLAMPED: bool, const ENERGY: bool>(
    kernel: &LeafKernel,
    own: usize,
    skipped: usize,
    blocks: &mut [Block],
) -> u64 {
    let mut missed_rows = 0;
    // Two bodies at a time would share each load, but V8 then runs out of registers.
    for at in 0..own {
        let (body, last_skipped) = (blocks[at / 4].body(at % 4), at.max(skipped));
        let (mut live, mut sum, mut missed) = (after(last_skipped), [f32x4::ZERO; 4], f32x4::ZERO);
        for block in &mut blocks[last_skipped / 4..] {
            let (offset, soft) = separate::<D>(kernel, &body, block);
            let mut square = soft;
            if CLAMPED {
                square = soft.fast_max(kernel.min_distance);
                let close = square.simd_lt(kernel.too_close) & live;
                missed |= close;
                live ^= close;
            }
            // The division and the root do not wait for each other.
            let weight = live & (block.strength * body[3] / (square * square) * square.sqrt());
            live = !f32x4::ZERO;
            if ENERGY {
                sum[0] += (square * 1.5 - soft * 0.5) * weight;
                continue;
            }
            for axis in 0..D {
                let pull = offset[axis] * weight;
                sum[axis] += pull;
                block.force[axis] -= pull;
            }
        }
        for (force, total) in blocks[at / 4].force[..D].iter_mut().zip(sums(sum).to_array()) {
            force.as_mut_array()[at % 4] += total;
        }
        missed_rows |= u64::from(CLAMPED && missed.any()) << at;
    }
    missed_rows
}
