//! The softened gravity of thin rings and of spherical shells, in the model's units.

use super::model::{Curve, DISC_EDGE, surface_density, unit_vector};
use glam::{DVec2, dvec2};
use std::f64::consts::{PI, TAU};

/// Rings or shells: the radius and the G·M of each.
#[derive(Default)]
pub(super) struct MassProfile(pub Vec<[f64; 2]>);

impl MassProfile {
    /// Bins the radius and the G·M of some bodies. Those beyond the last sample of a [`Curve`] are
    /// left out.
    pub fn binned(width: f64, bodies: impl Iterator<Item = [f64; 2]>) -> Self {
        let count = ((Curve::SAMPLES - 1) as f64 * Curve::SPACING / width) as usize;
        let mut bins: Vec<_> = (0..count).map(|bin| [(bin as f64 + 0.5) * width, 0.0]).collect();
        for [radius, mass] in bodies {
            if let Some([_, total]) = bins.get_mut((radius / width) as usize) {
                *total += mass;
            }
        }
        Self(bins)
    }

    /// The model's exponential disc.
    pub fn disc() -> Self {
        let ring = |index: usize| {
            let radius = (index as f64 + 0.5) * Curve::SPACING;
            let density = surface_density(radius);
            [radius, TAU * radius * Curve::SPACING * f64::from(density)]
        };
        Self((0..(DISC_EDGE / Curve::SPACING) as usize).map(ring).collect())
    }

    /// The inward acceleration of rings in their plane, as a function of the radius. It sums over so
    /// many `azimuths`, which must be about 2 / `softening` or more.
    pub fn ring_pull(&self, softening: f64, azimuths: usize) -> impl Fn(f64) -> f64 {
        // The azimuths are closest on the near side of a ring, where the force changes quickly.
        let azimuth = |index: usize| {
            let along = (index as f64 + 0.5) / azimuths as f64;
            dvec2(unit_vector(PI * along * along).x, 2.0 * along / azimuths as f64)
        };
        let azimuths: Vec<_> = (0..azimuths).map(azimuth).collect();
        move |radius| {
            let mut pull = 0.0;
            for &[ring, mass] in &self.0 {
                for &DVec2 { x: cos, y: share } in &azimuths {
                    let squared = radius * radius + ring * ring - 2.0 * radius * ring * cos
                        + softening * softening;
                    pull += mass * share * (radius - ring * cos) / (squared * squared.sqrt());
                }
            }
            pull
        }
    }

    /// The inward acceleration of shells, and the depth of their potential. With Plummer softening
    /// that of one shell is 2·G·M over the sum of the softened distances to its near and far side.
    pub fn shell_field(&self, radius: f64, softening: f64) -> [f64; 2] {
        debug_assert!(softening > 0.0);
        self.0.iter().fold([0.0; 2], |[pull, depth], &[shell, mass]| {
            let (outer, inner) = (radius + shell, radius - shell);
            let [far, near] = [outer, inner].map(|gap| (gap * gap + softening * softening).sqrt());
            let own = 2.0 * mass / (far + near);
            [pull + own * (outer / far + inner / near) / (far + near), depth + own]
        })
    }

    /// The square of the angular speed that shells from [`Self::binned`] give a circular orbit.
    pub fn shell_omega_squared(&self, softening: f64) -> Curve {
        Curve::new(&|radius| {
            let radius = radius.max(Curve::SPACING);
            self.shell_field(radius, softening.max(1e-3))[0] / radius
        })
    }
}

/// The square of the angular speed that the model's disc gives a circular orbit, worked out afresh
/// only when the softening has changed.
#[derive(Default)]
pub(super) struct DiscCurve(Option<(f64, Box<Curve>)>);

impl DiscCurve {
    pub fn get(&mut self, softening: f64) -> &Curve {
        self.0.take_if(|(known, _)| *known != softening);
        let (_, curve) = self.0.get_or_insert_with(|| {
            // The rings cannot resolve less softening, and the result hardly depends on it.
            let disc = MassProfile::disc();
            let pull = disc.ring_pull(softening.max(Curve::SPACING), 32);
            let omega_squared = |radius: f64| pull(radius) / radius;
            (softening, Box::new(Curve::new(&|radius| omega_squared(radius.max(Curve::SPACING)))))
        });
        curve
    }
}
