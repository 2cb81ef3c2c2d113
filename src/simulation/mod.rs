//! [`Simulation`]: the state of a running scene, and everything that can be done to it.

mod advance;
mod any;
mod contact_forces;
mod contacts;
mod diagnostics;
mod edit_bodies;
mod edit_forces;
mod edit_joints;
mod edit_many;
mod fields;
mod galaxies;
mod orbits;
mod queries;
mod read;
mod rigid;
mod seek;
mod step;
mod step_contacts;
mod toggle;
mod view;

pub use advance::DEFAULT_MAX_STEPS;
pub(crate) use advance::between;
pub use any::AnySimulation;
pub use contact_forces::ContactForce;
pub use contacts::Contact;
pub use diagnostics::Diagnostics;
pub use edit_many::{BodyChanges, NewBodies};
pub(crate) use orbits::gravity_constant;
pub use toggle::Toggle;
pub use view::{ArrowKind, DisplayUnit, View};

use crate::bodies::{Bodies, EventQueue};
use crate::collision::{Bounds, Collisions, Contacts};
use crate::forces::Forces;
use crate::galaxy::Galaxies;
use crate::geometry::QueryIndex;
use crate::integrate::Integrator;
use crate::math::Vector;
use crate::rigid::World;
use glam::{DVec2, DVec3};

/// A simulation in the plane.
pub type Simulation2 = Simulation<DVec2>;
/// A simulation in space.
pub type Simulation3 = Simulation<DVec3>;

/// The length of a step in a scene that sets none.
pub(crate) const DEFAULT_DT: f64 = 0.025;

/// Bodies and the forces on them, advanced in fixed steps.
///
/// A call that is refused changes nothing, and reading never changes a run.
///
/// ```
/// use starwheel::forces::Uniform;
/// use starwheel::{Body, Scene, Simulation2, dvec2};
///
/// let scene = Scene::new().force(Uniform::new([0.0, -10.0]));
/// let mut sim = Simulation2::new(&scene)?;
/// let ball = sim.add_body(&Body::new().velocity(dvec2(3.0, 10.0)))?;
/// sim.step_by(40)?; // one second
/// assert!(sim.position(ball)?.abs_diff_eq(dvec2(3.0, 5.0), 1e-12));
/// # Ok::<(), starwheel::Error>(())
/// ```
pub struct Simulation<V: Vector> {
    pub(crate) dt: f64,
    pub(crate) time: f64,
    /// Time that `advance` was given and has not yet stepped. `None` until it is first called,
    /// and again after a plain step. It is negative while the picture lags by more than a step.
    pub(crate) remainder: Option<f64>,
    pub(crate) seed: u64,
    pub(crate) integrator: Integrator,
    pub(crate) bodies: Bodies<V>,
    pub(crate) forces: Forces<V>,
    pub(crate) bounds: Option<Bounds>,
    pub(crate) collisions: Option<Collisions>,
    pub(crate) contacts: Contacts<V>,
    /// In a rigid scene, this takes the place of `contacts`.
    pub(crate) rigid: Option<Box<World>>,
    pub(crate) galaxies: Galaxies,
    pub(crate) events: EventQueue<V>,
    pub(crate) view: View,
    pub(crate) query_index: QueryIndex<V>,
    scratch: step::Scratch<V>,
}

/// Empty space, with no forces.
impl<V: Vector> Default for Simulation<V> {
    fn default() -> Self {
        Self {
            dt: DEFAULT_DT,
            time: 0.0,
            remainder: None,
            seed: 1,
            integrator: Integrator::default(),
            bodies: Bodies::default(),
            forces: Forces::default(),
            bounds: None,
            collisions: None,
            contacts: Contacts::default(),
            rigid: None,
            galaxies: Galaxies::default(),
            events: EventQueue::default(),
            view: View::default(),
            query_index: QueryIndex::default(),
            scratch: step::Scratch::default(),
        }
    }
}

impl<V: Vector> std::fmt::Debug for Simulation<V> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut summary = f.debug_struct("Simulation");
        summary
            .field("dimensions", &V::DIM)
            .field("count", &self.count())
            .field("time", &self.time);
        summary.finish_non_exhaustive()
    }
}
