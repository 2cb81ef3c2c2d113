//! The tests of one shape that queries make, whether or not it turns.

use crate::bodies::Bodies;
use crate::bodies::shape::Solid;
use crate::error::Result;
use crate::geometry::planar::{self, Pose};
use crate::geometry::{Aabb, Collider, Parabola, ShapePair};
use crate::math::Vector;
use glam::{DVec2, DVec3};

/// The share of a shape's bulk that rounding may add to a distance.
const ROUNDING: f64 = 1e-12;
/// A cast shape has to sink in by this share of the pair's bulk, so that it slides along a floor
/// and over its seams.
const GRAZE: f64 = 1e-10;
/// An overlap up to this share of the smaller size is that of a body at rest on another.
const RESTING_OVERLAP: f64 = 0.05;

/// A shape about the origin, turned as its body is.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub collider: Collider<'a>,
    pub orientation: f64,
    /// Whether it needs the tests of shapes that turn.
    pub is_planar: bool,
    pub dimensions: usize,
}

/// Where a cast shape first meets a body.
pub(super) struct Hit {
    pub distance: f64,
    /// Out of the body.
    pub normal: DVec3,
    /// From the origin of the cast shape to the point that they share.
    pub lever: DVec3,
}

impl<'a> Placed<'a> {
    #[inline]
    pub fn of<V: Vector>(bodies: &'a Bodies<V>, row: usize) -> Self {
        Self {
            collider: Collider::of(bodies, row),
            orientation: *bodies.orientations.get(row),
            is_planar: bodies.are_rigid,
            dimensions: V::DIM,
        }
    }

    /// A box around it.
    #[inline]
    pub fn aabb<V: Vector>(&self) -> Aabb<V> {
        if self.orientation == 0.0 || self.collider.solid.is_none() {
            return self.collider.aabb();
        }
        Aabb::at(V::ZERO).grown(self.bulk())
    }

    /// How far it reaches from the origin, at most.
    #[inline(never)]
    pub(super) fn bulk(&self) -> f64 {
        let (min, max) = self.collider.extent();
        let corner = min.abs().max(max.abs());
        if self.dimensions == 2 { corner.truncate().length() } else { corner.length() }
    }

    pub(super) fn size(&self) -> f64 {
        self.collider.size(self.dimensions)
    }

    pub(super) fn pose(&self, position: DVec3) -> Pose {
        Pose::new(position.truncate(), self.orientation)
    }

    /// Whether it touches a box, or comes within `radius` of one that is a point.
    pub(super) fn touches_box(&self, min: DVec3, max: DVec3, radius: f64) -> Result<bool> {
        // The box is cut down to the shape's, or a vast one would round its own edges away.
        let spare = if self.is_planar { self.bulk() } else { 0.0 };
        let reach = self.aabb::<DVec3>().grown(radius + spare);
        let (min, max) = (min.max(reach.min), max.min(reach.max));
        if min.cmpgt(max).any() {
            return Ok(false);
        }
        let (center, size) = ((min + max) * 0.5, max - min);
        if self.is_planar {
            let region = planar::Convex::rectangle(center.truncate(), size.truncate());
            let (parts, pose) = (self.collider.parts()?, self.pose(DVec3::ZERO));
            let within = radius + ROUNDING * self.bulk();
            return Ok(parts
                .iter()
                .any(|part| planar::separation(&region, part, pose).distance <= within));
        }
        let cut = Solid::Box(size.into());
        let probe = Collider { radius, solid: (min != max).then_some(&cut) };
        Ok(ShapePair::new(self.collider, probe, self.dimensions).is_within(center, 0.0))
    }

    /// Whether it lies in `body`, from which it is at `offset`, deeper than one that rests there.
    pub(super) fn starts_in(&self, body: Placed, offset: DVec3) -> Result<bool> {
        let depth = RESTING_OVERLAP * self.size().min(body.size()) + ROUNDING * body.bulk();
        if !(self.is_planar || body.is_planar) {
            let shapes = ShapePair::new(body.collider, self.collider, self.dimensions);
            return Ok(shapes.is_within(offset, -depth));
        }
        let pose = self.pose(offset).relative(body.pose(DVec3::ZERO));
        let (own, others) = (self.collider.parts()?, body.collider.parts()?);
        Ok(own
            .iter()
            .any(|a| others.iter().any(|b| planar::separation(a, b, pose).distance < -depth)))
    }

    /// Where it meets `body` as it goes from `offset` along `direction`, within `reach`.
    pub(super) fn cast(
        &self,
        body: Placed,
        offset: DVec3,
        direction: DVec3,
        reach: f64,
    ) -> Result<Option<Hit>> {
        let (bulk, along) = (self.bulk() + body.bulk(), -offset.dot(direction));
        let aside = (offset + direction * along).length();
        if bulk == 0.0 || aside > 1.01 * bulk || along + bulk < 0.0 || along - bulk > reach {
            return Ok(None);
        }
        let is_point = self.bulk() == 0.0;
        let graze = if is_point { 0.0 } else { GRAZE * bulk };
        let hit = if self.is_planar || body.is_planar {
            // Only the stretch of the path that is near the body is cast.
            let skipped = (along - 2.0 * bulk).max(0.0);
            let start = offset + direction * skipped;
            let parts = [body.collider.parts()?, self.collider.parts()?];
            let poses = [body.pose(DVec3::ZERO), self.pose(start)];
            let travel = direction.truncate() * (4.0 * bulk);
            planar::cast_parts([&parts[0], &parts[1]], poses, travel, ROUNDING * bulk, graze).map(
                |(distance, gap)| Hit {
                    distance: skipped + distance,
                    normal: gap.normal.extend(0.0),
                    lever: gap.point.extend(0.0) - (start + direction * distance),
                },
            )
        } else {
            let duration = along + 2.0 * bulk;
            let duration = if is_point { duration.min(reach) } else { duration.min(reach + bulk) };
            let path =
                Parabola { offset, velocity: direction, acceleration: DVec3::ZERO, duration };
            let shapes = ShapePair::new(body.collider, self.collider, self.dimensions);
            shapes.cast(&path, graze, false).map(|hit| Hit {
                distance: hit.time,
                normal: hit.normal,
                lever: hit.point - path.at(hit.time),
            })
        };
        let exact = |hit| if is_point { Hit { lever: DVec3::ZERO, ..hit } } else { hit };
        Ok(hit.filter(|hit| hit.distance <= reach).map(exact))
    }

    /// How far it reaches from the origin along the unit vector `direction`, and the middle of the
    /// part of it that is within `tolerance` of that far.
    pub fn support(&self, direction: DVec3, tolerance: f64) -> Result<(f64, DVec3)> {
        if !self.is_planar {
            let (min, max) = self.collider.extent();
            let height = min.dot(direction).max(max.dot(direction));
            let middle = min.midpoint(max);
            return Ok((height, middle + direction * (height - middle.dot(direction))));
        }
        let (parts, pose) = (self.collider.parts()?, self.pose(DVec3::ZERO));
        let direction = direction.truncate();
        let tips = parts.iter().flat_map(|part| {
            let tip = move |point| pose.rotate(point) + direction * part.radius;
            part.vertices.iter().map(move |vertex| tip(vertex.point))
        });
        let height = tips.clone().map(|tip| tip.dot(direction)).fold(f64::MIN, f64::max);
        let farthest = tips.filter(|tip| tip.dot(direction) >= height - tolerance);
        let (min, max) =
            farthest.fold((DVec2::MAX, DVec2::MIN), |(min, max), tip| (min.min(tip), max.max(tip)));
        Ok((height, min.midpoint(max).extend(0.0)))
    }
}
