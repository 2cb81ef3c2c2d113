//! A copy of the positions and velocities of all the bodies.

use crate::bodies::{Bodies, ByRow};
use crate::error::Result;
use crate::math::Vector;

#[derive(Default)]
pub(crate) struct State<V> {
    pub positions: ByRow<V>,
    pub velocities: ByRow<V>,
}

impl<V: Vector> State<V> {
    pub fn copy_from(&mut self, bodies: &Bodies<V>) -> Result<()> {
        self.positions.copy(bodies, &bodies.positions)?;
        self.velocities.copy(bodies, &bodies.velocities)
    }

    pub fn copy_to(&self, bodies: &mut Bodies<V>) {
        for rows in bodies.moving_runs() {
            bodies.positions[rows.clone()].copy_from_slice(&self.positions[rows.clone()]);
            bodies.velocities[rows.clone()].copy_from_slice(&self.velocities[rows]);
        }
    }
}
