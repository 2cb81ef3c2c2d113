//! The forces, one a file. Each is a plain description that also implements its law.
//!
//! ```
//! use starwheel::forces::{Drag, Uniform};
//! use starwheel::{Body, Scene, Simulation2, dvec2};
//!
//! let mut sim = Simulation2::new(&Scene::new().force(Uniform::new([0.0, -9.81])))?;
//! sim.add_force(Drag::new(0.004))?;
//! sim.add_body(&Body::new())?;
//! sim.step_by(4000)?;
//! let terminal_speed = (9.81_f64 / 0.004).sqrt();
//! assert!(sim.velocities()[0].abs_diff_eq(dvec2(0.0, -terminal_speed), 0.01));
//! # Ok::<(), starwheel::Error>(())
//! ```

mod attractor;
mod breakdown;
mod central;
mod cores;
mod dampers;
mod damping;
mod disc;
mod drag;
mod electric;
mod evaluate;
mod gravity;
mod ground;
mod halo;
mod law;
mod magnetic;
mod pair;
mod planet;
mod set;
mod spring;
mod uniform;
mod wire;

pub use attractor::Attractor;
pub use cores::Core;
pub(crate) use dampers::Dampers;
pub use damping::Damping;
pub(crate) use disc::DiscKick;
pub use drag::Drag;
pub use electric::Electric;
pub use gravity::Gravity;
pub use ground::Ground;
pub(crate) use ground::{resist_push, slow_down};
pub use halo::Halo;
pub use law::FieldKind;
pub(crate) use law::{BLOCK, Block, ForceInput, Law, Lorentz, Order, Place};
pub use magnetic::{Magnetic, MagneticField};
pub use planet::Planet;
pub use set::ForceId;
pub(crate) use set::Forces;
pub use spring::Spring;
pub use uniform::Uniform;
pub use wire::Wire;

crate::describe::tagged! {
    /// Any force. Make one from its description with `into()`.
    pub enum Force {
        /// Every body attracts every other.
        Gravity(Gravity) = "gravity",
        /// Charges push and pull each other.
        Electric(Electric) = "electric",
        /// A magnetic field that is the same everywhere.
        Magnetic(Magnetic) = "magnetic",
        /// The magnetic field of a straight current.
        Wire(Wire) = "wire",
        /// The same acceleration for every body.
        Uniform(Uniform) = "uniform",
        /// Gravity that weakens with height.
        Planet(Planet) = "planet",
        /// The pull of one softened mass.
        Attractor(Attractor) = "attractor",
        /// The pull of a dark halo.
        Halo(Halo) = "halo",
        /// Air resistance.
        Drag(Drag) = "drag",
        /// Loss of speed at a steady rate.
        Damping(Damping) = "damping",
        /// Friction with ground that is seen from above.
        Ground(Ground) = "ground",
        /// A spring between two bodies.
        Spring(Spring) = "spring",
    }
}

/// Evaluates `$body` with `$law` bound to the description inside a [`Force`].
macro_rules! with_law {
    ($force:expr, $law:ident => $body:expr) => {
        match $force {
            $crate::forces::Force::Gravity($law) => $body,
            $crate::forces::Force::Electric($law) => $body,
            $crate::forces::Force::Magnetic($law) => $body,
            $crate::forces::Force::Wire($law) => $body,
            $crate::forces::Force::Uniform($law) => $body,
            $crate::forces::Force::Planet($law) => $body,
            $crate::forces::Force::Attractor($law) => $body,
            $crate::forces::Force::Halo($law) => $body,
            $crate::forces::Force::Drag($law) => $body,
            $crate::forces::Force::Damping($law) => $body,
            $crate::forces::Force::Ground($law) => $body,
            $crate::forces::Force::Spring($law) => $body,
        }
    };
}

pub(crate) use with_law;

impl Force {
    /// The force's id. A simulation sets it, and only a scene may choose it.
    pub fn id(&self) -> Option<ForceId> {
        with_law!(self, law => law.id)
    }

    /// The force's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        with_law!(self, law => law.name.as_deref())
    }

    pub(crate) fn set_id(&mut self, id: Option<ForceId>) {
        with_law!(self, law => law.id = id);
    }
}
