//! The closed forms of `tests/cases/rigid`, with seeded masses, sizes, speeds, gravity and `dt`.

use super::{test, *};
use std::f64::consts::TAU;

/// A seed's gravity and step, and its units of length and mass. Tests speak in metres.
struct Trial {
    dice: Dice,
    seed: u64,
    gravity: f64,
    dt: f64,
    metre: f64,
    kilogram: f64,
}

fn trials(count: u64) -> impl Iterator<Item = Trial> {
    (0..count).map(|seed| {
        let mut dice = Dice::new(seed);
        let (gravity, kilogram) = (dice.between(2.0, 20.0), dice.between(-8.0, 14.0).exp());
        let dt = 1.0 / [60.0, 30.0, 120.0][seed as usize % 3];
        let metre = [1.0, 60.0, 0.001, 1e5][seed as usize % 4];
        Trial { dice, seed, gravity, dt, metre, kilogram }
    })
}

impl Trial {
    fn at(&self, x: f64, y: f64) -> [f64; 2] {
        [x * self.metre, y * self.metre]
    }

    fn block(&self, [x, y]: [f64; 2], [width, height]: [f64; 2], mass: f64) -> Value {
        with(block(self.at(x, y), self.at(width, height)), json!({ "mass": mass * self.kilogram }))
    }

    fn disc(&self, [x, y]: [f64; 2], radius: f64) -> Value {
        json!({ "position": self.at(x, y), "radius": radius * self.metre, "mass": self.kilogram })
    }

    fn floor(&self) -> Value {
        fixed(self.block([0.0, -1.0], [4000.0, 2.0], 1.0))
    }

    /// Gravity leans toward +x by `slope`. Nothing sleeps.
    fn load(&self, scene: Value, slope: f64) -> Simulation2 {
        let down = self.at(self.gravity * slope.sin(), -self.gravity * slope.cos());
        let forces = [json!({ "type": "uniform", "acceleration": down })];
        run(with(json!({ "dt": self.dt, "rigid": { "sleep": false }, "forces": forces }), scene), 0)
    }

    /// The position and the velocity of a body after so many more `seconds`.
    fn after(&self, sim: &mut Simulation2, seconds: f64, id: u32) -> [DVec2; 2] {
        sim.step_by((seconds / self.dt).round() as u32).unwrap();
        [sim.position(id), sim.velocity(id)].map(|vector| vector.unwrap() / self.metre)
    }

    /// Links on hinges, in a line from the origin at `angle` from the vertical.
    fn chain(&self, masses: &[f64], length: f64, angle: f64) -> Simulation2 {
        let along = |links: f64| [links * length * angle.sin(), -links * length * angle.cos()];
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        for (index, &mass) in (0_u32..).zip(masses) {
            let link = self.block(along(f64::from(index) + 0.5), [length / 5.0, length], mass);
            bodies.push(with(link, json!({ "orientation": angle })));
            let ([x, y], a) = (along(index.into()), index.checked_sub(1));
            joints.push(json!({ "type": "revolute", "a": a, "b": index, "anchor": self.at(x, y) }));
        }
        self.load(json!({ "bodies": bodies, "joints": joints }), 0.0)
    }

    #[track_caller]
    fn expect(&self, value: f64, expected: f64, within: f64) {
        assert!((value - expected).abs() <= within, "seed {}: {value}, not {expected}", self.seed);
    }
}

#[test]
fn a_box_holds_below_the_angle_of_friction_and_slides_above_it() {
    for mut trial in trials(12) {
        let friction = trial.dice.between(0.1, 1.2);
        let bodies = [trial.floor(), trial.block([0.0, 0.25], [2.0, 0.5], 1.0)];
        let scene = json!({ "collisions": { "friction": friction }, "bodies": bodies });
        let mut sim = trial.load(scene.clone(), (0.95 * friction).atan());
        trial.expect(trial.after(&mut sim, 5.0, 1)[0].x, 0.0, 0.002);
        let slope = friction.atan() + trial.dice.between(0.05, 0.4);
        let speed = 2.0 * trial.gravity * (slope.sin() - friction * slope.cos());
        trial.expect(trial.after(&mut trial.load(scene, slope), 2.0, 1)[1].x, speed, 0.005 * speed);
    }
}

#[test]
fn a_disc_keeps_two_thirds_of_its_speed_and_of_the_slopes_pull() {
    for mut trial in trials(12) {
        let (radius, slope) = (trial.dice.between(0.05, 2.0), trial.dice.between(0.0, 0.4));
        let start = trial.dice.between(0.0, 8.0);
        let disc =
            with(trial.disc([0.0, radius], radius), json!({ "velocity": trial.at(start, 0.0) }));
        let mut sim = trial.load(json!({ "bodies": [trial.floor(), disc] }), slope);
        let speed = 2.0 / 3.0 * (start + 5.0 * trial.gravity * slope.sin());
        trial.expect(trial.after(&mut sim, 5.0, 1)[1].x, speed, 0.002 * speed);
        trial.expect(-radius * sim.body(1).unwrap().angular_velocity, speed, 0.002 * speed);
    }
}

#[test]
fn an_elastic_blow_shares_itself_between_motion_and_spin() {
    for mut trial in trials(12) {
        let (speed, height) = (trial.dice.between(1.0, 12.0), trial.dice.between(-0.9, 0.9));
        let mass = trial.dice.between(2.0, 20.0);
        let ball =
            with(trial.disc([-1.0, height], 0.1), json!({ "velocity": trial.at(speed, 0.0) }));
        let bodies = [ball, trial.block([0.0; 2], [0.1, 2.0], mass)];
        let elastic = json!({ "restitution": 1, "friction": 0 });
        let mut sim =
            trial.load(json!({ "forces": [], "collisions": elastic, "bodies": bodies }), 0.0);
        let inertia = mass * 4.01 / 12.0;
        let impulse = 2.0 * speed / (1.0 + 1.0 / mass + height * height / inertia);
        let velocity = trial.after(&mut sim, 0.85 / speed + 2.0 * trial.dt, 0)[1];
        trial.expect(velocity.x, speed - impulse, 0.002 * speed);
        let spin = sim.body(1).unwrap().angular_velocity;
        trial.expect(spin, -impulse * height / inertia, 0.002 * speed);
    }
}

#[test]
fn pendulums_and_heavy_chains_keep_the_energy_of_their_swing() {
    for mut trial in trials(12) {
        let mut heavy = vec![1.0; 5 + trial.dice.below(20) as usize];
        heavy.push(trial.dice.between(100.0, 2000.0));
        let double = vec![1.0, trial.dice.between(0.3, 3.0)];
        for (masses, length, widest, share) in [(double, 2.0, 2.0, 0.005), (heavy, 0.5, 0.6, 0.05)]
        {
            let length = length * trial.dice.between(0.5, 1.5);
            let angle = widest * trial.dice.between(0.3, 1.0);
            let mut sim = trial.chain(&masses, length, angle);
            let (start, hanging) = (energy(&sim), energy(&trial.chain(&masses, length, 0.0)));
            trial.after(&mut sim, 4.0, 0);
            trial.expect((energy(&sim) - hanging) / (start - hanging), 1.0, share);
        }
    }
}

#[test]
fn a_tower_stands_and_a_light_box_bears_a_heavy_one() {
    for mut trial in trials(6) {
        let (side, count) = (trial.dice.between(0.5, 2.0), 6 + trial.dice.below(12));
        let ratio = trial.dice.between(30.0, 400.0);
        for masses in [vec![1.0; count as usize], vec![1.0, ratio]] {
            let mut bodies = vec![trial.floor()];
            let mut top = [0.0, -0.5 * side];
            for &mass in &masses {
                top = [side * trial.dice.between(-0.04, 0.04), top[1] + side];
                bodies.push(trial.block(top, [side; 2], mass));
            }
            let mut sim = trial.load(json!({ "bodies": bodies }), 0.0);
            let [position, velocity] = trial.after(&mut sim, 8.0, masses.len() as u32);
            trial.expect(position.distance(top.into()) / top[1], 0.0, 0.005);
            trial.expect(velocity.length(), 0.0, 0.01);
        }
    }
}

#[test]
fn a_spring_sags_by_its_frequency_and_a_rail_stops_at_its_limit() {
    for mut trial in trials(12) {
        let (frequency, slope) = (trial.dice.between(0.5, 8.0), trial.dice.between(0.4, 1.4));
        let spring = json!({ "frequency": frequency, "dampingRatio": 0.7 });
        let joints = [
            json!({ "type": "wheel", "b": 0, "axis": [0, 1], "spring": spring }),
            json!({ "type": "prismatic", "b": 1, "axis": [1, 0], "limits": trial.at(0.0, 6.0) }),
        ];
        let bodies = [trial.disc([0.0; 2], 0.5), trial.block([3.0, 0.0], [0.5; 2], 1.0)];
        let mut sim = trial.load(json!({ "bodies": bodies, "joints": joints }), slope);
        let speed = 0.5 * trial.gravity * slope.sin();
        trial.expect(trial.after(&mut sim, 0.5, 1)[1].x, speed, 0.001 * speed);
        let sag = trial.gravity * slope.cos() / (TAU * frequency).powi(2);
        trial.expect(trial.after(&mut sim, 6.0, 0)[0].y, -sag, 0.01 * sag);
        trial.expect(trial.after(&mut sim, 0.0, 1)[0].x, 9.0, 0.001);
    }
}

#[test]
fn a_box_that_lands_on_tiles_slides_on_at_its_speed() {
    for mut trial in trials(12) {
        let [tile, side] = [(); 2].map(|()| trial.dice.between(0.4, 2.0));
        let (speed, drop) = (trial.dice.between(1.0, 20.0), trial.dice.between(0.0, 0.5));
        let slider = trial.block([0.0, 0.5 * side + drop], [side; 2], 1.0);
        let mut bodies = vec![with(slider, json!({ "velocity": trial.at(speed, 0.0) }))];
        let place = |index: i32| [f64::from(index) * tile, -0.5 * tile];
        bodies.extend((-4..110).map(|index| fixed(trial.block(place(index), [tile; 2], 1.0))));
        let mut sim = trial.load(json!({ "collisions": { "friction": 0 }, "bodies": bodies }), 0.0);
        trial.expect(trial.after(&mut sim, 2.0, 0)[1].x, speed, 0.005);
    }
}

#[test]
fn light_boxes_rest_on_heavy_ones_whatever_the_ratio_of_their_masses() {
    for heavy in [1e3, 1e12, 1e30, 1e60] {
        let masses = [heavy, heavy, 1.0 / heavy, 2.0 / heavy];
        let boxes = (0..).zip(masses).map(|(level, mass)| {
            with(block([0.0, f64::from(level) + 0.6], [1.0; 2]), json!({ "mass": mass }))
        });
        let sim = run(json!({ "bodies": boxes.chain([floor()]).collect::<Vec<_>>() }), 120);
        let top = sim.positions()[3];
        assert!(top.x.abs() < 0.05 && (top.y - 3.5).abs() < 0.002, "{heavy}: {top}");
    }
}
