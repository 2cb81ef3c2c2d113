//! Everything that the phases of one step share, and the questions they ask about a pair.

use super::broad::Aabb;
use super::geometry::{Gap, MOST_FACES, Meeting, Outline};
use super::mover::{Mover, SLOP, extent, outline};
use super::strike::Surface;
use super::touches::{Key, Touches};
use super::walls::{Side, Walls};
use super::{Collisions, Flight, Response};
use crate::bodies::{Bodies, Event, EventKind, EventQueue};
use crate::error::Result;
use crate::math::{Random, Vector};
use glam::DVec3;

/// Two bodies that may meet, or a body and a wall.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    /// The row of the body with the lower id.
    pub a: u32,
    /// The other's row; for a wall, the one after the last body's.
    pub b: u32,
    /// The periods by which `b` is carried round each axis that wraps; for a wall, its side.
    pub image: [i8; 3],
    /// Whether they touch, but not so as to rest. Even the slightest approach is then an impact.
    pub poised: bool,
}

impl Pair {
    #[inline]
    pub fn rows(self) -> (usize, usize) {
        (self.a as usize, self.b as usize)
    }
}

/// Where a pair touches.
#[derive(Clone, Copy)]
pub(super) struct Spot<V> {
    /// Since the start of the step.
    pub time: f64,
    pub point: V,
    /// From `a` to `b`.
    pub normal: V,
}

pub(super) struct Stage<'a, V> {
    /// At the end of their free flights. Nothing is written to them until the paths are final.
    pub bodies: &'a Bodies<V>,
    pub flight: Flight<'a, V>,
    pub walls: &'a Walls<V>,
    pub rules: &'a Collisions,
    /// One for each body, and then one for the walls.
    pub movers: &'a mut Vec<Mover<V>>,
    pub touches: &'a mut Touches,
    pub events: &'a mut EventQueue<V>,
}

impl<'a, V: Vector> Stage<'a, V> {
    /// Two bodies as a pair, if they can meet. `image` carries `b`.
    #[inline(always)]
    pub fn pair(&self, a: u32, b: u32, image: [i8; 3]) -> Option<Pair> {
        let pair = if self.bodies.id(a as usize) < self.bodies.id(b as usize) {
            Pair { a, b, image, poised: false }
        } else {
            Pair { a: b, b: a, image: image.map(|turns| -turns), poised: false }
        };
        let (a, b) = pair.rows();
        let (first, second) = (self.bodies.filters.get(a), self.bodies.filters.get(b));
        let fixed = *self.bodies.fixed.get(a) && *self.bodies.fixed.get(b);
        let agree =
            first.collides_with & second.layer != 0 && second.collides_with & first.layer != 0;
        (a != b && agree && !fixed).then_some(pair)
    }

    pub fn wall_pair(&self, row: usize, side: Side) -> Pair {
        Pair {
            a: row as u32,
            b: self.bodies.len() as u32,
            image: [side as i8, 0, 0],
            poised: false,
        }
    }

    /// The side, if the pair is a body and a wall.
    #[inline]
    pub fn side(&self, pair: Pair) -> Option<Side> {
        (pair.b as usize == self.bodies.len()).then_some(pair.image[0] as Side)
    }

    #[inline]
    pub fn key(&self, pair: Pair) -> Key {
        let a = self.bodies.id(pair.a as usize);
        match self.side(pair) {
            Some(side) => Key { a, b: a, side: side as u32 },
            None => Key { a, b: self.bodies.id(pair.b as usize), side: 0 },
        }
    }

    #[inline]
    pub fn movers(&self, pair: Pair) -> (&Mover<V>, &Mover<V>) {
        (&self.movers[pair.a as usize], &self.movers[pair.b as usize])
    }

    /// What the pair does on meeting.
    #[inline]
    pub fn response(&self, pair: Pair) -> Response {
        if self.side(pair).is_some() {
            return Response::Bounce;
        }
        let ((a, b), (first, second)) = (pair.rows(), self.movers(pair));
        let senses = self.bodies.filters.get(a).sensor || self.bodies.filters.get(b).sensor;
        let weightless = first.mass + second.mass == 0.0 && self.rules.response == Response::Bounce;
        if senses || weightless { Response::Report } else { self.rules.response }
    }

    #[inline]
    pub fn surface(&self, pair: Pair) -> Surface {
        let (a, b) = pair.rows();
        let Collisions { restitution, friction, .. } = *self.rules;
        if self.side(pair).is_some() {
            return self.walls.surface(self.bodies, a);
        }
        let materials = &self.bodies.materials;
        let surface = Surface { restitution, friction }.between(materials.get(a), materials.get(b));
        if self.bodies.seeks.values().is_some() && self.is_shoved(pair) {
            return Surface { restitution: 0.0, ..surface };
        }
        surface
    }

    /// Whether a seeker pushes at something that will not get out of its way. A bounce would only
    /// be undone when it turns to its target again.
    #[inline(never)]
    fn is_shoved(&self, pair: Pair) -> bool {
        let ((a, b), (first, second)) = (pair.rows(), self.movers(pair));
        let shoves = |row: usize, mover: &Mover<V>, other: (usize, &Mover<V>)| {
            let stubborn = other.1.mass > mover.mass || self.bodies.is_driven(other.0);
            let again = mover.strikes > 0 || self.touches.find(self.key(pair)).is_some();
            self.bodies.seeks.get(row).is_some() && !mover.is_fixed() && (stubborn || again)
        };
        shoves(a, first, (b, second)) || shoves(b, second, (a, first))
    }

    /// What the step's forces add to a row's velocity.
    #[inline]
    pub fn kick(&self, row: usize) -> V {
        self.bodies.velocities.get(row).map_or(V::ZERO, |&last| last - self.flight.velocities[row])
    }

    /// The overlap that is let be.
    #[inline]
    pub fn slop(&self, pair: Pair) -> f64 {
        let (a, b) = self.movers(pair);
        let (less, more) = if a.size < b.size { (a.size, b.size) } else { (b.size, a.size) };
        let size = if self.side(pair).is_some() {
            more
        } else if less > 0.0 {
            less
        } else {
            1e-8 * more
        };
        SLOP * size + a.noise + b.noise
    }

    /// How far `b` is carried round the axes that wrap.
    #[inline]
    pub fn carry(&self, image: [i8; 3]) -> V {
        V::from_fn(|axis| f64::from(image[axis]) * self.walls.period[axis])
    }

    /// Where `b` is at `time`, seen from `a`.
    #[inline]
    pub fn offset(&self, pair: Pair, time: f64) -> V {
        let (a, b) = self.movers(pair);
        b.position(time) + self.carry(pair.image) - a.position(time)
    }

    /// The box around a body's shape, relative to its position.
    #[inline]
    pub fn shape(&self, row: usize) -> Aabb<V> {
        let Mover { is_ball, size, .. } = self.movers[row];
        if is_ball {
            Aabb { min: V::splat(-size), max: V::splat(size) }
        } else {
            extent(self.bodies, row)
        }
    }

    /// The shapes of two bodies.
    #[inline(never)]
    pub fn meeting(&self, pair: Pair) -> Meeting<'a> {
        let ((a, b), (first, second)) = (pair.rows(), self.movers(pair));
        // A ball grows when it merges.
        let shape =
            |row, mover: &Mover<V>| Outline { radius: mover.size, ..outline(self.bodies, row) };
        let skin = (1e-9 * first.size.max(second.size)).max(8.0 * (first.noise + second.noise));
        Meeting { first: shape(a, first), second: shape(b, second), dimensions: V::DIM, skin }
    }

    /// The distance between the surfaces of a ball and another, or of any body and a wall, and
    /// the normal. Other pairs have no such short cut.
    #[inline]
    pub fn simple_gap(&self, pair: Pair, time: f64) -> Option<(f64, V)> {
        let (a, b) = self.movers(pair);
        if a.is_ball && b.is_ball {
            let offset = self.offset(pair, time);
            let distance = offset.length();
            let normal =
                if distance > 0.0 { offset * (1.0 / distance) } else { self.any_normal(pair) };
            return Some((distance - a.size - b.size, normal));
        }
        let side = self.side(pair)?;
        let shape = self.shape(pair.a as usize).shifted(a.position(time));
        Some((self.walls.gap(&shape, side), Walls::outward(side)))
    }

    /// A normal for balls on one point. Each id has its own way out, so a heap spreads evenly.
    #[cold]
    pub fn any_normal(&self, pair: Pair) -> V {
        let Key { a, b, .. } = self.key(pair);
        let way = |id: u32| {
            let mut random = Random::new(id.into(), 0);
            V::from_fn(|_| random.uniform())
        };
        (way(b) - way(a)).normalize_or_zero()
    }

    /// Where two bodies are nearest at `time`, if that is no farther than about `within`.
    #[inline(never)]
    pub fn nearest(&self, pair: Pair, time: f64, within: f64) -> Spot<V> {
        let (a, _) = self.movers(pair);
        let (normal, point) = match self.simple_gap(pair, time) {
            Some((_, normal)) => (normal, normal * a.size),
            None => {
                let (offset, mut faces) = (self.offset(pair, time), [Gap::default(); MOST_FACES]);
                faces[0] = Gap { normal: offset.to_3d().normalize_or(DVec3::Y), ..faces[0] };
                self.meeting(pair).faces(offset.to_3d(), within, 0.0, &mut faces);
                (V::from_3d(faces[0].normal), V::from_3d(faces[0].point))
            }
        };
        Spot { time, point: a.position(time) + point, normal }
    }

    /// The speed at which a pair closes at `spot`.
    #[inline(never)]
    pub fn closing(&self, pair: Pair, spot: &Spot<V>) -> f64 {
        let (a, b) = self.movers(pair);
        (a.velocity(spot.time) - b.velocity(spot.time)).dot(spot.normal)
    }

    /// Tells the user of a contact between two bodies.
    #[inline(never)]
    pub fn report(&mut self, kind: EventKind, key: Key, spot: &Spot<V>, speed: f64) {
        if key.a != key.b {
            let event = Event::new(kind, self.flight.time + spot.time, key.a, spot.point);
            self.events.push(Event { b: Some(key.b), normal: spot.normal, speed, ..event });
        }
    }

    /// Notes that a pair touches, reports it if that is new, and returns its place in the touches.
    #[inline(never)]
    pub fn begin(&mut self, pair: Pair, spot: &Spot<V>, speed: f64) -> Result<usize> {
        let key = self.key(pair);
        if let Some(place) = self.touches.find(key) {
            return Ok(place);
        }
        self.report(EventKind::ContactBegin, key, spot, speed);
        self.touches.add(key)
    }
}
