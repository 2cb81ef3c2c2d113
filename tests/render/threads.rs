//! A picture has the same pixels on any number of threads. `tests/pages/engines.test.mjs` holds
//! those of wasm to them.
#![cfg(all(feature = "threads", not(target_arch = "wasm32")))]

use crate::Image;
use starwheel::render::Screen;
use starwheel::{AnySimulation, Color, PresetOptions, View};

#[test]
fn the_star_field_has_the_same_pixels_on_any_number_of_threads() {
    let pictures = [
        ("galaxy", 600_000, View::new().tilt(1.0).roll(0.3)),
        ("galaxies", 30_000, View::new().background(Color::WHITE)),
        ("merger", 12_000, View::new().dark_matter(true)),
    ];
    for (preset, count, view) in pictures {
        let sim = AnySimulation::preset(preset, &PresetOptions::new().count(count)).unwrap();
        let pixels_on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            // A picture of this size is drawn in four strips.
            pool.install(|| Image::of(&sim, view.clone(), Screen::new(1_001, 803))).pixels
        };
        let alone = pixels_on(1);
        assert!(alone.iter().any(|&pixel| pixel != alone[0]), "{preset} is blank");
        for threads in [2, 3, 8] {
            assert!(pixels_on(threads) == alone, "{preset} on {threads} threads");
        }
    }
}
