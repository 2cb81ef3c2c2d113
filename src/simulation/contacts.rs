//! What one body touches now. The shapes say what touches, and the last step how hard.

use super::Simulation;
use crate::bodies::BodyId;
use crate::collision::{Edge, Partner, Side};
use crate::error::{Result, push};
use crate::geometry::{Face, Placed, QueryFilter};
use crate::math::Vector;
use crate::rigid::one_way_stops;

/// One face on which a body touches another, or a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<V> {
    /// The other body; `None` for a wall.
    pub other: Option<BodyId>,
    /// The middle of what touches.
    pub point: V,
    /// The unit vector from the other toward the body that was asked about.
    pub normal: V,
    /// The normal force on this face at the end of the last step, times `dt`.
    pub impulse: f64,
}

impl<V: Vector> Simulation<V> {
    /// What a body touches now: the walls, and then other bodies in the buffers' order.
    ///
    /// Only what it can meet counts. Sensors do not, but a sensor lists the bodies that are in it.
    ///
    /// ```
    /// use starwheel::{Body, Bounds, Scene, Simulation2, dvec2};
    ///
    /// let ball = Body::new().position([0.0, 1.0]).radius(1.0);
    /// let scene = Scene::new().bounds(Bounds::new([-5.0, 0.0], [5.0, 5.0])).body(ball);
    /// let contacts = Simulation2::new(&scene)?.contacts(0)?;
    /// assert_eq!((contacts[0].other, contacts[0].normal), (None, dvec2(0.0, 1.0)));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn contacts(&self, id: BodyId) -> Result<Vec<Contact<V>>> {
        let row = self.bodies.ids.index_of(id)?;
        let mut faces = self.wall_faces(row)?;
        if self.collisions.is_some() || self.is_rigid() {
            let filter = QueryFilter::new().sensors(self.bodies.filters.get(row).sensor);
            for (other, face) in self.query(&filter).touching(row)? {
                if self.can_meet([row, other], &face) {
                    push(&mut faces, (Partner::Body(self.bodies.id(other)), face))?;
                }
            }
        }
        let report = |&(partner, face): &(Partner, Face)| {
            let normal = V::from_3d(face.normal);
            Ok(Contact {
                other: partner.body(),
                point: self.wrapped(self.bodies.positions[row] + V::from_3d(face.point)),
                normal: V::ZERO - normal,
                impulse: self.normal_impulse(row, partner, normal)?,
            })
        };
        faces.iter().map(report).collect()
    }

    fn wall_faces(&self, row: usize) -> Result<Vec<(Partner, Face)>> {
        let mut faces = Vec::new();
        let Some(bounds) = self.bounds.as_ref().filter(|_| !self.bodies.fixed.get(row)) else {
            return Ok(faces);
        };
        let (body, position) = (Placed::of(&self.bodies, row), self.bodies.positions[row]);
        let corners = [bounds.min, bounds.max].map(|corner| corner.to::<V>());
        let bounces = |side: &Side| bounds.edge.side(side.axis(), side.end()) == Edge::Bounce;
        for side in Side::all::<V>().filter(bounces) {
            let (outward, wall) = (side.outward::<V>(), corners[side.end()]);
            // A point has no margin of its own, and rests on a wall to within rounding.
            let margin = body.margin() + 1e-9 * (corners[1] - corners[0])[side.axis()];
            let (height, tip) = body.support(outward.to_3d(), margin)?;
            let gap = (wall - position).dot(outward) - height;
            if gap <= margin {
                let normal = outward.to_3d();
                let point = tip + normal * (gap + height - tip.dot(normal));
                push(&mut faces, (Partner::Wall(side), Face { normal, point, depth: 0.0 }))?;
            }
        }
        Ok(faces)
    }

    /// Whether a step would heed this face, whose normal points from the first row to the second.
    fn can_meet(&self, rows: [usize; 2], face: &Face) -> bool {
        let [a, b] = rows.map(|row| self.bodies.filters.get(row));
        let is_fixed = rows.map(|row| *self.bodies.fixed.get(row));
        let is_allowed = self.rigid().is_none_or(|(world, store)| {
            let normal = face.normal.truncate();
            let ids = rows.map(|row| store.id(row));
            let ignores = |end: usize| {
                store.ignored.get(rows[end]).as_ref().is_some_and(|all| all.contains(&ids[1 - end]))
            };
            !(ignores(0) || ignores(1) || world.joints.keep_apart(ids, store))
                && (a.sensor || one_way_stops(store, rows, normal, face.depth))
        });
        let is_sensed = a.sensor && self.is_rigid() && !self.bodies.is_still(rows[1]);
        a.meets(b) && (is_fixed != [true; 2] || is_sensed) && is_allowed
    }

    /// `normal` points from the body in `row` to its `partner`.
    fn normal_impulse(&self, row: usize, partner: Partner, normal: V) -> Result<f64> {
        let id = self.bodies.id(row);
        if let Some((world, store)) = self.rigid() {
            let normal = normal.to_3d().truncate();
            return Ok(world.normal_force(store, (id, partner.body()), normal) * self.dt);
        }
        let other = partner.body().and_then(|other| self.bodies.ids.find(other));
        let movable = [Some(row), other].map(|row| row.filter(|&row| !self.bodies.fixed.get(row)));
        let reduced_mass = movable
            .iter()
            .flatten()
            .map(|&row| self.bodies.masses[row].recip())
            .sum::<f64>()
            .recip();
        let change = match self.collisions {
            Some(_) => self.contacts.impulse(id, partner),
            // Walls alone keep no impulses. At rest, theirs cancels the forces'.
            None => self.accelerations()?[row] * self.dt,
        };
        Ok(reduced_mass * change.dot(normal).max(0.0))
    }
}
