//! Scenes of bodies that turn.

use super::shared::{BLUE, GRAVITY, GREEN, ORANGE, RED, STEEL, YELLOW, framed, listed};
use super::{Preset, PresetOptions};
use crate::bodies::{Body, BodyId, Color, Shape};
use crate::error::Result;
use crate::forces::Uniform;
use crate::rigid::{Joint, JointSpring, Motor, Rigid};
use crate::scene::Scene;
use glam::{DVec2, dvec2};

pub(super) const DOUBLE_PENDULUM: Preset = Preset {
    name: "double-pendulum",
    about: "Two double pendulums start a thousandth of a radian apart, and soon swing differently.",
    build: double_pendulum,
};

pub(super) const RAMP: Preset = Preset {
    name: "ramp",
    about: "A block that slides beats a disc that rolls, and the disc beats a hoop.",
    build: ramp,
};

pub(super) const PYRAMID: Preset = Preset {
    name: "pyramid",
    about: "A pyramid of boxes stands still until a heavy ball swings into it.",
    build: pyramid,
};

pub(super) const DOMINOES: Preset = Preset {
    name: "dominoes",
    about: "Each domino topples a slightly larger one, up to one of fifty times the mass.",
    build: dominoes,
};

pub(super) const BRIDGE: Preset = Preset {
    name: "bridge",
    about: "Crates and balls fall on a bridge of hinged planks, which sags but does not stretch.",
    build: bridge,
};

pub(super) const CAR: Preset = Preset {
    name: "car",
    about: "A car on sprung, driven wheels crosses hills and a seesaw, and runs into some crates.",
    build: car,
};

pub(super) const RAGDOLL: Preset = Preset {
    name: "ragdoll",
    about: "Three dolls, whose joints bend only as far as a person's do, tumble down a stair.",
    build: ragdoll,
};

const COLORS: [Color; 5] = [RED, ORANGE, YELLOW, GREEN, BLUE];

/// An empty rigid scene under gravity, framed between two corners.
fn stage(min: DVec2, max: DVec2) -> Scene {
    framed(min, max).dt(1.0 / 60.0).rigid(Rigid::new()).force(Uniform::new([0.0, -GRAVITY]))
}

/// The same with walls at the frame.
fn room(min: DVec2, max: DVec2) -> Scene {
    stage(min, max).bounds(Rigid::bounds(min, max))
}

/// Appends a body, and returns its id.
#[inline(never)]
fn add(scene: &mut Scene, body: Body) -> BodyId {
    scene.bodies.push(body);
    scene.bodies.len() as BodyId - 1
}

#[inline(never)]
fn block(position: DVec2, size: DVec2, color: Color) -> Body {
    Body::new().position(position).shape(Shape::cuboid(size)).density(1.0).color(color)
}

#[inline(never)]
fn disc(position: DVec2, radius: f64, color: Color) -> Body {
    Body::new().position(position).radius(radius).density(1.0).color(color)
}

#[inline(never)]
fn rod(from: DVec2, to: DVec2, radius: f64, color: Color) -> Body {
    let shape = Shape::capsule((from - to) / 2.0, (to - from) / 2.0, radius);
    Body::new().position(from.midpoint(to)).shape(shape).density(1.0).color(color)
}

#[inline(never)]
fn ground(points: &[DVec2]) -> Body {
    Body::new().shape(Shape::polygon(points.iter().copied())).fixed(true).draggable(false)
}

#[inline(never)]
fn hinge(a: Option<BodyId>, b: BodyId, anchor: DVec2) -> Joint {
    Joint::revolute(b, anchor).a(a)
}

fn direction(angle: f64) -> DVec2 {
    dvec2(libm::cos(angle), libm::sin(angle))
}

fn double_pendulum(_: &PresetOptions) -> Result<Scene> {
    let mut scene = stage(DVec2::splat(-2.1), DVec2::splat(2.1)).rigid(Rigid::new().substeps(16));
    for (angle, color) in [(0.5, BLUE), (0.501, ORANGE)] {
        let (mut from, mut upper) = (DVec2::ZERO, None);
        for to in [direction(angle), direction(angle) * 2.0] {
            let arm = add(&mut scene, rod(from, to, 0.045, color).collides_with(0));
            scene.joints.push(hinge(upper, arm, from));
            (from, upper) = (to, Some(arm));
        }
    }
    Ok(scene)
}

fn ramp(_: &PresetOptions) -> Result<Scene> {
    const RADIUS: f64 = 0.4;
    const SLOPE: f64 = -0.09;
    let mut scene = room(dvec2(0.0, 0.0), dvec2(14.0, 7.5));
    let down = direction(SLOPE);
    let racers = [
        block(DVec2::ZERO, DVec2::splat(2.0 * RADIUS), BLUE).friction(0.0),
        disc(DVec2::ZERO, RADIUS, GREEN),
        // All of a hoop's mass is at its rim.
        Body::new().radius(RADIUS).inertia(RADIUS * RADIUS).color(ORANGE),
    ];
    for (lane, (racer, name)) in (0..).zip(racers.into_iter().zip(["block", "disc", "hoop"])) {
        let top = dvec2(0.0, 6.2 - 2.2 * f64::from(lane));
        let (foot, thickness) = (top + down * (14.0 / down.x), dvec2(0.0, 0.15));
        add(&mut scene, ground(&[top, foot, foot - thickness, top - thickness]));
        let start = top + down * 0.7 + down.perp() * RADIUS;
        add(&mut scene, racer.position(start).orientation(SLOPE).name(name));
    }
    Ok(scene)
}

fn pyramid(options: &PresetOptions) -> Result<Scene> {
    // One of the bodies is the ball.
    let boxes = listed(&mut Scene::new(), options.count.unwrap_or(211))?.saturating_sub(1);
    let rows = (f64::from(8 * boxes + 1).sqrt() / 2.0 - 0.5).ceil();
    let size = rows.max(4.0);
    let mut scene = room(dvec2(-1.5 * size, 0.0), dvec2(1.2 * size, 1.5 * size));
    let places = (0..rows as u32).flat_map(|row| (0..rows as u32 - row).map(move |at| (row, at)));
    for (row, at) in places.take(boxes as usize) {
        let place =
            dvec2(f64::from(at) + (f64::from(row) - rows + 1.0) / 2.0, f64::from(row) + 0.5);
        add(&mut scene, block(place, DVec2::ONE, COLORS[row as usize % COLORS.len()]));
    }
    if options.count != Some(0) {
        let pivot = dvec2(-0.3, 1.4) * size;
        let start = pivot - dvec2(size, 0.0);
        let ball =
            add(&mut scene, disc(start, 0.09 * size, STEEL).density(8.0).angular_damping(0.5));
        scene.joints.push(Joint::distance(ball, pivot, start).limits([0.0, size]));
    }
    Ok(scene)
}

fn dominoes(_: &PresetOptions) -> Result<Scene> {
    let mut scene = room(dvec2(-0.6, 0.0), dvec2(19.0, 6.0));
    let (mut x, mut height) = (0.0, 0.4);
    for index in 0..22 {
        let size = dvec2(0.16, 1.0) * height;
        let domino =
            block(dvec2(x, height / 2.0), size, COLORS[index % COLORS.len()]).friction(0.3);
        // The first is tipped over its corner.
        let spin = if index == 0 { -2.5 } else { 0.0 };
        let velocity = dvec2(-size.x, size.y).perp() * (spin / 2.0);
        add(&mut scene, domino.angular_velocity(spin).velocity(velocity));
        (x, height) = (x + 0.55 * height, height * 1.098);
    }
    Ok(scene)
}

fn bridge(_: &PresetOptions) -> Result<Scene> {
    const PLANKS: u32 = 20;
    let mut scene = room(dvec2(-10.0, -4.0), dvec2(10.0, 8.0));
    for side in [-1.0, 1.0] {
        let corners = [dvec2(8.1, 0.1), dvec2(10.0, 0.1), dvec2(10.0, -4.0), dvec2(9.0, -4.0)];
        add(&mut scene, ground(&corners.map(|corner| corner * dvec2(side, 1.0))));
    }
    // The planks start on a parabola, near to where they would hang.
    let knot = |index: u32| {
        let across = 2.0 * f64::from(index) / f64::from(PLANKS) - 1.0;
        dvec2(8.0 * across, 1.2 * (across * across - 1.0))
    };
    // Friction in the hinges brings the bridge to rest.
    let rusty = |joint: Joint| joint.motor(Motor::turning(0.0, 0.3));
    let mut last = None;
    for index in 0..PLANKS {
        let plank = add(&mut scene, rod(knot(index), knot(index + 1), 0.1, ORANGE).density(4.0));
        scene.joints.push(rusty(hinge(last, plank, knot(index))));
        last = Some(plank);
    }
    scene.joints.extend(last.map(|plank| rusty(hinge(None, plank, knot(PLANKS)))));
    for index in 0..9 {
        let place = dvec2(1.4 * f64::from(index) - 5.6, 2.0 + 0.6 * f64::from(index));
        let load = match index % 2 {
            0 => block(place, dvec2(1.0, 0.8), YELLOW).orientation(0.3 * f64::from(index)),
            _ => disc(place, 0.45, BLUE).rolling_resistance(0.03),
        };
        add(&mut scene, load);
    }
    Ok(scene)
}

fn car(_: &PresetOptions) -> Result<Scene> {
    let mut scene = room(dvec2(-3.0, -1.0), dvec2(31.0, 8.0));
    let hills = (0..=60).map(|index| {
        let x = 0.25 * f64::from(index);
        dvec2(2.0 + x, (0.2 + 0.03 * x) * (1.0 - libm::cos(x * std::f64::consts::TAU / 5.0)))
    });
    let rest = [dvec2(31.0, 0.0), dvec2(31.0, -1.0), dvec2(-3.0, -1.0), dvec2(-3.0, 0.0)];
    add(&mut scene, ground(&hills.chain(rest).collect::<Vec<_>>()).friction(1.0));

    let outline =
        [[-1.2, -0.2], [1.2, -0.2], [1.2, 0.1], [0.6, 0.2], [0.2, 0.6], [-0.8, 0.6], [-1.2, 0.2]];
    let body = Body::new().position([-1.0, 0.85]).shape(Shape::polygon(outline)).density(1.0);
    let chassis = add(&mut scene, body.color(RED).name("car"));
    for axle in [dvec2(-1.8, 0.38), dvec2(-0.2, 0.38)] {
        let wheel = add(&mut scene, disc(axle, 0.38, STEEL).friction(1.2));
        let suspension = Joint::wheel(wheel, axle, DVec2::Y).a(chassis).limits([-0.2, 0.25]);
        scene
            .joints
            .push(suspension.spring(JointSpring::new(3.0, 0.7)).motor(Motor::turning(-7.0, 3.0)));
    }

    let seesaw = add(&mut scene, rod(dvec2(18.5, 0.06), dvec2(23.3, 1.06), 0.06, GREEN));
    scene.joints.push(hinge(None, seesaw, dvec2(21.0, 0.58)));
    for index in 0..5 {
        let place = dvec2(26.5, 0.3 + 0.6 * f64::from(index));
        add(&mut scene, block(place, DVec2::splat(0.6), YELLOW).density(0.3));
    }
    Ok(scene)
}

/// A part of a doll that faces right: the part that it hangs from, the end at that joint, the other
/// end, its radius, and the limits of the joint.
type Bone = (usize, [f64; 2], [f64; 2], f64, [f64; 2]);

const BONES: [Bone; 11] = [
    (0, [0.0, 0.95], [0.0, 1.15], 0.11, [0.0, 0.0]), // hips
    (0, [0.0, 1.15], [0.0, 1.42], 0.12, [-0.7, 0.3]), // chest
    (1, [0.0, 1.62], [0.01, 1.68], 0.11, [-0.6, 0.5]), // head
    (0, [0.0, 0.92], [0.0, 0.5], 0.075, [-0.4, 1.9]), // thigh
    (3, [0.0, 0.5], [0.0, 0.06], 0.06, [-2.2, 0.0]), // shin
    (0, [0.0, 0.92], [0.12, 0.52], 0.075, [-0.7, 1.6]), // thigh
    (5, [0.12, 0.52], [0.1, 0.08], 0.06, [-1.9, 0.3]), // shin
    (1, [0.0, 1.42], [-0.1, 1.14], 0.05, [-0.6, 3.0]), // upper arm
    (7, [-0.1, 1.14], [-0.1, 0.84], 0.045, [-0.3, 2.0]), // forearm
    (1, [0.0, 1.42], [0.14, 1.16], 0.05, [-1.4, 2.3]), // upper arm
    (9, [0.14, 1.16], [0.4, 1.02], 0.045, [-0.5, 1.8]), // forearm
];

fn ragdoll(_: &PresetOptions) -> Result<Scene> {
    let mut scene = room(dvec2(0.0, 0.0), dvec2(10.0, 7.0));
    let steps = (0..9).flat_map(|index| {
        let edge = dvec2(2.2 + 0.42 * f64::from(index), 3.6 - 0.4 * f64::from(index));
        [edge, edge - dvec2(0.0, 0.4)]
    });
    let stair: Vec<_> = [DVec2::ZERO, dvec2(0.0, 3.6)].into_iter().chain(steps).collect();
    add(&mut scene, ground(&stair).friction(0.2));
    for (doll, color) in [ORANGE, GREEN, BLUE].into_iter().enumerate() {
        let (feet, first) =
            (dvec2(0.7 + 0.7 * doll as f64, 4.8 - 0.5 * doll as f64), scene.bodies.len());
        // The parts of a doll pass through each other, as limbs do that are side by side.
        let layer = 2 << doll;
        for (index, (parent, from, to, radius, limits)) in BONES.into_iter().enumerate() {
            let (from, to) = (feet + DVec2::from(from), feet + DVec2::from(to));
            let bone = rod(from, to, radius, color).layer(layer).collides_with(!layer);
            let bone = add(&mut scene, bone.velocity([1.0 + 1.2 * (from.y - feet.y), 0.0]));
            let joint = hinge(Some((first + parent) as BodyId), bone, from).limits(limits);
            scene.joints.extend((index > 0).then(|| joint.motor(Motor::turning(0.0, 0.004))));
        }
    }
    Ok(scene)
}
