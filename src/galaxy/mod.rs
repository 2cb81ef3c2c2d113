//! Spiral galaxies: how their stars start, and how they are reborn.
//!
//! The arms come from the stars' own gravity. Left alone they would heat the disc and fade, so
//! each star is in turn put back on a circular orbit, as cooling gas would give rise to a new one
//! (Sellwood and Carlberg 1984). `docs/galaxy.md` has the model.

mod density_map;
mod description;
mod frame;
mod init_stars;
mod initial_orbits;
mod model;
mod perturbation;
mod population;
mod rebirth;
mod rebirth_schedule;
mod set;
mod star_ranges;

pub use description::Galaxy;
pub(crate) use init_stars::GalaxyContext;
pub(crate) use model::DISC_EDGE;
pub use population::GalaxyPopulation;
pub(crate) use set::{Galaxies, GalaxyLook};
pub(crate) use star_ranges::{StarRange, StarRanges};
