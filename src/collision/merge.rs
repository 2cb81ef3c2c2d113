//! Two bodies that become one.

use super::mover::{Change, Mover};
use super::stage::{Pair, Spot, Stage};
use super::strike::shares;
use super::touches::Key;
use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId, EventKind};
use crate::error::{Result, reserve};
use crate::limits::MAX_NUMBER;
use crate::math::{Coords, Vector};
use glam::DVec3;
use std::f64::consts::PI;
use std::sync::Arc;

/// The rows of a body that survives and of one that it took in.
pub(super) type Merge = [u32; 2];

/// Joins the paths of a pair at their centre of mass. A fixed body survives, and keeps its path.
#[inline(never)]
pub(super) fn join<V: Vector>(stage: &mut Stage<V>, pair: Pair, spot: &Spot<V>) -> Merge {
    let (Key { a, b, side }, speed) = (stage.key(pair), stage.closing(pair, spot));
    let (first, second) = stage.movers(pair);
    let carry = stage.carry(pair.image);
    let (slots, key, carry, normal) = if second.mass > first.mass {
        ([pair.b, pair.a], Key { a: b, b: a, side }, -carry, -spot.normal)
    } else {
        ([pair.a, pair.b], Key { a, b, side }, carry, spot.normal)
    };
    stage.report(EventKind::Merge, key, &Spot { normal, ..*spot }, speed);

    let lost = stage.movers[slots[1] as usize];
    let ball = |radius: f64| volume(radius, None, V::DIM);
    let gained = volume(lost.size, stage.bodies.solids.get(lost.row()).as_deref(), V::DIM);
    stage.movers[slots[1] as usize] = Mover { strikes: u32::MAX, retired: true, ..lost };
    let kept = &mut stage.movers[slots[0] as usize];
    let [share, _] = shares(kept.mass, lost.mass);
    if share > 0.0 {
        let change = Change {
            velocity: lost.velocity(0.0) - kept.velocity(0.0),
            drift: lost.drift - kept.drift,
            acceleration: lost.acceleration - kept.acceleration,
        };
        kept.start += (lost.start + carry - kept.start) * share;
        kept.bend(&change, share, 0.0, stage.flight.dt);
    }
    if kept.is_ball {
        kept.size = root((ball(kept.size) + gained) / ball(1.0), V::DIM);
    }
    kept.mass += lost.mass;
    kept.strikes += 1;
    [kept.row, lost.row]
}

/// Gives each survivor the mass, charge and bulk that it took in, and lists the other as removed.
#[inline(never)]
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
        removed.push(bodies.id(lost));
    }
    Ok(())
}

/// The area or the volume of a solid, or else of a ball.
#[inline(never)]
fn volume(radius: f64, solid: Option<&Solid>, dimensions: usize) -> f64 {
    match solid {
        None if dimensions == 2 => PI * radius * radius,
        None => 4.0 / 3.0 * PI * radius * radius * radius,
        Some(Solid::Box(size)) => size.to::<DVec3>().to_array()[..dimensions].iter().product(),
        Some(Solid::Segment(..)) => 0.0,
        Some(Solid::Mask(mask)) => f64::from(mask.count) * mask.pixel_size * mask.pixel_size,
    }
}

/// The length that goes with an area or a volume.
#[inline(never)]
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
        Solid::Segment(..) => {}
    }
}
