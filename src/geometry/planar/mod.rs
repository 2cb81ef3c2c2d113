//! Shape tests for bodies that turn, which are 2D.
//!
//! A test of shapes `a` and `b` takes the pose of `b` in the frame of `a`, and answers in that
//! frame, so its precision does not depend on where in the world they are.

mod cast;
mod distance;
mod manifold;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod oracle;

pub(crate) use crate::bodies::figure::{Convex, Pose};
pub(crate) use cast::{Hit, Sweep, cast_parts, time_of_impact};
pub(crate) use distance::separation;
pub(crate) use manifold::{Manifold, clip, manifold, manifold_with_plane};
