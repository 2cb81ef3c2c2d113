//! Each force's share of a body's acceleration, for a free-body diagram.

use super::law::{Block, ForceInput, Law};
use super::set::Entry;
use super::{Force, ForceId, Forces, resist_push, with_law};
use crate::bodies::Bodies;
use crate::error::{Result, resize};
use crate::math::Vector;

impl<V: Vector> Forces<V> {
    /// Reports each acceleration of the free bodies in `rows`, which are in order, with the row and
    /// the id of the force; none for a body's own thrust.
    #[inline(never)]
    pub fn break_down(
        &mut self,
        bodies: &Bodies<V>,
        rows: &[usize],
        report: &mut dyn FnMut(usize, Option<ForceId>, V),
    ) -> Result<()> {
        let input = ForceInput::now(bodies);
        let (mut totals, mut shares) = (Vec::new(), Vec::new());
        resize(&mut totals, bodies.len(), V::ZERO)?;
        resize(&mut shares, bodies.len(), V::ZERO)?;
        // This also prepares every force.
        self.accelerations(&input, &mut totals)?;
        let ground = self.ground();
        for Entry { force, prepared, .. } in &self.entries {
            if let Force::Spring(spring) = force {
                spring.add_accelerations(&input, true, &mut shares);
                for row in [spring.a, spring.b].into_iter().filter_map(|id| bodies.ids.find(id)) {
                    let share = std::mem::replace(&mut shares[row], V::ZERO);
                    if rows.binary_search(&row).is_ok() {
                        report(row, force.id(), share);
                    }
                }
                continue;
            }
            for &row in rows {
                let block = Block::new(bodies, row, &bodies.positions[row..=row]);
                let (velocities, mut share) = (&bodies.velocities[row..=row], [V::ZERO]);
                with_law!(force, law => law.accelerate(&block, prepared, &mut share));
                with_law!(force, law => law.accelerate_by_velocity(&block, velocities, &mut share));
                if let Force::Ground(own) = force
                    && ground > 0.0
                {
                    let friction = resist_push(totals[row], velocities[0], ground) - totals[row];
                    share[0] = friction * (own.deceleration / ground);
                }
                report(row, force.id(), share[0]);
            }
        }
        for &row in rows.iter().filter(|&&row| *bodies.thrusts.get(row) != V::ZERO) {
            report(row, None, *bodies.thrusts.get(row) / bodies.masses[row]);
        }
        Ok(())
    }
}
