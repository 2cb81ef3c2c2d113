//! Two shapes together: how far apart they are, where they lean, and when they first touch.

use super::convex::{Convex, Motion};
use super::outline::Outline;
use glam::DVec3;

/// Faces of one pair that can push at once. Only masks have more than one.
pub(in crate::collision) const MOST_FACES: usize = 4;
/// Pairs of pieces in one test. Only two huge, finely chequered masks have more.
const MOST_PIECES: u32 = 1 << 22;

/// The distance between two shapes, negative if they overlap.
#[derive(Clone, Copy, Default)]
pub(in crate::collision) struct Gap {
    pub distance: f64,
    /// From the first shape to the second.
    pub normal: DVec3,
    /// Where they touch, relative to the first body.
    pub point: DVec3,
}

/// The first touch along a [`Motion`].
#[derive(Clone, Copy)]
pub(in crate::collision) struct Hit {
    pub time: f64,
    /// From the first shape to the second.
    pub normal: DVec3,
    /// Relative to where the first body is at that time.
    pub point: DVec3,
}

/// Two shapes. Every offset is that of the second body from the first.
pub(in crate::collision) struct Meeting<'a> {
    pub first: Outline<'a>,
    pub second: Outline<'a>,
    pub dimensions: usize,
    /// The least half thickness of the pair, so that a point knows its side of a segment.
    pub skin: f64,
    /// A gap that may be mere rounding, and counts as none.
    pub noise: f64,
}

/// A piece of each shape, and the offsets at which they overlap.
struct Pieces<'a> {
    first: &'a Convex,
    second: &'a Convex,
    both: Convex,
}

impl Pieces<'_> {
    fn point(&self, offset: DVec3, normal: DVec3) -> DVec3 {
        let second = Convex { center: self.second.center + offset, ..*self.second };
        let is_ball = |piece: &Convex| piece.reach() == DVec3::splat(piece.radius);
        if is_ball(self.first) || (!is_ball(&second) && self.first.stroke.length_squared() == 0.0) {
            self.first.support(normal, &second)
        } else {
            second.support(-normal, self.first)
        }
    }
}

impl Meeting<'_> {
    /// Visits the pairs of pieces that may overlap at an offset between `min` and `max`, until
    /// `visit` returns false.
    fn pieces(&self, min: DVec3, max: DVec3, visit: &mut dyn FnMut(&Pieces) -> bool) {
        let (low, high) = self.second.extent();
        let mut budget = MOST_PIECES;
        self.first.pieces(low + min, high + max, &mut |first| {
            let (low, high) = (first.center - first.reach(), first.center + first.reach());
            self.second.pieces(low - max, high - min, &mut |second| {
                let mut both = first.against(second);
                if both.radius < self.skin && both.half == DVec3::ZERO {
                    both.radius = self.skin;
                } else if both.radius == 0.0 {
                    both.half = both.half.max(DVec3::splat(self.skin));
                }
                budget -= 1;
                visit(&Pieces { first, second, both }) && budget > 0
            })
        });
    }

    /// Whether they are no more than `within` apart. A negative `within` asks for an overlap.
    pub fn is_within(&self, offset: DVec3, within: f64) -> bool {
        let mut found = false;
        self.pieces(offset - within.abs(), offset + within.abs(), &mut |pieces| {
            found = pieces.both.gap(offset, self.dimensions).0 <= within;
            !found
        });
        found
    }

    /// Writes the faces that are no more than `within` apart, and returns how many there are.
    ///
    /// Corners that only graze by `slop` are left out, so that a box slides over the seams of a
    /// tiled floor, and along the rows of a mask.
    pub(in crate::collision) fn faces(
        &self,
        offset: DVec3,
        within: f64,
        slop: f64,
        faces: &mut [Gap; MOST_FACES],
    ) -> usize {
        let mut count = 0;
        self.pieces(offset - within, offset + within, &mut |pieces| {
            let (distance, normal) = pieces.both.gap(offset, self.dimensions);
            let pushed = offset - normal * (distance.max(0.0) + 3.0 * slop);
            if distance > within || self.only_grazes(&pieces.both, pushed, distance, slop) {
                return true;
            }
            let gap = Gap { distance, normal, point: pieces.point(offset, normal) };
            match faces[..count].iter_mut().find(|face| face.normal.dot(normal) > 0.9) {
                Some(alike) if distance < alike.distance => *alike = gap,
                None if count < MOST_FACES => (faces[count], count) = (gap, count + 1),
                _ => {}
            }
            true
        });
        if count > 1 && self.is_buried(offset, slop) {
            faces[0] = Gap { point: faces[0].point, ..self.way_out(offset, slop) };
            return 1;
        }
        count
    }

    fn only_grazes(&self, piece: &Convex, pushed: DVec3, distance: f64, slop: f64) -> bool {
        piece.is_angular()
            && distance > -2.0 * slop
            && piece.gap(pushed, self.dimensions).0 > -2.0 * slop
    }

    /// The shortest move along an axis that parts two shapes, to within a factor of two.
    fn way_out(&self, offset: DVec3, slop: f64) -> Gap {
        let mut distance = 4.0 * slop;
        for _ in 0..64 {
            let mut ways = [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::NEG_X].into_iter();
            if let Some(normal) =
                ways.find(|&way| !self.is_within(offset + way * distance, -2.0 * slop))
            {
                return Gap { distance: -distance, normal, point: offset };
            }
            distance *= 2.0;
        }
        Gap { distance: -distance, normal: DVec3::Y, point: offset }
    }

    /// The first touch of a `motion` that goes on to sink in by more than `give`.
    ///
    /// Shapes that start overlapped count as touching at once if they are `hollow`, and otherwise
    /// only when they sink deeper.
    pub fn sweep(&self, motion: &Motion, give: f64, hollow: bool) -> Option<Hit> {
        let (min, max) = motion.extent();
        let mut first: Option<Hit> = None;
        self.pieces(min, max, &mut |pieces| {
            if let Some((time, normal)) = self.sweep_piece(&pieces.both, motion, give, hollow)
                && first.is_none_or(|first| time < first.time)
            {
                first = Some(Hit { time, normal, point: pieces.point(motion.at(time), normal) });
            }
            first.is_none_or(|first| first.time > 0.0)
        });
        first
    }

    fn sweep_piece(
        &self,
        piece: &Convex,
        motion: &Motion,
        give: f64,
        hollow: bool,
    ) -> Option<(f64, DVec3)> {
        let (gap, normal) = piece.gap(motion.offset, self.dimensions);
        if hollow && gap < -give {
            return Some((0.0, normal));
        }
        let surface = if gap > self.noise { 0.0 } else { gap };
        let sunk = piece.first_reach(motion, surface - give, self.dimensions)?;
        let (time, normal) = piece.first_reach(motion, surface, self.dimensions).unwrap_or(sunk);
        // At a corner, the face that counts is the one that it would sink through.
        Some((time.min(sunk.0), if piece.is_angular() { sunk.1 } else { normal }))
    }

    /// Whether one shape lies so deep in a mask that the pixels push it opposite ways.
    pub(in crate::collision) fn is_buried(&self, offset: DVec3, slop: f64) -> bool {
        let (mut first, mut buried) = (None, false);
        self.pieces(offset, offset, &mut |pieces| {
            let (distance, normal) = pieces.both.gap(offset, self.dimensions);
            buried = distance < -2.0 * slop && first.get_or_insert(normal).dot(normal) < -0.5;
            !buried
        });
        buried
    }
}
