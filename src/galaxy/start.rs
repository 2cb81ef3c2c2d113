//! The first orbits: a rough disc, warmer where its stars are older, with two arms seeded in it.

use super::model::{
    Curve, LIFETIME, Orbit, heading, random_normal, random_radius, surface_density,
};
use crate::error::{Result, resize};
use crate::math::Random;
use glam::{DVec2, dvec2};

/// The tangent of the seeded arms' pitch angle, 18°.
const PITCH: f64 = 0.324_919_696_232_906_3;

/// Random waves that displace the stars. A smooth disc would go dull after its first rotation.
struct Roughness(Vec<DVec2>);

impl Roughness {
    const WAVES: usize = 32;
    const SIDE: usize = 114;
    /// Cells in a scale length.
    const FINENESS: f64 = 10.0;

    fn new(random: &mut Random) -> Result<Self> {
        let mut shifts = Vec::new();
        resize(&mut shifts, Self::SIDE * Self::SIDE, DVec2::ZERO)?;
        for _ in 0..Self::WAVES {
            let (direction, number) = (random.direction::<DVec2>(), random.between(1.5, 5.0));
            let per_cell = direction * number / Self::FINENESS;
            let (across, down) = (heading(per_cell.x), heading(per_cell.y));
            let mut first = random.direction::<DVec2>();
            for row in shifts.chunks_mut(Self::SIDE) {
                let mut phase = first;
                for shift in row {
                    *shift += direction * (0.05 / number * phase.y);
                    phase = phase.rotate(across);
                }
                first = first.rotate(down);
            }
        }
        Ok(Self(shifts))
    }

    /// `point` must lie within the rim.
    fn at(&self, point: DVec2) -> DVec2 {
        let place = point * Self::FINENESS + (Self::SIDE / 2 - 1) as f64;
        let (column, row) = (place.x as usize, place.y as usize);
        let (cell, within) = (row * Self::SIDE + column, place - dvec2(column as f64, row as f64));
        let along = |cell: usize| self.0[cell].lerp(self.0[cell + 1], within.x);
        along(cell).lerp(along(cell + Self::SIDE), within.y)
    }
}

/// The tables from which first orbits are drawn.
pub(super) struct Start {
    roughness: Roughness,
    /// The angular speed of a circular orbit, Ω.
    spin: Curve,
    /// The frequency of small swings about it, κ.
    swing: Curve,
    /// The spread of radial speeds at which the disc is just stable (Toomre 1964).
    dispersion: Curve,
}

impl Start {
    /// `self_gravity` is 1, or 0 if the stars do not pull one another.
    pub fn new(
        spin_squared: &dyn Fn(f64) -> f64,
        self_gravity: f64,
        random: &mut Random,
    ) -> Result<Self> {
        let swing = Curve::new(&|radius| {
            let (inner, outer) = ((radius - Curve::SPACING).max(0.0), radius + Curve::SPACING);
            let slope = (spin_squared(outer) - spin_squared(inner)) / (outer - inner);
            // The rim's pull falls off sharply, but no real disc swings more slowly than it turns.
            (4.0 * spin_squared(radius) + radius * slope).max(spin_squared(radius)).sqrt()
        });
        Ok(Self {
            roughness: Roughness::new(random)?,
            spin: Curve::new(&|radius| spin_squared(radius).sqrt()),
            dispersion: Curve::new(&|radius| {
                self_gravity * 3.36 * surface_density(radius) / swing.at(radius)
            }),
            swing,
        })
    }

    /// The orbit of a star that is `age` rotations old.
    pub fn orbit(&self, age: f64, random: &mut Random) -> Orbit {
        let smooth = random.direction::<DVec2>() * random_radius(random);
        let squared = smooth.length_squared();
        let point = smooth + self.roughness.at(smooth) * (squared / (squared + 1.0));
        let radius = point.length();
        let outward = point / radius;

        let (spin, swing) = (self.spin.at(radius), self.swing.at(radius));
        let dispersion = age / LIFETIME * self.dispersion.at(radius);
        let ratio = swing / (2.0 * spin);
        // Random motion bears some of the weight, so a warm disc turns more slowly.
        let drift = dispersion * dispersion * (1.0 - ratio * ratio - 2.0 * radius);
        let forward = (spin * spin * radius * radius + drift).max(0.0).sqrt();
        let velocity = dvec2(0.0, forward)
            + dvec2(random_normal(random), ratio * random_normal(random)) * dispersion;

        // Each star is put on the epicycle that a two-armed density wave would give it.
        let winding = heading(2.0 / PITCH * f64::from(libm::logf(radius as f32)));
        let DVec2 { x: cos, y: sin } = outward.rotate(outward).rotate(winding);
        let amplitude = 0.3 * PITCH * radius * radius * radius / (radius * radius + 0.25);
        let frequency = 0.7 * swing;
        let moved = radius + amplitude * cos;
        let turn = heading(-2.0 * spin * amplitude * sin / (radius * frequency));
        let velocity = dvec2(velocity.x - amplitude * frequency * sin, velocity.y * radius / moved);
        Orbit::new(moved, outward.rotate(turn), velocity)
    }
}
