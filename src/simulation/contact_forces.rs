//! The forces that walls and contacts exert, for free-body diagrams.

use super::Simulation;
use crate::bodies::BodyId;
use crate::collision::ContactImpulse;
use crate::error::{Result, push};
use crate::math::Vector;

/// What one contact or wall does to one body, as a mean over a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactForce<V> {
    /// The body that it acts on.
    pub body: BodyId,
    /// The body that exerts it; `None` for a wall.
    pub other: Option<BodyId>,
    /// The normal force and friction together.
    pub force: V,
    /// What it adds to the body's acceleration. A tracer has this, and no force.
    pub acceleration: V,
}

impl<V: Vector> Simulation<V> {
    /// The force of each contact and wall on each body that it moves, in order of id.
    ///
    /// They are those of the coming step, which is tried on a copy, so this costs about a step. On a
    /// body at rest they cancel [`Self::accelerations`]. In a rigid scene they are those of the last
    /// step, joints count too, and tracers have none.
    ///
    /// ```
    /// use starwheel::forces::Uniform;
    /// use starwheel::{Body, Bounds, Scene, Simulation2, dvec2};
    ///
    /// let scene = Scene::new()
    ///     .force(Uniform::new([0.0, -10.0]))
    ///     .bounds(Bounds::new([-1.0, 0.0], [1.0, 1.0]))
    ///     .body(Body::new().mass(2.0));
    /// let forces = Simulation2::new(&scene)?.contact_forces()?;
    /// assert!(forces[0].force.abs_diff_eq(dvec2(0.0, 20.0), 1e-9));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn contact_forces(&self) -> Result<Vec<ContactForce<V>>> {
        if let Some((world, store)) = self.rigid() {
            let report = |(body, other, force): (BodyId, _, glam::DVec2)| {
                let force = V::from_3d(force.extend(0.0));
                let acceleration = force / store.masses[store.ids.index_of(body)?];
                Ok(ContactForce { body, other, force, acceleration })
            };
            return world.reactions(store)?.into_iter().map(report).collect();
        }
        if !self.has_contacts() {
            return Ok(Vec::new());
        }
        let mut copy = Self {
            dt: self.dt,
            integrator: self.integrator,
            bodies: self.bodies.clone(),
            forces: self.forces.fork()?,
            bounds: self.bounds.clone(),
            collisions: self.collisions.clone(),
            contacts: self.contacts.fork(),
            ..Self::default()
        };
        copy.scratch.contacts.keeps_impulses = true;
        copy.take_step()?;

        // A pair may have met several times, and a mask has several faces.
        let impulses = &mut copy.scratch.contacts.coupling.impulses;
        impulses.sort_by_key(|impulse| (impulse.body, impulse.other));
        let mut forces = Vec::new();
        for group in impulses.chunk_by(|a, b| (a.body, a.other) == (b.body, b.other)) {
            let ContactImpulse { body, other, .. } = group[0];
            let acceleration = group.iter().fold(V::ZERO, |sum, it| sum + it.change) / self.dt;
            let force = acceleration * self.bodies.masses[self.bodies.ids.index_of(body)?];
            push(&mut forces, ContactForce { body, other: other.body(), force, acceleration })?;
        }
        Ok(forces)
    }
}
