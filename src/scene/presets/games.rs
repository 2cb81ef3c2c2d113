//! Scenes of contacts and of the motions in games.

use super::shared::{BLUE, GRAVITY, GREEN, ORANGE, RED, STEEL, YELLOW, framed, listed};
use super::{Preset, PresetOptions};
use crate::bodies::{Body, Color, Seek, Shape};
use crate::collision::{Bounds, Collisions, Edge, Response, Sides};
use crate::error::{Result, reserve};
use crate::forces::{Damping, Drag, Gravity, Spring, Uniform};
use crate::math::Random;
use crate::scene::{Scatter, Scene};
use crate::simulation::View;
use glam::{DVec2, dvec2};
use std::f64::consts::TAU;

pub(super) const RED_BALL: Preset = Preset {
    name: "red-ball",
    about: "A red ball heads straight for its target and stops exactly on it.",
    build: red_ball,
};

pub(super) const BALL_PIT: Preset = Preset {
    name: "ball-pit",
    about: "Balls of several sizes tumble down two ramps into a pile, which then lies still.",
    build: ball_pit,
};

pub(super) const GAS: Preset = Preset {
    name: "gas",
    about: "A hot gas mixes with a cold one, and no energy is lost in any collision.",
    build: gas,
};

pub(super) const CRADLE: Preset = Preset {
    name: "cradle",
    about: "Newton's cradle: a blow passes through the row, and only the last ball leaves.",
    build: cradle,
};

pub(super) const CANNON: Preset = Preset {
    name: "cannon",
    about: "The same three shots in a vacuum (blue) and in air (orange), which cuts them short.",
    build: cannon,
};

pub(super) const CLOTH: Preset = Preset {
    name: "cloth",
    about: "A net of springs falls on a ball and drapes over it.",
    build: cloth,
};

pub(super) const ACCRETION: Preset = Preset {
    name: "accretion",
    about: "Rubble in orbit round a star pulls together, and merges into a few planets.",
    build: accretion,
};

fn ball(position: DVec2, radius: f64, color: Color) -> Body {
    Body::new().position(position).radius(radius).color(color)
}

fn falling(mut scene: Scene) -> Scene {
    scene.forces.push(Uniform::new([0.0, -GRAVITY]).into());
    scene
}

/// Sets a step of `dt`, shown in real time.
fn paced(mut scene: Scene, dt: f64) -> Scene {
    (scene.dt, scene.view.time_scale) = (dt, Some(1.0));
    scene
}

/// In pixels, with y down as on a page.
fn red_ball(options: &PresetOptions) -> Result<Scene> {
    let size = dvec2(options.width.unwrap_or(800.0), options.height.unwrap_or(600.0));
    let mut scene = framed(DVec2::ZERO, size).bounds(Bounds::new(DVec2::ZERO, size));
    scene.view.y_down = Some(true);
    scene.view.trails = Some(true.into());
    let seek = Seek::new(size * dvec2(0.8, 0.3), size.length() / 5.0);
    Ok(scene.body(ball(size * dvec2(0.15, 0.75), size.min_element() / 24.0, RED).seek(seek)))
}

fn ball_pit(options: &PresetOptions) -> Result<Scene> {
    let count = options.count.unwrap_or(602);
    let (min, max) = (DVec2::ZERO, dvec2(16.0, 12.0));
    let mut scene = falling(paced(framed(min, max), 1.0 / 120.0))
        .bounds(Bounds::new(min, max).restitution(0.4))
        .collisions(Collisions::new().restitution(0.4).friction(0.05));
    let ramps = count.saturating_sub(10).min(2);
    for side in [-1.0, 1.0].into_iter().take(ramps as usize) {
        let ramp = Shape::segment([side * 1.2, -1.0], [side * 8.0, 1.5]);
        scene.bodies.push(ball(dvec2(8.0, 5.8), 0.0, STEEL).shape(ramp).fixed(true));
    }
    let balls = count - ramps;
    let scale = (600.0 / balls.max(150) as f64).sqrt();
    for (kind, color) in (0..).zip([YELLOW, GREEN, BLUE, ORANGE, RED]) {
        let radius = scale * (0.09 + 0.022 * kind as f64);
        let body = Body::new().radius(radius).mass(100.0 * radius * radius).color(color);
        let scatter = Scatter::new((balls + 4 - kind) / 5, [0.4, 7.7], [15.6, 11.6]);
        scene.populations.push(scatter.body(body).into());
    }
    Ok(scene)
}

fn gas(options: &PresetOptions) -> Result<Scene> {
    let count = options.count.unwrap_or(1200);
    // Balls of diameter 1 cover about a sixth of it.
    let max = dvec2(16.0, 10.0) * (count.max(16) as f64 / 34.0).sqrt();
    let mut scene = paced(framed(DVec2::ZERO, max), 1.0 / 60.0)
        .bounds(Bounds::new(DVec2::ZERO, max).restitution(1.0))
        .collisions(Collisions::new().restitution(1.0));
    for (half, speed, color) in [(0, 22.0, ORANGE), (1, 3.0, BLUE)] {
        let corner = dvec2(0.5 * max.x * half as f64, 0.0);
        let scatter = Scatter::new(
            (count + 1 - half) / 2,
            corner + 0.5,
            corner + max * dvec2(0.5, 1.0) - 0.5,
        );
        scene
            .populations
            .push(scatter.speed(speed).body(Body::new().radius(0.5).color(color)).into());
    }
    Ok(scene)
}

fn cradle(_: &PresetOptions) -> Result<Scene> {
    const LENGTH: f64 = 4.0;
    const STIFFNESS: f64 = 20_000.0;
    let scene = framed(dvec2(-5.6, -4.8), dvec2(5.6, 0.4));
    let mut scene =
        falling(paced(scene, 1.0 / 400.0)).collisions(Collisions::new().restitution(1.0));
    for place in 0..5 {
        let pivot = dvec2(1.001 * (f64::from(place) - 2.0), 0.0);
        let way = if place == 0 { dvec2(-0.6, -0.8) } else { DVec2::NEG_Y };
        // Each string starts stretched by the weight on it, so that it does not ring.
        let string = way * (LENGTH - way.y * GRAVITY / STIFFNESS);
        scene.bodies.push(ball(pivot, 0.06, STEEL).fixed(true));
        scene.bodies.push(ball(pivot + string, 0.5, if place % 4 == 0 { YELLOW } else { STEEL }));
        scene
            .forces
            .push(Spring::new(2 * place, 2 * place + 1, LENGTH, STIFFNESS).damping(10.0).into());
    }
    Ok(scene)
}

/// In metres and seconds.
fn cannon(_: &PresetOptions) -> Result<Scene> {
    let (min, max) = (dvec2(-10.0, 0.0), dvec2(270.0, 125.0));
    let open = Some(Edge::Open);
    let sides = Sides { min_x: open, max_x: open, max_y: open, ..Sides::default() };
    let ground = Bounds::new(min, max).edge(sides).restitution(0.0).friction(10.0);
    let mut scene = falling(framed(min, max)).bounds(ground).force(Drag::new(0.006));
    (scene.view.trails, scene.view.time_scale) = (Some(30.0.into()), Some(2.0));
    for (drag, color) in [(0.0, BLUE), (1.0, ORANGE)] {
        for velocity in [[45.0, 21.0], [35.0, 35.0], [16.0, 47.0]] {
            scene.bodies.push(ball(dvec2(0.0, 2.0), 2.0, color).velocity(velocity).drag(drag));
        }
    }
    Ok(scene)
}

fn cloth(options: &PresetOptions) -> Result<Scene> {
    let view =
        View::new().center([0.0, 0.0, -0.1]).width(4.6).height(3.8).elevation(0.4).azimuth(0.5);
    let mut scene = Scene::new()
        .dimensions(3)
        .view(view)
        .collisions(Collisions::new().restitution(0.0).friction(0.6));
    let count = listed(&mut scene, options.count.unwrap_or(530))?;
    let knots = count.saturating_sub(1);
    let side = f64::from(knots).sqrt().ceil().max(2.0) as u32;
    let spacing = 3.6 / f64::from(side - 1);
    // Finer cloth is stiffer for the mass of a knot, and so needs a shorter step.
    let rate = 7.0 * f64::from(side.max(12));
    scene =
        paced(scene, 0.5 / rate).force(Uniform::new([0.0, 0.0, -GRAVITY])).force(Damping::new(1.2));
    reserve(&mut scene.forces, 2 * knots as usize)?;
    for knot in 0..knots {
        let (column, row) = (knot % side, knot / side);
        let [x, y] = [column, row].map(|at| f64::from(at) * spacing - 1.8);
        let body = Body::new()
            .position([x, y, 1.5])
            .radius(0.22 * spacing.min(0.3))
            .layer(2)
            .collides_with(1);
        scene.bodies.push(body.color(if (column / 4 + row / 4) % 2 == 0 {
            ORANGE
        } else {
            YELLOW
        }));
        for (back, _) in [(1, column), (side, row)].into_iter().filter(|&(_, at)| at > 0) {
            scene.forces.push(
                Spring::new(knot - back, knot, spacing, rate * rate).damping(0.1 * rate).into(),
            );
        }
    }
    scene.bodies.extend(
        (count > 0).then(|| Body::new().radius(1.0).color(Color::hex(0x35609c)).fixed(true)),
    );
    Ok(scene)
}

fn accretion(options: &PresetOptions) -> Result<Scene> {
    let mut scene = framed(DVec2::splat(-5.2), DVec2::splat(5.2))
        .dt(0.01)
        .force(Gravity::new().softening(0.03))
        .collisions(Collisions::new().response(Response::Merge));
    scene.view.time_scale = Some(1.0);
    let count = listed(&mut scene, options.count.unwrap_or(1000))?;
    let (star, share) = (30.0, 1.0 / f64::from(count.max(100)));
    let mut random = Random::new(options.seed.unwrap_or(scene.seed), 0);
    scene.bodies.extend((count > 0).then(|| ball(DVec2::ZERO, 0.3, YELLOW).mass(star)));
    for rock in 1..count {
        let (distance, (sin, cos)) =
            (random.between(1.2, 4.6), libm::sincos(TAU * random.uniform()));
        let color = [STEEL, ORANGE, BLUE][rock as usize % 3];
        let body = ball(dvec2(cos, sin) * distance, 0.42 * share.sqrt(), color).mass(0.3 * share);
        scene.bodies.push(body.velocity(dvec2(-sin, cos) * (star / distance).sqrt()));
    }
    Ok(scene)
}
