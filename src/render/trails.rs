//! The recent paths of bodies. The renderer keeps them, so that the simulation has no need to.

use super::camera::Projection;
use super::canvas::{Canvas, Paint};
use crate::bodies::BodyId;
use crate::error::{Result, reserve};
use glam::DVec3;
use std::collections::VecDeque;

/// Only the first so many bodies leave trails.
pub(super) const MAX_TRAILS: usize = 2_000;
/// Points in all the trails together, and in one.
const MAX_POINTS: usize = 60_000;
const MAX_KEYFRAMES: usize = 1_500;

/// A body at one time.
pub(super) struct TrailPoint {
    pub id: BodyId,
    pub position: DVec3,
    pub speed: f64,
    pub paint: Paint,
}

#[derive(Default)]
struct Keyframe {
    time: f64,
    points: Vec<TrailPoint>,
}

/// Keyframes from the oldest to the present.
#[derive(Default)]
pub(super) struct Trails {
    keyframes: VecDeque<Keyframe>,
    duration: f64,
}

impl Trails {
    pub fn clear(&mut self) {
        self.keyframes.clear();
    }

    /// Notes where `count` bodies are now, and forgets what is older than `duration`.
    #[inline(never)]
    pub fn record(
        &mut self,
        time: f64,
        duration: f64,
        count: usize,
        points: &mut dyn Iterator<Item = TrailPoint>,
    ) -> Result<()> {
        if self.keyframes.back().is_some_and(|last| last.time > time) {
            self.clear();
        }
        self.duration = duration;
        let (len, most) = (self.keyframes.len(), (MAX_POINTS / count.max(1)).min(MAX_KEYFRAMES));
        let since = |back: usize| len.checked_sub(back).map(|index| self.keyframes[index].time);
        // The newest keyframe follows the bodies until it is far enough from the one before.
        let is_early = since(1) == Some(time)
            || since(1)
                .zip(since(2))
                .is_some_and(|(last, before)| last - before < duration / most as f64);
        let mut spare = if is_early { self.keyframes.pop_back() } else { None };
        while self.keyframes.len() > most
            || self.keyframes.get(1).is_some_and(|next| next.time < time - duration)
        {
            spare = self.keyframes.pop_front();
        }
        let mut keyframe = spare.unwrap_or_default();
        keyframe.time = time;
        keyframe.points.clear();
        reserve(&mut keyframe.points, count)?;
        keyframe.points.extend(points.take(count));
        debug_assert!(self.keyframes.back().is_none_or(|last| last.time <= time));
        self.keyframes.push_back(keyframe);
        Ok(())
    }

    /// A step that is longer than `max_step` on any axis is a wrap, and is left out.
    #[inline(never)]
    pub fn draw(&self, projection: &Projection, width: f64, max_step: DVec3, canvas: &mut Canvas) {
        let Some(now) = self.keyframes.back().map(|keyframe| keyframe.time) else { return };
        for (before, after) in self.keyframes.iter().zip(self.keyframes.iter().skip(1)) {
            let freshness = (1.0 - (now - after.time) / self.duration).max(0.0);
            for (from, to) in before.points.iter().zip(&after.points) {
                let step = to.position - from.position;
                // No body outruns its speed by this much, unless it was put there.
                let reach = 8.0 * from.speed.max(to.speed) * (after.time - before.time);
                if from.id == to.id
                    && step.length_squared() <= reach * reach
                    && step.abs().cmple(max_step).all()
                {
                    let paint = to.paint.faded(0.75 * freshness);
                    canvas.line(
                        projection.project(from.position),
                        projection.project(to.position),
                        width,
                        paint,
                    );
                }
            }
        }
    }
}
