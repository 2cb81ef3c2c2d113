use crate::{assert_near, plane, test};
use starwheel::{BodyChanges, Simulation2, dvec2};

fn shown(sim: &Simulation2) -> starwheel::DVec2 {
    sim.interpolated_positions().next().unwrap()
}

#[test]
fn every_refresh_rate_gives_the_same_steps_and_even_motion() {
    for rate in [60, 144, 240] {
        let mut sim = plane(r#"{ "bodies": [{ "velocity": [4, 0] }] }"#);
        let mut steps = 0;
        for frame in 1..=rate {
            steps += sim.advance(1.0 / f64::from(rate), 8).unwrap();
            let lagging = (f64::from(frame) / f64::from(rate) - sim.dt()).max(0.0);
            assert_near(shown(&sim), dvec2(4.0 * lagging, 0.0), 1e-9);
        }
        assert_eq!(steps, 40);
    }
}

#[test]
fn an_hour_away_brings_no_burst() {
    let mut sim = Simulation2::default();
    assert_eq!(sim.advance(3600.0, 8).unwrap(), 8);
    assert_eq!(sim.advance(0.0, 8).unwrap(), 0);
}

#[test]
fn a_wrap_or_a_teleport_is_not_smeared() {
    let mut sim = plane(
        r#"{ "dt": 1, "bounds": { "min": [0, 0], "max": [10, 10], "edge": "wrap" },
        "bodies": [{ "position": [9.5, 5], "velocity": [1, 0] }] }"#,
    );
    sim.advance(1.5, 8).unwrap();
    assert_eq!(shown(&sim), dvec2(0.5, 5.0));
    sim.advance(1.0, 8).unwrap();
    assert_eq!(shown(&sim), dvec2(1.0, 5.0));
    sim.set_bodies(BodyChanges::default().positions(&[dvec2(3.0, 3.0)])).unwrap();
    assert_eq!(shown(&sim), dvec2(3.0, 3.0));
}
