//! Scenes of electricity and magnetism.

use super::{Preset, PresetOptions};
use crate::bodies::{Body, Color};
use crate::error::Result;
use crate::forces::{Electric, FieldKind, Magnetic, Wire};
use crate::scene::Scene;
use crate::simulation::View;

pub(super) const DIPOLE: Preset = Preset {
    name: "dipole",
    about: "Electric field lines run from a positive charge to a negative one, and a small charge swings between them.",
    build: dipole,
};

pub(super) const WIRES: Preset = Preset {
    name: "wires",
    about: "Magnetic field lines circle two currents that run opposite ways through the screen.",
    build: wires,
};

pub(super) const CYCLOTRON: Preset = Preset {
    name: "cyclotron",
    about: "Charges circle in a magnetic field: the faster go wider, yet all come back at once.",
    build: cyclotron,
};

/// A charge let go at rest midway above a dipole swings on a half circle, like a pendulum.
fn dipole(_: &PresetOptions) -> Result<Scene> {
    let pole = |x: f64, charge: f64| {
        Body::new().position([x, 0.0]).charge(charge).radius(0.16).fixed(true)
    };
    let swinger = Body::new().position([0.0, 2.2]).charge(1e-3).mass(5e-4).radius(0.07);
    let view = View::new()
        .center([0.0, 0.0])
        .width(6.0)
        .height(5.4)
        .field_lines(FieldKind::Electric)
        .trails(true);
    Ok(Scene::new()
        .force(Electric::new())
        .body(pole(-1.0, 1.0))
        .body(pole(1.0, -1.0))
        .body(swinger.color(Color::hex(0xd99a10)))
        .view(view))
}

fn wires(_: &PresetOptions) -> Result<Scene> {
    Ok(Scene::new().force(Wire::new([-1.0, 0.0], 1.0)).force(Wire::new([1.0, 0.0], -1.0)).view(
        View::new().center([0.0, 0.0]).width(6.0).height(5.4).field_lines(FieldKind::Magnetic),
    ))
}

fn cyclotron(_: &PresetOptions) -> Result<Scene> {
    let mut scene = Scene::new().force(Magnetic::new(1.5));
    for charge in [1.0, -1.0] {
        for speed in [0.75, 1.5, 2.25, 3.0] {
            scene = scene.body(Body::new().velocity([0.0, speed]).charge(charge).radius(0.09));
        }
    }
    Ok(scene.view(View::new().center([0.0, 0.0]).width(9.0).height(5.0).trails(true)))
}
