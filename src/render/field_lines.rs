//! Draws the lines of a field, with arrows.

use super::canvas::Canvas;
use super::frame::Frame;
use super::scene_ref::SceneRef;
use super::scenery::arrow;
use crate::error::{Result, resize};
use crate::fields::{self, FieldLineOptions, Region};
use crate::forces::{Attractor, FieldKind, Force, Halo};
use crate::math::Coords;
use glam::DVec3;

/// CSS pixels from a line's start to its first arrow, and on to each of the next.
const FIRST_ARROW: f64 = 70.0;
const ARROW_SPACING: f64 = 260.0;

/// All that the lines follow from, but for the places of the bodies.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    kind: FieldKind,
    revisions: [u64; 2],
    corners: [DVec3; 2],
}

/// The lines of the last picture. They are traced again only when their field has changed.
#[derive(Default)]
pub(super) struct FieldLines {
    lines: Vec<Vec<DVec3>>,
    setting: Option<Setting>,
    /// Where the bodies that may shape the field were.
    sources: Vec<DVec3>,
    /// A field that was too costly to trace, with the numbers of bodies and of forces then. It is
    /// not tried again at every picture.
    refused: Option<(FieldKind, [usize; 2])>,
}

impl FieldLines {
    #[inline(never)]
    pub fn draw(&mut self, frame: &Frame, canvas: &mut Canvas) {
        let kind = frame.view.field_lines.and_then(|toggle| toggle.setting(|| usual_field(frame)));
        let Some(field) = kind
            .map(|kind| (kind, [frame.scene.count, frame.scene.forces().count()]))
            .filter(|&field| self.refused != Some(field))
        else {
            return;
        };
        match self.update(frame, field.0) {
            Ok(()) => self.lines.iter().for_each(|line| draw_line(frame, line, canvas)),
            Err(_) => *self = Self { refused: Some(field), ..Self::default() },
        }
    }

    fn update(&mut self, frame: &Frame, kind: FieldKind) -> Result<()> {
        let (scene, corners) = (frame.scene, corners(frame));
        let revisions = [scene.revision, scene.forces_revision];
        let setting = Some(Setting { kind, revisions, corners });
        if self.follow_sources(scene, kind)? || self.setting != setting {
            let [min, max] = corners.map(|corner| Coords::from_3d(corner, scene.dimensions));
            let (probe, region) = (scene.world.probe(kind)?, Region::new(min, max));
            self.lines = fields::lines(&probe, &FieldLineOptions::new(), Some(region))?;
            self.setting = setting;
        }
        Ok(())
    }

    /// Notes where the bodies that may shape the field are, and says whether any has moved.
    fn follow_sources(&mut self, scene: &SceneRef, kind: FieldKind) -> Result<bool> {
        let bodies_pull = |force: &Force| match force {
            Force::Gravity(_) => true,
            Force::Attractor(Attractor { body, .. }) | Force::Halo(Halo { body, .. }) => {
                body.is_some()
            }
            _ => false,
        };
        let all_count = kind == FieldKind::Gravity && scene.forces().any(bodies_pull);
        let charges = scene.charges.values().filter(|_| kind == FieldKind::Electric);
        let count = if all_count || charges.is_some() { scene.count } else { 0 };
        resize(&mut self.sources, count, DVec3::ZERO)?;
        let mut has_moved = false;
        for (row, source) in self.sources.iter_mut().enumerate() {
            if charges.is_none_or(|charges| charges[row] != 0.0) {
                let position = scene.world.stepped_position(row);
                has_moved |= std::mem::replace(source, position) != position;
            }
        }
        Ok(has_moved)
    }
}

/// The field that a scene most likely means by `fieldLines: true`.
fn usual_field(frame: &Frame) -> FieldKind {
    let kinds = frame.scene.forces().filter_map(|force| match force {
        Force::Electric(_) => Some(FieldKind::Electric),
        Force::Wire(_) | Force::Magnetic(_) => Some(FieldKind::Magnetic),
        _ => None,
    });
    kinds.min_by_key(|&kind| kind != FieldKind::Electric).unwrap_or(FieldKind::Gravity)
}

/// The box in which lines are traced. It does not follow the camera, or panning would move the
/// lines. It is wide, since lines that leave the picture may come back.
fn corners(frame: &Frame) -> [DVec3; 2] {
    let Frame { scene, fit, .. } = frame;
    let home = scene.view.center.map_or(fit.center, |center| center.to());
    let reach =
        scene.view.width.unwrap_or(4.0 * fit.depth()).max(scene.view.height.unwrap_or(0.0)) * 2.0;
    scene.corners().unwrap_or([home - reach, home + reach])
}

fn draw_line(frame: &Frame, line: &[DVec3], canvas: &mut Canvas) {
    let Frame { projection, style, .. } = frame;
    let mut until_arrow = FIRST_ARROW * style.pixel;
    for pair in line.windows(2) {
        let (from, to) = (projection.project(pair[0]), projection.project(pair[1]));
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
