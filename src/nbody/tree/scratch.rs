//! Buffers that only grow, so that a steady step allocates nothing.

use crate::error::{Result, reserve};
use bytemuck::Zeroable;

/// Makes `items` at least `len` long, with zeros.
#[inline]
pub(super) fn lengthen<T: Zeroable + Clone>(items: &mut Vec<T>, len: usize) -> Result<()> {
    if items.len() < len { grow(items, len) } else { Ok(()) }
}

#[inline(never)]
fn grow<T: Zeroable + Clone>(items: &mut Vec<T>, len: usize) -> Result<()> {
    reserve(items, len - items.len())?;
    items.resize(len, T::zeroed());
    Ok(())
}
