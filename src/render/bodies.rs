//! Draws the bodies that are not stars: which are splatted, and in what order the rest are drawn.

use super::canvas::{Canvas, Paint};
use super::frame::Frame;
use super::point_splats::PointSplats;
use super::projected::{Projected, blocks};
use super::scene_ref::SceneRef;
use super::shapes::draw_body;
use crate::error::{Result, push, reserve};
use bytemuck::cast_slice_mut;
use glam::{DVec3, I8Vec3};
use std::ops::Range;

/// Among more bodies than this, those no larger than a pixel are splatted.
const SPLAT_ABOVE: usize = 4_000;
/// That size, as a radius in CSS pixels.
const POINT_RADIUS: f64 = 0.75;

/// The buffers for drawing bodies.
#[derive(Default)]
pub(super) struct BodyPainter {
    splats: PointSplats,
    /// The rows that are drawn one by one.
    queue: Vec<u32>,
    /// In 3D, their images from far to near.
    images: Vec<Image>,
}

/// One of the places at which a body is drawn.
struct Image {
    nearness: f32,
    row: u32,
    /// In periods of a box that wraps.
    shift: I8Vec3,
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
            self.queue.extend(runs.iter().cloned().flatten().map(|row| row as u32));
        }

        let (periods, least) = (scene.periods(), least * style.pixel);
        let place = |row, shift: I8Vec3| scene.world.position(row) + shift.as_dvec3() * periods;
        let near = projection.toward_viewer() / frame.fit.depth();
        self.images.clear();
        for row in self.queue.iter().map(|&row| row as usize) {
            for shift in periodic_images(scene, row, periods) {
                let position = place(row, shift);
                if scene.dimensions == 2 {
                    draw_body(frame, row, position, least, style.paint_of(scene, row), canvas);
                } else {
                    let nearness = (position - projection.center).dot(near) as f32;
                    push(&mut self.images, Image { nearness, row: row as u32, shift })?;
                }
            }
        }
        self.images
            .sort_unstable_by(|a, b| a.nearness.total_cmp(&b.nearness).then(a.row.cmp(&b.row)));
        for &Image { nearness, row, shift } in &self.images {
            let (row, fog) = (row as usize, (0.1 - 0.25 * f64::from(nearness)).clamp(0.0, 0.5));
            let paint = style.paint_of(scene, row).toward(Paint::new(style.background), fog);
            draw_body(frame, row, place(row, shift), least, paint, canvas);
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
        for rows in blocks(runs) {
            scene.world.project(rows.clone(), projection, &mut block);
            let places: &mut [f32] = cast_slice_mut(&mut block.x);
            for (row, x) in rows.clone().zip(places).take_while(|_| have_size) {
                if *scene.radii.get(row) > largest || scene.solids.get(row).is_some() {
                    self.queue.push(row as u32);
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

/// The shifts at which a body is drawn: none, and a period across each seam that it straddles.
fn periodic_images(scene: &SceneRef, row: usize, periods: DVec3) -> impl Iterator<Item = I8Vec3> {
    let mut across = I8Vec3::ZERO;
    if periods != DVec3::ZERO
        && let Some([min, max]) = scene.corners()
    {
        let [low, high] = scene.extent(row).map(|corner| scene.world.position(row) + corner);
        for axis in (0..3).filter(|&axis| periods[axis] > 0.0) {
            across[axis] = i8::from(low[axis] < min[axis]) - i8::from(high[axis] > max[axis]);
        }
    }
    let seams = across.cmpne(I8Vec3::ZERO).bitmask() as i8;
    (0..=seams)
        .filter(move |axes| axes & !seams == 0)
        .map(move |axes| across * I8Vec3::new(axes & 1, axes >> 1 & 1, axes >> 2))
}
