//! Heights for the stars of a flat galaxy, so that it has a thickness when it is tilted.

use crate::math::Random;
use crate::math::lanes::all;
use crate::math::quick::logarithms;
use crate::render::projected::BLOCK;
use wide::f32x4;

/// The heights repeat after this many blocks of stars.
const BLOCKS: usize = 4_096 / BLOCK;

/// A fixed number for each star, from the sech² profile of an isothermal sheet (Spitzer 1942), with
/// a standard deviation of 1.
pub(super) struct Heights(Vec<[f32x4; BLOCK / 4]>);

impl Heights {
    pub fn new() -> Self {
        let mut random = Random::new(0, 0);
        let mut four = |_| {
            let shares = f32x4::new([(); 4].map(|()| random.between(0.001, 0.999) as f32));
            logarithms(shares / (all(1.0) - shares)) * all(0.56)
        };
        Self((0..BLOCKS).map(|_| std::array::from_fn(&mut four)).collect())
    }

    /// Those of the block that starts with the galaxy's star `rank`.
    pub fn block(&self, rank: usize) -> &[f32x4; BLOCK / 4] {
        &self.0[rank / BLOCK % BLOCKS]
    }
}

/// The standard deviation of heights, in scale lengths, at ages in rotations. Discs thicken with age.
#[inline(always)]
pub(super) fn thickness(ages: f32x4) -> f32x4 {
    all(0.04) + all(0.18) * ages.fast_min(all(1.5))
}
