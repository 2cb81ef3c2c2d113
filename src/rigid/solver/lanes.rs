//! The state of four bodies side by side, one in each SIMD lane.

use crate::math::lanes::all;
use bytemuck::{Pod, Zeroable};
use wide::f32x4;

/// Four velocities, or four displacements.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub x: f32x4,
    pub y: f32x4,
    pub angle: f32x4,
}

impl Motion {
    #[inline(always)]
    pub fn gather(column: &[f32x4], slots: &[u32; 4]) -> Self {
        let row = |lane: usize| column[slots[lane] as usize];
        let [x, y, angle, _] = f32x4::transpose([row(0), row(1), row(2), row(3)]);
        Self { x, y, angle }
    }

    /// Lanes may share a slot only if nothing changes it.
    #[inline(always)]
    pub fn scatter(self, column: &mut [f32x4], slots: &[u32; 4]) {
        let rows = f32x4::transpose([self.x, self.y, self.angle, f32x4::ZERO]);
        for lane in 0..4 {
            column[slots[lane] as usize] = rows[lane];
        }
    }
}

/// The two bodies of each of four constraints. An empty lane has the still slot at both ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BodyPairs {
    pub slots: [[u32; 4]; 2],
    pub inverse_mass: [f32x4; 2],
    pub inverse_inertia: [f32x4; 2],
}

impl BodyPairs {
    #[inline(always)]
    pub fn gather(&self, column: &[f32x4]) -> [Motion; 2] {
        [Motion::gather(column, &self.slots[0]), Motion::gather(column, &self.slots[1])]
    }

    #[inline(always)]
    pub fn scatter(&self, [a, b]: [Motion; 2], column: &mut [f32x4]) {
        a.scatter(column, &self.slots[0]);
        b.scatter(column, &self.slots[1]);
    }

    /// Gives the second bodies a linear impulse, and the first its opposite.
    #[inline(always)]
    pub fn push(&self, [a, b]: &mut [Motion; 2], [x, y]: [f32x4; 2]) {
        a.x -= self.inverse_mass[0] * x;
        a.y -= self.inverse_mass[0] * y;
        b.x += self.inverse_mass[1] * x;
        b.y += self.inverse_mass[1] * y;
    }

    /// Gives the second bodies an angular impulse, and the first the opposite of theirs.
    #[inline(always)]
    pub fn twist(&self, [a, b]: &mut [Motion; 2], impulses: [f32x4; 2]) {
        a.angle -= self.inverse_inertia[0] * impulses[0];
        b.angle += self.inverse_inertia[1] * impulses[1];
    }
}

/// 1 / `value`, or 0 where there is nothing to move.
#[inline(always)]
pub(super) fn reciprocal(value: f32x4) -> f32x4 {
    (all(1.0) / value) & value.simd_gt(all(1e-30))
}

/// Sets one lane, in the solver's precision.
#[inline(always)]
pub(super) fn set(lanes: &mut f32x4, lane: usize, value: f64) {
    lanes.as_mut_array()[lane % 4] = value as f32;
}

#[inline(always)]
pub(super) fn get(lanes: &f32x4, lane: usize) -> f64 {
    lanes.as_array()[lane % 4].into()
}

/// The same, but 0 for a value that has decayed so far that it would soon be subnormal, and slow.
#[inline(always)]
pub(super) fn flushed(lanes: &f32x4, lane: usize) -> f64 {
    let value = get(lanes, lane);
    if value.abs() < 1e-24 { 0.0 } else { value }
}

/// The impulse for a whole kick, from that of a `half` one and the `guess` that it started from.
///
/// What the half kick added to the guess may have stopped an impact, and to double that would throw
/// the bodies apart faster than they met. So it counts only once.
#[inline(always)]
pub(super) fn whole(half: f32x4, guess: f32x4) -> f32x4 {
    half + guess.fast_max(half.fast_min(f32x4::ZERO)).fast_min(half.fast_max(f32x4::ZERO))
}
