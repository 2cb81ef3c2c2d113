//! Dust dims what is behind it, and moves with the stars.

use crate::{Image, galaxy, scene, square};
use starwheel::render::Screen;
use starwheel::{AnySimulation, View, with_simulation};
use std::f64::consts::{FRAC_PI_2, PI};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn galaxies(keys: &str, populations: &[&str]) -> AnySimulation {
    let list: Vec<String> = populations
        .iter()
        .map(|keys| format!(r#"{{ "type": "galaxy", "count": 10000 {keys} }}"#))
        .collect();
    scene(&format!(
        r#"{keys} "forces": [{{ "type": "gravity", "softening": 0.17 }}], "populations": [{}]"#,
        list.join(",")
    ))
}

fn picture(sim: &AnySimulation, view: View) -> Image {
    Image::of(sim, view, Screen::new(400, 400))
}

#[test]
fn the_near_side_of_a_tilted_disc_is_darker_against_the_bulge() {
    let (flat, solid) = (galaxies("", &[""]), galaxies(r#""dimensions": 3,"#, &[""]));
    for (sim, view, is_bottom_near) in [
        (&flat, square().tilt(1.35), true),
        (&flat, square().tilt(-1.35), false),
        (&flat, square().tilt(1.35).y_down(true), true),
        (&solid, square().elevation(0.22), true),
        (&solid, square().elevation(-0.22), false),
    ] {
        let image = picture(sim, view.clone());
        let [top, bottom] = [180..192, 208..220].map(|rows| image.median(1, 180..220, rows));
        let (near, far) = if is_bottom_near { (bottom, top) } else { (top, bottom) };
        assert!(near < 0.85 * far, "{near} against {far} for {view:?}");
    }
}

#[test]
fn an_edge_on_disc_is_split_by_a_lane() {
    let (flat, solid) = (galaxies("", &[""]), galaxies(r#""dimensions": 3,"#, &[""]));
    for image in
        [picture(&flat, square().tilt(FRAC_PI_2)), picture(&solid, square().elevation(0.0))]
    {
        let [above, lane, below] = [194, 199, 204].map(|y| image.median(1, 140..260, y..y + 2));
        assert!(lane < 0.7 * above.min(below), "{above}, {lane}, {below}");
    }
}

#[test]
fn a_lane_dims_a_galaxy_behind_it_and_not_one_in_front() {
    // One is edge on, and the other's bulge lies on its lane.
    let pair = [r#", "position": [0, 0, 0]"#, r#", "position": [1.5, 20, 0], "normal": [0, 1, 0]"#];
    let sim = galaxies(r#""dimensions": 3,"#, &pair);
    let [behind, in_front] = [(0.0, 260), (PI, 140)].map(|(azimuth, x)| {
        picture(&sim, square().azimuth(azimuth).elevation(0.0)).median(1, x - 8..x + 8, 199..201)
    });
    assert!(in_front > 225.0 && behind < 0.7 * in_front, "{behind} and {in_front}");
}

#[test]
fn a_close_view_has_filaments() {
    let image = picture(&galaxy(20_000), square().width(3.0));
    let level = |x: usize, y: usize| image.median(1, x - 1..x + 2, y - 1..y + 2);
    // Dips that are under a tenth of a scale length wide.
    let is_dip =
        |&(x, y): &(usize, usize)| level(x, y) < 0.85 * level(x - 6, y).min(level(x + 6, y));
    let dips =
        (8..392).flat_map(|x| (8..392).step_by(8).map(move |y| (x, y))).filter(is_dip).count();
    assert!(dips > 150, "{dips}");
}

#[test]
fn the_picture_changes_little_when_the_stars_move_little() {
    for view in [square(), square().tilt(1.2).width(4.0)] {
        // A star moves a few hundredths of a pixel in a step, and several turns of rebirth pass.
        let mut sim = galaxies(r#""dt": 0.001,"#, &[""]);
        let mut last = Image::of(&sim, view.clone(), Screen::new(200, 200));
        for step in 0..45 {
            with_simulation!(&mut sim, sim => sim.step()).unwrap();
            let image = Image::of(&sim, view.clone(), Screen::new(200, 200));
            // Only the loss of light counts, of which a single star has little.
            let darkened = last
                .pixels
                .iter()
                .zip(&image.pixels)
                .filter(|(before, now)| before[1] > now[1].saturating_add(8));
            let darkened = darkened.count();
            assert!(darkened < 150, "{darkened} pixels at step {step}");
            last = image;
        }
    }
}
