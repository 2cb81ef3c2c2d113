//! The damping of all springs together, solved implicitly, so that it is stable at any value.
//!
//! Each damper's impulse `λ` is `damping·dt` times its rate of stretch along the step's path. That
//! is the linear system `(w·J·M⁻¹·Jᵀ + 1/(damping·dt))·λ = J·v`, where `J` takes velocities to
//! rates of stretch, `v` is the path's mean velocity without dampers, and `w` is the share of the
//! step that follows the kick. Conjugate gradients solve it. Every iterate from zero does negative
//! work, so the dampers take energy out even if the iteration is cut short.

use super::Forces;
use super::spring::Ends;
use crate::bodies::Bodies;
use crate::error::{Result, push, resize};
use crate::math::Vector;

/// A chain of nearly rigid dampers takes an iteration for each link.
const MAX_ITERATIONS: usize = 256;
/// The share of the first residual at which the iteration stops.
const TOLERANCE: f64 = 1e-5;
/// The least compliance, as a share of the inverse mass, in free flight and against contacts. It
/// bounds the impulse of a damper whose ends are forced apart.
const MIN_COMPLIANCE: [f64; 2] = [1e-12, 1e-6];
/// Damping that decays less than this in a step carries no load to speak of.
const STIFF: f64 = 0.25;

struct Damper<V> {
    ends: Ends<V>,
    /// 1 / (damping·dt).
    compliance: f64,
    /// The inverse of its diagonal entry, as a preconditioner.
    scale: f64,
    impulse: f64,
    residual: f64,
    search: f64,
    /// The matrix times the search direction.
    product: f64,
}

#[derive(Default)]
pub(crate) struct Dampers<V> {
    list: Vec<Damper<V>>,
    /// By row, the change of velocity from the search direction.
    changes: Vec<V>,
}

impl<V: Vector> Dampers<V> {
    /// Adds the dampers' impulses to `after`, the velocities that the other forces' kick has made
    /// of `before`. `weight` is the share of the step for which the bodies move at the new ones.
    pub fn kick(
        &mut self,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
        [dt, weight]: [f64; 2],
        before: &[V],
        after: &mut [V],
    ) -> Result<()> {
        self.list.clear();
        resize(&mut self.changes, bodies.len(), V::ZERO)?;
        for spring in forces.springs() {
            let Some(ends) = spring.ends(bodies, |row| bodies.positions[row]) else { continue };
            if spring.damping * dt * ends.mobility() > f64::EPSILON {
                let compliance =
                    (1.0 / (spring.damping * dt)).max(MIN_COMPLIANCE[0] * ends.mobility());
                let scale = 1.0 / (weight * ends.mobility() + compliance);
                let residual = (1.0 - weight) * ends.separation_speed(before)
                    + weight * ends.separation_speed(after);
                let (impulse, search, product) = (0.0, residual * scale, 0.0);
                let damper = Damper { ends, compliance, scale, impulse, residual, search, product };
                push(&mut self.list, damper)?;
            }
        }
        self.solve(weight, &[]);
        self.list.iter().for_each(|damper| damper.ends.apply_tension(damper.impulse, after));
        Ok(())
    }

    /// Whether the last kick had a damper that can carry a load.
    pub fn are_stiff(&self) -> bool {
        self.list.iter().any(|it| it.ends.mobility() > STIFF * it.compliance)
    }

    /// Answers `disturbance`, a change of position or velocity that fixed things made to some
    /// bodies after the last kick, and adds the answer to `column`. No body moves along its unit
    /// vector in `held`. Without this a stiff damper would not feel the floor, and would collapse.
    pub fn respond(&mut self, weight: f64, held: &[V], disturbance: &[V], column: &mut [V]) {
        for it in &mut self.list {
            it.compliance = it.compliance.max(MIN_COMPLIANCE[1] * it.ends.mobility());
            it.residual = weight * it.ends.separation_speed(disturbance);
            (it.impulse, it.search) = (0.0, it.residual * it.scale);
        }
        self.solve(weight, held);
        self.find_changes(held, |it| it.impulse);
        column.iter_mut().zip(&self.changes).for_each(|(value, &change)| *value += change);
    }

    fn find_changes(&mut self, held: &[V], impulse: impl Fn(&Damper<V>) -> f64) {
        self.changes.fill(V::ZERO);
        self.list.iter().for_each(|it| it.ends.apply_tension(impulse(it), &mut self.changes));
        for (change, &held) in self.changes.iter_mut().zip(held) {
            *change -= held * change.dot(held);
        }
    }

    fn solve(&mut self, weight: f64, held: &[V]) {
        let mut size: f64 = self.list.iter().map(|it| it.residual * it.search).sum();
        let enough = TOLERANCE * TOLERANCE * size;
        for _ in 0..MAX_ITERATIONS {
            self.find_changes(held, |it| it.search);
            let mut curvature = 0.0;
            for it in &mut self.list {
                it.product =
                    it.compliance * it.search - weight * it.ends.separation_speed(&self.changes);
                curvature += it.search * it.product;
            }
            let length = size / curvature;
            if !(length > 0.0 && length.is_finite()) {
                return;
            }
            let previous = std::mem::take(&mut size);
            for it in &mut self.list {
                it.impulse += length * it.search;
                it.residual -= length * it.product;
                size += it.residual * it.residual * it.scale;
            }
            if size <= enough {
                return;
            }
            let kept = size / previous;
            self.list
                .iter_mut()
                .for_each(|it| it.search = it.residual * it.scale + it.search * kept);
        }
    }

    /// Ends a leapfrog step. A damper that stops its ends in under half a step gets their mean
    /// rate right, but reverses the rest of it at every step. This takes that rest away.
    pub fn suppress_ringing(&self, bodies: &mut Bodies<V>) {
        for damper in &self.list {
            let kept = 2.0 * damper.compliance / damper.ends.mobility();
            if kept < 1.0 {
                let ends = damper.ends.at(|row| bodies.positions[row]);
                let (rate, mean) =
                    (ends.separation_speed(&bodies.velocities), damper.impulse * damper.compliance);
                // Only ever toward zero, so that it adds no energy.
                let wanted = (mean + (rate - mean) * kept).max(rate.min(0.0)).min(rate.max(0.0));
                ends.apply_tension((rate - wanted) / ends.mobility(), &mut bodies.velocities);
            }
        }
    }
}

impl<V: Vector> Forces<V> {
    /// A bound on the angular frequency of any body on springs that hardly damp. `sums` is scratch.
    pub fn fastest_ringing(&self, bodies: &Bodies<V>, sums: &mut Vec<f64>) -> Result<f64> {
        sums.clear();
        for spring in self.springs() {
            let Some(ends) = spring.ends(bodies, |_| V::ZERO) else { continue };
            let squared = spring.stiffness * ends.mobility();
            if spring.damping * ends.mobility() < 0.05 * squared.sqrt() {
                resize(sums, bodies.len(), 0.0)?;
                ends.rows
                    .into_iter()
                    .filter(|&row| !bodies.is_driven(row))
                    .for_each(|row| sums[row] += squared);
            }
        }
        Ok(sums.iter().copied().fold(0.0, f64::max).sqrt())
    }

    /// The greatest rate of decay of any one spring's damping, and the greatest angular frequency.
    pub fn fastest_spring_rates(&self, bodies: &Bodies<V>) -> [f64; 2] {
        self.springs().fold([0.0; 2], |[decay, frequency], spring| {
            let mobility = spring.ends(bodies, |_| V::ZERO).map_or(0.0, |ends| ends.mobility());
            [
                decay.max(spring.damping * mobility),
                frequency.max((spring.stiffness * mobility).sqrt()),
            ]
        })
    }
}
