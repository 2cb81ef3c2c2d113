//! A damped spring between two bodies.
//!
//! A scene may have thousands, and each touches two bodies anywhere in the buffers. So springs
//! act on whole columns, in a pass of their own, and not block by block.

use super::ForceId;
use super::law::{Block, ForceInput, Law, Prepared};
use crate::bodies::{Bodies, BodyId};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::{Vector, check};

description! {
    /// Hooke's law between two bodies, both of which need a mass.
    pub struct Spring {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// The id of the body at one end.
        pub a: BodyId,
        /// The id of the body at the other end.
        pub b: BodyId,
        /// Its length at rest.
        pub length: f64,
        /// Force per unit of stretch.
        pub stiffness: f64,
        /// Force per unit of speed along the spring.
        #[serde(default)]
        pub damping: f64,
    }
}

/// A spring's two bodies.
#[derive(Clone, Copy)]
pub(super) struct Ends<V> {
    pub rows: [usize; 2],
    /// The inverse of each mass; 0 for a body that no force moves.
    inverse_masses: [f64; 2],
    /// From `a` to `b`; zero if they coincide.
    direction: V,
    distance: f64,
}

impl<V: Vector> Ends<V> {
    /// The same two bodies at other positions.
    pub fn at(self, position: impl Fn(usize) -> V) -> Self {
        let offset = position(self.rows[1]) - position(self.rows[0]);
        let distance = offset.length();
        Self {
            direction: if distance > 0.0 { offset / distance } else { V::ZERO },
            distance,
            ..self
        }
    }

    /// The inverse of their reduced mass.
    pub fn mobility(&self) -> f64 {
        self.inverse_masses[0] + self.inverse_masses[1]
    }

    #[inline]
    pub fn separation_speed(&self, velocities: &[V]) -> f64 {
        (velocities[self.rows[1]] - velocities[self.rows[0]]).dot(self.direction)
    }

    /// Pulls the ends together by a force, if `column` holds accelerations, or by an impulse.
    #[inline]
    pub fn apply_tension(&self, amount: f64, column: &mut [V]) {
        let [of_a, of_b] = self.inverse_masses;
        for (row, share) in [(self.rows[0], of_a), (self.rows[1], -of_b)] {
            // An amount that has overflowed must not reach a still body, which no failure restores.
            if share != 0.0 {
                column[row] += self.direction * (amount * share);
            }
        }
    }
}

impl Spring {
    /// An undamped spring.
    pub fn new(a: BodyId, b: BodyId, length: f64, stiffness: f64) -> Self {
        Self { id: None, name: None, a, b, length, stiffness, damping: 0.0 }
    }

    pub(super) fn ends<V: Vector>(
        &self,
        bodies: &Bodies<V>,
        position: impl Fn(usize) -> V,
    ) -> Option<Ends<V>> {
        let rows = [bodies.ids.find(self.a)?, bodies.ids.find(self.b)?];
        let inverse_mass = |row| if bodies.is_driven(row) { 0.0 } else { 1.0 / bodies.masses[row] };
        let inverse_masses = rows.map(inverse_mass);
        Some(Ends { rows, inverse_masses, direction: V::ZERO, distance: 0.0 }.at(position))
    }

    /// Adds the accelerations from the stretch, and from the damping if `damped`.
    pub(super) fn add_accelerations<V: Vector>(
        &self,
        input: &ForceInput<V>,
        damped: bool,
        out: &mut [V],
    ) {
        if let Some(ends) = self.ends(input.bodies, |row| input.position(row)) {
            let drag =
                if damped { self.damping * ends.separation_speed(input.velocities) } else { 0.0 };
            ends.apply_tension(self.stiffness * (ends.distance - self.length) + drag, out);
        }
    }
}

impl Law for Spring {
    fn check(&self, _: usize) -> Result<()> {
        if self.a == self.b {
            return Err(Error::invalid("must be another body than a").at("b"));
        }
        check::not_negative("length", self.length)?;
        check::not_negative("stiffness", self.stiffness)?;
        check::not_negative("damping", self.damping)
    }

    fn named_bodies(&self) -> [Option<(&'static str, BodyId)>; 2] {
        [Some(("a", self.a)), Some(("b", self.b))]
    }

    fn potential<V: Vector>(&self, all: &Block<V>, _: &mut Prepared<V>) -> Result<f64> {
        let ends = self.ends(all.bodies, |row| all.positions[row]);
        let stretch = ends.map_or(0.0, |ends| ends.distance - self.length);
        Ok(0.5 * self.stiffness * stretch * stretch)
    }
}
