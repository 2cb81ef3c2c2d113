//! A scene's settings for the rigid model.

use crate::collision::{Bounds, Collisions, Edge, Response};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::limits::MAX_RIGID_SUBSTEPS;
use crate::math::{Coords, check};

description! {
    /// Switches a 2D scene to bodies that turn. They then collide without `collisions`.
    #[derive(Copy)]
    #[serde(default, expecting = "an object")]
    pub struct Rigid {
        /// The parts that a step is solved in. More make piles stiffer, and cost more.
        pub substeps: u32,
        /// Whether bodies that have come to rest stop being stepped until they are disturbed.
        pub sleep: bool,
    }
}

impl Default for Rigid {
    fn default() -> Self {
        Self { substeps: 4, sleep: true }
    }
}

impl Rigid {
    /// The restitution of bodies and walls in a rigid scene that gives none.
    pub const RESTITUTION: f64 = 0.0;
    /// The same for friction.
    pub const FRICTION: f64 = 0.6;

    /// Four sub-steps, and sleep.
    pub fn new() -> Self {
        Self::default()
    }

    /// Walls between two corners, with the restitution and friction of a rigid scene.
    pub fn bounds(min: impl Into<Coords>, max: impl Into<Coords>) -> Bounds {
        Bounds::new(min, max).restitution(Self::RESTITUTION).friction(Self::FRICTION)
    }

    /// The rules for contacts in a rigid scene that gives none.
    pub fn collisions() -> Collisions {
        Collisions::new().restitution(Self::RESTITUTION).friction(Self::FRICTION)
    }

    /// Refuses bad values, and rules that only the exact model can follow.
    pub(crate) fn check(
        &self,
        bounds: Option<&Bounds>,
        collisions: Option<&Collisions>,
    ) -> Result<()> {
        let is_allowed = (1..=MAX_RIGID_SUBSTEPS).contains(&self.substeps);
        let rule = format!("from 1 to {MAX_RIGID_SUBSTEPS}");
        check::that("rigid.substeps", self.substeps.into(), is_allowed, &rule)?;
        if collisions.is_some_and(|rules| rules.response == Response::Merge) {
            return Err(Self::refuse("collisions.response", "\"merge\""));
        }
        let wraps =
            |side: usize| bounds.is_some_and(|b| b.edge.side(side / 2, side % 2) == Edge::Wrap);
        if (0..4).any(wraps) {
            return Err(Self::refuse("bounds.edge", "\"wrap\""));
        }
        Ok(())
    }

    /// The error for a `key` whose `value` the rigid model cannot serve.
    pub(crate) fn refuse(key: &str, value: &str) -> Error {
        let problem = format!("cannot be {value} in a rigid scene; change it, or remove \"rigid\"");
        Error::unsupported(problem).at(key)
    }
}
