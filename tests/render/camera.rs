//! Where things fall on the screen.

use crate::{Image, scene, square};
use starwheel::render::{Camera, Renderer, Screen};
use starwheel::{
    AnySimulation, DVec2, DVec3, ErrorCode, PresetOptions, View, dvec2, dvec3, with_simulation,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn camera(sim: &AnySimulation, view: View, screen: Screen) -> Camera {
    let mut renderer = Renderer::new();
    renderer.set_view(view).unwrap();
    renderer.draw_any(sim, screen).unwrap();
    *renderer.camera().unwrap()
}

#[test]
fn the_width_spans_the_screen_and_y_grows_up_unless_told() {
    let sim = scene(r#""view": { "center": [5, 1], "width": 20 }"#);
    let screen = Screen::new(200, 100);
    assert_eq!(camera(&sim, View::new(), screen).to_screen([15.0, 6.0]), dvec2(200.0, 0.0));
    let flipped = camera(&sim, View::new().y_down(true), screen);
    assert_eq!(flipped.to_world(200.0, 0.0).to::<DVec2>(), dvec2(15.0, -4.0));
}

#[test]
fn width_and_height_together_keep_the_subject_whole_on_any_screen() {
    let sim = scene(r#""view": { "center": [0, 0], "width": 10, "height": 10 }"#);
    let width = |view, screen| camera(&sim, view, screen).view().width.unwrap();
    assert_eq!(width(View::new(), Screen::new(40, 90)), 10.0);
    assert_eq!(width(View::new(), Screen::new(90, 30)), 30.0);
    assert_eq!(width(View::new().width(5.0), Screen::new(90, 30)), 5.0);
}

#[test]
fn the_first_frame_is_fitted_once() {
    let mut sim = scene(
        r#""bodies": [{ "position": [1e9, 0], "velocity": [1e9, 0] }, { "position": [3e9, 1e9] }]"#,
    );
    let (mut renderer, screen) = (Renderer::new(), Screen::new(80, 60));
    renderer.draw_any(&sim, screen).unwrap();
    let first = *renderer.camera().unwrap();
    let [left, right] = [[1e9, 0.0], [3e9, 1e9]].map(|point| first.to_screen(point));
    assert!(
        left.x > 0.0 && left.y < 60.0 && right.x < 80.0 && right.y > 0.0 && right.x - left.x > 40.0
    );
    with_simulation!(&mut sim, sim => sim.step_by(400)).unwrap();
    renderer.draw_any(&sim, screen).unwrap();
    assert_eq!(renderer.camera(), Some(&first));
    renderer.reset();
    renderer.draw_any(&sim, screen).unwrap();
    assert_ne!(renderer.camera(), Some(&first));
}

#[test]
fn in_3d_the_camera_orbits_with_z_up() {
    let (sim, screen) = (scene(r#""dimensions": 3"#), Screen::new(100, 100));
    let quarter = std::f64::consts::FRAC_PI_2;
    let point = dvec3(1.0, 2.0, 3.0);
    for (azimuth, elevation, expected) in
        [(0.0, 0.0, [60.0, 20.0]), (quarter, 0.0, [30.0, 20.0]), (0.0, quarter, [60.0, 30.0])]
    {
        let camera = camera(&sim, square().azimuth(azimuth).elevation(elevation), screen);
        assert!(camera.to_screen(point).abs_diff_eq(expected.into(), 1e-9));
        assert!(
            camera
                .to_screen(camera.to_world(7.0, 9.0).to::<DVec3>())
                .abs_diff_eq(dvec2(7.0, 9.0), 1e-9)
        );
    }
}

#[test]
fn setting_the_cameras_own_view_changes_nothing() {
    let sim = scene(
        r#""dimensions": 3, "time": 2, "view": { "orbit": 0.4 }, "bodies": [{ "position": [1, 2, 3] }, {}]"#,
    );
    let first = camera(&sim, View::new(), Screen::new(64, 48));
    let second = camera(&sim, first.view(), Screen::new(64, 48));
    assert!(first.to_screen([1.0, 2.0, 3.0]).abs_diff_eq(second.to_screen([1.0, 2.0, 3.0]), 1e-9));
}

#[test]
fn a_bad_view_is_refused_and_changes_nothing() {
    let mut renderer = Renderer::new();
    let error = renderer.set_view(View::new().width(f64::NAN)).unwrap_err();
    assert_eq!((error.code(), error.place()), (ErrorCode::InvalidInput, "view.width"));
    assert_eq!(renderer.view(), &View::new());
}

#[test]
fn a_picture_past_the_limit_is_drawn_smaller() {
    let (sim, mut renderer) = (scene(""), Renderer::new());
    for (asked, drawn) in [
        ((4_000, 4_000), (4_000, 4_000)),
        ((16_000, 4_000), (8_000, 2_000)),
        ((u32::MAX, 1), (16_384, 1)),
        ((0, 9), (0, 9)),
    ] {
        let picture = renderer.draw_any(&sim, Screen::new(asked.0, asked.1)).unwrap();
        assert_eq!((picture.width, picture.height), drawn);
        assert_eq!(picture.rgba.len(), (drawn.0 * drawn.1 * 4) as usize);
    }
}

#[test]
fn every_preset_draws_at_any_zoom_and_size() {
    for preset in starwheel::presets() {
        let sim = AnySimulation::preset(preset.name, &PresetOptions::new().count(60)).unwrap();
        let usual = Image::of(&sim, View::new(), Screen::new(97, 61));
        assert!(
            usual.pixels.iter().any(|&pixel| pixel != usual.pixels[0]),
            "{} is blank",
            preset.name
        );
        for width in [1e-300, 1e-9, 1e-2, 1e4, 1e60] {
            for screen in [
                Screen::new(1, 1),
                Screen::new(3, 70).pixel_ratio(1e60),
                Screen::new(45, 33).pixel_ratio(1e-9),
            ] {
                let image = Image::of(&sim, View::new().width(width).trails(true), screen);
                assert!(
                    image.pixels.iter().all(|pixel| pixel[3] == 255),
                    "{} at {width}",
                    preset.name
                );
            }
        }
    }
}

#[test]
fn a_tilt_foreshortens_by_its_cosine_and_a_roll_turns_counter_clockwise() {
    let (sim, screen) = (scene(""), Screen::new(100, 100));
    let (third, quarter) = (std::f64::consts::FRAC_PI_3, std::f64::consts::FRAC_PI_2);
    for (view, expected) in [
        (square().tilt(third), [70.0, 30.0]),
        (square().tilt(third).y_down(true), [70.0, 70.0]),
        (square().roll(quarter), [10.0, 30.0]),
        (square().roll(quarter).y_down(true), [90.0, 30.0]),
        (square().tilt(third).roll(quarter), [30.0, 30.0]),
        (square().tilt(quarter), [70.0, 50.0]),
    ] {
        let place = camera(&sim, view.clone(), screen).to_screen([2.0, 4.0]);
        assert!(place.abs_diff_eq(expected.into(), 1e-9), "{place} for {view:?}");
    }
    let side = square().azimuth(0.0).elevation(0.0).roll(quarter);
    let place = camera(&scene(r#""dimensions": 3"#), side, screen).to_screen([2.0, 9.0, 4.0]);
    assert!(place.abs_diff_eq(dvec2(10.0, 30.0), 1e-9));
}

#[test]
fn to_world_undoes_to_screen_at_any_tilt_and_roll() {
    let (sim, screen) = (scene(""), Screen::new(120, 70));
    for (tilt, roll, y_down) in [(0.4, 0.0, false), (1.5, 2.0, false), (2.6, -0.7, true)] {
        let view = View::new().center([3.0, -1.0]).width(7.0).tilt(tilt).roll(roll).y_down(y_down);
        let first = camera(&sim, view, screen);
        let place = first.to_screen([1.0, 2.0]);
        assert!(first.to_world(place.x, place.y).to::<DVec2>().abs_diff_eq(dvec2(1.0, 2.0), 1e-9));
        assert!(camera(&sim, first.view(), screen).to_screen([1.0, 2.0]).abs_diff_eq(place, 1e-9));
    }
    let edge_on = camera(&sim, square().tilt(std::f64::consts::FRAC_PI_2), Screen::new(100, 100));
    assert!(edge_on.to_world(70.0, 10.0).to::<DVec2>().abs_diff_eq(dvec2(2.0, 0.0), 1e-9));
}

#[test]
fn a_tilt_is_refused_in_3d_and_its_camera_has_none() {
    let error = AnySimulation::from_json(r#"{ "dimensions": 3, "view": { "tilt": 1 } }"#).err();
    assert_eq!(error.unwrap().place(), "view.tilt");
    let (sim, screen, mut renderer) =
        (scene(r#""dimensions": 3"#), Screen::new(9, 9), Renderer::new());
    renderer.set_view(View::new().tilt(1.0)).unwrap();
    assert_eq!(renderer.draw_any(&sim, screen).unwrap_err().place(), "view.tilt");
    assert_eq!(camera(&sim, View::new(), screen).view().tilt, None);
    // A program may carry the camera of a flat scene over to a 3D one.
    camera(&sim, camera(&scene(""), View::new(), screen).view(), screen);
}

#[test]
fn the_fit_holds_a_box_whole_at_any_tilt_and_roll() {
    let sim = scene(r#""bounds": { "min": [0, 0], "max": [8, 3] }"#);
    for (tilt, roll) in [(0.0, 0.8), (1.0, 0.0), (1.0, 1.6)] {
        let camera = camera(&sim, View::new().tilt(tilt).roll(roll), Screen::new(160, 60));
        let corners = [[0.0, 0.0], [8.0, 0.0], [0.0, 3.0], [8.0, 3.0]];
        let reach = corners
            .map(|corner| (camera.to_screen(corner) / dvec2(80.0, 30.0) - 1.0).abs().max_element());
        let reach = reach.into_iter().fold(0.0, f64::max);
        assert!((0.9..1.0).contains(&reach), "{reach} at {tilt}, {roll}");
    }
}

#[test]
fn the_fit_covers_the_orbits_about_a_sun() {
    let mut sim = scene(
        r#""dt": 0.01, "forces": [{ "type": "gravity" }], "bodies": [{ "mass": 1 },
        { "position": [1, 0], "velocity": [0, 1], "mass": 1e-6 },
        { "position": [2, 0], "velocity": [0.2, 0.8], "mass": 1e-6 }]"#,
    );
    let camera = camera(&sim, View::new(), Screen::new(100, 100));
    let mut reach: f64 = 0.0;
    for _ in 0..400 {
        with_simulation!(&mut sim, sim => sim.step_by(10)).unwrap();
        let AnySimulation::Two(sim) = &sim else { panic!("the scene is flat") };
        for &position in sim.positions() {
            reach = reach.max((camera.to_screen(position) - 50.0).abs().max_element());
        }
    }
    assert!((40.0..50.0).contains(&reach), "{reach}");
}

#[test]
fn a_patch_changes_only_the_keys_that_it_gives() {
    let mut renderer = Renderer::new();
    renderer.set_view(square().trails(true)).unwrap();
    renderer.patch_view(&View::new().width(3.0).tilt(0.5)).unwrap();
    assert!(renderer.patch_view(&View::new().roll(1.0).height(-1.0)).is_err());
    assert_eq!(renderer.view(), &square().trails(true).width(3.0).tilt(0.5));
}
