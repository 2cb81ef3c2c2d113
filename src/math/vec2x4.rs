//! Four vectors of the plane at once, in `f32`.

use super::lanes::all;
use super::quick::sines;
use glam::{DVec2, dvec2};
use wide::{f32x4, i32x4};

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub(crate) struct Vec2x4 {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vec2x4 {
    /// The unit vectors at so many turns from the x axis.
    #[inline(always)]
    pub fn from_turns(turns: f32x4) -> Self {
        Self { x: sines(turns + all(0.25)), y: sines(turns) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> DVec2 {
        dvec2(self.x.as_array()[lane].into(), self.y.as_array()[lane].into())
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: DVec2) {
        self.x.as_mut_array()[lane] = vector.x as f32;
        self.y.as_mut_array()[lane] = vector.y as f32;
    }

    #[inline(always)]
    pub fn lengths(self) -> f32x4 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    #[inline(always)]
    pub fn scaled(self, factors: f32x4) -> Self {
        Self { x: self.x * factors, y: self.y * factors }
    }

    /// Rotates each by the angle of a unit vector.
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }
}

/// The four numbers of `table` from each of `starts`: first all the first ones, and so on.
#[inline(never)]
pub(crate) fn gather4(table: &[f32], starts: i32x4) -> [f32x4; 4] {
    let row = |lane: usize| {
        let four = table.get(starts.as_array()[lane] as usize..).and_then(<[f32]>::first_chunk);
        four.map_or(f32x4::ZERO, |&four| f32x4::new(four))
    };
    f32x4::transpose([row(0), row(1), row(2), row(3)])
}
