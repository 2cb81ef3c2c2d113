//! Chooses a camera for a view that does not say where to look, or how far.

use super::camera::Projection;
use super::orbits::{Primary, gravitational_constant};
use super::scene_ref::SceneRef;
use crate::forces::Force;
use crate::galaxy::{DISC_EDGE, GalaxyLook, StarRanges};
use crate::math::Vector;
use glam::{DVec2, DVec3, dvec3};

/// Room to spare around loose bodies, and around walls.
const LOOSE_MARGIN: f64 = 1.3;
const WALL_MARGIN: f64 = 1.04;
/// Of more bodies than this, the outermost are not framed, since a few outliers would shrink the
/// rest to a dot. About this many are looked at.
const SAMPLE: usize = 1_000;
/// Orbits are framed in a scene of at most this many bodies.
const MAX_ORBITS: usize = 100;
/// An orbit is framed with a margin of a tenth.
const ORBIT_SHARE: f64 = 1.1 / LOOSE_MARGIN;

/// A box of the world that holds what is worth seeing.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub center: DVec3,
    half: DVec3,
    /// Whether the corners of the box are occupied, or only the ellipsoid in it.
    has_corners: bool,
}

impl Fit {
    /// For a scene with nothing in it.
    pub const EMPTY: Self =
        Self { center: DVec3::ZERO, half: DVec3::splat(5.0), has_corners: false };

    /// `None` if there is nothing to see.
    #[inline(never)]
    pub fn of(scene: &SceneRef, star_ranges: &StarRanges, galaxies: &[GalaxyLook]) -> Option<Self> {
        if let Some([min, max]) = scene.corners() {
            return Some(Self {
                center: (min + max) / 2.0,
                half: (max - min) / 2.0 * WALL_MARGIN,
                has_corners: true,
            });
        }
        let [mut min, mut max] = around_bodies(scene, star_ranges);
        let mut include = |center: DVec3, radius: f64| {
            (min, max) = (min.min(center - radius), max.max(center + radius))
        };
        for galaxy in galaxies {
            galaxy
                .center
                .into_iter()
                .for_each(|center| include(center, galaxy.radius * DISC_EDGE / LOOSE_MARGIN));
        }
        let few = star_ranges.others.iter().cloned().flatten().take(MAX_ORBITS + 1);
        let few: Vec<usize> = few.collect();
        if few.len() <= MAX_ORBITS
            && let Some(primary) = Primary::dominant(scene, &few)
        {
            let constant = gravitational_constant(scene);
            let orbit_of = |&row: &usize| {
                primary
                    .orbit_of(scene, row, constant)
                    .filter(|orbit| primary.holds(orbit, scene.world.position(row)))
            };
            for orbit in few.iter().filter_map(orbit_of) {
                let (center, half) = orbit.bounding_box();
                include(center - half * ORBIT_SHARE, 0.0);
                include(center + half * ORBIT_SHARE, 0.0);
            }
        }
        for force in scene.forces() {
            match force {
                Force::Wire(wire) => include(wire.position.to(), 0.0),
                Force::Attractor(well) if well.body.is_none() => {
                    include(well.position.unwrap_or_default().to(), 0.0)
                }
                _ => {}
            }
        }
        if scene.dimensions == 2 {
            (min.z, max.z) = (0.0, 0.0);
        }
        let (center, half) = ((min + max) / 2.0, (max - min) / 2.0 * LOOSE_MARGIN);
        // Bodies in a row will leave it, and a lone point has no size to go by but its distance.
        let least = match half.max_element() {
            0.0 => center.abs().max_element().max(5.0),
            most => 0.6 * most,
        };
        let half = half.max(dvec3(least, least, if scene.dimensions == 3 { least } else { 0.0 }));
        (min.x <= max.x).then_some(Self { center, half, has_corners: false })
    }

    /// The width and the height that show all of the box, with `center` in the middle.
    pub fn extent(&self, projection: &Projection, center: DVec3) -> DVec2 {
        let reach = |axis: DVec3| {
            let along = self.half * axis.abs();
            (self.center - center).dot(axis).abs()
                + if self.has_corners { along.element_sum() } else { Vector::length(along) }
        };
        2.0 * DVec2::new(reach(projection.right), reach(projection.down))
    }

    /// How far the box reaches toward the viewer.
    pub fn depth(&self) -> f64 {
        self.half.max_element()
    }
}

/// The corners of the box around the bodies that are not stars; inside out if there are none.
fn around_bodies(scene: &SceneRef, star_ranges: &StarRanges) -> [DVec3; 2] {
    let count: usize = star_ranges.others.iter().map(|rows| rows.len()).sum();
    let rows = star_ranges.others.iter().cloned().flatten();
    let boxes = rows
        .step_by((count / SAMPLE).max(1))
        .map(|row| scene.extent(row).map(|corner| scene.world.position(row) + corner));
    let boxes: Vec<_> = boxes.collect();
    let outliers = if count > SAMPLE { boxes.len() / 50 } else { 0 };
    // The greatest of the values that are left when the outliers have been taken off the top.
    let outermost = |side: usize, sign: f64, axis: usize| {
        let below = |limit: f64| {
            boxes
                .iter()
                .map(|corners| sign * corners[side][axis])
                .filter(|&value| value < limit)
                .reduce(f64::max)
        };
        sign * (0..=outliers)
            .fold(None, |most, _| below(most.unwrap_or(f64::INFINITY)).or(most))
            .unwrap_or(f64::NEG_INFINITY)
    };
    [(0, -1.0), (1, 1.0)].map(|(side, sign)| {
        dvec3(outermost(side, sign, 0), outermost(side, sign, 1), outermost(side, sign, 2))
    })
}
