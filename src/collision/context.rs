//! What every phase of a step may read, and how a pair is named.

use super::rules::Collisions;
use super::spatial_order::SpatialOrder;
use super::swept_body::{Flight, NOISE, SKIN, SLOP, SweptBody};
use super::walls::{Side, Walls};
use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId};
use crate::geometry::Collider;
use crate::geometry::lanes::largest;
use crate::math::Vector;

/// The periods by which a body is shifted along each axis that wraps.
pub(super) type Image = [i8; 3];

/// Two bodies that may meet, or a body and a wall.
#[derive(Clone, Copy, Default)]
pub(super) struct Pair {
    /// The slot of the body with the lower id.
    pub a: u32,
    /// The slot of the other body, or of the path that stands for the walls.
    pub b: u32,
    /// The image of `b` that is meant.
    pub image: Image,
    pub wall: Option<Side>,
    /// Whether they touch, but too fast to rest. Even the slightest approach is then an impact.
    pub touching: bool,
}

impl Pair {
    /// Two bodies, of which `b` is shifted by `image`.
    #[inline(always)]
    pub fn new<V>(paths: &[SweptBody<V>], a: u32, b: u32, image: Image) -> Self {
        if paths[a as usize].id < paths[b as usize].id {
            Self { a, b, image, ..Self::default() }
        } else {
            Self { a: b, b: a, image: image.map(|periods| -periods), ..Self::default() }
        }
    }

    #[inline]
    pub fn slots(self) -> [usize; 2] {
        [self.a as usize, self.b as usize]
    }
}

/// How far a point has to stay from the fixed body in `row`, which is at `position`.
pub(super) fn seam_of<V: Vector>(bodies: &Bodies<V>, row: usize, position: V) -> f64 {
    let collider = Collider::of(bodies, row);
    let aabb = collider.aabb().shifted(position);
    let is_segment = matches!(collider.solid, Some(Solid::Segment(..)));
    let skin = if is_segment { SKIN * collider.size(V::DIM) } else { 0.0 };
    skin.max(16.0 * NOISE * largest(aabb.min).max(largest(aabb.max)))
}

/// The inputs that are the same for every phase.
pub(super) struct ContactContext<'a, V> {
    /// At the end of their free flights. Nothing is written to them until the paths are final.
    pub bodies: &'a Bodies<V>,
    pub flight: Flight<'a, V>,
    pub walls: &'a Walls<V>,
    pub rules: &'a Collisions,
    pub order: &'a SpatialOrder,
    /// How far a point stays from every fixed shape: well over the rounding of their surfaces.
    pub seam: f64,
}

impl<'a, V: Vector> ContactContext<'a, V> {
    /// `seam` is what the bodies that are not in `order` need.
    pub fn new(
        bodies: &'a Bodies<V>,
        flight: Flight<'a, V>,
        walls: &'a Walls<V>,
        rules: &'a Collisions,
        (order, seam): (&'a SpatialOrder, f64),
    ) -> Self {
        let seam = bodies.fixed.values().map_or(seam, |fixed| {
            let rows = order.rows.iter().map(|&row| row as usize).filter(|&row| fixed[row]);
            rows.map(|row| seam_of(bodies, row, flight.positions[row])).fold(seam, f64::max)
        });
        Self { bodies, flight, walls, rules, order, seam }
    }

    /// The slot of the body with this id, unless it is gone or is kept out of the order.
    #[inline]
    pub fn slot_of(&self, id: BodyId) -> Option<usize> {
        self.order.slot(self.bodies.ids.find(id)?)
    }

    pub fn wall_pair(&self, slot: usize, side: Side) -> Pair {
        Pair {
            a: slot as u32,
            b: self.order.rows.len() as u32,
            wall: Some(side),
            ..Pair::default()
        }
    }

    /// Whether these are different bodies whose layers agree, and are not both fixed.
    #[inline(always)]
    pub fn can_meet(&self, a: &SweptBody<V>, b: &SweptBody<V>) -> bool {
        let [first, second] = [a, b].map(|body| self.bodies.filters.get(body.row()));
        a.row != b.row && first.meets(second) && !(a.is_fixed() && b.is_fixed())
    }

    /// The least half width that a body has against fixed boxes and masks, so that it cannot slip
    /// between two that touch. It is the same against all of them, so that they stay flush.
    pub fn seam_width(&self, body: &SweptBody<V>) -> f64 {
        (4.0 * SLOP * body.size).max(self.seam).max(16.0 * body.noise)
    }

    /// The displacement of an image.
    #[inline]
    pub fn shift(&self, image: Image) -> V {
        V::from_fn(|axis| f64::from(image[axis]) * self.walls.period[axis])
    }
}
