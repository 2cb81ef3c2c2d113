//! The look of a galaxy.

use crate::{Image, galaxy, scene, square};
use starwheel::render::{Renderer, Screen};
use starwheel::{AnySimulation, Color, View, with_simulation};
use std::f64::consts::FRAC_PI_2;
use std::ops::Range;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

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

/// A flat disc of radius 3 with no bulge, whose stars are all `age` rotations old.
fn disc_of_age(age: f64) -> AnySimulation {
    let star = |index: u32| {
        let (radius, angle) =
            (3.0 * (f64::from(index) / 3_000.0).sqrt(), f64::from(index) * 2.399_963);
        let (x, y) = (radius * angle.cos(), radius * angle.sin());
        format!(
            r#"{{ "position": [{x}, {y}], "star": {{ "born": {}, "birthRadius": 3, "overdensity": 1 }} }}"#,
            -age
        )
    };
    let bodies: Vec<String> = (0..3_000).map(star).collect();
    scene(&format!(r#""galaxies": [{{}}], "bodies": [{}]"#, bodies.join(",")))
}

#[test]
fn stars_redden_as_they_age() {
    let blue_over_red = [0.1, 1.4, 4.5, 7.5].map(|age| {
        let image = Image::of(&disc_of_age(age), square(), Screen::new(100, 100));
        image.median(2, 40..60, 40..60) / image.median(0, 40..60, 40..60)
    });
    assert!(blue_over_red.is_sorted_by(|younger, older| younger > older), "{blue_over_red:?}");
    assert!(blue_over_red[0] > 1.3 && blue_over_red[3] < 0.7, "{blue_over_red:?}");
}

#[test]
fn edge_on_a_flat_disc_is_thin_when_young_and_thicker_when_old() {
    let [young, old] = [0.05, 1.4].map(|age| {
        let image = Image::of(&disc_of_age(age), square().tilt(FRAC_PI_2), Screen::new(400, 400));
        let level = |y| image.median(1, 140..260, y..y + 1);
        // Three quarters of a scale length above the plane.
        level(170) / level(200)
    });
    assert!(young < 0.2 && old > 2.0 * young, "{young} and {old}");
}

#[test]
fn the_bulge_is_round_and_follows_its_force() {
    let image = |attractor: &str| {
        let sim = scene(&format!(
            r#""forces": [{{ "type": "halo", "id": 0, "speed": 1, "coreRadius": 1 }}, {{ "type": "attractor", "id": 1, {attractor} }}],
            "galaxies": [{{ "halo": 0, "bulge": 1 }}], "bodies": [{{ "position": [99, 0], "star": {{}} }}]"#
        ));
        Image::of(&sim, square().tilt(FRAC_PI_2), Screen::new(201, 201))
    };
    let usual = image(r#""strength": 0.7, "softening": 0.3"#);
    let around = [(120, 100), (100, 80), (88, 116)].map(|(x, y)| usual.at(x, y)[0]);
    assert!(around.iter().all(|level| *level > 30 && level.abs_diff(around[0]) <= 3), "{around:?}");
    let heavy = image(r#""strength": 2.1, "softening": 0.3"#);
    assert!(heavy.at(120, 100)[0] > around[0] + 25);
    // Twice the size and four times the mass is the same surface brightness, twice as far out.
    let large = image(r#""strength": 2.8, "softening": 0.6"#);
    assert!(large.at(140, 100)[0].abs_diff(around[0]) <= 4);
    assert_eq!(image(r#""strength": 0, "softening": 0.3"#).light(), 0.0);
}

#[test]
fn the_outskirts_of_twenty_thousand_stars_have_no_blotches() {
    let image = Image::of(&galaxy(20_000), square(), Screen::new(500, 500));
    let patch = |x: usize, y: usize| image.median(2, x - 2..x + 3, y - 2..y + 3);
    let (mut light, mut roughness) = (0.0, 0.0);
    for (x, y) in (15..485).step_by(5).flat_map(|x| (15..485).step_by(5).map(move |y| (x, y))) {
        if (200.0..235.0).contains(&(x as f64 - 250.0).hypot(y as f64 - 250.0)) {
            let around =
                (patch(x - 10, y) + patch(x + 10, y) + patch(x, y - 10) + patch(x, y + 10)) / 4.0;
            (light, roughness) = (light + around, roughness + (patch(x, y) - around).abs());
        }
    }
    assert!(roughness < 0.12 * light, "{}", roughness / light);
}

#[test]
fn a_live_galaxy_shows_its_bulge_and_its_halo_only_on_request() {
    let sim = scene(
        r#""dimensions": 3, "forces": [{ "type": "gravity", "softening": 0.17 }],
        "populations": [{ "type": "galaxy", "count": 6000, "live": true }]"#,
    );
    let side = square().width(30.0).elevation(0.0);
    let [plain, dark] = [false, true]
        .map(|shows| Image::of(&sim, side.clone().dark_matter(shows), Screen::new(300, 300)));
    let colour = |image: &Image, ys: Range<usize>| {
        [0, 1, 2].map(|channel| image.median(channel, 146..154, ys.clone()))
    };
    let [red, _, blue] = colour(&plain, 143..146);
    assert!(red > 80.0 && red > 1.2 * blue, "the bulge is {red}, {blue}");
    assert!(colour(&plain, 90..100).iter().all(|&level| level <= 2.0));
    let [red, green, blue] = colour(&dark, 90..100);
    assert!(blue > 12.0 && blue > red && red > green, "the halo is {red}, {green}, {blue}");
    let error = AnySimulation::from_json(r#"{ "view": { "darkMatter": true } }"#).err();
    assert_eq!(error.unwrap().place(), "view.darkMatter");
}

#[test]
fn a_galaxy_draws_at_any_tilt_zoom_and_size() {
    let sim = galaxy(5_000);
    for (index, width) in [1e-9, 1e-3, 0.05, 0.7, 9.0, 300.0, 1e9].into_iter().enumerate() {
        for (tilt, (across, down)) in
            [(0.0, (1, 1)), (1.0, (3, 190)), (FRAC_PI_2, (257, 33)), (4.0, (130, 131))]
        {
            let view = View::new().center([0.4, 0.1]).width(width).tilt(tilt).roll(index as f64);
            let image = Image::of(
                &sim,
                view.background([Color::WHITE, Color::hex(0)][index % 2]),
                Screen::new(across, down),
            );
            assert!(image.pixels.iter().all(|pixel| pixel[3] == 255), "at {width} and {tilt}");
        }
    }
}
