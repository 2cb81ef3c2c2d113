//! The recent paths of bodies. The renderer keeps them, so that the simulation has no need to.

use super::camera::Lens;
use super::canvas::{Canvas, Paint};
use crate::bodies::BodyId;
use crate::error::{Result, reserve};
use glam::DVec3;
use std::collections::VecDeque;

/// Only the first so many bodies leave trails.
pub(super) const MAX_TRAILS: usize = 2_000;
/// Points in all the trails together, and in one.
const MAX_MARKS: usize = 60_000;
const MAX_MOMENTS: usize = 1_500;

/// A body at one moment.
pub(super) struct Mark {
    pub id: BodyId,
    pub position: DVec3,
    pub speed: f64,
    pub paint: Paint,
}

#[derive(Default)]
struct Moment {
    time: f64,
    marks: Vec<Mark>,
}

/// Moments from the oldest to the present.
#[derive(Default)]
pub(super) struct Trails {
    moments: VecDeque<Moment>,
    duration: f64,
}

impl Trails {
    pub fn clear(&mut self) {
        self.moments.clear();
    }

    /// Notes where `count` bodies are now, and forgets what is older than `duration`.
    #[inline(never)]
    pub fn record(
        &mut self,
        time: f64,
        duration: f64,
        count: usize,
        marks: &mut dyn Iterator<Item = Mark>,
    ) -> Result<()> {
        if self.moments.back().is_some_and(|last| last.time > time) {
            self.clear();
        }
        self.duration = duration;
        let (len, most) = (self.moments.len(), (MAX_MARKS / count.max(1)).min(MAX_MOMENTS));
        let since = |back: usize| len.checked_sub(back).map(|index| self.moments[index].time);
        // The newest moment follows the bodies until it is far enough from the one before.
        let is_early = since(1) == Some(time)
            || since(1)
                .zip(since(2))
                .is_some_and(|(last, before)| last - before < duration / most as f64);
        let mut spare = if is_early { self.moments.pop_back() } else { None };
        while self.moments.len() > most
            || self.moments.get(1).is_some_and(|next| next.time < time - duration)
        {
            spare = self.moments.pop_front();
        }
        let mut moment = spare.unwrap_or_default();
        moment.time = time;
        moment.marks.clear();
        reserve(&mut moment.marks, count)?;
        moment.marks.extend(marks.take(count));
        self.moments.push_back(moment);
        Ok(())
    }

    /// A step that is longer than `leap` on any axis is a wrap, and is left out.
    #[inline(never)]
    pub fn draw(&self, lens: &Lens, width: f64, leap: DVec3, canvas: &mut Canvas) {
        let Some(now) = self.moments.back().map(|moment| moment.time) else { return };
        for (before, after) in self.moments.iter().zip(self.moments.iter().skip(1)) {
            let freshness = (1.0 - (now - after.time) / self.duration).max(0.0);
            for (from, to) in before.marks.iter().zip(&after.marks) {
                let step = to.position - from.position;
                // No body outruns its speed by this much, unless it was put there.
                let reach = 8.0 * from.speed.max(to.speed) * (after.time - before.time);
                if from.id == to.id
                    && step.length_squared() <= reach * reach
                    && step.abs().cmple(leap).all()
                {
                    let paint = to.paint.faded(0.75 * freshness);
                    canvas.line(
                        lens.project(from.position),
                        lens.project(to.position),
                        width,
                        paint,
                    );
                }
            }
        }
    }
}
