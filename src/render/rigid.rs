//! Draws what only a rigid scene has: turned shapes, and joints.

use super::canvas::{Canvas, Paint};
use super::frame::Frame;
use super::scenery::coil;
use crate::bodies::figure::{Convex, Pose};
use crate::geometry::planar::separation;
use crate::rigid::{JointKind, JointState, Store};
use glam::{DMat2, DVec2};

/// With more joints than this, the marks of hinges would hide the bodies, and only rods are drawn.
const MAX_MARKED_JOINTS: usize = 500;
/// The radius of a hinge's mark is at most this share of its body's length.
const MARK_SHARE: f64 = 0.08;
/// How much darker than a body its edge is, so that bodies in a pile can be told apart.
const EDGE_SHADE: f64 = 0.45;

/// Draws a shape whose origin falls at `center`. The columns of `axes` are its own on the screen.
#[inline(never)]
pub(super) fn draw_parts(
    frame: &Frame,
    parts: &[Convex],
    (center, axes): (DVec2, DMat2),
    paint: Paint,
    canvas: &mut Canvas,
) {
    let (pixel, scale) = (frame.style.pixel, frame.projection.scale);
    let edge = paint.toward(Paint::new(frame.style.background), EDGE_SHADE);
    for part in parts {
        let on_screen = |point: DVec2| center + axes * point;
        let is_piece = parts.len() > 1 && part.is_polygon();
        if (part.inner_radius() * scale < pixel && !is_piece) || !axes.determinant().is_normal() {
            let width = (2.0 * part.inner_radius() * scale).max(if part.is_polygon() {
                pixel
            } else {
                2.0 * pixel
            });
            for [from, to] in (0..part.vertices.len()).map(|face| part.face(face).map(on_screen)) {
                canvas.line(from, to, width, paint);
            }
            if part.reach() * scale < pixel || part.is_circle() {
                canvas.disc(on_screen(part.middle()), pixel, paint);
            }
            continue;
        }
        let corners = part.vertices.iter().map(|vertex| on_screen(vertex.point));
        let (min, max) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let (columns, rows) =
            canvas.clip(min - part.radius * scale - 1.0, max + part.radius * scale + 1.0);
        let inverse = axes.inverse();
        for y in rows {
            for x in columns.clone() {
                let point = inverse * (DVec2::new(x as f64, y as f64) + 0.5 - center);
                let depth = -signed_distance(part, point) * scale;
                if depth <= -1.0 {
                    continue;
                }
                // Several parts are drawn half a pixel larger, which closes the seams between them.
                let (paint, coverage) = match parts.len() {
                    1 if depth < pixel + 0.5 => {
                        (paint.toward(edge, (pixel + 0.5 - depth).min(1.0)), depth + 0.5)
                    }
                    _ => (paint, depth + 1.0),
                };
                paint.cover(&mut canvas.row(y)[x], coverage.clamp(0.0, 1.0));
            }
        }
    }
}

/// Outside a polygon's corners it falls short of the true distance, which keeps them sharp.
#[inline]
fn signed_distance(part: &Convex, point: DVec2) -> f64 {
    if !part.is_polygon() {
        return separation(part, Convex::POINT, Pose::at(point)).distance;
    }
    part.vertices
        .iter()
        .map(|vertex| vertex.normal.dot(point - vertex.point))
        .fold(f64::MIN, f64::max)
}

/// Draws a spoke on a circle, if there is room, so that it is seen to roll.
pub(super) fn draw_spoke(
    frame: &Frame,
    center: DVec2,
    spoke: DVec2,
    paint: Paint,
    canvas: &mut Canvas,
) {
    if spoke.length() >= 4.0 * frame.style.pixel {
        let paint = paint.toward(Paint::new(frame.style.background), 0.7);
        canvas.line(center, center + spoke, 1.5 * frame.style.pixel, paint);
    }
}

#[inline(never)]
pub(super) fn joints(frame: &Frame, canvas: &mut Canvas) {
    let Some((world, store)) = frame.scene.rigid else { return };
    let are_marked = world.joints.living(store).nth(MAX_MARKED_JOINTS).is_none();
    world
        .joints
        .living(store)
        .for_each(|joint| draw_joint(frame, joint, store, are_marked, canvas));
}

fn draw_joint(
    frame: &Frame,
    joint: &JointState,
    store: &Store,
    is_marked: bool,
    canvas: &mut Canvas,
) {
    let Frame { scene, projection, style, .. } = frame;
    let (pixel, paint, rows) = (style.pixel, style.field, joint.rows(store));
    let poses = rows.map(|row| {
        row.map_or(Pose::IDENTITY, |row| {
            Pose::new(scene.world.position(row).truncate(), scene.orientation(row))
        })
    });
    let project = |point: DVec2| projection.project(point.extend(0.0));
    let anchors = [0, 1].map(|end| poses[end].transform(joint.anchors[end]));
    let [a, b] = anchors.map(project);
    let link = |is_sprung: bool, paint: Paint, canvas: &mut Canvas| match is_sprung && is_marked {
        true => coil(a, b, pixel, paint, canvas),
        false => canvas.line(a, b, 1.5 * pixel, paint),
    };
    match joint.kind {
        JointKind::Distance => {
            let is_slack =
                joint.limits.is_some_and(|[_, high]| anchors[0].distance(anchors[1]) < 0.99 * high);
            link(joint.spring.is_some(), if is_slack { paint.faded(0.5) } else { paint }, canvas);
        }
        JointKind::Mouse => link(false, paint, canvas),
        JointKind::Prismatic | JointKind::Wheel => {
            let axis = poses[0].rotate(joint.axis);
            if let Some([low, high]) =
                joint.limits.map(|ends| ends.map(|at| project(anchors[0] + axis * at)))
            {
                canvas.line(low, high, 3.0 * pixel, paint.faded(0.4));
            }
            link(joint.spring.is_some(), paint, canvas);
        }
        JointKind::Revolute | JointKind::Weld => {
            // A body that hangs clear of its hinge is shown to hang on an arm.
            for (end, row) in
                rows.into_iter().enumerate().filter_map(|(end, row)| Some((end, row?)))
            {
                let [min, max] = scene.own_extent(row).map(|corner| corner.truncate());
                let (anchor, slack) = (joint.anchors[end], 0.1 * (max - min).max_element());
                if anchor.distance(anchor.clamp(min, max)) > slack && !store.fixed.get(row) {
                    canvas.line(project(poses[end].position), b, 1.5 * pixel, paint);
                }
            }
        }
    }
    if !is_marked {
        return;
    }
    match joint.kind {
        JointKind::Weld | JointKind::Prismatic => {
            canvas.rectangle(b - 2.5 * pixel, b + 2.5 * pixel, paint)
        }
        JointKind::Distance | JointKind::Mouse => {
            [a, b].into_iter().for_each(|end| canvas.disc(end, 2.2 * pixel, paint))
        }
        JointKind::Revolute | JointKind::Wheel => {
            let extent = rows[1].map(|row| scene.own_extent(row)).unwrap_or_default();
            let length = (extent[1] - extent[0]).max_element() * projection.scale;
            // On a small body, such as a doll's arm, a mark of full size would hide it.
            let radius = if length > 0.0 { MARK_SHARE * length } else { f64::MAX };
            let radius = radius.min(3.2 * pixel).max(pixel);
            canvas.disc(b, radius, paint);
            canvas.disc(b, 0.5 * radius, Paint::new(style.background));
        }
    }
}
