//! Convolution of the density with a kernel in open space, by an FFT padded to twice the mesh.
//!
//! The kernel is complex, so one convolution gives both components of the field. Rows that are all
//! padding are never transformed, on the way in or out.

use super::fft::{Complex, Fft};
use crate::error::{Result, resize};
use crate::math::lanes::interleave;
use crate::parallel;
use bytemuck::cast;
use glam::DVec2;
use std::f64::consts::PI;
use wide::f32x4;

/// The most bands of rows that threads share a mesh in, and the fewest nodes in a band.
const MAX_BANDS: usize = 8;
const BAND_NODES: usize = 2048;

/// A kernel's spectrum, for a mesh of one shape.
pub(super) struct Convolution {
    width: usize,
    height: usize,
    along_x: Fft,
    along_y: Fft,
    /// A column of every y frequency for each four x frequencies.
    spectrum: Vec<Complex>,
}

/// The space that a convolution works in.
#[derive(Default)]
pub(super) struct Scratch {
    /// A line for each band.
    lines: Vec<Complex>,
    /// For each band, and within it for each four x frequencies, a value for each of its rows.
    bands: Vec<Complex>,
}

/// The rows in each band of a mesh but the last, a multiple of 4.
pub(super) fn band_rows([width, height]: [usize; 2]) -> usize {
    let bands = if width * height < 4 * BAND_NODES { 1 } else { width * height / BAND_NODES };
    height.div_ceil(1 << bands.min(MAX_BANDS).ilog2()).next_multiple_of(4)
}

impl Convolution {
    /// `kernel(d)` is what a unit source at offset `d`, in cells, adds to a node. Its first
    /// component must be odd in `d.x`, and its second even. The nodes are those of a `level` of a
    /// mesh, whose blur the spectrum undoes.
    pub fn new(
        [width, height]: [usize; 2],
        level: usize,
        kernel: &dyn Fn(DVec2) -> DVec2,
    ) -> Result<Self> {
        let (along_x, along_y) = (Fft::new(2 * width), Fft::new(2 * height));
        let mut spectrum = Vec::new();
        resize(&mut spectrum, width * height, Complex::default())?;
        let mut line = vec![Complex::default(); 2 * width];
        // The middle index stands for both ends. No pair is that far apart, and 0 keeps an odd kernel
        // odd, so that a body does not pull itself.
        let offset = |index: usize| {
            if index < height { -(index as f64) } else { (2 * height - index) as f64 }
        };
        for y in (0..2 * height).step_by(4) {
            line[width] = Complex::default();
            for x in 0..width {
                let (mut re, mut im) = ([0.0; 4], [0.0; 4]);
                for lane in (0..4).filter(|lane| y + lane != height) {
                    let d = DVec2::new(-(x as f64), offset(y + lane));
                    [re[lane], im[lane]] = kernel(d).as_vec2().to_array();
                }
                let (re, im) = (f32x4::new(re), f32x4::new(im));
                line[if x == 0 { 0 } else { 2 * width - x }] = Complex { re: -re, im };
                line[x] = Complex { re, im };
            }
            along_x.forward(&mut line);
            store_rows(&line, &mut spectrum, 2 * height, y);
        }
        let (gains_x, gains_y) = (
            influence_function(&along_x, 2 * width, level),
            influence_function(&along_y, 2 * height, level),
        );
        let columns = spectrum.chunks_exact_mut(2 * height);
        for (column, &gain_x) in columns.zip(gains_x.as_chunks::<4>().0) {
            along_y.forward(column);
            for (value, &gain_y) in column.iter_mut().zip(&gains_y) {
                *value = value.scaled(f32x4::new(gain_x) * gain_y);
            }
        }
        Ok(Self { width, height, along_x, along_y, spectrum })
    }

    /// Writes the kernel's two components at every node. Both slices run row by row.
    #[inline(never)]
    pub fn apply(
        &self,
        density: &[f32],
        Scratch { lines, bands }: &mut Scratch,
        out: &mut [[f32; 2]],
    ) -> Result<()> {
        let Self { width, height, .. } = *self;
        let (rows, line_len) = (band_rows([width, height]), 2 * width.max(height));
        let (count, band_len) = (height.div_ceil(rows), rows * width / 2);
        // Meshes of several sizes take turns here, so the buffers never shrink.
        for (buffer, len) in [(&mut *lines, count * line_len), (&mut *bands, width * height / 2)] {
            resize(buffer, len.max(buffer.len()), Complex::default())?;
        }
        let bands = &mut bands[..width * height / 2];

        let parts = bands.chunks_mut(band_len).zip(lines.chunks_mut(line_len));
        parallel::for_each(parts.zip(density.chunks(rows * width)), |((band, line), density)| {
            self.transform_rows(density, &mut line[..2 * width], band);
        });

        // Each part takes a run of columns, and so a piece of every band.
        let (columns, mut all) = ((width / 2).div_ceil(count), bands.chunks_mut(band_len));
        let mut pieces: [_; MAX_BANDS] = std::array::from_fn(|_| {
            all.next().map(|band| band.chunks_mut(columns * (band.len() / (width / 2))))
        });
        let parts = self.spectrum.chunks(columns * 2 * height).zip(lines.chunks_mut(line_len));
        let parts = parts.map(|part| {
            (part, pieces.each_mut().map(|band| band.as_mut().and_then(Iterator::next)))
        });
        parallel::for_each(parts, |((spectrum, line), mut pieces)| {
            self.convolve_columns(spectrum, &mut line[..2 * height], rows, &mut pieces);
        });

        let parts = bands.chunks(band_len).zip(lines.chunks_mut(line_len));
        parallel::for_each(parts.zip(out.chunks_mut(rows * width)), |((band, line), out)| {
            self.restore_rows(band, &mut line[..2 * width], out);
        });
        Ok(())
    }

    /// Transforms a band's rows along x, four at a time.
    #[inline(never)]
    fn transform_rows(&self, density: &[f32], line: &mut [Complex], band: &mut [Complex]) {
        let (quarter, rows) = (self.width / 4, density.len() / self.width);
        for (group, nodes) in density.as_chunks::<4>().0.chunks_exact(self.width).enumerate() {
            for (x, block) in line.as_chunks_mut::<4>().0[..quarter].iter_mut().enumerate() {
                let row = |y: usize| f32x4::new(nodes[y * quarter + x]);
                let columns = f32x4::transpose([row(0), row(1), row(2), row(3)]);
                for (value, re) in block.iter_mut().zip(columns) {
                    *value = Complex { re, im: f32x4::ZERO };
                }
            }
            self.along_x.forward_padded(line);
            store_rows(line, band, rows, 4 * group);
        }
    }

    /// Convolves some columns along y. Each of `pieces` has their values in one band of `rows`.
    #[inline(never)]
    fn convolve_columns(
        &self,
        spectrum: &[Complex],
        line: &mut [Complex],
        rows: usize,
        pieces: &mut [Option<&mut [Complex]>],
    ) {
        for (column, spectrum) in spectrum.chunks_exact(line.len()).enumerate() {
            for (own, piece) in line[..self.height].chunks_mut(rows).zip(pieces.iter().flatten()) {
                own.copy_from_slice(&piece[column * own.len()..][..own.len()]);
            }
            self.along_y.forward_padded(line);
            line.iter_mut().zip(spectrum).for_each(|(value, &factor)| *value = *value * factor);
            self.along_y.inverse_cropped(line);
            for (own, piece) in line[..self.height].chunks(rows).zip(pieces.iter_mut().flatten()) {
                piece[column * own.len()..][..own.len()].copy_from_slice(own);
            }
        }
    }

    /// Transforms a band's rows back, four at a time.
    #[inline(never)]
    fn restore_rows(&self, band: &[Complex], line: &mut [Complex], out: &mut [[f32; 2]]) {
        let (quarter, rows) = (self.width / 4, out.len() / self.width);
        for (group, nodes) in out.as_chunks_mut::<4>().0.chunks_exact_mut(self.width).enumerate() {
            for (block, column) in
                line.as_chunks_mut::<4>().0.iter_mut().zip(band.chunks_exact(rows))
            {
                *block = transposed(&column.as_chunks().0[group]);
            }
            self.along_x.inverse_cropped(line);
            for (x, block) in line.as_chunks::<4>().0[..quarter].iter().enumerate() {
                for (y, value) in transposed(block).iter().enumerate() {
                    nodes[y * quarter + x] = cast(interleave(value.re, value.im));
                }
            }
        }
    }
}

/// Files the transforms of the rows `y..y + 4` under their frequencies.
fn store_rows(line: &[Complex], columns: &mut [Complex], column_len: usize, y: usize) {
    for (block, column) in line.as_chunks::<4>().0.iter().zip(columns.chunks_exact_mut(column_len))
    {
        column.as_chunks_mut().0[y / 4] = transposed(block);
    }
}

#[inline(always)]
fn transposed([a, b, c, d]: &[Complex; 4]) -> [Complex; 4] {
    let (re, im) =
        (f32x4::transpose([a.re, b.re, c.re, d.re]), f32x4::transpose([a.im, b.im, c.im, d.im]));
    let value = |index: usize| Complex { re: re[index], im: im[index] };
    [value(0), value(1), value(2), value(3)]
}

/// The factor for each frequency that best undoes, in the mean square, the blur of the way from the
/// bodies to a level and back (Hockney and Eastwood's optimal influence function), over the length.
fn influence_function(fft: &Fft, len: usize, level: usize) -> Vec<f32> {
    let square = |x: f64| x * x;
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { libm::sincos(x).0 / x };
    // The transform of a body's cloud: cloud in cell, and then each restriction.
    let cloud = |x: f64| square(square(sinc(x)) / sinc(x / f64::from(1 << level)));
    let gain = |index: usize| {
        let frequency = fft.frequency(index);
        let x = PI * frequency.min(len - frequency) as f64 / len as f64;
        // The sum over all aliases, or where they fall quickly, over the first.
        let aliases = match level {
            0 => 1.0 - square(x * sinc(x)) * (2.0 / 3.0),
            _ => square(cloud(x)) + square(cloud(PI - x)),
        };
        (square(cloud(x) / aliases) / len as f64) as f32
    };
    (0..len).map(gain).collect()
}
