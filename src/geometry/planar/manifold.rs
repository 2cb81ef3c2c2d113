//! The one or two points that stand for the contact of two convex shapes.

use super::distance::{Separation, separating_axis, separation};
use super::{Convex, Pose};
use glam::DVec2;

/// A point on the surface of `a`, and how far along the normal the surface of `b` lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ManifoldPoint {
    pub point: DVec2,
    pub separation: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// The unit vector from `a` toward `b`.
    pub normal: DVec2,
    /// In order along the normal's perpendicular. If there is one, it stands here twice.
    pub points: [ManifoldPoint; 2],
    pub count: usize,
}

impl Manifold {
    fn single(Separation { distance, normal, point }: Separation) -> Self {
        Self { normal, points: [ManifoldPoint { point, separation: distance }; 2], count: 1 }
    }

    /// The point with the least separation.
    #[inline]
    pub fn deepest(&self) -> ManifoldPoint {
        self.points[usize::from(self.points[1].separation < self.points[0].separation)]
    }

    /// The same contact as the other shape sees it, in whose frame this one is at `pose`.
    pub fn flipped(&self, pose: Pose) -> Self {
        let flip = |ManifoldPoint { point, separation }| ManifoldPoint {
            point: pose.transform(point + self.normal * separation),
            separation,
        };
        let points = [flip(self.points[1]), flip(self.points[0])];
        Self { normal: -pose.rotate(self.normal), points, count: self.count }
    }
}

/// The contact of `a` and `b` if they are within `margin`, where `b` is at `pose` in the frame of
/// `a`. Lengths that differ by less than `tolerance` count as equal.
pub(crate) fn manifold(
    a: &Convex,
    b: &Convex,
    pose: Pose,
    margin: f64,
    tolerance: f64,
) -> Option<Manifold> {
    let manifold = if a.is_circle() || b.is_circle() {
        Manifold::single(separation(a, b, pose))
    } else {
        between_faces(a, b, pose, margin, tolerance)?
    };
    (manifold.deepest().separation <= margin).then_some(manifold)
}

fn between_faces(
    a: &Convex,
    b: &Convex,
    pose: Pose,
    margin: f64,
    tolerance: f64,
) -> Option<Manifold> {
    let (radii, inverse) = (a.radius + b.radius, pose.inverse());
    let is_near = |separation: f64| separation - radii <= margin;
    let of_a = Some(separating_axis(a, b, pose)).filter(|axis| is_near(axis.separation))?;
    let of_b = Some(separating_axis(b, a, inverse)).filter(|axis| is_near(axis.separation))?;
    // The preference for `a` keeps the reference face from changing with rounding.
    let clipped = if of_b.separation > of_a.separation + 0.1 * tolerance {
        clip(b, of_b.face, a, inverse, tolerance).map(|manifold| manifold.flipped(pose))
    } else {
        clip(a, of_a.face, b, pose, tolerance)
    };
    let is_as_near = |distance: f64| {
        clipped.is_some_and(|clipped| clipped.deepest().separation <= distance + tolerance)
    };
    if is_as_near(of_a.separation.max(of_b.separation) - radii) {
        return clipped;
    }
    // They are nearest at two corners, which give a direction only while they are apart.
    let gap = separation(a, b, pose);
    if gap.distance + radii <= tolerance || is_as_near(gap.distance) {
        return clipped;
    }
    Some(Manifold::single(gap))
}

/// Cuts the incident face of `b` down to the part that lies over the reference `face` of `a`.
pub(crate) fn clip(
    a: &Convex,
    face: usize,
    b: &Convex,
    pose: Pose,
    tolerance: f64,
) -> Option<Manifold> {
    let (normal, [start, end]) = (a.vertices[face].normal, a.face(face));
    let (tangent, width) = (normal.perp(), normal.perp_dot(end - start));
    // In this frame x runs along the reference face, and y is the height above it.
    let [mut low, mut high] = b.face(b.face_toward(-pose.unrotate(normal)).0).map(|point| {
        let offset = pose.transform(point) - start;
        DVec2::new(offset.dot(tangent), offset.dot(normal))
    });
    if low.x > high.x {
        (low, high) = (high, low);
    }
    let edge = tolerance.min(0.25 * width);
    if high.x < edge || low.x > width - edge {
        return None;
    }
    let height = |x: f64| low.y + (high.y - low.y) * (x - low.x) / (high.x - low.x);
    let cut = |point: DVec2| {
        let x = point.x.max(0.0).min(width);
        let y = if x == point.x { point.y } else { height(x) };
        let point = start + tangent * x + normal * a.radius;
        ManifoldPoint { point, separation: y - a.radius - b.radius }
    };
    Some(Manifold { normal, points: [cut(low), cut(high)], count: 2 })
}

/// The contact of `b` with the half-plane behind the origin, whose outward normal is `normal`.
pub(crate) fn manifold_with_plane(
    normal: DVec2,
    b: &Convex,
    pose: Pose,
    margin: f64,
) -> Option<Manifold> {
    let points = b.face(b.face_toward(-pose.unrotate(normal)).0).map(|point| {
        let point = pose.transform(point);
        let height = normal.dot(point);
        ManifoldPoint { point: point - normal * height, separation: height - b.radius }
    });
    let manifold =
        Manifold { normal, points: [points[1], points[0]], count: b.vertices.len().min(2) };
    (manifold.deepest().separation <= margin).then_some(manifold)
}
