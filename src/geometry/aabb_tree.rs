//! A tree of bounding boxes, for finding those that overlap a given one.

use super::Aabb;
use crate::error::{Result, push, reserve};
use crate::math::Vector;

/// Below this depth, items are split in halves by count, which bounds the depth of the tree.
const MAX_SPATIAL_DEPTH: u32 = 40;

#[derive(Clone, Copy)]
struct Node<V> {
    aabb: Aabb<V>,
    /// The first node that is not below this one. In a leaf, that is simply the next.
    end: u32,
    /// In a leaf, its item.
    item: u32,
}

/// A binary tree whose nodes lie in depth-first order, so that a query needs no stack.
#[derive(Default)]
pub(crate) struct AabbTree<V> {
    nodes: Vec<Node<V>>,
    /// Each item with twice the centre of its box, in the order of the leaves.
    items: Vec<(u32, V)>,
    /// How many boxes have changed since the tree was built.
    changes: usize,
}

impl<V: Vector> AabbTree<V> {
    /// Replaces the items. `aabb_of` gives the box of each.
    pub fn set_items(
        &mut self,
        mut items: impl Iterator<Item = u32>,
        aabb_of: &dyn Fn(u32) -> Aabb<V>,
    ) -> Result<()> {
        self.items.clear();
        self.nodes.clear();
        items.try_for_each(|item| push(&mut self.items, (item, V::ZERO)))?;
        reserve(&mut self.nodes, 2 * self.items.len())?;
        self.build(aabb_of);
        Ok(())
    }

    /// Takes in `changes` new boxes. The tree keeps its form until every item has changed about
    /// twice, since until then a worse tree costs less than a new one.
    pub fn update(&mut self, changes: usize, aabb_of: &dyn Fn(u32) -> Aabb<V>) {
        self.changes += changes;
        if self.changes > 2 * self.items.len() {
            self.build(aabb_of);
        } else if changes > 0 {
            self.refit(aabb_of);
        }
    }

    /// Visits every item whose box overlaps `aabb`. The order depends on the tree's history.
    #[inline]
    pub fn query(&self, aabb: &Aabb<V>, visit: impl FnMut(u32)) {
        self.search(|other| other.overlaps(aabb), visit);
    }

    /// Visits every item whose box passes a test, which any box around that one must pass too.
    #[inline]
    pub fn search(&self, passes: impl Fn(&Aabb<V>) -> bool, mut visit: impl FnMut(u32)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            index += 1;
            if !passes(&node.aabb) {
                index = node.end as usize;
            } else if node.end as usize == index {
                visit(node.item);
            }
        }
    }

    fn build(&mut self, aabb_of: &dyn Fn(u32) -> Aabb<V>) {
        for (item, center) in &mut self.items {
            let aabb = aabb_of(*item);
            *center = aabb.min + aabb.max;
        }
        self.nodes.clear();
        self.changes = 0;
        if !self.items.is_empty() {
            split(&mut self.items, 0, &mut self.nodes);
        }
        self.refit(aabb_of);
    }

    fn refit(&mut self, aabb_of: &dyn Fn(u32) -> Aabb<V>) {
        for index in (0..self.nodes.len()).rev() {
            let Node { end, item, .. } = self.nodes[index];
            self.nodes[index].aabb = if end as usize == index + 1 {
                aabb_of(item)
            } else {
                let left = &self.nodes[index + 1];
                left.aabb.union(&self.nodes[left.end as usize].aabb)
            };
        }
    }
}

/// Appends the nodes for `items`, which it divides at the middle of their longest extent.
fn split<V: Vector>(items: &mut [(u32, V)], depth: u32, nodes: &mut Vec<Node<V>>) {
    let end = (nodes.len() + 2 * items.len() - 1) as u32;
    nodes.push(Node { aabb: Aabb::empty(), end, item: items[0].0 });
    if items.len() == 1 {
        return;
    }
    let Aabb { min, max } =
        items.iter().fold(Aabb::empty(), |all, item| all.union(&Aabb::at(item.1)));
    let size = max - min;
    let axis = (1..V::DIM).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
    let (middle, mut below) = (0.5 * (min[axis] + max[axis]), 0);
    for index in 0..items.len() {
        let is_below = items[index].1[axis] < middle;
        items.swap(index, below);
        below += usize::from(is_below);
    }
    if below == 0 || below == items.len() || depth > MAX_SPATIAL_DEPTH {
        below = items.len() / 2;
    }
    let (left, right) = items.split_at_mut(below);
    split(left, depth + 1, nodes);
    split(right, depth + 1, nodes);
}
