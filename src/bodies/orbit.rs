//! Orbital elements, to and from a position and a velocity.
//!
//! The formulas are those of Murray and Dermott, *Solar System Dynamics* (1999), chapter 2, and the
//! conventions are REBOUND's. `mu` is always G·(M + m).

use super::BodyRef;
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::check;
use glam::{DVec2, DVec3, dvec2, dvec3};
use libm::{asinh, atan2, cosh, remainder, sincos, sinh};
use std::f64::consts::TAU;

/// An eccentricity, or the sine of an inclination, below this is rounding error, and counts as 0.
const NEGLIGIBLE: f64 = 1e-13;

description! {
    /// A body's two-body orbit about another. Angles are in radians.
    ///
    /// ```
    /// use starwheel::forces::Gravity;
    /// use starwheel::{Body, Orbit, Scene, Simulation2};
    ///
    /// let comet = Body::new().mass(0.0).orbit(Orbit::new("Sun", 4.0).eccentricity(0.75));
    /// let scene = Scene::new().force(Gravity::new()).body(Body::new().name("Sun")).body(comet);
    /// assert_eq!(Simulation2::new(&scene)?.positions()[1].x, 1.0);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub struct Orbit {
        /// The body that it goes round. In a scene that must be an earlier one.
        pub around: BodyRef,
        /// Half the longest diameter of an ellipse. It is negative for a hyperbola.
        pub semi_major_axis: f64,
        /// 0 for a circle, under 1 for an ellipse, and over 1 for a hyperbola.
        #[serde(default)]
        pub eccentricity: f64,
        /// The angle to the xy plane. In 2D it is 0, or π for a clockwise orbit.
        #[serde(default)]
        pub inclination: f64,
        /// The angle from +x to where the body rises through the xy plane.
        #[serde(default)]
        pub ascending_node: f64,
        /// The angle along the orbit from that node to the nearest point.
        #[serde(default)]
        pub argument_of_periapsis: f64,
        /// The time since the nearest point, as an angle: 2π is one period.
        #[serde(default)]
        pub mean_anomaly: f64,
        /// The time of one turn, which `orbitOf` gives for an ellipse. It is not read.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub period: Option<f64>,
    }
}

impl Orbit {
    /// A circle of this radius in the xy plane, counter-clockwise from +x.
    pub fn new(around: impl Into<BodyRef>, semi_major_axis: f64) -> Self {
        Self {
            around: around.into(),
            semi_major_axis,
            eccentricity: 0.0,
            inclination: 0.0,
            ascending_node: 0.0,
            argument_of_periapsis: 0.0,
            mean_anomaly: 0.0,
            period: None,
        }
    }

    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        let (a, e) = (self.semi_major_axis, self.eccentricity);
        check::not_negative("eccentricity", e)?;
        check::that("eccentricity", e, e != 1.0, "under or over 1, since a parabola has no axis")?;
        match e < 1.0 {
            true => check::that("semiMajorAxis", a, a > 0.0, "more than 0 for an ellipse")?,
            false => check::that("semiMajorAxis", a, a < 0.0, "less than 0 for a hyperbola")?,
        }
        // π to three places will do.
        let is_flat = dimensions == 3 || libm::sin(self.inclination).abs() < 1e-3;
        check::that("inclination", self.inclination, is_flat, "0 or π in a 2D scene")?;
        check::finite("ascendingNode", self.ascending_node)?;
        check::finite("argumentOfPeriapsis", self.argument_of_periapsis)?;
        check::finite("meanAnomaly", self.mean_anomaly)
    }

    /// The unit vectors toward the periapsis, and a quarter turn further along the orbit.
    pub(crate) fn axes(&self, dimensions: usize) -> [DVec3; 2] {
        let (sin_node, cos_node) = sincos(self.ascending_node);
        let (sin_tilt, cos_tilt) = match sincos(self.inclination) {
            (_, cos) if dimensions == 2 => (0.0, cos.signum()),
            both => both,
        };
        let node = dvec3(cos_node, sin_node, 0.0);
        let past_node = dvec3(-sin_node * cos_tilt, cos_node * cos_tilt, sin_tilt);
        let (sin, cos) = sincos(self.argument_of_periapsis);
        [node * cos + past_node * sin, past_node * cos - node * sin]
    }

    /// The position and the velocity relative to the body that it goes round.
    pub(crate) fn state(&self, mu: f64, dimensions: usize) -> [DVec3; 2] {
        let (a, e) = (self.semi_major_axis, self.eccentricity);
        let (sin, cos) = match e < 1.0 {
            true => sincos(eccentric_anomaly(e, self.mean_anomaly)),
            false => {
                let anomaly = hyperbolic_anomaly(e, self.mean_anomaly);
                (sinh(anomaly), cosh(anomaly))
            }
        };
        let flattening = ((1.0 - e) * (1.0 + e)).abs().sqrt();
        let position = dvec2(a * (cos - e), a.abs() * flattening * sin);
        let velocity =
            dvec2(-sin, flattening * cos) * (mu / a.abs()).sqrt() / (1.0 - e * cos).abs();
        let [p, q] = self.axes(dimensions);
        [position, velocity].map(|DVec2 { x, y }| p * x + q * y)
    }

    /// The orbit through a relative position and velocity. An angle that it does not define is 0.
    pub(crate) fn through(
        around: BodyRef,
        mu: f64,
        position: DVec3,
        velocity: DVec3,
    ) -> Result<Self> {
        let (r, momentum) = (position.length(), position.cross(velocity));
        let (h, radial) = (momentum.length(), position.dot(velocity));
        let a = 1.0 / (2.0 / r - velocity.length_squared() / mu);
        // The eccentricity times the cosine and the sine of the true anomaly.
        let (e_cos, e_sin) = (h * h / (mu * r) - 1.0, h * radial / (mu * r));
        let e = Some(libm::hypot(e_cos, e_sin)).filter(|&e| e > NEGLIGIBLE).unwrap_or(0.0);
        if !(h > 0.0 && a.is_finite() && e.is_finite() && e != 1.0 && (a > 0.0) == (e < 1.0)) {
            let problem =
                ": the path is a straight line or a parabola, which have no such elements";
            return Err(Error::invalid(problem));
        }

        let sideways = libm::hypot(momentum.x, momentum.y);
        let sideways = if sideways > NEGLIGIBLE * h { sideways } else { 0.0 };
        let node =
            if sideways > 0.0 { dvec3(-momentum.y, momentum.x, 0.0) / sideways } else { DVec3::X };
        let from_node = atan2(position.dot(momentum.cross(node)) / h, position.dot(node));
        let true_anomaly = if e > 0.0 { atan2(e_sin, e_cos) } else { from_node };
        let mean_anomaly = if e < 1.0 {
            let (sin, cos) = sincos(true_anomaly / 2.0);
            let anomaly = 2.0 * atan2((1.0 - e).sqrt() * sin, (1.0 + e).sqrt() * cos);
            within_a_turn(anomaly - e * libm::sin(anomaly))
        } else {
            let e_sinh = radial / (-mu * a).sqrt();
            e_sinh - asinh(e_sinh / e)
        };
        Ok(Self {
            around,
            semi_major_axis: a,
            eccentricity: e,
            inclination: atan2(sideways, momentum.z),
            ascending_node: within_a_turn(atan2(node.y, node.x)),
            argument_of_periapsis: within_a_turn(from_node - true_anomaly),
            mean_anomaly,
            period: (a > 0.0).then(|| TAU * a * (a / mu).sqrt()),
        })
    }
}

/// The same angle from 0 up to 2π. One that is below 0 only by rounding is 0.
fn within_a_turn(angle: f64) -> f64 {
    let angle = remainder(angle, TAU);
    if angle < -NEGLIGIBLE { angle + TAU } else { angle.max(0.0) }
}

/// Solves Kepler's equation, M = E − e·sin E.
fn eccentric_anomaly(e: f64, mean_anomaly: f64) -> f64 {
    let mean = remainder(mean_anomaly, TAU);
    let start = (mean.abs() + e).min(TAU / 2.0);
    newton_from_above(start, |anomaly| {
        let (sin, cos) = sincos(anomaly);
        (anomaly - e * sin - mean.abs()) / (1.0 - e * cos)
    })
    .copysign(mean)
}

/// Solves M = e·sinh H − H.
fn hyperbolic_anomaly(e: f64, mean: f64) -> f64 {
    let start = asinh(mean.abs() / (e - 1.0));
    newton_from_above(start, |anomaly| {
        (e * sinh(anomaly) - anomaly - mean.abs()) / (e * cosh(anomaly) - 1.0)
    })
    .copysign(mean)
}

/// Newton's method for a rising, convex function, from above its root. Every `step` then goes
/// down, so the first that does not is rounding error.
fn newton_from_above(mut x: f64, step: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..200 {
        match (x - step(x)).max(0.0) {
            next if next < x => x = next,
            _ => break,
        }
    }
    x
}
