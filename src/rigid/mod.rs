//! Bodies that turn, in 2D: polygons, friction that rolls, joints and sleep.
//!
//! ```
//! use starwheel::forces::Uniform;
//! use starwheel::{Body, Joint, Rigid, Scene, Shape, Simulation2};
//!
//! let rod = Body::new().position([1.0, 0.0]).shape(Shape::cuboid([2.0, 0.1]));
//! let scene = Scene::new().rigid(Rigid::new()).force(Uniform::new([0.0, -9.81]));
//! let mut sim = Simulation2::new(&scene.body(rod).joint(Joint::revolute(0, [0.0, 0.0])))?;
//! sim.step_by(400)?;
//! assert!(sim.diagnostics()?.energy().abs() < 0.01); // as at the start
//! # Ok::<(), starwheel::Error>(())
//! ```
//!
//! `world.rs` lists the phases of a step, and `docs/rigid.md` explains the method.

mod body;
mod broad_phase;
mod character;
mod contact;
mod edits;
mod events;
mod flight;
mod islands;
mod joints;
mod layout;
mod narrow_phase;
mod pair;
mod reactions;
mod save;
mod seams;
mod settings;
mod sleep;
mod solver;
mod sweep;
mod world;

pub(crate) use joints::JointState;
pub use joints::{Joint, JointKind, JointSpring, Motor};
pub(crate) use narrow_phase::one_way_stops;
pub use settings::Rigid;
pub(crate) use world::{Step, World};

/// The bodies of a simulation in the plane, as the rest of the engine stores them.
pub(crate) type Store = crate::bodies::Bodies<glam::DVec2>;
