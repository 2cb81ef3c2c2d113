//! Solves an island that is too large for the sweeps to finish, as stiff, damped springs.
//!
//! Its loads then stay tied to its overlaps, and what one step leaves unfinished the next carries
//! on. The sweeps can hold up springs only of a stiffness in proportion to their number, but
//! stiffness also goes as 1/dt², so the step is cut into parts (Macklin et al., "Small steps in
//! physics simulation", 2019). A stiff pile comes to rest far sooner than a soft one, which creeps.

use super::solver::Problem;
use crate::collision::lanes::positive_part;
use crate::collision::mover::Mover;
use crate::error::{Result, resize};
use crate::math::Vector;
use crate::math::lanes::lesser;

/// The parts of a step.
pub(super) const PARTS: usize = 4;
/// Sweeps in each part, in a scene with many contacts.
pub(super) const SWEEPS: usize = 4;
/// The stiffness of a spring for each sweep, in reduced masses over the square of a part's time.
/// It is a little less than the sweeps give, and the difference damps the pile's ringing.
const STIFFNESS: f64 = 2.2;
/// How far past its own answer each push is moved, in all sweeps but the last.
const OVER_RELAXATION: f64 = 1.5;
/// The share of its overlap that a spring with no load undoes in one part.
const RECOVERY: f64 = 0.05;
/// The fastest that a spring opens, as a share of what a step's forces add to a velocity.
const OPENING: f64 = 0.25;

/// How far a spring's target gives way for each unit of push, with so many sweeps in a part.
pub(super) fn softness(sweeps: usize) -> f64 {
    RECOVERY / (STIFFNESS * sweeps as f64)
}

/// The bodies of an island, and how to solve it.
pub(super) struct Island<'a, V> {
    pub movers: &'a [Mover<V>],
    /// The slots of its movable bodies.
    pub members: &'a [u32],
    /// The slots of the fixed bodies that it touches.
    pub anchors: &'a [u32],
    pub dt: f64,
    /// The most that the step's forces add to a velocity.
    pub kick: f64,
    pub sweeps: usize,
    /// A change of speed that is too small to matter.
    pub tolerance: f64,
}

#[derive(Default)]
pub(super) struct Springs<V> {
    /// By row, its gap at the start of the step.
    pub gaps: Vec<f64>,
    /// By slot, how far the body has moved in the step.
    pub shifts: Vec<V>,
    /// By member, its velocity before the present part.
    earlier: Vec<V>,
}

impl<V: Vector> Springs<V> {
    /// Takes the motions from the ends of the free flights to the ends of the true ones. The
    /// pushes are those of one part.
    #[inline(never)]
    pub fn solve(&mut self, mut problem: Problem<V>, island: &Island<V>) -> Result<()> {
        let time = island.dt / PARTS as f64;
        resize(&mut self.shifts, island.movers.len(), V::ZERO)?;
        resize(&mut self.earlier, island.members.len(), V::ZERO)?;
        for (&slot, earlier) in island.members.iter().zip(&mut self.earlier) {
            let (kick, motion) =
                (island.movers[slot as usize].kick, &mut problem.motions[slot as usize]);
            *earlier = *motion - kick;
            *motion = *earlier + kick * (1.0 / PARTS as f64);
            self.shifts[slot as usize] = V::ZERO;
        }
        problem.add_guess(1.0);
        for part in 0..PARTS {
            for &slot in island.anchors {
                self.shifts[slot as usize] = problem.motions[slot as usize] * (time * part as f64);
            }
            self.aim(&mut problem, time, OPENING * island.kick);
            for sweep in 1..=island.sweeps {
                let eagerness = if sweep < island.sweeps { OVER_RELAXATION } else { 1.0 };
                if problem.sweep(eagerness) <= island.tolerance {
                    break;
                }
            }
            // The next part starts from the same forces and pushes, and so from the same change.
            let again = if part + 1 < PARTS { 1.0 } else { 0.0 };
            for (&slot, earlier) in island.members.iter().zip(&mut self.earlier) {
                let motion = problem.motions[slot as usize];
                self.shifts[slot as usize] += motion * time;
                problem.motions[slot as usize] +=
                    (motion - std::mem::replace(earlier, motion)) * again;
            }
        }
        Ok(())
    }

    /// Sets each row's target for the next `time`: an open gap may close, and a spring pushes back.
    #[inline(never)]
    fn aim(&self, problem: &mut Problem<V>, time: f64, opening: f64) {
        let per_time = 1.0 / time;
        for (row, gap) in problem.rows.iter_mut().zip(&self.gaps) {
            let shift = self.shifts[row.b as usize] - self.shifts[row.a as usize];
            let speed = (gap + shift.dot(row.normal)) * per_time;
            let (open, most) = (positive_part(speed), row.softness * row.push + opening);
            let back =
                if row.softness > 0.0 { lesser(RECOVERY * (open - speed), most) } else { 0.0 };
            row.target = back - open;
        }
    }
}
