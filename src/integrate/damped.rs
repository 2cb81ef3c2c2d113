//! Drift, kick and drift with damped springs. A damper ties one body's velocity to another's, so
//! each phase is a pass of its own over all the bodies.

use crate::bodies::Bodies;
use crate::collision::ContactImpulse;
use crate::error::{Result, resize};
use crate::forces::{Block, Dampers, ForceInput, Forces, Lorentz, Order, slow_down};
use crate::math::Vector;

#[derive(Default)]
pub(crate) struct DampedStep<V> {
    dampers: Dampers<V>,
    /// The velocities before and after the kick of springs, dampers and positional forces.
    before: Vec<V>,
    after: Vec<V>,
    /// The share of the step that follows the kick.
    weight: f64,
    /// The end of the free flight, and then what fixed things have changed in it.
    free: [Vec<V>; 2],
    /// By row, the direction in which fixed things hold the body, or zero.
    held: Vec<V>,
}

impl<V: Vector> DampedStep<V> {
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        [first, second]: [f64; 2],
        lorentz: Lorentz,
    ) -> Result<()> {
        let dt = first + second;
        self.weight = second / dt;
        let Self { dampers, before, after, weight, .. } = self;
        drift(bodies, first);
        forces.prepare(&ForceInput::now(bodies))?;
        resize(before, bodies.len(), V::ZERO)?;
        resize(after, bodies.len(), V::ZERO)?;
        before.copy_from_slice(&bodies.velocities);

        let all = Block::new(bodies, 0, &bodies.positions);
        forces.kick_by_velocity(&all, before, 0.5 * dt, Order::Forward, lorentz);
        forces.accelerate_run(&all, after);
        for row in 0..bodies.len() {
            if bodies.is_driven(row) {
                before[row] = bodies.velocities[row];
            }
            after[row] = before[row] + after[row] * dt;
        }
        dampers.kick(bodies, forces, [dt, *weight], before, after)?;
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

    /// Notes the end of the flight just taken, if its dampers need to know of contacts.
    pub fn awaits_contacts(&mut self, bodies: &Bodies<V>, forces: &Forces<V>) -> Result<bool> {
        let is_stiff = forces.has_damped_springs() && self.dampers.are_stiff();
        if is_stiff {
            for (free, column) in self.free.iter_mut().zip([&bodies.positions, &bodies.velocities])
            {
                resize(free, column.len(), V::ZERO)?;
                free.copy_from_slice(column);
            }
        }
        Ok(is_stiff)
    }

    /// Lets the dampers pass on what walls and fixed bodies did to that flight.
    pub fn pass_on(
        &mut self,
        bodies: &mut Bodies<V>,
        impulses: &[ContactImpulse<V>],
    ) -> Result<()> {
        let Self { dampers, weight, free, held, before, .. } = self;
        held.clear();
        for impulse in impulses.iter().filter(|impulse| impulse.is_from_fixed) {
            resize(held, bodies.len(), V::ZERO)?;
            held[bodies.ids.index_of(impulse.body)?] += impulse.change;
        }
        if held.is_empty() {
            return Ok(());
        }
        held.iter_mut().for_each(|held| *held = held.normalize_or_zero());
        before.copy_from_slice(&bodies.velocities);
        let [positions, velocities] = free;
        for (free, column) in
            [(positions, &mut bodies.positions), (velocities, &mut bodies.velocities)]
        {
            for ((free, &real), &held) in free.iter_mut().zip(&*column).zip(&*held) {
                *free = held * (real - *free).dot(held);
            }
            dampers.respond(*weight, held, free, column);
        }
        limit_kinetic_energy(bodies, before);
        Ok(())
    }
}

/// Takes back as much of the change from the velocities `before` as would add kinetic energy.
/// Dampers and still walls do no positive work, but the dampers' response takes a body that has
/// just bounced to keep its speed whatever it pulls along. A fixed body that moves can do work.
fn limit_kinetic_energy<V: Vector>(bodies: &mut Bodies<V>, before: &[V]) {
    // A share s of the change adds s·linear + s²·quadratic / 2.
    let (mut linear, mut quadratic) = (0.0, 0.0);
    for (row, &old) in before.iter().enumerate() {
        if bodies.is_driven(row) && old != V::ZERO {
            return;
        }
        let change = bodies.velocities[row] - old;
        linear += bodies.masses[row] * old.dot(change);
        quadratic += bodies.masses[row] * change.length_squared();
    }
    if quadratic > 0.0 && 2.0 * linear + quadratic > 0.0 {
        let share = (-2.0 * linear / quadratic).max(0.0);
        for (velocity, &old) in bodies.velocities.iter_mut().zip(before) {
            *velocity = old + (*velocity - old) * share;
        }
    }
}

fn drift<V: Vector>(bodies: &mut Bodies<V>, duration: f64) {
    for (position, &velocity) in bodies.positions.iter_mut().zip(&bodies.velocities) {
        *position += velocity * duration;
    }
}
