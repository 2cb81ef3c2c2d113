//! Air resistance, which grows with the square of the speed.

use super::ForceId;
use super::law::{Block, Law};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::{Coords, Vector, check};

description! {
    /// a = −coefficient·e^(−h / scaleHeight)·|u|·u, with u = v − wind and h = position·up.
    pub struct Drag {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Per unit of length, at height 0. A body's `drag` multiplies it.
        pub coefficient: f64,
        /// The velocity of the air.
        #[serde(default, skip_serializing_if = "Coords::is_unset")]
        pub wind: Coords,
        /// The height over which the air thins by a factor of e. Without it, it does not thin.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scale_height: Option<f64>,
        /// The direction of height: by default +y in 2D, and +z in 3D.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub up: Option<Coords>,
    }
}

/// Caps the air's density far below height 0, where the exponential would overflow.
const MAX_EXPONENT: f64 = 100.0;

impl Drag {
    /// Still air of even density.
    pub fn new(coefficient: f64) -> Self {
        Self {
            id: None,
            name: None,
            coefficient,
            wind: Coords::default(),
            scale_height: None,
            up: None,
        }
    }

    /// The coefficient for each body of a block, where that body is.
    fn coefficients<V: Vector>(&self, block: &Block<V>) -> impl Iterator<Item = f64> {
        let up = self.up.map_or(V::unit(V::DIM - 1), |up| up.to::<V>().normalize_or_zero());
        block.rows().zip(block.positions).map(move |(row, position)| {
            let thinning = |height: f64| libm::exp((-position.dot(up) / height).min(MAX_EXPONENT));
            self.coefficient
                * block.bodies.resistances.get(row).drag
                * self.scale_height.map_or(1.0, thinning)
        })
    }
}

impl Law for Drag {
    fn check(&self, dimensions: usize) -> Result<()> {
        check::not_negative("coefficient", self.coefficient)?;
        self.wind.check("wind", dimensions)?;
        check::positive("scaleHeight", self.scale_height.unwrap_or(1.0))?;
        match self.up {
            Some(up) if up.is_zero() => {
                Err(Error::invalid("must be a direction, not zero").at("up"))
            }
            up => up.unwrap_or_default().check("up", dimensions),
        }
    }

    fn accelerate_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &[V], out: &mut [V]) {
        for ((coefficient, &velocity), out) in self.coefficients(block).zip(velocities).zip(out) {
            let through_air = velocity - self.wind.to();
            *out -= through_air * (coefficient * through_air.length());
        }
    }

    /// u / (1 + k·|u|·t) is exact, and unlike u − k·|u|·u·t it never reverses a fast body.
    fn kick_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &mut [V], duration: f64) {
        let wind = self.wind.to::<V>();
        for (coefficient, velocity) in self.coefficients(block).zip(velocities) {
            let through_air = *velocity - wind;
            if coefficient > 0.0 {
                *velocity =
                    wind + through_air / (1.0 + coefficient * through_air.length() * duration);
            }
        }
    }
}
