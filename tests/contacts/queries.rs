//! Points, boxes and rays.

use super::*;
use starwheel::{DVec3, dvec2, dvec3};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn gallery() -> Simulation2 {
    run(
        json!({ "bodies": [
        { "radius": 1 },
        { "position": [4, 0], "shape": { "type": "box", "size": [2, 2] } },
        { "position": [8, 0], "shape": { "type": "segment", "from": [-1, -1], "to": [1, 1] }, "fixed": true },
        { "position": [12, 0], "shape": { "type": "mask", "rows": ["##", "#."], "pixelSize": 1 } },
    ] }),
        0,
    )
}

#[test]
fn points_and_boxes_find_shapes_and_not_their_bounding_boxes() {
    let sim = gallery();
    for (x, y, radius, found) in [
        (0.7, 0.7, 0.0, &[0][..]),
        (0.8, 0.8, 0.0, &[]),
        (2.0, 0.0, 1.0, &[0, 1]),
        (8.5, -0.5, 0.7, &[]),
        (8.5, -0.5, 0.71, &[2]),
        (12.5, 0.5, 0.4, &[]),
        (11.5, 0.5, 0.0, &[3]),
    ] {
        assert_eq!(sim.query_point(dvec2(x, y), radius).unwrap(), found, "{x}, {y}");
    }
    assert_eq!(sim.query_box(dvec2(0.8, 0.8), dvec2(8.7, 2.0)).unwrap(), [1]);
    assert_eq!(sim.query_box(dvec2(8.5, 0.5), dvec2(20.0, 2.0)).unwrap(), [2, 3]);
    assert_eq!(sim.query_box(dvec2(-1e60, 0.9), dvec2(1e60, 1e60)).unwrap(), [0, 1, 2, 3]);
    assert!(sim.query_box(dvec2(-1e60, 1.1), dvec2(1e60, 1e60)).unwrap().is_empty());
}

#[test]
fn a_ray_meets_each_shape_at_its_surface() {
    let (sim, slant) = (gallery(), 0.5_f64.sqrt());
    let hits = [
        (0.6, 0.8, dvec2(0.6, 0.8)),
        (4.5, 1.0, dvec2(0.0, 1.0)),
        (8.5, 0.5, dvec2(-slant, slant)),
        (12.5, 0.0, dvec2(0.0, 1.0)),
    ];
    for (id, (x, y, normal)) in (0..).zip(hits) {
        let hit = sim.raycast(dvec2(x, 5.0), dvec2(0.0, -3.0), f64::INFINITY).unwrap().unwrap();
        assert_eq!(hit.id, id);
        assert_near(hit.distance, 5.0 - y, 1e-12);
        assert_near(hit.normal.distance(normal), 0.0, 1e-12);
        assert_eq!(sim.raycast(dvec2(x, 5.0), dvec2(0.0, -3.0), 3.9).unwrap(), None);
    }
    assert_eq!(sim.raycast(dvec2(0.0, 0.0), dvec2(1.0, 0.0), 99.0).unwrap().unwrap().id, 1);
    assert_eq!(
        sim.raycast(dvec2(0.0, 0.0), dvec2(0.0, 0.0), 99.0).unwrap_err().place(),
        "direction"
    );
}

#[test]
fn a_ray_meets_the_nearest_body_in_space() {
    let cube = json!({ "position": [0, 0, 4], "shape": { "type": "box", "size": [1, 1, 1] } });
    let sim: Simulation<DVec3> =
        load(json!({ "bodies": [{ "position": [0, 0, 9], "radius": 2 }, cube] }));
    let hit = sim.raycast(DVec3::ZERO, DVec3::Z, 100.0).unwrap().unwrap();
    assert_eq!((hit.id, hit.point, hit.normal), (1, dvec3(0.0, 0.0, 3.5), DVec3::NEG_Z));
}

#[test]
fn queries_see_across_the_seam_of_a_box_that_wraps() {
    let bounds = json!({ "min": [0, 0], "max": [10, 10], "edge": "wrap" });
    let bodies =
        json!([{ "position": [9.8, 9.8], "radius": 1 }, { "position": [2, 5], "radius": 0.5 }]);
    let sim = run(json!({ "bounds": bounds, "bodies": bodies }), 0);
    assert_eq!(sim.query_point(dvec2(0.3, 0.3), 0.0).unwrap(), [0]);
    assert_eq!(sim.query_point(dvec2(0.6, 0.6), 0.0).unwrap(), [0; 0]);
    assert_eq!(sim.query_point(dvec2(9.0, 5.0), 2.6).unwrap(), [1]);
    assert_eq!(sim.query_box(dvec2(9.0, 4.0), dvec2(11.6, 6.0)).unwrap(), [1]);
    assert_eq!(sim.query_box(dvec2(-1e30, -1e30), dvec2(1e30, 1e30)).unwrap(), [0, 1]);

    let cast = |origin, direction| sim.raycast(origin, direction, f64::INFINITY).unwrap();
    let hit = cast(dvec2(8.0, 5.0), dvec2(1.0, 0.0)).unwrap();
    assert_eq!((hit.id, hit.distance, hit.point), (1, 3.5, dvec2(1.5, 5.0)));
    assert_near(cast(dvec2(3.0, 9.8), dvec2(-1.0, 0.0)).unwrap().distance, 2.2, 1e-12);
    // It does not come round to the body that it starts in, nor go round twice.
    assert_eq!(cast(dvec2(2.0, 5.0), dvec2(1.0, 0.0)), None);
    assert_eq!(cast(dvec2(3.0, 3.0), dvec2(1.0, 0.1)), None);
}
