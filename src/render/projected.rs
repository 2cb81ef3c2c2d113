//! Projects bodies onto the screen, a block at a time.

use super::camera::Projection;
use crate::math::Vector;
use crate::math::lanes::{all, narrow};
use crate::simulation::between;
use std::ops::Range;
use wide::{f32x4, f64x2};

/// Bodies that are projected at a time. With so few, the processor fetches the next block from
/// memory while this one is drawn.
pub(super) const BLOCK: usize = 64;

/// Cuts runs of rows into blocks.
pub(super) fn blocks(runs: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    runs.iter()
        .flat_map(|run| run.clone().step_by(BLOCK).map(|start| start..run.end.min(start + BLOCK)))
}

/// Bodies on the screen. Places past the last are NaN.
pub(super) struct Projected {
    pub x: [f32x4; BLOCK / 4],
    pub y: [f32x4; BLOCK / 4],
    /// Toward the viewer from the projection's centre, on the same scale.
    pub z: [f32x4; BLOCK / 4],
}

impl Default for Projected {
    fn default() -> Self {
        let zeros = [f32x4::ZERO; BLOCK / 4];
        Self { x: zeros, y: zeros, z: zeros }
    }
}

impl Projected {
    /// Projects at most [`BLOCK`] bodies. Given `previous` positions and a lag, they are shown that
    /// share of the way back.
    #[inline]
    pub fn project<V: Vector>(
        &mut self,
        positions: &[V],
        previous: Option<(&[Option<V>], f64)>,
        projection: &Projection,
    ) {
        debug_assert!(positions.len() <= BLOCK);
        if let (Ok(whole), None) = (positions.try_into(), previous) {
            return self.fill(whole, projection);
        }
        let mut shown = [V::splat(f64::NAN); BLOCK];
        match previous {
            None => shown[..positions.len()].copy_from_slice(positions),
            Some((previous, lag)) => {
                for ((shown, &position), &previous) in shown.iter_mut().zip(positions).zip(previous)
                {
                    *shown = between(position, previous, lag);
                }
            }
        }
        self.fill(&shown, projection);
    }

    #[inline(never)]
    fn fill<V: Vector>(&mut self, positions: &[V; BLOCK], projection: &Projection) {
        let rows = [projection.right, projection.down, projection.toward_viewer()]
            .map(|row| row.as_vec3().to_array().map(all));
        let center = projection.center.to_array().map(f64x2::splat);
        let middle = projection.middle.as_vec2().to_array().map(all);
        let scale = f64x2::splat(projection.scale);
        for (group, [a, b, c, d]) in positions.as_chunks().0.iter().enumerate() {
            // Offsets are taken in f64, so that a picture far from the origin loses nothing.
            let offset = |axis: usize| {
                let pair = |a: &V, b: &V| (f64x2::new([a[axis], b[axis]]) - center[axis]) * scale;
                narrow(pair(a, b), pair(c, d))
            };
            let (x, y) = (offset(0), offset(1));
            let along = |row: &[f32x4; 3]| match V::DIM {
                2 => row[0] * x + row[1] * y,
                _ => row[0] * x + row[1] * y + row[2] * offset(2),
            };
            self.x[group] = middle[0] + along(&rows[0]);
            self.y[group] = middle[1] + along(&rows[1]);
            self.z[group] = along(&rows[2]);
        }
    }
}
