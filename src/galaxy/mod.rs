//! Spiral galaxies: how their stars start, and how they are reborn.
//!
//! The arms come from the stars' own gravity. Left alone they would heat the disc and fade, so
//! each star is in turn put back on a circular orbit, as cooling gas would give rise to a new one
//! (Sellwood and Carlberg 1984). `docs/galaxy.md` has the model.

mod components;
mod density_map;
mod description;
mod frame;
mod init_stars;
mod initial_orbits;
mod look;
mod mass_profile;
mod model;
mod perturbation;
mod population;
mod potential;
mod rebirth;
mod rebirth_schedule;
mod rotation_curve;
mod set;
mod spheroid;
mod star_ranges;
mod state;

pub use components::{GalaxyBulge, GalaxyHalo};
pub use description::{Galaxy, GalaxyChanges, LiveBodies};
pub(crate) use init_stars::GalaxyContext;
pub(crate) use look::GalaxyLook;
pub(crate) use model::DISC_EDGE;
pub use population::GalaxyPopulation;
pub use rotation_curve::{RotationCurve, RotationCurveOptions};
pub(crate) use set::Galaxies;
pub(crate) use star_ranges::{StarRange, StarRanges};
pub use state::GalaxyState;
