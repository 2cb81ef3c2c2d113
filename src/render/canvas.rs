//! Anti-aliased discs, lines and polygons on a buffer of pixels.
//!
//! Coordinates are in pixels, with the centre of the first at (0.5, 0.5). They may be of any
//! size: everything is clipped before it is walked.

use crate::bodies::Color;
use crate::math::Vector;
use glam::{DVec2, dvec2};
use std::ops::Range;

/// How many times over a frame may paint its pixels. Past that, shapes are left out, so that a
/// million bodies that each fill the screen cannot hang the page.
const MAX_OVERDRAW: usize = 40;
/// Pixels of work allowed besides, so that a small picture can still hold many small shapes.
const SPARE_WORK: usize = 30_000_000;

/// A colour and its opacity.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    /// Opaque RGBA, as it lies in the buffer.
    pixel: u32,
    /// From 0 to 256.
    opacity: f64,
}

impl Paint {
    pub fn new(Color([red, green, blue, alpha]): Color) -> Self {
        let pixel = u32::from_le_bytes([red, green, blue, 255]);
        Self { pixel, opacity: f64::from(alpha) * (256.0 / 255.0) + 0.25 }
    }

    pub fn faded(self, share: f64) -> Self {
        Self { opacity: self.opacity * share, ..self }
    }

    /// This paint with `share` of `other`'s colour mixed in.
    pub fn toward(self, other: Self, share: f64) -> Self {
        Self { pixel: mix(self.pixel, other.pixel, (share * 256.0) as u32), ..self }
    }

    pub fn pixel(self) -> u32 {
        self.pixel
    }

    /// What is left of a `weight` at this opacity.
    pub fn weigh(self, weight: u32) -> u32 {
        weight * self.opacity as u32 / 256
    }

    /// Paints a premultiplied pixel of which `coverage`, clamped to 0–1, lies inside the shape.
    #[inline]
    pub fn cover(self, pixel: &mut u32, coverage: f64) {
        let coverage = if coverage < 1.0 { coverage } else { 1.0 };
        *pixel = mix(*pixel, self.pixel, (self.opacity * coverage) as u32);
    }
}

/// Goes `share` 256ths of the way from one pixel to another, two channels at a time.
#[inline]
pub(super) fn mix(from: u32, to: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    debug_assert!(share <= 256);
    let pair =
        |from: u32, to: u32| (from & EVEN) * (256 - share) + (to & EVEN) * share + 0x0080_0080;
    (pair(from, to) >> 8) & EVEN | pair(from >> 8, to >> 8) & !EVEN
}

/// The pixels, out of `count`, whose centres lie from `low` up to `high`.
#[inline]
pub(super) fn centers_within(low: f64, high: f64, count: usize) -> Range<usize> {
    let end = ((high + 0.5) as usize).min(count);
    ((low + 0.5) as usize).min(end)..end
}

/// How much of the pixel at `index` lies between `low` and `high`.
#[inline]
fn overlap(index: usize, low: f64, high: f64) -> f64 {
    let (start, end) = (index as f64, index as f64 + 1.0);
    (if high < end { high } else { end }) - (if low > start { low } else { start })
}

/// Rows of premultiplied pixels, from the top.
pub(super) struct Canvas<'a> {
    pub pixels: &'a mut [u32],
    pub width: usize,
    pub height: usize,
    work_left: usize,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a mut [u32], width: usize, height: usize) -> Self {
        debug_assert!(pixels.len() >= width * height);
        Self { pixels, width, height, work_left: MAX_OVERDRAW * width * height + SPARE_WORK }
    }

    pub fn size(&self) -> DVec2 {
        dvec2(self.width as f64, self.height as f64)
    }

    fn spend(&mut self, work: usize) -> bool {
        let enough = work <= self.work_left;
        self.work_left -= if enough { work } else { 0 };
        enough
    }

    /// The columns and rows that a box touches; no rows once the overdraw budget is spent.
    #[inline(never)]
    pub fn clip(&mut self, min: DVec2, max: DVec2) -> (Range<usize>, Range<usize>) {
        let columns = centers_within(min.x - 0.5, max.x + 0.5, self.width);
        let rows = centers_within(min.y - 0.5, max.y + 0.5, self.height);
        let is_drawn = !columns.is_empty() && self.spend(columns.len() * rows.len());
        (columns, if is_drawn { rows } else { 0..0 })
    }

    #[inline]
    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub fn disc(&mut self, center: DVec2, radius: f64, paint: Paint) {
        // A disc narrower than a pixel keeps its area by growing faint.
        let paint = if radius < 0.5 { paint.faded(4.0 * radius * radius) } else { paint };
        let radius = radius.max(0.5);
        let (columns, rows) = self.clip(center - radius, center + radius);
        let (inner, outer) = ((radius - 0.5) * (radius - 0.5), (radius + 0.5) * (radius + 0.5));
        // Across the edge, coverage is nearly linear in the squared distance, which needs no root.
        let slope = 0.5 / radius;
        let solid = paint.opacity as u32;
        for y in rows {
            let dy = y as f64 + 0.5 - center.y;
            let mut dx = columns.start as f64 + 0.5 - center.x;
            for pixel in &mut self.row(y)[columns.clone()] {
                let squared = dx * dx + dy * dy;
                if squared <= inner {
                    *pixel =
                        if solid < 256 { mix(*pixel, paint.pixel, solid) } else { paint.pixel };
                } else if squared < outer {
                    paint.cover(pixel, (outer - squared) * slope);
                }
                dx += 1.0;
            }
        }
    }

    /// An ellipse with the semi-axes `radii`, of which the first lies along the unit vector `axis`.
    pub fn ellipse(&mut self, center: DVec2, axis: DVec2, radii: DVec2, paint: Paint) {
        // One narrower than a pixel keeps its area by growing faint.
        let paint = paint.faded((2.0 * radii).min(DVec2::ONE).element_product());
        let radii = radii.max(DVec2::splat(0.5));
        let reach = dvec2((axis * radii).length(), (axis.perp() * radii).length());
        let (columns, rows) = self.clip(center - reach, center + reach);
        for y in rows {
            for x in columns.clone() {
                let offset = dvec2(x as f64, y as f64) + 0.5 - center;
                let unit = dvec2(offset.dot(axis), offset.dot(axis.perp())) / radii;
                // The implicit function over its gradient is near the distance from the edge.
                let depth = (1.0 - unit.length_squared()) / (2.0 * (unit / radii).length());
                if depth > -0.5 {
                    paint.cover(&mut self.row(y)[x], depth + 0.5);
                }
            }
        }
    }

    /// A disc shaded as a ball that is lit from the upper left.
    #[inline(never)]
    pub fn ball(&mut self, center: DVec2, radius: f64, paint: Paint) {
        let shadow = Paint::new(Color::hex(0));
        let (columns, rows) = self.clip(center - radius, center + radius);
        for y in rows {
            for x in columns.clone() {
                let offset = (dvec2(x as f64, y as f64) + 0.5 - center) / radius;
                let squared = offset.length_squared();
                let coverage = (1.0 - squared) * radius * 0.5 + 0.5;
                if coverage > 0.0 {
                    let facing = (1.0 - squared).abs().sqrt();
                    let light = 0.77 * facing - 0.4 * offset.x - 0.5 * offset.y;
                    let shaded = paint.toward(shadow, 0.42 * (1.0 - light));
                    shaded.cover(&mut self.row(y)[x], coverage);
                }
            }
        }
    }

    /// A box along the axes.
    pub fn rectangle(&mut self, min: DVec2, max: DVec2, paint: Paint) {
        let (columns, rows) = self.clip(min, max);
        for y in rows {
            let paint = paint.faded(overlap(y, min.y, max.y).max(0.0));
            let row = self.row(y);
            columns.clone().for_each(|x| paint.cover(&mut row[x], overlap(x, min.x, max.x)));
        }
    }

    /// A convex polygon of three or four corners, in either order.
    pub fn polygon(&mut self, corners: &[DVec2], paint: Paint) {
        debug_assert!(matches!(corners.len(), 3 | 4));
        let turn = (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]);
        if turn == 0.0 {
            return;
        }
        let inward: [DVec2; 4] = std::array::from_fn(|side| {
            let along = corners[(side + 1) % corners.len()] - corners[side % corners.len()];
            Vector::normalize_or_zero(along.perp()) * turn.signum()
        });
        let min = corners.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let max = corners.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        let (columns, rows) = self.clip(min, max);
        for y in rows {
            for x in columns.clone() {
                let point = dvec2(x as f64, y as f64) + 0.5;
                let depths = corners
                    .iter()
                    .zip(inward)
                    .map(|(&corner, inward)| (point - corner).dot(inward));
                let depth =
                    depths.fold(1.0, |least, depth| if depth < least { depth } else { least });
                if depth > -0.5 {
                    paint.cover(&mut self.row(y)[x], depth + 0.5);
                }
            }
        }
    }

    /// A line with its ends cut along an axis, so that the pieces of a curve join with no seam.
    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, paint: Paint) {
        self.stroke(from, to, width, paint, false);
    }

    /// A piece of a translucent curve, which may be shorter than a pixel. Its ends are anti-aliased,
    /// since whole pixels would leave gaps where the pieces change from one axis to the other.
    pub fn short_line(&mut self, from: DVec2, to: DVec2, width: f64, paint: Paint) {
        self.stroke(from, to, width, paint, true);
    }

    fn stroke(&mut self, from: DVec2, to: DVec2, width: f64, paint: Paint, has_soft_ends: bool) {
        // Walk along x, having swapped the axes of a steep line.
        let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let upright = |point: DVec2| if is_steep { dvec2(point.y, point.x) } else { point };
        let (from, to) = (upright(from), upright(to));
        let (length, breadth, step_along, step_across) = match is_steep {
            true => (self.height, self.width, self.width, 1),
            false => (self.width, self.height, 1, self.width),
        };
        let (start, end) = (from.x.min(to.x), from.x.max(to.x));
        let beyond = if has_soft_ends && start < end { 0.5 } else { 0.0 };
        let along = centers_within(start - beyond, end + beyond, length);
        let is_off = from.y.max(to.y) < -width || from.y.min(to.y) > breadth as f64 + width;
        if along.is_empty()
            || is_off
            || !self.spend(along.len() * ((width + 2.0) as usize).min(breadth))
        {
            return;
        }
        let slope = (to.y - from.y) / (to.x - from.x);
        let half = 0.5 * width * (1.0 + slope * slope).sqrt();
        // A far end has lost its small digits, so measure from the nearer one.
        let anchor = if from.x.abs() < to.x.abs() { from } else { to };
        for x in along {
            let middle = anchor.y + slope * (x as f64 + 0.5 - anchor.x);
            let (low, high) = (middle - half, middle + half);
            // Two pieces that share a pixel paint over each other, so each takes a little more of it.
            let share = if has_soft_ends { overlap(x, start, end) } else { 1.0 };
            let paint = paint.faded(share * (1.0 + 0.2 * (1.0 - share)));
            for y in centers_within(low - 0.5, high + 0.5, breadth) {
                paint.cover(
                    &mut self.pixels[x * step_along + y * step_across],
                    overlap(y, low, high),
                );
            }
        }
    }
}
