//! A body's shape as a set of convex pieces.

use super::aabb::Aabb;
use super::convex::Convex;
use super::planar;
use crate::bodies::Bodies;
use crate::bodies::shape::{Bitmap, Solid};
use crate::error::Result;
use crate::math::Vector;
use glam::{DVec2, DVec3};
use std::borrow::Cow;
use std::ops::Range;

/// The shape of one body, relative to its position.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    /// Counts when there is no solid.
    pub radius: f64,
    pub solid: Option<&'a Solid>,
}

impl<'a> Collider<'a> {
    #[inline]
    pub fn of<V>(bodies: &'a Bodies<V>, row: usize) -> Self {
        Self { radius: *bodies.radii.get(row), solid: bodies.solids.get(row).as_deref() }
    }

    /// The box around it.
    #[inline]
    pub fn aabb<V: Vector>(&self) -> Aabb<V> {
        let (min, max) = self.extent();
        Aabb { min: V::from_3d(min), max: V::from_3d(max) }
    }

    /// The least and greatest corners of the box around it.
    pub(super) fn extent(&self) -> (DVec3, DVec3) {
        self.solid.map_or((DVec3::splat(-self.radius), DVec3::splat(self.radius)), Solid::extent)
    }

    /// A length against which overlaps with it are judged: about half its thickness.
    #[inline(never)]
    pub fn size(&self, dimensions: usize) -> f64 {
        let Some(solid) = self.solid else { return self.radius };
        let (min, max) = solid.extent();
        let half = (max - min) * 0.5;
        let thinnest = if dimensions == 2 { half.x.min(half.y) } else { half.min_element() };
        match solid {
            Solid::Box(_) | Solid::Figure(_) => thinnest.max(0.01 * half.max_element()),
            Solid::Segment(..) => half.max_element(),
            Solid::Mask(bitmap) => bitmap.pixel_size,
        }
    }

    /// Its convex parts, if it is 2D.
    pub fn parts(&self) -> Result<Cow<'a, [planar::Convex]>> {
        match self.solid {
            Some(solid) => solid.parts(),
            None => Ok(vec![planar::Convex::circle(DVec2::ZERO, self.radius)].into()),
        }
    }

    pub fn is_mask(&self) -> bool {
        matches!(self.solid, Some(Solid::Mask(_)))
    }

    /// Visits its pieces until `visit` returns false. Of a mask, those are the runs of pixels
    /// between `min` and `max`.
    pub(super) fn pieces(
        &self,
        min: DVec3,
        max: DVec3,
        visit: &mut dyn FnMut(&Convex) -> bool,
    ) -> bool {
        let none = Convex::default();
        visit(&match self.solid {
            None => Convex { radius: self.radius, ..none },
            Some(Solid::Box(size)) => Convex { half: size.to::<DVec3>() * 0.5, ..none },
            Some(&Solid::Segment(from, to)) => {
                Convex { center: from.midpoint(to).extend(0.0), segment: (to - from) * 0.5, ..none }
            }
            Some(Solid::Mask(bitmap)) => return runs(bitmap, min, max, visit),
            // Only rigid scenes have these, and they use `planar`.
            Some(Solid::Figure(_)) => return true,
        })
    }
}

fn runs(bitmap: &Bitmap, min: DVec3, max: DVec3, visit: &mut dyn FnMut(&Convex) -> bool) -> bool {
    let origin = bitmap.corner(0, 0);
    // A spare pixel on each side keeps the cut ends of runs out of reach.
    let span = |axis: usize, count: usize| -> Range<usize> {
        let pixel = |at: f64| ((at - origin[axis]) / bitmap.pixel_size).min(count as f64);
        (pixel(min[axis]) - 1.0) as usize..((pixel(max[axis]) + 2.0) as usize).min(count)
    };
    let columns = span(0, bitmap.width);
    for y in span(1, bitmap.height) {
        let mut from = columns.start;
        while let Some(run) = bitmap.run(y, from..columns.end) {
            let (low, high) = (bitmap.corner(run.start, y), bitmap.corner(run.end, y + 1));
            let (center, half) = (low.midpoint(high).extend(0.0), ((high - low) * 0.5).extend(0.0));
            if !visit(&Convex { center, half, ..Convex::default() }) {
                return false;
            }
            from = run.end;
        }
    }
    true
}
