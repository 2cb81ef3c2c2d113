//! One kind of field, gathered from a scene's forces so that it can be read at many points.

use crate::bodies::Bodies;
use crate::error::{Result, reserve};
use crate::forces::{FieldKind, Force, Forces, Law, with_law};
use crate::math::{Coords, Vector};
use crate::nbody::Kernel;
use glam::DVec3;

/// A place where lines start or end, or a wire that they circle.
#[derive(Clone, Copy)]
pub(super) struct Pole {
    pub position: DVec3,
    /// Positive where lines start, and negative where they end. For a wire, its current.
    pub strength: f64,
    /// Its softening, and for a body its law.
    pub kernel: Kernel,
}

pub(crate) struct Probe<'a> {
    pub(super) kind: FieldKind,
    pub(super) dimensions: usize,
    /// The poles that are bodies come first.
    pub(super) poles: Vec<Pole>,
    body_poles: usize,
    /// The forces that make a field by themselves, each with its centre.
    pub(super) standing: Vec<(&'a Force, DVec3)>,
}

impl<'a> Probe<'a> {
    pub fn new<V: Vector>(
        kind: FieldKind,
        bodies: &Bodies<V>,
        forces: &'a Forces<V>,
    ) -> Result<Self> {
        let mut probe = Self {
            kind,
            dimensions: V::DIM,
            poles: Vec::new(),
            body_poles: 0,
            standing: Vec::new(),
        };
        for force in forces.iter() {
            let constant = match (force, kind) {
                (Force::Gravity(gravity), FieldKind::Gravity) => -gravity.constant,
                (Force::Electric(electric), FieldKind::Electric) => electric.constant,
                _ => continue,
            };
            let Some((strengths, settings)) = force.strengths(bodies).zip(force.pair_settings())
            else {
                continue;
            };
            reserve(&mut probe.poles, strengths.len())?;
            for (position, strength) in bodies.positions.iter().zip(strengths) {
                probe.add_pole(position.to_3d(), constant * strength, settings.kernel);
            }
        }
        probe.body_poles = probe.poles.len();
        let carrier = |id| Some(bodies.positions[bodies.ids.find(id)?].to_3d());
        for force in forces.iter() {
            probe.add_standing(force, &carrier);
        }
        Ok(probe)
    }

    fn add_pole(&mut self, position: DVec3, strength: f64, kernel: Kernel) {
        if strength != 0.0 {
            self.poles.push(Pole { position, strength, kernel });
        }
    }

    fn add_standing(&mut self, force: &'a Force, carrier: &dyn Fn(u32) -> Option<DVec3>) {
        if with_law!(force, law => law.field_kind()) != Some(self.kind) {
            return;
        }
        let (position, body) = with_law!(force, law => law.anchor()).unwrap_or_default();
        let center = body.and_then(carrier).unwrap_or(position.unwrap_or_default().to());
        self.standing.push((force, center));
        let (strength, core) = match force {
            Force::Attractor(attractor) => (-attractor.strength, attractor.softening),
            Force::Halo(halo) => (
                -halo.speed * halo.speed * halo.core_radius.max(f64::MIN_POSITIVE),
                halo.core_radius,
            ),
            Force::Wire(wire) => (wire.constant * wire.current, wire.softening),
            _ => (0.0, 0.0),
        };
        self.add_pole(center, strength, Kernel::new(core, 0.0));
    }

    /// How many terms a sum over its sources has.
    pub fn sources(&self) -> usize {
        self.body_poles + self.standing.len()
    }

    /// The field at a point, by the exact sum. In 2D, only the part in the plane.
    pub fn at(&self, point: DVec3) -> DVec3 {
        let mut field = DVec3::ZERO;
        for pole in &self.poles[..self.body_poles] {
            let offset = point - pole.position;
            field += offset * pole.kernel.inverse_cube(offset.length_squared()) * pole.strength;
        }
        for &(force, center) in &self.standing {
            field += with_law!(force, law => law.field(point - center));
        }
        Coords::from_3d(field, self.dimensions).to()
    }

    /// The potential at a point, by the exact sum. A magnetic field has none, and gives 0.
    pub fn potential_at(&self, point: DVec3) -> f64 {
        let of_pole = |pole: &Pole| {
            pole.strength * pole.kernel.potential(point.distance_squared(pole.position))
        };
        let of_force = |&(force, center): &(&Force, DVec3)| with_law!(force, law => law.field_potential(point - center));
        let poles = self.poles[..self.body_poles].iter().map(of_pole);
        poles.chain(self.standing.iter().map(of_force)).fold(0.0, |sum, part| sum + part)
    }

    /// The offset of a point from a pole. A wire runs along z, so there z does not count.
    pub(super) fn offset(&self, pole: &Pole, point: DVec3) -> DVec3 {
        let offset = point - pole.position;
        if self.kind == FieldKind::Magnetic { offset.with_z(0.0) } else { offset }
    }

    /// The pole nearest to a point, and its distance. A pole exactly at the point is passed over.
    pub(super) fn nearest(&self, point: DVec3) -> Option<(&Pole, f64)> {
        let squared =
            self.poles.iter().map(|pole| (pole, self.offset(pole, point).length_squared()));
        let nearest =
            squared.filter(|&(_, distance)| distance > 0.0).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(pole, distance)| (pole, distance.sqrt()))
    }
}
