//! Sixteen `f32`s at once.
//!
//! Expansions are driven by tables, so that one small loop serves every order and dimension.
//! Sixteen lanes give each table entry enough arithmetic to hide the cost of reading it.

use bytemuck::{Pod, Zeroable};
use std::ops::{Add, Mul};
use wide::f32x4;

pub(super) const LANES: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [f32x4; 4]);

impl Lanes {
    pub const ZERO: Self = Self([f32x4::ZERO; 4]);
    pub const ONE: Self = Self([f32x4::ONE; 4]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([f32x4::splat(value); 4])
    }

    #[inline(always)]
    pub fn lane(&mut self, lane: usize) -> &mut f32 {
        &mut bytemuck::cast_mut::<_, [f32; LANES]>(self)[lane % LANES]
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]])
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]])
    }
}
