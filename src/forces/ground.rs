//! Dry friction with ground that is seen from above.
//!
//! It depends on the sum of all other forces, so integrators apply it last and whole. Split around
//! the kick like the others, it would let a held body creep.

use super::ForceId;
use super::law::Law;
use crate::describe::description;
use crate::error::Result;
use crate::math::{Vector, check};

description! {
    /// A steady deceleration that stops a body, holds it against any weaker push, and never
    /// reverses it.
    pub struct Ground {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Length per unit of time squared.
        pub deceleration: f64,
    }
}

impl Ground {
    /// Ground that slows bodies by `deceleration`.
    pub fn new(deceleration: f64) -> Self {
        Self { id: None, name: None, deceleration }
    }
}

impl Law for Ground {
    fn check(&self, _: usize) -> Result<()> {
        check::not_negative("deceleration", self.deceleration)
    }
}

/// Shortens `velocity` by `loss`, but not past zero.
#[inline]
pub(crate) fn slow_down<V: Vector>(velocity: V, loss: f64) -> V {
    let speed = velocity.length();
    if speed <= loss { V::ZERO } else { velocity * (1.0 - loss / speed) }
}

/// The acceleration of a body on the ground, given the `push` of every other force.
pub(crate) fn resist_push<V: Vector>(push: V, velocity: V, deceleration: f64) -> V {
    if velocity == V::ZERO {
        slow_down(push, deceleration)
    } else {
        push - velocity.normalize_or_zero() * deceleration
    }
}
