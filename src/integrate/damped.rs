//! Drift, kick and drift with damped springs. A damper ties one body's velocity to another's, so
//! each phase is a pass of its own over all the bodies.

use crate::bodies::Bodies;
use crate::error::{Result, resize};
use crate::forces::{Block, Dampers, ForceInput, Forces, Lorentz, Order, slow_down};
use crate::math::Vector;

#[derive(Default)]
pub(super) struct DampedStep<V> {
    dampers: Dampers<V>,
    /// The velocities before and after the kick of springs, dampers and positional forces.
    before: Vec<V>,
    after: Vec<V>,
}

impl<V: Vector> DampedStep<V> {
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        [first, second]: [f64; 2],
        lorentz: Lorentz,
    ) -> Result<()> {
        let (Self { dampers, before, after }, dt) = (self, first + second);
        drift(bodies, first);
        forces.prepare(&ForceInput::now(bodies))?;
        resize(before, bodies.len(), V::ZERO)?;
        resize(after, bodies.len(), V::ZERO)?;
        before.copy_from_slice(&bodies.velocities);

        let all = Block { bodies, first: 0, positions: &bodies.positions };
        forces.kick_by_velocity(&all, before, 0.5 * dt, Order::Forward, lorentz);
        forces.accelerate_all(bodies, &bodies.positions, after);
        for row in 0..bodies.len() {
            if bodies.is_driven(row) {
                before[row] = bodies.velocities[row];
            }
            after[row] = before[row] + after[row] * dt;
        }
        dampers.kick(bodies, forces, [dt, second / dt], before, after)?;
        forces.kick_by_velocity(&all, after, 0.5 * dt, Order::Backward, lorentz);
        let loss = forces.ground() * dt;
        for (row, &velocity) in after.iter().enumerate() {
            if !bodies.is_driven(row) {
                bodies.velocities[row] =
                    if loss > 0.0 { slow_down(velocity, loss) } else { velocity };
            }
        }

        drift(bodies, second);
        if first > 0.0 {
            dampers.suppress_ringing(bodies);
        }
        Ok(())
    }
}

fn drift<V: Vector>(bodies: &mut Bodies<V>, duration: f64) {
    for (position, &velocity) in bodies.positions.iter_mut().zip(&bodies.velocities) {
        *position += velocity * duration;
    }
}
