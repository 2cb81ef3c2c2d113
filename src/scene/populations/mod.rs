//! Seeded generators of many bodies.

mod plummer;
mod scatter;

pub use plummer::Plummer;
pub use scatter::Scatter;

use crate::bodies::{Body, check_count};
use crate::describe::tagged;
use crate::error::{Error, Result};
use crate::galaxy::GalaxyPopulation;

tagged! {
    /// A generator of bodies. The scene's `seed` decides where each one goes.
    #[allow(clippy::large_enum_variant)]
    pub enum Population {
        /// Copies of one body, scattered over a box.
        Scatter(Scatter) = "scatter",
        /// A star cluster in balance under its own gravity.
        Plummer(Plummer) = "plummer",
        /// A spiral galaxy.
        Galaxy(GalaxyPopulation) = "galaxy",
    }
}

impl Population {
    /// The number of bodies that it creates.
    pub(super) fn count(&self) -> u64 {
        match self {
            Self::Scatter(scatter) => scatter.count,
            Self::Plummer(plummer) => plummer.count,
            Self::Galaxy(galaxy) => galaxy.count,
        }
    }

    pub(super) fn check(&self, dimensions: usize) -> Result<()> {
        check_count(self.count()).map_err(|error| error.at("count"))?;
        match self {
            Self::Scatter(scatter) => scatter.check(dimensions),
            Self::Plummer(plummer) => plummer.check(dimensions),
            Self::Galaxy(galaxy) => galaxy.check(dimensions),
        }
    }
}

/// Checks the body that a population copies.
fn check_pattern(body: &Body, dimensions: usize) -> Result<()> {
    if body.id.is_some() {
        return Err(Error::invalid("cannot be shared by many bodies; leave it out").at("body.id"));
    }
    body.check(dimensions).map_err(|error| error.at("body"))
}
