//! Buffers that only grow, so that a steady step allocates nothing.

use crate::error::{Result, reserve};
use bytemuck::Zeroable;

/// Makes `items` at least `len` long, with zeros.
#[inline]
pub(super) fn lengthen<T: Zeroable>(items: &mut Vec<T>, len: usize) -> Result<()> {
    if items.len() < len { grow(items, len) } else { Ok(()) }
}

#[inline(never)]
fn grow<T: Zeroable>(items: &mut Vec<T>, len: usize) -> Result<()> {
    reserve(items, len - items.len())?;
    items.resize_with(len, T::zeroed);
    Ok(())
}
