//! Convex pieces, and the time of impact of a point on a parabola with one.

use super::parabola::{Parabola, first_root};
use glam::{DVec2, DVec3};

/// The sum of a box, a segment and a ball about one centre.
///
/// Every ball, box, segment and run of pixels is one. So is the set of offsets at which two of
/// them overlap (their Minkowski difference), which turns a pair into a point and a piece.
#[derive(Clone, Copy, Default)]
pub(super) struct Convex {
    pub center: DVec3,
    /// Half of each side of the box.
    pub half: DVec3,
    /// From the centre to one end of the segment.
    pub segment: DVec2,
    pub radius: f64,
}

impl Convex {
    /// The offsets of `other`'s body at which it overlaps this piece. At most one is a segment.
    pub fn minkowski_difference(&self, other: &Self) -> Self {
        Self {
            center: self.center - other.center,
            half: self.half + other.half,
            segment: self.segment + other.segment,
            radius: self.radius + other.radius,
        }
    }

    /// Half of each side of the box around it.
    pub fn half_extent(&self) -> DVec3 {
        self.half + self.segment.abs().extend(0.0) + self.radius
    }

    /// Whether it has corners and no curves.
    pub fn is_angular(&self) -> bool {
        self.half != DVec3::ZERO && self.radius == 0.0
    }

    /// The distance from the piece to `point`, negative inside, and the outward normal of a plane
    /// at that distance which has the whole piece behind it.
    pub fn distance(&self, point: DVec3, dimensions: usize) -> (f64, DVec3) {
        let point = point - self.center;
        let (gap, normal) = if self.segment == DVec2::ZERO {
            box_distance(point, self.half, dimensions)
        } else {
            self.segment_distance(point)
        };
        (gap - self.radius, normal)
    }

    fn segment_distance(&self, point: DVec3) -> (f64, DVec3) {
        let across = self.segment.perp().normalize_or(DVec2::Y).extend(0.0);
        let across = if across.dot(point) < 0.0 { -across } else { across };
        if self.half == DVec3::ZERO {
            let along = point.truncate().dot(self.segment) / self.segment.length_squared();
            if along.abs() < 1.0 {
                return (across.dot(point), across);
            }
            return box_distance(point - self.segment.extend(0.0) * along.signum(), DVec3::ZERO, 2);
        }
        // A box drawn along a segment is a hexagon: the box around it, less two corners.
        let slanted = across.dot(point) - across.abs().dot(self.half);
        let upright = box_distance(point, self.half + self.segment.abs().extend(0.0), 2);
        if slanted >= upright.0 { (slanted, across) } else { upright }
    }

    /// When `path` first comes as near as `level`, and the normal there.
    ///
    /// This is conservative advancement: each round moves to the separating plane that
    /// [`distance`](Self::distance) gives. It is exact at once on a flat face, and is Newton's
    /// method on a curved one.
    pub fn time_of_impact(
        &self,
        path: &Parabola,
        level: f64,
        dimensions: usize,
    ) -> Option<(f64, DVec3)> {
        let scale = path.offset.abs() + self.center.abs() + self.half_extent();
        let near = 4.0 * f64::EPSILON * scale.max_element();
        let (mut time, mut face) = (0.0, DVec3::ZERO);
        for round in 0..48 {
            let (gap, normal) = self.distance(path.at(time), dimensions);
            if round > 0 && gap - level <= near {
                // Rounding may have carried the point through a piece with no thickness.
                return Some((time, if normal.dot(face) > 0.0 { normal } else { face }));
            }
            let speed = normal.dot(path.velocity + path.acceleration * time);
            time += first_root((gap - level).max(0.0), speed, normal.dot(path.acceleration))?;
            face = normal;
            if time > path.duration || time.is_nan() {
                return None;
            }
        }
        Some((time, face))
    }

    /// The end of a segment that is farthest along `normal`, unless both are.
    pub fn tip(&self, normal: DVec3) -> Option<DVec3> {
        let height = self.segment.dot(normal.truncate());
        (height.abs() > 1e-9 * self.segment.abs().max_element())
            .then(|| self.center + self.segment.extend(0.0) * height.signum())
    }

    /// The point of this piece that is farthest along `normal`. Where a whole face is, it is the
    /// middle of the part that faces `other`.
    pub fn support(&self, normal: DVec3, other: &Self) -> DVec3 {
        let low = (self.center - self.half).max(other.center - other.half_extent());
        let high = (self.center + self.half).min(other.center + other.half_extent());
        let middle = ((low + high) * 0.5).max(self.center - self.half).min(self.center + self.half);
        let corner = self.center + self.half * normal.signum();
        DVec3::select(normal.abs().cmpgt(DVec3::splat(1e-9)), corner, middle) + normal * self.radius
    }
}

fn box_distance(point: DVec3, half: DVec3, dimensions: usize) -> (f64, DVec3) {
    let beyond = point.abs() - half;
    let outside = beyond.max(DVec3::ZERO);
    let distance = outside.length();
    if distance > 0.0 {
        return (distance, outside * point.signum() / distance);
    }
    let axis = (1..dimensions)
        .fold(0, |best, axis| if beyond[axis] >= beyond[best] { axis } else { best });
    (beyond[axis], DVec3::AXES[axis] * point[axis].signum())
}
