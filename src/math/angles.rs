//! Directions for games. Angles are compass bearings in radians: 0 is +y, growing toward +x.

use super::Vector;
use glam::{DVec2, DVec3};
use std::f64::consts::PI;

/// Which way the y axis points on the screen. A bearing of 0 is up the screen either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum YAxis {
    /// As on a map.
    #[default]
    Up,
    /// As on a canvas.
    Down,
}

impl YAxis {
    fn sign(self) -> f64 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}

/// A vector in the plane as a distance and a bearing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polar {
    /// The vector's length.
    pub distance: f64,
    /// The bearing, from −π to π. It is 0 for the zero vector.
    pub angle: f64,
}

/// A vector in space as a distance and two angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spherical {
    /// The vector's length.
    pub distance: f64,
    /// The bearing on the horizon, from −π to π.
    pub azimuth: f64,
    /// The angle above the horizon, toward +z, from −π/2 to π/2.
    pub elevation: f64,
}

/// Converts degrees to radians.
pub fn radians(degrees: f64) -> f64 {
    degrees * (PI / 180.0)
}

/// Converts radians to degrees.
pub fn degrees(radians: f64) -> f64 {
    radians * (180.0 / PI)
}

/// The vector of length `distance` on the bearing `angle`.
///
/// ```
/// use starwheel::math::{YAxis, from_polar, radians};
///
/// let east = from_polar(2.0, radians(90.0), YAxis::Up);
/// assert!((east.x - 2.0).abs() < 1e-15 && east.y.abs() < 1e-15);
/// ```
pub fn from_polar(distance: f64, angle: f64, y_axis: YAxis) -> DVec2 {
    DVec2::new(libm::sin(angle), y_axis.sign() * libm::cos(angle)) * distance
}

/// The length and bearing of `vector`.
pub fn to_polar(vector: DVec2, y_axis: YAxis) -> Polar {
    // Adding zero turns −0 into +0, which atan2 would take for due south.
    let angle = libm::atan2(vector.x + 0.0, y_axis.sign() * vector.y + 0.0);
    Polar { distance: vector.length(), angle }
}

/// The vector of length `distance` on the bearing `azimuth`, raised by `elevation` toward +z.
pub fn from_spherical(distance: f64, azimuth: f64, elevation: f64) -> DVec3 {
    from_polar(distance * libm::cos(elevation), azimuth, YAxis::Up)
        .extend(distance * libm::sin(elevation))
}

/// The length, bearing and elevation of `vector`.
pub fn to_spherical(vector: DVec3) -> Spherical {
    let level = to_polar(vector.truncate(), YAxis::Up);
    Spherical {
        distance: vector.length(),
        azimuth: level.angle,
        elevation: libm::atan2(vector.z, level.distance),
    }
}

/// The distance between two points.
pub fn distance<V: Vector>(a: V, b: V) -> f64 {
    (b - a).length()
}

/// The velocity that heads from `from` to `to` at `speed`. It is zero on arrival.
///
/// ```
/// use starwheel::{dvec2, math::velocity_toward};
///
/// assert_eq!(velocity_toward(dvec2(1.0, 1.0), dvec2(1.0, 9.0), 3.0), dvec2(0.0, 3.0));
/// ```
pub fn velocity_toward<V: Vector>(from: V, to: V, speed: f64) -> V {
    (to - from).normalize_or_zero() * speed
}
