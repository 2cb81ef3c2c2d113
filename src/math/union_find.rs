//! A union-find forest, given as each node's parent. A parent's index is never above its child's.

/// The least node of the set that holds `node`. It halves the path on the way.
#[inline]
pub(crate) fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        let grandparent = parents[parents[node as usize] as usize];
        (parents[node as usize], node) = (grandparent, grandparent);
    }
    node
}

/// Makes one set of those that hold two nodes.
#[inline]
pub(crate) fn join(parents: &mut [u32], [a, b]: [u32; 2]) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}
