//! What lies in a region, along a path, or against a body.
//!
//! The index finds the bodies whose boxes are near, and each of those is tested in the order of
//! the rows. So a result is that of testing every body, whatever the state of the index.

mod caster;
mod faces;
mod filter;
mod index;
mod path;
mod placed;

pub use caster::QueryShape;
pub(crate) use faces::Face;
pub use filter::QueryFilter;
pub(crate) use index::QueryIndex;
pub(crate) use placed::Placed;

use super::Aabb;
use crate::bodies::{Bodies, BodyId};
use crate::error::{Result, push};
use crate::math::Vector;
use path::{Path, images};

/// Where a ray or a moving shape first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<V> {
    /// The body.
    pub id: BodyId,
    /// How far the ray or the shape has gone.
    pub distance: f64,
    /// On the body's surface.
    pub point: V,
    /// The unit vector out of the surface there.
    pub normal: V,
}

/// The bodies that a query sees.
pub(crate) struct Query<'a, V> {
    pub bodies: &'a Bodies<V>,
    pub index: &'a QueryIndex<V>,
    pub filter: &'a QueryFilter,
    /// The width of each axis that wraps, and 0 for the others.
    pub period: V,
}

impl<V: Vector> Query<'_, V> {
    fn rows_near(&self, path: &Path<V>) -> Result<Vec<usize>> {
        let mut rows = self.index.rows_near(self.bodies, path)?;
        rows.retain(|&row| self.filter.sees(self.bodies.id(row), self.bodies.filters.get(row)));
        Ok(rows)
    }

    /// The ids of the bodies that touch a box, or that come within `radius` of one that is a point.
    pub fn overlapping(&self, region: &Aabb<V>, radius: f64) -> Result<Vec<BodyId>> {
        let mut ids = Vec::new();
        for row in self.rows_near(&Path::still(region.grown(radius), self.period))? {
            let (body, position) = (Placed::of(self.bodies, row), self.bodies.positions[row]);
            let reach = body.aabb::<V>().grown(radius).shifted(position);
            for shift in images(&reach, region, self.period) {
                let [min, max] = [region.min, region.max].map(|at| at - (position + shift));
                if body.touches_box(min.to_3d(), max.to_3d(), radius)? {
                    push(&mut ids, self.bodies.id(row))?;
                    break;
                }
            }
        }
        Ok(ids)
    }

    /// The first body that `shape` meets as it goes from `origin` along the unit vector `direction`,
    /// within `reach`. The path ends when it has gone one period along an axis that wraps, and the
    /// point of the hit is not wrapped.
    pub fn cast(
        &self,
        shape: Placed,
        [origin, direction]: [V; 2],
        reach: f64,
    ) -> Result<Option<RayHit<V>>> {
        let start = shape.aabb::<V>().shifted(origin);
        let path = Path::new(start, direction, reach, self.period);
        let mut first: Option<RayHit<V>> = None;
        for row in self.rows_near(&path)? {
            let (body, position) = (Placed::of(self.bodies, row), self.bodies.positions[row]);
            let aabb = body.aabb::<V>().shifted(position);
            let offsets =
                |region| images(&aabb, region, self.period).map(|shift| origin - position - shift);
            let mut nearer = None;
            for offset in offsets(&path.extent) {
                let reach = nearer.or(first).map_or(path.reach, |hit| hit.distance);
                if let Some(hit) = shape.cast(body, offset.to_3d(), direction.to_3d(), reach)?
                    && (hit.distance < reach || nearer.or(first).is_none())
                {
                    let point = origin + direction * hit.distance + V::from_3d(hit.lever);
                    let (id, normal) = (self.bodies.id(row), V::from_3d(hit.normal + 0.0));
                    nearer = Some(RayHit { id, distance: hit.distance, point, normal });
                }
            }
            for offset in offsets(&start) {
                if nearer.is_some() && shape.starts_in(body, offset.to_3d())? {
                    nearer = None;
                }
            }
            first = nearer.or(first);
        }
        Ok(first)
    }

    /// The faces on which other bodies touch the one in `row`, each with the other's row. The
    /// points are relative to the body in `row`, and the normals point away from it.
    pub fn touching(&self, row: usize) -> Result<Vec<(usize, Face)>> {
        let (body, position) = (Placed::of(self.bodies, row), self.bodies.positions[row]);
        let region = body.aabb::<V>().grown(body.margin()).shifted(position);
        let (mut all, mut faces) = (Vec::new(), Vec::new());
        let rows = self.rows_near(&Path::still(region, self.period))?;
        for other_row in rows.into_iter().filter(|&other_row| other_row != row) {
            let (other, at) =
                (Placed::of(self.bodies, other_row), self.bodies.positions[other_row]);
            let aabb = other.aabb::<V>().grown(other.margin()).shifted(at);
            for shift in images(&aabb, &region, self.period) {
                body.faces(other, (at + shift - position).to_3d(), &mut faces)?;
            }
            faces.drain(..).try_for_each(|face| push(&mut all, (other_row, face)))?;
        }
        Ok(all)
    }
}
