//! The built-in scenes. A preset can do nothing that a user's scene cannot.

mod charges;
mod classic;
mod galaxies;
mod games;
mod moving_frames;
mod orbits;
mod rigid;
mod shared;

use super::Scene;
use super::format::check_seed;
use crate::bodies::check_count;
use crate::describe::description;
use crate::error::{Result, unknown_word};
use crate::math::{Vector, check};
use crate::simulation::{AnySimulation, Simulation};

description! {
    /// What may be changed in a preset.
    #[derive(Copy, Default)]
    #[serde(default)]
    pub struct PresetOptions {
        /// The exact number of bodies. A preset with a fixed cast, such as the planets, ignores it.
        pub count: Option<u64>,
        /// The seed of its random numbers.
        pub seed: Option<u64>,
        /// The width of its field, in a preset that has one.
        pub width: Option<f64>,
        /// The height of that field.
        pub height: Option<f64>,
    }
}

impl PresetOptions {
    /// The preset as it comes.
    pub fn new() -> Self {
        Self::default()
    }

    fn check(&self) -> Result<()> {
        check_count(self.count.unwrap_or(0)).map_err(|error| error.at("count"))?;
        check_seed(self.seed.unwrap_or(0))?;
        check::positive("width", self.width.unwrap_or(1.0))?;
        check::positive("height", self.height.unwrap_or(1.0))
    }
}

/// A built-in scene.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// Its name, such as `"galaxy"`.
    pub name: &'static str,
    /// A line on what it shows.
    pub about: &'static str,
    /// Makes the scene from checked options. The seed is set afterwards.
    build: fn(&PresetOptions) -> Result<Scene>,
}

static PRESETS: &[Preset] = &[
    galaxies::GALAXY,
    galaxies::GALAXIES,
    galaxies::BARRED,
    galaxies::WHIRLPOOL,
    galaxies::ANDROMEDA,
    galaxies::MERGER,
    classic::CLASSIC,
    orbits::CLUSTER,
    orbits::SOLAR_SYSTEM,
    moving_frames::EARTH_MOON,
    moving_frames::TROJANS,
    orbits::FIGURE_EIGHT,
    orbits::THREE_BODY,
    charges::DIPOLE,
    charges::WIRES,
    charges::CYCLOTRON,
    games::RED_BALL,
    games::BALL_PIT,
    games::GAS,
    games::CRADLE,
    games::CANNON,
    games::CLOTH,
    games::ACCRETION,
    rigid::DOUBLE_PENDULUM,
    rigid::RAMP,
    rigid::PYRAMID,
    rigid::DOMINOES,
    rigid::BRIDGE,
    rigid::CAR,
    rigid::RAGDOLL,
];

/// Every built-in scene.
pub fn presets() -> &'static [Preset] {
    PRESETS
}

impl Scene {
    /// A built-in scene, with its populations unexpanded.
    pub fn preset(name: &str, options: &PresetOptions) -> Result<Self> {
        let Some(preset) = PRESETS.iter().find(|preset| preset.name == name) else {
            let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
            return Err(unknown_word("preset", name, &names));
        };
        options.check()?;
        let scene = (preset.build)(options)?;
        Ok(Self { seed: options.seed.unwrap_or(scene.seed), ..scene })
    }
}

impl<V: Vector> Simulation<V> {
    /// Starts a built-in scene, whose dimensions must be those of `V`.
    ///
    /// ```
    /// use starwheel::{PresetOptions, Simulation2};
    ///
    /// let mut sim = Simulation2::preset("classic", &PresetOptions::new().count(100))?;
    /// sim.step()?;
    /// assert_eq!(sim.positions().len(), 100);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn preset(name: &str, options: &PresetOptions) -> Result<Self> {
        Self::new(&Scene::preset(name, options)?)
    }
}

impl AnySimulation {
    /// Starts a built-in scene.
    pub fn preset(name: &str, options: &PresetOptions) -> Result<Self> {
        Self::new(&Scene::preset(name, options)?)
    }
}
