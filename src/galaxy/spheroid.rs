//! The halo and the bulge of a live galaxy, as bodies, in the model's units.
//!
//! Speeds are isotropic and Gaussian, with the dispersion that Jeans's equation asks for in the
//! softened gravity of the whole galaxy (as in Hernquist 1993).

use super::components::{GalaxyBulge, GalaxyHalo};
use super::mass_profile::MassProfile;
use super::model::{DISC_EDGE, Orbit, random_normals};
use crate::math::Random;
use glam::{DVec3, dvec3};

const SHELLS: usize = 128;
/// A logarithmic halo has no end. A live one fades from the disc's edge to nothing here.
const HALO_EDGE: f64 = 14.0;
/// A Plummer bulge is cut at so many radii, and the 0.4% of its mass beyond is put within.
const BULGE_EDGE: f64 = 20.0;
/// No body starts faster than this share of the escape speed.
const MAX_SPEED: f64 = 0.95;

#[derive(Default)]
struct Shell {
    inner: f64,
    outer: f64,
    mass: f64,
    /// The mass of this shell and those within it.
    enclosed: f64,
    /// Along one axis.
    dispersion: f64,
    escape_speed: f64,
}

impl Shell {
    fn middle(&self) -> f64 {
        0.5 * (self.inner + self.outer)
    }
}

/// A spherical distribution of mass, in shells whose radii grow geometrically.
pub(super) struct Spheroid(Vec<Shell>);

impl Spheroid {
    /// The density that gives the halo's rotation curve within the disc.
    pub fn halo(halo: &GalaxyHalo) -> Self {
        let GalaxyHalo { speed, core_radius: core } = *halo;
        let enclosed = |r: f64| speed * speed * r * r * r / (r * r + core * core).max(1e-300);
        Self::new(HALO_EDGE, &|inner, outer| {
            let fade = ((inner - DISC_EDGE) / (HALO_EDGE - DISC_EDGE)).max(0.0);
            (enclosed(outer) - enclosed(inner)) * (1.0 - fade * fade * (3.0 - 2.0 * fade))
        })
    }

    pub fn bulge(bulge: &GalaxyBulge) -> Self {
        let share = |r: f64| bulge.share_within(r) / bulge.share_within(BULGE_EDGE * bulge.radius);
        Self::new(BULGE_EDGE * bulge.radius, &|inner, outer| {
            bulge.mass * (share(outer) - share(inner))
        })
    }

    fn new(edge: f64, mass_between: &dyn Fn(f64, f64) -> f64) -> Self {
        let (mut reached, mut enclosed) = (0.0, 0.0);
        let shell = |index: usize| {
            let outer = edge * libm::pow(1e-3, 1.0 - (index + 1) as f64 / SHELLS as f64);
            let inner = std::mem::replace(&mut reached, outer);
            let mass = mass_between(inner, outer).max(0.0);
            enclosed += mass;
            Shell { inner, outer, mass, enclosed, ..Shell::default() }
        };
        Self((0..SHELLS).map(shell).collect())
    }

    pub fn total_mass(&self) -> f64 {
        self.0[SHELLS - 1].enclosed
    }

    /// Solves Jeans's equation, d(ρσ²)/dr = −ρg, inward from the edge of each spheroid. The disc
    /// counts as shells of its mass.
    pub fn balance(spheroids: &mut [Self], softening: f64) {
        let mut all = MassProfile::disc();
        let shells = spheroids.iter().flat_map(|spheroid| &spheroid.0);
        all.0.extend(shells.map(|shell| [shell.middle(), shell.mass]));
        for spheroid in spheroids {
            let mut pressure = 0.0;
            for shell in spheroid.0.iter_mut().rev().filter(|shell| shell.mass > 0.0) {
                let (radius, width) = (shell.middle(), shell.outer - shell.inner);
                let [pull, depth] = all.shell_field(radius, softening.max(1e-3 * width));
                // The factor 4π cancels in the dispersion.
                let density = shell.mass / (radius * radius * width);
                let weight = density * pull.max(0.0) * width;
                shell.dispersion = ((pressure + 0.5 * weight) / density).sqrt();
                shell.escape_speed = (2.0 * depth).sqrt();
                pressure += weight;
            }
        }
    }

    /// Endless pairs of opposite orbits, so that the centre and the momentum are exactly 0. Their
    /// radii follow the golden ratio through the mass, so that any first few sample it evenly.
    pub fn pairs(&self, random: &mut Random) -> impl Iterator<Item = [Orbit; 2]> {
        let mut quantile = random.uniform();
        std::iter::repeat_with(move || {
            quantile = (quantile + 0.618_033_988_749_895).fract();
            let mass = quantile * self.total_mass();
            let shell =
                &self.0[self.0.partition_point(|shell| shell.enclosed <= mass).min(SHELLS - 1)];
            let radius =
                shell.outer - (shell.outer - shell.inner) * (shell.enclosed - mass) / shell.mass;
            let ([x, y], [z, _]) = (random_normals(random), random_normals(random));
            let velocity = (dvec3(x, y, z) * shell.dispersion)
                .clamp_length_max(MAX_SPEED * shell.escape_speed);
            let position = random.direction::<DVec3>() * radius;
            [Orbit { position, velocity }, Orbit { position: -position, velocity: -velocity }]
        })
    }
}
