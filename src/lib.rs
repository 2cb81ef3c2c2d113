//! A physics engine for galaxies, games and figures, in two or three dimensions.
//!
//! Describe a [`Scene`], or take a preset, and step a [`Simulation`] of it:
//!
//! ```
//! use starwheel::forces::Gravity;
//! use starwheel::{Body, Scene, Simulation2};
//!
//! let sun = Body::new().mass(1.0).fixed(true);
//! let planet = Body::new().mass(1e-6).position([1.0, 0.0]).velocity([0.0, 1.0]);
//! let scene = Scene::new().dt(0.001).force(Gravity::new()).body(sun).body(planet);
//!
//! let mut sim = Simulation2::new(&scene)?;
//! sim.step_by(3142)?; // half an orbit
//! assert!((sim.positions()[1].x + 1.0).abs() < 1e-5);
//! # Ok::<(), starwheel::Error>(())
//! ```
//!
//! Units are your own. Every call that can be refused returns an [`Error`] with a stable
//! [`ErrorCode`] and a message that names the place.

// Each layer uses only those above it.
pub mod limits;

pub mod error;

mod bytes;
mod describe;
mod parallel;

pub mod math;

pub mod bodies;

mod geometry;
mod nbody;

pub mod forces;

pub mod collision;
pub mod fields;
pub mod galaxy;

mod integrate;

pub mod rigid;

pub mod simulation;

pub mod scene;

pub mod render;

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod wasm;

pub use bodies::{
    Body, BodyId, BodyRef, Character, Color, Event, EventKind, JointId, Orbit, Seek, Shape, Support,
};
pub use collision::{Bounds, Collisions};
pub use describe::Setting;
pub use error::{Error, ErrorCode, Result};
pub use fields::{FieldLineOptions, Region};
pub use forces::{FieldKind, Force, ForceId};
pub use galaxy::{
    Galaxy, GalaxyBulge, GalaxyChanges, GalaxyHalo, GalaxyPopulation, GalaxyState, RotationCurve,
    RotationCurveOptions,
};
pub use geometry::{QueryFilter, QueryShape, RayHit};
pub use glam::{self, DVec2, DVec3, dvec2, dvec3};
pub use integrate::Integrator;
pub use math::{Coords, Vector};
pub use nbody::Solver;
pub use rigid::{Joint, Rigid};
pub use scene::{PresetOptions, Scene, presets};
pub use simulation::{
    AnySimulation, ArrowKind, BodyChanges, Contact, Diagnostics, DisplayUnit, NewBodies,
    Simulation, Simulation2, Simulation3, View,
};

// Cargo drops the flags in `.cargo/config.toml` when RUSTFLAGS is set. The engine then still runs,
// several times slower, so this makes the compiler say so.
#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
const _: () = {
    #[deprecated = "this build has no SIMD; add `-C target-feature=+simd128` to RUSTFLAGS"]
    const WITHOUT_SIMD: () = ();
    WITHOUT_SIMD
};

#[cfg(all(test, target_arch = "wasm32"))]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

// Has the manual's example run with the doc tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
