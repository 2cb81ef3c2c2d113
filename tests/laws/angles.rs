use crate::{assert_near, test};
use serde_json::Value;
use starwheel::math::{
    YAxis, degrees, distance, from_polar, from_spherical, radians, to_polar, to_spherical,
    velocity_toward,
};
use starwheel::{DVec2, DVec3, Vector, dvec2, dvec3};

/// The cases of one kind. JavaScript has helpers of its own, and is held to the same file.
fn cases(kind: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("angles.json")).unwrap();
    all[kind].as_array().unwrap().clone()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn vector<V: Vector>(value: &Value) -> V {
    V::from_fn(|axis| number(&value[axis]))
}

#[test]
fn the_helpers_give_what_javascripts_must() {
    for case in cases("plane") {
        let y_axis = if case["yDown"] == true { YAxis::Down } else { YAxis::Up };
        let polar = dvec2(number(&case["distance"]), number(&case["degrees"]));
        assert_near(from_polar(polar.x, radians(polar.y), y_axis), vector(&case["vector"]), 1e-15);
        let back = to_polar(vector(&case["vector"]), y_axis);
        assert_near(dvec2(back.distance, degrees(back.angle)), polar, 1e-13);
    }
    for case in cases("space") {
        let (length, angles) = (number(&case["distance"]), vector::<DVec2>(&case["degrees"]));
        let found = from_spherical(length, radians(angles.x), radians(angles.y));
        assert_near(found, vector(&case["vector"]), 1e-15);
        let back = to_spherical(vector(&case["vector"]));
        let back = dvec3(degrees(back.azimuth), degrees(back.elevation), back.distance);
        assert_near(back, angles.extend(length), 1e-13);
    }
    for case in cases("toward") {
        let [from, to, velocity]: [DVec3; 3] =
            ["from", "to", "velocity"].map(|key| vector(&case[key]));
        assert_eq!(distance(from, to), number(&case["distance"]));
        assert_near(velocity_toward(from, to, number(&case["speed"])), velocity, 1e-14);
    }
}

#[test]
fn bearings_start_up_the_screen_and_grow_toward_x() {
    assert_near(from_polar(2.0, radians(30.0), YAxis::Up), dvec2(1.0, 3.0_f64.sqrt()), 1e-15);
    assert_near(from_polar(2.0, 0.0, YAxis::Down), dvec2(0.0, -2.0), 0.0);
    assert_eq!(degrees(to_polar(dvec2(-3.0, 0.0), YAxis::Up).angle), -90.0);
    assert_eq!(to_polar(dvec2(0.0, 0.0), YAxis::Down).angle, 0.0);
}

#[test]
fn two_angles_give_a_direction_and_come_back() {
    assert_near(
        from_spherical(2.0, radians(90.0), radians(30.0)),
        dvec3(3.0_f64.sqrt(), 0.0, 1.0),
        1e-15,
    );
    let back = to_spherical(from_spherical(5.0, -2.5, -1.2));
    assert_near(dvec3(back.distance, back.azimuth, back.elevation), dvec3(5.0, -2.5, -1.2), 1e-14);
}

#[test]
fn heading_for_where_one_is_gives_no_velocity() {
    assert_eq!(velocity_toward(dvec2(1.0, 2.0), dvec2(1.0, 2.0), 5.0), dvec2(0.0, 0.0));
}
