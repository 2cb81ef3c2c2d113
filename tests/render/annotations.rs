//! Arrows, contours, ellipses and text.

use crate::{Image, scene, square};
use starwheel::render::{Renderer, Screen, Text};
use starwheel::{
    AnySimulation, ArrowKind, Color, DVec2, DisplayUnit, PresetOptions, View, dvec2,
    with_simulation,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn texts(sim: &AnySimulation, view: View) -> Vec<Text> {
    let mut renderer = Renderer::new();
    renderer.set_view(view).unwrap();
    renderer.draw_any(sim, Screen::new(400, 400)).unwrap().texts.to_vec()
}

/// The middles of the pixels that are not black.
fn lit(image: &Image) -> Vec<DVec2> {
    let pixels = image
        .pixels
        .iter()
        .enumerate()
        .filter(|(_, pixel)| pixel[..3].iter().any(|&level| level > 12));
    pixels
        .map(|(index, _)| dvec2((index % image.width) as f64, (index / image.width) as f64) + 0.5)
        .collect()
}

/// How far what is drawn reaches from the middle of a picture 400 pixels square: right, left, down and up.
fn reaches(image: &Image) -> [f64; 4] {
    [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]
        .map(|way| lit(image).iter().map(|place| (place - 200.0).dot(way)).fold(0.0, f64::max))
}

fn arrows(sim: &AnySimulation, kind: ArrowKind) -> [f64; 4] {
    reaches(&Image::of(sim, square().follow(0).arrows(vec![kind]), Screen::new(400, 400)))
}

#[test]
fn a_resting_balls_arrows_sum_to_zero() {
    let mut sim = scene(
        r##""dt": 0.01, "bounds": { "min": [-99, -0.1], "max": [99, 99], "restitution": 0 }, "forces": [{ "type": "uniform", "acceleration": [0, -10] }],
        "bodies": [{ "radius": 0.1, "mass": 3, "color": "#000" }]"##,
    );
    with_simulation!(&mut sim, sim => sim.step_by(20)).unwrap();
    let [_, _, weight, support] = arrows(&sim, ArrowKind::Forces);
    assert!(weight > 50.0 && (weight - support).abs() <= 1.0, "{weight} and {support}");
    let [_, _, down, up] = arrows(&sim, ArrowKind::Acceleration);
    assert!(down < 8.0 && up < 8.0, "{down} and {up}");
}

#[test]
fn each_force_has_its_own_arrow_on_one_scale() {
    let sim = scene(
        r##""forces": [{ "type": "uniform", "acceleration": [0, -4], "name": "weight" }, { "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 2 }],
        "bodies": [{ "mass": 2, "thrust": [-2, 0], "color": "#000" }, { "position": [0.04, 0], "fixed": true, "color": "#000" }]"##,
    );
    // The spring pushes with 1.92 and the thrust with 2, both to the left, and the weight is 8.
    let [_, left, down, _] = arrows(&sim, ArrowKind::Forces);
    assert!((left / down - 0.25).abs() < 0.03, "{left} and {down}");
    let [_, left, down, _] = arrows(&sim, ArrowKind::Acceleration);
    assert!((left / down - 0.49).abs() < 0.03, "{left} and {down}");
    let names = texts(&sim, square().labels(true).arrows(vec![ArrowKind::Forces]));
    assert!(names.iter().any(|label| label.text == "weight" && label.center.y > 250.0));
}

#[test]
fn the_scale_of_arrows_is_steady_from_a_start_at_rest() {
    let mut sim = scene(
        r##""dt": 0.1, "forces": [{ "type": "uniform", "acceleration": [5, 0] }], "bodies": [{ "color": "#000" }]"##,
    );
    let mut renderer = Renderer::new();
    renderer.set_view(square().follow(0).arrows(vec![ArrowKind::Velocity])).unwrap();
    let [none, slow, fast] = [0, 10, 10].map(|steps| {
        with_simulation!(&mut sim, sim => sim.step_by(steps)).unwrap();
        reaches(&Image::drawn(&mut renderer, &sim, Screen::new(400, 400)))[0]
    });
    assert!(none == 0.0 && slow > 40.0 && (fast - 2.0 * slow).abs() <= 3.0, "{slow} and {fast}");
}

#[test]
fn an_ellipse_is_about_the_body_that_rules_it() {
    let sim = scene(
        r##""forces": [{ "type": "gravity" }], "bodies": [{ "name": "sun", "mass": 1e3, "color": "#000" },
        { "name": "planet", "color": "#000", "orbit": { "around": "sun", "semiMajorAxis": 1e3 } },
        { "mass": 0.5, "color": "#fff", "orbit": { "around": "planet", "semiMajorAxis": 2.5, "eccentricity": 0.6, "meanAnomaly": 2 } }]"##,
    );
    let image = Image::of(
        &sim,
        square().follow("planet").ellipses(true).min_pixel_radius(0.0),
        Screen::new(400, 400),
    );
    // The distances to the two foci add up to the major axis.
    let (points, foci) = (lit(&image), [dvec2(200.0, 200.0), dvec2(80.0, 200.0)]);
    assert!(
        points.len() > 560
            && points
                .iter()
                .all(
                    |point| (point.distance(foci[0]) + point.distance(foci[1]) - 200.0).abs() < 3.0
                )
    );
}

#[test]
fn the_equipotentials_of_a_charge_are_circles_evenly_spaced_in_one_over_r() {
    let sim = scene(
        r##""forces": [{ "type": "electric" }], "bodies": [{ "charge": 1, "color": "#000" }]"##,
    );
    let image = Image::of(&sim, square().equipotentials(true), Screen::new(400, 400));
    let level = |x: usize| f64::from(image.at(x, 200)[2]);
    let rings = (260..397)
        .filter(|&x| level(x) > 20.0 && level(x) >= level(x - 1) && level(x) > level(x + 1));
    let radius = |x: usize| {
        x as f64 - 199.5 + (level(x + 1) - level(x - 1)) / (level(x - 1) + level(x) + level(x + 1))
    };
    let radii: Vec<f64> = rings.map(radius).collect();
    let steps: Vec<f64> = radii.windows(2).map(|pair| 1.0 / pair[0] - 1.0 / pair[1]).collect();
    assert!(
        steps.len() >= 4 && steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.05),
        "{radii:?}"
    );
    let diagonal = |radius: &f64| (200.0 + radius * 0.5f64.sqrt()) as usize;
    assert!(
        radii.iter().map(diagonal).all(|at| image.at(at, at)[2].max(image.at(at + 1, at)[2]) > 10)
    );
}

#[test]
fn corotating_equipotentials_show_the_five_lagrange_points() {
    // The Earth and the Moon, whose collinear points are at 0.8369, 1.1557 and -1.0051 from the barycentre.
    let mut sim = scene(
        r##""dt": 0.01, "forces": [{ "type": "gravity" }], "bodies": [{ "mass": 0.98785, "color": "#000" },
        { "mass": 0.01215, "color": "#000", "orbit": { "around": 0, "semiMajorAxis": 1 } }]"##,
    );
    with_simulation!(&mut sim, sim => sim.step_by(70)).unwrap();
    let view = square()
        .width(4.0)
        .follow("centerOfMass")
        .corotate([0, 1])
        .equipotentials(true)
        .labels(true);
    let (image, labels) = (Image::of(&sim, view.clone(), Screen::new(400, 400)), texts(&sim, view));
    let points = [[0.8369, 0.0], [1.1557, 0.0], [-1.0051, 0.0], [0.4878, 0.866], [0.4878, -0.866]];
    for (index, [x, y]) in points.into_iter().enumerate() {
        let place = dvec2(200.0 + 100.0 * x, 200.0 - 100.0 * y);
        assert!(image.at(place.x as usize, place.y as usize)[2] > 110, "no mark at L{}", index + 1);
        assert!(
            labels[index].text == format!("L{}", index + 1)
                && labels[index].center.distance(place) < 25.0
        );
    }
    // The contours about L4 close, so the ring is crossed between it and L3.
    let on_ring =
        (70..175).map(|degrees| 200.0 + 99.5 * DVec2::from_angle(-f64::from(degrees).to_radians()));
    assert!(
        on_ring.filter(|place| image.at(place.x as usize, place.y as usize)[2] > 30).count() > 0
    );
}

#[test]
fn labels_never_overlap_or_leave_the_picture_and_keep_their_text() {
    let body = |index: u32| {
        format!(
            r#"{{ "name": "<b>{index}</b>", "position": [{}, {}] }}"#,
            4.9 - 0.3 * f64::from(index % 7),
            0.2 * f64::from(index / 7)
        )
    };
    let bodies: Vec<String> = (0..40).map(body).collect();
    let labels =
        texts(&scene(&format!(r#""bodies": [{}]"#, bodies.join(","))), square().labels(true));
    assert!(labels.len() >= 5 && labels[0].text == "<b>0</b>");
    for (index, label) in labels.iter().enumerate() {
        assert!(label.center.x + label.width / 2.0 <= 400.0);
        for other in &labels[..index] {
            let apart = (label.center - other.center).abs();
            assert!(apart.x >= (label.width + other.width) / 2.0 || apart.y >= label.size);
        }
    }
}

#[test]
fn the_clock_and_the_scale_bar_are_in_their_units() {
    let sim = scene(
        r#""time": 216000, "dt": 1800, "view": { "clock": { "unit": "days", "per": 86400 } }"#,
    );
    let view = square().width(9e8).scale_bar(DisplayUnit::new("km", 1e3));
    let lines: Vec<String> = texts(&sim, view.clone()).into_iter().map(|line| line.text).collect();
    assert_eq!(lines, ["2.5 days", "200000 km"]);
    let image = Image::of(&sim, view, Screen::new(450, 400));
    assert_eq!((0..450).filter(|&x| image.at(x, 386)[0] > 100).count(), 100);
    assert!(texts(&sim, square().clock(false)).is_empty());
}

#[test]
fn a_glowing_body_is_larger_and_has_a_halo() {
    let sim = scene(r##""bodies": [{ "color": "#f80" }]"##);
    let [plain, sun] = [square(), square().glow(0)]
        .map(|view| Image::of(&sim, view.min_pixel_radius(4.0), Screen::new(100, 100)));
    assert!(
        sun.at(50, 50)[2] > 180
            && sun.at(56, 50)[0] == 255
            && (10..140).contains(&sun.at(61, 50)[0])
    );
    assert_eq!((plain.at(50, 50)[2], plain.at(56, 50)[0]), (0, 0));
}

#[test]
fn every_presets_colours_show_on_white_and_on_black() {
    for preset in starwheel::presets() {
        let scene = starwheel::Scene::preset(preset.name, &PresetOptions::new().count(60)).unwrap();
        for Color(rgba) in scene.bodies.iter().filter_map(|body| body.color) {
            let linear = |channel: usize| (f64::from(rgba[channel]) / 255.0).powf(2.2);
            let luminance = 0.2126 * linear(0) + 0.7152 * linear(1) + 0.0722 * linear(2) + 0.05;
            assert!(
                1.05 / luminance > 2.0 && luminance / 0.05 > 2.0,
                "{rgba:?} in {}",
                preset.name
            );
        }
    }
}

#[test]
fn every_annotation_draws_on_every_preset_at_any_zoom() {
    let kinds = vec![ArrowKind::Velocity, ArrowKind::Acceleration, ArrowKind::Forces];
    let all = View::new()
        .follow(0)
        .labels(true)
        .arrows(kinds)
        .clock(true)
        .scale_bar(true)
        .equipotentials(true)
        .ellipses(true)
        .glow(0);
    for preset in starwheel::presets() {
        let sim = AnySimulation::preset(preset.name, &PresetOptions::new().count(60)).unwrap();
        for (width, screen) in [
            (None, Screen::new(60, 40)),
            (Some(1e-30), Screen::new(1, 1)),
            (Some(1e60), Screen::new(9, 30).pixel_ratio(1e-9)),
            (Some(1.0), Screen::new(30, 9).pixel_ratio(1e60)),
        ] {
            let image = Image::of(&sim, all.clone().width(width), screen);
            assert!(image.pixels.iter().all(|pixel| pixel[3] == 255), "{}", preset.name);
        }
    }
}

/// The Sun and Jupiter of `trojans`, and where its marks fall in a picture `side` pixels square.
fn trojans(side: u32) -> (Image, Vec<Text>, [DVec2; 2]) {
    let sim = AnySimulation::preset("trojans", &PresetOptions::new().count(2)).unwrap();
    let mut renderer = Renderer::new();
    renderer.set_view(View::new().background(Color::hex(0))).unwrap();
    let image = Image::drawn(&mut renderer, &sim, Screen::new(side, side));
    let texts = renderer.draw_any(&sim, Screen::new(side, side)).unwrap().texts.to_vec();
    // L1 and L2 are at these shares of Jupiter's distance from the barycentre.
    let place = |share: f64| (dvec2(share * 5.203 / 14.0, 0.0) + 0.5) * f64::from(side);
    (image, texts, [0.9324, 1.0688].map(place))
}

#[test]
fn no_label_hides_the_mark_of_a_lagrange_point() {
    for side in [400, 560, 900] {
        let (_, labels, marks) = trojans(side);
        assert!(labels.iter().any(|label| label.text == "Jupiter"), "{side}");
        for (label, mark) in labels.iter().flat_map(|label| marks.map(|mark| (label, mark))) {
            let apart = (label.center - mark).abs() - dvec2(label.width, label.size) / 2.0;
            assert!(apart.max_element() > 3.0, "{} hides a mark at {side}", label.text);
        }
    }
}

#[test]
fn a_contour_narrower_than_a_cell_is_unbroken() {
    // The horseshoe holds L3, L4 and L5, so every ray from the Sun on that side crosses it.
    for side in [140, 200, 260] {
        let (image, ..) = trojans(side);
        let (middle, radius) = (f64::from(side) / 2.0, f64::from(side) * 5.203 / 14.0);
        for degrees in 90..=270 {
            let way = DVec2::from_angle(f64::from(degrees).to_radians());
            let places = (-8..=8).map(|step| middle + way * (radius + f64::from(step) / 4.0));
            let brightest = places.map(|at| image.at(at.x as usize, at.y as usize)[2]).max();
            assert!(brightest > Some(20), "a gap at {degrees}° in a picture of {side}");
        }
    }
}
