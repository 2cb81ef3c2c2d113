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
/// How far a trail may stray from its curve, in pixels, and the most lines between two points.
const SMOOTHNESS: f64 = 0.1;
const MAX_PIECES: usize = 48;

/// A body at one time.
pub(super) struct TrailPoint {
    pub id: BodyId,
    pub position: DVec3,
    pub speed: f64,
    /// Its position and its velocity in the view's frame of reference at that time.
    pub local: [DVec3; 2],
    pub paint: Paint,
}

#[derive(Default)]
struct Keyframe {
    time: f64,
    /// The time at which the bodies were drawn, which may lie between steps.
    shown_time: f64,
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
        [time, shown_time]: [f64; 2],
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
        (keyframe.time, keyframe.shown_time) = (time, shown_time);
        keyframe.points.clear();
        reserve(&mut keyframe.points, count)?;
        keyframe.points.extend(points.take(count));
        debug_assert!(self.keyframes.back().is_none_or(|last| last.time <= time));
        self.keyframes.push_back(keyframe);
        Ok(())
    }

    /// `projection` is from the frame of reference. A step that is longer than `max_step` on any
    /// axis is a wrap, and is left out.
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
                    let span = after.shown_time - before.shown_time;
                    draw_arc(projection, [from.local, to.local], span, (width, paint), canvas);
                }
            }
        }
    }
}

/// Draws the path between two positions and velocities that are `span` of time apart, as a cubic
/// Hermite curve. Where the velocities do not explain the step, as at a bounce, it is straight.
#[inline]
fn draw_arc(
    projection: &Projection,
    [[from, leaving], [to, arriving]]: [[DVec3; 2]; 2],
    span: f64,
    (width, paint): (f64, Paint),
    canvas: &mut Canvas,
) {
    let (start, end) = (projection.project(from), projection.project(to));
    let bend = projection.project_vector(arriving - leaving).length() * span;
    // A piece strays from its chord by an eighth of the bend over the square of their number.
    let pieces = ((bend / (8.0 * SMOOTHNESS)).sqrt() as usize).min(MAX_PIECES - 1) + 1;
    if pieces == 1 {
        return canvas.line(start, end, width, paint);
    }
    // For a circular arc that turns by 4·φ, the chord is this, and tangents are longer by tan(φ) / φ.
    let quarter =
        (libm::atan2(leaving.cross(arriving).length(), leaving.dot(arriving)) / 4.0).max(1e-9);
    let stretch = |angle: f64| libm::tan(angle) / angle;
    let chord = (leaving + arriving) * (span / 2.0 * stretch(2.0 * quarter));
    if chord.distance(to - from) > 0.3 * from.distance(to) {
        return canvas.line(start, end, width, paint);
    }
    let [first, last] = [leaving, arriving]
        .map(|velocity| projection.project_vector(velocity) * (span * stretch(quarter)));
    let step = end - start;
    (1..=pieces).fold(start, |before, piece| {
        let t = piece as f64 / pieces as f64;
        let next =
            start + step * t + ((first - step) * (1.0 - t) - (last - step) * t) * (t * (1.0 - t));
        canvas.line(before, next, width, paint);
        next
    });
}
