//! A picture has the same pixels on any number of threads, and in wasm.

use crate::Image;
use starwheel::render::Screen;
use starwheel::{AnySimulation, Color, PresetOptions, View};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// FNV-1a, a pixel at a time.
fn hash(image: &Image) -> u32 {
    let words = image.pixels.iter().map(|&pixel| u32::from_le_bytes(pixel));
    words.fold(0x811c_9dc5, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(5))
}

/// The hashes of a picture that is drawn in four strips, for each number of threads that there can be.
fn hashes(sim: &AnySimulation, view: &View) -> Vec<u32> {
    let draw = || hash(&Image::of(sim, view.clone(), Screen::new(1_001, 803)));
    #[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
    return [1, 2, 3, 8]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
        .map(|pool| pool.install(draw))
        .to_vec();
    #[cfg(not(all(feature = "threads", not(target_arch = "wasm32"))))]
    vec![draw()]
}

/// The hashes only tie the platforms together. After a change to the look, take them from a native run.
#[test]
fn the_star_field_has_one_hash_on_any_number_of_threads_and_in_wasm() {
    let pictures = [
        ("galaxy", 600_000, View::new().tilt(1.0).roll(0.3), 0xf941_af55),
        ("galaxies", 30_000, View::new().background(Color::WHITE), 0x3a62_1b50),
        ("merger", 12_000, View::new().dark_matter(true), 0x3ad1_a623),
    ];
    let mut wrong = Vec::new();
    for (preset, count, view, expected) in pictures {
        let sim = AnySimulation::preset(preset, &PresetOptions::new().count(count)).unwrap();
        let found = hashes(&sim, &view);
        if found.iter().any(|&hash| hash != expected) {
            wrong.push(format!("{preset}: {found:#x?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
