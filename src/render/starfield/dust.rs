//! Finds the galaxies' clouds of dust, and how much of the light lies behind each.

use super::arms::{self, ArmMap};
use super::bilinear::Batch;
use super::cloud::{Carrier, dustiness, ramps};
use super::cloud_shapes::{SHAPES, Shapes};
use super::disc::{Disc, DiscFrame};
use super::extinction::Extinction;
use super::grid::Grid;
use super::heights::Heights;
use super::palette;
use super::sample::{Stars, scramble};
use super::tone::{Medium, ToneMapper};
use crate::bodies::PackedStar;
use crate::error::{Result, push};
use crate::math::lanes::set_bits;
use crate::render::projected::BLOCK;
use bytemuck::{Zeroable, cast, cast_ref};
use glam::{Vec3, Vec3Swizzles, Vec4, vec3a, vec4};
use wide::{f32x4, u32x4};

/// How many of a galaxy's stars make the map of its arms, and how many of those may carry a cloud.
const MAP_STARS: usize = 20_480;
const CLOUD_STARS: usize = 4_608;
/// The standard deviation of the clouds' heights, in scale lengths.
const THICKNESS: f32 = 0.025;
/// Light is taken to be spread about this far along the line of sight, in scale lengths.
const LIGHT_DEPTH: f32 = 0.45;

/// A cloud on the grid of the light.
struct SeenCloud {
    center: Vec3,
    /// Along each axis of the picture: its three axes, and its sag.
    axes: [Vec4; 2],
    shape: usize,
    /// The most rows that its points lie from its centre.
    reach: f32,
    /// Its optical depth times its area, until it is weighed as if all the light were behind it.
    mass: f32,
    /// What is taken from that. The faintest clouds are not worth their points, and fade out before
    /// they are dropped.
    faint_mass: f32,
    /// The area that its points are counted by.
    area: f32,
    /// 1 over [`LIGHT_DEPTH`], in cells.
    per_light_depth: f32,
}

#[derive(Default)]
pub(super) struct Dust {
    arms: ArmMap,
    carriers: Vec<Carrier>,
    shapes: Option<Shapes>,
    clouds: Vec<SeenCloud>,
}

impl Dust {
    /// Lists the clouds of all galaxies that may be in the picture.
    pub fn find(
        &mut self,
        discs: &[Disc],
        grid: &Grid,
        stars: Stars,
        heights: &Heights,
    ) -> Result<()> {
        self.clouds.clear();
        discs.iter().try_for_each(|disc| self.find_in(disc, grid, stars, heights))
    }

    #[inline(never)]
    fn find_in(&mut self, disc: &Disc, grid: &Grid, stars: Stars, heights: &Heights) -> Result<()> {
        // Dust needs enough stars to follow, and enough pixels, and is left out of a view from within.
        let [has_stars, has_pixels, is_outside, _] = ramps(
            [disc.count as f32, disc.scale, disc.scale, 0.0],
            [500.0, 4.0, 12_000.0, 0.0],
            [4_000.0, 12.0, 4_000.0, 1.0],
        );
        let strength = has_stars * has_pixels * is_outside;
        let Some(frame) = disc.frame.as_ref().filter(|_| strength > 0.0) else { return Ok(()) };
        if !grid.is_near(frame.to_grid.translation.xy(), arms::REACH * disc.cells_per_length) {
            return Ok(());
        }
        let extents = self.shapes.get_or_insert_with(Shapes::new).extents;
        self.survey(disc, frame, stars, heights)?;
        // With fewer stars each carries more. An inclined disc has less, or its lane would be too wide.
        let strength = strength
            * (CLOUD_STARS as f32 / disc.count as f32).clamp(1.0, 2.0)
            * (0.28 + 0.72 * disc.flatness);
        let cells_per_area = disc.cells_per_length * disc.cells_per_length;
        // A close view has few clouds in it, and gives each more points.
        let points_per_area = cells_per_area * grid.magnification(disc.scale).sqrt().min(2.5);
        let per_light_depth = 1.0 / (LIGHT_DEPTH * disc.cells_per_length);
        for carrier in &self.carriers {
            let Some(cloud) = carrier.cloud(&self.arms) else { continue };
            let center = frame.to_grid.transform_point3a(cloud.center);
            let (mass, faint_mass) = (cloud.mass * strength, 0.02 * cloud.area * disc.flatness);
            if mass <= faint_mass || !grid.is_near(center.xy(), 0.8 * disc.cells_per_length) {
                continue;
            }
            let (axes, sag) =
                (frame.to_grid.matrix3 * cloud.axes, frame.to_grid.matrix3 * cloud.sag);
            let along =
                |at: usize| vec4(axes.x_axis[at], axes.y_axis[at], axes.z_axis[at], sag[at]);
            let shape = carrier.bits as usize % SHAPES;
            let seen = SeenCloud {
                center: center.into(),
                axes: [along(0), along(1)],
                shape,
                reach: along(1).abs().dot(extents[shape]),
                mass: mass * cells_per_area,
                faint_mass: faint_mass * cells_per_area,
                area: cloud.area * points_per_area,
                per_light_depth,
            };
            push(&mut self.clouds, seen)?;
        }
        Ok(())
    }

    /// Weighs each cloud by the share of the light that is behind it.
    #[inline(never)]
    pub fn weigh(&mut self, grid: &Grid, tones: &ToneMapper, medium: Medium) {
        for cloud in &mut self.clouds {
            let (depth, brightness) = tones.light_at(grid, cloud.center.xy());
            let ahead = (cloud.center.z - depth) * cloud.per_light_depth;
            let mut share = 0.5 + 0.5 * ahead / (1.0 + ahead * ahead).sqrt();
            // On paper, dust shows only where stars do.
            if medium == Medium::Paper {
                share *= 0.6 * brightness / (brightness + 0.3);
            }
            cloud.mass = cloud.mass * share - cloud.faint_mass;
        }
    }

    /// Adds the optical depth of the clouds, once they are weighed, to the rows that they reach.
    #[inline(never)]
    pub fn splat(&self, extinction: &mut Extinction) {
        let Some(shapes) = &self.shapes else { return };
        let mut batch = Batch::zeroed();
        for clouds in self.clouds.chunks(64) {
            let mut bits = 0;
            for (index, cloud) in clouds.iter().enumerate() {
                let shows = extinction.is_reached(cloud.center.y, cloud.reach) & (cloud.mass > 0.0);
                bits |= u64::from(shows) << index;
            }
            for SeenCloud { center, axes, shape, mass, area, .. } in
                set_bits(bits).map(|index| &clouds[index])
            {
                extinction.add(
                    shapes.points(*shape),
                    (center.xy(), *axes),
                    *area,
                    *mass,
                    &mut batch,
                );
            }
        }
        extinction.flush(&mut batch);
    }

    /// Maps the arms, and lists the carriers.
    fn survey(
        &mut self,
        disc: &Disc,
        frame: &DiscFrame,
        stars: Stars,
        heights: &Heights,
    ) -> Result<()> {
        self.arms.start(disc.count.min(MAP_STARS))?;
        self.carriers.clear();
        let (now, mut batch) = (u32x4::splat(disc.clock as u32), Batch::zeroed());
        stars.for_each_block(
            disc,
            0..MAP_STARS,
            &frame.from_world,
            &mut |rank, stars, block| {
                let (mut ages, mut dust) = ([f32x4::ZERO; BLOCK / 4], [f32x4::ZERO; BLOCK / 4]);
                for (group, &stars) in stars.as_chunks().0.iter().enumerate() {
                    ages[group] = palette::ages(stars, now);
                    dust[group] = dustiness(ages[group])
                        & cast::<_, f32x4>(palette::have_tag(stars, disc.tag));
                }
                self.arms.add(block, &dust, &mut batch);
                if rank >= CLOUD_STARS {
                    return Ok(());
                }
                let [x, y, z, ages, dust, lifts]: [&[f32; BLOCK]; 6] =
                    [&block.x, &block.y, &block.z, &ages, &dust, heights.block(rank)].map(cast_ref);
                for (index, star) in stars.iter().enumerate() {
                    let (bits, birth_radius) = (
                        scramble(rank + index + MAP_STARS) >> 4,
                        f32::from(star.birth_radius) * PackedStar::RADIUS_UNIT as f32,
                    );
                    // Stars crowd to the centre more than dust does, so few of those born there have any.
                    if dust[index] > 0.0
                        && ((bits >> 20) as f32) < 256.0 * (0.1 + 0.3 * birth_radius * birth_radius)
                    {
                        let height = if disc.lift.is_some() {
                            THICKNESS * lifts[index]
                        } else {
                            settled(z[index])
                        };
                        let place = vec3a(x[index], y[index], height);
                        push(
                            &mut self.carriers,
                            Carrier {
                                place,
                                age: ages[index],
                                dustiness: dust[index],
                                birth_radius,
                                bits,
                            },
                        )?;
                    }
                }
                Ok(())
            },
        )?;
        self.arms.finish();
        Ok(())
    }
}

/// The height of the cloud of a star at `height`. Gas settles toward the plane, unless it has been
/// thrown far from it.
fn settled(height: f32) -> f32 {
    height * (1.0 - 0.65 * 0.25 / (0.25 + height * height))
}
