//! Spiral galaxies, alone and in encounters.

use super::{Preset, PresetOptions};
use crate::error::Result;
use crate::forces::Gravity;
use crate::galaxy::{GalaxyBulge, GalaxyHalo, GalaxyPopulation};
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

pub(super) const BARRED: Preset = Preset {
    name: "barred",
    about: "A barred spiral: with little bulge, the centre of the disc forms a bar that lasts.",
    build: barred,
};

pub(super) const WHIRLPOOL: Preset = Preset {
    name: "whirlpool",
    about: "A small companion draws two grand arms out of a smooth disc, as in M51.",
    build: whirlpool,
};

pub(super) const ANDROMEDA: Preset = Preset {
    name: "andromeda",
    about: "The spiral galaxy tilted by 77°, as we see Andromeda.",
    build: andromeda,
};

pub(super) const MERGER: Preset = Preset {
    name: "merger",
    about: "Two spirals with live halos throw out tails, fall back and become an elliptical.",
    build: merger,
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

fn barred(options: &PresetOptions) -> Result<Scene> {
    // Rebirth on circular orbits would destroy the bar, so the centre is left alone.
    let galaxy = GalaxyPopulation::new(options.count.unwrap_or(200_000))
        .halo(GalaxyHalo::new(0.55, 2.0))
        .bulge(GalaxyBulge::new(0.14, 0.3))
        .rebirth_radius(1.9)
        .bar(1.9);
    let view = View::new().center([0.0, 0.0]).width(10.8).height(10.8);
    Ok(space().dt(0.04).population(galaxy).view(view))
}

fn whirlpool(options: &PresetOptions) -> Result<Scene> {
    let count = options.count.unwrap_or(160_000);
    let large = GalaxyPopulation::new(count - count / 25);
    // The companion is nearly all bulge, and so compact that the tide leaves it whole.
    let companion = GalaxyPopulation::new(count / 25)
        .mass(0.04)
        .radius(0.3)
        .halo(GalaxyHalo::new(0.0, 2.0))
        .bulge(GalaxyBulge::new(27.0, 1.0))
        .rebirth(false);
    // The pair's centre of mass is at rest at the origin.
    let share = companion.rigid_mass() / (companion.rigid_mass() + large.rigid_mass());
    let on_orbit = |galaxy: GalaxyPopulation, side: f64| {
        galaxy.arms(0).position([9.0 * side, 0.0]).velocity([-0.35 * side, 0.76 * side])
    };
    Ok(space()
        .dt(0.04)
        .population(on_orbit(large, -share))
        .population(on_orbit(companion, 1.0 - share))
        .view(View::new().center([0.0, 0.0]).width(19.0).height(19.0)))
}

fn andromeda(options: &PresetOptions) -> Result<Scene> {
    let view = View::new().center([0.0, 0.0]).width(10.0).height(7.5);
    Ok(galaxy(options)?.view(view.tilt(77_f64.to_radians()).roll(0.6)))
}

fn merger(options: &PresetOptions) -> Result<Scene> {
    let count = options.count.unwrap_or(30_000);
    let galaxy = |count, side: f64, inclination: f64| {
        let (sin, cos) = libm::sincos(inclination);
        GalaxyPopulation::new(count)
            .live(true)
            .bulge(GalaxyBulge::new(0.5, 0.3))
            .position([10.0 * side, 0.0, 0.0])
            .velocity([-0.45 * side, 0.22 * side, 0.0])
            .normal([0.0, -sin, cos])
    };
    Ok(Scene::new()
        .dimensions(3)
        .dt(0.06)
        .force(Gravity::new().softening(0.17).tolerance(0.02))
        .population(galaxy(count - count / 2, 1.0, 0.3))
        .population(galaxy(count / 2, -1.0, 1.0))
        .view(
            View::new()
                .center([0.0, 0.0, 0.0])
                .width(36.0)
                .height(30.0)
                .elevation(1.4)
                .azimuth(0.0)
                .time_scale(1.5),
        ))
}
