//! A leaf and its neighbours, body by body, each pair once.
//!
//! They are copied into one list, in `f32` and in the leaf's own frame, so that the inner loop
//! is long and full. A pair that is too close for that precision is summed in `f64` instead.

use super::Job;
use super::cell::{Cell, greater};
use super::lanes::{Point, sums};
use super::level::{OCTAVE, from_level, level, two_to};
use crate::error::{Result, resize};
use bytemuck::cast;
use glam::DVec3;
use wide::{f32x4, u32x4};

/// Four bodies: their offsets and strengths, and the field found for them so far.
#[derive(Clone, Copy, Default)]
struct Block {
    offset: [f32x4; 3],
    strength: f32x4,
    field: [f32x4; 3],
}

/// The kernel in the frame of a leaf.
struct Law {
    softening: f32x4,
    min_distance: f32x4,
    /// Pairs whose softened square distance is below this are left to `f64`.
    too_close: f32x4,
}

/// By a body's place in its own block, the lanes that come after it.
const AFTER: [[u32; 4]; 4] = [[0, !0, !0, !0], [0, 0, !0, !0], [0, 0, 0, !0], [0; 4]];

/// By the lane of the last of one or two bodies, the lanes that they hold.
const PLACES: [[u32; 4]; 4] = [[!0, 0, 0, 0], [!0, !0, 0, 0], [0, 0, !0, 0], [0, 0, !0, !0]];

/// The most bodies in a leaf.
pub(super) const MAX_LEAF: usize = 64;

#[derive(Default)]
pub(super) struct Near {
    /// The index of each body in the list.
    members: Vec<u32>,
    blocks: Vec<Block>,
}

impl Near {
    /// Sums `leaf` with its `neighbours`, and with itself if asked. Adds to `field`, or returns the
    /// energy if `job` asks for that.
    pub fn interact(
        &mut self,
        job: &Job,
        cells: &[Cell],
        (leaf, neighbours): (u32, &[u32]),
        with_itself: bool,
        bodies: &[Point],
        field: &mut [Point],
    ) -> Result<f64> {
        let cell = &cells[leaf as usize];
        let own = cell.count as usize;
        let (len, reach, strength) = self.list(job, cells, cell, neighbours)?;
        let length = (level(reach + job.smoothing + job.kernel.min_distance_squared) >> 9) + 1;
        let scale = Point::new(DVec3::splat(two_to(-length)), two_to(-strength));
        self.load(len, bodies, Point::new(cell.center, 0.0), scale);
        let law = Law::new(job, cell, length, strength);
        let careful = law.min_distance.fast_max(law.too_close).simd_gt(law.softening).any();
        let rows = match (job.wants_energy, careful, job.dimensions) {
            (true, ..) => rows::<3, true, true>,
            (_, true, 2) => rows::<2, true, false>,
            (_, true, _) => rows::<3, true, false>,
            (_, _, 2) => rows::<2, false, false>,
            _ => rows::<3, false, false>,
        };
        // Each body meets those after it, or only the neighbours.
        let skipped = if with_itself { 0 } else { own - 1 };
        let blocks = &mut self.blocks[..len.div_ceil(4)];
        let mut missed = rows(&law, own, skipped, blocks);
        let mut energy = 0.0;
        while missed != 0 {
            let at = missed.trailing_zeros() as usize;
            missed &= missed - 1;
            let body = blocks[at / 4].body(at % 4);
            let first = at.max(skipped) + 1;
            for (index, block) in blocks.iter().enumerate().skip(first / 4) {
                let square = separate::<3>(&law, &body, block).1.fast_max(law.min_distance);
                let close = square.simd_lt(law.too_close).to_bitmask();
                for other in (4 * index..4 * index + 4).take_while(|_| close != 0) {
                    if close >> (other % 4) & 1 == 1 && (first..len).contains(&other) {
                        energy +=
                            exact(job, [self.members[at], self.members[other]], bodies, field);
                    }
                }
            }
        }
        if job.wants_energy {
            let terms = blocks[..own.div_ceil(4)]
                .iter()
                .flat_map(|block| (block.field[0] * block.strength).to_array());
            return Ok(energy + terms.map(f64::from).sum::<f64>() * two_to(2 * strength - length));
        }
        self.unload(len, field, two_to(strength - 2 * length));
        Ok(0.0)
    }

    /// Lists the bodies. Returns their number, a square length that spans them, and the
    /// greatest unit of strength.
    fn list(
        &mut self,
        job: &Job,
        cells: &[Cell],
        leaf: &Cell,
        neighbours: &[u32],
    ) -> Result<(usize, f64, i32)> {
        let room = (neighbours.len() + 1) * job.leaf + 16;
        if self.members.len() < room {
            resize(&mut self.members, room, 0)?;
            resize(&mut self.blocks, room / 4, Block::default())?;
        }
        let (mut len, mut reach, mut strength) = (0, 0.0, i32::MIN);
        for cell in
            std::iter::once(leaf).chain(neighbours.iter().map(|&index| &cells[index as usize]))
        {
            // Writing past a short leaf's end costs less than a loop whose length varies.
            let mut indices = u32x4::splat(cell.start) + u32x4::from([0, 1, 2, 3]);
            for slots in self.members[len..][..job.leaf].as_chunks_mut::<4>().0 {
                *slots = indices.to_array();
                indices += u32x4::splat(4);
            }
            len += cell.count as usize;
            reach = greater(
                reach,
                cell.center.distance_squared(leaf.center) + cell.radius * cell.radius,
            );
            strength = strength.max(cell.strength_unit);
        }
        self.members[len..len + 4].copy_from_slice(&[leaf.start; 4]);
        Ok((len, reach, strength))
    }

    fn load(&mut self, len: usize, bodies: &[Point], origin: Point, scale: Point) {
        let blocks = &mut self.blocks[..len.div_ceil(4)];
        for (block, members) in blocks.iter_mut().zip(self.members.as_chunks::<4>().0) {
            let body = |at: usize| bodies[members[at] as usize].narrow(origin, scale);
            let [x, y, z, strength] = f32x4::transpose([body(0), body(1), body(2), body(3)]);
            *block = Block { offset: [x, y, z], strength, field: [f32x4::ZERO; 3] };
        }
        if let Some(last) = blocks.last_mut() {
            // The spare lanes have no strength, and stand clear of every body.
            let spare: f32x4 = cast(AFTER[(len - 1) % 4]);
            last.strength &= !spare;
            last.offset[0] += spare & f32x4::splat(4.0);
        }
    }

    fn unload(&mut self, len: usize, field: &mut [Point], unit: f64) {
        let blocks = &mut self.blocks[..len.div_ceil(4)];
        for values in blocks.last_mut().into_iter().flat_map(|last| &mut last.field) {
            *values &= !cast::<_, f32x4>(AFTER[(len - 1) % 4]);
        }
        for (block, members) in blocks.iter().zip(self.members.as_chunks::<4>().0) {
            let [x, y, z] = block.field;
            for (&member, value) in members.iter().zip(f32x4::transpose([x, y, z, f32x4::ZERO])) {
                field[member as usize].add_scaled(value, unit);
            }
        }
    }
}

impl Law {
    /// The law where the units of length and strength are 2 to these powers.
    fn new(job: &Job, leaf: &Cell, length: i32, strength: i32) -> Self {
        // Rounding moves a body by about 2⁻²⁴ of the leaf's radius. `too_close` is where that would
        // use up the tolerance, either of the pair's own field or of the typical one.
        let blur = level(leaf.radius) - 24 * OCTAVE - job.tolerance;
        let distance = ((blur + (strength - 2) * OCTAVE + leaf.sensitivity) / 3).max(blur + OCTAVE);
        // The floor keeps 1 / s³ within the range of an `f32`.
        let too_close = (2 * (distance - length * OCTAVE)).clamp(-60 * OCTAVE, 3 * OCTAVE);
        let in_frame = |square: f64| f32x4::splat(flush(square * two_to(-2 * length)));
        Self {
            softening: in_frame(job.kernel.softening_squared),
            min_distance: in_frame(job.kernel.min_distance_squared),
            too_close: f32x4::splat(from_level(too_close) as f32),
        }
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
fn separate<const D: usize>(law: &Law, body: &[f32x4; 4], block: &Block) -> ([f32x4; D], f32x4) {
    let (mut offset, mut soft) = ([f32x4::ZERO; D], law.softening);
    for axis in 0..D {
        offset[axis] = block.offset[axis] - body[axis];
        soft += offset[axis] * offset[axis];
    }
    (offset, soft)
}

/// Sums each of the first `own` bodies with those after both it and body `skipped`. Adds to the
/// blocks' fields, or puts the potentials in the first axis. Returns a bit for each body that may
/// have left out a pair as too close.
fn rows<const D: usize, const CAREFUL: bool, const ENERGY: bool>(
    law: &Law,
    own: usize,
    skipped: usize,
    blocks: &mut [Block],
) -> u64 {
    let mut missed_rows = 0;
    for at in (0..own).step_by(2) {
        // Two bodies share each load. If there is no second, the first stands in with no strength.
        let (home, lane, paired) = (&blocks[at / 4], at & 2, at + 1 < own);
        let mut two = [home.body(lane), home.body(lane + usize::from(paired))];
        two[1][3] *= f32::from(paired);
        let last_skipped = at.max(skipped);
        let second_skipped = (at + usize::from(paired)).max(skipped);
        let mut live: [f32x4; 2] = cast([AFTER[last_skipped % 4], AFTER[second_skipped % 4]]);
        let (mut sum, mut missed) = ([[f32x4::ZERO; 3]; 2], f32x4::ZERO);
        for block in &mut blocks[last_skipped / 4..] {
            let mut field = block.field;
            for row in 0..2 {
                let (offset, soft) = separate::<D>(law, &two[row], block);
                let mut square = soft;
                if CAREFUL {
                    square = soft.fast_max(law.min_distance);
                    let close = square.simd_lt(law.too_close) & live[row];
                    missed |= close;
                    live[row] ^= close;
                }
                let inverse_cube = live[row] & (f32x4::ONE / (square * square.sqrt()));
                live[row] = !f32x4::ZERO;
                if ENERGY {
                    sum[row][0] += (square * 1.5 - soft * 0.5) * inverse_cube * block.strength;
                    continue;
                }
                for axis in 0..D {
                    let pull = offset[axis] * inverse_cube;
                    sum[row][axis] += pull * block.strength;
                    field[axis] -= pull * two[row][3];
                }
            }
            for axis in 0..D {
                block.field[axis] = field[axis];
            }
        }
        let places: f32x4 = cast(PLACES[lane + usize::from(paired)]);
        for axis in 0..D {
            let [first, second] = [sum[0][axis], sum[1][axis]];
            blocks[at / 4].field[axis] += sums([first, second, first, second]) & places;
        }
        if CAREFUL && missed.any() {
            missed_rows |= (1 + 2 * u64::from(paired)) << at;
        }
    }
    missed_rows
}

/// One pair in `f64`. Returns its energy.
#[cold]
fn exact(job: &Job, pair: [u32; 2], bodies: &[Point], field: &mut [Point]) -> f64 {
    let [a, b] = pair.map(|index| index as usize);
    let offset = bodies[b].vector() - bodies[a].vector();
    let pull = offset * job.kernel.inverse_cube(offset.length_squared());
    field[a] = Point::new(field[a].vector() + pull * bodies[b].strength(), 0.0);
    field[b] = Point::new(field[b].vector() - pull * bodies[a].strength(), 0.0);
    bodies[a].strength() * bodies[b].strength() * job.kernel.depth(offset.length_squared())
}
