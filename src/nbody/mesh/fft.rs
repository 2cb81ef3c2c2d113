//! Four fast Fourier transforms at once, one to a lane, of any even length 2ᵃ·3ᵇ.
//!
//! A convolution never needs its frequencies in order, so the forward transform (decimation in
//! frequency) leaves them scrambled, and the inverse (decimation in time) takes them so. With a
//! whole transform in each lane no butterfly needs a shuffle either. So this is not a library's FFT: in
//! wasm, at lengths from 216 to 1,024, `rustfft` 6.4's SIMD planner takes 2.2 to 3.8 times as long,
//! and adds 82 KB gzipped where this adds 5. It also gives the same bits on every target.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};
use wide::f32x4;

/// Four complex numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Complex {
    pub re: f32x4,
    pub im: f32x4,
}

impl Add for Complex {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Complex {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}

impl Complex {
    #[inline(always)]
    pub fn scaled(self, factor: f32x4) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    /// Swapping the parts before and after a transform makes it the inverse one.
    #[inline(always)]
    fn swapped_if(self, swap: bool) -> Self {
        if swap { Self { re: self.im, im: self.re } } else { self }
    }

    /// `self − i·other` and `self + i·other`.
    #[inline(always)]
    fn quarter_turns(self, other: Self) -> (Self, Self) {
        (
            Self { re: self.re + other.im, im: self.im - other.re },
            Self { re: self.re - other.im, im: self.im + other.re },
        )
    }
}

/// One pass: it splits each run of `radix · span` values into `radix` runs of `span`.
struct Pass {
    radix: usize,
    span: usize,
    /// `radix − 1` factors for each place in a run.
    twiddles: Vec<Complex>,
}

/// The passes for one length.
pub(super) struct Fft {
    passes: Vec<Pass>,
}

impl Fft {
    /// Whether `len` has no prime factor but 2 and 3.
    pub fn supports(len: usize) -> bool {
        len > 0 && 3_usize.pow(12).is_multiple_of(len >> len.trailing_zeros())
    }

    /// The length must be even, for the first pass halves it.
    pub fn new(len: usize) -> Self {
        debug_assert!(len.is_multiple_of(2) && Self::supports(len));
        let mut passes = Vec::new();
        let mut run = len;
        while run > 1 {
            let radix = match run {
                _ if run == len => 2,
                _ if run.is_multiple_of(3) => 3,
                _ if run.trailing_zeros() % 2 == 1 => 2,
                _ => 4,
            };
            let span = run / radix;
            let mut twiddles = Vec::new();
            for place in 0..span {
                for branch in 1..radix {
                    let (sin, cos) = libm::sincos(-TAU * (place * branch) as f64 / run as f64);
                    twiddles.push(Complex { re: (cos as f32).into(), im: (sin as f32).into() });
                }
            }
            passes.push(Pass { radix, span, twiddles });
            run = span;
        }
        Self { passes }
    }

    /// The frequency, in turns over the whole length, that [`Self::forward`] leaves at `index`.
    pub fn frequency(&self, index: usize) -> usize {
        let digit = |pass: &Pass| index / pass.span % pass.radix;
        self.passes.iter().rev().fold(0, |higher, pass| higher * pass.radix + digit(pass))
    }

    pub fn forward(&self, line: &mut [Complex]) {
        self.passes.iter().for_each(|pass| pass.run::<false>(line));
    }

    /// [`Self::forward`] of a line whose second half counts as 0, which spares most of a pass.
    #[inline(never)]
    pub fn forward_padded(&self, line: &mut [Complex]) {
        let (first, second) = line.split_at_mut(line.len() / 2);
        for ((&value, padding), &twiddle) in first.iter().zip(second).zip(&self.passes[0].twiddles)
        {
            *padding = value * twiddle;
        }
        self.passes[1..].iter().for_each(|pass| pass.run::<false>(line));
    }

    /// Undoes [`Self::forward`] in the first half of the line, but for a factor of the length.
    #[inline(never)]
    pub fn inverse_cropped(&self, line: &mut [Complex]) {
        self.passes[1..].iter().rev().for_each(|pass| pass.run::<true>(line));
        let (first, second) = line.split_at_mut(line.len() / 2);
        for ((value, &other), &twiddle) in
            first.iter_mut().zip(&*second).zip(&self.passes[0].twiddles)
        {
            *value = *value + (other.swapped_if(true) * twiddle).swapped_if(true);
        }
    }
}

impl Pass {
    #[inline(never)]
    fn run<const INVERSE: bool>(&self, line: &mut [Complex]) {
        match (self.radix, self.span) {
            (4, 1) => {
                for run in line.as_chunks_mut::<4>().0 {
                    butterfly::<4, INVERSE>(run.each_mut(), &[]);
                }
            }
            (4, _) => self.split::<4, INVERSE>(line),
            (3, _) => self.split::<3, INVERSE>(line),
            _ => self.split::<2, INVERSE>(line),
        }
    }

    #[inline(always)]
    fn split<const RADIX: usize, const INVERSE: bool>(&self, line: &mut [Complex]) {
        let span = self.span;
        for mut run in line.chunks_exact_mut(RADIX * span) {
            let mut branches: [&mut [Complex]; RADIX] = std::array::from_fn(|_| {
                let branch;
                (branch, run) = std::mem::take(&mut run).split_at_mut(span);
                branch
            });
            for (place, twiddles) in (0..span).zip(self.twiddles.chunks_exact(RADIX - 1)) {
                let values = branches.each_mut().map(|branch| &mut branch[place]);
                butterfly::<RADIX, INVERSE>(values, twiddles);
            }
        }
    }
}

/// A transform of `RADIX` values, with the twiddles after it, or before it in the inverse.
#[inline(always)]
fn butterfly<const RADIX: usize, const INVERSE: bool>(
    values: [&mut Complex; RADIX],
    twiddles: &[Complex],
) {
    let twiddle = |v: &mut [Complex; 4]| {
        for (value, &factor) in v[1..].iter_mut().zip(twiddles) {
            *value = *value * factor;
        }
    };
    let mut v = [Complex::default(); 4];
    for branch in 0..RADIX {
        v[branch] = values[branch].swapped_if(INVERSE);
    }
    if INVERSE {
        twiddle(&mut v);
    }
    match RADIX {
        2 => (v[0], v[1]) = (v[0] + v[1], v[0] - v[1]),
        3 => {
            let (sum, across) = (v[1] + v[2], (v[1] - v[2]).scaled(0.866_025_4.into()));
            (v[1], v[2]) = (v[0] - sum.scaled(f32x4::HALF)).quarter_turns(across);
            v[0] = v[0] + sum;
        }
        _ => {
            let (even, odd) = (v[0] + v[2], v[1] + v[3]);
            (v[1], v[3]) = (v[0] - v[2]).quarter_turns(v[1] - v[3]);
            (v[0], v[2]) = (even + odd, even - odd);
        }
    }
    if !INVERSE {
        twiddle(&mut v);
    }
    for branch in 0..RADIX {
        *values[branch] = v[branch].swapped_if(INVERSE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transform_is_the_plain_fourier_sum_and_the_inverse_undoes_it() {
        for len in (2..=216).step_by(2).filter(|&len| Fft::supports(len)) {
            let signal = |n: usize| ((n * n % 7) as f64 - 3.0, (n % 5) as f64 - 2.0);
            let splat =
                |(re, im): (f64, f64)| Complex { re: (re as f32).into(), im: (im as f32).into() };
            let apart =
                |a: Complex, b: Complex| ((a - b).re.abs() + (a - b).im.abs()).to_array()[3];
            let fft = Fft::new(len);
            let mut line: Vec<_> = (0..len).map(|n| splat(signal(n))).collect();
            fft.forward(&mut line);
            for (index, &value) in line.iter().enumerate() {
                let sum = (0..len).fold((0.0, 0.0), |(re, im), n| {
                    let turns = (n * fft.frequency(index)) as f64 / len as f64;
                    let ((sin, cos), (a, b)) = (libm::sincos(-TAU * turns), signal(n));
                    (re + a * cos - b * sin, im + a * sin + b * cos)
                });
                assert!(apart(value, splat(sum)) < 1e-3, "length {len}, index {index}");
            }
            let mut padded: Vec<_> = (0..len).map(|n| splat(signal(n))).collect();
            fft.forward_padded(&mut padded);
            for mut line in [line, padded] {
                fft.inverse_cropped(&mut line);
                for (n, value) in line[..len / 2].iter().enumerate() {
                    let value = value.scaled((1.0 / len as f32).into());
                    assert!(apart(value, splat(signal(n))) < 1e-5);
                }
            }
        }
    }
}
