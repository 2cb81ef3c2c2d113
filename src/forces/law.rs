//! The interface that every force implements.

use crate::bodies::{Bodies, BodyId};
use crate::error::Result;
use crate::math::{Coords, Vector};
use crate::nbody::{Field, Settings};
use glam::DVec3;
use std::ops::Range;

/// Bodies in a block: few enough that their state stays in the first cache through every force.
pub(crate) const BLOCK: usize = 256;

/// A field that can be probed and drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FieldKind {
    /// The acceleration of a tracer, from `gravity`, `attractor`, `halo`, `uniform` and `planet`.
    Gravity,
    /// The force on a unit charge, from `electric`.
    Electric,
    /// B, from `magnetic` and `wire`.
    Magnetic,
}

/// The order in which forces that depend on velocity act. A step is second order only if the
/// half after the kick mirrors the half before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Forward,
    Backward,
}

/// Whether a magnetic field acts within a step's kick, or is applied apart from the step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lorentz {
    Within,
    Apart,
}

impl Order {
    pub fn of<T>(self, items: &[T]) -> impl Iterator<Item = &T> {
        let last = items.len().saturating_sub(1);
        (0..items.len()).map(move |at| &items[if self == Self::Forward { at } else { last - at }])
    }
}

/// Every body at the moment when forces are evaluated, which is `drift_time` past the state given.
#[derive(Clone, Copy)]
pub(crate) struct ForceInput<'a, V> {
    pub bodies: &'a Bodies<V>,
    pub positions: &'a [V],
    pub velocities: &'a [V],
    pub drift_time: f64,
    /// Whether `"auto"` should prefer the exact sum, whose force is smooth.
    pub smooth: bool,
}

impl<'a, V: Vector> ForceInput<'a, V> {
    /// The bodies as they are now.
    pub fn now(bodies: &'a Bodies<V>) -> Self {
        let (positions, velocities) = (&bodies.positions, &bodies.velocities);
        Self { bodies, positions, velocities, drift_time: 0.0, smooth: false }
    }

    #[inline]
    pub fn position(&self, index: usize) -> V {
        self.positions[index] + self.velocities[index] * self.drift_time
    }
}

/// Bodies in consecutive rows, where they are when forces are evaluated. [`Law::accelerate`] takes
/// at most [`BLOCK`].
///
/// A step may have taken the columns of positions and velocities out of `bodies`.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a, V> {
    pub bodies: &'a Bodies<V>,
    pub first: usize,
    pub positions: &'a [V],
    /// What the caller will read next, for a force that waits for divisions to prefetch. Neither
    /// is shorter than `positions`.
    pub ahead: [&'a [V]; 2],
}

impl<'a, V: Vector> Block<'a, V> {
    #[inline]
    pub fn new(bodies: &'a Bodies<V>, first: usize, positions: &'a [V]) -> Self {
        Self { bodies, first, positions, ahead: [positions; 2] }
    }

    #[inline]
    pub fn rows(&self) -> Range<usize> {
        self.first..self.first + self.positions.len()
    }

    /// Each body's `gravityScale`, with its position.
    #[inline]
    pub fn scaled_positions(&self) -> impl Iterator<Item = (f64, V)> {
        let scales = self.rows().map(|row| *self.bodies.gravity_scales.get(row));
        scales.zip(self.positions.iter().copied())
    }

    /// The potential energy of the block under a force that `gravityScale` multiplies, given that of
    /// a unit mass at a position.
    pub fn scaled_potential_energy(&self, per_mass: impl Fn(V) -> f64) -> f64 {
        let bodies = self.bodies.masses[self.rows()].iter().zip(self.scaled_positions());
        bodies.map(|(mass, (scale, position))| mass * scale * per_mass(position)).sum()
    }
}

/// What [`Law::prepare`] found out, for the blocks that follow.
#[derive(Default)]
pub(crate) struct Prepared<V: Vector> {
    /// A pair force's solver.
    pub field: Option<Box<Field>>,
    /// Whether its strengths are all the same, and the revision of the bodies when that was found.
    pub uniformity: Option<(bool, u64)>,
    /// Where a central force's centre is.
    pub center: V,
    /// Whether a core carries the force, which [`super::cores`] then sums.
    pub is_on_core: bool,
    /// The row of the body that carries a central force, and its acceleration from the reaction.
    pub reaction: Option<(usize, V)>,
}

/// Where a force's centre is: a fixed position, or else the body that carries it.
pub(crate) type Place = (Option<Coords>, Option<BodyId>);

/// How a force acts. A force implements the parts that it has; the rest add nothing.
#[allow(unused_variables)]
pub(crate) trait Law {
    /// Refuses values that make no sense in a space of `dimensions`.
    fn check(&self, dimensions: usize) -> Result<()>;

    /// The bodies that the force names, each with its key. The force goes when one of them does.
    fn named_bodies(&self) -> [Option<(&'static str, BodyId)>; 2] {
        [None, None]
    }

    /// For a force between all pairs: how it is summed.
    fn pair_settings(&self) -> Option<Settings> {
        None
    }

    /// For a force with a centre: where that is.
    fn anchor(&self) -> Option<Place> {
        None
    }

    /// Does the work that needs every body at once.
    fn prepare<V: Vector>(&self, input: &ForceInput<V>, prepared: &mut Prepared<V>) -> Result<()> {
        Ok(())
    }

    /// Adds the part of the acceleration that depends on position alone.
    fn accelerate<V: Vector>(&self, block: &Block<V>, prepared: &Prepared<V>, out: &mut [V]) {}

    /// Adds the part of the acceleration that depends on velocity.
    fn accelerate_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &[V], out: &mut [V]) {
    }

    /// Changes velocities as that part alone would over `duration`, stably however long it is.
    fn kick_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &mut [V], duration: f64) {}

    /// The potential energy of all the bodies.
    fn potential<V: Vector>(&self, all: &Block<V>, prepared: &mut Prepared<V>) -> Result<f64> {
        Ok(0.0)
    }

    /// The field that the force makes by itself, apart from any body's mass or charge.
    fn field_kind(&self) -> Option<FieldKind> {
        None
    }

    /// That field at `offset` from the force's centre, or from the origin if it has none.
    fn field(&self, offset: DVec3) -> DVec3 {
        DVec3::ZERO
    }

    /// That field's potential there, with the zero that [`Self::potential`] has.
    fn field_potential(&self, offset: DVec3) -> f64 {
        0.0
    }
}
