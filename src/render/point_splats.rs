//! Splats many points into a density, which is tone mapped so that it never clips.

use super::canvas::{Canvas, Paint, mix};
use super::projected::{BLOCK, Projected};
use crate::error::{Result, resize};
use crate::math::lanes::{all, nearest};
use crate::math::quick::power;
use bytemuck::{cast, cast_ref};
use wide::{f32x4, i32x4};

/// The weight of one point.
const POINT: u32 = 256;
/// With more points than this, placing each to the nearest pixel looks as smooth as sharing it.
const SHARED_UP_TO: usize = 250_000;
/// Weights are looked up by the leading bits of their `f32`, which approximate a logarithm.
const DROPPED_BITS: u32 = 19;
const LEVELS: usize = 33 << (23 - DROPPED_BITS);
/// Empty pixels are skipped this many at a time.
const RUN: usize = 16;

/// The points on each pixel. Between pictures every weight is 0.
#[derive(Default)]
pub(super) struct PointSplats {
    weights: Vec<u32>,
    /// Their mean colour, if they differ.
    colors: Vec<u32>,
    width: usize,
    height: usize,
    count: usize,
}

impl PointSplats {
    /// Makes ready for `count` points, which `differ` in colour or not.
    pub fn start(&mut self, canvas: &Canvas, count: usize, differ: bool) -> Result<()> {
        debug_assert!(self.weights.iter().all(|&weight| weight == 0));
        (self.width, self.height, self.count) = (canvas.width, canvas.height, count);
        resize(&mut self.weights, canvas.width * canvas.height, 0)?;
        resize(&mut self.colors, if differ { self.weights.len() } else { 0 }, 0)
    }

    /// Adds the points of a block. If they differ, `paint` gives each one's by its index.
    #[inline(never)]
    pub fn add(&mut self, block: &Projected, paint: Option<&dyn Fn(usize) -> Paint>) {
        let (width, is_shared) = (self.width, self.count <= SHARED_UP_TO);
        // Each point's first pixel, or -1, and the sixteenths of it that go right and down.
        let mut spots = [[i32x4::ZERO; BLOCK / 4]; 3];
        for (group, (&x, &y)) in block.x.iter().zip(&block.y).enumerate() {
            let within = |place: f32x4, size: usize| {
                place.simd_ge(all(0.5)) & place.simd_lt(all(size as f32 - 0.5))
            };
            let is_off = !cast::<_, i32x4>(within(x, width) & within(y, self.height));
            let shift = all(if is_shared { 8.0 } else { 0.0 });
            let (x, y) = (nearest(x * all(16.0) - shift), nearest(y * all(16.0) - shift));
            spots[0][group] = ((y >> 4) * i32x4::splat(width as i32) + (x >> 4)) | is_off;
            (spots[1][group], spots[2][group]) = (x & i32x4::splat(15), y & i32x4::splat(15));
        }
        let [pixels, rights, belows]: &[[u32; BLOCK]; 3] = cast_ref(&spots);
        if !is_shared && paint.is_none() {
            let weights = &mut self.weights[..];
            // A loop this short has many pixels on their way from memory at once.
            return pixels.iter().for_each(|&pixel| {
                if let Some(weight) = weights.get_mut(pixel as usize) {
                    *weight += POINT;
                }
            });
        }
        for index in (0..BLOCK).filter(|&index| pixels[index] != u32::MAX) {
            let (first, paint) = (pixels[index] as usize, paint.map(|paint| paint(index)));
            if !is_shared {
                self.deposit(first, POINT, paint);
                continue;
            }
            for (start, share) in [(first, 16 - belows[index]), (first + width, belows[index])] {
                self.deposit(start, share * (16 - rights[index]), paint);
                self.deposit(start + 1, share * rights[index], paint);
            }
        }
    }

    #[inline(always)]
    fn deposit(&mut self, pixel: usize, weight: u32, paint: Option<Paint>) {
        let Some(total) = self.weights.get_mut(pixel) else { return };
        let Some(paint) = paint else {
            *total += weight;
            return;
        };
        let weight = paint.weigh(weight);
        *total += weight;
        self.colors[pixel] = mix(self.colors[pixel], paint.pixel(), 256 * weight / (*total).max(1));
    }

    /// Paints the points in `paint`, unless they differ, turning to `core` where they crowd.
    #[inline(never)]
    pub fn finish(&mut self, paint: Paint, core: Paint, canvas: &mut Canvas) {
        // A lone point is bright in a sparse picture and faint in a full one.
        let gain = (0.16 * self.weights.len() as f32 / self.count as f32).clamp(0.02, 9.0);
        let first = 1f32.to_bits() >> DROPPED_BITS;
        let curve: [Tone; LEVELS] = std::array::from_fn(|level| {
            let weight = f32::from_bits((first + level as u32) << DROPPED_BITS) - 1.0;
            let light = power(gain * weight / POINT as f32, 0.9);
            let desaturation = (256.0 * light / (3.0 + light)) as u32;
            let clear = 2.0 / (2.0 + light);
            let opacity = (256.0 * (1.0 - clear * clear)) as u32;
            Tone { opacity, desaturation, pixel: mix(paint.pixel(), core.pixel(), desaturation) }
        });
        let colors = &self.colors[..];
        let runs = self.weights.chunks_mut(RUN).zip(canvas.pixels.chunks_mut(RUN));
        for (start, (weights, pixels)) in (0..).step_by(RUN).zip(runs) {
            if weights.iter().fold(0, |any, weight| any | weight) == 0 {
                continue;
            }
            for (index, (weight, pixel)) in (start..).zip(weights.iter_mut().zip(pixels)) {
                let level =
                    ((std::mem::take(weight) as f32 + 1.0).to_bits() >> DROPPED_BITS) - first;
                let tone = &curve[level as usize];
                let color = colors
                    .get(index)
                    .map_or(tone.pixel, |&own| mix(own, core.pixel(), tone.desaturation));
                *pixel = mix(*pixel, color, tone.opacity);
            }
        }
    }
}

/// How a pixel of some weight is painted. The shares are out of 256.
struct Tone {
    opacity: u32,
    /// How far its colour has turned to that of a core.
    desaturation: u32,
    /// That colour, for points that have none of their own.
    pixel: u32,
}
