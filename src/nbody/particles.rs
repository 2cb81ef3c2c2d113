//! What a solver sums over.

use crate::math::Vector;
use bytemuck::cast_slice;
use glam::{DVec2, DVec3};

/// The bodies as points, each with a strength. Vectors are flat numbers, as are the fields that
/// solvers write, so that the solvers are compiled once for 2D and 3D.
///
/// A body is at `position + velocity * drift_time`, so that leapfrog's first half drift needs no
/// pass over memory of its own.
#[derive(Clone, Copy)]
pub(crate) struct Particles<'a> {
    pub dimensions: usize,
    pub positions: &'a [f64],
    pub velocities: &'a [f64],
    pub drift_time: f64,
    /// Masses or charges. A body of strength 0 feels the field but is no source.
    pub strengths: &'a [f64],
    /// Whether the strengths are known to be all the same, so that only the first need be read.
    pub is_uniform: bool,
}

/// How many of `strengths` are not 0.
#[inline(never)]
pub(crate) fn count_sources(strengths: &[f64]) -> usize {
    strengths.iter().filter(|&&strength| strength != 0.0).count()
}

impl<'a> Particles<'a> {
    pub fn new<V: Vector>(
        positions: &'a [V],
        velocities: &'a [V],
        drift_time: f64,
        strengths: &'a [f64],
    ) -> Self {
        debug_assert!(positions.len() == strengths.len() && velocities.len() == strengths.len());
        let (positions, velocities) = (cast_slice(positions), cast_slice(velocities));
        Self { dimensions: V::DIM, positions, velocities, drift_time, strengths, is_uniform: false }
    }

    /// Bodies that are where `positions` says.
    pub fn at_rest<V: Vector>(positions: &'a [V], strengths: &'a [f64]) -> Self {
        Self::new(positions, positions, 0.0, strengths)
    }

    /// Some of the bodies.
    pub fn slice(&self, rows: std::ops::Range<usize>) -> Self {
        let numbers = rows.start * self.dimensions..rows.end * self.dimensions;
        let (positions, velocities) = (&self.positions[numbers.clone()], &self.velocities[numbers]);
        Self { positions, velocities, strengths: &self.strengths[rows], ..*self }
    }

    /// How many bodies have a strength.
    pub fn sources(&self) -> usize {
        match self.strengths.first() {
            Some(&strength) if self.is_uniform && strength != 0.0 => self.len(),
            _ => count_sources(self.strengths),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.strengths.len()
    }

    /// The positions and the velocities of bodies in two dimensions.
    #[inline(always)]
    pub fn planar(&self) -> [&'a [DVec2]; 2] {
        [
            cast_slice(self.positions.as_chunks::<2>().0),
            cast_slice(self.velocities.as_chunks::<2>().0),
        ]
    }

    /// Where a body is. In 2D its z is 0.
    #[inline]
    pub fn position(&self, index: usize) -> DVec3 {
        match self.dimensions {
            2 => self.position_in::<2>(index),
            _ => self.position_in::<3>(index),
        }
    }

    #[inline(always)]
    fn position_in<const D: usize>(&self, index: usize) -> DVec3 {
        let position = &self.positions.as_chunks::<D>().0[index];
        let velocity = &self.velocities.as_chunks::<D>().0[index];
        let along = |axis: usize| position[axis] + velocity[axis] * self.drift_time;
        DVec3::new(along(0), along(1), if D == 3 { along(D - 1) } else { 0.0 })
    }

    /// Sets one body's vector among `fields`.
    #[inline(always)]
    pub fn write(&self, fields: &mut [f64], index: usize, value: DVec3) {
        let field = &mut fields[index * self.dimensions..][..self.dimensions];
        // In 2D the last axis is y, which is then written over.
        field[self.dimensions - 1] = value.z;
        (field[0], field[1]) = (value.x, value.y);
    }
}
