//! Pictures to files: PNG, animated PNG, GIF, and the Y4M that ffmpeg reads.

use crate::failure::Outcome;
use starwheel::glam::Vec3;
use std::io::Write;

/// Browsers play a GIF whose frames last under two hundredths of a second at 10 frames a second.
pub const MOST_GIF_FPS: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
    Y4m,
}

/// What an encoder must know before the first frame.
#[derive(Clone, Copy)]
pub struct Film {
    pub format: Format,
    pub width: u32,
    pub height: u32,
    pub frames: u32,
    pub fps: f64,
}

impl Film {
    /// Writes the frames that `draw` gives, as RGBA, one after another.
    pub fn encode(self, out: impl Write, mut draw: impl FnMut(u32) -> Outcome<Vec<u8>>) -> Outcome {
        let frames = (0..self.frames).map(&mut draw);
        match self.format {
            Format::Png => self.png(out, frames),
            Format::Gif => self.gif(out, frames),
            Format::Y4m => self.y4m(out, frames),
        }
    }

    /// How many `ticks` of a second frame `index` lasts. The roundings cancel over several frames.
    fn duration(self, index: u32, ticks: u16) -> u16 {
        let end_of = |frames: u32| (f64::from(frames) * f64::from(ticks) / self.fps).round();
        (end_of(index + 1) - end_of(index)) as u16
    }

    fn png(self, out: impl Write, frames: impl Iterator<Item = Outcome<Vec<u8>>>) -> Outcome {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        if self.frames > 1 {
            encoder.set_animated(self.frames, 0)?;
        }
        let mut writer = encoder.write_header()?;
        for (index, rgba) in (0..).zip(frames) {
            if self.frames > 1 {
                writer.set_frame_delay(self.duration(index, 1000), 1000)?;
            }
            writer.write_image_data(&rgba?)?;
        }
        Ok(writer.finish()?)
    }

    fn gif(self, out: impl Write, frames: impl Iterator<Item = Outcome<Vec<u8>>>) -> Outcome {
        /// The palette is fitted to one pixel in this many.
        const SAMPLING: i32 = 10;
        // The limit on a picture's side is within 16 bits.
        let (width, height) = (self.width as u16, self.height as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        for (index, rgba) in (0..).zip(frames) {
            let mut rgba = rgba?;
            // A GIF's pixel is either clear or opaque.
            for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 128) {
                *pixel = [0; 4];
            }
            let mut frame = gif::Frame::from_rgba_speed(width, height, &mut rgba, SAMPLING);
            frame.delay = self.duration(index, 100);
            frame.dispose = gif::DisposalMethod::Background;
            encoder.write_frame(&frame)?;
        }
        Ok(encoder.into_inner().map(drop)?)
    }

    fn y4m(self, out: impl Write, frames: impl Iterator<Item = Outcome<Vec<u8>>>) -> Outcome {
        let rate = y4m::Ratio::new((1000.0 * self.fps).round() as usize, 1000);
        let (width, height) = (self.width as usize, self.height as usize);
        let mut encoder = (y4m::encode(width, height, rate))
            .with_colorspace(y4m::Colorspace::C420jpeg)
            .write_header(out)?;
        for rgba in frames {
            let [y, cb, cr] = y_cb_cr(rgba?.as_chunks().0, width, height);
            encoder.write_frame(&y4m::Frame::new([&y, &cb, &cr], None))?;
        }
        Ok(())
    }
}

/// The planes of ITU-R BT.601, with colour at half the resolution. Clear pixels are black.
fn y_cb_cr(pixels: &[[u8; 4]], width: usize, height: usize) -> [Vec<u8>; 3] {
    const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);
    let rgb = |x: usize, y: usize| {
        let pixel = pixels[y.min(height - 1) * width + x.min(width - 1)];
        let [red, green, blue, alpha] = pixel.map(|channel| f32::from(channel) / 255.0);
        Vec3::new(red, green, blue) * alpha
    };
    let mut planes = [const { Vec::new() }; 3];
    for y in 0..height {
        planes[0].extend((0..width).map(|x| (16.5 + 219.0 * rgb(x, y).dot(LUMA)) as u8));
    }
    for (x, y) in (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| (x, y))) {
        let mean = (rgb(x, y) + rgb(x + 1, y) + rgb(x, y + 1) + rgb(x + 1, y + 1)) / 4.0;
        let chroma = 128.5 + 112.0 * (mean - mean.dot(LUMA)) / (1.0 - LUMA);
        planes[1].push(chroma.z as u8);
        planes[2].push(chroma.x as u8);
    }
    planes
}
