//! The sum of a simulation's forces, in the parts that integrators need.

use super::central::accelerate_together;
use super::law::{BLOCK, Block, ForceInput, Law, Lorentz, Order};
use super::set::Entry;
use super::{Force, Forces, with_law};
use crate::bodies::Bodies;
use crate::error::{Result, resize};
use crate::math::Vector;
use crate::nbody::Solver;

impl<V: Vector> Forces<V> {
    fn blockwise(&self, order: Order) -> impl Iterator<Item = &Entry<V>> {
        order.of(&self.blockwise).map(|&index| &self.entries[index])
    }

    pub fn has_springs(&self) -> bool {
        self.blockwise.len() < self.iter().len()
    }

    /// Does the work that needs every body at once. Call it before [`Self::accelerate`].
    pub fn prepare(&mut self, input: &ForceInput<V>) -> Result<()> {
        self.prepare_all(input, false)
    }

    fn prepare_all(&mut self, input: &ForceInput<V>, damp_springs: bool) -> Result<()> {
        self.compact();
        self.spring_accelerations.clear();
        if self.has_springs() {
            resize(&mut self.spring_accelerations, input.positions.len(), V::ZERO)?;
        }
        self.cores.clear();
        for Entry { force, prepared, .. } in &mut self.entries {
            prepared.is_on_core = self.cores.claim(force, input.bodies);
            match force {
                Force::Spring(spring) => {
                    spring.add_accelerations(input, damp_springs, &mut self.spring_accelerations)
                }
                force => with_law!(&*force, law => law.prepare(input, prepared))?,
            }
        }
        self.cores.evaluate(input)?;
        for &index in &self.blockwise {
            let Entry { force, prepared, .. } = &self.entries[index];
            self.cores.cancel_gravity(force, prepared, input);
        }
        Ok(())
    }

    /// Adds the accelerations that depend on position alone, thrust included.
    pub fn accelerate(&self, block: &Block<V>, out: &mut [V]) {
        debug_assert!(out.len() == block.positions.len() && out.len() <= BLOCK);
        for column in [&self.spring_accelerations, &self.cores.accelerations] {
            let pulls = column.get(block.rows()).unwrap_or_default();
            out.iter_mut().zip(pulls).for_each(|(out, &pull)| *out += pull);
        }
        let mut entries = self.blockwise.iter().map(|&index| &self.entries[index]);
        while let Some(Entry { force, prepared, .. }) = entries.next() {
            if let Some(next) = entries.clone().next()
                && let (Force::Halo(halo), Force::Attractor(core))
                | (Force::Attractor(core), Force::Halo(halo)) = (force, &next.force)
                && accelerate_together((halo, core), [prepared, &next.prepared], block, out)
            {
                entries.next();
                continue;
            }
            with_law!(force, law => law.accelerate(block, prepared, out));
        }
        if let Some(thrusts) = block.bodies.thrusts.values() {
            for (row, out) in block.rows().zip(out).filter(|&(row, _)| thrusts[row] != V::ZERO) {
                *out += thrusts[row] / block.bodies.masses[row];
            }
        }
    }

    /// Lets each force that depends on a body's own velocity act for `duration`.
    pub fn kick_by_velocity(
        &self,
        block: &Block<V>,
        velocities: &mut [V],
        duration: f64,
        order: Order,
        lorentz: Lorentz,
    ) {
        for Entry { force, .. } in self.blockwise(order) {
            if lorentz == Lorentz::Within || !force.is_magnetic() {
                with_law!(force, law => law.kick_by_velocity(block, velocities, duration));
            }
        }
    }

    /// Lets the magnetic fields alone act for `duration`.
    pub fn turn_charges(
        &self,
        block: &Block<V>,
        velocities: &mut [V],
        duration: f64,
        order: Order,
    ) {
        for Entry { force, .. } in self.blockwise(order).filter(|entry| entry.force.is_magnetic()) {
            with_law!(force, law => law.kick_by_velocity(block, velocities, duration));
        }
    }

    pub fn has_damped_springs(&self) -> bool {
        self.has_springs() && self.springs().any(|spring| spring.damping > 0.0)
    }

    fn any_blockwise(&self, test: impl Fn(&Force) -> bool) -> bool {
        self.blockwise(Order::Forward).any(|entry| test(&entry.force))
    }

    pub fn has_magnetic_field(&self) -> bool {
        self.any_blockwise(Force::is_magnetic)
    }

    /// Whether [`Self::accelerate`] depends on where the bodies are.
    pub fn vary_with_position(&self) -> bool {
        self.has_springs()
            || self.any_blockwise(|force| {
                !force.needs_velocity() && !matches!(force, Force::Uniform(_))
            })
    }

    pub fn vary_with_velocity(&self) -> bool {
        self.any_blockwise(Force::needs_velocity) || self.has_damped_springs()
    }

    /// Whether every body keeps one acceleration, wherever it goes.
    pub fn are_constant(&self) -> bool {
        !self.vary_with_position() && !self.vary_with_velocity()
    }

    /// The deceleration of all `ground` forces together.
    pub fn ground(&self) -> f64 {
        let deceleration = |entry: &Entry<V>| match &entry.force {
            Force::Ground(ground) => ground.deceleration,
            _ => 0.0,
        };
        self.blockwise(Order::Forward).map(deceleration).sum()
    }

    /// Sets `out` to every body's acceleration from every force but `ground`.
    pub fn accelerations(&mut self, input: &ForceInput<V>, out: &mut [V]) -> Result<()> {
        debug_assert!(input.drift_time == 0.0 && out.len() == input.positions.len());
        self.prepare_all(input, true)?;
        let all = Block::new(input.bodies, 0, input.positions);
        self.accelerate_run(&all, out);
        for entry in self.blockwise(Order::Forward) {
            with_law!(&entry.force, law => law.accelerate_by_velocity(&all, input.velocities, out));
        }
        clear_driven(&all, out);
        Ok(())
    }

    /// Sets `out` to what [`Self::accelerate`] gives each body that forces move, in a run of any
    /// length, at the positions that were prepared.
    pub fn accelerate_run(&self, run: &Block<V>, out: &mut [V]) {
        out.fill(V::ZERO);
        for (index, (out, positions)) in
            out.chunks_mut(BLOCK).zip(run.positions.chunks(BLOCK)).enumerate()
        {
            self.accelerate(&Block::new(run.bodies, run.first + index * BLOCK, positions), out);
        }
        clear_driven(run, out);
    }

    /// The potential energy of every conservative force.
    pub fn potential(&mut self, bodies: &Bodies<V>) -> Result<f64> {
        let all = Block::new(bodies, 0, &bodies.positions);
        self.compact();
        self.entries.iter_mut().try_fold(0.0, |sum, Entry { force, prepared, .. }| {
            Ok(sum + with_law!(&*force, law => law.potential(&all, prepared))?)
        })
    }

    /// The relative error that the solvers now in use may make; 0 if all are exact.
    pub fn solver_tolerance(&self) -> f64 {
        let inexact = self.fields().filter(|(_, field)| field.solver() != Solver::Direct);
        inexact
            .filter_map(|(force, _)| force.pair_settings())
            .fold(0.0, |most, settings| settings.tolerance.max(most))
    }
}

impl Force {
    fn is_magnetic(&self) -> bool {
        matches!(self, Self::Magnetic(_) | Self::Wire(_))
    }

    fn needs_velocity(&self) -> bool {
        self.is_magnetic() || matches!(self, Self::Drag(_) | Self::Damping(_) | Self::Ground(_))
    }
}

fn clear_driven<V: Vector>(run: &Block<V>, accelerations: &mut [V]) {
    if run.bodies.has_driven() {
        let driven = run.rows().zip(accelerations).filter(|&(row, _)| run.bodies.is_driven(row));
        driven.for_each(|(_, acceleration)| *acceleration = V::ZERO);
    }
}
