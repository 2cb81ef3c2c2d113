//! The Keplerian ellipses that bodies are now on.

use super::scene_ref::SceneRef;
use crate::forces::Force;
use glam::DVec3;

/// An orbit that reaches more than this many times as far as the body now is counts as an escape.
const MAX_GROWTH: f64 = 10.0;
/// Only the strongest so many are orbited.
const MAX_PRIMARIES: usize = 100;

/// A body or an attractor that others may orbit.
#[derive(Clone, Copy)]
pub(super) struct Primary {
    row: Option<usize>,
    position: DVec3,
    velocity: DVec3,
    /// Its G·M.
    strength: f64,
}

/// An ellipse, by its centre and its semi-axes.
pub(super) struct Ellipse {
    pub center: DVec3,
    pub major: DVec3,
    pub minor: DVec3,
}

impl Ellipse {
    /// The centre of the box around it, and half its size.
    pub fn bounding_box(&self) -> (DVec3, DVec3) {
        (self.center, (self.major * self.major + self.minor * self.minor).map(f64::sqrt))
    }
}

impl Primary {
    /// Those of `rows` that have gravity, and the attractors, from the strongest down.
    pub fn all(scene: &SceneRef, rows: &[usize]) -> Vec<Self> {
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
        let constant = gravitational_constant(scene);
        let bodies = rows.iter().map(|&row| at(row, constant * scene.masses[row]));
        let mut all: Vec<Self> = Vec::new();
        for one in bodies.chain(attractors).filter(|one| one.strength > 0.0) {
            all.insert(all.partition_point(|other| other.strength >= one.strength), one);
            all.truncate(MAX_PRIMARIES);
        }
        all
    }

    /// The one that has more than two thirds of all G·M, if there is such a one.
    pub fn dominant(scene: &SceneRef, rows: &[usize]) -> Option<Self> {
        let all = Self::all(scene, rows);
        let total: f64 = all.iter().map(|one| one.strength).sum();
        all.first().copied().filter(|first| first.strength > total * 2.0 / 3.0)
    }

    /// The two-body orbit of a free body about this one, with G·(M + m) if both are free. `None` if
    /// it is not bound.
    pub fn orbit_of(&self, scene: &SceneRef, row: usize, constant: f64) -> Option<Ellipse> {
        if self.row == Some(row) || *scene.fixed.get(row) {
            return None;
        }
        let is_free = self.row.is_some_and(|own| !scene.fixed.get(own));
        let strength = self.strength + if is_free { constant * scene.masses[row] } else { 0.0 };
        let offset = scene.world.position(row) - self.position;
        let velocity = scene.world.velocity(row) - self.velocity;
        let (distance, momentum) = (offset.length(), offset.cross(velocity));
        let axis = 1.0 / (2.0 / distance - velocity.length_squared() / strength);
        let eccentricity = velocity.cross(momentum) / strength - offset / distance;
        let periapsis = eccentricity.normalize_or(offset / distance);
        (axis > 0.0 && axis.is_finite()).then(|| Ellipse {
            center: self.position - eccentricity * axis,
            major: periapsis * axis,
            // Since h² = G·M·b²/a, this has the length b.
            minor: momentum.cross(periapsis) * (axis / strength).sqrt(),
        })
    }

    /// Whether an orbit that a body at `position` is on keeps near enough to be worth framing.
    pub fn holds(&self, orbit: &Ellipse, position: DVec3) -> bool {
        (orbit.center - orbit.major).distance(self.position)
            < MAX_GROWTH * position.distance(self.position)
    }
}

pub(super) fn gravitational_constant(scene: &SceneRef) -> f64 {
    scene
        .forces()
        .map(|force| if let Force::Gravity(law) = force { law.constant } else { 0.0 })
        .sum()
}

/// A body's orbit about the one that rules it: of the stronger `primaries` that it is bound to, that
/// with the greatest tide, G·M / r³. So a moon belongs to its planet within about the Hill sphere.
pub(super) fn ruling_orbit(
    scene: &SceneRef,
    primaries: &[Primary],
    row: usize,
    constant: f64,
) -> Option<Ellipse> {
    let position = scene.world.position(row);
    let stronger = primaries.iter().take_while(|primary| primary.row != Some(row));
    let orbits = stronger.filter_map(|primary| {
        let distance = primary.position.distance(position);
        Some((
            primary.strength / distance / distance / distance,
            primary.orbit_of(scene, row, constant)?,
        ))
    });
    orbits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, orbit)| orbit)
}
