//! Walls, and contacts between bodies that do not turn.
//!
//! The integrator moves every body as if it were alone; this layer corrects the paths that meet
//! something. Resting contacts are solved together, so that piles lie still. Impacts are resolved
//! one at a time, each at its time of impact, so that a gas keeps its energy and nothing tunnels.
//! `pipeline.rs` lists the phases.

mod broad_phase;
mod cache;
mod context;
mod coupling;
mod depenetration;
mod events;
mod impacts;
mod impulse;
mod material;
mod merge;
mod narrow_phase;
mod pipeline;
mod prefetch;
mod rules;
mod solver;
mod spatial_order;
mod swept_body;
mod wall_impacts;
mod walls;

pub use crate::geometry::RayHit;
pub(crate) use cache::Partner;
pub(crate) use coupling::{Bounce, ContactImpulse, Coupling};
pub(crate) use pipeline::{Contacts, Rules};
pub use rules::{Bounds, Collisions, CombineRule, Edge, Edges, Response, Sides};
pub(crate) use swept_body::Flight;
pub(crate) use walls::Side;
