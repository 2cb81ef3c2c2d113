//! The ids of a scene's forces and joints, which it may state or leave to follow from their order.

/// The id of each item, with its place in the list, in order of id. An item that states none gets
/// the one after the greatest so far.
pub(super) fn in_order(
    stated: &mut dyn Iterator<Item = Option<u32>>,
) -> impl Iterator<Item = (u32, usize)> + use<> {
    let (mut next, mut order) = (0, Vec::new());
    for (index, id) in stated.enumerate() {
        let id = id.unwrap_or(next);
        next = next.max(id.saturating_add(1));
        order.push(u64::from(id) << 32 | index as u64);
    }
    order.sort_unstable();
    order.into_iter().map(|both| ((both >> 32) as u32, both as u32 as usize))
}

/// The `next` id as a saved scene states it: 0 if it follows from the `greatest` in use.
pub(super) fn unless_implied(next: u32, greatest: Option<u32>) -> u32 {
    if greatest.map_or(0, |id| id + 1) == next { 0 } else { next }
}
