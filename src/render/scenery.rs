//! Draws what is not a body: walls, springs and wires.

use super::canvas::{Canvas, Paint};
use super::frame::Frame;
use crate::collision::Edge;
use crate::forces::{Force, Spring, Wire};
use crate::math::Vector;
use glam::{DVec2, DVec3, dvec2};

/// With more forces than this, a spring is drawn as a straight line.
const MAX_COILS: usize = 40;

/// Draws the sides of the bounds: solid where bodies bounce, and faint where they wrap or leave.
#[inline(never)]
pub(super) fn walls(frame: &Frame, canvas: &mut Canvas) {
    let Frame { scene, projection, style, .. } = frame;
    let Some((bounds, corners)) = scene.bounds.zip(scene.corners()) else { return };
    let dimensions = scene.dimensions;
    let corner =
        |bits: usize| projection.project(DVec3::from_fn(|axis| corners[bits >> axis & 1][axis]));
    for start in 0..1 << dimensions {
        for along in (0..dimensions).filter(|along| start >> along & 1 == 0) {
            // An edge of the box is as strong as the strongest side that it borders.
            let sides = (0..dimensions).filter(|&axis| axis != along);
            let strength = sides.map(|axis| match bounds.edge.side(axis, start >> axis & 1) {
                Edge::Bounce => 1.0,
                Edge::Open => 0.0,
                _ => 0.25,
            });
            let (from, to) = (corner(start), corner(start | 1 << along));
            let width = if dimensions == 2 { 2.0 } else { 1.0 } * style.pixel;
            // In 2D a wall stands outside the bounds, so that bodies rest against it.
            let across = Vector::normalize_or_zero((to - from).perp());
            let outward = across * across.dot(from + to - corner(0) - corner(3)).signum();
            let shift = if dimensions == 2 { outward * (width / 2.0) } else { DVec2::ZERO };
            canvas.line(
                from + shift,
                to + shift,
                width,
                style.fixed.faded(strength.fold(0.0, f64::max)),
            );
        }
    }
}

#[inline(never)]
pub(super) fn springs_and_wires(frame: &Frame, canvas: &mut Canvas) {
    let are_coils = frame.scene.forces().nth(MAX_COILS).is_none();
    for force in frame.scene.forces() {
        match force {
            Force::Spring(spring) => draw_spring(frame, spring, are_coils, canvas),
            Force::Wire(wire) => draw_wire(frame, wire, canvas),
            _ => {}
        }
    }
}

fn draw_spring(frame: &Frame, spring: &Spring, may_coil: bool, canvas: &mut Canvas) {
    let Frame { scene, projection, style, .. } = frame;
    let Some((a, b)) = scene.position_of(spring.a).zip(scene.position_of(spring.b)) else {
        return;
    };
    let (from, to) = (projection.project(a), projection.project(b));
    let stretch = Vector::length(b - a) / spring.length - 1.0;
    // Red under tension and blue under compression.
    let strained = if stretch > 0.0 { style.positive } else { style.negative };
    let paint = style.field.toward(strained, (2.0 * stretch.abs()).min(0.8));
    if !may_coil || Vector::length(to - from) < 24.0 * style.pixel {
        return canvas.line(from, to, style.pixel, paint.faded(0.8));
    }
    coil(from, to, style.pixel, paint, canvas);
}

pub(super) fn coil(from: DVec2, to: DVec2, pixel: f64, paint: Paint, canvas: &mut Canvas) {
    const BENDS: usize = 12;
    let aside = Vector::normalize_or_zero((to - from).perp()) * (4.0 * pixel);
    let bend = |index: usize| {
        let along = 0.2 + 0.6 * (index as f64 - 0.5).clamp(0.0, BENDS as f64) / BENDS as f64;
        let side = if (1..=BENDS).contains(&index) { (index % 2) as f64 * 2.0 - 1.0 } else { 0.0 };
        from.lerp(to, along) + aside * side
    };
    (0..BENDS + 2).map(bend).chain([to]).fold(from, |last, next| {
        canvas.line(last, next, 1.3 * pixel, paint);
        next
    });
}

/// Seen end on, a current toward the viewer is a ringed dot, and one away is a ringed cross.
fn draw_wire(frame: &Frame, wire: &Wire, canvas: &mut Canvas) {
    let Frame { scene, projection, style, .. } = frame;
    let (center, pixel) = (projection.project(wire.position.to()), style.pixel);
    let paint = if wire.current > 0.0 { style.positive } else { style.negative };
    let along = projection.project_vector(DVec3::Z * wire.current.signum()) / projection.scale;
    if scene.dimensions == 3 && along.length_squared() > 0.01 {
        let reach = along * 20.0 * canvas.size().max_element();
        canvas.line(center - reach, center + reach, 2.0 * pixel, paint);
        return arrow(center, along, 9.0 * pixel, paint, canvas);
    }
    canvas.disc(center, 9.0 * pixel, paint);
    canvas.disc(center, 7.2 * pixel, Paint::new(style.background));
    if wire.current * projection.toward_viewer().z > 0.0 {
        return canvas.disc(center, 2.8 * pixel, paint);
    }
    for arm in [dvec2(4.2, 4.2) * pixel, dvec2(4.2, -4.2) * pixel] {
        canvas.line(center - arm, center + arm, 1.8 * pixel, paint);
    }
}

pub(super) fn arrow(center: DVec2, direction: DVec2, size: f64, paint: Paint, canvas: &mut Canvas) {
    let ahead = Vector::normalize_or_zero(direction) * size;
    let (back, aside) = (center - ahead * 0.7, ahead.perp() * 0.6);
    canvas.polygon(&[center + ahead, back + aside, back - aside], paint);
}
