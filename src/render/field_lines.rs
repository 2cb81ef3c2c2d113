//! Draws the lines of a field, with arrows.

use super::Stage;
use super::canvas::Canvas;
use super::scenery::arrow;
use crate::error::Result;
use crate::fields::{self, FieldLineOptions, Region};
use crate::forces::{FieldKind, Force};
use crate::math::Coords;
use glam::DVec3;

/// CSS pixels from a line's start to its first arrow, and on to each of the next.
const FIRST_ARROW: f64 = 70.0;
const ARROW_SPACING: f64 = 260.0;

#[derive(Default)]
pub(super) struct FieldLines {
    /// A field that was too costly to trace, with the number of bodies then. It is not tried
    /// again at every picture.
    refused: Option<(FieldKind, usize)>,
}

impl FieldLines {
    pub fn draw(&mut self, stage: &Stage, canvas: &mut Canvas) {
        let kind = stage.view.field_lines.and_then(|toggle| toggle.setting(|| usual_field(stage)));
        let Some(field) = kind
            .map(|kind| (kind, stage.subject.count))
            .filter(|&field| self.refused != Some(field))
        else {
            return;
        };
        match trace(stage, field.0) {
            Ok(lines) => lines.iter().for_each(|line| draw_line(stage, line, canvas)),
            Err(_) => self.refused = Some(field),
        }
    }
}

/// The field that a scene most likely means by `fieldLines: true`.
fn usual_field(stage: &Stage) -> FieldKind {
    let kinds = stage.subject.forces().filter_map(|force| match force {
        Force::Electric(_) => Some(FieldKind::Electric),
        Force::Wire(_) | Force::Magnetic(_) => Some(FieldKind::Magnetic),
        _ => None,
    });
    kinds.min_by_key(|&kind| kind != FieldKind::Electric).unwrap_or(FieldKind::Gravity)
}

fn trace(stage: &Stage, kind: FieldKind) -> Result<Vec<Vec<DVec3>>> {
    let Stage { subject, fit, .. } = stage;
    // The box does not follow the camera, or panning would move the lines. It is wide, since
    // lines that leave the picture may come back.
    let home = subject.view.center.map_or(fit.center, |center| center.to());
    let reach =
        subject.view.width.unwrap_or(4.0 * fit.depth()).max(subject.view.height.unwrap_or(0.0))
            * 2.0;
    let corners = subject.corners().unwrap_or([home - reach, home + reach]);
    let [min, max] = corners.map(|corner| Coords::from_3d(corner, subject.dimensions));
    fields::lines(
        &subject.places.probe(kind)?,
        &FieldLineOptions::new(),
        Some(Region::new(min, max)),
    )
}

fn draw_line(stage: &Stage, line: &[DVec3], canvas: &mut Canvas) {
    let Stage { lens, style, .. } = stage;
    let mut until_arrow = FIRST_ARROW * style.pixel;
    for pair in line.windows(2) {
        let (from, to) = (lens.project(pair[0]), lens.project(pair[1]));
        canvas.line(from, to, style.pixel, style.field.faded(0.6));
        let length = from.distance(to);
        if until_arrow < length {
            arrow(
                from.lerp(to, until_arrow / length),
                to - from,
                5.0 * style.pixel,
                style.field,
                canvas,
            );
            until_arrow += ARROW_SPACING * style.pixel;
        }
        until_arrow = (until_arrow - length).max(0.0);
    }
}
