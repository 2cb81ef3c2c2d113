//! The renderer, judged by its pixels.

mod annotations;
mod camera;
mod dust;
mod field_lines;
mod frames;
mod shapes;
mod stars;
mod threads;

use starwheel::render::{Renderer, Screen};
use starwheel::{AnySimulation, View};
use std::ops::Range;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

struct Image {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    fn drawn(renderer: &mut Renderer, sim: &AnySimulation, screen: Screen) -> Self {
        let picture = renderer.draw_any(sim, screen).unwrap();
        Self { width: picture.width as usize, pixels: picture.rgba.as_chunks().0.to_vec() }
    }

    fn of(sim: &AnySimulation, view: View, screen: Screen) -> Self {
        let mut renderer = Renderer::new();
        renderer.set_view(view).unwrap();
        Self::drawn(&mut renderer, sim, screen)
    }

    /// A scene on black, 100 pixels and 10 units square, about the origin.
    fn of_scene(keys: &str) -> Self {
        Self::of(&scene(keys), square(), Screen::new(100, 100))
    }

    fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    /// The median of a channel over a rectangle, which single stars do not move.
    fn median(&self, channel: usize, xs: Range<usize>, ys: Range<usize>) -> f64 {
        let mut levels: Vec<u8> =
            ys.flat_map(|y| xs.clone().map(move |x| self.at(x, y)[channel])).collect();
        levels.sort_unstable();
        levels[levels.len() / 2].into()
    }

    /// The red of all pixels together, in white pixels.
    fn light(&self) -> f64 {
        self.pixels.iter().map(|pixel| f64::from(pixel[0])).sum::<f64>() / 255.0
    }
}

fn scene(keys: &str) -> AnySimulation {
    AnySimulation::from_json(&format!("{{ {keys} }}")).unwrap()
}

fn square() -> View {
    View::new().center([0.0, 0.0]).width(10.0).background(starwheel::Color::hex(0))
}

fn galaxy(count: u64) -> AnySimulation {
    AnySimulation::preset("galaxy", &starwheel::PresetOptions::new().count(count)).unwrap()
}
