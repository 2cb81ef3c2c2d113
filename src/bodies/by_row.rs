//! Working space with a value for every row, which a step renews without visiting still bodies.

use super::{Bodies, EditMark};
use crate::error::{Result, resize};
use crate::math::Vector;
use std::ops::{Deref, DerefMut, Range};

/// The value of a still body must follow from that body alone. It is kept until the body is edited.
#[derive(Default)]
pub(crate) struct ByRow<V> {
    values: Vec<V>,
    seen: EditMark,
}

impl<V: Vector> ByRow<V> {
    /// Lets `write` set the values of every run of rows that may be out of date.
    pub fn renew(
        &mut self,
        bodies: &Bodies<V>,
        write: &mut dyn FnMut(Range<usize>, &mut [V]),
    ) -> Result<()> {
        resize(&mut self.values, bodies.len(), V::ZERO)?;
        let mut write = |rows: Range<usize>| write(rows.clone(), &mut self.values[rows]);
        bodies.moving_runs().for_each(&mut write);
        if self.seen != bodies.edit_mark() {
            bodies.edited_still_rows(self.seen).for_each(|row| write(row..row + 1));
            self.seen = bodies.edit_mark();
        }
        Ok(())
    }

    pub fn fill(&mut self, bodies: &Bodies<V>, value_of: impl Fn(usize) -> V) -> Result<()> {
        self.renew(bodies, &mut |rows, out| {
            rows.zip(out).for_each(|(row, out)| *out = value_of(row))
        })
    }

    pub fn copy(&mut self, bodies: &Bodies<V>, column: &[V]) -> Result<()> {
        self.renew(bodies, &mut |rows, out| out.copy_from_slice(&column[rows]))
    }
}

impl<V> Deref for ByRow<V> {
    type Target = [V];

    #[inline]
    fn deref(&self) -> &[V] {
        &self.values
    }
}

impl<V> DerefMut for ByRow<V> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [V] {
        &mut self.values
    }
}
