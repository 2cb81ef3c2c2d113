//! Convolution of the density with a kernel in open space, by an FFT padded to twice the mesh.
//!
//! The kernel is complex, so one convolution gives both components of the field. Columns that are
//! all padding are never transformed, on the way in or out.

use super::fft::{Complex, Fft};
use crate::error::{Result, resize};
use crate::math::lanes::interleave;
use bytemuck::cast;
use glam::DVec2;
use std::f64::consts::PI;
use wide::f32x4;

/// A kernel's spectrum, for a mesh of one shape.
pub(super) struct Convolution {
    width: usize,
    height: usize,
    along_x: Fft,
    along_y: Fft,
    /// A row of every x frequency for each four y frequencies.
    spectrum: Vec<Complex>,
}

/// The space that a convolution works in.
#[derive(Default)]
pub(super) struct Scratch {
    line: Vec<Complex>,
    /// A row of `width` values for each four y frequencies.
    rows: Vec<Complex>,
}

impl Convolution {
    /// `kernel(d)` is what a unit source at offset `d`, in cells, adds to a node. Its first
    /// component must be even in `d.y`, and its second odd.
    pub fn new([width, height]: [usize; 2], kernel: &dyn Fn(DVec2) -> DVec2) -> Result<Self> {
        let (along_x, along_y) = (Fft::new(2 * width), Fft::new(2 * height));
        let mut spectrum = Vec::new();
        resize(&mut spectrum, width * height, Complex::default())?;
        let mut line = vec![Complex::default(); 2 * height];
        // The middle index stands for both ends. No pair is that far apart, and 0 keeps an odd kernel
        // odd, so that a body does not pull itself.
        let offset =
            |index: usize| if index < width { -(index as f64) } else { (2 * width - index) as f64 };
        for x in (0..2 * width).step_by(4) {
            line[height] = Complex::default();
            for y in 0..height {
                let (mut re, mut im) = ([0.0; 4], [0.0; 4]);
                for lane in (0..4).filter(|lane| x + lane != width) {
                    let d = DVec2::new(offset(x + lane), -(y as f64));
                    [re[lane], im[lane]] = kernel(d).as_vec2().to_array();
                }
                let (re, im) = (f32x4::new(re), f32x4::new(im));
                line[(2 * height - y) % (2 * height)] = Complex { re, im: -im };
                line[y] = Complex { re, im };
            }
            along_y.forward(&mut line);
            store_columns(&line, &mut spectrum, 2 * width, x);
        }
        let (gains_x, gains_y) =
            (influence_function(&along_x, 2 * width), influence_function(&along_y, 2 * height));
        for (row, &gain_y) in spectrum.chunks_exact_mut(2 * width).zip(gains_y.as_chunks::<4>().0) {
            along_x.forward(row);
            for (value, &gain_x) in row.iter_mut().zip(&gains_x) {
                *value = value.scaled(f32x4::new(gain_y) * gain_x);
            }
        }
        Ok(Self { width, height, along_x, along_y, spectrum })
    }

    /// Writes the kernel's two components at every node. Both slices run row by row.
    #[inline(never)]
    pub fn apply(
        &self,
        density: &[f32],
        scratch: &mut Scratch,
        out: &mut [[f32; 2]],
    ) -> Result<()> {
        let Self { width, height, .. } = *self;
        resize(&mut scratch.line, 2 * width.max(height), Complex::default())?;
        resize(&mut scratch.rows, width * height / 2, Complex::default())?;

        let line = &mut scratch.line[..2 * height];
        for x in (0..width).step_by(4) {
            let nodes = density.as_chunks::<4>().0[x / 4..].iter().step_by(width / 4);
            for (value, &nodes) in line.iter_mut().zip(nodes) {
                *value = Complex { re: nodes.into(), im: f32x4::ZERO };
            }
            line[height..].fill(Complex::default());
            self.along_y.forward(line);
            store_columns(line, &mut scratch.rows, width, x);
        }

        let line = &mut scratch.line[..2 * width];
        let spectra = self.spectrum.chunks_exact(2 * width);
        for (row, spectrum) in scratch.rows.chunks_exact_mut(width).zip(spectra) {
            line[..width].copy_from_slice(row);
            line[width..].fill(Complex::default());
            self.along_x.forward(line);
            line.iter_mut().zip(spectrum).for_each(|(value, &factor)| *value = *value * factor);
            self.along_x.inverse(line);
            row.copy_from_slice(&line[..width]);
        }

        let line = &mut scratch.line[..2 * height];
        for x in (0..width).step_by(4) {
            let rows = scratch.rows.chunks_exact(width);
            for (block, row) in line.as_chunks_mut::<4>().0.iter_mut().zip(rows) {
                *block = transposed(&row.as_chunks().0[x / 4]);
            }
            self.along_y.inverse(line);
            let nodes = out.as_chunks_mut::<4>().0[x / 4..].iter_mut().step_by(width / 4);
            for (nodes, value) in nodes.zip(&*line) {
                *nodes = cast(interleave(value.re, value.im));
            }
        }
        Ok(())
    }
}

/// Files the transforms of the columns `x..x + 4` under their frequencies.
fn store_columns(line: &[Complex], rows: &mut [Complex], row_len: usize, x: usize) {
    for (block, row) in line.as_chunks::<4>().0.iter().zip(rows.chunks_exact_mut(row_len)) {
        row.as_chunks_mut().0[x / 4] = transposed(block);
    }
}

#[inline(always)]
fn transposed([a, b, c, d]: &[Complex; 4]) -> [Complex; 4] {
    let (re, im) =
        (f32x4::transpose([a.re, b.re, c.re, d.re]), f32x4::transpose([a.im, b.im, c.im, d.im]));
    let value = |index: usize| Complex { re: re[index], im: im[index] };
    [value(0), value(1), value(2), value(3)]
}

/// The factor for each frequency that best undoes, in the mean square, the blur of a cloud-in-cell
/// deposit and gather (Hockney and Eastwood's optimal influence function), over the length.
fn influence_function(fft: &Fft, len: usize) -> Vec<f32> {
    let gain = |index: usize| {
        let frequency = fft.frequency(index);
        let half_angle = PI * frequency.min(len - frequency) as f64 / len as f64;
        let sin = libm::sincos(half_angle).0;
        let sinc = if frequency == 0 { 1.0 } else { sin / half_angle };
        let root = sinc * sinc / (1.0 - sin * sin * (2.0 / 3.0));
        (root * root / len as f64) as f32
    };
    (0..len).map(gain).collect()
}
