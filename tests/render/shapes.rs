//! Plain bodies, and what goes with them.

use crate::{Image, scene, square};
use starwheel::render::{Renderer, Screen};
use starwheel::{Color, with_simulation};
use std::f64::consts::PI;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn white_body(keys: &str) -> Image {
    Image::of_scene(&format!(r##""bodies": [{{ "color": "#fff", "fixed": true, {keys} }}]"##))
}

#[test]
fn each_shape_covers_its_area() {
    for (keys, area) in [
        (r#""radius": 2"#, PI * 400.0),
        (r#""shape": { "type": "box", "size": [3.33, 1.25] }"#, 33.3 * 12.5),
        (
            r###""shape": { "type": "mask", "rows": ["#.#", "##."], "pixelSize": 0.73 }"###,
            4.0 * 7.3 * 7.3,
        ),
        (r#""shape": { "type": "segment", "from": [-2, -1], "to": [2, 2] }"#, 50.0 * 2.0),
    ] {
        let light = white_body(&format!(r#""position": [0.123, -0.456], {keys}"#)).light();
        assert!((light / area - 1.0).abs() < 0.015, "{light} for {keys}");
    }
}

#[test]
fn a_disc_is_crisp_with_a_soft_rim() {
    let image = white_body(r#""position": [0.05, 0], "radius": 2"#);
    assert_eq!((image.at(69, 50), image.at(71, 50)), (WHITE, BLACK));
    assert!((100..150).contains(&image.at(70, 50)[0]));
}

#[test]
fn a_masks_first_row_has_the_least_y() {
    let image =
        white_body(r##""shape": { "type": "mask", "rows": ["#.", ".."], "pixelSize": 2 }"##);
    assert_eq!([image.at(40, 60), image.at(40, 40), image.at(60, 60)], [WHITE, BLACK, BLACK]);
}

#[test]
fn the_least_radius_is_in_css_pixels() {
    let sim = scene(r##""bodies": [{ "color": "#fff" }]"##);
    let image =
        Image::of(&sim, square().min_pixel_radius(5.0), Screen::new(100, 100).pixel_ratio(2.0));
    assert!((image.light() / (PI * 100.0) - 1.0).abs() < 0.01);
}

#[test]
fn charges_are_red_and_blue_and_nearer_bodies_hide_farther() {
    let image = Image::of_scene(
        r#""bodies": [{ "position": [-2, 0], "charge": 1 }, { "position": [2, 0], "charge": -1 }]"#,
    );
    assert!(
        image.at(30, 50)[0] > 2 * image.at(30, 50)[2]
            && image.at(70, 50)[2] / 2 > image.at(70, 50)[0]
    );
    let sim = scene(
        r##""dimensions": 3, "bodies": [
        { "position": [0, -3, 0], "radius": 1, "color": "#f00" }, { "position": [0, 3, 0], "radius": 1, "color": "#00f" }]"##,
    );
    for (azimuth, channel) in [(0.0, 0), (PI, 2)] {
        let pixel =
            Image::of(&sim, square().azimuth(azimuth).elevation(0.0), Screen::new(100, 100))
                .at(50, 50);
        assert!(pixel[channel] > 100 && pixel[2 - channel] == 0);
    }
}

#[test]
fn a_crowd_of_points_brightens_with_density_and_does_not_clip() {
    let patch = |count: u32, x: i32| {
        format!(
            r#"{{ "type": "scatter", "count": {count}, "min": [{x}, -1], "max": [{}, 1] }}"#,
            x + 2
        )
    };
    let image = Image::of_scene(&format!(
        r#""populations": [{}, {}, {}]"#,
        patch(400, -4),
        patch(4_000, -1),
        patch(40_000, 2)
    ));
    let [thin, thick, packed] =
        [20, 50, 80].map(|x| (45..55).map(|y| u32::from(image.at(x, y)[0])).sum::<u32>() / 10);
    assert!(
        0 < thin && thin + 20 < thick && thick + 20 < packed && packed < 255,
        "{thin} {thick} {packed}"
    );
}

#[test]
fn walls_springs_and_wires_are_drawn() {
    let image = Image::of_scene(
        r#""bounds": { "min": [-4, -4], "max": [4, 4], "edge": { "maxX": "open" } },
        "bodies": [{ "position": [-3, 2.05] }, { "position": [3, 2.05] }],
        "forces": [{ "type": "spring", "a": 0, "b": 1, "length": 6, "stiffness": 1 },
                   { "type": "wire", "position": [0, -2], "current": 1 }]"#,
    );
    assert!(
        [image.at(9, 50), image.at(27, 29), image.at(50, 70)].iter().all(|pixel| pixel[0] > 60)
    );
    assert_eq!([image.at(11, 50), image.at(90, 50)], [BLACK; 2]);
}

#[test]
fn a_trail_follows_a_body_but_not_across_a_wrap() {
    let mut sim = scene(
        r#""bounds": { "min": [-4, -4], "max": [4, 4], "edge": "wrap" }, "bodies": [{ "position": [2, 0], "velocity": [4, 0] }]"#,
    );
    let mut renderer = Renderer::new();
    renderer.set_view(square().trails(true)).unwrap();
    for _ in 0..40 {
        renderer.track_any(&sim).unwrap();
        with_simulation!(&mut sim, sim => sim.step()).unwrap();
    }
    let image = Image::drawn(&mut renderer, &sim, Screen::new(100, 100));
    assert!(image.at(80, 50)[0] > 40 && image.at(20, 50)[0] > 40);
    assert_eq!(image.at(50, 50), BLACK);
}

#[test]
fn a_body_is_drawn_between_steps_after_advance() {
    let mut sim = scene(r##""dt": 1, "bodies": [{ "velocity": [4, 0], "color": "#fff" }]"##);
    with_simulation!(&mut sim, sim => sim.advance(1.5, 8)).unwrap();
    let image = Image::of(&sim, square(), Screen::new(100, 100));
    assert_eq!([image.at(70, 50), image.at(90, 50)], [WHITE, BLACK]);
}

#[test]
fn bodies_show_on_light_and_on_clear_backgrounds() {
    let draw = |keys, background| {
        Image::of(&scene(keys), square().background(background), Screen::new(100, 100))
    };
    let light = draw(r#""bodies": [{ "radius": 1 }]"#, Color::WHITE);
    assert!(light.at(0, 0) == WHITE && light.at(50, 50)[1] < 100);
    let clear = draw(r##""bodies": [{ "radius": 1, "color": "#ff000080" }]"##, Color([0; 4]));
    assert_eq!([clear.at(0, 0), clear.at(50, 50)], [[0; 4], [255, 0, 0, 128]]);
}

#[test]
fn countless_bodies_that_fill_the_screen_do_not_hang_it() {
    let sim = scene(
        r##""populations": [{ "type": "scatter", "count": 100000, "min": [0, 0], "max": [1, 1], "body": { "radius": 1e9, "color": "#fff" } }]"##,
    );
    assert_eq!(Image::of(&sim, square(), Screen::new(500, 500)).light(), 250_000.0);
}

#[test]
fn a_tilted_and_rolled_shape_covers_its_foreshortened_area_in_its_place() {
    for (keys, area) in [
        (r#""radius": 2"#, PI * 400.0),
        (r#""shape": { "type": "box", "size": [4, 3] }"#, 1_200.0),
        (r####""shape": { "type": "mask", "rows": ["###", "###"], "pixelSize": 1.4 }"####, 1_176.0),
    ] {
        let sim = scene(&format!(
            r##""bodies": [{{ "color": "#fff", "fixed": true, "position": [1, 0], {keys} }}]"##
        ));
        for roll in [0.0, 0.7, PI] {
            let mut renderer = Renderer::new();
            renderer.set_view(square().tilt(PI / 3.0).roll(roll)).unwrap();
            let image = Image::drawn(&mut renderer, &sim, Screen::new(100, 100));
            let light = image.light();
            assert!((light / (area / 2.0) - 1.0).abs() < 0.02, "{light} for {keys} at {roll}");
            let shown = [[2.7, 0.0], [1.0, 1.1], [3.4, 0.0], [1.0, 2.4]].map(|point| {
                let place = renderer.camera().unwrap().to_screen(point);
                image.at(place.x as usize, place.y as usize)
            });
            assert_eq!(shown, [WHITE, WHITE, BLACK, BLACK], "{keys} at {roll}");
        }
    }
}

#[test]
fn splatted_points_are_tilted_and_rolled_too() {
    let sim = scene(
        r#""populations": [{ "type": "scatter", "count": 5000, "min": [1, 3], "max": [3, 5] }]"#,
    );
    let image = Image::of(&sim, square().tilt(PI / 3.0).roll(PI / 2.0), Screen::new(100, 100));
    assert!(image.at(30, 30)[0] > 100);
    assert_eq!([image.at(22, 30), image.at(38, 30), image.at(70, 10)], [BLACK; 3]);
}

#[test]
fn a_body_on_a_seam_shows_its_whole_area_within_a_box_that_wraps() {
    let light = |edge: &str, position: &str| {
        Image::of_scene(&format!(
            r##""bounds": {{ "min": [-5.2, -5.2], "max": [5.2, 5.2], "edge": {edge} }},
            "bodies": [{{ "position": {position}, "radius": 2, "color": "#fff" }}]"##
        ))
        .light()
    };
    // The picture stops 0.2 short of each side, which hides a strip across the disc.
    let (whole, strip) = (PI * 400.0, 4.0 * 40.0);
    let one_axis = r#"{ "minX": "wrap", "maxX": "wrap", "minY": "open", "maxY": "open" }"#;
    for (edge, position, area) in [
        (r#""wrap""#, "[5.19, 0]", whole - strip),
        (r#""wrap""#, "[-5.19, 5.19]", whole - 2.0 * strip + 16.0),
        (one_axis, "[-5.19, 5.19]", (whole - 2.0 * strip + 16.0) / 2.0),
        (r#""open""#, "[5.19, 0]", (whole - strip) / 2.0),
    ] {
        let light = light(edge, position);
        assert!((light / area - 1.0).abs() < 0.02, "{light} for {area} at {position}, {edge}");
    }
}
