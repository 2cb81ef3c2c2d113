//! Draws many points as their density, so that a crowd glows and never clips.

use super::canvas::{Canvas, Paint, mix};
use crate::error::{Result, resize};

/// The weight of one point.
const POINT: u32 = 256;
/// With more points than this, placing each to the nearest pixel looks as smooth as sharing it.
const SHARED_UP_TO: usize = 250_000;
/// Weights are looked up by the leading bits of their `f32`, which are a logarithm of sorts.
const DROPPED_BITS: u32 = 19;
const LEVELS: usize = 33 << (23 - DROPPED_BITS);
/// Empty pixels are skipped this many at a time.
const RUN: usize = 16;

/// The points on each pixel. Between pictures every weight is 0.
#[derive(Default)]
pub(super) struct Cloud {
    weights: Vec<u32>,
    /// Their mean colour, if they differ.
    colors: Vec<u32>,
    width: usize,
    height: usize,
    count: usize,
}

impl Cloud {
    /// Makes ready for `count` points, which `differ` in colour or not.
    pub fn start(&mut self, canvas: &Canvas, count: usize, differ: bool) -> Result<()> {
        (self.width, self.height, self.count) = (canvas.width, canvas.height, count);
        resize(&mut self.weights, canvas.width * canvas.height, 0)?;
        resize(&mut self.colors, if differ { self.weights.len() } else { 0 }, 0)
    }

    /// Adds a point. Its `paint` counts only if they differ.
    #[inline]
    pub fn add(&mut self, x: f32, y: f32, paint: Option<Paint>) {
        if !(x >= 0.5 && y >= 0.5 && x < self.width as f32 - 0.5 && y < self.height as f32 - 0.5) {
            return;
        }
        // Adding 2²³ leaves the nearest whole number in the low bits, which beats a cast in wasm.
        let sixteenths = |place: f32| (place * 16.0 + 8_388_608.0).to_bits() & 0x007f_ffff;
        let (x, y) = (sixteenths(x), sixteenths(y));
        let width = self.width;
        let pixel = |x: u32, y: u32| (y / 16) as usize * width + (x / 16) as usize;
        if self.count > SHARED_UP_TO {
            return self.deposit(pixel(x, y), POINT, paint);
        }
        let (first, right, below) = (pixel(x - 8, y - 8), (x - 8) % 16, (y - 8) % 16);
        for (start, share) in [(first, 16 - below), (first + width, below)] {
            self.deposit(start, share * (16 - right), paint);
            self.deposit(start + 1, share * right, paint);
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
    pub fn finish(&mut self, paint: Paint, core: Paint, canvas: &mut Canvas) {
        // A lone point is bright in a sparse picture and faint in a full one.
        let gain = (0.25 * self.weights.len() as f32 / self.count as f32).clamp(0.02, 9.0);
        let first = 1f32.to_bits() >> DROPPED_BITS;
        let curve: [Tone; LEVELS] = std::array::from_fn(|level| {
            let weight = f32::from_bits((first + level as u32) << DROPPED_BITS) - 1.0;
            let light = libm::powf(gain * weight / POINT as f32, 0.8);
            let paleness = (64.0 * libm::logf(1.0 + 0.2 * light)).min(256.0) as u32;
            let opacity = (256.0 * light / (1.0 + light)) as u32;
            Tone { opacity, paleness, pixel: mix(paint.pixel(), core.pixel(), paleness) }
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
                    .map_or(tone.pixel, |&own| mix(own, core.pixel(), tone.paleness));
                *pixel = mix(*pixel, color, tone.opacity);
            }
        }
    }
}

/// How a pixel of some weight is painted. The shares are out of 256.
struct Tone {
    opacity: u32,
    /// How far its colour has turned to that of a core.
    paleness: u32,
    /// That colour, for points that have none of their own.
    pixel: u32,
}
