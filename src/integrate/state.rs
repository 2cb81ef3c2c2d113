//! A copy of the positions and velocities of all the bodies.

use crate::bodies::Bodies;
use crate::error::{Result, reserve};
use crate::math::Vector;

#[derive(Default)]
pub(crate) struct State<V> {
    pub positions: Vec<V>,
    pub velocities: Vec<V>,
}

impl<V: Vector> State<V> {
    pub fn copy_from(&mut self, bodies: &Bodies<V>) -> Result<()> {
        let Self { positions, velocities } = self;
        for (copy, column) in [(positions, &bodies.positions), (velocities, &bodies.velocities)] {
            copy.clear();
            reserve(copy, column.len())?;
            copy.extend_from_slice(column);
        }
        Ok(())
    }

    pub fn copy_to(&self, bodies: &mut Bodies<V>) {
        bodies.positions.copy_from_slice(&self.positions);
        bodies.velocities.copy_from_slice(&self.velocities);
    }
}
