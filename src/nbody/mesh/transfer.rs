//! Cloud-in-cell transfer between bodies and nodes, four bodies at a time.
//!
//! Each transfer is two short loops over a batch: one finds the cells and the other visits them.
//! In a single loop every access would wait at the end of a long chain of arithmetic.

use super::Layout;
use crate::error::{Result, reserve};
use crate::nbody::Cloud;
use crate::nbody::lanes::{advanced, interleave, narrow, pair_halves, shuffle, transpose, widen};
use bytemuck::cast;
use glam::DVec2;
use wide::{f32x4, f64x2, i32x4, u32x4};

/// Adding this to a coordinate leaves its whole part in the high word of the `f64` and its
/// fraction in the low word, which is much cheaper than wasm's saturating conversions.
const SPLITTER: f64 = 1.5 * (1 << 20) as f64;
const SPLITTER_HIGH: i32 = (SPLITTER.to_bits() >> 32) as i32;

/// The groups of four bodies in a batch.
const BATCH: usize = 16;

/// Finds the cells of bodies. Hot loops take it by reference, since V8 would work the constants
/// out again on each turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Locator {
    scale: f64x2,
    shift: f64x2,
    /// With these added, a signed comparison with `limits` finds a cell off either end of an axis.
    offset: i32x4,
    limits: [i32x4; 2],
    width: i32x4,
    /// Where the slot of the first cell lies from the raw high words.
    bias: i32x4,
    fraction: f32x4,
    per_unit: f64x2,
}

/// Where four bodies lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
    /// The slot of each one's cell, which is that of its first node; 0 for a body outside.
    pub slots: i32x4,
    /// How far across its cell each one is, from 0 to 1.
    pub x: f32x4,
    pub y: f32x4,
}

/// The slots before this make a cell of no field, to which bodies outside the mesh are sent
/// without a branch.
pub(super) const FIRST_SLOT: usize = 2;

impl Locator {
    pub fn new(layout: &Layout) -> Self {
        let width = layout.nodes[0] as i32;
        let origin = SPLITTER_HIGH.wrapping_mul(width + 1);
        Self {
            scale: f64x2::splat(1.0 / layout.cell),
            shift: cast(SPLITTER - layout.corner),
            limits: layout.cells().map(|cells| i32x4::splat(i32::MIN + cells as i32)),
            offset: i32x4::splat(i32::MIN.wrapping_sub(SPLITTER_HIGH)),
            fraction: f32x4::splat(1.0 / (1 << 24) as f32),
            per_unit: f64x2::splat(1.0 / layout.unit),
            width: i32x4::splat(width),
            bias: i32x4::splat((FIRST_SLOT as i32).wrapping_sub(origin)),
        }
    }

    #[inline(always)]
    pub fn find(&self, positions: [f64x2; 4]) -> Places {
        let [a, b, c, d] = positions;
        let words = [self.split(a), self.split(b), self.split(c), self.split(d)];
        let [x_low, x_high, y_low, y_high] = transpose(words);
        let (column, row): (i32x4, i32x4) = (cast(x_high), cast(y_high));
        let inside = (column + self.offset).simd_lt(self.limits[0])
            & (row + self.offset).simd_lt(self.limits[1]);
        let slots = (row * self.width + column + self.bias) & inside;
        Places { slots, x: self.fraction(x_low), y: self.fraction(y_low) }
    }

    #[inline(always)]
    fn split(&self, position: f64x2) -> f32x4 {
        cast(position * self.scale + self.shift)
    }

    #[inline(always)]
    fn fraction(&self, low_words: f32x4) -> f32x4 {
        f32x4::from_i32x4(cast(cast::<_, u32x4>(low_words) >> 8_u32)) * self.fraction
    }
}

/// The last bodies of a list, filled up to four.
fn padded<T: Copy + Default>(rest: &[T]) -> [T; 4] {
    let mut four = [T::default(); 4];
    four[..rest.len()].copy_from_slice(rest);
    four
}

/// Four bodies on their way to their cells.
#[derive(Clone, Copy, Default)]
struct Parcel {
    slots: [u32; 4],
    moments: [f32x4; 4],
}

/// Adds each body to its cell's moments `Σ s·[1, x, y, x·y]`, which takes one access to memory
/// where its four nodes would take four, and lists the bodies that lie outside.
pub(super) fn deposit(
    cloud: &Cloud<DVec2>,
    locator: &Locator,
    cells: &mut [f32x4],
    outsiders: &mut Vec<u32>,
) -> Result<()> {
    let mut parcels = [Parcel::default(); BATCH];
    let mut first = 0;
    while first < cloud.len() {
        let count = (cloud.len() - first).min(4 * BATCH);
        let (p, v, s) = (
            &cloud.positions[first..first + count],
            &cloud.velocities[first..first + count],
            &cloud.strengths[first..first + count],
        );
        let all_inside = if count >= 4 {
            let (p, v, s) = (p.as_chunks().0, v.as_chunks().0, s.as_chunks().0);
            wrap(locator, cloud.lead, p, v, s, &mut parcels)
        } else {
            wrap(locator, cloud.lead, &[padded(p)], &[padded(v)], &[padded(s)], &mut parcels)
        };
        let parcels = &parcels[..(count / 4).max(1)];
        deliver(parcels, cells);
        let done = count.min(4 * parcels.len());
        if !all_inside {
            reserve(outsiders, done)?;
            let outside = (0..done).filter(|at| parcels[at / 4].slots[at % 4] == 0);
            outsiders.extend(outside.map(|at| (first + at) as u32));
        }
        first += done;
    }
    Ok(())
}

/// Makes a parcel of each four bodies, and says whether all lie inside.
#[inline(never)]
fn wrap(
    locator: &Locator,
    lead: f64,
    positions: &[[DVec2; 4]],
    velocities: &[[DVec2; 4]],
    strengths: &[[f64; 4]],
    parcels: &mut [Parcel],
) -> bool {
    let (locator, mut least) = (*locator, i32x4::ONE);
    for (((&p, &v), &s), parcel) in positions.iter().zip(velocities).zip(strengths).zip(parcels) {
        let Places { slots, x, y } = locator.find(advanced(cast(p), cast(v), lead.into()));
        let s: [f64x2; 2] = cast(s);
        let s = narrow(s[0] * locator.per_unit, s[1] * locator.per_unit);
        *parcel = Parcel { slots: cast(slots), moments: transpose([s, s * x, s * y, s * x * y]) };
        least = least.min(slots);
    }
    least == i32x4::ONE
}

#[inline(never)]
fn deliver(parcels: &[Parcel], cells: &mut [f32x4]) {
    for &Parcel { slots: [a, b, c, d], ref moments } in parcels {
        cells[a as usize] += moments[0];
        cells[b as usize] += moments[1];
        cells[c as usize] += moments[2];
        cells[d as usize] += moments[3];
    }
}

/// Shares each cell's moments among its four nodes.
pub(super) fn spread(cells: &[f32x4], width: usize, density: &mut [f32]) {
    let (cells, density) = (cells.as_chunks::<4>().0, density.as_chunks_mut::<4>().0);
    density[..width / 4].fill([0.0; 4]);
    // The last cells of each row, and the last rows, are spare, so nothing spills past an edge.
    let (mut lower_before, mut upper_before) = (f32x4::ZERO, f32x4::ZERO);
    for group in 0..cells.len() - width / 4 {
        let [all, right, upper, upper_right] = transpose(cells[group]);
        let lower_right = right - upper_right;
        let lower = all - upper - lower_right + shuffle::<3, 4, 5, 6>(lower_before, lower_right);
        let upper = upper - upper_right + shuffle::<3, 4, 5, 6>(upper_before, upper_right);
        density[group] = (f32x4::new(density[group]) + lower).to_array();
        density[group + width / 4] = upper.to_array();
        (lower_before, upper_before) = (lower_right, upper_right);
    }
}

/// Lays the field of the nodes out for [`gather`]: each slot gets its node's field, and how that
/// changes toward the node above. Returns whether all of it is well within the range of an `f32`.
pub(super) fn tabulate(nodes: &[[f32; 2]], width: usize, table: &mut [f32x4]) -> bool {
    let pairs = nodes.as_chunks::<2>().0;
    let mut sizes = f32x4::ZERO;
    for ((&low, &high), slots) in pairs.iter().zip(&pairs[width / 2..]).zip(table.as_chunks_mut().0)
    {
        let (low, high): (f32x4, f32x4) = (cast(low), cast(high));
        *slots = pair_halves(low, high - low);
        sizes += low.abs();
    }
    sizes.simd_lt(f32x4::splat(1e37)).all()
}

/// Adds `scale` times the field in `table`, interpolated at `positions`, to `out`.
pub(super) fn gather(
    locator: &Locator,
    table: &[f32x4],
    positions: &[DVec2],
    scale: f64,
    out: &mut [DVec2],
) {
    let (positions, last_positions) = positions.as_chunks::<4>();
    let (out, last_out) = out.as_chunks_mut::<4>();
    let (mut places, scale) = ([Places::default(); BATCH], f64x2::splat(scale));
    for (positions, out) in positions.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
        locate(locator, positions, &mut places);
        interpolate(&places[..positions.len()], table, &scale, out);
    }
    if !last_out.is_empty() {
        let mut four = [padded(last_out)];
        locate(locator, &[padded(last_positions)], &mut places);
        interpolate(&places[..1], table, &scale, &mut four);
        last_out.copy_from_slice(&four[0][..last_out.len()]);
    }
}

#[inline(never)]
fn locate(locator: &Locator, positions: &[[DVec2; 4]], places: &mut [Places]) {
    let locator = *locator;
    for (&positions, places) in positions.iter().zip(places) {
        *places = locator.find(cast(positions));
    }
}

#[inline(never)]
fn interpolate(places: &[Places], table: &[f32x4], scale: &f64x2, out: &mut [[DVec2; 4]]) {
    let scale = *scale;
    assert!(!table.is_empty());
    for (Places { slots, x, y }, out) in places.iter().zip(out) {
        let (slots, x, [y_ab, y_cd]) = (slots.as_array(), *x, interleave(*y, *y));
        let a = across(table, slots[0], shuffle::<0, 0, 0, 0>(x, x));
        let b = across(table, slots[1], shuffle::<1, 1, 1, 1>(x, x));
        let c = across(table, slots[2], shuffle::<2, 2, 2, 2>(x, x));
        let d = across(table, slots[3], shuffle::<3, 3, 3, 3>(x, x));
        let ([a, b], [c, d]) = (upward(a, b, y_ab), upward(c, d, y_cd));
        *out = cast(advanced(cast(*out), [a, b, c, d], scale));
    }
}

/// The field and its upward change, `x` of the way along the bottom of a cell.
#[inline(always)]
fn across(table: &[f32x4], slot: i32, x: f32x4) -> f32x4 {
    let slot = slot as usize;
    assert!(slot < table.len() - 1);
    table[slot] + (table[slot + 1] - table[slot]) * x
}

/// The field at two bodies, from what [`across`] found below each.
#[inline(always)]
fn upward(a: f32x4, b: f32x4, y: f32x4) -> [f64x2; 2] {
    let [bottom, change] = pair_halves(a, b);
    widen(bottom + change * y)
}
