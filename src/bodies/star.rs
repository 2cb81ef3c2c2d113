//! What a body has when it is a star of a galaxy.

use super::Column;
use crate::describe::description;
use crate::error::Result;
use crate::math::check;

description! {
    /// How a star of a galaxy was born, which sets how it shines. The numbers are kept roughly.
    #[derive(Copy, Default)]
    #[serde(default, expecting = "an object")]
    pub struct Star {
        /// The index of its galaxy in the scene's `galaxies`.
        pub galaxy: u16,
        /// When it was born, in rotations of its galaxy since time 0.
        pub born: f64,
        /// The density of its birthplace over the mean at that radius, up to 4.
        pub overdensity: f64,
        /// How far from the centre it was born, in units of its galaxy's `radius`, up to 8.
        pub birth_radius: f64,
    }
}

impl Star {
    pub(crate) fn check(&self) -> Result<()> {
        check::that("galaxy", self.galaxy.into(), self.galaxy < u16::MAX, "less than 65535")?;
        check::finite("born", self.born)?;
        check::not_negative("overdensity", self.overdensity)?;
        check::not_negative("birthRadius", self.birth_radius)
    }
}

/// A [`Star`] as its column holds it. Any bits are valid; the default is a body that is no star.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PackedStar {
    /// A reading of [`PackedStar::clock`].
    pub born: i32,
    /// One more than the galaxy's index.
    pub tag: u16,
    pub overdensity: u8,
    pub birth_radius: u8,
}

impl PackedStar {
    /// What 1 stands for in each packed number. Powers of two, so that descriptions are exact.
    pub const TICK: f64 = 1.0 / 65_536.0;
    pub const OVERDENSITY_UNIT: f64 = 1.0 / 64.0;
    pub const RADIUS_UNIT: f64 = 1.0 / 32.0;

    /// Rotations as ticks. The count wraps, so an age is as exact late in a run as early.
    #[inline]
    pub fn clock(rotations: f64) -> i32 {
        (rotations / Self::TICK) as i64 as i32
    }

    pub fn new(star: &Star) -> Self {
        let (born, tag) = (Self::clock(star.born), star.galaxy.wrapping_add(1));
        let mut packed = Self { born, tag, ..Self::default() };
        packed.set_birthplace(star);
        packed
    }

    /// The index of its galaxy, if it is a star.
    #[inline]
    pub fn galaxy(self) -> Option<usize> {
        usize::from(self.tag).checked_sub(1)
    }

    /// Takes on the birthplace of `star`, but not its date or its galaxy.
    #[inline(always)]
    pub fn set_birthplace(&mut self, star: &Star) {
        self.overdensity = (star.overdensity / Self::OVERDENSITY_UNIT + 0.5) as u8;
        self.birth_radius = (star.birth_radius / Self::RADIUS_UNIT + 0.5) as u8;
    }

    pub fn describe(self) -> Option<Star> {
        Some(Star {
            galaxy: self.tag.checked_sub(1)?,
            born: f64::from(self.born) * Self::TICK,
            overdensity: f64::from(self.overdensity) * Self::OVERDENSITY_UNIT,
            birth_radius: f64::from(self.birth_radius) * Self::RADIUS_UNIT,
        })
    }
}

impl Column<PackedStar> {
    /// The stars of some rows. The column must exist.
    pub fn rows_mut(&mut self, rows: std::ops::Range<usize>) -> &mut [PackedStar] {
        &mut self.values_mut().unwrap_or_default()[rows]
    }
}
