//! The area, centre of mass and moment of inertia of a shape of even density.

use super::Convex;
use crate::bodies::shape::Solid;
use glam::DVec2;
use std::f64::consts::PI;

/// How a shape's area is spread.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct MassProperties {
    pub area: f64,
    pub centroid: DVec2,
    /// The moment of inertia of a unit mass about the centroid.
    pub unit_inertia: f64,
}

impl MassProperties {
    /// Those of a body's shape: its solid, or else a circle of `radius`.
    pub fn of_body(radius: f64, solid: Option<&Solid>) -> Self {
        match solid {
            None => Self::circle(DVec2::ZERO, radius),
            Some(Solid::Box(size)) => Self::rectangle(DVec2::ZERO, size.to()),
            Some(&Solid::Segment(from, to)) => {
                Self::rectangle(from.midpoint(to), DVec2::X * from.distance(to))
            }
            Some(Solid::Figure(figure)) => figure.mass,
            Some(mask) => Self::of(&mask.parts().unwrap_or_default()),
        }
    }

    pub(super) fn of(parts: &[Convex]) -> Self {
        parts.iter().map(Self::of_part).reduce(Self::with).unwrap_or_default()
    }

    fn of_part(part: &Convex) -> Self {
        let [from, to] = part.face(0);
        match part.vertices.len() {
            1 => Self::circle(from, part.radius),
            2 => Self::capsule(from, to, part.radius),
            count => (1..count - 1)
                .map(|face| Self::triangle(from, part.face(face)))
                .fold(Self::circle(from, 0.0), Self::with),
        }
    }

    fn circle(centroid: DVec2, radius: f64) -> Self {
        Self { area: PI * radius * radius, centroid, unit_inertia: 0.5 * radius * radius }
    }

    fn rectangle(centroid: DVec2, size: DVec2) -> Self {
        Self { area: size.x * size.y, centroid, unit_inertia: size.length_squared() / 12.0 }
    }

    fn triangle(a: DVec2, [b, c]: [DVec2; 2]) -> Self {
        let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
        let area = 0.5 * (b - a).perp_dot(c - a).abs();
        Self { area, centroid: (a + b + c) / 3.0, unit_inertia: sides / 36.0 }
    }

    /// A rectangle and two half discs. The centroid of each half lies 4r/3π beyond its end.
    fn capsule(from: DVec2, to: DVec2, radius: f64) -> Self {
        let (middle, length) = (from.midpoint(to), from.distance(to));
        let mut ends = Self::circle(middle, radius);
        ends.unit_inertia += length * (0.25 * length + 4.0 * radius / (3.0 * PI));
        Self::rectangle(middle, DVec2::new(length, 2.0 * radius)).with(ends)
    }

    /// Both together, by the parallel axis theorem. Two that have no area count equally.
    fn with(self, other: Self) -> Self {
        let area = self.area + other.area;
        let share = if area > 0.0 { other.area / area } else { 0.5 };
        let offset = other.centroid - self.centroid;
        let own = self.unit_inertia + share * (other.unit_inertia - self.unit_inertia);
        let unit_inertia = own + share * (1.0 - share) * offset.length_squared();
        Self { area, centroid: self.centroid + offset * share, unit_inertia }
    }
}
