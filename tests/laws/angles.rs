use crate::{assert_near, test};
use starwheel::math::{
    YAxis, degrees, from_polar, from_spherical, radians, to_polar, to_spherical, velocity_toward,
};
use starwheel::{dvec2, dvec3};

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
