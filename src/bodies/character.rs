//! The keys of a body that walks, and of one that ignores others. `rigid/character/` moves it.

use super::{Bodies, Body, BodyId};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::limits::MAX_IGNORED;
use crate::math::{Coords, Vector, check};
use glam::DVec2;
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

description! {
    /// What makes a body of a rigid scene a player. Up is against gravity.
    ///
    /// ```
    /// use starwheel::forces::Uniform;
    /// use starwheel::{Body, Character, Rigid, Scene, Simulation2};
    ///
    /// let player = Body::new().position([0.0, 0.5]).radius(0.5).character(Character::new());
    /// let scene = Scene::new().dt(0.01).rigid(Rigid::new()).force(Uniform::new([0.0, -9.81]));
    /// let room = scene.bounds(Rigid::bounds([-9.0, 0.0], [9.0, 9.0]));
    /// let mut sim = Simulation2::new(&room.body(player.walk(3.0)))?;
    /// sim.step_by(100)?;
    /// assert!((sim.position(0)?.x - 3.0).abs() < 1e-6);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    #[derive(Copy)]
    #[serde(default, expecting = "an object")]
    pub struct Character {
        /// The steepest slope that it can stand on and walk up, in radians.
        pub max_slope: f64,
        /// The highest step that it walks up or down. Without it, a quarter of its own height.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub step_height: Option<f64>,
    }
}

description! {
    /// What a character stands on.
    #[derive(Copy, Default)]
    #[serde(default, expecting = "an object")]
    pub struct Support {
        /// The body. A wall has none.
        pub id: Option<BodyId>,
        /// The unit vector out of its surface.
        pub normal: Coords,
    }
}

impl Default for Character {
    fn default() -> Self {
        Self { max_slope: 0.8, step_height: None }
    }
}

impl Character {
    /// One that walks up slopes of a little over 45°, and steps of a quarter of its height.
    pub fn new() -> Self {
        Self::default()
    }

    fn check(&self) -> Result<()> {
        let is_angle = (0.0..=FRAC_PI_2).contains(&self.max_slope);
        check::that("maxSlope", self.max_slope, is_angle, "from 0 to π/2, in radians")?;
        check::not_negative("stepHeight", self.step_height.unwrap_or(0.0))
    }
}

/// A character's settings, and what it remembers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CharacterState {
    pub settings: Character,
    pub walk: f64,
    pub footing: Footing,
}

/// How the last step left a character.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Footing {
    pub ground: Option<Support>,
    /// A unit vector, or zero before the first step.
    pub up: DVec2,
    /// If the body's velocity differs from this, the user has set it.
    pub velocity: DVec2,
    /// The part of that velocity that is not its own walking.
    pub carried: DVec2,
}

impl Body {
    pub(super) fn check_character(&self) -> Result<()> {
        check::finite("walk", self.walk)?;
        if self.ignore.len() > MAX_IGNORED {
            let problem = format!("may hold at most {MAX_IGNORED} ids; use layers for more");
            return Err(Error::limit(problem).at("ignore"));
        }
        self.character.map_or(Ok(()), |it| it.check().map_err(|error| error.at("character")))
    }

    /// Refuses a body of a rigid scene that is to walk, and cannot.
    pub(super) fn check_can_walk(&self) -> Result<()> {
        match self.character {
            None if self.walk != 0.0 => {
                Err(Error::invalid("needs a character; add \"character\": {} to the body")
                    .at("walk"))
            }
            Some(_) if self.radius == 0.0 && self.shape.is_none() => {
                Err(Error::invalid("needs a body with a radius or a shape").at("character"))
            }
            _ => Ok(()),
        }
    }
}

impl<V: Vector> Bodies<V> {
    /// What the character in a row stood on after the last step, unless that is gone.
    pub fn ground(&self, row: usize) -> Option<Support> {
        let ground = self.characters.get(row).as_ref()?.footing.ground;
        let exists = |ground: &Support| ground.id.is_none_or(|id| self.ids.find(id).is_some());
        ground.filter(exists).filter(|_| !self.is_driven(row))
    }

    /// Refuses an id to ignore that no body has ever had. That of a removed body has no effect.
    pub fn check_ignored(&self, ids: &[BodyId]) -> Result<()> {
        let unknown = ids.iter().find(|&&id| id >= self.ids.next());
        unknown.map_or(Ok(()), |&id| self.ids.index_of(id).map(drop).map_err(|e| e.at("ignore")))
    }

    pub(super) fn write_character_keys(&mut self, row: usize, body: &Body) -> Result<()> {
        let count = self.len();
        let footing = self.characters.get(row).as_ref().map(|old| old.footing).unwrap_or_default();
        let state = |settings| Box::new(CharacterState { settings, walk: body.walk, footing });
        self.characters.set(row, body.character.map(state), count)?;
        let ignored = (!body.ignore.is_empty()).then(|| Arc::from(&body.ignore[..]));
        self.ignored.set(row, ignored, count)
    }

    /// A body with these keys of a row, and no others.
    pub(super) fn character_keys(&self, row: usize) -> Body {
        let (state, ignored) = (self.characters.get(row).as_ref(), self.ignored.get(row));
        let ignored = ignored.as_deref().unwrap_or_default().iter().copied();
        Body {
            character: state.map(|state| state.settings),
            walk: state.map_or(0.0, |state| state.walk),
            ignore: ignored.filter(|&id| self.ids.find(id).is_some()).collect(),
            ..Body::default()
        }
    }
}
