//! Brings scattered data into the cache before it is needed.
//!
//! WebAssembly has no prefetch. But in a loop that only reads, the processor waits for a dozen
//! reads at once, where the real work would wait for each in turn. Nothing here changes a result.

use super::swept_body::{Flight, SweptBody};
use crate::bodies::Bodies;
use crate::math::Vector;
use std::hint::black_box;

/// Items fetched together: enough to keep memory busy, and few enough to stay in the cache.
pub(super) const BATCH: usize = 256;

/// Reads what [`SweptBody::new`] will of these rows.
#[inline(never)]
pub(super) fn bodies<V: Vector>(bodies: &Bodies<V>, flight: &Flight<V>, rows: &[u32]) {
    let mut sum = 0;
    for column in [flight.positions, flight.velocities, &bodies.positions, &bodies.velocities] {
        rows.iter().for_each(|&row| sum ^= column[row as usize][0].to_bits());
    }
    for column in [Some(&bodies.masses[..]), bodies.radii.values()].into_iter().flatten() {
        rows.iter().for_each(|&row| sum ^= column[row as usize].to_bits());
    }
    black_box(sum);
}

/// Reads what a test of these pairs will of their second bodies.
#[inline(never)]
pub(super) fn paths<V: Vector>(paths: &[SweptBody<V>], pairs: &[[u32; 2]]) {
    let mut sum = 0;
    for &[_, slot] in pairs {
        let SweptBody { start, slope, size, mass, coasts, .. } = &paths[slot as usize];
        sum ^= (start[0] + slope[V::DIM - 1] + size + mass).to_bits() ^ u64::from(*coasts);
    }
    black_box(sum);
}
