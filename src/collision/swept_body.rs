//! A body's path through one step, as contacts change it.

use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId};
use crate::geometry::lanes::{largest, positive_part};
use crate::geometry::{Aabb, Collider};
use crate::math::Vector;

/// The overlap that is allowed, as a share of the smaller body's size.
pub(super) const SLOP: f64 = 1e-3;
/// The share of an overlap that one step undoes.
pub(super) const RECOVERY: f64 = 0.2;
/// The half thickness that a segment has against a point, as a share of its size.
pub(super) const SKIN: f64 = 1e-9;
/// The rounding error in a path, as a share of its length and of its coordinates.
pub(super) const NOISE: f64 = 2e-14;
/// A box has room for this many times the rounding error of its path.
pub(super) const NOISE_MARGIN: f64 = 16.0;

/// The state at the start of a step whose free flight has just been worked out.
#[derive(Clone, Copy)]
pub(crate) struct Flight<'a, V> {
    pub positions: &'a [V],
    pub velocities: &'a [V],
    pub time: f64,
    pub dt: f64,
    /// The share of the scene's step that this flight is.
    pub share: f64,
    /// Whether each body took its whole kick first, and then moved in a straight line.
    pub kick_first: bool,
}

/// What has become of a body's free flight. Within a step it only moves down this list.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum PathState {
    #[default]
    Free,
    Deflected,
    /// It had too many impacts, and stays where it is for the rest of the step.
    Halted,
    /// It has become part of another body.
    Merged,
}

/// What resting contacts do to a body in this step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Support {
    #[default]
    None,
    Resting,
    /// It is part of a large pile, or a small one stopped it suddenly. It does not bounce off
    /// others like it, nor off what is fixed.
    Piled,
    /// Something far heavier is closing the gap that it rattles in. It bounces off nothing.
    Pinned,
}

/// A parabola, and what contacts need to know of the body on it. Time counts from the start of
/// the step, also on a path that began later.
#[derive(Clone, Copy, Default)]
pub(super) struct SweptBody<V> {
    pub start: V,
    /// The slope of the path at time 0: the body's velocity and its `pseudo_velocity`.
    pub slope: V,
    pub acceleration: V,
    /// The radius of a ball; for another shape, its [`Collider::size`].
    pub size: f64,
    /// A length below which a change of distance may be mere rounding.
    pub noise: f64,
    /// Infinite for a fixed body.
    pub mass: f64,
    /// Motion that carries no energy, such as that which separates overlapping bodies.
    pub pseudo_velocity: V,
    /// What the step's forces add to its velocity.
    pub kick: V,
    /// Its place among the bodies; the walls have none.
    pub row: u32,
    pub id: BodyId,
    /// Impacts in this step. A time of impact found at another count is out of date.
    pub impacts: u32,
    pub is_ball: bool,
    /// Whether no force acts on it.
    pub coasts: bool,
    pub state: PathState,
    pub support: Support,
}

/// A sudden change to a path.
#[derive(Clone, Copy, Default)]
pub(super) struct PathChange<V> {
    pub velocity: V,
    pub pseudo_velocity: V,
    pub acceleration: V,
}

impl<V: Vector> SweptBody<V> {
    /// The free flight of a body.
    #[inline(always)]
    pub fn new(bodies: &Bodies<V>, flight: &Flight<V>, row: usize) -> Self {
        let (start, end, per_step) =
            (flight.positions[row], bodies.positions[row], 1.0 / flight.dt);
        let last = bodies.velocities[row];
        let first = if flight.kick_first { last } else { flight.velocities[row] };
        let travel = (first.abs() + last.abs()) * flight.dt;
        let noise = NOISE * largest(start.abs() + travel);
        // A flight that was not quite a parabola still ends where the integrator put it.
        let miss = end - start - (first + last) * (0.5 * flight.dt);
        let pseudo_velocity = if largest(miss) > noise { miss * per_step } else { V::ZERO };
        let collider = Collider::of(bodies, row);
        Self {
            start,
            slope: first + pseudo_velocity,
            acceleration: (last - first) * per_step,
            size: if collider.solid.is_none() { collider.radius } else { collider.size(V::DIM) },
            noise,
            mass: if *bodies.fixed.get(row) { f64::INFINITY } else { bodies.masses[row] },
            pseudo_velocity,
            kick: last - flight.velocities[row],
            row: row as u32,
            id: bodies.id(row),
            is_ball: collider.solid.is_none(),
            coasts: last == flight.velocities[row],
            ..Self::default()
        }
    }

    /// Stands for every wall.
    pub fn wall() -> Self {
        Self { mass: f64::INFINITY, row: u32::MAX, ..Self::default() }
    }

    #[inline]
    pub fn is_wall(&self) -> bool {
        self.row == u32::MAX
    }

    #[inline]
    pub fn row(&self) -> usize {
        self.row as usize
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.mass == f64::INFINITY
    }

    #[inline]
    pub fn is_supported(&self) -> bool {
        self.support != Support::None
    }

    /// Whether its path can still change in this step.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.state < PathState::Halted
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
        self.slope_at(time) - self.pseudo_velocity
    }

    /// The box around its centre's path between two times.
    #[inline]
    pub fn track(&self, from: f64, to: f64) -> Aabb<V> {
        // A parabola stays within the triangle of its Bézier points.
        let (first, last) = (self.position(from), self.position(to));
        let control = first + self.slope_at(from) * (0.5 * (to - from));
        Aabb::around(first, control, last)
    }

    /// The box around its shape, relative to its position.
    #[inline]
    pub fn local_aabb(&self, bodies: &Bodies<V>) -> Aabb<V> {
        if self.is_ball {
            Aabb { min: V::splat(-self.size), max: V::splat(self.size) }
        } else {
            Collider::of(bodies, self.row()).aabb()
        }
    }

    /// Whether it is a mask with nothing in it.
    #[inline(always)]
    pub fn has_no_pixels(&self, bodies: &Bodies<V>) -> bool {
        let solid = || bodies.solids.get(self.row()).as_deref();
        !self.is_ball && matches!(solid(), Some(Solid::Mask(mask)) if mask.count == 0)
    }

    /// Notes that its path is no longer the free flight.
    #[inline]
    pub fn mark_deflected(&mut self) {
        debug_assert!(!self.is_fixed(), "nothing moves a fixed body");
        if self.state == PathState::Free {
            self.state = PathState::Deflected;
        }
    }

    /// Adds `share` of `change` to the path from `time` on.
    pub fn deflect(&mut self, change: &PathChange<V>, share: f64, time: f64, dt: f64) {
        debug_assert!(self.is_active() && share.abs() <= 1.0);
        let slope = (change.velocity + change.pseudo_velocity) * share;
        let acceleration = change.acceleration * share;
        self.start -= (slope - acceleration * (0.5 * time)) * time;
        self.slope += slope - acceleration * time;
        self.acceleration += acceleration;
        self.pseudo_velocity += change.pseudo_velocity * share;
        self.noise += NOISE * dt * largest(slope);
        self.mark_deflected();
    }

    /// Keeps the body where it is at `time` for the rest of the step. It still ends with the
    /// velocity that it would have had, so momentum is kept.
    pub fn halt(&mut self, time: f64, dt: f64) {
        debug_assert!(self.is_active() && !self.is_fixed());
        (self.start, self.pseudo_velocity) = (self.position(time), -self.velocity(dt));
        (self.slope, self.acceleration) = (V::ZERO, V::ZERO);
        self.state = PathState::Halted;
        self.impacts += 1;
    }
}

/// Whether two balls surely stay apart for the time `left`, by the nearest point of a straight
/// line. `offset` and `velocity` are the second's, seen from the first.
#[inline(always)]
pub(super) fn stay_apart<V: Vector>(offset: V, velocity: V, left: f64, reach: f64) -> bool {
    let travel = velocity * left;
    let along = -offset.dot(travel) / (travel.length_squared() + f64::MIN_POSITIVE);
    let along = 1.0 - positive_part(1.0 - positive_part(along));
    (offset + travel * along).length_squared() > reach * reach
}
