//! How a contact's normal and levers change as its surfaces roll and slide on each other.
//!
//! They stay fixed through a step. Those of the step's start would lag behind the bodies, and a
//! restoring force that lags adds energy: a rocking body would rock ever further. So a contact that
//! bears a load is moved on to the middle of the step.

use super::lanes::{reciprocal, set};
use crate::math::lanes::all;
use bytemuck::{Pod, Zeroable};
use wide::f32x4;

/// The radians that a normal is turned by at most. Past that the surfaces will have parted.
const MAX_TURN: f32 = 0.2;

/// The surfaces of four contacts, and how they have moved since their points were found.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Surfaces {
    /// Of curvature.
    radii: [f32x4; 2],
    /// How far the second has slid along the first, and turned against it.
    slip: f32x4,
    turn: f32x4,
}

/// The changes to four contacts, to the first order.
pub(super) struct Roll {
    /// The turn of the normal in the world, and against each body.
    pub angle: f32x4,
    pub against: [f32x4; 2],
    /// From the point of contact to each centre of curvature, along the normal.
    pub to_centers: [f32x4; 2],
}

impl Surfaces {
    #[inline]
    pub fn fill_lane(&mut self, lane: usize, radii: [f64; 2], slip: f64, turn: f64) {
        set(&mut self.radii[0], lane, radii[0]);
        set(&mut self.radii[1], lane, radii[1]);
        set(&mut self.slip, lane, slip);
        set(&mut self.turn, lane, turn);
    }

    /// The changes after a further `slip`, and further `turns` of the two bodies. The normal is the
    /// line through the two centres of curvature.
    #[inline(always)]
    pub fn roll(&self, slip: f32x4, turns: [f32x4; 2]) -> Roll {
        let (slip, turn) = (self.slip + slip, self.turn + (turns[1] - turns[0]));
        let ([first, second], curvature) = (self.radii, reciprocal(self.radii[0] + self.radii[1]));
        let against = [(slip + second * turn) * curvature, (slip - first * turn) * curvature];
        let angle = against[0] + turns[0];
        let is_small = angle.abs().simd_lt(all(MAX_TURN));
        Roll {
            angle: angle & is_small,
            against: [against[0] & is_small, against[1] & is_small],
            to_centers: [-first, second],
        }
    }
}
