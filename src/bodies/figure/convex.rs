//! The one shape that rigid contacts know: a convex core, grown by a radius.

use glam::{DVec2, dvec2};
use std::borrow::Cow;

/// A position and a rotation in the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: DVec2,
    /// The cosine and the sine of the angle.
    pub rotation: DVec2,
}

impl Pose {
    pub const IDENTITY: Self = Self::at(DVec2::ZERO);

    pub const fn at(position: DVec2) -> Self {
        Self { position, rotation: DVec2::X }
    }

    pub fn new(position: DVec2, angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        Self { position, rotation: dvec2(cos, sin) }
    }

    #[inline]
    pub fn rotate(self, vector: DVec2) -> DVec2 {
        self.rotation.rotate(vector)
    }

    #[inline]
    pub fn unrotate(self, vector: DVec2) -> DVec2 {
        dvec2(self.rotation.dot(vector), self.rotation.perp_dot(vector))
    }

    #[inline]
    pub fn transform(self, point: DVec2) -> DVec2 {
        self.position + self.rotate(point)
    }

    /// `other`, as seen from this pose.
    #[inline]
    pub fn relative(self, other: Self) -> Self {
        let position = self.unrotate(other.position - self.position);
        Self { position, rotation: self.unrotate(other.rotation) }
    }

    #[inline]
    pub fn inverse(self) -> Self {
        self.relative(Self::IDENTITY)
    }
}

/// A corner of a core, and the outward normal of the face that leads to the next corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vertex {
    pub point: DVec2,
    pub normal: DVec2,
}

/// Everything within `radius` of a core. A core of one vertex makes a circle, and one of two a
/// capsule or a segment. More wind counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Convex {
    pub vertices: Cow<'static, [Vertex]>,
    pub radius: f64,
}

impl Convex {
    /// The origin, with no size.
    pub const POINT: &Self = &Self {
        vertices: Cow::Borrowed(&[Vertex { point: DVec2::ZERO, normal: DVec2::Y }]),
        radius: 0.0,
    };

    /// `points` must be convex and wind counter-clockwise. Those that repeat are dropped.
    pub fn new(points: &[DVec2], radius: f64) -> Self {
        let faces = points.iter().zip(points.iter().cycle().skip(1));
        let vertex = |(&point, &next): (&DVec2, &DVec2)| {
            Some(Vertex { point, normal: (point - next).perp().try_normalize()? })
        };
        let mut vertices: Vec<_> = faces.filter_map(vertex).collect();
        if vertices.len() < 2 {
            vertices = vec![Vertex { point: points[0], normal: DVec2::Y }];
        }
        Self { vertices: vertices.into(), radius }
    }

    pub fn circle(center: DVec2, radius: f64) -> Self {
        Self::new(&[center], radius)
    }

    pub fn rectangle(center: DVec2, size: DVec2) -> Self {
        let signs = [dvec2(-0.5, -0.5), dvec2(0.5, -0.5), dvec2(0.5, 0.5), dvec2(-0.5, 0.5)];
        Self::new(&signs.map(|signs| center + signs * size), 0.0)
    }

    /// The same shape, moved to `pose`.
    pub fn placed(&self, pose: Pose) -> Self {
        let place = |vertex: &Vertex| Vertex {
            point: pose.transform(vertex.point),
            normal: pose.rotate(vertex.normal),
        };
        Self { vertices: self.vertices.iter().map(place).collect(), radius: self.radius }
    }

    #[inline]
    pub fn is_circle(&self) -> bool {
        self.vertices.len() == 1
    }

    /// Whether the core has an inside.
    #[inline]
    pub fn is_polygon(&self) -> bool {
        self.vertices.len() > 2
    }

    /// The two ends of a face.
    #[inline]
    pub fn face(&self, index: usize) -> [DVec2; 2] {
        let next = self.vertices.get(index + 1).unwrap_or(&self.vertices[0]);
        [self.vertices[index].point, next.point]
    }

    /// The face whose normal is nearest to `direction`, and the cosine between the two.
    #[inline]
    pub fn face_toward(&self, direction: DVec2) -> (usize, f64) {
        let cosines = self.vertices.iter().map(|vertex| vertex.normal.dot(direction)).enumerate();
        cosines.fold((0, f64::MIN), |best, face| if face.1 > best.1 { face } else { best })
    }

    /// The mean of the vertices, which lies in the core.
    pub fn middle(&self) -> DVec2 {
        self.vertices.iter().map(|vertex| vertex.point).sum::<DVec2>() / self.vertices.len() as f64
    }

    /// The radius of the largest circle about [`Self::middle`] that fits in the shape.
    pub fn inner_radius(&self) -> f64 {
        let middle = self.middle();
        let depths = self.vertices.iter().map(|vertex| vertex.normal.dot(vertex.point - middle));
        self.radius + if self.is_polygon() { depths.fold(f64::MAX, f64::min).max(0.0) } else { 0.0 }
    }

    /// How far the core reaches from the origin, and so how far a turn of one radian moves it.
    pub fn reach(&self) -> f64 {
        self.vertices.iter().map(|vertex| vertex.point.length_squared()).fold(0.0, f64::max).sqrt()
    }

    /// The least and greatest corners of the box around it at `pose`.
    #[inline]
    pub fn extent(&self, pose: Pose) -> (DVec2, DVec2) {
        let points = self.vertices.iter().map(|vertex| pose.rotate(vertex.point));
        let empty = (DVec2::MAX, DVec2::MIN);
        let (min, max) = points.fold(empty, |(min, max), point| (min.min(point), max.max(point)));
        (pose.position + (min - self.radius), pose.position + (max + self.radius))
    }
}
