//! Shapes, bounding boxes, distances, manifolds and casts, for every contact model and for queries.
//!
//! Shape tests are written once, on 3D vectors, with z = 0 in a plane.

mod aabb;
mod collider;
mod convex;
pub(crate) mod lanes;
mod parabola;
mod queries;
mod shape_pair;

pub(crate) use aabb::Aabb;
pub(crate) use collider::Collider;
pub(crate) use parabola::{Parabola, first_root};
pub use queries::RayHit;
pub(crate) use queries::{overlapping, raycast};
pub(crate) use shape_pair::{ManifoldPoint, ShapePair};
