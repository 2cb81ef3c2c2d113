//! Distances and swept tests between shapes.
//!
//! This is written once, on 3D vectors, with z = 0 in a plane. Two balls, the common case, take
//! a short cut in the code that calls it.

mod convex;
mod meeting;
mod outline;

pub(super) use convex::Motion;
pub(super) use convex::crossing;
pub(super) use meeting::Meeting;
pub(super) use meeting::{Gap, MOST_FACES};
pub(super) use outline::Outline;
