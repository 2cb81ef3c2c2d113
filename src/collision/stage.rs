//! Everything that the phases of one step share, and the questions they ask about a pair.

use super::broad::Aabb;
use super::geometry::{Gap, MOST_FACES, Meeting, Outline};
use super::mover::{Mover, SLOP, outline};
use super::order::Order;
use super::strike::Surface;
use super::touches::{Key, Touches};
use super::walls::{Side, Walls};
use super::{Collisions, Flight, Response};
use crate::bodies::{Bodies, BodyId, Event, EventKind, EventQueue};
use crate::error::Result;
use crate::math::{Random, Vector};
use glam::DVec3;

/// Two bodies that may meet, or a body and a wall.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    /// The slot of the body with the lower id.
    pub a: u32,
    /// The other's slot; for a wall, the one after the last body's.
    pub b: u32,
    /// The periods by which `b` is carried round each axis that wraps; for a wall, its side.
    pub image: [i8; 3],
    /// Whether they touch, but not so as to rest. Even the slightest approach is then an impact.
    pub poised: bool,
}

impl Pair {
    #[inline]
    pub fn slots(self) -> (usize, usize) {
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

/// What has become of a body's free flight.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Free,
    /// A wall that it started in, or a pile, may have changed it.
    Moved,
    Struck,
}

pub(super) struct Stage<'a, V> {
    /// At the end of their free flights. Nothing is written to them until the paths are final.
    pub bodies: &'a Bodies<V>,
    pub flight: Flight<'a, V>,
    pub walls: &'a Walls<V>,
    pub rules: &'a Collisions,
    pub order: &'a Order,
    /// A box that is surely within the tile being played, if only one is.
    pub tile: Option<&'a Aabb<V>>,
    /// By slot: one for each body, and then one for the walls.
    pub movers: &'a mut Vec<Mover<V>>,
    /// By slot. It is quicker to look through than the movers are.
    pub fates: &'a mut [Fate],
    pub touches: &'a mut Touches,
    pub events: &'a mut EventQueue<V>,
}

impl<'a, V: Vector> Stage<'a, V> {
    /// The number of bodies that take part.
    #[inline]
    pub fn count(&self) -> usize {
        self.order.rows.len()
    }

    /// Whether two slots hold different bodies that heed each other, and are not both fixed.
    #[inline(always)]
    pub fn can_meet(&self, a: u32, b: u32) -> bool {
        let (first, second) = (&self.movers[a as usize], &self.movers[b as usize]);
        let fixed = first.is_fixed() && second.is_fixed();
        let [first, second] = [first, second].map(|mover| self.bodies.filters.get(mover.row()));
        let agree =
            first.collides_with & second.layer != 0 && second.collides_with & first.layer != 0;
        a != b && agree && !fixed
    }

    /// Two bodies as a pair. `image` carries `b`.
    #[inline(always)]
    pub fn pair(&self, a: u32, b: u32, image: [i8; 3]) -> Pair {
        if self.movers[a as usize].id < self.movers[b as usize].id {
            Pair { a, b, image, poised: false }
        } else {
            Pair { a: b, b: a, image: image.map(|turns| -turns), poised: false }
        }
    }

    pub fn wall_pair(&self, slot: usize, side: Side) -> Pair {
        Pair { a: slot as u32, b: self.count() as u32, image: [side as i8, 0, 0], poised: false }
    }

    /// The side, if the pair is a body and a wall.
    #[inline]
    pub fn side(&self, pair: Pair) -> Option<Side> {
        (pair.b as usize == self.count()).then_some(pair.image[0] as Side)
    }

    #[inline]
    pub fn key(&self, pair: Pair) -> Key {
        let a = self.movers[pair.a as usize].id;
        match self.side(pair) {
            Some(side) => Key { a, b: a, side: side as u32 },
            None => Key { a, b: self.movers[pair.b as usize].id, side: 0 },
        }
    }

    /// The slots that the ids of a pair's key are in.
    #[inline]
    fn ends(&self, pair: Pair) -> [u32; 2] {
        [pair.a, if self.side(pair).is_some() { pair.a } else { pair.b }]
    }

    /// The place of a pair among the touches.
    #[inline]
    pub fn touch(&self, pair: Pair) -> Option<usize> {
        self.touches.find(self.key(pair), self.ends(pair))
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
        let ((first, second), filters) = (self.movers(pair), &self.bodies.filters);
        let senses = filters.get(first.row()).sensor || filters.get(second.row()).sensor;
        let weightless = first.mass + second.mass == 0.0 && self.rules.response == Response::Bounce;
        if senses || weightless { Response::Report } else { self.rules.response }
    }

    #[inline]
    pub fn surface(&self, pair: Pair) -> Surface {
        let (first, second) = self.movers(pair);
        let (a, b) = (first.row(), second.row());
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
        let (a, b) = self.movers(pair);
        let shoves = |mover: &Mover<V>, other: &Mover<V>| {
            let stubborn = other.mass > mover.mass || self.bodies.is_driven(other.row());
            let again = mover.strikes > 0 || self.touch(pair).is_some();
            self.bodies.seeks.get(mover.row()).is_some() && !mover.is_fixed() && (stubborn || again)
        };
        shoves(a, b) || shoves(b, a)
    }

    /// The slot of the body with this id, if it is still there.
    #[inline]
    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.order.find(&self.bodies.ids, id)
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
    pub fn shape(&self, slot: usize) -> Aabb<V> {
        self.movers[slot].shape(self.bodies)
    }

    /// The shapes of two bodies.
    #[inline(never)]
    pub fn meeting(&self, pair: Pair) -> Meeting<'a> {
        let (first, second) = self.movers(pair);
        // A ball grows when it merges.
        let shape =
            |mover: &Mover<V>| Outline { radius: mover.size, ..outline(self.bodies, mover.row()) };
        let noise = first.noise + second.noise;
        let skin = (1e-9 * first.size.max(second.size)).max(8.0 * noise);
        Meeting { first: shape(first), second: shape(second), dimensions: V::DIM, skin, noise }
    }

    /// The distance between the surfaces of a ball and another, or of any body and a wall, and
    /// the normal. Other pairs have no such short cut.
    #[inline(always)]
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
        if let Some(place) = self.touch(pair) {
            return Ok(place);
        }
        self.report(EventKind::ContactBegin, key, spot, speed);
        self.touches.add(key, self.ends(pair))
    }
}
