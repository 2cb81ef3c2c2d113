//! Halves space until every leaf is small: first the top of the tree, and then each part's subtrees.
//! Nothing is kept from the step before.

use super::cell::{Cell, ROOTS, SOURCES, TRACERS};
use super::morton::{self, Curve, Sorted, index_of};
use super::params::Params;
use super::parts::{Part, Partition, try_each};
use super::point::Point;
use crate::error::{Result, push, reserve, resize};
use crate::parallel;
use bytemuck::Zeroable;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Builder {
    keys: Vec<u64>,
    spare: Vec<u64>,
    top: Forest,
    /// One for each part, and perhaps more.
    forests: Vec<Forest>,
    pub partition: Partition,
    /// The leaves of the top, and then of each part. In the order of their bodies, a pass over them
    /// streams through memory.
    pub leaves: Vec<u32>,
}

impl Builder {
    /// Where each of some of the sorted bodies was in the input.
    pub fn order(&self, bodies: Range<usize>) -> impl Iterator<Item = usize> {
        self.keys[bodies].iter().map(|&key| index_of(key))
    }

    /// Runs of sorted bodies that lie on one point. The first of each stands for them all.
    pub fn coincident(&self) -> impl Iterator<Item = Range<usize>> {
        let forests = &self.forests[..self.partition.parts.len()];
        forests.iter().flat_map(|forest| forest.coincident.iter().cloned())
    }

    /// Lays out `cells` over `points`, which lie within `bounds`.
    #[inline(never)]
    pub fn build(
        &mut self,
        params: &Params,
        points: &[Point],
        bounds: [Point; 2],
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        resize(&mut self.keys, points.len(), 0)?;
        resize(&mut self.spare, points.len(), 0)?;
        let (curve, len) =
            (Curve::new(bounds, params.dimensions), parallel::part_len(points.len()));
        parallel::for_each(self.keys.chunks_mut(len).enumerate(), |(chunk, keys)| {
            keys.iter_mut().zip(chunk * len..).for_each(|(key, index)| *key = index as u64);
            curve.place(keys, points);
        });
        self.build_top(params, points, cells)?;
        self.divide(cells, Partition::part_len(points.len()))?;
        let Self { keys, spare, forests, partition, .. } = self;
        let keys = partition.by_bodies(keys).zip(partition.by_bodies(spare));
        try_each(forests.iter_mut().zip(keys), |(forest, (keys, spare))| {
            forest.grow(params, points, keys, spare, None)
        })?;
        self.join(cells)
    }

    fn build_top(
        &mut self,
        params: &Params,
        points: &[Point],
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        let Self { keys, spare, top, .. } = self;
        let (sources, sorted) = morton::split_off_tracers(keys, (spare, &mut Zeroable::zeroed()));
        top.clear();
        cells.clear();
        for (index, bodies) in [(SOURCES, 0..sources), (TRACERS, sources..keys.len())] {
            let node = Node::new(bodies, sorted);
            top.add_root(index, node)?;
            push(cells, Cell { start: node.start, count: node.count, ..Cell::default() })?;
        }
        top.grow(params, points, keys, spare, Some(Partition::part_len(points.len()) / 2))?;
        top.append_to(cells)
    }

    /// Gives the top's last cells to parts of about `part_len` bodies, as their roots.
    fn divide(&mut self, cells: &[Cell], part_len: usize) -> Result<()> {
        let Self { keys, top, forests, partition: Partition { parts, .. }, leaves, .. } = self;
        parts.clear();
        leaves.clear();
        list_leaves(cells, 0, leaves)?;
        for &leaf in &*leaves {
            let bodies = cells[leaf as usize].bodies();
            let is_full = |part: &Part| part.bodies.len() + bodies.len() / 2 >= part_len;
            // A few last bodies are not worth a part of their own.
            let is_near_end = keys.len() - bodies.start <= part_len / 4;
            if parts.last().is_none_or(|part| is_full(part) && !is_near_end) {
                if forests.len() == parts.len() {
                    push(forests, Forest::default())?;
                }
                forests[parts.len()].clear();
                push(parts, Part { bodies: bodies.clone(), ..Part::default() })?;
            }
            let last = parts.len() - 1;
            parts[last].bodies.end = bodies.end;
            forests[last].add_root(leaf as usize, top.nodes[leaf as usize])?;
        }
        Ok(())
    }

    /// Puts the parts' cells after the top's, and lists the leaves.
    fn join(&mut self, cells: &mut Vec<Cell>) -> Result<()> {
        let Self { keys, forests, partition: Partition { top, parts }, leaves, .. } = self;
        (top.cells, top.below_roots, top.bodies) = (0..cells.len(), ROOTS, 0..keys.len());
        for (part, forest) in parts.iter_mut().zip(&*forests) {
            let start = cells.len();
            forest.append_to(cells)?;
            part.cells = start..cells.len();
            part.below_roots =
                start + cells[start..].partition_point(|cell| (cell.parent as usize) < start);
        }
        debug_assert!(cells.len().is_multiple_of(2), "siblings are stored in pairs");
        leaves.retain(|&leaf| cells[leaf as usize].is_leaf());
        top.leaves = 0..leaves.len();
        list_leaves(cells, top.cells.end, leaves)?;
        let mut start = top.leaves.end;
        for part in parts {
            let len = leaves[start..].partition_point(|&leaf| (leaf as usize) < part.cells.end);
            (part.leaves, start) = (start..start + len, start + len);
        }
        Ok(())
    }
}

/// Lists the leaves from cell `first` on, in the order of their bodies.
fn list_leaves(cells: &[Cell], first: usize, leaves: &mut Vec<u32>) -> Result<()> {
    reserve(leaves, cells.len() / 2 + 1)?;
    let mut index = SOURCES;
    loop {
        while !cells[index].is_leaf() {
            index = cells[index].child as usize;
        }
        if index >= first {
            leaves.push(index as u32);
        }
        // Second children have odd indices.
        while index % 2 == 1 {
            if index == TRACERS {
                return Ok(());
            }
            index = cells[index].parent as usize;
        }
        index += 1;
    }
}

/// A cell while it is built.
#[derive(Clone, Copy)]
struct Node {
    start: u32,
    count: u32,
    /// The first of two children among the nodes, or 0.
    child: u32,
    sorted: Sorted,
}

impl Node {
    fn new(bodies: Range<usize>, sorted: Sorted) -> Self {
        Self { start: bodies.start as u32, count: bodies.len() as u32, child: 0, sorted }
    }
}

/// Subtrees over one run of bodies.
#[derive(Default)]
struct Forest {
    /// The cells that they hang from. The first nodes stand for these.
    roots: Vec<u32>,
    nodes: Vec<Node>,
    coincident: Vec<Range<usize>>,
}

impl Forest {
    fn clear(&mut self) {
        self.roots.clear();
        self.nodes.clear();
        self.coincident.clear();
    }

    fn add_root(&mut self, cell: usize, node: Node) -> Result<()> {
        push(&mut self.roots, cell as u32)?;
        push(&mut self.nodes, node)
    }

    /// Splits the nodes level by level: down to finished leaves, or else until they have no more
    /// bodies than `stop_at`. The `keys` are those of its own bodies.
    #[inline(never)]
    fn grow(
        &mut self,
        params: &Params,
        points: &[Point],
        keys: &mut [u64],
        spare: &mut [u64],
        stop_at: Option<usize>,
    ) -> Result<()> {
        let (mut counts, mut scratch) = Zeroable::zeroed();
        let (first, mut index) = (self.nodes[0].start as usize, 0);
        while let Some(&Node { start, count, sorted, .. }) = self.nodes.get(index) {
            let bodies = start as usize..(start + count) as usize;
            let keys = &mut keys[bodies.start - first..bodies.end - first];
            if keys.len() <= stop_at.unwrap_or(params.leaf) {
                if stop_at.is_none() {
                    morton::sort_leaf(keys, &mut scratch, sorted);
                }
            } else if let Some((half, sorted)) =
                morton::split(keys, (spare, &mut counts), sorted, points, params.dimensions)
            {
                self.nodes[index].child = self.nodes.len() as u32;
                push(&mut self.nodes, Node::new(bodies.start..bodies.start + half, sorted))?;
                push(&mut self.nodes, Node::new(bodies.start + half..bodies.end, sorted))?;
            } else if stop_at.is_none() {
                self.nodes[index].count = 1;
                push(&mut self.coincident, bodies)?;
            }
            index += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn append_to(&self, cells: &mut Vec<Cell>) -> Result<()> {
        let (start, roots) = (cells.len(), self.roots.len());
        resize(cells, start + self.nodes.len() - roots, Cell::default())?;
        for (at, node) in self.nodes.iter().enumerate() {
            let index =
                self.roots.get(at).map_or_else(|| start + at - roots, |&root| root as usize);
            (cells[index].start, cells[index].count) = (node.start, node.count);
            if node.child != 0 {
                let child = start + node.child as usize - roots;
                cells[index].child = child as u32;
                (cells[child].parent, cells[child + 1].parent) = (index as u32, index as u32);
            }
        }
        Ok(())
    }
}
