//! Checks a polygon's outline, and splits it into convex parts.

use super::Convex;
use crate::error::{Error, Result};
use crate::math::Coords;
use glam::DVec2;
use rustc_hash::FxHashMap;

/// The test of two parts costs the product of their vertices, so larger ones are left split.
const MAX_VERTICES: usize = 64;

/// Twice the area of a triangle; positive if it winds counter-clockwise.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Twice the signed area of each triangle between the first point and a side.
fn fan(points: &[DVec2]) -> impl Iterator<Item = f64> {
    points.windows(2).map(|side| turn(points[0], side[0], side[1]))
}

/// The points without repeats, winding counter-clockwise.
pub(super) fn outline(points: &[Coords]) -> Vec<DVec2> {
    let mut outline: Vec<DVec2> = points.iter().map(|point| point.to()).collect();
    outline.dedup();
    if outline.len() > 1 && outline.first() == outline.last() {
        outline.pop();
    }
    if fan(&outline).sum::<f64>() < 0.0 {
        outline.reverse();
    }
    outline
}

/// Refuses an outline that has no area, or that crosses or touches itself.
pub(super) fn check(outline: &[DVec2]) -> Result<()> {
    let span = outline.iter().map(|point| point.distance_squared(outline[0])).fold(0.0, f64::max);
    if fan(outline).map(f64::abs).sum::<f64>() <= 1e-12 * span {
        return Err(Error::invalid("must enclose an area, but they lie on one line"));
    }
    let count = outline.len();
    let side = |index: usize| [outline[index], outline[(index + 1) % count]];
    for first in 0..count {
        let mut apart = first + 2..count - usize::from(first == 0);
        if apart.any(|second| meet(side(first), side(second))) {
            let problem = "must make an outline that does not cross or touch itself; \
                           list them in order round the shape";
            return Err(Error::invalid(problem));
        }
    }
    Ok(())
}

fn meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |first: f64, second: f64| first.min(second) <= 0.0 && first.max(second) >= 0.0;
    a.min(b).cmple(c.max(d)).all()
        && c.min(d).cmple(a.max(b)).all()
        && straddles(turn(a, b, c), turn(a, b, d))
        && straddles(turn(c, d, a), turn(c, d, b))
}

/// Cuts an outline into triangles, and then removes each cut whose two sides are convex together
/// (Hertel and Mehlhorn 1983).
pub(super) fn split(outline: &[DVec2]) -> Vec<Convex> {
    let is_convex = |ring: &[u32]| {
        let point = |at: usize| outline[ring[at % ring.len()] as usize];
        ring.len() <= MAX_VERTICES
            && (0..ring.len()).all(|at| turn(point(at), point(at + 1), point(at + 2)) >= 0.0)
    };
    let mut corners: Vec<u32> = (0..outline.len() as u32).collect();
    if is_convex(&corners) {
        return vec![convex(outline, &corners)];
    }
    earcut::Earcut::new().earcut(outline.iter().map(DVec2::to_array), &[], &mut corners);

    let mut rings: Vec<Vec<u32>> = corners.chunks(3).map(<[u32]>::to_vec).collect();
    rings.iter_mut().filter(|ring| !is_convex(ring)).for_each(|ring| ring.reverse());
    let mut owners: FxHashMap<(u32, u32), usize> = FxHashMap::default();
    for index in 0..rings.len() {
        let triangle: Vec<_> = sides(&rings[index]).collect();
        for (from, to) in triangle {
            let Some(&other) = owners.get(&(to, from)).filter(|&&other| other != index) else {
                continue;
            };
            let joined: Vec<_> = walk(&rings[index], to).chain(walk(&rings[other], from)).collect();
            if is_convex(&joined) {
                rings[other].clear();
                rings[index] = joined;
            }
        }
        owners.extend(sides(&rings[index]).map(|side| (side, index)));
    }
    rings.iter().filter(|ring| !ring.is_empty()).map(|ring| convex(outline, ring)).collect()
}

fn sides(ring: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Goes round a ring from `start`, and leaves out the corner just before it.
fn walk(ring: &[u32], start: u32) -> impl Iterator<Item = u32> {
    let skipped = ring.iter().take_while(|&&corner| corner != start).count();
    ring.iter().copied().cycle().skip(skipped).take(ring.len().saturating_sub(1))
}

/// The part with these corners, less those in the middle of a straight side.
fn convex(outline: &[DVec2], ring: &[u32]) -> Convex {
    let point = |at: usize| outline[ring[at % ring.len()] as usize];
    let is_corner = |&at: &usize| {
        let (before, after) = (point(at + 1) - point(at), point(at + 2) - point(at + 1));
        before.perp_dot(after) > 1e-12 * before.dot(after)
    };
    let corners: Vec<_> = (0..ring.len()).filter(is_corner).map(|at| point(at + 1)).collect();
    Convex::new(if corners.is_empty() { &outline[..1] } else { &corners }, 0.0)
}
