//! Multilevel summation with B-splines, which spares a mesh the work on its empty space.
//!
//! The density is restricted from each level to one with cells twice as wide. Only the coarsest is
//! convolved by FFT. On the way back, each level interpolates the field of the one above and adds
//! its own [`Stencil`]. Below the coarsest, only the groups of four nodes near bodies are visited.
//! Interpolation is the transpose of restriction, which conserves momentum.

use super::deposit::Spread;
use super::gather::{fits, table_slots};
use super::layout::Layout;
use super::locator::FIRST_SLOT;
use super::marks::Marks;
use super::stencil::{REACH, Response, Stencil};
use crate::error::{Result, resize};
use crate::math::lanes::{all, shuffle};
use crate::parallel;
use bytemuck::cast;
use wide::f32x4;

/// The shares of three nodes of a level in a node of the level below that lies on the middle one,
/// and in one that lies between the last two: a cubic B-spline in terms of those half as wide.
const SHARES: [[f32; 3]; 2] = [[0.125, 0.75, 0.125], [0.0, 0.5, 0.5]];
/// A level with so many groups in use is shared among threads, in so many bands.
const SHARED_GROUPS: usize = 2048;
const BANDS: usize = 16;

/// One level below the coarsest.
#[derive(Clone, Default)]
struct Level {
    /// The nodes from one row to the next, here and on the level above.
    strides: [usize; 2],
    /// The groups in use, in order. The others have no density, and a field that is stale.
    groups: Vec<u32>,
    density: Vec<f32>,
    field: Vec<[f32; 2]>,
}

/// The levels below the coarsest, the finest first.
#[derive(Default)]
pub(super) struct Multilevel {
    levels: Vec<Level>,
    /// The groups of cells that bodies lie in or read.
    occupied: Vec<u32>,
    pub marks: Marks,
    /// Whether the lists name every cell and density that is not 0.
    is_listed: bool,
}

impl Multilevel {
    /// Says that the cells were written without marks.
    pub fn forget(&mut self) {
        self.is_listed = false;
    }

    /// Empties the `cells` and the levels, and fits them to `layout`.
    pub fn reset(&mut self, layout: &Layout, cells: &mut Vec<f32x4>) -> Result<()> {
        if std::mem::take(&mut self.is_listed) {
            clear(&mut cells[FIRST_SLOT..], &self.occupied);
            self.levels.iter_mut().for_each(|level| clear(&mut level.density, &level.groups));
        } else {
            cells.clear();
            self.levels.clear();
        }
        resize(cells, FIRST_SLOT + layout.finest_nodes(), f32x4::ZERO)?;
        self.marks.reset(layout.finest_nodes())?;
        resize(&mut self.levels, layout.levels(), Level::default())?;
        for (index, level) in self.levels.iter_mut().enumerate() {
            let [stride, rows] = layout.storage(index);
            resize(&mut level.density, stride * rows, 0.0)?;
            resize(&mut level.field, stride * rows, [0.0; 2])?;
            level.strides = [stride, layout.storage(index + 1)[0]];
        }
        Ok(())
    }

    /// Shares the moments of the marked `cells`, times `factor`, among the nodes of each level in
    /// turn, up to the `coarsest`.
    #[inline(never)]
    pub fn restrict(&mut self, cells: &[f32x4], factor: f32, coarsest: &mut [f32]) -> Result<()> {
        let Self { levels, occupied, marks, .. } = self;
        marks.take(cells.len(), occupied)?;
        let (stride, nodes) = (levels[0].strides[0], &mut levels[0].density);
        // A cell's right neighbour is marked with it, so nothing spills past the end of a run.
        let mut spread = Spread::new(factor);
        for &group in &*occupied {
            let node = 4 * group as usize;
            let [lower, upper] = spread.next(*cells[node..].first_chunk().unwrap());
            for (node, share) in [(node, lower), (node + stride, upper)] {
                add(nodes, node, share);
                marks.mark_node(node);
            }
        }
        coarsest.fill(0.0);
        let mut rest = &mut levels[..];
        while let [level, above @ ..] = rest {
            marks.take(level.density.len(), &mut level.groups)?;
            level.restrict(above.first_mut().map_or(&mut *coarsest, |l| &mut l.density), marks);
            rest = above;
        }
        self.is_listed = true;
        Ok(())
    }

    /// Carries the field down from the `coarsest` level, and writes the `table` of the occupied
    /// cells. Returns whether all of it [`fits`].
    #[inline(never)]
    pub fn tabulate(
        &mut self,
        stencils: &[Stencil],
        coarsest: &[[f32; 2]],
        table: &mut [f32x4],
    ) -> bool {
        let mut above = coarsest;
        for (level, stencil) in self.levels.iter_mut().zip(stencils).rev() {
            level.interpolate(above, stencil);
            above = &level.field;
        }
        let Level { strides: [stride, _], field, .. } = &self.levels[0];
        let (pairs, table) = (field.as_chunks::<2>().0, table.as_chunks_mut::<2>().0);
        let mut sizes = f32x4::ZERO;
        for &group in &self.occupied {
            for pair in [2 * group as usize, 2 * group as usize + 1] {
                table[pair] = table_slots(pairs[pair], pairs[pair + stride / 2], &mut sizes);
            }
        }
        fits(sizes)
    }

    /// Σ density · density · potential over the pairs of nodes of each level that has one of
    /// `potentials`, both ways round.
    pub fn energy(&self, potentials: &[Response]) -> f64 {
        let mut total = 0.0;
        for (Level { strides: [stride, _], groups, density, .. }, potential) in
            self.levels.iter().zip(potentials)
        {
            let four = |node: usize| f32x4::new(*density[node..].first_chunk().unwrap());
            for node in groups.iter().map(|&group| 4 * group as usize) {
                let mut sums = f32x4::ZERO;
                for (row, weights) in potential.iter().enumerate() {
                    // The rows above stand for those below too.
                    let (first, mut line) = (node + row * stride - REACH, f32x4::ZERO);
                    for column in 0..2 * REACH + 1 {
                        line += four(first + column) * weights[column.abs_diff(REACH)][1];
                    }
                    sums += if row == 0 { line } else { line + line };
                }
                for (own, sum) in four(node).to_array().into_iter().zip(sums.to_array()) {
                    total += f64::from(own) * f64::from(sum);
                }
            }
        }
        total
    }
}

impl Level {
    /// Adds the density to the level `above`, and marks the nodes that get some.
    #[inline(never)]
    fn restrict(&self, above: &mut [f32], marks: &mut Marks) {
        let ([a, b, c], [_, d, e]) = (SHARES[0], SHARES[1]);
        let shares = [[a, b, c, 0.0], [0.0, d, e, 0.0], [0.0, a, b, c], [0.0, 0.0, d, e]];
        for &group in &self.groups {
            let own = self.density.as_chunks::<4>().0[group as usize];
            let part = |node: usize| f32x4::new(shares[node]) * own[node];
            let along = (part(0) + part(1)) + (part(2) + part(3));
            let (corner, parity) = parents(group, self.strides);
            for (row, &share) in SHARES[parity].iter().enumerate().skip(parity) {
                let node = corner + row * self.strides[1];
                add(above, node, along * share);
                marks.mark_node(node);
                marks.mark_node(node + 3);
            }
        }
    }

    /// Sets the field to that of the level `above` and the stencil's.
    fn interpolate(&mut self, above: &[[f32; 2]], stencil: &Stencil) {
        let Self { strides, groups, density, field } = self;
        let field = field.as_chunks_mut::<4>().0;
        let len = field.len().div_ceil(if groups.len() < SHARED_GROUPS { 1 } else { BANDS });
        parallel::for_each(field.chunks_mut(len).enumerate(), |(band, field)| {
            let start = |band: usize| groups.partition_point(|&at| (at as usize) < band * len);
            for &group in &groups[start(band)..start(band + 1)] {
                let far = interpolated(above, group, *strides);
                let near = stencil.field(density, strides[0], 4 * group as usize);
                field[group as usize - band * len] = cast([far[0] + near[0], far[1] + near[1]]);
            }
        });
    }
}

/// The first of the 4 × 3 nodes of the level above that share in a group, and its row's parity.
#[inline(always)]
fn parents(group: u32, [stride, above]: [usize; 2]) -> (usize, usize) {
    let groups = (stride / 4) as u32;
    let (row, column) = ((group / groups) as usize, (group % groups) as usize);
    ((row / 2 - 1) * above + 2 * column - 1, row % 2)
}

/// The field of the level `above` at a group, two nodes to a vector.
#[inline(always)]
fn interpolated(above: &[[f32; 2]], group: u32, strides: [usize; 2]) -> [f32x4; 2] {
    let (corner, parity) = parents(group, strides);
    let (mut low, mut high) = (f32x4::ZERO, f32x4::ZERO);
    for (row, &share) in SHARES[parity].iter().enumerate().skip(parity) {
        let nodes: [f32x4; 2] =
            cast(*above[corner + row * strides[1]..].first_chunk::<4>().unwrap());
        (low, high) = (low + nodes[0] * all(share), high + nodes[1] * all(share));
    }
    let first = |two: f32x4| shuffle::<0, 1, 0, 1>(two, two);
    let second = |two: f32x4| shuffle::<2, 3, 2, 3>(two, two);
    let share = |at: usize| f32x4::new(cast([[SHARES[0][at]; 2], [SHARES[1][at]; 2]]));
    [
        first(low) * share(0) + second(low) * share(1) + first(high) * share(2),
        second(low) * share(0) + first(high) * share(1) + second(high) * share(2),
    ]
}

#[inline(always)]
fn add(density: &mut [f32], node: usize, shares: f32x4) {
    let four = density[node..].first_chunk_mut().unwrap();
    *four = (f32x4::new(*four) + shares).to_array();
}

fn clear<T: Copy + Default>(values: &mut [T], groups: &[u32]) {
    let values = values.as_chunks_mut::<4>().0;
    groups.iter().for_each(|&group| values[group as usize] = [T::default(); 4]);
}
