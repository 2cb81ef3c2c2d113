//! Two bodies that become one.

use super::context::{ContactContext, Pair};
use super::impulse::shares;
use super::narrow_phase::{BodyPair, ContactPoint};
use super::swept_body::{PathChange, PathState, SweptBody};
use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId, Event, EventKind, EventQueue};
use crate::error::{Result, reserve};
use crate::limits::MAX_NUMBER;
use crate::math::{Coords, Vector};
use glam::DVec3;
use std::f64::consts::PI;
use std::sync::Arc;

/// The rows of a body that survives and of one that it took in.
pub(super) type Merge = [u32; 2];

/// Joins the paths of a pair at their centre of mass. A fixed body survives, and keeps its path.
pub(super) fn join<V: Vector>(
    context: &ContactContext<V>,
    paths: &mut [SweptBody<V>],
    events: &mut EventQueue<V>,
    pair: Pair,
    at: &ContactPoint<V>,
) -> Merge {
    let speed = BodyPair::new(context, paths, pair).closing_speed(at);
    let [a, b] = paths.get_disjoint_mut(pair.slots()).expect("a pair has two slots");
    let (kept, lost, sign) = if b.mass > a.mass { (b, a, -1.0) } else { (a, b, 1.0) };
    let event = Event::new(EventKind::Merge, context.flight.time + at.time, kept.id, at.point);
    events.push(Event { b: Some(lost.id), normal: at.normal * sign, speed, ..event });

    let ball = |radius: f64| volume(radius, None, V::DIM);
    let gained = volume(lost.size, context.bodies.solids.get(lost.row()).as_deref(), V::DIM);
    let [share, _] = shares(kept.mass, lost.mass);
    if share > 0.0 {
        let change = PathChange {
            velocity: lost.velocity(0.0) - kept.velocity(0.0),
            pseudo_velocity: lost.pseudo_velocity - kept.pseudo_velocity,
            acceleration: lost.acceleration - kept.acceleration,
        };
        kept.start += (lost.start + context.shift(pair.image) * sign - kept.start) * share;
        kept.deflect(&change, share, 0.0, context.flight.dt);
    }
    if kept.is_ball {
        kept.size = root((ball(kept.size) + gained) / ball(1.0), V::DIM);
    }
    kept.mass += lost.mass;
    kept.impacts += 1;
    lost.impacts += 1;
    lost.state = PathState::Merged;
    [kept.row, lost.row]
}

/// Gives each survivor the mass, charge and bulk that it took in, and lists the other as removed.
pub(super) fn commit<V: Vector>(
    merges: &[Merge],
    bodies: &mut Bodies<V>,
    removed: &mut Vec<BodyId>,
) -> Result<()> {
    reserve(removed, merges.len())?;
    let count = bodies.len();
    for rows in merges {
        let [kept, lost] = rows.map(|row| row as usize);
        let bulk = |row| volume(*bodies.radii.get(row), bodies.solids.get(row).as_deref(), V::DIM);
        let (own, total) = (bulk(kept), bulk(kept) + bulk(lost));
        match bodies.solids.values_mut().and_then(|solids| solids[kept].as_mut()) {
            Some(solid) if own > 0.0 => {
                enlarge(Arc::make_mut(solid), root(total / own, V::DIM), V::DIM)
            }
            Some(_) => {}
            None => {
                bodies.radii.set(kept, root(total / volume(1.0, None, V::DIM), V::DIM), count)?
            }
        }
        let charge = bodies.charges.get(kept) + bodies.charges.get(lost);
        bodies.charges.set(kept, charge.clamp(-MAX_NUMBER, MAX_NUMBER), count)?;
        bodies.masses[kept] = (bodies.masses[kept] + bodies.masses[lost]).min(MAX_NUMBER);
        bodies.revision += 1;
        bodies.log_if_still(kept);
        removed.push(bodies.id(lost));
    }
    Ok(())
}

/// The area or the volume of a solid, or else of a ball.
fn volume(radius: f64, solid: Option<&Solid>, dimensions: usize) -> f64 {
    match solid {
        None if dimensions == 2 => PI * radius * radius,
        None => 4.0 / 3.0 * PI * radius * radius * radius,
        Some(Solid::Box(size)) => size.to::<DVec3>().to_array()[..dimensions].iter().product(),
        Some(Solid::Segment(..) | Solid::Figure(_)) => 0.0,
        Some(Solid::Mask(mask)) => f64::from(mask.count) * mask.pixel_size * mask.pixel_size,
    }
}

/// The length that goes with an area or a volume.
fn root(volume: f64, dimensions: usize) -> f64 {
    if dimensions == 2 { volume.sqrt() } else { libm::cbrt(volume) }.min(MAX_NUMBER)
}

fn enlarge(solid: &mut Solid, factor: f64, dimensions: usize) {
    match solid {
        Solid::Box(size) => {
            *size = Coords::from_3d(
                (size.to::<DVec3>() * factor).min(DVec3::splat(MAX_NUMBER)),
                dimensions,
            );
        }
        Solid::Mask(mask) => mask.pixel_size = (mask.pixel_size * factor).min(MAX_NUMBER),
        Solid::Segment(..) | Solid::Figure(_) => {}
    }
}
