//! Cloud-in-cell transfer between bodies and nodes, four bodies at a time.

use super::Layout;
use crate::error::{Result, reserve};
use crate::nbody::Cloud;
use crate::nbody::lanes::{interleave, narrow, pair_halves, shuffle, transpose, widen};
use bytemuck::cast;
use glam::DVec2;
use wide::{f32x4, f64x2, i32x4, u32x4};

/// Adding this to a coordinate leaves its whole part in the high word of the `f64` and its
/// fraction in the low word, which is much cheaper than wasm's saturating conversions.
const SPLITTER: f64 = 1.5 * (1 << 20) as f64;
const SPLITTER_HIGH: i32 = (SPLITTER.to_bits() >> 32) as i32;

/// Finds the cells of bodies.
#[derive(Clone, Copy)]
pub(super) struct Locator {
    scale: f64x2,
    shift: f64x2,
    /// The cells along each axis, offset so that a signed comparison acts as an unsigned one.
    limits: [i32x4; 2],
    width: i32x4,
    /// Where the slot of the first cell lies from the raw high words.
    bias: i32x4,
}

/// Where four bodies lie.
pub(super) struct Places {
    /// The slot of each one's cell, which is that of its first node; 0 for a body outside.
    pub slots: i32x4,
    /// How far across its cell each one is, from 0 to 1.
    pub x: f32x4,
    pub y: f32x4,
}

/// The slots before the first node. They are the four corners of a cell of no field, to which
/// bodies outside the mesh are sent without a branch.
pub(super) fn first_slot(layout: &Layout) -> usize {
    layout.shape()[0] + 2
}

impl Locator {
    pub fn new(layout: &Layout) -> Self {
        let width = layout.nodes[0] as i32;
        let origin = SPLITTER_HIGH.wrapping_mul(width + 1);
        Self {
            scale: f64x2::splat(1.0 / layout.cell),
            shift: cast(SPLITTER - layout.corner),
            limits: layout.cells().map(|cells| i32x4::splat(i32::MIN + cells as i32)),
            width: i32x4::splat(width),
            bias: i32x4::splat((first_slot(layout) as i32).wrapping_sub(origin)),
        }
    }

    #[inline(always)]
    pub fn find(&self, positions: [f64x2; 4]) -> Places {
        let split = |k: usize| cast(positions[k] * self.scale + self.shift);
        let [x_low, x_high, y_low, y_high] = transpose([split(0), split(1), split(2), split(3)]);
        let (column, row): (i32x4, i32x4) = (cast(x_high), cast(y_high));
        let offset = i32x4::splat(i32::MIN.wrapping_sub(SPLITTER_HIGH));
        let inside =
            (column + offset).simd_lt(self.limits[0]) & (row + offset).simd_lt(self.limits[1]);
        let fraction = |low: f32x4| {
            f32x4::from_i32x4(cast(cast::<_, u32x4>(low) >> 8_u32)) * (1.0 / (1 << 24) as f32)
        };
        Places {
            slots: (row * self.width + column + self.bias) & inside,
            x: fraction(x_low),
            y: fraction(y_low),
        }
    }
}

/// The last bodies of a list, filled up to four.
fn padded<T: Copy + Default>(rest: &[T]) -> [T; 4] {
    let mut four = [T::default(); 4];
    four[..rest.len()].copy_from_slice(rest);
    four
}

/// Adds each body to its cell's moments `Σ s·[1, x, y, x·y]`, which takes one access to memory
/// where its four nodes would take four, and lists the bodies that lie outside.
pub(super) fn deposit(
    cloud: &Cloud<DVec2>,
    layout: &Layout,
    cells: &mut [f32x4],
    outsiders: &mut Vec<u32>,
) -> Result<()> {
    let (positions, last_positions) = cloud.positions.as_chunks::<4>();
    let (velocities, last_velocities) = cloud.velocities.as_chunks::<4>();
    let (strengths, last_strengths) = cloud.strengths.as_chunks::<4>();
    let mut target = Deposit { layout, lead: cloud.lead, cells, outsiders };
    target.add(0, positions, velocities, strengths)?;
    if !last_positions.is_empty() {
        let (p, v, s) = (padded(last_positions), padded(last_velocities), padded(last_strengths));
        target.add(4 * positions.len(), &[p], &[v], &[s])?;
        outsiders.retain(|&index| (index as usize) < cloud.len());
    }
    Ok(())
}

struct Deposit<'a> {
    layout: &'a Layout,
    lead: f64,
    cells: &'a mut [f32x4],
    outsiders: &'a mut Vec<u32>,
}

impl Deposit<'_> {
    #[inline(never)]
    fn add(
        &mut self,
        first: usize,
        positions: &[[DVec2; 4]],
        velocities: &[[DVec2; 4]],
        strengths: &[[f64; 4]],
    ) -> Result<()> {
        let locator = Locator::new(self.layout);
        let (lead, scale) = (f64x2::splat(self.lead), f64x2::splat(1.0 / self.layout.unit));
        let cells = &mut *self.cells;
        for (group, ((&p, &v), &s)) in positions.iter().zip(velocities).zip(strengths).enumerate() {
            let (p, v, s): ([f64x2; 4], [f64x2; 4], [f64x2; 2]) = (cast(p), cast(v), cast(s));
            let moved = |k: usize| p[k] + v[k] * lead;
            let Places { slots, x, y } = locator.find([moved(0), moved(1), moved(2), moved(3)]);
            let s = narrow(s[0] * scale, s[1] * scale);
            let moments = transpose([s, s * x, s * y, s * x * y]);
            let slots = slots.to_array();
            for k in 0..4 {
                cells[slots[k] as usize] += moments[k];
            }
            if slots.contains(&0) {
                list_outsiders(first + 4 * group, slots, self.outsiders)?;
            }
        }
        Ok(())
    }
}

#[cold]
fn list_outsiders(first: usize, slots: [i32; 4], outsiders: &mut Vec<u32>) -> Result<()> {
    reserve(outsiders, 4)?;
    outsiders.extend((0..4).filter(|&k| slots[k] == 0).map(|k| (first + k) as u32));
    Ok(())
}

/// Shares each cell's moments among its four nodes, and empties the cell.
pub(super) fn spread(cells: &mut [f32x4], width: usize, density: &mut [f32]) {
    let (cells, density) = (cells.as_chunks_mut::<4>().0, density.as_chunks_mut::<4>().0);
    density[..width / 4].fill([0.0; 4]);
    // The last cells of each row, and the last rows, are spare, so nothing spills past an edge.
    let (mut lower_before, mut upper_before) = (f32x4::ZERO, f32x4::ZERO);
    for group in 0..cells.len() - width / 4 {
        let [all, right, upper, upper_right] = transpose(std::mem::take(&mut cells[group]));
        let lower_right = right - upper_right;
        let lower = all - upper - lower_right + shuffle::<3, 4, 5, 6>(lower_before, lower_right);
        let upper = upper - upper_right + shuffle::<3, 4, 5, 6>(upper_before, upper_right);
        density[group] = (f32x4::new(density[group]) + lower).to_array();
        density[group + width / 4] = upper.to_array();
        (lower_before, upper_before) = (lower_right, upper_right);
    }
}

/// Adds `scale` times the field of the nodes, interpolated at `positions`, to `out`.
pub(super) fn gather(
    layout: &Layout,
    nodes: &[[f32; 2]],
    positions: &[DVec2],
    scale: f64,
    out: &mut [DVec2],
) {
    let (positions, last_positions) = positions.as_chunks::<4>();
    let (out, last_out) = out.as_chunks_mut::<4>();
    gather_fours(layout, nodes, positions, scale, out);
    if !last_out.is_empty() {
        let mut four = [padded(last_out)];
        gather_fours(layout, nodes, &[padded(last_positions)], scale, &mut four);
        last_out.copy_from_slice(&four[0][..last_out.len()]);
    }
}

#[inline(never)]
fn gather_fours(
    layout: &Layout,
    nodes: &[[f32; 2]],
    positions: &[[DVec2; 4]],
    scale: f64,
    out: &mut [[DVec2; 4]],
) {
    let (locator, width) = (Locator::new(layout), layout.shape()[0]);
    // Two nodes side by side are one load.
    let edge = |slot: usize| -> f32x4 { cast([nodes[slot], nodes[slot + 1]]) };
    for (&positions, out) in positions.iter().zip(out) {
        let Places { slots, x, y } = locator.find(cast(positions));
        let slots = slots.to_array();
        let sides = |k: usize, y: f32x4| {
            let lower = edge(slots[k] as usize);
            lower + (edge(slots[k] as usize + width) - lower) * y
        };
        let across = |a: f32x4, b: f32x4, x: f32x4| {
            let [left, right] = pair_halves(a, b);
            widen(left + (right - left) * x)
        };
        let (a, b) = (sides(0, shuffle::<0, 0, 0, 0>(y, y)), sides(1, shuffle::<1, 1, 1, 1>(y, y)));
        let (c, d) = (sides(2, shuffle::<2, 2, 2, 2>(y, y)), sides(3, shuffle::<3, 3, 3, 3>(y, y)));
        let [x_ab, x_cd] = interleave(x, x);
        let fields: [f64x2; 4] = cast([across(a, b, x_ab), across(c, d, x_cd)]);
        for (out, field) in out.iter_mut().zip(fields) {
            *out = cast(cast::<_, f64x2>(*out) + field * scale);
        }
    }
}
