//! The time of impact of two shapes that move and turn.

use super::distance::{Separation, separation};
use super::{Convex, Pose};
use glam::DVec2;

/// Enough for a ray that grazes a circle, which converges most slowly.
const MAX_ADVANCES: usize = 48;

/// A shape that moves and turns steadily, from time 0 to time 1.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    pub shape: &'a Convex,
    pub start: Pose,
    pub travel: DVec2,
    /// In radians, about the shape's origin.
    pub turn: f64,
}

impl<'a> Sweep<'a> {
    /// A shape that does not turn.
    pub fn straight(shape: &'a Convex, start: Pose, travel: DVec2) -> Self {
        Self { shape, start, travel, turn: 0.0 }
    }

    pub fn pose(&self, time: f64) -> Pose {
        let moved = Pose::new(self.start.position + self.travel * time, self.turn * time);
        Pose { rotation: self.start.rotate(moved.rotation), ..moved }
    }

    /// The farthest that turning moves any point of the core.
    fn arc(&self) -> f64 {
        if self.turn == 0.0 { 0.0 } else { self.turn.abs() * self.shape.reach() }
    }
}

/// The moment when two shapes meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub time: f64,
    /// In the world's frame.
    pub separation: Separation,
}

/// The first time at which the shapes are within `distance`, and at least half of that apart
/// unless they start nearer.
///
/// This is conservative advancement (Mirtich 1996): the gap cannot close faster than the shapes
/// approach along its normal plus the speed of their turning, so that much time is safe to skip.
/// If it does not converge, it answers with a time before which they certainly do not meet.
pub(crate) fn time_of_impact(a: &Sweep, b: &Sweep, distance: f64) -> Option<Hit> {
    let (approach, arcs) = (a.travel - b.travel, a.arc() + b.arc());
    let (mut time, mut advances) = (0.0, 0);
    loop {
        let pose = a.pose(time);
        let local = separation(a.shape, b.shape, pose.relative(b.pose(time)));
        let normal = pose.rotate(local.normal);
        if local.distance <= distance || advances == MAX_ADVANCES {
            let separation = Separation { normal, point: pose.transform(local.point), ..local };
            return Some(Hit { time, separation });
        }
        let (left, speed) = (local.distance - 0.5 * distance, approach.dot(normal) + arcs);
        if left > speed * (1.0 - time) {
            return None;
        }
        time += left / speed;
        advances += 1;
    }
}

/// How far the second list of parts goes along `travel` until it meets the first, and their gap
/// then. A part that has an inside must go on to sink in by `graze`.
pub(crate) fn cast_parts(
    [still, moving]: [&[Convex]; 2],
    poses: [Pose; 2],
    travel: DVec2,
    tolerance: f64,
    graze: f64,
) -> Option<(f64, Separation)> {
    let (direction, length) = travel.normalize_and_length();
    let mut first: Option<(f64, Separation)> = None;
    for part in moving {
        let skin = graze.min(0.5 * part.inner_radius());
        let shrunk = Convex { radius: part.radius - skin, ..part.clone() };
        let sweep = Sweep::straight(&shrunk, poses[1], travel);
        for obstacle in still {
            let obstacle = Sweep::straight(obstacle, poses[0], DVec2::ZERO);
            let Some(Hit { time, separation: gap }) = time_of_impact(&obstacle, &sweep, tolerance)
            else {
                continue;
            };
            let closing = -gap.normal.dot(direction);
            let rest = ((gap.distance - skin) / closing).clamp(-1e-6 * length, 1e-6 * length);
            let distance = (time * length + rest).max(0.0);
            if closing * length > graze && first.is_none_or(|(nearest, _)| distance < nearest) {
                first = Some((distance, gap));
            }
        }
    }
    first
}
