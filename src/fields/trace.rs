//! Following a field's direction from a point, until the line ends.

use super::probe::Probe;
use crate::error::{Error, Result};
use crate::forces::FieldKind;
use glam::DVec3;

/// The longest step, as a share of the bounds' longest side.
const LONGEST_STEP: f64 = 0.01;
/// The longest step, as a share of the distance to the nearest pole.
const STEP_NEAR_POLE: f64 = 0.1;
/// The cosine of the most that a line may turn in one step.
const LEAST_ALIGNMENT: f64 = 0.996;
/// A line that heads straight for a pole ends on it from this share of the bounds away.
const CAPTURE: f64 = 1e-3;
/// Steps in one direction, after which a line that winds on and on is cut.
const MAX_STEPS: usize = 4_000;
/// Terms of the field's sum that one call may add up: under a second's work.
const MAX_WORK: usize = 100_000_000;

/// Why a line stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Pole,
    Bounds,
    /// It came back to its first point.
    Closed,
    /// The field vanished, or the line was cut.
    Faded,
}

pub(super) struct Line {
    pub points: Vec<DVec3>,
    pub end: End,
}

pub(super) struct Tracer<'a> {
    pub probe: &'a Probe<'a>,
    pub min: DVec3,
    pub max: DVec3,
    /// The bounds' longest side.
    pub size: f64,
    work: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(probe: &'a Probe, min: DVec3, max: DVec3) -> Self {
        Self { probe, min, max, size: (max - min).max_element(), work: 0 }
    }

    pub fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Counts `passes` over the sources against the limit.
    pub fn spend(&mut self, passes: usize) -> Result<()> {
        /// What a pass costs apart from its sources, in terms.
        const OVERHEAD: usize = 8;
        let terms = self.probe.poles.len() + self.probe.standing.len() + OVERHEAD;
        self.work = self.work.saturating_add(passes.saturating_mul(terms));
        if self.work <= MAX_WORK {
            return Ok(());
        }
        Err(Error::limit(
            ": these field lines take too long to trace; ask for fewer, or use fewer bodies",
        ))
    }

    /// The whole line through a point, in the direction of the field.
    pub fn through(&mut self, seed: DVec3) -> Result<Line> {
        let ahead = self.follow(seed, 1.0)?;
        if ahead.end == End::Closed {
            return Ok(ahead);
        }
        let mut points = self.follow(seed, -1.0)?.points;
        points.reverse();
        points.extend(&ahead.points[1..]);
        Ok(Line { points, end: ahead.end })
    }

    /// The line from a point on: along the field if `sense` is 1, and against it if −1.
    pub fn follow(&mut self, seed: DVec3, sense: f64) -> Result<Line> {
        let mut points = vec![seed];
        let (mut point, mut step) = (seed, LONGEST_STEP * self.size);
        for _ in 0..if self.contains(seed) { MAX_STEPS } else { 0 } {
            self.spend(5)?;
            let heading = self.direction(point, sense);
            let nearest = self.probe.nearest(point);
            let capturing = nearest.filter(|&(pole, distance)| {
                let reach = (CAPTURE * self.size).max(0.5 * pole.kernel.softening_squared.sqrt());
                let head_on = heading.dot(pole.position - point) > 0.99 * distance;
                self.probe.kind != FieldKind::Magnetic
                    && pole.strength * sense < 0.0
                    && distance < reach
                    && head_on
            });
            if let Some((pole, _)) = capturing {
                return Ok(self.finish(points, pole.position, End::Pole));
            }
            let clearance = nearest.map_or(self.size, |(_, distance)| distance);
            step = step.min(LONGEST_STEP * self.size).min(STEP_NEAR_POLE * clearance);
            if heading == DVec3::ZERO || step < 1e-7 * clearance.min(self.size) {
                break;
            }
            let Some(next) = self.advance(point, heading, step, sense) else {
                step *= 0.5;
                continue;
            };
            if points.len() > 4 && passes_through(point, next, seed) {
                return Ok(self.finish(points, seed, End::Closed));
            }
            if !self.contains(next) {
                return Ok(self.finish(points, next, End::Bounds));
            }
            points.push(next);
            (point, step) = (next, 1.5 * step);
        }
        Ok(Line { points, end: End::Faded })
    }

    fn direction(&self, point: DVec3, sense: f64) -> DVec3 {
        let field = self.probe.at(point);
        // Scaled first, since the square of a field in odd units may overflow or vanish.
        (field / field.abs().max_element()).normalize_or_zero() * sense
    }

    /// One step of the classical Runge–Kutta method; `None` if the line turns too much in it.
    fn advance(&self, point: DVec3, first: DVec3, step: f64, sense: f64) -> Option<DVec3> {
        let second = self.direction(point + first * (0.5 * step), sense);
        let third = self.direction(point + second * (0.5 * step), sense);
        let fourth = self.direction(point + third * step, sense);
        let smooth =
            [second, third, fourth].iter().all(|later| first.dot(*later) > LEAST_ALIGNMENT);
        smooth.then(|| point + (first + 2.0 * (second + third) + fourth) * (step / 6.0))
    }

    /// Ends a line at `last`, or where it leaves the bounds on the way there.
    fn finish(&self, mut points: Vec<DVec3>, last: DVec3, end: End) -> Line {
        if self.contains(last) {
            points.push(last);
            return Line { points, end };
        }
        let from = points[points.len() - 1];
        let shares = (last.clamp(self.min, self.max) - from) / (last - from);
        let share = shares.to_array().into_iter().fold(1.0, f64::min);
        points.push(from.lerp(last, share).clamp(self.min, self.max));
        Line { points, end: End::Bounds }
    }
}

/// Whether the step from `from` to `to` goes through `point`, within the sag of its chord.
fn passes_through(from: DVec3, to: DVec3, point: DVec3) -> bool {
    let chord = to - from;
    let along = (point - from).dot(chord) / chord.length_squared();
    (0.0..=1.0).contains(&along) && point.distance(from + chord * along) < 0.05 * chord.length()
}
