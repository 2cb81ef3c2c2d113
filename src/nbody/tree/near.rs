//! A leaf and its neighbours, body by body, each pair once.
//!
//! They are copied into one list, in `f32` and in the leaf's own frame, so that the inner loop
//! is long and full. A pair that is too close for that precision is summed in `f64` instead.

use super::Job;
use super::cell::{Cell, greater, inverse};
use super::lanes::{Point, sums};
use super::level::{OCTAVE, from_level, level};
use crate::error::{Result, resize};
use bytemuck::cast;
use glam::DVec3;
use wide::{f32x4, f64x2, u32x4};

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

#[derive(Default)]
pub(super) struct Near {
    /// The index of each body in the list.
    members: Vec<u32>,
    blocks: Vec<Block>,
}

impl Near {
    /// Sums `leaf` with its `neighbours`, and with itself if it is the first of them. Adds to
    /// `field`, or returns the energy if `job` asks for that.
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
        let (len, reach, weight) = self.list(job, cells, cell, neighbours)?;
        let length = (reach + job.smoothing + job.kernel.min_distance_squared).sqrt();
        let scale = Point::new(DVec3::splat(1.0 / length), inverse(weight));
        self.load(len, bodies, Point::new(cell.center, 0.0), scale);
        let law = Law::new(job, cell, length, weight);
        let careful = law.min_distance.fast_max(law.too_close).simd_gt(law.softening).any();
        let row = match (job.wants_energy, careful, job.dimensions) {
            (true, ..) => row::<3, true, true>,
            (_, true, 2) => row::<2, true, false>,
            (_, true, _) => row::<3, true, false>,
            (_, _, 2) => row::<2, false, false>,
            _ => row::<3, false, false>,
        };
        let field_unit = f64x2::splat(weight / (length * length));
        let blocks = &mut self.blocks[..len.div_ceil(4)];
        let mut energy = 0.0;
        for at in 0..own {
            let index = cell.start as usize + at;
            let body = bodies[index].narrow(Point::new(cell.center, 0.0), scale);
            let last_skipped = if with_itself { at } else { own - 1 };
            let (sum, missed) =
                row(&law, body, cast(AFTER[last_skipped % 4]), &mut blocks[last_skipped / 4..]);
            if job.wants_energy {
                energy +=
                    f64::from(sum.to_array()[0]) * bodies[index].strength() * (weight / length);
            } else {
                field[index].add_scaled(sum, field_unit);
            }
            if missed {
                for other in last_skipped + 1..len {
                    let (_, soft) = separate::<3>(&law, &splat(body), &blocks[other / 4]);
                    if soft.fast_max(law.min_distance).simd_lt(law.too_close).to_bitmask()
                        >> (other % 4)
                        & 1
                        == 1
                    {
                        energy += exact(job, [index, self.members[other] as usize], bodies, field);
                    }
                }
            }
        }
        if !job.wants_energy {
            self.unload(len, field, field_unit);
        }
        Ok(energy)
    }

    /// Lists the bodies. Returns their number, a square length that spans them, and the greatest weight.
    fn list(
        &mut self,
        job: &Job,
        cells: &[Cell],
        leaf: &Cell,
        neighbours: &[u32],
    ) -> Result<(usize, f64, f64)> {
        let room = (neighbours.len() + 1) * job.leaf + 16;
        if self.members.len() < room {
            resize(&mut self.members, room, 0)?;
            resize(&mut self.blocks, room / 4, Block::default())?;
        }
        let (mut len, mut reach, mut weight) = (0, 0.0, 0.0);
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
            weight = greater(weight, cell.weight);
        }
        self.members[len..len + 4].fill(leaf.start);
        Ok((len, reach, weight))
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

    fn unload(&self, len: usize, field: &mut [Point], unit: f64x2) {
        let blocks = &self.blocks[..len.div_ceil(4)];
        let mut kept = !f32x4::ZERO;
        for (at, (block, members)) in blocks.iter().zip(self.members.as_chunks::<4>().0).enumerate()
        {
            if at + 1 == blocks.len() {
                kept = !cast::<_, f32x4>(AFTER[(len - 1) % 4]);
            }
            let [x, y, z] = block.field;
            for (&member, value) in
                members.iter().zip(f32x4::transpose([x & kept, y & kept, z & kept, f32x4::ZERO]))
            {
                field[member as usize].add_scaled(value, unit);
            }
        }
    }
}

impl Law {
    fn new(job: &Job, leaf: &Cell, length: f64, weight: f64) -> Self {
        // Rounding moves a body by about 2⁻²⁴ of the leaf's radius, and so changes a pair's field
        // by that times strength / s³. `too_close` is where that would use up the tolerance.
        let blur = level(leaf.radius) - 24 * OCTAVE;
        let cube = blur + level(weight) + leaf.sensitivity - job.budget - 2 * OCTAVE;
        // The floor keeps 1 / s³ within the range of an `f32`.
        let distance = (cube / 3).max(blur + 2 * OCTAVE - job.budget);
        let too_close = (2 * (distance - level(length))).clamp(-60 * OCTAVE, 3 * OCTAVE);
        let in_frame = |square: f64| f32x4::splat(flush(square / (length * length)));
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

#[inline(always)]
fn splat(body: f32x4) -> [f32x4; 4] {
    let [x, y, z, strength] = body.to_array();
    [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z), f32x4::splat(strength)]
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

/// One body with `blocks`, of whose first only the `live` lanes count. Returns its field or its
/// potential, and whether a pair was left out as too close.
fn row<const D: usize, const CAREFUL: bool, const ENERGY: bool>(
    law: &Law,
    body: f32x4,
    mut live: f32x4,
    blocks: &mut [Block],
) -> (f32x4, bool) {
    let body = splat(body);
    let (mut sum, mut missed) = ([f32x4::ZERO; 4], f32x4::ZERO);
    for block in blocks {
        let (offset, soft) = separate::<D>(law, &body, block);
        let mut square = soft;
        if CAREFUL {
            square = soft.fast_max(law.min_distance);
            let close = square.simd_lt(law.too_close) & live;
            missed |= close;
            live ^= close;
        }
        let inverse_cube = live & (f32x4::ONE / (square * square.sqrt()));
        live = !f32x4::ZERO;
        if ENERGY {
            sum[0] += (square * 1.5 - soft * 0.5) * inverse_cube * block.strength;
            continue;
        }
        for axis in 0..D {
            let pull = offset[axis] * inverse_cube;
            sum[axis] += pull * block.strength;
            block.field[axis] -= pull * body[3];
        }
    }
    (sums(sum), missed.any())
}

/// One pair in `f64`. Returns its energy.
#[cold]
fn exact(job: &Job, [a, b]: [usize; 2], bodies: &[Point], field: &mut [Point]) -> f64 {
    let offset = bodies[b].vector() - bodies[a].vector();
    let pull = offset * job.kernel.inverse_cube(offset.length_squared());
    field[a] = Point::new(field[a].vector() + pull * bodies[b].strength(), 0.0);
    field[b] = Point::new(field[b].vector() - pull * bodies[a].strength(), 0.0);
    bodies[a].strength() * bodies[b].strength() * job.kernel.depth(offset.length_squared())
}
