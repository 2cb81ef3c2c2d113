//! Solves an island that is too large for the iterations to converge, with soft contacts:
//! stiff, damped springs.
//!
//! Its impulses then stay tied to its overlaps, and what one step leaves unfinished the next carries
//! on. The iterations can support springs only of a stiffness in proportion to their number, but
//! stiffness also goes as 1/dt², so the step is cut into substeps (Macklin et al., "Small steps in
//! physics simulation", 2019). A stiff pile comes to rest far sooner than a soft one, which creeps.

use super::constraints::Constraints;
use crate::collision::swept_body::SweptBody;
use crate::error::{Result, resize};
use crate::geometry::lanes::positive_part;
use crate::math::Vector;
use crate::math::lanes::lesser;

/// The substeps of a step.
pub(super) const SUBSTEPS: usize = 4;
/// Iterations in each substep of the largest islands.
pub(super) const ITERATIONS: usize = 4;
/// The stiffness of a spring for each iteration, in reduced masses over the square of a substep's time.
/// It is a little less than the iterations give, and the difference damps the pile's ringing.
const STIFFNESS: f64 = 2.2;
/// How far past its own answer each impulse is moved, in all iterations but the last.
const OVER_RELAXATION: f64 = 1.5;
/// The share of its overlap that a spring with no load undoes in one substep.
const RECOVERY: f64 = 0.05;
/// The fastest that a spring opens, as a share of what a step's forces add to a velocity.
const OPENING: f64 = 0.25;

/// How far a spring's target gives way for each unit of impulse, with so many iterations in a substep.
pub(super) fn compliance(iterations: usize) -> f64 {
    RECOVERY / (STIFFNESS * iterations as f64)
}

/// The bodies of an island, and how to solve it.
pub(super) struct SoftIsland<'a, V> {
    pub paths: &'a [SweptBody<V>],
    /// The slots of its movable bodies.
    pub members: &'a [u32],
    /// The slots of the fixed bodies that it touches.
    pub fixed: &'a [u32],
    pub dt: f64,
    /// The most that the step's forces add to a velocity.
    pub kick: f64,
    pub iterations: usize,
    /// A change of speed that is too small to matter.
    pub tolerance: f64,
}

#[derive(Default)]
pub(super) struct SoftSolver<V> {
    /// By constraint, its gap at the start of the step.
    pub gaps: Vec<f64>,
    /// By slot, how far the body has moved in the step.
    pub shifts: Vec<V>,
    /// By member, its velocity before the present substep.
    earlier: Vec<V>,
}

impl<V: Vector> SoftSolver<V> {
    /// Takes the motions from the ends of the free flights to the ends of the true ones. The
    /// impulses are those of one substep.
    #[inline(never)]
    pub fn solve(&mut self, mut constraints: Constraints<V>, island: &SoftIsland<V>) -> Result<()> {
        let time = island.dt / SUBSTEPS as f64;
        resize(&mut self.shifts, island.paths.len(), V::ZERO)?;
        resize(&mut self.earlier, island.members.len(), V::ZERO)?;
        for (&slot, earlier) in island.members.iter().zip(&mut self.earlier) {
            let (kick, motion) =
                (island.paths[slot as usize].kick, &mut constraints.motions[slot as usize]);
            *earlier = *motion - kick;
            *motion = *earlier + kick * (1.0 / SUBSTEPS as f64);
            self.shifts[slot as usize] = V::ZERO;
        }
        constraints.apply_impulses(1.0);
        for substep in 0..SUBSTEPS {
            for &slot in island.fixed {
                self.shifts[slot as usize] =
                    constraints.motions[slot as usize] * (time * substep as f64);
            }
            self.set_targets(&mut constraints, time, OPENING * island.kick);
            for iteration in 1..=island.iterations {
                let omega = if iteration < island.iterations { OVER_RELAXATION } else { 1.0 };
                if constraints.iterate(omega) <= island.tolerance {
                    break;
                }
            }
            // The next substep starts from the same forces and impulses, and so from the same change.
            let again = if substep + 1 < SUBSTEPS { 1.0 } else { 0.0 };
            for (&slot, earlier) in island.members.iter().zip(&mut self.earlier) {
                let motion = constraints.motions[slot as usize];
                self.shifts[slot as usize] += motion * time;
                constraints.motions[slot as usize] +=
                    (motion - std::mem::replace(earlier, motion)) * again;
            }
        }
        Ok(())
    }

    /// Sets the targets for the next `time`: an open gap may close, and a spring pushes back.
    #[inline(never)]
    fn set_targets(&self, constraints: &mut Constraints<V>, time: f64, opening: f64) {
        let per_time = 1.0 / time;
        for (constraint, gap) in constraints.normals.iter_mut().zip(&self.gaps) {
            let shift = self.shifts[constraint.b as usize] - self.shifts[constraint.a as usize];
            let speed = (gap + shift.dot(constraint.normal)) * per_time;
            let (open, most) =
                (positive_part(speed), constraint.compliance * constraint.impulse + opening);
            let back = if constraint.compliance > 0.0 {
                lesser(RECOVERY * (open - speed), most)
            } else {
                0.0
            };
            constraint.target = back - open;
        }
    }
}
