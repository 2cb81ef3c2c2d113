//! Seeded clouds of bodies, from the plain to the awkward.

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use starwheel::Vector;

/// Bodies at rest, and the law between them.
#[derive(Clone)]
pub struct Cloud<V> {
    pub positions: Vec<V>,
    /// Charges if any is negative, and otherwise masses.
    pub strengths: Vec<f64>,
    pub softening: f64,
    pub min_distance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Disc,
    Sphere,
    Box,
    Line,
    SoftLine,
    Lattice,
    Clumps,
    HalfAtOrigin,
    Triplets,
    Binaries,
    Outlier,
    Escapers,
    WideMasses,
    Sun,
    Tracers,
    Clamped,
    SiUnits,
    Huge,
    Tiny,
    Neutral,
    Plates,
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 4_294_967_296.0
    }

    fn in_box<V: Vector>(&mut self) -> V {
        V::from_fn(|_| 2.0 * self.uniform() - 1.0)
    }

    fn direction<V: Vector>(&mut self) -> V {
        let mut points = std::iter::repeat_with(|| self.in_box::<V>());
        points.find(|point| point.length() <= 1.0).unwrap().normalize_or_zero()
    }

    fn in_disc<V: Vector>(&mut self) -> V {
        let radius = -libm::log(self.uniform() * self.uniform());
        V::from_3d(self.direction::<starwheel::DVec2>().to_3d()) * radius
    }

    /// A Plummer sphere, with no edge.
    fn in_sphere<V: Vector>(&mut self) -> V {
        self.direction::<V>() / (libm::pow(self.uniform(), -2.0 / 3.0) - 1.0).sqrt()
    }
}

impl Kind {
    fn position<V: Vector>(self, index: usize, before: V, dice: &mut Dice) -> V {
        let along = |axis: usize| [1.0, 2.0, -0.5][axis];
        match self {
            Self::Outlier if index == 0 => V::unit(0) * 1e23,
            Self::Sun if index == 0 => V::ZERO,
            Self::HalfAtOrigin if index.is_multiple_of(2) => V::ZERO,
            Self::Triplets if !index.is_multiple_of(3) => before,
            Self::Binaries if index % 8 == 1 => before + dice.direction::<V>() * 1e-9,
            Self::Escapers if index.is_multiple_of(40) => {
                dice.direction::<V>() * libm::pow(1e12, dice.uniform())
            }
            Self::Disc | Self::Sun | Self::Outlier => dice.in_disc(),
            Self::Box | Self::Neutral | Self::Clamped => dice.in_box(),
            Self::Line | Self::SoftLine => V::from_fn(along) * dice.uniform(),
            Self::Lattice => {
                let side = if V::DIM == 2 { 40_usize } else { 12 };
                V::from_fn(|axis| (index / side.pow(axis as u32) % side) as f64)
            }
            Self::Clumps => dice.in_sphere::<V>() + V::from_fn(along) * (1e8 * (index % 4) as f64),
            Self::SiUnits => dice.in_sphere::<V>() * 3e19 + V::splat(2e21),
            Self::Huge => dice.in_box::<V>() * 1e60,
            Self::Tiny => dice.in_box::<V>() * 1e-40,
            Self::Plates => {
                let point: V = dice.in_box();
                point + V::unit(0) * (0.2 * (index % 2) as f64 - point[0])
            }
            _ => dice.in_sphere(),
        }
    }

    fn strength(self, index: usize, dice: &mut Dice) -> f64 {
        match self {
            Self::WideMasses => libm::pow(1e10, dice.uniform()),
            Self::Sun if index == 0 => 1e10,
            Self::Tracers => f64::from(index.is_multiple_of(4)),
            Self::SiUnits => 2e30,
            Self::Huge => 1e60,
            Self::Tiny => 1e-40,
            Self::Neutral | Self::Plates => [1.0, -1.0][index % 2],
            _ => 1.0,
        }
    }

    pub fn cloud<V: Vector>(self, count: usize, seed: u64) -> Cloud<V> {
        let (mut dice, mut last) = (Dice::new(seed), V::ZERO);
        let place = |index| {
            last = self.position(index, last, &mut dice);
            last
        };
        let positions = (0..count).map(place).collect();
        let strengths = (0..count).map(|index| self.strength(index, &mut dice)).collect();
        let softening = match self {
            Self::Disc | Self::Outlier | Self::Plates => 0.05,
            Self::Sphere | Self::SoftLine | Self::Clumps | Self::Tracers => 0.01,
            _ => 0.0,
        };
        let min_distance = if self == Self::Clamped { 0.3 } else { 0.0 };
        Cloud { positions, strengths, softening, min_distance }
    }
}
