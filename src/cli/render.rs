//! `starwheel render`: steps a scene and draws it to a PNG.

use crate::failure::{Outcome, refuse};
use crate::output::Output;
use crate::progress::Progress;
use crate::source::{Source, step_count};
use clap::value_parser;
use starwheel::render::{Picture, Renderer, Screen};
use std::path::PathBuf;

/// The run is shown to the renderer at most this often, for its trails.
const MOST_GLANCES: u32 = 100_000;

#[derive(clap::Args)]
pub struct Render {
    /// The number of steps to take first
    #[arg(long, value_name = "N", value_parser = step_count, allow_hyphen_values = true, default_value = "0")]
    steps: u32,
    /// The PNG file, or "-" for stdout. It is replaced only once it is complete
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The picture's width
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..), default_value_t = 1200)]
    width: u32,
    /// The picture's height
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..), default_value_t = 900)]
    height: u32,
    #[command(flatten)]
    source: Source,
}

impl Render {
    pub fn execute(&self) -> Outcome {
        let extension = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        if !extension.is_empty() && extension != "png" {
            return refuse(format!(
                "render writes PNG; give {} the extension .png",
                self.out.display()
            ));
        }
        let mut simulation = self.source.open()?;
        let mut output = Output::open(Some(&self.out))?;
        output.refuse_terminal("a PNG")?;

        let mut renderer = Renderer::new();
        let mut progress = Progress::new(self.steps)?;
        let stride = self.steps.div_ceil(MOST_GLANCES).max(1);
        for taken in (0..self.steps).step_by(stride as usize) {
            renderer.track_any(&simulation)?;
            progress.step(&mut simulation, stride.min(self.steps - taken))?;
        }
        drop(progress);

        let picture = renderer.draw_any(&simulation, Screen::new(self.width, self.height))?;
        if (picture.width, picture.height) != (self.width, self.height) {
            let (width, height) = (picture.width, picture.height);
            eprintln!(
                "starwheel: a picture has at most 16 million pixels, so it is {width} × {height}"
            );
        }
        output.write(&encode(&picture)?)?;
        output.finish()
    }
}

fn encode(picture: &Picture) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.rgba)?;
    writer.finish()?;
    Ok(bytes)
}
