//! Draws arrows of velocity and acceleration, and free-body diagrams.

use super::text::Callout;
use crate::error::Result;
use crate::render::canvas::{Canvas, Paint};
use crate::render::frame::Frame;
use crate::render::world::{Push, Source};
use crate::simulation::ArrowKind;
use glam::{DVec2, DVec3};

/// Only the first so many bodies that can move have arrows.
const MAX_BODIES: usize = 200;
/// The length of a typical arrow, and of the longest, as shares of the picture's shorter side.
const TYPICAL: f64 = 0.17;
const LONGEST: f64 = 0.6;

#[derive(Default)]
pub(super) struct Arrows {
    /// The typical speed, acceleration and force. Each is set once, when there first is one.
    typical: [Option<f64>; 3],
    /// The names of the forces, and where their arrows end.
    pub tips: Vec<Callout>,
}

impl Arrows {
    pub fn draw(&mut self, frame: &Frame, canvas: &mut Canvas) -> Result<()> {
        let Frame { scene, style, .. } = frame;
        self.tips.clear();
        let kinds = frame.view.arrows.as_deref().unwrap_or_default();
        let is_free = |row: usize| !scene.fixed.get(row) && scene.seeks.get(row).is_none();
        let movable = frame.rows.iter().cloned().flatten().filter(|&row| !scene.fixed.get(row));
        let rows: Vec<usize> =
            movable.take(if kinds.is_empty() { 0 } else { MAX_BODIES }).collect();
        let free: Vec<usize> = rows.iter().copied().filter(|&row| is_free(row)).collect();
        let needs_pushes =
            self.typical[0].is_none() || kinds.iter().any(|&kind| kind != ArrowKind::Velocity);
        let pushes =
            if needs_pushes && !free.is_empty() { scene.world.pushes(&free)? } else { Vec::new() };
        self.calibrate(frame, &rows, &pushes);

        let [speed, acceleration, force] =
            self.typical.map(|typical| typical.unwrap_or(f64::INFINITY));
        for push in pushes.iter().filter(|_| kinds.contains(&ArrowKind::Forces)) {
            let (paint, name) = match push.source {
                Source::Force(force) => (style.arrows[2], force.name()),
                Source::Thrust => (style.arrows[2], Some("thrust")),
                Source::Contact => (style.arrows[3], None),
            };
            let tip = draw_arrow(
                frame,
                push.row,
                push.acceleration * (scene.masses[push.row] / force),
                paint,
                canvas,
            );
            let toward = frame.projection.project_vector(push.acceleration);
            self.tips.extend(name.zip(tip).map(|(name, place)| Callout {
                name: name.into(),
                place,
                toward,
            }));
        }
        if kinds.contains(&ArrowKind::Acceleration) {
            let mut sums = vec![DVec3::ZERO; rows.len()];
            for push in &pushes {
                sums[rows.partition_point(|&row| row < push.row)] += push.acceleration;
            }
            for (&row, sum) in rows.iter().zip(sums) {
                draw_arrow(frame, row, sum / acceleration, style.arrows[1], canvas);
            }
        }
        for &row in rows.iter().filter(|_| kinds.contains(&ArrowKind::Velocity)) {
            draw_arrow(frame, row, scene.world.velocity(row) / speed, style.arrows[0], canvas);
        }
        Ok(())
    }

    /// A scene that starts at rest is given the speed of a fall across the picture, and one with no
    /// forces the acceleration that would stop a body in that length. Contacts come and go, and are
    /// not gone by.
    fn calibrate(&mut self, frame: &Frame, rows: &[usize], pushes: &[Push]) {
        let Frame { scene, projection, .. } = frame;
        let length = projection.middle.min_element() / projection.scale;
        let greatest = |values: &mut dyn Iterator<Item = f64>| values.fold(0.0, f64::max);
        let steady = pushes.iter().filter(|push| !matches!(push.source, Source::Contact));
        let speed = greatest(&mut rows.iter().map(|&row| scene.world.velocity(row).length()));
        let acceleration = greatest(&mut steady.clone().map(|push| push.acceleration.length()));
        let force =
            greatest(&mut steady.map(|push| push.acceleration.length() * scene.masses[push.row]));
        let mass = greatest(&mut rows.iter().map(|&row| scene.masses[row]));
        let stopping = speed * speed / length;
        let guesses = match acceleration > 0.0 {
            true => [speed.max((acceleration * length).sqrt()), acceleration, force],
            false => [speed, stopping, mass * stopping],
        };
        for (typical, guess) in self.typical.iter_mut().zip(guesses) {
            *typical = typical.or(guess.is_normal().then_some(guess));
        }
    }
}

/// Draws an arrow from a body's centre, for a vector in units of the typical one. Returns its tip,
/// unless it is too short to draw.
fn draw_arrow(
    frame: &Frame,
    row: usize,
    vector: DVec3,
    paint: Paint,
    canvas: &mut Canvas,
) -> Option<DVec2> {
    let (projection, pixel, side) =
        (frame.projection, frame.style.pixel, canvas.size().min_element());
    let arrow = (projection.project_vector(vector) / projection.scale * (TYPICAL * side))
        .clamp_length_max(LONGEST * side);
    let length = Some(arrow.length()).filter(|&length| length >= 2.0 * pixel)?;
    let tail = projection.project(frame.scene.world.position(row));
    let head = arrow * (10.0 * pixel / length).min(0.7);
    let neck = tail + arrow - head;
    canvas.line(tail, neck + head * 0.2, 2.0 * pixel, paint);
    canvas.polygon(&[tail + arrow, neck + head.perp() * 0.45, neck - head.perp() * 0.45], paint);
    Some(tail + arrow)
}
