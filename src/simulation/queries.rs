//! Asking what lies at a point, in a box or along a ray. Each sees across the seam of a box that
//! wraps.

use super::Simulation;
use crate::bodies::BodyId;
use crate::collision::Bounds;
use crate::error::{Error, Result};
use crate::geometry::{Aabb, RayHit, overlapping, planar, raycast};
use crate::math::{Coords, Vector, check};

fn flat<V: Vector>(vector: V) -> glam::DVec2 {
    vector.to_3d().truncate()
}

impl<V: Vector> Simulation<V> {
    /// The bodies whose shapes come within `radius` of `point`, in the buffers' order.
    pub fn query_point(&self, point: V, radius: f64) -> Result<Vec<BodyId>> {
        Coords::from(point).check("point", V::DIM)?;
        check::not_negative("radius", radius)?;
        if let Some((_, store)) = self.rigid() {
            return planar::overlapping(store, flat(point), flat(point), radius);
        }
        overlapping(&self.bodies, &Aabb::at(point), radius, self.period())
    }

    /// The bodies whose shapes touch the box between two corners, in the buffers' order.
    pub fn query_box(&self, min: V, max: V) -> Result<Vec<BodyId>> {
        Coords::from(min).check("min", V::DIM)?;
        Coords::from(max).check("max", V::DIM)?;
        if min.max(max) != max {
            return Err(Error::invalid("must be no less than min on any axis").at("max"));
        }
        if let Some((_, store)) = self.rigid() {
            return planar::overlapping(store, flat(min), flat(max), 0.0);
        }
        overlapping(&self.bodies, &Aabb { min, max }, 0.0, self.period())
    }

    /// The first body that a ray enters within `max_distance`, which may be infinite.
    ///
    /// `direction` may have any length but 0. A body that holds `origin` is passed over, so a ray
    /// can start from the centre of a ship. In a box that wraps, a ray goes round at most once.
    ///
    /// ```
    /// use starwheel::{Body, Simulation2, dvec2};
    ///
    /// let mut sim = Simulation2::default();
    /// let ball = sim.add_body(&Body::new().position(dvec2(5.0, 0.0)).radius(1.0))?;
    /// let hit = sim.raycast(dvec2(0.0, 0.0), dvec2(1.0, 0.0), f64::INFINITY)?.unwrap();
    /// assert_eq!((hit.id, hit.distance), (ball, 4.0));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn raycast(&self, origin: V, direction: V, max_distance: f64) -> Result<Option<RayHit<V>>> {
        Coords::from(origin).check("origin", V::DIM)?;
        Coords::from(direction).check("direction", V::DIM)?;
        if max_distance != f64::INFINITY {
            check::not_negative("maxDistance", max_distance)?;
        }
        let longest = direction.abs().max_element();
        if longest == 0.0 {
            return Err(Error::invalid("must not be zero").at("direction"));
        }
        if let Some((_, store)) = self.rigid() {
            let direction = flat(direction / longest).normalize_or_zero();
            return planar::raycast(store, flat(origin), direction, max_distance);
        }
        let (ray, period) = ([origin, (direction / longest).normalize_or_zero()], self.period());
        let mut hit = raycast(&self.bodies, ray, max_distance, period);
        if let Some((hit, bounds)) = hit.as_mut().zip(self.bounds.as_ref()) {
            let min = bounds.min.to::<V>();
            for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
                hit.point[axis] -=
                    ((hit.point[axis] - min[axis]) / period[axis]).floor() * period[axis];
            }
        }
        Ok(hit)
    }

    fn period(&self) -> V {
        self.bounds.as_ref().map_or(V::ZERO, Bounds::period)
    }
}
