//! Convex pieces, and the first time that a point on a parabola reaches one.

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
    pub stroke: DVec2,
    pub radius: f64,
}

/// A parabola: where one body is, seen from another.
#[derive(Clone, Copy)]
pub(in crate::collision) struct Motion {
    pub offset: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// How long it lasts.
    pub duration: f64,
}

impl Motion {
    pub(super) fn at(&self, time: f64) -> DVec3 {
        self.offset + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    /// The corners of a box around the whole of it.
    pub(super) fn extent(&self) -> (DVec3, DVec3) {
        // A parabola stays within the triangle of its Bézier points.
        let (bend, end) =
            (self.offset + self.velocity * (0.5 * self.duration), self.at(self.duration));
        (self.offset.min(bend).min(end), self.offset.max(bend).max(end))
    }
}

/// When `room + speed·t + acceleration·t²/2` first falls below zero, given that `room` ≥ 0.
#[inline]
pub(in crate::collision) fn crossing(room: f64, speed: f64, acceleration: f64) -> Option<f64> {
    let discriminant = speed * speed - 2.0 * acceleration * room;
    // Each branch takes the form of the root that subtracts nothing.
    if speed < 0.0 {
        (discriminant >= 0.0).then(|| 2.0 * room / (discriminant.sqrt() - speed))
    } else {
        (acceleration < 0.0).then(|| (speed + discriminant.sqrt()) / -acceleration)
    }
}

impl Convex {
    /// The offsets of `other`'s body at which it overlaps this piece. At most one is a segment.
    pub fn against(&self, other: &Self) -> Self {
        Self {
            center: self.center - other.center,
            half: self.half + other.half,
            stroke: self.stroke + other.stroke,
            radius: self.radius + other.radius,
        }
    }

    /// Half of each side of the box around it.
    pub fn reach(&self) -> DVec3 {
        self.half + self.stroke.abs().extend(0.0) + self.radius
    }

    /// Whether it has corners and no curves.
    pub fn is_angular(&self) -> bool {
        self.half != DVec3::ZERO && self.radius == 0.0
    }

    /// The distance from the piece to `point`, negative inside, and the outward normal of a plane
    /// at that distance which has the whole piece behind it.
    pub fn gap(&self, point: DVec3, dimensions: usize) -> (f64, DVec3) {
        let point = point - self.center;
        let (gap, normal) = if self.stroke == DVec2::ZERO {
            box_gap(point, self.half, dimensions)
        } else {
            self.stroke_gap(point)
        };
        (gap - self.radius, normal)
    }

    fn stroke_gap(&self, point: DVec3) -> (f64, DVec3) {
        let across = self.stroke.perp().normalize_or(DVec2::Y).extend(0.0);
        let across = if across.dot(point) < 0.0 { -across } else { across };
        if self.half == DVec3::ZERO {
            let along = point.truncate().dot(self.stroke) / self.stroke.length_squared();
            if along.abs() < 1.0 {
                return (across.dot(point), across);
            }
            return box_gap(point - self.stroke.extend(0.0) * along.signum(), DVec3::ZERO, 2);
        }
        // A box drawn along a segment is a hexagon: the box around it, less two corners.
        let slanted = across.dot(point) - across.abs().dot(self.half);
        let upright = box_gap(point, self.half + self.stroke.abs().extend(0.0), 2);
        if slanted >= upright.0 { (slanted, across) } else { upright }
    }

    /// When `motion` first comes as near as `level`, and the normal there.
    ///
    /// Each round flies to the plane that [`gap`](Self::gap) gives, which cannot pass the piece.
    /// That is exact at once on a flat face, and is Newton's method on a curved one.
    pub fn first_reach(
        &self,
        motion: &Motion,
        level: f64,
        dimensions: usize,
    ) -> Option<(f64, DVec3)> {
        let scale = motion.offset.abs() + self.center.abs() + self.reach();
        let near = 4.0 * f64::EPSILON * scale.max_element();
        let (mut time, mut face) = (0.0, DVec3::ZERO);
        for round in 0..48 {
            let (gap, normal) = self.gap(motion.at(time), dimensions);
            if round > 0 && gap - level <= near {
                // Rounding may have carried the point through a piece with no thickness.
                return Some((time, if normal.dot(face) > 0.0 { normal } else { face }));
            }
            let speed = normal.dot(motion.velocity + motion.acceleration * time);
            time += crossing((gap - level).max(0.0), speed, normal.dot(motion.acceleration))?;
            face = normal;
            if time > motion.duration || time.is_nan() {
                return None;
            }
        }
        Some((time, face))
    }

    /// The point of this piece that is farthest along `normal`. Where a whole face is, it is the
    /// middle of the part that faces `other`.
    pub fn support(&self, normal: DVec3, other: &Self) -> DVec3 {
        let low = (self.center - self.half).max(other.center - other.reach());
        let high = (self.center + self.half).min(other.center + other.reach());
        let middle = ((low + high) * 0.5).max(self.center - self.half).min(self.center + self.half);
        let corner = self.center + self.half * normal.signum();
        DVec3::select(normal.abs().cmpgt(DVec3::splat(1e-9)), corner, middle) + normal * self.radius
    }
}

fn box_gap(point: DVec3, half: DVec3, dimensions: usize) -> (f64, DVec3) {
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
