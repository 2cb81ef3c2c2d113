//! Finding a body whose state has run away, and guessing why it did.

use crate::bodies::Bodies;
use crate::error::{Error, ErrorCode, Result, quoted};
use crate::forces::Forces;
use crate::math::Vector;
use crate::math::lanes::high_words;
use wide::{f64x2, i32x4};

/// Tells cheaply that numbers are well within a bound, by their high words alone.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    unsigned: i32x4,
    limit: i32x4,
}

impl Bound {
    pub fn new(bound: f64) -> Self {
        Self { unsigned: i32::MAX.into(), limit: ((bound.to_bits() >> 32) as i32 - 1).into() }
    }

    /// Sizes of four numbers, of which the greatest may be taken. That of NaN is above all others.
    #[inline(always)]
    pub fn sizes(&self, numbers: [f64x2; 2]) -> i32x4 {
        high_words(numbers) & self.unsigned
    }

    #[inline(always)]
    pub fn holds(&self, sizes: i32x4) -> bool {
        sizes.simd_gt(self.limit).to_bitmask() == 0
    }
}

/// Refuses a state in which some body's position or velocity is out of range.
pub(crate) fn check_in_range<V: Vector>(bodies: &Bodies<V>, forces: &Forces<V>) -> Result<()> {
    let mut states = bodies.positions.iter().zip(&bodies.velocities);
    let lost =
        states.position(|(position, velocity)| !(position.is_in_range() && velocity.is_in_range()));
    lost.map_or(Ok(()), |row| Err(runaway(bodies, forces, row)))
}

#[cold]
pub(crate) fn runaway<V: Vector>(bodies: &Bodies<V>, forces: &Forces<V>, row: usize) -> Error {
    let id = bodies.id(row);
    let name = bodies.names.get(row).as_deref().map(|name| format!(" ({})", quoted(name)));
    let cause = if forces.has_spring_on(id) {
        "a spring is probably too stiff for dt: lower its stiffness, or dt"
    } else if forces.fields().next().is_some() {
        "it probably passed too close to another body: add softening, or lower dt"
    } else {
        "a force or its speed is too great for dt: lower one of them"
    };
    let name = name.unwrap_or_default();
    Error::new(ErrorCode::Diverged, format!(": body {id}{name} ran away past 1e60; {cause}"))
}
