//! Outliers: bodies beyond the mesh, which pull and are pulled without making it larger.
//!
//! The mesh is split into tiles, large where no outlier is near and small where one is. Each tile's
//! density is projected onto 4 × 4 proxy particles by cubic interpolation. The outliers are summed
//! with the proxies, and the same weights interpolate the proxies' field back to the nodes, which
//! conserves momentum.

use super::cost::{direct_cost, tree_cost};
use super::layout::Layout;
use crate::error::{Result, push, resize};
use crate::nbody::direct::Direct;
use crate::nbody::{Kernel, Particles, Tree};
use bytemuck::cast_slice_mut;
use glam::{DVec2, DVec4, Vec4};
use std::ops::Range;

/// The nodes along one side of a tile.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    len: usize,
}

/// The outliers and the proxies of one evaluation.
#[derive(Default)]
pub(super) struct Outside {
    /// The outliers' indices among all bodies, in order.
    pub indices: Vec<u32>,
    /// These three hold the outliers first, and then 16 proxies for each tile.
    positions: Vec<DVec2>,
    strengths: Vec<f64>,
    fields: Vec<DVec2>,
    /// The outliers' positions in cells, shuffled as the tiles are cut.
    near: Vec<DVec2>,
    tiles: Vec<[Span; 2]>,
    /// The interpolation weights of each column of a tile.
    weights: Vec<Vec4>,
    direct: Direct,
    tree: Tree,
}

impl Outside {
    /// Takes the listed outliers from `particles`, and projects `density` onto proxies.
    pub fn collect(
        &mut self,
        particles: &Particles,
        layout: &Layout,
        density: &[f32],
        target: f64,
    ) -> Result<()> {
        let count = self.indices.len();
        resize(&mut self.near, count, DVec2::ZERO)?;
        for (near, &index) in self.near.iter_mut().zip(&self.indices) {
            *near = particles.position(index as usize).truncate() / layout.cell - layout.corner;
        }
        self.tiles.clear();
        // Cubic interpolation errs as the fourth power of a tile's size over its distance. Many
        // outliers line the whole edge, where the finest tiles would cost more than the mesh.
        let splitter = TileSplitter {
            reach: 0.33 / target.sqrt().sqrt(),
            finest: if count > 32 && layout.levels() == 0 { 8 } else { 4 },
        };
        let whole = layout.used_nodes().map(|len| Span { start: 0, len });
        splitter.split(whole, &mut self.near, &mut self.tiles)?;

        let total = count + 16 * self.tiles.len();
        resize(&mut self.positions, total, DVec2::ZERO)?;
        resize(&mut self.strengths, total, 0.0)?;
        resize(&mut self.fields, total, DVec2::ZERO)?;
        for (slot, &index) in self.indices.iter().enumerate() {
            self.positions[slot] = particles.position(index as usize).truncate();
            self.strengths[slot] = particles.strengths[index as usize];
        }
        for (tile, &[columns, rows]) in self.tiles.iter().enumerate() {
            columns.tabulate(&mut self.weights);
            let mut sums = [Vec4::ZERO; 4];
            for row in 0..rows.len {
                let nodes = &density[columns.nodes(rows.start + row, layout)];
                let terms = nodes.iter().zip(&self.weights).map(|(&node, &weights)| weights * node);
                let along: Vec4 = terms.sum();
                for (sum, weight) in sums.iter_mut().zip(rows.weights(row).to_array()) {
                    *sum += along * weight;
                }
            }
            let (xs, ys) = (columns.proxies(), rows.proxies());
            for proxy in 0..16 {
                let (slot, i, j) = (count + 16 * tile + proxy, proxy % 4, proxy / 4);
                self.positions[slot] = (layout.corner + DVec2::new(xs[i], ys[j])) * layout.cell;
                self.strengths[slot] = f64::from(sums[j][i]) * layout.unit;
            }
        }
        Ok(())
    }

    fn is_few(&self, target: f64) -> bool {
        direct_cost(self.indices.len(), 16 * self.tiles.len())
            < tree_cost(self.fields.len(), target)
    }

    /// Finds the outliers' field at the proxies, and the whole field at the outliers.
    pub fn solve(&mut self, kernel: &Kernel, target: f64) -> Result<()> {
        let count = self.indices.len();
        let particles = Particles::at_rest(&self.positions, &self.strengths);
        if self.is_few(target) {
            return self.direct.field_of_leading(
                &particles,
                count,
                kernel,
                cast_slice_mut(&mut self.fields),
            );
        }
        self.tree.field(&particles, kernel, target, cast_slice_mut(&mut self.fields))?;
        self.near.copy_from_slice(&self.fields[..count]);
        // The mesh has the proxies' pulls on each other already.
        self.strengths[count..].fill(0.0);
        let particles = Particles::at_rest(&self.positions, &self.strengths);
        self.tree.field(&particles, kernel, target, cast_slice_mut(&mut self.fields))?;
        self.fields[..count].copy_from_slice(&self.near);
        Ok(())
    }

    /// The potential of every pair that holds an outlier.
    pub fn potential(&mut self, kernel: &Kernel, target: f64) -> Result<f64> {
        let count = self.indices.len();
        let all = Particles::at_rest(&self.positions, &self.strengths);
        if self.is_few(target) {
            return self.direct.potential(&all, count, kernel);
        }
        let proxies = Particles::at_rest(&self.positions[count..], &self.strengths[count..]);
        Ok(self.tree.potential(&all, kernel, target)?
            - self.tree.potential(&proxies, kernel, target)?)
    }

    /// Adds the outliers' field, in multiples of `unit`, to the nodes.
    pub fn add_to_nodes(&mut self, layout: &Layout, unit: f64, nodes: &mut [[f32; 2]]) {
        let proxies = self.fields[self.indices.len()..].as_chunks::<16>().0;
        for (&[columns, rows], fields) in self.tiles.iter().zip(proxies) {
            columns.tabulate(&mut self.weights);
            let fields = fields.map(|field| (field / unit).as_vec2());
            for row in 0..rows.len {
                let (mut x, mut y) = (Vec4::ZERO, Vec4::ZERO);
                let lines = fields.as_chunks::<4>().0.iter();
                for ([a, b, c, d], weight) in lines.zip(rows.weights(row).to_array()) {
                    x += Vec4::new(a.x, b.x, c.x, d.x) * weight;
                    y += Vec4::new(a.y, b.y, c.y, d.y) * weight;
                }
                let nodes = &mut nodes[columns.nodes(rows.start + row, layout)];
                for (node, &weights) in nodes.iter_mut().zip(&self.weights) {
                    // Not `dot`, whose order of sums differs among targets.
                    let (x, y) = (x * weights, y * weights);
                    node[0] += (x.x + x.z) + (x.y + x.w);
                    node[1] += (y.x + y.z) + (y.y + y.w);
                }
            }
        }
    }

    /// Adds `scale` times the field at the outliers among the bodies `first..` to `out`.
    pub fn add_to(&self, first: usize, scale: f64, out: &mut [DVec2]) {
        let start = self.indices.partition_point(|&index| (index as usize) < first);
        for (&index, &field) in self.indices[start..].iter().zip(self.fields.iter().skip(start)) {
            let Some(out) = out.get_mut(index as usize - first) else { break };
            *out += field * scale;
        }
    }
}

/// The rule for the size of tiles.
struct TileSplitter {
    /// How many of its own widths a tile keeps from every outlier.
    reach: f64,
    /// A tile with sides of at most this many nodes is never cut.
    finest: usize,
}

impl TileSplitter {
    /// Halves `tile` until none of `near` is within reach of any part.
    fn split(&self, tile: [Span; 2], near: &mut [DVec2], tiles: &mut Vec<[Span; 2]>) -> Result<()> {
        let axis = usize::from(tile[1].len > tile[0].len);
        let Span { start, len } = tile[axis];
        let half = DVec2::from(tile.map(|span| (span.len - 1) as f64 * 0.5));
        let center = DVec2::from(tile.map(|span| span.start as f64)) + half;
        let reach = self.reach * len as f64;
        let mut count = 0;
        for index in 0..if len > self.finest { near.len() } else { 0 } {
            let gap = ((near[index] - center).abs() - half).max(DVec2::ZERO);
            if gap.length_squared() < reach * reach {
                near.swap(index, count);
                count += 1;
            }
        }
        if count == 0 {
            push(tiles, tile)?;
            return Ok(());
        }
        let first = (len / 2).next_multiple_of(self.finest);
        for part in [Span { start, len: first }, Span { start: start + first, len: len - first }] {
            let mut half = tile;
            half[axis] = part;
            self.split(half, &mut near[..count], tiles)?;
        }
        Ok(())
    }
}

impl Span {
    /// The proxies lie at ± these multiples of [`Self::radius`] from the middle: the Chebyshev
    /// points, or in a span of four the nodes themselves.
    fn points(self) -> (f64, f64) {
        if self.len > 4 { (0.382_683_432, 0.923_879_533) } else { (1.0 / 3.0, 1.0) }
    }

    fn radius(self) -> f64 {
        (self.len.max(4) - 1) as f64 * 0.5
    }

    /// Where the proxies lie, in cells.
    fn proxies(self) -> DVec4 {
        let (inner, outer) = self.points();
        (DVec4::new(-outer, -inner, inner, outer) + 1.0) * self.radius() + self.start as f64
    }

    /// Lagrange's weights of the four proxies at one of the span's nodes.
    fn weights(self, node: usize) -> Vec4 {
        let ((inner, outer), t) = (self.points(), node as f64 / self.radius() - 1.0);
        let on_outer = (t * t - inner * inner) / (2.0 * (outer * outer - inner * inner));
        let on_inner = 0.5 - on_outer;
        let slopes = DVec4::new(-1.0 / outer, -1.0 / inner, 1.0 / inner, 1.0 / outer);
        (DVec4::new(on_outer, on_inner, on_inner, on_outer) * (slopes * t + 1.0)).as_vec4()
    }

    fn tabulate(self, weights: &mut Vec<Vec4>) {
        weights.clear();
        weights.extend((0..self.len).map(|node| self.weights(node)));
    }

    /// The span's nodes in one row of the mesh.
    fn nodes(self, row: usize, layout: &Layout) -> Range<usize> {
        let start = row * layout.shape()[0] + self.start;
        start..start + self.len
    }
}
