//! Characters: bodies that stay upright, walk, and keep to the ground.
//!
//! The solver moves a character as it does any body, so it has weight, pushes and is pushed. Its
//! walking is done before that, by casting its shape along the ground, and the solver finds it
//! standing at the end of that stride. Only against a body that can give way does it walk by
//! friction. After the solver it is put back on the spot of the ground where it stood.
//!
//! `start.rs` has the phases before the solver, and `finish.rs` those after it.

mod contacts;
mod finish;
mod ground;
mod probe;
mod start;
mod stride;

use crate::bodies::Footing;
use glam::DVec2;
use ground::Ground;
use std::ops::Range;

/// The share of its size by which a shape must cut into a character's path to be in its way. It is
/// more than a character sinks into a floor, so the side of the next tile is not.
const DEPTH: f64 = 0.02;

/// Working space. Nothing in it outlives a step.
#[derive(Default)]
pub(super) struct Characters {
    /// In the order of their bodies.
    walkers: Vec<Walker>,
    /// The colliders near each walker, in order.
    obstacles: Vec<u64>,
    /// The place of a walker, and the key of one of its solid contacts.
    contacts: Vec<(usize, u64)>,
}

impl Characters {
    fn find(&self, body: u32) -> Option<usize> {
        self.walkers.binary_search_by_key(&(body as usize), |walker| walker.body).ok()
    }

    /// How far a body walked before the solver took it over.
    pub fn stride_of(&self, body: u32) -> DVec2 {
        self.find(body).map_or(DVec2::ZERO, |at| self.walkers[at].stride)
    }
}

/// One character, through one step.
#[derive(Clone, Default)]
struct Walker {
    body: usize,
    gait: Gait,
    walk: f64,
    /// That of the last step, until this one is finished.
    footing: Footing,
    /// Whether it has a joint, and so may be moved by the solver alone.
    is_jointed: bool,
    obstacles: Range<usize>,
    /// What it stands on at the end of its stride.
    ground: Option<Ground>,
    stride: DVec2,
    /// The share of `walk` that went into the stride, as a velocity.
    stride_velocity: DVec2,
    /// The speed along the ground to which friction drives it: to push what is in its way, or to
    /// land running.
    drive: f64,
    /// The velocity that it would have if nothing were in its way.
    wish: DVec2,
    /// Its sideways speed in the air, apart from `walk`.
    drift: f64,
}

/// A character's directions and limits.
#[derive(Clone, Copy, Default)]
struct Gait {
    up: DVec2,
    /// Where a `walk` above 0 leads on level ground.
    forward: DVec2,
    /// That of the steepest slope.
    least_cosine: f64,
    step_height: f64,
    size: f64,
    /// It leaves the ground only at more than this speed.
    least_jump: f64,
}

impl Gait {
    fn depth(&self) -> f64 {
        DEPTH * self.size
    }

    /// Heights that differ by less than this count as equal.
    fn tolerance(&self) -> f64 {
        0.25 * self.depth()
    }

    fn is_walkable(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.least_cosine
    }

    /// Whether a surface faces upward, but is too steep to stand on.
    fn is_steep(&self, normal: DVec2) -> bool {
        (1e-3..self.least_cosine).contains(&normal.dot(self.up))
    }

    /// The tangent of the steepest slope.
    fn max_gradient(&self) -> f64 {
        (1.0 - self.least_cosine * self.least_cosine).sqrt() / self.least_cosine
    }

    /// The tangent of the slope of a walkable surface.
    fn gradient(&self, normal: DVec2) -> f64 {
        normal.dot(self.forward).abs() / normal.dot(self.up)
    }

    /// The forward direction along a surface.
    fn along(&self, normal: DVec2) -> DVec2 {
        normal.perp() * self.up.perp_dot(self.forward).signum()
    }

    /// The level direction in which a surface faces.
    fn outward(&self, normal: DVec2) -> DVec2 {
        self.forward * normal.dot(self.forward).signum()
    }
}

/// The value nearest to `value` from `one` to `other`, which may be in either order.
fn between(value: f64, one: f64, other: f64) -> f64 {
    value.max(one.min(other)).min(one.max(other))
}
