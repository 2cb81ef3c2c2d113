//! Two shapes together: their distance, their contact manifold, and their time of impact.

use super::collider::Collider;
use super::convex::Convex;
use super::parabola::Parabola;
use glam::DVec3;

/// Points in one manifold. Only masks have more than one.
const MAX_POINTS: usize = 4;
/// Pairs of pieces in one test. Only two huge, finely chequered masks have more.
const MAX_PIECES: u32 = 1 << 22;

/// One face on which two shapes touch, or nearly.
#[derive(Clone, Copy, Default)]
pub(crate) struct ManifoldPoint {
    /// Negative if they overlap.
    pub distance: f64,
    /// From the first shape to the second.
    pub normal: DVec3,
    /// Where they touch, relative to the first body.
    pub point: DVec3,
}

/// The contact manifold of two shapes: a point for each distinct normal.
#[derive(Default)]
pub(crate) struct Manifold {
    points: [ManifoldPoint; MAX_POINTS],
    count: usize,
}

impl Manifold {
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count]
    }

    /// Adds a point. Of two with nearly the same normal, the deeper is kept.
    fn add(&mut self, new: ManifoldPoint) {
        let points = &mut self.points[..self.count];
        match points.iter_mut().find(|point| point.normal.dot(new.normal) > 0.9) {
            Some(alike) if new.distance < alike.distance => *alike = new,
            None if self.count < MAX_POINTS => {
                self.points[self.count] = new;
                self.count += 1;
            }
            _ => {}
        }
    }
}

/// The first touch along a [`Parabola`].
#[derive(Clone, Copy)]
pub(crate) struct CastHit {
    pub time: f64,
    /// From the first shape to the second.
    pub normal: DVec3,
    /// Relative to where the first body is at that time.
    pub point: DVec3,
}

/// Two shapes. Every offset is that of the second body from the first.
#[derive(Clone, Copy)]
pub(crate) struct ShapePair<'a> {
    pub first: Collider<'a>,
    pub second: Collider<'a>,
    pub dimensions: usize,
    /// The least half thickness of the pair, so that a point knows its side of a segment.
    pub skin: f64,
    /// Added to every side of a box or a run of pixels, so that nothing fits into a seam.
    pub padding: f64,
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
        let is_ball = |piece: &Convex| piece.half_extent() == DVec3::splat(piece.radius);
        if let Some(tip) = self.first.tip(normal).or(second.tip(-normal)) {
            tip
        } else if is_ball(self.first)
            || (!is_ball(&second) && self.first.segment.length_squared() == 0.0)
        {
            self.first.support(normal, &second)
        } else {
            second.support(-normal, self.first)
        }
    }
}

impl<'a> ShapePair<'a> {
    /// The exact shapes.
    pub fn new(first: Collider<'a>, second: Collider<'a>, dimensions: usize) -> Self {
        Self { first, second, dimensions, skin: 0.0, padding: 0.0, noise: 0.0 }
    }

    pub fn swapped(self) -> Self {
        Self { first: self.second, second: self.first, ..self }
    }

    /// Visits the pairs of pieces that may overlap at an offset between `min` and `max`, until
    /// `visit` returns false.
    fn pieces(&self, min: DVec3, max: DVec3, visit: &mut dyn FnMut(&Pieces) -> bool) {
        let (low, high) = self.second.extent();
        let mut budget = MAX_PIECES;
        let (min, max) = (min - self.padding, max + self.padding);
        self.first.pieces(low + min, high + max, &mut |first| {
            let (low, high) =
                (first.center - first.half_extent(), first.center + first.half_extent());
            self.second.pieces(low - max, high - min, &mut |second| {
                let mut both = first.minkowski_difference(second);
                if self.padding > 0.0 {
                    both.half += self.padding;
                } else if both.radius < self.skin && both.half == DVec3::ZERO {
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
            found = pieces.both.distance(offset, self.dimensions).0 <= within;
            !found
        });
        found
    }

    /// The depth and the normal of the deepest overlap of two pieces, if it is more than rounding.
    pub fn penetration(&self, offset: DVec3) -> Option<(f64, DVec3)> {
        let mut deepest = None;
        self.pieces(offset, offset, &mut |pieces| {
            let (distance, normal) = pieces.both.distance(offset, self.dimensions);
            if -distance > deepest.map_or(0.5 * self.noise, |(depth, _)| depth) {
                deepest = Some((-distance, normal));
            }
            true
        });
        deepest
    }

    /// How far the second shape must go along `direction` to leave the pieces that it is now in.
    pub fn exit_distance(&self, offset: DVec3, direction: DVec3) -> f64 {
        let mut farthest = 0.0_f64;
        self.pieces(offset, offset, &mut |Pieces { both, .. }| {
            let depth = -both.distance(offset, self.dimensions).0;
            if depth > 0.5 * self.noise {
                // A cast back from beyond the piece finds where it ends.
                let duration = 2.0 * both.half_extent().length();
                let (offset, velocity) = (offset + direction * duration, -direction);
                let back = Parabola { offset, velocity, acceleration: DVec3::ZERO, duration };
                let hit = both.time_of_impact(&back, 0.0, self.dimensions);
                farthest = farthest.max(depth).max(hit.map_or(0.0, |(time, _)| duration - time));
            }
            true
        });
        farthest
    }

    /// The faces that are no more than `within` apart.
    ///
    /// Corners that only graze by `slop` are left out, so that a box slides over the seams of a
    /// tiled floor, and along the rows of a mask.
    pub fn manifold(&self, offset: DVec3, within: f64, slop: f64) -> Manifold {
        let mut manifold = Manifold::default();
        self.pieces(offset - within, offset + within, &mut |pieces| {
            let (distance, normal) = pieces.both.distance(offset, self.dimensions);
            let pushed = offset - normal * (distance.max(0.0) + 3.0 * slop);
            if distance <= within && !self.only_grazes(&pieces.both, pushed, distance, slop) {
                manifold.add(ManifoldPoint {
                    distance,
                    normal,
                    point: pieces.point(offset, normal),
                });
            }
            true
        });
        if manifold.count > 1 && self.is_buried(offset, slop) {
            let first = &mut manifold.points[0];
            *first = ManifoldPoint { point: first.point, ..self.escape(offset, slop) };
            manifold.count = 1;
        }
        manifold
    }

    fn only_grazes(&self, piece: &Convex, pushed: DVec3, distance: f64, slop: f64) -> bool {
        piece.is_angular()
            && distance > -2.0 * slop
            && piece.distance(pushed, self.dimensions).0 > -2.0 * slop
    }

    /// The shortest move along an axis that parts two shapes, to within a factor of two.
    fn escape(&self, offset: DVec3, slop: f64) -> ManifoldPoint {
        let mut distance = 4.0 * slop;
        for _ in 0..64 {
            let mut ways = [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::NEG_X].into_iter();
            if let Some(normal) =
                ways.find(|&way| !self.is_within(offset + way * distance, -2.0 * slop))
            {
                return ManifoldPoint { distance: -distance, normal, point: offset };
            }
            distance *= 2.0;
        }
        ManifoldPoint { distance: -distance, normal: DVec3::Y, point: offset }
    }

    /// The first touch of a `path` that goes on to sink in by more than `tolerance`.
    ///
    /// Shapes that start overlapped count as touching at once if they are `permeable`, and otherwise
    /// only when they sink deeper.
    pub fn cast(&self, path: &Parabola, tolerance: f64, permeable: bool) -> Option<CastHit> {
        let (min, max) = path.extent();
        let mut first: Option<CastHit> = None;
        self.pieces(min, max, &mut |pieces| {
            if let Some((time, normal)) = self.cast_piece(&pieces.both, path, tolerance, permeable)
                && first.is_none_or(|first| time < first.time)
            {
                first = Some(CastHit { time, normal, point: pieces.point(path.at(time), normal) });
            }
            first.is_none_or(|first| first.time > 0.0)
        });
        first
    }

    fn cast_piece(
        &self,
        piece: &Convex,
        path: &Parabola,
        tolerance: f64,
        permeable: bool,
    ) -> Option<(f64, DVec3)> {
        let (gap, normal) = piece.distance(path.offset, self.dimensions);
        if permeable && gap < -tolerance {
            return Some((0.0, normal));
        }
        let surface = if gap > self.noise { 0.0 } else { gap };
        let sunk = piece.time_of_impact(path, surface - tolerance, self.dimensions)?;
        let (time, normal) = piece.time_of_impact(path, surface, self.dimensions).unwrap_or(sunk);
        // At a corner, the face that counts is the one that it would sink through.
        Some((time.min(sunk.0), if piece.is_angular() { sunk.1 } else { normal }))
    }

    /// Whether one shape lies so deep in a mask that the pixels push it opposite ways.
    pub fn is_buried(&self, offset: DVec3, slop: f64) -> bool {
        let (mut first, mut buried) = (None, false);
        self.pieces(offset, offset, &mut |pieces| {
            let (distance, normal) = pieces.both.distance(offset, self.dimensions);
            buried = distance < -2.0 * slop && first.get_or_insert(normal).dot(normal) < -0.5;
            !buried
        });
        buried
    }
}
