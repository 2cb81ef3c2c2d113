//! Reading the fields that bodies and forces make.

use super::Simulation;
use crate::error::{Error, Result};
use crate::fields::{self, FieldLineOptions, Probe, Region};
use crate::forces::FieldKind;
use crate::math::{Coords, Vector};

impl<V: Vector> Simulation<V> {
    /// A field at a point, by the exact sum. In 2D this is the part that lies in the plane, so
    /// it leaves out a `magnetic` force, whose field is along z.
    ///
    /// ```
    /// use starwheel::forces::Electric;
    /// use starwheel::{Body, FieldKind, Scene, Simulation2, dvec2};
    ///
    /// let sim = Simulation2::new(&Scene::new().force(Electric::new()).body(Body::new().charge(8.0)))?;
    /// assert_eq!(sim.field_at(FieldKind::Electric, dvec2(2.0, 0.0))?, dvec2(2.0, 0.0));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn field_at(&self, kind: FieldKind, point: V) -> Result<V> {
        Coords::from(point).check("point", V::DIM)?;
        let bodies = self.bodies_at_centers();
        let field = Probe::new(kind, &bodies, &self.forces)?.at(point.to_3d());
        if !field.is_finite() {
            return Err(Error::limit("is so near a source that the field overflows").at("point"));
        }
        Ok(V::from_3d(field))
    }

    /// The potential energy of a unit mass, or a unit charge, at a point. Its zeros are those of
    /// [`Self::diagnostics`]. A magnetic field has no such potential.
    pub fn potential_at(&self, kind: FieldKind, point: V) -> Result<f64> {
        if kind == FieldKind::Magnetic {
            return Err(Error::invalid(r#"must be "gravity" or "electric""#).at("kind"));
        }
        Coords::from(point).check("point", V::DIM)?;
        let bodies = self.bodies_at_centers();
        let potential = Probe::new(kind, &bodies, &self.forces)?.potential_at(point.to_3d());
        if !potential.is_finite() {
            return Err(
                Error::limit("is so near a source that the potential overflows").at("point")
            );
        }
        Ok(potential)
    }

    /// Lines that run along a field. Each ends on a source or at the bounds, or closes on itself.
    pub fn field_lines(&self, kind: FieldKind, options: &FieldLineOptions) -> Result<Vec<Vec<V>>> {
        let bodies = self.bodies_at_centers();
        let probe = Probe::new(kind, &bodies, &self.forces)?;
        let walls = self.bounds.as_ref().map(|bounds| Region::new(bounds.min, bounds.max));
        let lines = fields::lines(&probe, options, walls)?;
        Ok(lines.iter().map(|line| line.iter().map(|&point| V::from_3d(point)).collect()).collect())
    }
}
