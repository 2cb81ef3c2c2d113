//! A spiral galaxy, and two that collide.

use super::{Preset, PresetOptions};
use crate::error::Result;
use crate::forces::Gravity;
use crate::galaxy::GalaxyPopulation;
use crate::scene::Scene;
use crate::simulation::View;

pub(super) const GALAXY: Preset = Preset {
    name: "galaxy",
    about: "A spiral galaxy, whose arms are made by the gravity of its own stars.",
    build: galaxy,
};

pub(super) const GALAXIES: Preset = Preset {
    name: "galaxies",
    about: "Two spirals swing past each other, and throw out a bridge and long tidal tails.",
    build: galaxies,
};

/// The step and the gravity that the model galaxy is made for.
fn space() -> Scene {
    Scene::new().dt(0.02).force(Gravity::new().softening(0.17))
}

fn galaxy(options: &PresetOptions) -> Result<Scene> {
    let view = View::new().center([0.0, 0.0]).width(10.8).height(10.8);
    Ok(space().population(GalaxyPopulation::new(options.count.unwrap_or(200_000))).view(view))
}

fn galaxies(options: &PresetOptions) -> Result<Scene> {
    let count = options.count.unwrap_or(120_000);
    // Both turn the way that they orbit, which is what draws out tails (Toomre and Toomre 1972).
    let galaxy = |count, side: f64| {
        GalaxyPopulation::new(count)
            .position([7.0 * side, -1.5 * side])
            .velocity([-0.33 * side, 0.34 * side])
    };
    Ok(space()
        .dt(0.04)
        .population(galaxy(count - count / 2, 1.0))
        .population(galaxy(count / 2, -1.0))
        .view(View::new().center([0.0, 0.0]).width(34.0).height(30.0)))
}
