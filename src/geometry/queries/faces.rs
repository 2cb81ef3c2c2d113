//! The faces on which two shapes touch.

use super::Placed;
use crate::error::{Result, push};
use crate::geometry::{ShapePair, planar};
use glam::DVec3;

// As shares of the smaller shape's size.
/// Shapes touch from this distance on. Both contact models leave bodies at rest nearer than this.
const TOUCH: f64 = 0.004;
/// Corners that overlap by less than this only graze, as a box does the next tile of its floor.
const GRAZE: f64 = 0.04;

/// The least cosine between two normals of one face.
const SAME_FACE: f64 = 0.999;

/// One face on which two shapes touch.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    /// From the first shape to the second.
    pub normal: DVec3,
    /// The middle of what touches, relative to the first shape.
    pub point: DVec3,
    /// The deepest overlap, as a share of the smaller shape's size.
    pub depth: f64,
}

impl Placed<'_> {
    /// No shape touches it from farther away than the sum of their margins.
    pub fn margin(&self) -> f64 {
        TOUCH * self.size()
    }

    /// Adds the faces on which `other`, at `offset`, touches it.
    pub(super) fn faces(&self, other: Placed, offset: DVec3, faces: &mut Vec<Face>) -> Result<()> {
        let size = match [self.size(), other.size()] {
            [0.0, size] | [size, 0.0] => 1e-3 * size,
            [a, b] => a.min(b),
        };
        if size == 0.0 {
            return Ok(());
        }
        let (within, graze) = (TOUCH * size, GRAZE * size);
        if !self.is_planar {
            let shapes = ShapePair::new(self.collider, other.collider, self.dimensions);
            let shapes = ShapePair { skin: 1e-3 * within, ..shapes };
            for found in shapes.manifold(offset, within, 0.5 * within).points() {
                let depth = -found.distance / size;
                push(faces, Face { normal: found.normal, point: found.point, depth })?;
            }
            return Ok(());
        }
        let (own, others) = (self.collider.parts()?, other.collider.parts()?);
        let frame = self.pose(DVec3::ZERO);
        let pose = frame.relative(other.pose(offset));
        for (a, b) in own.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
            let Some(manifold) = planar::manifold(a, b, pose, within, within) else { continue };
            let depth = -manifold.deepest().separation;
            let pressed =
                planar::Pose { position: pose.position - manifold.normal * 3.0 * graze, ..pose };
            let is_angular = a.is_polygon() && b.is_polygon();
            if is_angular && depth < graze && planar::separation(a, b, pressed).distance > -graze {
                continue;
            }
            let [first, second] = manifold.points.map(|it| {
                if it.separation <= within { it.point } else { manifold.deepest().point }
            });
            let [normal, point] =
                [manifold.normal, first.midpoint(second)].map(|it| frame.rotate(it).extend(0.0));
            add(faces, Face { normal, point, depth: depth / size })?;
        }
        Ok(())
    }
}

/// Of parts that touch on one face, the deepest stands for all.
fn add(faces: &mut Vec<Face>, new: Face) -> Result<()> {
    match faces.iter_mut().find(|face| face.normal.dot(new.normal) > SAME_FACE) {
        Some(face) if new.depth > face.depth => *face = new,
        Some(_) => {}
        None => push(faces, new)?,
    }
    Ok(())
}
