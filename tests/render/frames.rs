//! Cameras that follow and turn, and the trails that they see.

use crate::{Image, scene, square};
use starwheel::render::{Camera, Renderer, Screen};
use starwheel::{
    AnySimulation, DVec2, DVec3, ErrorCode, PresetOptions, Vector, View, dvec2, with_simulation,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const MIDDLE: DVec2 = DVec2::splat(50.0);

fn renderer(view: View) -> Renderer {
    let mut renderer = Renderer::new();
    renderer.set_view(view).unwrap();
    renderer
}

fn camera(renderer: &mut Renderer, sim: &AnySimulation) -> Camera {
    renderer.draw_any(sim, Screen::new(100, 100)).unwrap();
    *renderer.camera().unwrap()
}

fn position(sim: &AnySimulation, row: usize) -> DVec3 {
    with_simulation!(sim, sim => sim.positions()[row].to_3d())
}

fn step(sim: &mut AnySimulation, steps: u32) {
    with_simulation!(sim, sim => sim.step_by(steps)).unwrap();
}

const RUNNERS: &str = r#""dt": 1, "bodies": [
    { "name": "hare", "velocity": [3, 1], "mass": 1 }, { "position": [0, 4], "velocity": [-1, 1], "mass": 3 }]"#;

#[test]
fn what_is_followed_stays_in_the_middle_whatever_the_centre() {
    let mut sim = scene(RUNNERS);
    let mut renderers = [
        square().follow("hare"),
        View::new().follow(1),
        square().follow("centerOfMass").follow_offset([2.0, 1.0]),
    ]
    .map(renderer);
    let fitted = camera(&mut renderers[1], &sim).view().width;
    step(&mut sim, 5);
    let [by_name, by_id, of_all] = renderers.each_mut().map(|renderer| camera(renderer, &sim));
    assert_eq!([by_name.to_screen([15.0, 5.0]), by_id.to_screen([-5.0, 9.0])], [MIDDLE; 2]);
    assert_eq!(by_id.view().width, fitted);
    assert_eq!(of_all.to_screen([0.0, 8.0]), dvec2(30.0, 60.0));
    assert_eq!(of_all.view().follow_offset, Some([2.0, 1.0].into()));
}

#[test]
fn when_the_followed_body_goes_the_camera_stays_and_the_saved_run_still_draws() {
    let mut sim =
        scene(&format!(r#"{RUNNERS}, "view": {{ "follow": "hare", "corotate": ["hare", 1] }}"#));
    let mut renderer = Renderer::new();
    step(&mut sim, 2);
    let last = camera(&mut renderer, &sim);
    with_simulation!(&mut sim, sim => sim.remove_body(0)).unwrap();
    step(&mut sim, 2);
    assert_eq!(camera(&mut renderer, &sim), last);
    camera(&mut Renderer::new(), &AnySimulation::restore(&sim.snapshot().unwrap()).unwrap());
}

#[test]
fn a_wrong_name_or_key_is_refused_with_its_place() {
    let sim = scene(RUNNERS);
    for (view, place, code) in [
        (View::new().follow("hair"), "view.follow", ErrorCode::UnknownBody),
        (View::new().glow(7), "view.glow", ErrorCode::UnknownBody),
        (View::new().corotate(["hare", "fox"]), "view.corotate[1]", ErrorCode::UnknownBody),
        (View::new().follow_offset([1.0, 0.0]), "view.followOffset", ErrorCode::InvalidInput),
    ] {
        let error = renderer(view).draw_any(&sim, Screen::new(9, 9)).unwrap_err();
        assert_eq!((error.place(), error.code()), (place, code));
    }
    for (key, place) in [
        (r#""corotate": [0, 0]"#, "view.corotate"),
        (r#""corotate": [0, 1, 2]"#, "view.corotate"),
        (r#""follow": true"#, "view.follow"),
        (r#""arrows": ["speed"]"#, "view.arrows[0]"),
        (r#""clock": { "per": 0 }"#, "view.clock.per"),
        (r#""equipotentials": "magnetic""#, "view.equipotentials"),
    ] {
        let error = AnySimulation::from_json(&format!(r#"{{ "view": {{ {key} }} }}"#)).err();
        assert_eq!(error.expect(key).place(), place);
    }
}

#[test]
fn a_corotating_pair_lies_along_the_pictures_x() {
    let inclined = r#""dimensions": 3, "dt": 1, "bodies": [{ "velocity": [1, 0, 1] }, { "position": [1, 2, 3], "velocity": [0, 2, -1] }]"#;
    let flat = square().follow_offset([1.0, 0.0]);
    for (keys, view) in [
        (RUNNERS, flat.clone()),
        (RUNNERS, flat.tilt(1.0).y_down(true)),
        (inclined, square().follow_offset([1.0, 0.0, 0.0])),
    ] {
        let (mut sim, mut renderer) = (scene(keys), renderer(view.follow(0).corotate([0, 1])));
        for _ in 0..4 {
            step(&mut sim, 1);
            let (camera, [a, b]) =
                (camera(&mut renderer, &sim), [0, 1].map(|row| position(&sim, row)));
            assert!(camera.to_screen(a).abs_diff_eq(dvec2(40.0, 50.0), 1e-9));
            assert!(
                camera.to_screen(b).abs_diff_eq(dvec2(40.0 + 10.0 * a.distance(b), 50.0), 1e-9)
            );
            assert!(camera.to_world(40.0, 50.0).to::<DVec3>().abs_diff_eq(a, 1e-9));
        }
    }
}

#[test]
fn a_moons_trail_about_its_moving_planet_is_a_circle_from_four_pictures_an_orbit() {
    let mut sim = scene(
        r##""dt": 0.0157, "forces": [{ "type": "gravity" }], "bodies": [{ "mass": 64, "velocity": [30, 9], "color": "#000" },
        { "mass": 0, "position": [4, 0], "velocity": [30, 13], "color": "#fff" }]"##,
    );
    let mut renderer = renderer(square().follow(0).trails(100.0).min_pixel_radius(0.0));
    for _ in 0..4 {
        renderer.track_any(&sim).unwrap();
        step(&mut sim, 100);
    }
    let image = Image::drawn(&mut renderer, &sim, Screen::new(100, 100));
    for (index, pixel) in image.pixels.iter().enumerate() {
        let off = ((dvec2((index % 100) as f64, (index / 100) as f64) + 0.5).distance(MIDDLE)
            - 40.0)
            .abs();
        assert!(off < 1.7 || pixel[0] == 0, "a trail {off} pixels off the circle");
        assert!(off > 0.2 || pixel[0] > 60, "a gap in the trail");
    }
}

#[test]
fn in_the_turning_frame_the_trojans_trails_keep_to_their_points() {
    let mut sim = AnySimulation::preset("trojans", &PresetOptions::new().count(12)).unwrap();
    let plain = square().width(14.0).equipotentials(false).trails(1e3).min_pixel_radius(0.0);
    let mut renderer = renderer(plain);
    for _ in 0..60 {
        renderer.track_any(&sim).unwrap();
        step(&mut sim, 8);
    }
    let image = Image::drawn(&mut renderer, &sim, Screen::new(140, 140));
    let is_lit = |xs: std::ops::Range<usize>, ys: std::ops::Range<usize>| {
        ys.flat_map(|y| xs.clone().map(move |x| (x, y))).any(|(x, y)| image.at(x, y)[1] > 20)
    };
    assert!(is_lit(85..105, 15..35) && is_lit(85..105, 105..125) && !is_lit(0..55, 0..140));
}
