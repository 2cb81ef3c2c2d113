//! The scene format.

use super::Population;
use crate::bodies::{Body, JointId};
use crate::collision::{Bounds, Collisions};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::forces::{Force, ForceId};
use crate::galaxy::Galaxy;
use crate::integrate::Integrator;
use crate::math::check;
use crate::rigid::{Joint, Rigid};
use crate::simulation::{DEFAULT_DT, View};

/// The version of the scene format that this release writes, and the newest that it reads.
pub const SCENE_VERSION: u32 = 1;

/// The greatest whole number that JavaScript holds exactly.
const MAX_SEED: u64 = (1 << 53) - 1;

description! {
    /// Everything needed to start a simulation. Every key is optional, and units are the user's.
    ///
    /// ```
    /// use starwheel::forces::Gravity;
    /// use starwheel::{Body, Scene};
    ///
    /// let built = Scene::new().dt(0.01).force(Gravity::new()).body(Body::new().mass(2.0));
    /// let json = r#"{ "dt": 0.01, "forces": [{ "type": "gravity" }], "bodies": [{ "mass": 2 }] }"#;
    /// assert_eq!(Scene::from_json(json)?, built);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    #[serde(default)]
    pub struct Scene {
        /// Where an editor finds the JSON Schema. The engine ignores it.
        #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
        pub schema: Option<String>,
        /// The version of the format.
        pub version: u32,
        /// 2 or 3.
        pub dimensions: u32,
        /// The length of a step.
        pub dt: f64,
        /// How a step is taken.
        pub integrator: Integrator,
        /// Seeds the populations, and the rebirth of stars.
        pub seed: u64,
        /// The time at the start.
        pub time: f64,
        /// The forces. Without any, bodies coast.
        pub forces: Vec<Force>,
        /// A box around the scene. Without it, space is open.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub bounds: Option<Bounds>,
        /// What bodies do when they meet. Without it, they pass through each other.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub collisions: Option<Collisions>,
        /// Makes the bodies turn, collide, and take joints. It is for 2D.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rigid: Option<Rigid>,
        /// What ties the bodies of a rigid scene together.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub joints: Vec<Joint>,
        /// Seeded generators of bodies, which are created after `bodies`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub populations: Vec<Population>,
        /// The galaxies whose stars are among `bodies`. A saved scene has these.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub galaxies: Vec<Galaxy>,
        /// The least id that a body added later may get, so that a removed one's is not reused.
        #[serde(skip_serializing_if = "is_default")]
        pub next_body_id: u32,
        /// The same for forces.
        #[serde(skip_serializing_if = "is_default")]
        pub next_force_id: ForceId,
        /// The same for joints.
        #[serde(skip_serializing_if = "is_default")]
        pub next_joint_id: JointId,
        /// How the scene asks to be shown.
        #[serde(skip_serializing_if = "is_default")]
        pub view: View,
        /// The bodies.
        pub bodies: Vec<Body>,
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            schema: None,
            version: SCENE_VERSION,
            dimensions: 2,
            dt: DEFAULT_DT,
            integrator: Integrator::default(),
            seed: 1,
            time: 0.0,
            forces: Vec::new(),
            bounds: None,
            collisions: None,
            rigid: None,
            joints: Vec::new(),
            populations: Vec::new(),
            galaxies: Vec::new(),
            next_body_id: 0,
            next_force_id: 0,
            next_joint_id: 0,
            view: View::default(),
            bodies: Vec::new(),
        }
    }
}

pub(super) fn check_version(version: u64) -> Result<()> {
    if version > SCENE_VERSION.into() {
        let problem = format!(
            "{version} is newer than this release reads ({SCENE_VERSION}); upgrade Starwheel"
        );
        return Err(Error::unsupported(problem).at("version"));
    }
    check::that("version", version as f64, version > 0, "1")
}

pub(super) fn check_seed(seed: u64) -> Result<()> {
    check::that("seed", seed as f64, seed <= MAX_SEED, "below 2^53")
}

impl Scene {
    /// Empty space in 2D.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a body.
    #[must_use]
    pub fn body(mut self, body: Body) -> Self {
        self.bodies.push(body);
        self
    }

    /// Appends a force.
    #[must_use]
    pub fn force(mut self, force: impl Into<Force>) -> Self {
        self.forces.push(force.into());
        self
    }

    /// Appends a population.
    #[must_use]
    pub fn population(mut self, population: impl Into<Population>) -> Self {
        self.populations.push(population.into());
        self
    }

    /// Checks all but the bodies and forces, which are checked as they are added.
    pub(super) fn check_settings(&self) -> Result<()> {
        check_version(self.version.into())?;
        let dimensions = self.dimensions as usize;
        check::that("dimensions", self.dimensions.into(), matches!(dimensions, 2 | 3), "2 or 3")?;
        check::positive("dt", self.dt)?;
        check::finite("time", self.time)?;
        check_seed(self.seed)?;
        if let Some(bounds) = &self.bounds {
            bounds.check(dimensions).map_err(|error| error.at("bounds"))?;
        }
        if let Some(collisions) = &self.collisions {
            collisions.check().map_err(|error| error.at("collisions"))?;
        }
        self.check_rigid()?;
        for (index, population) in self.populations.iter().enumerate() {
            population.check(dimensions).map_err(|error| error.at_item("populations", index))?;
        }
        for (index, galaxy) in self.galaxies.iter().enumerate() {
            galaxy.check(dimensions).map_err(|error| error.at_item("galaxies", index))?;
        }
        self.view.check(dimensions).map_err(|error| error.at("view"))
    }
}
