//! A galaxy in the coordinates of the grid.

use super::grid::Grid;
use crate::galaxy::{GalaxyLook, StarRange};
use crate::render::camera::Projection;
use glam::{Affine3A, DVec2, DVec3, Vec3};
use std::ops::Range;

/// A galaxy as it lies on the grid. The grid's third coordinate points at the viewer.
pub(super) struct Disc {
    pub tag: u16,
    pub rows: Range<usize>,
    pub count: usize,
    pub clock: i32,
    pub is_live: bool,
    /// From the world to the grid.
    pub projection: Projection,
    /// Pixels in its scale length, and cells.
    pub scale: f32,
    pub cells_per_length: f32,
    /// The cosine of its inclination: 1 face on, and 0 edge on.
    pub flatness: f32,
    /// The step on the grid for a height of one scale length, if its stars have no heights of their own.
    pub lift: Option<Vec3>,
    /// `None` if it has lost its centre.
    pub frame: Option<DiscFrame>,
    pub bulge: Option<Bulge>,
}

/// Axes about a galaxy's centre, in scale lengths, in which it turns from x toward y.
pub(super) struct DiscFrame {
    pub from_world: Projection,
    pub to_grid: Affine3A,
}

/// A bulge that is a force, and has no bodies.
pub(super) struct Bulge {
    /// On the grid.
    pub center: Vec3,
    /// In masses of the disc.
    pub mass: f32,
    /// In scale lengths of the disc.
    pub radius: f32,
}

impl Disc {
    pub fn new(
        galaxy: &GalaxyLook,
        members: &StarRange,
        is_flat: bool,
        on_grid: &Projection,
        grid: &Grid,
    ) -> Self {
        let scale = pixels_in_scale_length(galaxy, &on_grid.magnified(grid.cell as f64));
        let cells_per_length = scale / grid.cell as f32;
        let axes = [on_grid.right, on_grid.down, on_grid.toward_viewer()];
        let turn = |vector: DVec3| DVec3::from(axes.map(|axis| axis.dot(vector)));
        let step = |direction: DVec3| turn(direction).as_vec3() * cells_per_length;
        let place = |point: DVec3| {
            let place = turn(point - on_grid.center) * on_grid.scale + on_grid.middle.extend(0.0);
            place.clamp(DVec3::splat(-1e9), DVec3::splat(1e9)).as_vec3()
        };
        let frame = |center: DVec3| {
            let (first, second) = galaxy.normal.any_orthonormal_pair();
            let from_world = Projection {
                center,
                middle: DVec2::ZERO,
                right: first,
                down: second * galaxy.spin,
                scale: 1.0 / galaxy.radius,
            };
            let [x, y, z] =
                [from_world.right, from_world.down, from_world.toward_viewer()].map(step);
            DiscFrame {
                from_world,
                to_grid: Affine3A::from_cols(x.into(), y.into(), z.into(), place(center).into()),
            }
        };
        Self {
            tag: members.tag,
            rows: members.rows.clone(),
            count: members.count.max(1),
            clock: galaxy.clock,
            is_live: galaxy.is_live,
            projection: *on_grid,
            scale,
            cells_per_length,
            flatness: flatness(galaxy, on_grid),
            lift: is_flat.then(|| step(galaxy.normal)),
            frame: galaxy.center.map(frame),
            bulge: galaxy.bulge.as_ref().map(|bulge| Bulge {
                center: place(bulge.center),
                mass: bulge.mass.min(1e6) as f32,
                radius: (bulge.radius / galaxy.radius).abs().min(1e6) as f32,
            }),
        }
    }

    /// The share of its young stars' light that is seen. They lie in the dust, which hides more of
    /// them the more the disc is inclined.
    pub fn unhidden(&self) -> f32 {
        0.3 + 0.7 * self.flatness.sqrt()
    }
}

pub(super) fn pixels_in_scale_length(galaxy: &GalaxyLook, projection: &Projection) -> f32 {
    // However far away, a galaxy keeps the light of one this large, and shows as a dot.
    (galaxy.radius * projection.scale).clamp(0.5, 1e7) as f32
}

pub(super) fn flatness(galaxy: &GalaxyLook, projection: &Projection) -> f32 {
    galaxy.normal.dot(projection.toward_viewer()).abs() as f32
}
