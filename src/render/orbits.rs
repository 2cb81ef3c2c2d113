//! The Keplerian ellipses that bodies are now on.

use super::scene_ref::SceneRef;
use crate::forces::Force;
use glam::DVec3;

/// An orbit that reaches more than this many times as far as the body now is counts as an escape.
const MAX_GROWTH: f64 = 10.0;

/// The body or attractor that has most of a scene's gravity.
pub(super) struct Primary {
    row: Option<usize>,
    position: DVec3,
    velocity: DVec3,
    /// Its G·M.
    strength: f64,
}

/// An ellipse, by its centre and its semi-axes.
pub(super) struct Ellipse {
    center: DVec3,
    major: DVec3,
    minor: DVec3,
}

impl Ellipse {
    /// The centre of the box around it, and half its size.
    pub fn bounding_box(&self) -> (DVec3, DVec3) {
        (self.center, (self.major * self.major + self.minor * self.minor).map(f64::sqrt))
    }
}

impl Primary {
    /// `None` unless one of `rows`, or an attractor, has more than two thirds of all G·M.
    pub fn of(scene: &SceneRef, rows: &[usize]) -> Option<Self> {
        let constant: f64 = scene
            .forces()
            .map(|force| if let Force::Gravity(law) = force { law.constant } else { 0.0 })
            .sum();
        let at = |row, strength| Self {
            row: Some(row),
            position: scene.world.position(row),
            velocity: scene.world.velocity(row),
            strength,
        };
        let attractors = scene.forces().filter_map(|force| match force {
            Force::Attractor(well) => match well.body {
                Some(id) => Some(at(scene.ids.find(id)?, well.strength)),
                None => Some(Self {
                    row: None,
                    position: well.position.unwrap_or_default().to(),
                    velocity: DVec3::ZERO,
                    strength: well.strength,
                }),
            },
            _ => None,
        });
        let mut total = 0.0;
        let all = rows.iter().map(|&row| at(row, constant * scene.masses[row])).chain(attractors);
        let strongest = all
            .inspect(|one| total += one.strength.abs())
            .max_by(|a, b| a.strength.total_cmp(&b.strength))?;
        (strongest.strength > total * 2.0 / 3.0).then_some(strongest)
    }

    /// The orbit of a free body, as if it had no mass. `None` if it escapes.
    pub fn orbit_of(&self, scene: &SceneRef, row: usize) -> Option<Ellipse> {
        if self.row == Some(row) || *scene.fixed.get(row) {
            return None;
        }
        let offset = scene.world.position(row) - self.position;
        let velocity = scene.world.velocity(row) - self.velocity;
        let (distance, momentum) = (offset.length(), offset.cross(velocity));
        let axis = 1.0 / (2.0 / distance - velocity.length_squared() / self.strength);
        let eccentricity = velocity.cross(momentum) / self.strength - offset / distance;
        let periapsis = eccentricity.normalize_or(offset / distance);
        let is_bound = axis > 0.0 && axis * (1.0 + eccentricity.length()) < MAX_GROWTH * distance;
        is_bound.then(|| Ellipse {
            center: self.position - eccentricity * axis,
            major: periapsis * axis,
            // Since h² = G·M·b²/a, this has the length b.
            minor: momentum.cross(periapsis) * (axis / self.strength).sqrt(),
        })
    }
}
