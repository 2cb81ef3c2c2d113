//! One step's walking: along slopes, and up and down steps, until something is in the way.

use super::Gait;
use super::ground::Ground;
use super::probe::{Hit, Probe};
use glam::DVec2;

/// A stride is taken in legs of the character's size, but in no more than this many.
const MAX_LEGS: usize = 8;
/// The most changes of slope and steps in a stride.
const MAX_TURNS: usize = 16;

pub(super) struct Stride {
    /// Where the character's centre has come to.
    pub center: DVec2,
    /// The last ground that it stood on.
    pub ground: Ground,
    pub is_on_ground: bool,
    /// The length that it has not walked.
    pub left: f64,
    pub obstacle: Option<Hit>,
}

impl Gait {
    /// The farthest that a stride of this `length` takes a character before its last leg.
    pub(super) fn range(&self, length: f64) -> f64 {
        2.0 * length + self.step_height
    }
}

impl Probe<'_> {
    /// Walks from `ground` by a `length` that is below 0 for backward.
    pub fn stride(&self, ground: Ground, length: f64) -> Stride {
        let (gait, start, sign) = (&self.gait, self.body.start.center, length.signum());
        let longest_leg = gait.size.max(length.abs() / MAX_LEGS as f64);
        let mut stride = Stride {
            center: start,
            ground,
            is_on_ground: true,
            left: length.abs(),
            obstacle: None,
        };
        for _ in 0..MAX_LEGS + MAX_TURNS {
            if stride.left <= 0.0 || stride.center.distance(start) > gait.range(length.abs()) {
                break;
            }
            let (direction, leg) =
                (gait.along(stride.ground.normal) * sign, stride.left.min(longest_leg));
            let hit = self.first_in_way(stride.center, direction, leg);
            let walked = hit.map_or(leg, |hit| hit.distance);
            stride.center += direction * walked;
            stride.left -= walked;
            let slope =
                hit.filter(|hit| gait.is_walkable(hit.normal)).and_then(|hit| self.as_ground(hit));
            if let Some(slope) = slope.filter(|slope| !slope.is_edge) {
                (stride.ground, stride.is_on_ground) = (slope, true);
                continue;
            }
            // A round character also rises as it goes round a corner.
            let rise =
                gait.step_height + slope.map_or(0.0, |edge| leg * gait.gradient(edge.hit.normal));
            if hit.is_some() && self.step_up(&mut stride, rise, gait.forward * sign, leg - walked) {
                continue;
            }
            let below = self.ground_after(&stride.ground, stride.center, walked);
            stride.is_on_ground = below.is_some();
            if let Some(below) = below {
                (stride.center, stride.ground) =
                    (stride.center - gait.up * below.hit.distance, below);
            }
            if hit.is_some() {
                stride.obstacle = hit;
                break;
            }
        }
        stride
    }

    /// Of the faces that are met at once it takes the steepest, since the others lie under that.
    fn first_in_way(&self, center: DVec2, direction: DVec2, length: f64) -> Option<Hit> {
        let distance = self.cast(center, direction, length)?.distance;
        let hits = self.hits(center, direction, distance + self.gait.tolerance());
        let height = |hit: &Hit| hit.normal.dot(self.gait.up);
        let steepest = hits.reduce(|a, b| if height(&b) < height(&a) { b } else { a })?;
        Some(Hit { distance, ..steepest })
    }

    /// Goes up by `rise`, `ahead` and down, if that ends on ground that is at most a step higher.
    fn step_up(&self, stride: &mut Stride, rise: f64, ahead: DVec2, length: f64) -> bool {
        let (gait, from) = (&self.gait, stride.ground);
        // With less of it over the step, the step would not be in its way down.
        let least = 2.0 * gait.depth();
        let spare = gait.depth() + least * gait.max_gradient().min(2.0);
        let rise = self.room(stride.center, gait.up, rise + spare);
        let above = stride.center + gait.up * rise;
        let room = self.room(above, ahead, length.max(least));
        for length in [room, least].into_iter().filter(|_| room >= least) {
            let over = above + ahead * length;
            let reach = rise + gait.step_height + length * gait.max_gradient();
            let Some(ground) = self.ground_below(over, reach) else { continue };
            let center = over - gait.up * ground.hit.distance;
            // A round character is not yet as high as the edge that it has got on to.
            let climb = if ground.hit.is_round {
                ground.hit.point - from.hit.point
            } else {
                center - stride.center
            };
            if climb.dot(from.normal)
                <= (gait.step_height + gait.tolerance()) * from.normal.dot(gait.up)
            {
                stride.center = center;
                (stride.ground, stride.is_on_ground) = (ground, true);
                stride.left = (stride.left - length).max(0.0);
                return true;
            }
        }
        false
    }
}
