//! Draws one body: a disc, a ball, a box, a segment or a mask.

use super::canvas::{Canvas, Paint};
use super::frame::Frame;
use super::rigid::{draw_parts, draw_spoke};
use crate::bodies::Color;
use crate::bodies::figure::Convex;
use crate::bodies::shape::{Bitmap, Solid};
use crate::math::Vector;
use glam::{DMat2, DVec2, DVec3, dvec2};

/// Draws the body of a row at `position`. `least` is the least radius, in pixels.
pub(super) fn draw_body(
    frame: &Frame,
    row: usize,
    position: DVec3,
    least: f64,
    paint: Paint,
    canvas: &mut Canvas,
) {
    let Frame { scene, projection, style, .. } = frame;
    let center = projection.project(position);
    let is_flat = scene.dimensions == 2;
    if frame.sun == Some(row) {
        let radius = (scene.radii.get(row) * projection.scale).max(2.0 * least);
        draw_sun(center, radius, paint, canvas);
        if scene.solids.get(row).is_none() {
            return;
        }
    }
    let axis = scene.rigid.map(|_| scene.axis(row));
    let turned = |offset: DVec2| axis.map_or(offset, |axis| axis.rotate(offset));
    let project = |offset: DVec2| projection.project_vector(turned(offset).extend(0.0));
    let place = || (center, DMat2::from_cols(project(DVec2::X), project(DVec2::Y)));
    match scene.solids.get(row).as_deref() {
        Some(Solid::Figure(figure)) => draw_parts(frame, &figure.parts, place(), paint, canvas),
        // Fixed tiles that are not turned join with no line between them.
        Some(Solid::Box(size))
            if axis.is_some_and(|axis| axis != DVec2::X || !scene.fixed.get(row)) =>
        {
            draw_parts(frame, &[Convex::rectangle(DVec2::ZERO, size.to())], place(), paint, canvas)
        }
        None => {
            let radius = (scene.radii.get(row) * projection.scale).max(least);
            let foreshortening = if is_flat { projection.toward_viewer().z.abs() } else { 1.0 };
            let minor = (radius * foreshortening).max(least);
            if minor < 0.999_999 * radius {
                let axis = dvec2(projection.down.z, -projection.right.z).normalize_or(DVec2::X);
                canvas.ellipse(center, axis, dvec2(radius, minor), paint);
            } else if is_flat || radius < 4.0 * style.pixel {
                canvas.disc(center, radius, paint);
            } else {
                canvas.ball(center, radius, paint);
            }
            if axis.is_some() {
                draw_spoke(frame, center, project(DVec2::X * *scene.radii.get(row)), paint, canvas);
            }
            draw_sign(*scene.charges.get(row), center, minor, style.pixel, canvas);
        }
        Some(Solid::Box(size)) if is_flat => {
            let half = size.to::<DVec2>() / 2.0;
            let edges = [project(half.with_y(0.0)), project(half.with_x(0.0))];
            draw_box(center, edges, least.min(style.pixel), paint, canvas);
        }
        Some(Solid::Box(size)) => {
            draw_cuboid(frame, center, size.to::<DVec3>() * 0.5, paint, canvas)
        }
        Some(Solid::Segment(from, to)) => {
            canvas.line(center + project(*from), center + project(*to), 2.0 * style.pixel, paint)
        }
        Some(Solid::Mask(bitmap)) => {
            let origin = center + project(bitmap.corner(0, 0));
            let [across, down] = DVec2::AXES.map(|axis| project(axis * bitmap.pixel_size));
            if across.y == 0.0 && down.x == 0.0 {
                draw_mask(bitmap, origin, across + down, paint, canvas);
            } else {
                draw_turned_mask(bitmap, origin, DMat2::from_cols(across, down), paint, canvas);
            }
        }
    }
}

/// A box of a 2D scene. `edges` lead from its middle to two sides. Neither is drawn shorter than
/// `least`.
fn draw_box(center: DVec2, edges: [DVec2; 2], least: f64, paint: Paint, canvas: &mut Canvas) {
    let half = dvec2(edges[0].length(), edges[1].length()).max(DVec2::splat(least));
    if edges[0].y == 0.0 && edges[1].x == 0.0 {
        return canvas.rectangle(center - half, center + half, paint);
    }
    let axis = edges[0].normalize_or(DVec2::X);
    let (first, second) = (axis * half.x, edges[1].normalize_or(axis.perp()) * half.y);
    let corners = [first + second, first - second, -first - second, second - first];
    canvas.polygon(&corners.map(|corner| center + corner), paint);
}

/// A sphere that is palest in the middle, in a halo of its own colour.
#[inline(never)]
fn draw_sun(center: DVec2, radius: f64, paint: Paint, canvas: &mut Canvas) {
    const HALO: f64 = 3.2;
    let core = Paint::new(Color::hex(0xfffbe0));
    let (columns, rows) = canvas.clip(center - HALO * radius, center + HALO * radius);
    for y in rows {
        for x in columns.clone() {
            let distance = (dvec2(x as f64, y as f64) + 0.5).distance(center) / radius;
            let halo = ((HALO - distance) / (HALO - 1.0)).clamp(0.0, 1.0);
            let coverage = ((1.0 - distance) * radius + 0.5).max(0.55 * halo * halo * halo);
            let paleness = 0.95 * (1.0 - distance * distance).max(0.0).sqrt();
            paint.toward(core, paleness).cover(&mut canvas.row(y)[x], coverage);
        }
    }
}

/// Marks a charge with its sign, if there is room, so that colour is not the only clue.
fn draw_sign(charge: f64, center: DVec2, radius: f64, pixel: f64, canvas: &mut Canvas) {
    if charge == 0.0 || radius < 5.0 * pixel {
        return;
    }
    let bar = dvec2(0.55, 0.13) * radius;
    for half in [bar, dvec2(bar.y, bar.x)].into_iter().take(if charge > 0.0 { 2 } else { 1 }) {
        canvas.rectangle(center - half, center + half, Paint::new(Color::WHITE));
    }
}

/// Draws the three faces that the viewer sees.
#[inline(never)]
fn draw_cuboid(frame: &Frame, center: DVec2, half: DVec3, paint: Paint, canvas: &mut Canvas) {
    let projection = frame.projection;
    // Each edge leads from the middle toward the viewer's side.
    let edges = [0, 1, 2].map(|axis| {
        projection.project_vector(
            DVec3::unit(axis) * half[axis].copysign(projection.toward_viewer()[axis]),
        )
    });
    for (axis, shadow) in [0.4, 0.22, 0.0].into_iter().enumerate() {
        let (middle, first, second) =
            (center + edges[axis], edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
        let corners = [first + second, first - second, -first - second, second - first];
        canvas.polygon(
            &corners.map(|corner| middle + corner),
            paint.toward(Paint::new(Color::hex(0)), shadow),
        );
    }
}

/// `origin` is where the mask's first corner falls, and `step` leads across one of its pixels.
#[inline(never)]
fn draw_mask(bitmap: &Bitmap, origin: DVec2, step: DVec2, paint: Paint, canvas: &mut Canvas) {
    let end = origin + step * dvec2(bitmap.width as f64, bitmap.height as f64);
    let (columns, rows) = canvas.clip(origin.min(end), origin.max(end));
    // The two pixels of the mask under a pixel's sides, and how much of it the first one covers.
    let straddle = |pixel: usize, origin: f64, step: f64| {
        let (a, b) = ((pixel as f64 - origin) / step, (pixel as f64 + 1.0 - origin) / step);
        let (low, high) = (a.min(b), a.max(b));
        let first = if high - low > 1.0 { (0.75 * low + 0.25 * high).floor() } else { low.floor() };
        let (second, share) = match high - low > 1.0 {
            true => ((0.25 * low + 0.75 * high).floor(), 0.5),
            false => (first + 1.0, ((first + 1.0 - low) * step.abs()).min(1.0)),
        };
        [(first, share), (second, 1.0 - share)]
            .map(|(index, share)| (index as usize, if index < 0.0 { 0.0 } else { share }))
    };
    for y in rows {
        let lines = straddle(y, origin.y, step.y);
        for x in columns.clone() {
            let mut coverage = 0.0;
            for (column, across) in straddle(x, origin.x, step.x) {
                for (line, down) in lines {
                    coverage += if bitmap.is_solid(column, line) { across * down } else { 0.0 };
                }
            }
            paint.cover(&mut canvas.row(y)[x], coverage);
        }
    }
}

/// The same for a mask whose rows are not the picture's, by four samples in each pixel. The
/// columns of `steps` lead across one of its pixels.
fn draw_turned_mask(
    bitmap: &Bitmap,
    origin: DVec2,
    steps: DMat2,
    paint: Paint,
    canvas: &mut Canvas,
) {
    let sides = [steps.x_axis * bitmap.width as f64, steps.y_axis * bitmap.height as f64];
    let corner = |pick: fn(DVec2, DVec2) -> DVec2| {
        origin + pick(sides[0], DVec2::ZERO) + pick(sides[1], DVec2::ZERO)
    };
    let (columns, rows) = canvas.clip(corner(DVec2::min), corner(DVec2::max));
    if !steps.determinant().is_normal() {
        return;
    }
    let inverse = steps.inverse();
    let samples = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]]
        .map(|sample| inverse * DVec2::from(sample));
    for y in rows {
        for x in columns.clone() {
            let start = inverse * (dvec2(x as f64, y as f64) - origin);
            let is_solid = |at: &DVec2| {
                at.min_element() >= 0.0 && bitmap.is_solid(at.x as usize, at.y as usize)
            };
            let solid = samples.iter().map(|&sample| start + sample).filter(is_solid).count();
            paint.cover(&mut canvas.row(y)[x], solid as f64 / 4.0);
        }
    }
}
