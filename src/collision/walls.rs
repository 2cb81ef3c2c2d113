//! The sides of the bounds: those that bounce, wrap and remove.

use super::broad::Aabb;
use super::geometry::crossing;
use super::mover::{Mover, extent};
use super::strike::{Outcome, Strike, Surface};
use super::{Bounds, Edge, Flight};
use crate::bodies::{Bodies, BodyId, Event, EventKind, EventQueue, Material};
use crate::error::{Result, push};
use crate::math::Vector;

/// Bounces that the bodies of a scene with no collisions share in one step.
const BOUNCES: usize = 1 << 20;
/// What each body may always have: more than the shortest hops that count as bounces.
const LEAST_BOUNCES: usize = 24;

/// A side of the bounds: twice its axis, and one more for the greater coordinate.
pub(super) type Side = usize;

pub(super) struct Walls<V> {
    /// The room between the sides that bounce. It is endless toward the others.
    pub room: Aabb<V>,
    /// Likewise between those that wrap or remove.
    domain: Aabb<V>,
    /// The width of each axis that wraps both ways, and 0 for the others.
    pub period: V,
    bounds: Option<Bounds>,
}

impl<V: Vector> Walls<V> {
    pub fn new(bounds: Option<&Bounds>) -> Self {
        let endless = Aabb { min: V::splat(f64::NEG_INFINITY), max: V::splat(f64::INFINITY) };
        let mut walls =
            Self { room: endless, domain: endless, period: V::ZERO, bounds: bounds.cloned() };
        let Some(bounds) = bounds else { return walls };
        let (min, max) = (bounds.min.to::<V>(), bounds.max.to::<V>());
        for axis in 0..V::DIM {
            let edges = [0, 1].map(|end| bounds.edge.side(axis, end));
            for (end, edge) in edges.into_iter().enumerate() {
                let limits = match edge {
                    Edge::Bounce => &mut walls.room,
                    Edge::Wrap | Edge::Remove => &mut walls.domain,
                    Edge::Open => continue,
                };
                if end == 0 {
                    limits.min[axis] = min[axis];
                } else {
                    limits.max[axis] = max[axis];
                }
            }
            if edges == [Edge::Wrap; 2] {
                walls.period[axis] = max[axis] - min[axis];
            }
        }
        walls
    }

    /// The unit vector from the room into a side.
    #[inline]
    pub fn outward(side: Side) -> V {
        V::from_fn(|axis| if axis == side / 2 { [-1.0, 1.0][side % 2] } else { 0.0 })
    }

    /// The distance from a box to a side, negative if it sticks through.
    #[inline]
    pub fn gap(&self, aabb: &Aabb<V>, side: Side) -> f64 {
        [aabb.min - self.room.min, self.room.max - aabb.max][side % 2][side / 2]
    }

    /// The nearest position at which `shape` is in the room. If there is none, it is centred.
    #[inline(never)]
    pub fn confine(&self, position: V, shape: &Aabb<V>) -> V {
        let (least, most) = (self.room.min - shape.min, self.room.max - shape.max);
        let inside = position.max(least).min(most);
        V::from_fn(|axis| {
            if least[axis] > most[axis] { 0.5 * (least[axis] + most[axis]) } else { inside[axis] }
        })
    }

    /// Moves a path that starts in a wall into the room, and stops it on any axis where the body
    /// does not fit.
    pub fn admit(&self, mover: &mut Mover<V>, shape: &Aabb<V>) {
        let start = self.confine(mover.start, shape);
        mover.changed |= start != mover.start;
        mover.start = start;
        let play = (self.room.max - self.room.min) - (shape.max - shape.min);
        for axis in (0..V::DIM).filter(|&axis| play[axis] <= 0.0) {
            (mover.slope[axis], mover.acceleration[axis], mover.drift[axis]) = (0.0, 0.0, 0.0);
            mover.changed = true;
        }
    }

    /// When a path next reaches a side, if it would go on to sink in by more than `give`.
    #[inline(never)]
    pub fn reach(
        &self,
        mover: &Mover<V>,
        shape: &Aabb<V>,
        side: Side,
        [now, end]: [f64; 2],
        give: f64,
    ) -> Option<f64> {
        let gap = self.gap(&shape.shifted(mover.position(now)), side);
        let gap = if gap > mover.noise { gap } else { 0.0 };
        let inward = -Self::outward(side);
        let (speed, acceleration) =
            (mover.slope_at(now).dot(inward), mover.acceleration.dot(inward));
        let sunk = now + crossing(gap + give, speed, acceleration)?;
        (sunk <= end).then(|| now + crossing(gap, speed, acceleration).unwrap_or(0.0))
    }

    /// How a body's surface and the walls behave together.
    #[inline(never)]
    pub fn surface(&self, bodies: &Bodies<V>, row: usize) -> Surface {
        let (restitution, friction) =
            self.bounds.as_ref().map_or((0.0, 0.0), |all| (all.restitution, all.friction));
        let surface = Surface { restitution, friction }
            .between(bodies.materials.get(row), &Material::default());
        // A seeker that bounced would only turn round and hit the wall again.
        if bodies.seeks.get(row).is_some() {
            Surface { restitution: 0.0, ..surface }
        } else {
            surface
        }
    }

    /// Plays a body's impact with a side, and reports it unless the body only leans.
    #[inline(never)]
    pub fn strike(
        &self,
        bodies: &Bodies<V>,
        flight: &Flight<V>,
        mover: &mut Mover<V>,
        (time, side): (f64, Side),
        events: &mut EventQueue<V>,
    ) -> Outcome {
        let (normal, row) = (Self::outward(side), mover.row());
        let strike = Strike { time, normal, surface: self.surface(bodies, row) };
        let outcome = strike.apply(mover, &mut Mover::wall(), flight);
        let still_seeking = bodies.seeks.get(row).is_some() && outcome.speed * time <= mover.noise;
        if outcome.brisk && !still_seeking {
            let mut point = mover.position(time);
            point[side / 2] = [self.room.min, self.room.max][side % 2][side / 2];
            let event = Event::new(EventKind::Wall, flight.time + time, mover.id, point);
            events.push(Event { normal: V::ZERO - normal, speed: outcome.speed, ..event });
        }
        outcome
    }

    /// Bounces the bodies of a scene in which they pass through each other.
    pub fn bounce_each(
        &self,
        bodies: &mut Bodies<V>,
        flight: &Flight<V>,
        events: &mut EventQueue<V>,
    ) {
        if (self.room.min.abs().min(self.room.max.abs())) == V::splat(f64::INFINITY) {
            return;
        }
        let most_bounces = (BOUNCES / bodies.len().max(1)).max(LEAST_BOUNCES) as u32;
        for row in 0..bodies.len() {
            let (start, end) = (flight.positions[row], bodies.positions[row]);
            let bend = start + flight.velocities[row] * (0.5 * flight.dt);
            let shape = extent(bodies, row);
            let track = Aabb::around(start, bend, end);
            let swept = Aabb { min: track.min + shape.min, max: track.max + shape.max };
            if !self.room.contains(&swept) && !bodies.fixed.get(row) {
                self.bounce(bodies, flight, row, most_bounces, events);
            }
        }
    }

    #[inline(never)]
    fn bounce(
        &self,
        bodies: &mut Bodies<V>,
        flight: &Flight<V>,
        row: usize,
        most: u32,
        events: &mut EventQueue<V>,
    ) {
        let (mut mover, shape) = (Mover::launch(bodies, flight, row), extent(bodies, row));
        self.admit(&mut mover, &shape);
        let mut now = 0.0;
        while let Some(hit) = (0..2 * V::DIM)
            .filter_map(|side| {
                Some((self.reach(&mover, &shape, side, [now, flight.dt], mover.noise)?, side))
            })
            .reduce(|first, other| if other.0 < first.0 { other } else { first })
        {
            now = hit.0;
            self.strike(bodies, flight, &mut mover, hit, events);
            if mover.strikes >= most {
                mover.park(now, flight.dt);
            }
        }
        if mover.changed {
            mover.landing(bodies, self, flight.dt).write(bodies);
        }
    }

    /// Deals with the bodies whose centres have crossed a side that wraps or removes.
    pub fn wrap_and_remove(
        &self,
        bodies: &mut Bodies<V>,
        time: f64,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let has_any = self.domain.min.abs().min(self.domain.max.abs()) != V::splat(f64::INFINITY);
        let Some(bounds) = self.bounds.as_ref().filter(|_| has_any) else { return Ok(()) };
        let (min, max) = (bounds.min.to::<V>(), bounds.max.to::<V>());
        for row in 0..bodies.len() {
            let mut position = bodies.positions[row];
            if self.domain.contains(&Aabb::at(position)) || !position.is_in_range() {
                continue;
            }
            let mut leaves = false;
            for axis in 0..V::DIM {
                let at = position[axis];
                if at < self.domain.min[axis] || at > self.domain.max[axis] {
                    match bounds.edge.side(axis, usize::from(at > max[axis])) {
                        Edge::Wrap => {
                            position[axis] =
                                min[axis] + (at - min[axis]).rem_euclid(max[axis] - min[axis])
                        }
                        _ => leaves = true,
                    }
                }
            }
            bodies.place(row, position);
            if leaves {
                push(removed, bodies.id(row))?;
                events.push(Event::new(EventKind::Remove, time, bodies.id(row), position));
            }
        }
        Ok(())
    }
}
