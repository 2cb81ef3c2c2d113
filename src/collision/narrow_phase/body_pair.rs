//! What the phases ask about one pair: its distance, its normal, its material and its response.

use crate::bodies::shape::Solid;
use crate::collision::cache::{ContactCache, PairKey, Partner};
use crate::collision::context::{ContactContext, Pair};
use crate::collision::material::PairMaterial;
use crate::collision::rules::{Collisions, Response};
use crate::collision::swept_body::{SKIN, SLOP, SweptBody};
use crate::error::Result;
use crate::geometry::{Collider, ManifoldPoint, ShapePair};
use crate::math::{Random, Vector};
use glam::DVec3;

/// Where and when a pair touches.
#[derive(Clone, Copy)]
pub(in crate::collision) struct ContactPoint<V> {
    /// Since the start of the step.
    pub time: f64,
    pub point: V,
    /// From `a` to `b`.
    pub normal: V,
}

/// A [`Pair`] with its two paths.
pub(in crate::collision) struct BodyPair<'a, V> {
    pub context: &'a ContactContext<'a, V>,
    pub pair: Pair,
    pub a: &'a SweptBody<V>,
    pub b: &'a SweptBody<V>,
}

impl<'a, V: Vector> BodyPair<'a, V> {
    #[inline(always)]
    pub fn new(context: &'a ContactContext<V>, paths: &'a [SweptBody<V>], pair: Pair) -> Self {
        let [a, b] = pair.slots().map(|slot| &paths[slot]);
        debug_assert!(!(a.is_fixed() && b.is_fixed()), "fixed bodies never meet");
        debug_assert_eq!(pair.wall.is_some(), pair.b as usize == context.order.rows.len());
        Self { context, pair, a, b }
    }

    #[inline]
    pub fn key(&self) -> PairKey {
        PairKey::new(self.a.id, self.pair.wall.map_or(Partner::Body(self.b.id), Partner::Wall))
    }

    /// The slots of the ids in its key.
    #[inline]
    fn key_slots(&self) -> [u32; 2] {
        [self.pair.a, if self.pair.wall.is_some() { self.pair.a } else { self.pair.b }]
    }

    #[inline]
    pub fn find_in(&self, cache: &ContactCache) -> Option<usize> {
        cache.find(self.key(), self.key_slots())
    }

    pub fn add_to(&self, cache: &mut ContactCache) -> Result<usize> {
        cache.add(self.key(), self.key_slots())
    }

    /// What the pair does on meeting.
    #[inline]
    pub fn response(&self) -> Response {
        if self.pair.wall.is_some() {
            return Response::Bounce;
        }
        let (filters, usual) = (&self.context.bodies.filters, self.context.rules.response);
        let senses = filters.get(self.a.row()).sensor || filters.get(self.b.row()).sensor;
        let massless = self.a.mass + self.b.mass == 0.0 && usual == Response::Bounce;
        if senses || massless { Response::Report } else { usual }
    }

    #[inline(always)]
    pub fn material(&self, cache: &ContactCache) -> PairMaterial {
        let ContactContext { bodies, walls, rules, .. } = *self.context;
        if self.pair.wall.is_some() {
            return walls.material(bodies, self.a.row());
        }
        let Collisions { restitution, restitution_combine, friction, .. } = *rules;
        let [a, b] = [self.a, self.b].map(|body| bodies.materials.get(body.row()));
        let material = PairMaterial { restitution, friction }.combine(a, b, restitution_combine);
        if bodies.seeks.values().is_some() && self.blocks_a_seeker(cache) {
            return PairMaterial { restitution: 0.0, ..material };
        }
        material
    }

    /// Whether a seeker pushes at something that will not get out of its way. A bounce would only
    /// be undone when it turns to its target again.
    #[inline(never)]
    fn blocks_a_seeker(&self, cache: &ContactCache) -> bool {
        let bodies = self.context.bodies;
        let is_blocked = |body: &SweptBody<V>, other: &SweptBody<V>| {
            let immovable = other.mass > body.mass || bodies.is_driven(other.row());
            let again = body.impacts > 0 || self.find_in(cache).is_some();
            bodies.seeks.get(body.row()).is_some() && !body.is_fixed() && (immovable || again)
        };
        is_blocked(self.a, self.b) || is_blocked(self.b, self.a)
    }

    /// A length below which a change of distance may be mere rounding.
    #[inline]
    pub fn noise(&self) -> f64 {
        self.a.noise + self.b.noise
    }

    /// The overlap that is allowed.
    #[inline]
    pub fn slop(&self) -> f64 {
        let (a, b) = (self.a, self.b);
        let (less, more) = if a.size < b.size { (a.size, b.size) } else { (b.size, a.size) };
        let size = if self.pair.wall.is_some() {
            more
        } else if less > 0.0 {
            less
        } else if let Some(body) = self.on_fixed_boxes() {
            return 0.25 * self.context.seam_width(body);
        } else {
            1e-8 * more
        };
        SLOP * size + a.noise + b.noise
    }

    /// Where `b` is at `time`, seen from `a`.
    #[inline]
    pub fn offset(&self, time: f64) -> V {
        self.b.position(time) + self.context.shift(self.pair.image) - self.a.position(time)
    }

    /// The shapes of two bodies.
    pub fn shapes(&self) -> ShapePair<'a> {
        debug_assert!(self.pair.wall.is_none());
        // A ball grows when it merges.
        let [first, second] = [self.a, self.b].map(|body| Collider {
            radius: body.size,
            ..Collider::of(self.context.bodies, body.row())
        });
        let noise = self.noise();
        let seam = if self.a.is_fixed() || self.b.is_fixed() { self.context.seam } else { 0.0 };
        let skin = (SKIN * self.a.size.max(self.b.size)).max(8.0 * noise).max(seam);
        let padding = self.on_fixed_boxes().map_or(0.0, |body| {
            let aabb = body.local_aabb(self.context.bodies);
            self.context.seam_width(body) + 0.5 * (aabb.min - aabb.max).max_element()
        });
        ShapePair { first, second, dimensions: V::DIM, skin, padding: padding.max(0.0), noise }
    }

    /// The movable body, if the other is a fixed box or mask.
    #[inline(never)]
    fn on_fixed_boxes(&self) -> Option<&'a SweptBody<V>> {
        let (body, other) = if self.a.is_fixed() { (self.b, self.a) } else { (self.a, self.b) };
        let solid = self.context.bodies.solids.get(other.row()).as_deref();
        (other.is_fixed() && matches!(solid, Some(Solid::Box(_) | Solid::Mask(_)))).then_some(body)
    }

    /// The distance and the normal between two balls, or between any body and a wall. Other pairs
    /// have no closed form.
    #[inline(always)]
    pub fn simple_distance(&self, time: f64) -> Option<(f64, V)> {
        let (a, b) = (self.a, self.b);
        if a.is_ball && b.is_ball {
            let offset = self.offset(time);
            let distance = offset.length();
            let normal = if distance > 0.0 { offset * (1.0 / distance) } else { self.any_normal() };
            return Some((distance - a.size - b.size, normal));
        }
        let side = self.pair.wall?;
        let aabb = a.local_aabb(self.context.bodies).shifted(a.position(time));
        Some((self.context.walls.distance(&aabb, side), side.outward()))
    }

    /// A normal for balls on one point. Each id has its own direction, so a heap spreads evenly.
    #[cold]
    pub fn any_normal(&self) -> V {
        let direction = |id: u32| {
            let mut random = Random::new(id.into(), 0);
            V::from_fn(|_| random.uniform())
        };
        (direction(self.b.id) - direction(self.a.id)).normalize_or_zero()
    }

    /// Where they are closest at `time`, if that is no farther than about `within`.
    pub fn closest(&self, time: f64, within: f64) -> ContactPoint<V> {
        let (normal, point) = match self.simple_distance(time) {
            Some((_, normal)) => (normal, normal * self.a.size),
            None => {
                let offset = self.offset(time).to_3d();
                let apart =
                    ManifoldPoint { normal: offset.normalize_or(DVec3::Y), ..Default::default() };
                let manifold = self.shapes().manifold(offset, within, 0.0);
                let first = manifold.points().first().unwrap_or(&apart);
                (V::from_3d(first.normal), V::from_3d(first.point))
            }
        };
        ContactPoint { time, point: self.a.position(time) + point, normal }
    }

    /// Whether they are near enough at `time` to stay in the cache.
    pub fn touches(&self, time: f64) -> bool {
        let within = if self.response() == Response::Bounce { 2.0 * self.slop() } else { 0.0 };
        match self.simple_distance(time) {
            Some((distance, _)) => distance <= within,
            None => self.shapes().is_within(self.offset(time).to_3d(), within),
        }
    }

    #[inline]
    pub fn closing_speed(&self, at: &ContactPoint<V>) -> f64 {
        (self.a.velocity(at.time) - self.b.velocity(at.time)).dot(at.normal)
    }
}
