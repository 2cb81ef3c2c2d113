//! The signed distance between two convex shapes.

use super::{Convex, Pose};
use glam::DVec2;

/// Where two shapes are nearest, or overlap least.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Negative in an overlap.
    pub distance: f64,
    /// The unit vector from `a` toward `b`.
    pub normal: DVec2,
    /// On the surface of `a`.
    pub point: DVec2,
}

/// A face of one core, and how far outside it the other core lies.
#[derive(Clone, Copy)]
pub(super) struct SeparatingAxis {
    pub face: usize,
    pub separation: f64,
}

/// The face of `a` that `b` lies farthest outside. A circle has none, and gives the least number.
#[inline]
pub(super) fn separating_axis(a: &Convex, b: &Convex, pose: Pose) -> SeparatingAxis {
    let mut best = SeparatingAxis { face: 0, separation: f64::MIN };
    if a.is_circle() {
        return best;
    }
    for (face, vertex) in a.vertices.iter().enumerate() {
        let normal = pose.unrotate(vertex.normal);
        let heights = b.vertices.iter().map(|other| normal.dot(other.point));
        let lowest = heights.fold(f64::MAX, |low, height| if height < low { height } else { low });
        let separation = lowest + vertex.normal.dot(pose.position - vertex.point);
        if separation > best.separation {
            best = SeparatingAxis { face, separation };
        }
    }
    best
}

/// The gap between `a` and `b`, where `b` is at `pose` in the frame of `a`.
pub(crate) fn separation(a: &Convex, b: &Convex, pose: Pose) -> Separation {
    let cores = if a.is_circle() && b.is_circle() {
        between(a.vertices[0].point, pose.transform(b.vertices[0].point))
    } else {
        between_cores(a, b, pose)
    };
    let point = cores.point + cores.normal * a.radius;
    Separation { distance: cores.distance - a.radius - b.radius, normal: cores.normal, point }
}

#[inline]
fn between(point: DVec2, other: DVec2) -> Separation {
    let distance = point.distance(other);
    let normal = if distance > 0.0 { (other - point) / distance } else { DVec2::Y };
    Separation { distance, normal, point }
}

fn between_cores(a: &Convex, b: &Convex, pose: Pose) -> Separation {
    let inverse = pose.inverse();
    let (of_a, of_b) = (separating_axis(a, b, pose), separating_axis(b, a, inverse));
    let (across, is_over_face) = if of_a.separation >= of_b.separation {
        across_face(a, of_a, b, pose)
    } else {
        let (gap, is_over_face) = across_face(b, of_b, a, inverse);
        let point = pose.transform(gap.point + gap.normal * gap.distance);
        (Separation { normal: -pose.rotate(gap.normal), point, ..gap }, is_over_face)
    };
    // No face separates two segments that lie on one line, so thin cores are always measured.
    if is_over_face || (across.distance <= 0.0 && (a.is_polygon() || b.is_polygon())) {
        return across;
    }
    let ([on_a, of_b], [on_b, of_a]) = (nearest_vertex(a, b, pose), nearest_vertex(b, a, inverse));
    let nearest = if on_a.distance_squared(of_b) <= on_b.distance_squared(of_a) {
        between(on_a, of_b)
    } else {
        between(pose.transform(of_a), pose.transform(on_b))
    };
    let do_cross = across.distance < -1e-9 * nearest.distance;
    if do_cross || nearest.distance <= across.distance * (1.0 + 1e-9) { across } else { nearest }
}

/// The gap between a face of `a` and the lowest vertex of `b`, and whether that is over the face.
#[inline]
fn across_face(a: &Convex, axis: SeparatingAxis, b: &Convex, pose: Pose) -> (Separation, bool) {
    let (normal, [from, to]) = (a.vertices[axis.face].normal, a.face(axis.face));
    let down = pose.unrotate(normal);
    let points = b.vertices.iter().map(|vertex| vertex.point);
    let lowest = points.reduce(|low, point| if down.dot(point - low) < 0.0 { point } else { low });
    let point = pose.transform(lowest.unwrap_or_default()) - normal * axis.separation;
    (Separation { distance: axis.separation, normal, point }, (point - from).dot(point - to) <= 0.0)
}

/// The point on the outline of `a`, and the vertex of `b`, that are nearest each other.
fn nearest_vertex(a: &Convex, b: &Convex, pose: Pose) -> [DVec2; 2] {
    let (mut nearest, mut least) = ([DVec2::ZERO; 2], f64::INFINITY);
    for vertex in b.vertices.iter().map(|vertex| pose.transform(vertex.point)) {
        for [from, to] in (0..a.vertices.len()).map(|face| a.face(face)) {
            let (along, length) = ((vertex - from).dot(to - from), from.distance_squared(to));
            let point = match along {
                ..=0.0 => from,
                _ if along >= length => to,
                _ => from + (to - from) * (along / length),
            };
            if point.distance_squared(vertex) < least {
                (nearest, least) = ([point, vertex], point.distance_squared(vertex));
            }
        }
    }
    nearest
}
