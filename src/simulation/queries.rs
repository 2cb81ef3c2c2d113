//! Asking what lies at a point, in a box or along a path. Each sees across the seam of a box that
//! wraps.

use super::Simulation;
use crate::bodies::BodyId;
use crate::collision::Bounds;
use crate::error::{Error, Result};
use crate::geometry::{Aabb, Query, QueryFilter, QueryShape, RayHit};
use crate::math::{Coords, Vector, check};

impl<V: Vector> Simulation<V> {
    /// The bodies whose shapes come within `radius` of `point`, in the buffers' order.
    pub fn query_point(&self, point: V, radius: f64) -> Result<Vec<BodyId>> {
        self.query_point_filtered(point, radius, &QueryFilter::new())
    }

    /// [`Self::query_point`], among the bodies that `filter` sees.
    pub fn query_point_filtered(
        &self,
        point: V,
        radius: f64,
        filter: &QueryFilter,
    ) -> Result<Vec<BodyId>> {
        Coords::from(point).check("point", V::DIM)?;
        check::not_negative("radius", radius)?;
        self.query(filter).overlapping(&Aabb::at(point), radius)
    }

    /// The bodies whose shapes touch the box between two corners, in the buffers' order.
    pub fn query_box(&self, min: V, max: V) -> Result<Vec<BodyId>> {
        self.query_box_filtered(min, max, &QueryFilter::new())
    }

    /// [`Self::query_box`], among the bodies that `filter` sees.
    pub fn query_box_filtered(&self, min: V, max: V, filter: &QueryFilter) -> Result<Vec<BodyId>> {
        Coords::from(min).check("min", V::DIM)?;
        Coords::from(max).check("max", V::DIM)?;
        if min.max(max) != max {
            return Err(Error::invalid("must be no less than min on any axis").at("max"));
        }
        self.query(filter).overlapping(&Aabb { min, max }, 0.0)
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
        self.raycast_filtered(origin, direction, max_distance, &QueryFilter::new())
    }

    /// [`Self::raycast`], among the bodies that `filter` sees.
    pub fn raycast_filtered(
        &self,
        origin: V,
        direction: V,
        max_distance: f64,
        filter: &QueryFilter,
    ) -> Result<Option<RayHit<V>>> {
        Coords::from(origin).check("origin", V::DIM)?;
        Coords::from(direction).check("direction", V::DIM)?;
        if max_distance != f64::INFINITY {
            check::not_negative("maxDistance", max_distance)?;
        }
        if direction == V::ZERO {
            return Err(Error::invalid("must not be zero").at("direction"));
        }
        self.cast(&QueryShape::new(), [origin, unit(direction)], max_distance, filter)
    }

    /// The first body that `shape` meets as it goes straight from `from` to `to`.
    ///
    /// The hit's distance is how far the shape has gone. As with a ray, a body that it starts in is
    /// passed over. One that it only rests on counts if the path leads into it.
    ///
    /// ```
    /// use starwheel::{Body, QueryFilter, QueryShape, Simulation2, dvec2};
    ///
    /// let mut sim = Simulation2::default();
    /// sim.add_body(&Body::new().position(dvec2(5.0, 0.0)).radius(1.0))?;
    /// let (ball, all) = (QueryShape::new().radius(0.5), QueryFilter::new());
    /// let hit = sim.cast_shape(&ball, dvec2(0.0, 0.0), dvec2(9.0, 0.0), &all)?.unwrap();
    /// assert_eq!((hit.distance, hit.point), (3.5, dvec2(4.0, 0.0)));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn cast_shape(
        &self,
        shape: &QueryShape,
        from: V,
        to: V,
        filter: &QueryFilter,
    ) -> Result<Option<RayHit<V>>> {
        Coords::from(from).check("from", V::DIM)?;
        Coords::from(to).check("to", V::DIM)?;
        let direction = unit(to - from);
        self.cast(shape, [from, direction], (to - from).dot(direction), filter)
    }

    fn cast(
        &self,
        shape: &QueryShape,
        ray: [V; 2],
        reach: f64,
        filter: &QueryFilter,
    ) -> Result<Option<RayHit<V>>> {
        let solid = shape.solid(V::DIM)?;
        if ray[1] == V::ZERO {
            return Ok(None);
        }
        let hit = self.query(filter).cast(shape.placed(solid.as_ref(), V::DIM), ray, reach)?;
        Ok(hit.map(|hit| RayHit { point: self.wrapped(hit.point), ..hit }))
    }

    pub(super) fn query<'a>(&'a self, filter: &'a QueryFilter) -> Query<'a, V> {
        Query { bodies: &self.bodies, index: &self.query_index, filter, period: self.period() }
    }

    /// The same point within a box that wraps.
    pub(super) fn wrapped(&self, mut point: V) -> V {
        let period = self.period();
        let min = self.bounds.as_ref().map_or(V::ZERO, |bounds| bounds.min.to());
        for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
            point[axis] -= ((point[axis] - min[axis]) / period[axis]).floor() * period[axis];
        }
        point
    }

    fn period(&self) -> V {
        self.bounds.as_ref().map_or(V::ZERO, Bounds::period)
    }
}

/// The unit vector along one of any length, or zero.
fn unit<V: Vector>(vector: V) -> V {
    (vector / vector.abs().max_element()).normalize_or_zero()
}
