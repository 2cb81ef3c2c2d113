//! What a body has when it is a star of a galaxy.

use crate::describe::description;
use crate::error::Result;
use crate::math::check;

description! {
    /// A body's place in the life of a galaxy.
    #[derive(Copy)]
    pub struct Star {
        /// The index of its galaxy in the scene's `galaxies`.
        pub galaxy: u16,
        /// How far through its life it is at time 0, from 0 to 1.
        pub phase: f32,
    }
}

impl Star {
    pub(crate) fn check(&self) -> Result<()> {
        check::fraction("phase", self.phase.into())
    }
}

/// A [`Star`] as its column holds it. The default is a body that is no star.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PackedStar {
    /// One more than the galaxy's index.
    pub galaxy: u32,
    pub phase: f32,
}

impl PackedStar {
    pub fn new(star: &Star) -> Self {
        Self { galaxy: u32::from(star.galaxy) + 1, phase: star.phase }
    }

    pub fn describe(self) -> Option<Star> {
        Some(Star { galaxy: self.galaxy.checked_sub(1)? as u16, phase: self.phase })
    }
}
