//! P2P, particle to particle: the direct sum of a leaf with its neighbours, each pair once.
//!
//! They are copied into one list, in `f32` and in the leaf's own frame, so that the inner loop
//! is long and full. A pair that is too close for that precision is summed in `f64` instead.

use super::cell::Cell;
use super::log2::{log2, octaves, two_to};
use super::p2p_kernel::{Block, LeafKernel};
use super::params::Params;
use super::point::Point;
use super::scratch::lengthen;
use super::sums::Sums;
use super::view::TreeView;
use crate::error::Result;
use crate::math::lanes::{after, greater, interleave, unzip, widen};
use glam::DVec3;
use std::ops::Range;
use wide::{f32x4, f64x2, u32x4};

/// A pair shares one force, which is divided by the strengths at the end. So no strength may be
/// less than this, of which the square is still a normal `f32`.
const MIN_STRENGTH: f32 = 1e-17;

#[derive(Default)]
pub(super) struct P2p {
    /// The index of each body in the list.
    members: Vec<u32>,
    /// The place of each among the sums.
    places: Vec<u32>,
    blocks: Vec<Block>,
}

impl P2p {
    /// Sums `leaf` with its `neighbours`, and with itself if asked. Adds to `field`, or returns the
    /// energy if `params` asks for that.
    #[inline(never)]
    pub fn interact(
        &mut self,
        &TreeView { params, cells, bodies, .. }: &TreeView,
        (leaf, neighbours): (u32, &[u32]),
        with_itself: bool,
        sums: &mut Sums<Point>,
    ) -> Result<f64> {
        let cell = &cells[leaf as usize];
        let own = cell.count as usize;
        debug_assert!(cell.is_leaf() && (1..=params.leaf).contains(&own));
        let (len, reach, strength) = self.list(params, cells, leaf, neighbours, sums)?;
        let field = &mut sums.values[..];
        let length =
            octaves(log2(reach + params.smoothing + params.kernel.min_distance_squared) / 2) + 1;
        let scale = Point::new(DVec3::splat(two_to(-length)), two_to(-strength));
        self.load(params, len, bodies, Point::new(cell.center, 0.0), scale);
        let kernel = LeafKernel::new(params, cell, length, strength);
        // Each body pairs with those after it, or only the neighbours.
        let skipped = if with_itself { 0 } else { own - 1 };
        let mut missed = kernel.sum(params, own, skipped, &mut self.blocks[..len.div_ceil(4)]);
        let mut energy = 0.0;
        while missed != 0 {
            let at = missed.trailing_zeros() as usize;
            energy +=
                self.sum_close_pairs(params, &kernel, at, at.max(skipped) + 1..len, bodies, field);
            missed &= missed - 1;
        }
        if params.wants_energy {
            let terms =
                self.blocks[..own.div_ceil(4)].iter().flat_map(|block| block.force[0].to_array());
            return Ok(energy + terms.map(f64::from).sum::<f64>() * two_to(2 * strength - length));
        }
        // Tracers are loaded with `MIN_STRENGTH`, which no other body may feel.
        let is_source = cell.effective_strength > log2(0.0);
        if !is_source {
            self.blocks[(own - 1) / 4].strength &= !after(own - 1);
        }
        self.unload(
            params,
            if is_source { len } else { own },
            field,
            two_to(strength - 2 * length),
        );
        Ok(0.0)
    }

    /// Sums body `at` in `f64` with those of `others` that were too close. Returns their energy.
    #[inline(never)]
    fn sum_close_pairs(
        &self,
        params: &Params,
        kernel: &LeafKernel,
        at: usize,
        others: Range<usize>,
        bodies: &[Point],
        field: &mut [Point],
    ) -> f64 {
        let mut energy = 0.0;
        for index in others.start / 4..others.end.div_ceil(4) {
            let mut close = kernel.too_close_to(&self.blocks, at, &self.blocks[index]);
            while close != 0 {
                let other = 4 * index + close.trailing_zeros() as usize;
                if others.contains(&other) {
                    let pair =
                        [at, other].map(|at| (bodies[self.members[at] as usize], self.places[at]));
                    energy += exact(params, pair, field);
                }
                close &= close - 1;
            }
        }
        energy
    }

    /// Lists the bodies. Returns their number, a square length that spans them, and the
    /// greatest unit of strength.
    #[inline(never)]
    fn list(
        &mut self,
        params: &Params,
        cells: &[Cell],
        leaf: u32,
        neighbours: &[u32],
        sums: &mut Sums<Point>,
    ) -> Result<(usize, f64, i32)> {
        let room = (neighbours.len() + 1) * params.leaf + 4;
        lengthen(&mut self.members, room)?;
        lengthen(&mut self.places, room)?;
        lengthen(&mut self.blocks, room / 4)?;
        let (mut len, mut reach, mut strength) = (0, 0.0, i32::MIN);
        let center = cells[leaf as usize].center;
        for &index in std::iter::once(&leaf).chain(neighbours) {
            let cell = &cells[index as usize];
            let place = sums.place(index, cell.count as usize)?;
            // Writing past a short leaf's end costs less than a loop whose length varies.
            let members = self.members[len..][..params.leaf].as_chunks_mut::<4>().0;
            let places = self.places[len..][..params.leaf].as_chunks_mut::<4>().0;
            let mut steps = u32x4::from([0, 1, 2, 3]);
            for (members, places) in members.iter_mut().zip(places) {
                *members = (steps + u32x4::splat(cell.start)).to_array();
                *places = (steps + u32x4::splat(place)).to_array();
                steps += u32x4::splat(4);
            }
            len += cell.count as usize;
            reach =
                greater(reach, cell.center.distance_squared(center) + cell.radius * cell.radius);
            strength = strength.max(cell.strength_unit);
        }
        for list in [&mut self.members, &mut self.places] {
            let first = list[0];
            list[len..len + 4].copy_from_slice(&[first; 4]);
        }
        Ok((len, reach, strength))
    }

    #[inline(never)]
    fn load(&mut self, params: &Params, len: usize, bodies: &[Point], origin: Point, scale: Point) {
        let min_strength = f32x4::splat(if params.wants_energy { 0.0 } else { MIN_STRENGTH });
        let blocks = &mut self.blocks[..len.div_ceil(4)];
        for (block, members) in blocks.iter_mut().zip(self.members.as_chunks::<4>().0) {
            let body = |at: usize| bodies[members[at] as usize].narrow(origin, scale);
            let [x, y, z, strength] = f32x4::transpose([body(0), body(1), body(2), body(3)]);
            let strength = (strength & f32x4::splat(-0.0)) | strength.abs().fast_max(min_strength);
            *block = Block { offset: [x, y, z], strength, force: [f32x4::ZERO; 3] };
        }
        if let Some(last) = blocks.last_mut() {
            // The spare lanes have no strength, and stand clear of every body.
            let spare = after(len - 1);
            last.strength &= !spare;
            last.offset[0] += spare & f32x4::splat(4.0);
        }
    }

    #[inline(never)]
    fn unload(&self, params: &Params, len: usize, field: &mut [Point], unit: f64) {
        for (block, places) in
            self.blocks[..len.div_ceil(4)].iter().zip(self.places.as_chunks::<4>().0)
        {
            let share = block.strength.simd_ne(f32x4::ZERO) & (f32x4::ONE / block.strength);
            let [first, second] = interleave(block.force[0] * share, block.force[1] * share);
            let ([a, b], [c, d]) = (widen(first), widen(second));
            if params.dimensions == 2 {
                for (&place, value) in places.iter().zip([a, b, c, d]) {
                    field[place as usize].0[0] += value * unit;
                }
                continue;
            }
            let [first, second] = widen(block.force[2] * share);
            let ([az, bz], [cz, dz]) =
                (unzip(first * unit, f64x2::ZERO), unzip(second * unit, f64x2::ZERO));
            for (&place, (xy, z)) in places.iter().zip([(a, az), (b, bz), (c, cz), (d, dz)]) {
                let sum = &mut field[place as usize];
                *sum = *sum + Point([xy * unit, z]);
            }
        }
    }
}

/// One pair in `f64`, each a body and its place in `field`. Returns its energy.
fn exact(params: &Params, [(a, on_a), (b, on_b)]: [(Point, u32); 2], field: &mut [Point]) -> f64 {
    let offset = b.vector() - a.vector();
    let pull = offset * params.kernel.inverse_cube(offset.length_squared());
    for (place, strength) in [(on_a, b.strength()), (on_b, -a.strength())] {
        let sum = &mut field[place as usize];
        *sum = *sum + Point::new(pull * strength, 0.0);
    }
    a.strength() * b.strength() * params.kernel.potential(offset.length_squared())
}
