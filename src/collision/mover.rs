//! A body's path through one step, as contacts bend it.

use super::Flight;
use super::broad::Aabb;
use super::geometry::Outline;
use super::lanes::{largest, positive_part};
use super::walls::Walls;
use crate::bodies::{Bodies, BodyId};
use crate::math::Vector;

/// Overlaps of less than this share of the smaller body's size are let be.
pub(super) const SLOP: f64 = 1e-3;
/// The rounding error in a path, as a share of its length and of its coordinates.
const NOISE: f64 = 2e-14;

/// A parabola, and what contacts need to know of the body on it. Time counts from the start of
/// the step, also on a path that began later.
#[derive(Clone, Copy, Default)]
pub(super) struct Mover<V> {
    pub start: V,
    /// The slope of the path at time 0: the body's velocity and its `drift`.
    pub slope: V,
    pub acceleration: V,
    /// The radius of a ball; for another shape, its [`Outline::size`].
    pub size: f64,
    /// A length below which a change of distance may be mere rounding.
    pub noise: f64,
    /// Infinite for a fixed body.
    pub mass: f64,
    /// Motion that carries no energy, such as that which parts overlapping bodies.
    pub drift: V,
    /// What the step's forces add to its velocity.
    pub kick: V,
    /// Its place among the bodies; the walls have none.
    pub row: u32,
    pub id: BodyId,
    /// Impacts in this step. A forecast made at another count is out of date.
    pub strikes: u32,
    pub is_ball: bool,
    /// Whether it leans on something.
    pub held: bool,
    /// Whether it is part of a large pile, or has been given a sudden shove by a small one. It
    /// does not bounce off others that are, nor off what is fixed.
    pub packed: bool,
    /// Whether a load stopped it short, rather than bearing on it steadily.
    pub jolted: bool,
    /// Whether no force acts on it.
    pub coasts: bool,
    /// Whether its path is no longer the free flight.
    pub changed: bool,
    /// Whether it is done for this step: merged away, or stopped after too many impacts.
    pub retired: bool,
}

impl<V: Vector> Mover<V> {
    /// The free flight of a body.
    #[inline(always)]
    pub fn launch(bodies: &Bodies<V>, flight: &Flight<V>, row: usize) -> Self {
        let (start, end, per_step) =
            (flight.positions[row], bodies.positions[row], 1.0 / flight.dt);
        let last = bodies.velocities[row];
        let first = if flight.straight { last } else { flight.velocities[row] };
        let travel = (first.abs() + last.abs()) * flight.dt;
        let noise = NOISE * largest(start.abs() + travel);
        // A flight that was not quite a parabola still ends where the integrator put it.
        let miss = end - start - (first + last) * (0.5 * flight.dt);
        let drift = if largest(miss) > noise { miss * per_step } else { V::ZERO };
        let outline = outline(bodies, row);
        Self {
            start,
            slope: first + drift,
            acceleration: (last - first) * per_step,
            size: if outline.solid.is_none() { outline.radius } else { outline.size(V::DIM) },
            noise,
            mass: if *bodies.fixed.get(row) { f64::INFINITY } else { bodies.masses[row] },
            drift,
            kick: last - flight.velocities[row],
            row: row as u32,
            id: bodies.id(row),
            is_ball: outline.solid.is_none(),
            coasts: last == flight.velocities[row],
            ..Self::default()
        }
    }

    /// Stands for every wall.
    pub fn wall() -> Self {
        Self { mass: f64::INFINITY, row: u32::MAX, ..Self::default() }
    }

    #[inline]
    pub fn row(&self) -> usize {
        self.row as usize
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.mass == f64::INFINITY
    }

    /// Whether it has merged into another body.
    #[inline]
    pub fn is_gone(&self) -> bool {
        self.strikes == u32::MAX
    }

    #[inline]
    pub fn position(&self, time: f64) -> V {
        self.start + (self.slope + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn slope_at(&self, time: f64) -> V {
        self.slope + self.acceleration * time
    }

    #[inline]
    pub fn velocity(&self, time: f64) -> V {
        self.slope_at(time) - self.drift
    }

    /// The box around its centre's path between two times.
    #[inline]
    pub fn track(&self, from: f64, to: f64) -> Aabb<V> {
        // A parabola stays within the triangle of its Bézier points.
        let (first, last) = (self.position(from), self.position(to));
        let bend = first + self.slope_at(from) * (0.5 * (to - from));
        Aabb::around(first, bend, last)
    }

    /// Adds `share` of `change` to the path from `time` on.
    #[inline(never)]
    pub fn bend(&mut self, change: &Change<V>, share: f64, time: f64, dt: f64) {
        let slope = (change.velocity + change.drift) * share;
        let acceleration = change.acceleration * share;
        self.start -= (slope - acceleration * (0.5 * time)) * time;
        self.slope += slope - acceleration * time;
        self.acceleration += acceleration;
        self.drift += change.drift * share;
        self.noise += NOISE * dt * largest(slope);
        self.changed = true;
    }

    /// Keeps the body where it is at `time` for the rest of the step. It still ends with the
    /// velocity that it would have had, so momentum is kept.
    pub fn park(&mut self, time: f64, dt: f64) {
        (self.start, self.drift) = (self.position(time), -self.velocity(dt));
        (self.slope, self.acceleration) = (V::ZERO, V::ZERO);
        (self.changed, self.retired) = (true, true);
        self.strikes += 1;
    }

    /// The box around its shape, relative to its position.
    #[inline]
    pub fn shape(&self, bodies: &Bodies<V>) -> Aabb<V> {
        if self.is_ball {
            Aabb { min: V::splat(-self.size), max: V::splat(self.size) }
        } else {
            extent(bodies, self.row())
        }
    }

    /// The end of its path, inside the walls.
    pub fn landing(&self, bodies: &Bodies<V>, walls: &Walls<V>, dt: f64) -> Landing<V> {
        let (shape, end) = (self.shape(bodies), self.position(dt));
        let inside = walls.room.contains(&shape.shifted(end));
        let position = if inside { end } else { walls.confine(end, &shape) };
        Landing { row: self.row, position, velocity: self.velocity(dt) }
    }
}

/// Whether two balls surely stay apart for the time `left`, by the nearest point of a straight
/// line. `offset` and `velocity` are the second's, seen from the first.
#[inline(always)]
pub(super) fn stay_clear<V: Vector>(offset: V, velocity: V, left: f64, reach: f64) -> bool {
    let travel = velocity * left;
    let along = -offset.dot(travel) / (travel.length_squared() + f64::MIN_POSITIVE);
    let along = 1.0 - positive_part(1.0 - positive_part(along));
    (offset + travel * along).length_squared() > reach * reach
}

/// A sudden change to a path.
#[derive(Clone, Copy, Default)]
pub(super) struct Change<V> {
    pub velocity: V,
    pub drift: V,
    pub acceleration: V,
}

/// Where a body's path ends.
pub(super) struct Landing<V> {
    row: u32,
    position: V,
    velocity: V,
}

impl<V: Vector> Landing<V> {
    #[inline]
    pub fn write(&self, bodies: &mut Bodies<V>) {
        bodies.positions[self.row as usize] = self.position;
        bodies.velocities[self.row as usize] = self.velocity;
    }
}

#[inline]
pub(super) fn outline<V>(bodies: &Bodies<V>, row: usize) -> Outline<'_> {
    Outline { radius: *bodies.radii.get(row), solid: bodies.solids.get(row).as_deref() }
}

/// The box around a body's shape, relative to its position.
#[inline]
pub(super) fn extent<V: Vector>(bodies: &Bodies<V>, row: usize) -> Aabb<V> {
    let (min, max) = outline(bodies, row).extent();
    Aabb { min: V::from_3d(min), max: V::from_3d(max) }
}

/// Of 0 and −0, every platform gives the same. `f64::max` is a call in wasm, for the sake of NaN.
#[inline(always)]
pub(super) fn exact_max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(super) fn exact_min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}
