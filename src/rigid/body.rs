//! A body and its colliders, in the form that a step works on.

use super::Store;
use crate::bodies::{BodyId, Filter, Material, RigidTraits};
use crate::collision::{Bounds, Edge};
use crate::error::{Result, reserve};
use crate::geometry::planar::{Convex, Pose, Sweep};
use crate::geometry::{self, Aabb};
use glam::DVec2;
use std::ops::Range;
use std::sync::Arc;

/// The index of the body that stands for the world in a joint.
pub(super) const GROUND: usize = 0;
/// The walls' colliders come first, so they are always the first of a pair.
pub(super) const WALLS: usize = 4;
/// The index of the first body that is neither the ground nor a wall.
pub(super) const FIRST_BODY: usize = 1 + WALLS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Nothing moves it, though it may move and turn at its own rate.
    Fixed,
    /// It has no mass: others move it, and it moves nothing.
    Tracer,
    Dynamic,
}

/// Where a body's centre of mass is, and how it moves.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub center: DVec2,
    pub angle: f64,
    pub velocity: DVec2,
    pub spin: f64,
}

impl State {
    /// The velocity of the body's point at `point`.
    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity + (point - self.center).perp() * self.spin
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != DVec2::ZERO || self.spin != 0.0
    }
}

/// The fields that every contact reads come first, so that they share cache lines.
#[derive(Clone)]
#[repr(C)]
pub(super) struct RigidBody {
    pub kind: Kind,
    /// Whether this step works on it: it is awake, or else fixed and moving or edited.
    pub is_active: bool,
    /// Whether it was added or changed since the last step.
    pub is_edited: bool,
    /// Whether it is only the place of a body that is gone.
    pub is_removed: bool,
    /// Whether its colliders' boxes cover more than the place where it stands.
    pub has_swept_boxes: bool,
    /// Whether a contact with a fixed body has sunk deep into it in this step.
    pub is_crushed: bool,
    pub is_character: bool,
    /// The cosine and the sine of its angle at the start.
    pub rotation: DVec2,
    pub start: State,
    /// The end of its free flight, until the solver corrects it.
    pub end: State,
    /// The mean over the step, from the forces alone.
    pub acceleration: DVec2,
    pub angular_acceleration: f64,
    /// The torque for each radian of turn with which its joints' tension pulls it straight.
    pub joint_stiffness: f64,
    /// How far from its free flight a character may walk in this step.
    pub walk_margin: f64,

    /// `None` for the ground and the walls, which are not in the store.
    pub id: Option<BodyId>,
    pub row: usize,
    pub colliders: Range<usize>,
    /// 0 unless it is dynamic.
    pub mass: f64,
    pub inverse_inertia: f64,
    /// The centre of mass, from the origin of the shape.
    pub local_center: DVec2,
    /// The greatest size of its colliders.
    pub size: f64,
    /// How far its surface reaches from the centre.
    pub reach: f64,
    pub filter: Filter,
    pub material: Material,
    pub traits: RigidTraits,
    pub ignored: Option<Arc<[BodyId]>>,
}

/// One convex part of a body.
#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct Collider {
    /// Covers it through the step, with the margin of its contacts.
    pub swept: Aabb<DVec2>,
    /// Covers `swept` with room to spare, so that its pairs need not be found at every step.
    pub fat: Aabb<DVec2>,
    /// The length that its tolerances are shares of: about half its thickness, or half the length
    /// of a segment. It is 0 for a point.
    pub size: f64,
    /// How far its core reaches from the body's centre.
    pub reach: f64,
    /// About the body's centre. A wall has one vertex, whose normal points into the bounds.
    pub shape: Convex,
    pub body: usize,
    /// The radius of a circle that fits in it.
    pub inner_radius: f64,
    /// What `fat` was when its pairs were last found; `None` if they all have to be found.
    pub paired: Option<Aabb<DVec2>>,
}

impl Collider {
    fn new(shape: Convex, body: usize) -> Self {
        let ([from, to], inner_radius) = (shape.face(0), shape.inner_radius());
        let size = if inner_radius > 0.0 { inner_radius } else { 0.5 * from.distance(to) };
        Self { size, reach: shape.reach(), shape, body, inner_radius, ..Self::default() }
    }
}

impl RigidBody {
    /// A fixed body at the origin that has no shape.
    pub fn placeholder(id: Option<BodyId>, colliders: Range<usize>) -> Self {
        Self {
            kind: Kind::Fixed,
            is_active: false,
            is_edited: false,
            is_removed: false,
            has_swept_boxes: false,
            is_crushed: false,
            is_character: false,
            rotation: DVec2::X,
            start: State::default(),
            end: State::default(),
            acceleration: DVec2::ZERO,
            angular_acceleration: 0.0,
            joint_stiffness: 0.0,
            walk_margin: 0.0,
            id,
            row: 0,
            colliders,
            mass: 0.0,
            inverse_inertia: 0.0,
            local_center: DVec2::ZERO,
            size: 0.0,
            reach: 0.0,
            filter: Filter { layer: u32::MAX, collides_with: u32::MAX, sensor: false },
            material: Material::default(),
            traits: RigidTraits::default(),
            ignored: None,
        }
    }

    /// Reads the body in a `row`, which is to stand at `index`, and appends its colliders.
    pub fn new(
        store: &Store,
        row: usize,
        index: usize,
        colliders: &mut Vec<Collider>,
    ) -> Result<Self> {
        let (parts, local_center) =
            (geometry::Collider::of(store, row).parts()?, store.local_center(row));
        let first = colliders.len();
        reserve(colliders, parts.len())?;
        let about_center = parts.iter().map(|part| part.placed(Pose::at(-local_center)));
        colliders.extend(about_center.map(|shape| Collider::new(shape, index)));
        let greatest =
            |of: fn(&Collider) -> f64| colliders[first..].iter().map(of).fold(0.0, f64::max);
        let kind = match store.masses[row] {
            _ if *store.fixed.get(row) => Kind::Fixed,
            0.0 => Kind::Tracer,
            _ => Kind::Dynamic,
        };
        let mut body = Self {
            kind,
            has_swept_boxes: true,
            row,
            mass: if kind == Kind::Dynamic { store.masses[row] } else { 0.0 },
            inverse_inertia: if store.can_turn(row) { store.inertia(row).recip() } else { 0.0 },
            local_center,
            size: greatest(|collider| collider.size),
            reach: greatest(|collider| collider.reach + collider.shape.radius),
            filter: *store.filters.get(row),
            material: *store.materials.get(row),
            traits: *store.rigid_traits.get(row),
            ignored: store.ignored.get(row).clone(),
            is_character: store.characters.get(row).is_some(),
            ..Self::placeholder(Some(store.id(row)), first..colliders.len())
        };
        body.load_state(store);
        Ok(body)
    }

    /// Its present row, unless it has been removed.
    pub fn row_in(&self, store: &Store) -> Option<usize> {
        store.ids.find(self.id?)
    }

    /// Takes the start of the step from the store, and stands still until it is integrated.
    #[inline]
    pub fn load_state(&mut self, store: &Store) {
        let angle = *store.orientations.get(self.row);
        if angle != self.start.angle {
            self.rotation = Pose::new(DVec2::ZERO, angle).rotation;
        }
        let turns = self.kind == Kind::Fixed || self.inverse_inertia > 0.0;
        self.start = State {
            center: store.positions[self.row] + self.rotation.rotate(self.local_center),
            angle,
            velocity: store.velocities[self.row],
            spin: if turns { *store.angular_velocities.get(self.row) } else { 0.0 },
        };
        self.end = self.start;
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.kind == Kind::Fixed
    }

    /// The frame of its colliders at the start of the step.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: self.start.center, rotation: self.rotation }
    }

    #[inline]
    pub fn travel(&self) -> DVec2 {
        self.end.center - self.start.center
    }

    #[inline]
    pub fn turn(&self) -> f64 {
        self.end.angle - self.start.angle
    }

    /// One of its shapes, from the start of the step to the end.
    pub fn sweep<'a>(&self, shape: &'a Convex) -> Sweep<'a> {
        Sweep { shape, start: self.pose(), travel: self.travel(), turn: self.turn() }
    }

    #[inline]
    fn ignores(&self, other: &Self) -> bool {
        self.ignored.as_ref().zip(other.id).is_some_and(|(ids, id)| ids.contains(&id))
    }

    /// Whether the two are on layers that meet, and neither ignores the other. Two fixed bodies
    /// meet only if one is a sensor.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        let has_sensor = self.filter.sensor || other.filter.sensor;
        match self.id.and(other.id) {
            _ if self.is_fixed() && other.is_fixed() && !has_sensor => false,
            Some(_) => {
                self.filter.meets(&other.filter) && !self.ignores(other) && !other.ignores(self)
            }
            // Walls stop every body, whatever its layer.
            None => !(self.is_fixed() && other.is_fixed()),
        }
    }
}

/// The ground and the four walls. A side that does not bounce has a collider that meets nothing.
pub(super) fn scenery(bounds: Option<&Bounds>) -> (Vec<RigidBody>, Vec<Collider>) {
    let (mut bodies, mut colliders) = (vec![RigidBody::placeholder(None, 0..0)], Vec::new());
    for side in 0..WALLS {
        let (axis, end) = (side / 2, side % 2);
        let mut wall = RigidBody::placeholder(None, side..side + 1);
        let mut shape = Convex::circle(DVec2::ZERO, 0.0);
        shape.vertices.to_mut()[0].normal = DVec2::AXES[axis] * [1.0, -1.0][end] + 0.0;
        let mut aabb = Aabb::empty();
        if let Some(bounds) = bounds.filter(|bounds| bounds.edge.side(axis, end) == Edge::Bounce) {
            let place = [bounds.min, bounds.max][end].to::<DVec2>()[axis];
            wall.start.center[axis] = place;
            wall.end = wall.start;
            wall.material =
                Material { restitution: Some(bounds.restitution), friction: Some(bounds.friction) };
            aabb = Aabb { min: DVec2::MIN, max: DVec2::MAX };
            [&mut aabb.max, &mut aabb.min][end][axis] = place;
        }
        let collider = Collider::new(shape, bodies.len());
        colliders.push(Collider { swept: aabb, fat: aabb, paired: Some(aabb), ..collider });
        bodies.push(wall);
    }
    (bodies, colliders)
}
