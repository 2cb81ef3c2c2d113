//! Scenes that make sense only in a moving frame: the Moon's path, and Jupiter's Trojans.

use super::{Preset, PresetOptions};
use crate::bodies::{Body, Color, Orbit};
use crate::error::{Result, reserve};
use crate::forces::{FieldKind, Gravity};
use crate::math::Random;
use crate::scene::Scene;
use crate::simulation::{DisplayUnit, View};
use std::f64::consts::{FRAC_PI_3, TAU};

pub(super) const EARTH_MOON: Preset = Preset {
    name: "earth-moon",
    about: "The Moon goes round the Earth while both go round the Sun, in SI units.",
    build: earth_moon,
};

pub(super) const TROJANS: Preset = Preset {
    name: "trojans",
    about: "Asteroids keep 60° ahead of Jupiter and 60° behind it, in astronomical units and years.",
    build: trojans,
};

const SUN_COLOR: Color = Color::hex(0xf0960f);

fn earth_moon(_: &PresetOptions) -> Result<Scene> {
    const DAY: f64 = 86_400.0;
    let body = |name: &str, color, mass, radius| {
        Body::new().name(name).color(color).mass(mass).radius(radius)
    };
    let earth = Orbit::new("Sun", 1.496e11).eccentricity(0.0167);
    // The Sun's tide widens this to the Moon's mean distance of 384,400 km.
    let moon = Orbit::new("Earth", 3.87e8).eccentricity(0.055);
    let view = View::new()
        .follow("Earth")
        .glow("Sun")
        .labels(true)
        .clock(DisplayUnit::new("days", DAY))
        .scale_bar(DisplayUnit::new("km", 1e3))
        .width(1e9)
        .height(1e9)
        .trails(27.3 * DAY)
        .min_pixel_radius(4.0)
        .time_scale(4.0 * DAY);
    Ok(Scene::new()
        .dt(1800.0)
        .force(Gravity::new().constant(6.6743e-11))
        .body(body("Sun", SUN_COLOR, 1.9884e30, 6.957e8))
        .body(body("Earth", Color::hex(0x3f8fef), 5.9722e24, 6.371e6).orbit(earth))
        .body(body("Moon", Color::hex(0x9a9690), 7.346e22, 1.737e6).orbit(moon))
        .view(view))
}

fn trojans(options: &PresetOptions) -> Result<Scene> {
    const JUPITER_MASS: f64 = 9.548e-4;
    const DISTANCE: f64 = 5.203;
    let constant = TAU * TAU;
    // The Sun starts so that the centre of mass rests at the origin.
    let share = JUPITER_MASS / (1.0 + JUPITER_MASS);
    let speed = (constant * (1.0 + JUPITER_MASS) / DISTANCE).sqrt();
    let sun = Body::new().position([-share * DISTANCE, 0.0]).velocity([0.0, -share * speed]);
    let jupiter = Body::new().mass(JUPITER_MASS).orbit(Orbit::new("Sun", DISTANCE));
    let mut bodies = vec![
        sun.name("Sun").color(SUN_COLOR).radius(0.3),
        jupiter.name("Jupiter").color(Color::hex(0xc98f55)).radius(0.14),
    ];

    let count = options.count.unwrap_or(202) as usize;
    bodies.truncate(count);
    let asteroids = count - bodies.len();
    reserve(&mut bodies, asteroids)?;
    let mut random = Random::new(options.seed.unwrap_or(1), 0);
    for index in 0..asteroids {
        let mut within = |most: f64| most * (2.0 * random.uniform() - 1.0);
        let (side, color) = if index % 2 == 0 { (1.0, 0x3fae7a) } else { (-1.0, 0x4f8fe0) };
        let (longitude, periapsis) = (side * FRAC_PI_3 + within(0.2), within(TAU / 2.0));
        // Without Jupiter's mass in G·(M + m), an asteroid keeps pace with it on a wider orbit.
        let orbit = Orbit::new("Sun", DISTANCE * (1.0 + JUPITER_MASS + within(0.006)))
            .eccentricity(within(0.04).abs())
            .argument_of_periapsis(periapsis)
            .mean_anomaly(longitude - periapsis);
        bodies.push(Body::new().mass(0.0).color(Color::hex(color)).orbit(orbit));
    }
    let view = View::new()
        .follow("centerOfMass")
        .corotate(["Sun", "Jupiter"])
        .equipotentials(FieldKind::Gravity)
        .glow("Sun")
        .labels(true)
        .clock(DisplayUnit::new("years", 1.0))
        .width(14.0)
        .height(14.0)
        .time_scale(6.0);
    Ok(Scene::new().dt(0.05).force(Gravity::new().constant(constant)).bodies(bodies).view(view))
}
