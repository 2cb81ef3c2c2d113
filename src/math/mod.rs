//! Vectors in two and three dimensions, SIMD, and the angle helpers that games need.

mod angles;
pub(crate) mod check;
mod coords;
pub(crate) mod lanes;
mod order;
pub(crate) mod quick;
mod random;
pub(crate) mod union_find;
mod vec2x4;
mod vector;

pub use angles::{
    Polar, Spherical, YAxis, degrees, distance, from_polar, from_spherical, radians, to_polar,
    to_spherical, velocity_toward,
};
pub use coords::Coords;
pub(crate) use order::{ordered_bits, sort_floats};
pub(crate) use random::Random;
pub(crate) use vec2x4::{Vec2x4, gather4};
pub use vector::Vector;
