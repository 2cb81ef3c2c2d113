//! The direct solver: each pair once, applied to both bodies, two pairs at a time in `f64`.

use super::{Cloud, Kernel};
use crate::error::{Error, Result, reserve};
use crate::limits::MAX_DIRECT_PAIRS;
use crate::math::Vector;
use glam::DVec3;
use std::ops::Range;
use wide::f64x2;

/// Bodies that are packed at once where only a few others act on them; they stay in cache.
const BLOCK: usize = 256;

/// The least `s²` in the field. It keeps a weight finite at a singular point, where the offset is
/// 0, more cheaply than a test would, and touches no distance above 1e-80.
const LEAST_SQUARE: f64 = 1e-160;
/// So far away that `s³` overflows, and every weight is 0.
const NOWHERE: DVec3 = DVec3::new(1e150, 0.0, 0.0);

/// Two bodies, one to a lane. In 2D the third axis lies unused.
#[derive(Clone, Copy, Default)]
struct Pack {
    position: [f64x2; 3],
    strength: f64x2,
    field: [f64x2; 3],
}

/// The scratch space of the direct sum.
#[derive(Default)]
pub(super) struct Direct {
    packs: Vec<Pack>,
    /// The bodies in `packs`, where they are not a plain range.
    members: Vec<u32>,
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
    pub fn field<V: Vector>(
        &mut self,
        cloud: &Cloud<V>,
        kernel: &Kernel,
        out: &mut [V],
    ) -> Result<()> {
        let sources = self.pack_sources(cloud)?;
        let strength = |&index: &u32| cloud.strengths[index as usize];
        let are_equal = self.members.windows(2).all(|two| strength(&two[0]) == strength(&two[1]));
        self.interact::<V>(sources, are_equal, kernel);
        for (slot, &index) in self.members.iter().enumerate() {
            out[index as usize] = lane(&self.packs[slot / 2].field, slot % 2);
        }
        if sources == cloud.len() {
            return Ok(());
        }
        for block in blocks(cloud.len()) {
            self.members.truncate(sources);
            reserve(&mut self.members, BLOCK)?;
            self.members.extend(block.filter(|&i| cloud.strengths[i] == 0.0).map(|i| i as u32));
            let (pulling, tracers) = self.members.split_at(sources);
            if tracers.is_empty() {
                continue;
            }
            pack(&mut self.packs, cloud, tracers.len(), |slot| tracers[slot] as usize)?;
            for &source in pulling {
                let source = source as usize;
                row::<V, false>(
                    cloud.position(source),
                    cloud.strengths[source],
                    &mut self.packs,
                    kernel,
                );
            }
            for (slot, &index) in tracers.iter().enumerate() {
                out[index as usize] = lane(&self.packs[slot / 2].field, slot % 2);
            }
        }
        Ok(())
    }

    /// Writes the field from every pair that holds one of the first `leaders` bodies.
    pub fn field_of_leaders<V: Vector>(
        &mut self,
        cloud: &Cloud<V>,
        leaders: usize,
        kernel: &Kernel,
        out: &mut [V],
    ) -> Result<()> {
        pack(&mut self.packs, cloud, cloud.len(), |slot| slot)?;
        self.interact::<V>(leaders, false, kernel);
        for (slot, value) in out.iter_mut().enumerate() {
            *value = lane(&self.packs[slot / 2].field, slot % 2);
        }
        Ok(())
    }

    /// Adds the field at each of `points` to `out`.
    pub fn field_at<V: Vector>(
        &mut self,
        cloud: &Cloud<V>,
        kernel: &Kernel,
        points: &[V],
        out: &mut [V],
    ) -> Result<()> {
        for block in blocks(cloud.len()) {
            pack(&mut self.packs, cloud, block.len(), |slot| block.start + slot)?;
            for (&point, value) in points.iter().zip(&mut *out) {
                *value += row::<V, false>(point, 0.0, &mut self.packs, kernel);
            }
        }
        Ok(())
    }

    /// Σ strength · strength · depth over every pair that holds one of the first `leaders` bodies.
    pub fn potential<V: Vector>(
        &mut self,
        cloud: &Cloud<V>,
        leaders: usize,
        kernel: &Kernel,
    ) -> Result<f64> {
        self.pack_sources(cloud)?;
        let mut total = 0.0;
        for slot in 0..self.members.partition_point(|&index| (index as usize) < leaders) {
            let (position, strength) = self.packs[slot / 2].body::<V>(slot % 2);
            let mut sum = f64x2::ZERO;
            for pack in &self.packs[slot / 2 + 1..] {
                let distance_squared = length_squared::<V>(&pack.offset_from(position));
                let soft = distance_squared + kernel.softening_squared;
                let s2 = soft.fast_max(f64x2::splat(kernel.min_distance_squared));
                let s3 = s2 * s2.sqrt();
                let weight = (1.0 / s3) & s3.simd_gt(f64x2::splat(f64::MIN_POSITIVE));
                sum += (s2 * 1.5 - soft * 0.5) * weight * pack.strength;
            }
            let mut depth = sum.to_array()[0] + sum.to_array()[1];
            if slot % 2 == 0 {
                let (mate, mate_strength) = self.packs[slot / 2].body::<V>(1);
                depth += kernel.depth((mate - position).length_squared()) * mate_strength;
            }
            total += strength * depth;
        }
        Ok(total)
    }

    /// Packs the bodies that have a strength, and returns their number.
    fn pack_sources<V: Vector>(&mut self, cloud: &Cloud<V>) -> Result<usize> {
        let sources = cloud.sources();
        check_pairs(cloud.len(), sources)?;
        self.members.clear();
        reserve(&mut self.members, sources)?;
        let indices = 0..cloud.len() as u32;
        self.members.extend(indices.filter(|&i| cloud.strengths[i as usize] != 0.0));
        pack(&mut self.packs, cloud, sources, |slot| self.members[slot] as usize)?;
        Ok(sources)
    }

    /// Lets each of the first `leaders` packed bodies meet all that follow it.
    fn interact<V: Vector>(&mut self, leaders: usize, are_equal: bool, kernel: &Kernel) {
        for slot in 0..leaders {
            let (before, after) = self.packs.split_at_mut(slot / 2 + 1);
            let own = &mut before[slot / 2];
            let (position, strength) = own.body::<V>(slot % 2);
            let row = if are_equal { row::<V, true> } else { row::<V, false> };
            let field = row(position, strength, after, kernel);
            let [first, second] = if slot % 2 == 0 {
                let (mate, mate_strength) = own.body::<V>(1);
                let offset = mate - position;
                let pull = offset * kernel.inverse_cube(offset.length_squared());
                [field + pull * mate_strength, pull * -strength]
            } else {
                [V::ZERO, field]
            };
            for axis in 0..V::DIM {
                own.field[axis] += f64x2::new([first[axis], second[axis]]);
            }
        }
    }
}

impl Pack {
    #[inline]
    fn body<V: Vector>(&self, side: usize) -> (V, f64) {
        (lane(&self.position, side), self.strength.as_array()[side])
    }

    #[inline(always)]
    fn offset_from<V: Vector>(&self, point: V) -> [f64x2; 3] {
        let mut offset = [f64x2::ZERO; 3];
        for axis in 0..V::DIM {
            offset[axis] = self.position[axis] - point[axis];
        }
        offset
    }
}

fn blocks(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(BLOCK).map(move |start| start..count.min(start + BLOCK))
}

#[inline]
fn lane<V: Vector>(axes: &[f64x2; 3], side: usize) -> V {
    V::from_fn(|axis| axes[axis].as_array()[side])
}

/// Packs `count` bodies. An odd one out is paired with a body that lies [`NOWHERE`].
#[inline]
fn pack<V: Vector>(
    packs: &mut Vec<Pack>,
    cloud: &Cloud<V>,
    count: usize,
    index_of: impl Fn(usize) -> usize,
) -> Result<()> {
    packs.clear();
    reserve(packs, count.div_ceil(2))?;
    for slot in (0..count).step_by(2) {
        let body = |index: usize| (cloud.position(index).to_3d(), cloud.strengths[index]);
        let (a, first) = body(index_of(slot));
        let (b, second) = if slot + 1 < count { body(index_of(slot + 1)) } else { (NOWHERE, 0.0) };
        packs.push(Pack {
            position: [f64x2::new([a.x, b.x]), f64x2::new([a.y, b.y]), f64x2::new([a.z, b.z])],
            strength: f64x2::new([first, second]),
            field: [f64x2::ZERO; 3],
        });
    }
    Ok(())
}

#[inline(always)]
fn length_squared<V: Vector>(offset: &[f64x2; 3]) -> f64x2 {
    (1..V::DIM).fold(offset[0] * offset[0], |sum, axis| sum + offset[axis] * offset[axis])
}

/// Adds one body's field to every pack, and returns their field at that body. If all strengths
/// are `EQUAL`, a fifth of the arithmetic falls away.
#[inline(never)]
fn row<V: Vector, const EQUAL: bool>(
    position: V,
    strength: f64,
    packs: &mut [Pack],
    kernel: &Kernel,
) -> V {
    let floor = f64x2::splat(kernel.min_distance_squared.max(LEAST_SQUARE));
    let mut sum = [f64x2::ZERO; 3];
    for pack in packs {
        let offset = pack.offset_from(position);
        let s2 = (length_squared::<V>(&offset) + kernel.softening_squared).fast_max(floor);
        let weight = if EQUAL { strength } else { 1.0 } / (s2 * s2.sqrt());
        for axis in 0..V::DIM {
            let pull = offset[axis] * weight;
            sum[axis] += if EQUAL { pull } else { pull * pack.strength };
            pack.field[axis] -= if EQUAL { pull } else { pull * strength };
        }
    }
    lane::<V>(&sum, 0) + lane::<V>(&sum, 1)
}
