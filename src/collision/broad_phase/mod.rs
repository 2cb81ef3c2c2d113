//! The broad phase: finds the pairs whose paths come near each other, also across sides that wrap.

mod entry;
mod grid;
mod groups;
mod images;
mod index;
mod pairs;
mod still_bodies;
mod sweep_and_prune;

pub(super) use pairs::BroadPhase;
pub(super) use still_bodies::StillBodies;
