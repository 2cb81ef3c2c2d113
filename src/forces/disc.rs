//! The forces on a large disc, in the form that the disc kernel takes.

use super::central::Stiffness;
use super::set::Entry;
use super::{Attractor, Force, Forces, Halo};
use crate::math::Vector;
use crate::nbody::mesh::FieldTable;
use glam::DVec2;
use wide::f64x2;

/// What holds a disc together, beside its own gravity.
pub(crate) enum DiscKick<'a, V> {
    Fixed(CentralKick),
    /// Each body's acceleration from the forces that cores carry.
    Carried(&'a [V]),
}

/// A halo and an attractor about one centre, scaled to give a kick.
pub(crate) struct CentralKick {
    pub center: DVec2,
    halo: Halo,
    core: Attractor,
}

impl CentralKick {
    /// The kick for each unit of offset to the centre, at two squared distances.
    #[inline(always)]
    pub fn stiffness(&self, distance_squared: f64x2) -> f64x2 {
        (&self.halo, &self.core).at(distance_squared)
    }
}

impl<V: Vector> Forces<V> {
    /// The kicks over `dt`, if the prepared forces are just gravity on a mesh, and halos and
    /// attractors that are all carried by cores, or are one of each about a centre that takes no
    /// reaction.
    pub fn as_disc(&self, dt: f64) -> Option<(FieldTable<'_>, DiscKick<'_, V>)> {
        let (mut table, mut halo, mut core, mut center) = (None, None, None, None);
        for Entry { force, prepared, .. } in &self.entries {
            let is_first = match force {
                Force::Gravity(law) if table.is_none() => {
                    let own = table.insert(prepared.field.as_ref()?.table()?);
                    own.unit *= law.constant * dt;
                    continue;
                }
                _ if prepared.is_on_core => continue,
                Force::Halo(law) => {
                    halo.replace(Halo::new(law.speed * dt.sqrt(), law.core_radius)).is_none()
                }
                Force::Attractor(law) => core
                    .replace(Attractor::new(law.strength * dt).softening(law.softening))
                    .is_none(),
                _ => false,
            };
            let is_concentric = *center.get_or_insert(prepared.center) == prepared.center;
            if !is_first || !is_concentric || prepared.reaction.is_some() {
                return None;
            }
        }
        if !self.cores.accelerations.is_empty() {
            let carried = DiscKick::Carried(&self.cores.accelerations);
            return table.filter(|_| center.is_none()).map(|table| (table, carried));
        }
        let central = CentralKick {
            center: center.map(|center| DVec2::new(center[0], center[1]))?,
            halo: halo.unwrap_or(Halo::new(0.0, 1.0)),
            core: core.unwrap_or(Attractor::new(0.0).softening(1.0)),
        };
        Some((table?, DiscKick::Fixed(central)))
    }
}
