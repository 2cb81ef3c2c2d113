//! The direct solver: each pair once, applied to both bodies, two pairs at a time in `f64`.

use super::{Kernel, Particles};
use crate::error::{Error, Result, reserve, resize};
use crate::limits::MAX_DIRECT_PAIRS;
use crate::math::lanes::greater;
use glam::DVec3;
use std::ops::Range;
use wide::f64x2;

/// Bodies that are taken at once against a few sources; they stay in cache.
const BLOCK: usize = 256;

/// The least `s²` in the field. It keeps a weight finite at a singular point, where the offset is
/// 0, more cheaply than a test would, and touches no distance above 1e-80.
const LEAST_SQUARE: f64 = 1e-160;
/// So far away that `s³` overflows, and every weight is 0.
const FAR_AWAY: DVec3 = DVec3::new(1e150, 0.0, 0.0);

/// Two vectors, one to a lane. In 2D the third axis lies unused.
type Vec3x2 = [f64x2; 3];

/// Two bodies.
#[derive(Clone, Copy, Default)]
struct Pack {
    position: Vec3x2,
    strength: f64x2,
    field: Vec3x2,
}

/// The scratch space of the direct sum.
#[derive(Default)]
pub(super) struct Direct {
    packs: Vec<Pack>,
    /// Indices of bodies. The last of them are those in `packs`.
    indices: Vec<u32>,
}

/// The pairs in a direct sum over `count` bodies of which `sources` have a strength.
pub(super) fn pairs(count: usize, sources: usize) -> u64 {
    let (count, sources) = (count as u64, sources as u64);
    sources * sources.saturating_sub(1) / 2 + sources * (count - sources)
}

/// Refuses a sum that would run for minutes.
pub(super) fn check_pairs(count: usize, sources: usize) -> Result<()> {
    match pairs(count, sources) {
        0..=MAX_DIRECT_PAIRS => Ok(()),
        pairs => Err(Error::limit(format!(
            ": the direct sum would take {pairs} pairs, and the limit is {MAX_DIRECT_PAIRS}; \
             use the solver \"auto\""
        ))),
    }
}

impl Direct {
    /// Writes the field at every body. It costs sources × bodies.
    pub fn field(&mut self, particles: &Particles, kernel: &Kernel, out: &mut [f64]) -> Result<()> {
        let sources = self.pack_sources(particles)?;
        let strength = |&index: &u32| particles.strengths[index as usize];
        let are_equal = self.indices.windows(2).all(|two| strength(&two[0]) == strength(&two[1]));
        self.interact(sources, row_for(particles, are_equal), kernel);
        self.unpack(particles, 0, out);
        if sources == particles.len() {
            return Ok(());
        }
        let row = row_for(particles, false);
        for block in blocks(particles.len()) {
            self.indices.truncate(sources);
            self.select(particles, block, BLOCK, false)?;
            if self.indices.len() == sources {
                continue;
            }
            self.pack(particles, sources)?;
            for &source in &self.indices[..sources] {
                let source = source as usize;
                row(
                    particles.position(source),
                    particles.strengths[source],
                    &mut self.packs,
                    kernel,
                );
            }
            self.unpack(particles, sources, out);
        }
        Ok(())
    }

    /// Writes the field from every pair that holds one of the first `leading` bodies.
    pub fn field_of_leading(
        &mut self,
        particles: &Particles,
        leading: usize,
        kernel: &Kernel,
        out: &mut [f64],
    ) -> Result<()> {
        self.indices.clear();
        reserve(&mut self.indices, particles.len())?;
        self.indices.extend(0..particles.len() as u32);
        self.pack(particles, 0)?;
        self.interact(leading, row_for(particles, false), kernel);
        self.unpack(particles, 0, out);
        Ok(())
    }

    /// Σ strength · strength · potential over every pair that holds one of the first `leading` bodies.
    pub fn potential(
        &mut self,
        particles: &Particles,
        leading: usize,
        kernel: &Kernel,
    ) -> Result<f64> {
        self.pack_sources(particles)?;
        let mut total = 0.0;
        for slot in 0..self.indices.partition_point(|&index| (index as usize) < leading) {
            let (position, strength) = self.packs[slot / 2].body(slot % 2);
            let mut sum = f64x2::ZERO;
            for pack in &self.packs[slot / 2 + 1..] {
                let distance_squared = length_squared::<3>(&offsets(&pack.position, position));
                let soft = distance_squared + kernel.softening_squared;
                let s2 = soft.fast_max(f64x2::splat(kernel.min_distance_squared));
                let s3 = s2 * s2.sqrt();
                let weight = (1.0 / s3) & s3.simd_gt(f64x2::splat(f64::MIN_POSITIVE));
                sum += (s2 * 1.5 - soft * 0.5) * weight * pack.strength;
            }
            let mut potential = sum.to_array()[0] + sum.to_array()[1];
            if slot % 2 == 0 {
                let (partner, partner_strength) = self.packs[slot / 2].body(1);
                potential +=
                    kernel.potential((partner - position).length_squared()) * partner_strength;
            }
            total += strength * potential;
        }
        Ok(total)
    }

    /// Packs the bodies that have a strength, and returns their number.
    fn pack_sources(&mut self, particles: &Particles) -> Result<usize> {
        let sources = particles.sources();
        check_pairs(particles.len(), sources)?;
        self.indices.clear();
        self.select(particles, 0..particles.len(), sources, true)?;
        self.pack(particles, 0)?;
        Ok(sources)
    }

    /// Adds to `indices` the sources among `bodies`, or else the tracers: at `most` so many.
    #[inline(never)]
    fn select(
        &mut self,
        particles: &Particles,
        bodies: Range<usize>,
        most: usize,
        sources: bool,
    ) -> Result<()> {
        let mut len = self.indices.len();
        resize(&mut self.indices, len + most + 1, 0)?;
        let indices = &mut self.indices[..];
        for (index, &strength) in (bodies.start as u32..).zip(&particles.strengths[bodies]) {
            indices[len] = index;
            len += usize::from((strength != 0.0) == sources);
        }
        self.indices.truncate(len);
        Ok(())
    }

    /// Packs the bodies of `indices` from `first` on. An odd one out is paired with a body [`FAR_AWAY`].
    #[inline(never)]
    fn pack(&mut self, particles: &Particles, first: usize) -> Result<()> {
        let (particles, indices) = (*particles, &self.indices[first..]);
        resize(&mut self.packs, indices.len().div_ceil(2), Pack::default())?;
        let packs = &mut self.packs[..];
        for slot in 0..2 * packs.len() {
            let (position, strength) = match indices.get(slot) {
                Some(&index) => {
                    (particles.position(index as usize), particles.strengths[index as usize])
                }
                None => (FAR_AWAY, 0.0),
            };
            packs[slot / 2].set(slot % 2, position, strength);
        }
        Ok(())
    }

    /// Writes the fields of the packed bodies, which are those of `indices` from `first` on.
    #[inline(never)]
    fn unpack(&self, particles: &Particles, first: usize, out: &mut [f64]) {
        for (slot, &index) in self.indices[first..].iter().enumerate() {
            particles.write(out, index as usize, lane(&self.packs[slot / 2].field, slot % 2));
        }
    }

    /// Sums each of the first `leading` packed bodies with all that follow it.
    #[inline(never)]
    fn interact(&mut self, leading: usize, row: Row, kernel: &Kernel) {
        for slot in 0..leading {
            let (before, after) = self.packs.split_at_mut(slot / 2 + 1);
            let own = &mut before[slot / 2];
            let (position, strength) = own.body(slot % 2);
            let field = row(position, strength, after, kernel);
            let fields = if slot % 2 == 0 {
                let (partner, partner_strength) = own.body(1);
                let offset = partner - position;
                let pull = offset * kernel.inverse_cube(offset.length_squared());
                side_by_side(field + pull * partner_strength, pull * -strength)
            } else {
                side_by_side(DVec3::ZERO, field)
            };
            own.field.iter_mut().zip(fields).for_each(|(sum, field)| *sum += field);
        }
    }
}

/// Adds the field at each of `points` to `out`. It reads the bodies once, and copies none.
pub(super) fn field_at(
    particles: &Particles,
    kernel: &Kernel,
    points: &[DVec3],
    out: &mut [DVec3],
) {
    let field_of = if particles.dimensions == 2 { field_of::<2> } else { field_of::<3> };
    for block in blocks(particles.len()) {
        for (&point, out) in points.iter().zip(&mut *out) {
            *out += field_of(particles, block.clone(), point, kernel);
            if block.len() % 2 == 1 {
                let offset = particles.position(block.end - 1) - point;
                let weight = kernel.inverse_cube(offset.length_squared());
                *out += offset * weight * particles.strengths[block.end - 1];
            }
        }
    }
}

/// The field at a point of some `bodies`, but for an odd one at their end.
#[inline(never)]
fn field_of<const D: usize>(
    particles: &Particles,
    bodies: Range<usize>,
    point: DVec3,
    kernel: &Kernel,
) -> DVec3 {
    let (law, drift_time, mut sum) =
        (KernelX2::new(kernel), f64x2::splat(particles.drift_time), [f64x2::ZERO; 3]);
    let positions = particles.positions.as_chunks::<D>().0[bodies.clone()].as_chunks::<2>().0;
    let velocities = particles.velocities.as_chunks::<D>().0[bodies.clone()].as_chunks::<2>().0;
    let strengths = particles.strengths[bodies].as_chunks::<2>().0;
    for (([a, b], [u, v]), &strength) in positions.iter().zip(velocities).zip(strengths) {
        let along = |axis: usize| {
            f64x2::new([a[axis], b[axis]]) + f64x2::new([u[axis], v[axis]]) * drift_time
        };
        let offset = offsets(&[along(0), along(1), along(D - 1)], point);
        let weight = 1.0 / law.cubes::<D>(&offset);
        for axis in 0..D {
            sum[axis] += offset[axis] * weight * f64x2::new(strength);
        }
    }
    lane(&sum, 0) + lane(&sum, 1)
}

impl Pack {
    #[inline(always)]
    fn set(&mut self, side: usize, position: DVec3, strength: f64) {
        for (axis, value) in self.position.iter_mut().zip(position.to_array()) {
            axis.as_mut_array()[side] = value;
        }
        self.strength.as_mut_array()[side] = strength;
        self.field = [f64x2::ZERO; 3];
    }

    #[inline(always)]
    fn body(&self, side: usize) -> (DVec3, f64) {
        (lane(&self.position, side), self.strength.as_array()[side])
    }
}

fn blocks(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(BLOCK).map(move |start| start..count.min(start + BLOCK))
}

#[inline(always)]
fn side_by_side(a: DVec3, b: DVec3) -> Vec3x2 {
    [f64x2::new([a.x, b.x]), f64x2::new([a.y, b.y]), f64x2::new([a.z, b.z])]
}

#[inline(always)]
fn lane([x, y, z]: &Vec3x2, side: usize) -> DVec3 {
    DVec3::new(x.as_array()[side], y.as_array()[side], z.as_array()[side])
}

#[inline(always)]
fn offsets(&[x, y, z]: &Vec3x2, from: DVec3) -> Vec3x2 {
    [x - from.x, y - from.y, z - from.z]
}

#[inline(always)]
fn length_squared<const D: usize>(&[x, y, z]: &Vec3x2) -> f64x2 {
    if D == 2 { x * x + y * y } else { x * x + y * y + z * z }
}

/// A [`Kernel`] in both lanes.
struct KernelX2 {
    softening: f64x2,
    floor: f64x2,
}

impl KernelX2 {
    #[inline(always)]
    fn new(kernel: &Kernel) -> Self {
        let floor = greater(kernel.min_distance_squared, LEAST_SQUARE);
        Self { softening: kernel.softening_squared.into(), floor: floor.into() }
    }

    /// `s³` at two offsets.
    #[inline(always)]
    fn cubes<const D: usize>(&self, offset: &Vec3x2) -> f64x2 {
        let s2 = (length_squared::<D>(offset) + self.softening).fast_max(self.floor);
        s2 * s2.sqrt()
    }
}

type Row = fn(DVec3, f64, &mut [Pack], &Kernel) -> DVec3;

fn row_for(particles: &Particles, are_equal: bool) -> Row {
    match (particles.dimensions, are_equal) {
        (2, true) => row::<2, true>,
        (2, false) => row::<2, false>,
        (_, true) => row::<3, true>,
        (_, false) => row::<3, false>,
    }
}

/// Adds one body's field to every pack, and returns their field at that body. If all strengths
/// are `EQUAL`, a fifth of the arithmetic falls away.
#[inline(never)]
fn row<const D: usize, const EQUAL: bool>(
    position: DVec3,
    strength: f64,
    packs: &mut [Pack],
    kernel: &Kernel,
) -> DVec3 {
    let (law, mut sum) = (KernelX2::new(kernel), [f64x2::ZERO; 3]);
    for pack in packs {
        let offset = offsets(&pack.position, position);
        let weight = if EQUAL { strength } else { 1.0 } / law.cubes::<D>(&offset);
        for axis in 0..D {
            let pull = offset[axis] * weight;
            sum[axis] += if EQUAL { pull } else { pull * pack.strength };
            pack.field[axis] -= if EQUAL { pull } else { pull * strength };
        }
    }
    lane(&sum, 0) + lane(&sum, 1)
}
