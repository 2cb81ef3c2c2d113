//! The look of a galaxy.

use crate::Image;
use starwheel::render::{Renderer, Screen};
use starwheel::{AnySimulation, Color, PresetOptions, View, with_simulation};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn galaxy(count: u64) -> AnySimulation {
    AnySimulation::preset("galaxy", &PresetOptions::new().count(count)).unwrap()
}

#[test]
fn the_bulge_is_gold_the_arms_are_blue_and_the_sky_is_black() {
    let image = Image::of(&galaxy(20_000), View::new(), Screen::new(300, 300));
    let [red, _, blue, _] = image.at(156, 150);
    assert!(red > 200 && blue < red - 40, "{red} {blue}");
    let blues = image
        .pixels
        .iter()
        .filter(|[red, _, blue, _]| *blue > 60 && *blue > red.saturating_add(20));
    assert!(blues.count() > 3_000);
    assert!(image.at(0, 0)[..3].iter().all(|&level| level < 10));
}

#[test]
fn the_exposure_holds_at_any_count_and_size() {
    let mean = |sim: &AnySimulation, side| {
        Image::of(sim, View::new(), Screen::new(side, side)).light() / f64::from(side * side)
    };
    let (few, many) = (galaxy(5_000), galaxy(150_000));
    let usual = mean(&many, 450);
    for other in [mean(&few, 450), mean(&many, 90), mean(&many, 1_100)] {
        assert!((other / usual - 1.0).abs() < 0.15, "{other} against {usual}");
    }
}

#[test]
fn the_bulge_is_drawn_where_the_camera_says() {
    let mut renderer = Renderer::new();
    renderer.set_view(View::new().center([0.7, -0.4]).width(3.0)).unwrap();
    let image = Image::drawn(&mut renderer, &galaxy(2_000), Screen::new(401, 303));
    // Single stars are as white as the core, but not as wide.
    let is_core =
        |index: usize| [index - 3, index, index + 3].iter().all(|&at| image.pixels[at][2] > 215);
    let white: Vec<usize> = (3..image.pixels.len() - 3).filter(|&index| is_core(index)).collect();
    let mean = |part: fn(usize) -> usize| {
        white.iter().map(|&index| part(index) as f64 + 0.5).sum::<f64>() / white.len() as f64
    };
    let expected = renderer.camera().unwrap().to_screen([0.0, 0.0]);
    assert!(
        expected.abs_diff_eq([mean(|index| index % 401), mean(|index| index / 401)].into(), 1.0)
    );
}

#[test]
fn a_picture_does_not_depend_on_those_before_it() {
    let (mut sim, screen) = (galaxy(3_000), Screen::new(150, 110));
    let mut used = Renderer::new();
    used.draw_any(&sim, Screen::new(333, 217)).unwrap();
    with_simulation!(&mut sim, sim => sim.remove_body(3)).unwrap();
    assert!(
        Image::drawn(&mut used, &sim, screen).pixels == Image::of(&sim, View::new(), screen).pixels
    );
}

#[test]
fn on_paper_a_galaxy_is_a_negative() {
    let image =
        Image::of(&galaxy(3_000), View::new().background(Color::WHITE), Screen::new(100, 100));
    assert!(image.at(0, 0)[0] > 245 && image.at(50, 50)[2] < 60);
}
