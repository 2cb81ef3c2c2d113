//! Finds a galaxy's clouds of dust, and how much of the light lies behind each.

use super::arms::{self, ArmMap};
use super::cloud::{Carrier, dustiness, ramp};
use super::cloud_shapes::{self, FourPoints, POINTS, SHAPES};
use super::disc::{Disc, DiscFrame};
use super::extinction::Extinction;
use super::heights::Heights;
use super::palette;
use super::sample::{Stars, scramble};
use super::tone::{Medium, ToneMapper};
use crate::bodies::PackedStar;
use crate::error::{Result, push};
use crate::render::world::BLOCK;
use bytemuck::{cast, cast_ref};
use glam::{Vec3Swizzles, vec3a};
use wide::{f32x4, u32x4};

/// How many of a galaxy's stars make the map of its arms, and how many of those may carry a cloud.
const MAP_STARS: usize = 20_480;
const CLOUD_STARS: usize = 4_608;
/// The standard deviation of the clouds' heights, in scale lengths.
const THICKNESS: f32 = 0.025;
/// Light is taken to be spread about this far along the line of sight, in scale lengths.
const LIGHT_DEPTH: f32 = 0.45;

#[derive(Default)]
pub(super) struct Dust {
    arms: ArmMap,
    carriers: Vec<Carrier>,
    shapes: Vec<FourPoints>,
}

impl Dust {
    /// Adds the optical depth of one galaxy's clouds, each for the share of the light that is behind it.
    #[inline(never)]
    pub fn splat(
        &mut self,
        disc: &Disc,
        stars: Stars,
        heights: &Heights,
        tones: &ToneMapper,
        medium: Medium,
        extinction: &mut Extinction,
    ) -> Result<()> {
        // Dust needs enough stars to follow, and enough pixels, and is left out of a view from within.
        let strength = ramp(disc.count as f32, 500.0, 4_000.0)
            * ramp(disc.scale, 4.0, 12.0)
            * ramp(disc.scale, 12_000.0, 4_000.0);
        let Some(frame) = disc.frame.as_ref().filter(|_| strength > 0.0) else { return Ok(()) };
        let grid = extinction.grid;
        if !grid.is_near(frame.to_grid.translation.xy(), arms::REACH * disc.cells_per_length) {
            return Ok(());
        }
        if self.shapes.is_empty() {
            self.shapes = cloud_shapes::generate();
        }
        self.survey(disc, frame, stars, heights)?;
        // With fewer stars each carries more. An inclined disc has less, or its lane would be too wide.
        let strength = strength
            * (CLOUD_STARS as f32 / disc.count as f32).clamp(1.0, 2.0)
            * (0.28 + 0.72 * disc.flatness);
        let cells_per_area = disc.cells_per_length * disc.cells_per_length;
        // A close view has few clouds in it, and gives each more points.
        let points_per_area = cells_per_area * grid.magnification(disc.scale).sqrt().min(2.5);
        for carrier in &self.carriers {
            let Some(cloud) = carrier.cloud(&self.arms) else { continue };
            let center = frame.to_grid.transform_point3a(cloud.center);
            let axes = frame.to_grid.matrix3 * cloud.axes;
            if !grid.is_near(center.xy(), 0.8 * disc.cells_per_length) {
                continue;
            }
            let (depth, brightness) = tones.light_at(&grid, center.xy());
            let ahead = (center.z - depth) / (LIGHT_DEPTH * disc.cells_per_length);
            // The share of the light that is behind the cloud. On paper, dust shows only where stars do.
            let mut share = 0.5 + 0.5 * ahead / (1.0 + ahead * ahead).sqrt();
            if medium == Medium::Paper {
                share *= 0.6 * brightness / (brightness + 0.3);
            }
            // The faintest clouds are not worth their points, and fade out before they are dropped.
            let mass = cloud.mass * strength * share - 0.02 * cloud.area * disc.flatness;
            if mass <= 0.0 {
                continue;
            }
            let shape = &self.shapes[carrier.bits as usize % SHAPES * (POINTS / 4)..][..POINTS / 4];
            extinction.add(
                shape,
                center,
                axes,
                frame.to_grid.matrix3 * cloud.sag,
                cloud.area * points_per_area,
                mass * cells_per_area,
            );
        }
        Ok(())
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
        let now = u32x4::splat(disc.clock as u32);
        stars.for_each_block(disc, MAP_STARS, &frame.from_world, &mut |rank, stars, block| {
            let (mut ages, mut dust) = ([f32x4::ZERO; BLOCK / 4], [f32x4::ZERO; BLOCK / 4]);
            for (group, &stars) in stars.as_chunks().0.iter().enumerate() {
                ages[group] = palette::ages(stars, now);
                dust[group] =
                    dustiness(ages[group]) & cast::<_, f32x4>(palette::have_tag(stars, disc.tag));
            }
            self.arms.add(block, &dust);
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
        })?;
        self.arms.finish();
        Ok(())
    }
}

/// The height of the cloud of a star at `height`. Gas settles toward the plane, unless it has been
/// thrown far from it.
fn settled(height: f32) -> f32 {
    height * (1.0 - 0.65 * 0.25 / (0.25 + height * height))
}
