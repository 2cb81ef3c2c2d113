//! The grid and sweep and prune, against testing every pair.

use super::*;
use crate::math::Random;
use glam::{DVec2, DVec3};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A box near one of two clumps. One in `wide_in` is up to a thousand times the others' width.
fn random_box<V: Vector>(random: &mut Random, room: V, apart: f64, wide_in: usize) -> Aabb<V> {
    let clump = if random.index(4) == 0 { apart } else { 0.0 };
    let min = V::from_fn(|axis| clump + random.between(-room[axis], room[axis]));
    let widest = if random.index(wide_in) == 0 { 1000.0 } else { 1.0 };
    Aabb { min, max: min + V::from_fn(|_| 1.0 + libm::pow(widest, random.uniform()) * 0.5) }
}

fn pairs_of<V: Vector>(index: &mut Index<V>) -> Vec<[u32; 2]> {
    let mut pairs = Vec::new();
    let mut sink = |batch: &[[u32; 2]]| {
        pairs.extend(batch.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
        Ok(())
    };
    index.pairs(&mut sink).unwrap();
    pairs.sort_unstable();
    pairs
}

fn agrees_with_testing_every_pair<V: Vector>(seed: u64) -> (usize, usize) {
    let random = &mut Random::new(seed, 0);
    let room = V::from_fn(|_| [1.0, 8.0, 40.0][random.index(3)]);
    let (apart, wide_in) = ([0.0, 3e3, -1e12][random.index(3)], [2, 30, 1 << 30][random.index(3)]);
    let count = 1 + random.index(400);
    let mut boxes: Vec<_> = (0..count).map(|_| random_box(random, room, apart, wide_in)).collect();
    let overlapping = |boxes: &[Aabb<V>], aabb: &Aabb<V>| -> Vec<u32> {
        (0..count as u32).filter(|&slot| boxes[slot as usize].overlaps(aabb)).collect()
    };
    let every_pair: Vec<_> = (0..count as u32)
        .flat_map(|a| overlapping(&boxes, &boxes[a as usize]).into_iter().map(move |b| [a, b]))
        .filter(|[a, b]| a < b)
        .collect();

    let entries = boxes.iter().zip(0..).map(|(&aabb, slot)| Entry::new(aabb, slot)).collect();
    let mut index = Index { entries, ..Index::default() };
    index.build(count, 0.0).unwrap();
    for widest in [-1.0, 2.0, 1e4] {
        index.divide(widest).unwrap();
        index.sweep.sort().unwrap();
        assert_eq!(pairs_of(&mut index), every_pair, "seed {seed}, grid up to {widest}");
    }
    index.build(count, 0.0).unwrap();
    assert_eq!(pairs_of(&mut index), every_pair, "seed {seed}");
    let chosen = (index.grid.entries.len(), index.sweep.entries.len());

    for _ in 0..300 {
        let (slot, reach) = (random.index(count), [0.3, 20.0][random.index(2)]);
        boxes[slot] = boxes[slot].shifted(random.direction::<V>() * reach);
        index.update(slot as u32, &boxes[slot]).unwrap();
        let probe = random_box(random, room, apart, 10);
        let mut found = index.query(&probe).unwrap().to_vec();
        found.sort_unstable();
        assert_eq!(found, overlapping(&boxes, &probe), "seed {seed}");
    }
    chosen
}

#[test]
fn grid_and_sweep_find_exactly_the_pairs_that_testing_every_pair_finds() {
    let flat = (0..40).map(agrees_with_testing_every_pair::<DVec2>);
    let chosen: Vec<_> =
        flat.chain((40..80).map(agrees_with_testing_every_pair::<DVec3>)).collect();
    assert!(chosen.iter().any(|&(grid, sweep)| grid > 100 && sweep == 0));
    assert!(chosen.iter().any(|&(grid, sweep)| grid > 100 && sweep > 0));
    assert!(chosen.iter().any(|&(grid, sweep)| grid == 0 && sweep > 100));
}
