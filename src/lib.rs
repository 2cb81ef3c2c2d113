//! A physics engine for galaxies, games and figures.

// Each layer uses only those above it.
pub mod limits;

pub mod error;

mod bytes;
mod describe;

pub mod math;

pub mod bodies;

pub mod nbody;

pub use bodies::{Body, BodyId, Color, Event, EventKind, Seek, Shape};
pub use describe::Setting;
pub use error::{Error, ErrorCode, Result};
pub use glam::{self, DVec2, DVec3, dvec2, dvec3};
pub use math::{Coords, Vector};
