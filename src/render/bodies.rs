//! Draws the bodies that are not stars: discs, balls, boxes, segments and masks.

use super::canvas::{Canvas, Paint};
use super::frame::Frame;
use super::point_splats::PointSplats;
use super::world::{BLOCK, Projected};
use crate::bodies::Color;
use crate::bodies::shape::{Bitmap, Solid};
use crate::error::{Result, reserve};
use crate::math::{Vector, ordered_bits};
use bytemuck::cast_slice_mut;
use glam::{DVec2, DVec3, dvec2};
use std::ops::Range;

/// Among more bodies than this, those no larger than a pixel are splatted.
const SPLAT_ABOVE: usize = 4_000;
/// That size, as a radius in CSS pixels.
const POINT_RADIUS: f64 = 0.75;

/// The buffers for drawing bodies.
#[derive(Default)]
pub(super) struct BodyPainter {
    splats: PointSplats,
    /// The rows that are drawn one by one, each under a key that sorts it from far to near.
    queue: Vec<u64>,
}

impl BodyPainter {
    #[inline(never)]
    pub fn draw(
        &mut self,
        frame: &Frame,
        runs: &[Range<usize>],
        canvas: &mut Canvas,
    ) -> Result<()> {
        let Frame { scene, projection, style, .. } = frame;
        let count: usize = runs.iter().map(|rows| rows.len()).sum();
        // The more bodies, the smaller the dots that stand for them.
        let usual = if count > SPLAT_ABOVE {
            POINT_RADIUS
        } else {
            (3.6 - 0.3 * libm::log(count as f64)).min(3.0)
        };
        let least = frame.view.min_pixel_radius.unwrap_or(usual);
        self.queue.clear();
        if count > SPLAT_ABOVE && least <= POINT_RADIUS {
            self.splat_points(frame, runs, count, canvas)?;
        } else {
            reserve(&mut self.queue, count)?;
            self.queue.extend(runs.iter().cloned().flatten().map(|row| row as u64));
        }

        let near = projection.toward_viewer() / frame.fit.depth();
        let nearness = |row: usize| (scene.world.position(row) - projection.center).dot(near);
        if scene.dimensions == 3 {
            for entry in &mut self.queue {
                *entry |= ordered_bits(nearness(*entry as usize)) & !u64::from(u32::MAX);
            }
            self.queue.sort_unstable();
        }
        for row in self.queue.iter().map(|&entry| entry as u32 as usize) {
            let mut paint = style.paint_of(scene, row);
            if scene.dimensions == 3 {
                let fog = 0.1 - 0.25 * nearness(row);
                paint = paint.toward(Paint::new(style.background), fog.clamp(0.0, 0.5));
            }
            draw_body(frame, row, least * style.pixel, paint, canvas);
        }
        Ok(())
    }

    /// Splats the bodies that are smaller than a pixel, and queues the rest.
    fn splat_points(
        &mut self,
        frame: &Frame,
        runs: &[Range<usize>],
        count: usize,
        canvas: &mut Canvas,
    ) -> Result<()> {
        let Frame { scene, projection, style, .. } = frame;
        let differ = scene.colors.values().is_some() || scene.charges.values().is_some();
        let have_size = scene.radii.values().is_some() || scene.solids.values().is_some();
        let largest = POINT_RADIUS * style.pixel / projection.scale;
        // Nothing may fail once points have been added, or they would be left for the next picture.
        reserve(&mut self.queue, if have_size { count } else { 0 })?;
        self.splats.start(canvas, count, differ)?;
        let mut block = Projected::default();
        for rows in runs.iter().flat_map(|run| {
            run.clone().step_by(BLOCK).map(|start| start..run.end.min(start + BLOCK))
        }) {
            scene.world.project(rows.clone(), projection, &mut block);
            let places: &mut [f32] = cast_slice_mut(&mut block.x);
            for (row, x) in rows.clone().zip(places).take_while(|_| have_size) {
                if *scene.radii.get(row) > largest || scene.solids.get(row).is_some() {
                    self.queue.push(row as u64);
                    *x = f32::NAN;
                }
            }
            let paint = |index| style.paint_of(scene, rows.start + index);
            self.splats.add(&block, differ.then_some(&paint));
        }
        if self.queue.len() < count {
            self.splats.finish(style.body, style.dense, canvas);
        }
        Ok(())
    }
}

/// `least` is the least radius, in pixels.
fn draw_body(frame: &Frame, row: usize, least: f64, paint: Paint, canvas: &mut Canvas) {
    let Frame { scene, projection, style, .. } = frame;
    let center = projection.project(scene.world.position(row));
    let is_flat = scene.dimensions == 2;
    let stretch = |offset: DVec2| projection.project_vector(offset.extend(0.0));
    match scene.solids.get(row).as_deref() {
        None => {
            let radius = (scene.radii.get(row) * projection.scale).max(least);
            if is_flat || radius < 4.0 * style.pixel {
                canvas.disc(center, radius, paint);
            } else {
                canvas.ball(center, radius, paint);
            }
            draw_sign(*scene.charges.get(row), center, radius, style.pixel, canvas);
        }
        Some(Solid::Box(size)) if is_flat => {
            let half = (size.to::<DVec2>() * (0.5 * projection.scale))
                .max(DVec2::splat(least.min(style.pixel)));
            canvas.rectangle(center - half, center + half, paint);
        }
        Some(Solid::Box(size)) => {
            draw_cuboid(frame, center, size.to::<DVec3>() * 0.5, paint, canvas)
        }
        Some(Solid::Segment(from, to)) => {
            canvas.line(center + stretch(*from), center + stretch(*to), 2.0 * style.pixel, paint)
        }
        Some(Solid::Mask(bitmap)) => {
            let step = stretch(DVec2::splat(bitmap.pixel_size));
            draw_mask(bitmap, center + stretch(bitmap.corner(0, 0)), step, paint, canvas);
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
