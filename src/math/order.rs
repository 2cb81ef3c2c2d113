//! Sorting floats as integers, which is quicker than comparing them.

const SIGN: u64 = 1 << 63;

/// An integer that sorts as `value` does.
#[inline]
pub(crate) fn ordered_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

/// Sorts in the order of [`f64::total_cmp`].
pub(crate) fn sort_floats(values: &mut [f64]) {
    let keys: &mut [u64] = bytemuck::cast_slice_mut(values);
    keys.iter_mut().for_each(|key| *key = ordered_bits(f64::from_bits(*key)));
    keys.sort_unstable();
    keys.iter_mut().for_each(|key| *key = if *key & SIGN == 0 { !*key } else { *key ^ SIGN });
}
