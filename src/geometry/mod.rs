//! Shapes, bounding boxes, distances, manifolds and casts, for every contact model and for queries.
//!
//! Tests of shapes that do not turn are written once, on 3D vectors, with z = 0 in a plane. Those
//! of shapes that turn are in `planar/`.

mod aabb;
mod aabb_tree;
mod collider;
mod convex;
pub(crate) mod lanes;
mod parabola;
pub(crate) mod planar;
mod queries;
mod shape_pair;
mod still_tree;
mod two_level_tree;

pub(crate) use aabb::Aabb;
pub(crate) use aabb_tree::AabbTree;
pub(crate) use collider::Collider;
pub(crate) use parabola::{Parabola, first_root};
pub(crate) use queries::{Face, Placed, Query, QueryIndex};
pub use queries::{QueryFilter, QueryShape, RayHit};
pub(crate) use shape_pair::{ManifoldPoint, ShapePair};
pub(crate) use still_tree::StillTree;
pub(crate) use two_level_tree::TwoLevelTree;
