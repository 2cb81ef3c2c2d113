//! `starwheel render`: steps a scene, and draws a picture or a film of it.

use crate::TICK;
use crate::failure::{Failure, Outcome, refuse, warn};
use crate::frames::{Film, Format, MOST_GIF_FPS};
use crate::lettering::lettered;
use crate::output::Output;
use crate::progress::Progress;
use crate::source::{Source, step_count};
use clap::value_parser;
use starwheel::limits::MAX_STEPS;
use starwheel::render::{Renderer, Screen};
use starwheel::{AnySimulation, View, with_simulation};
use std::path::PathBuf;

/// The run is shown to the renderer at most this often before a picture, for its trails.
const MOST_SAMPLES: u32 = 100_000;

#[derive(clap::Args)]
pub struct Render {
    /// The number of steps to take first
    #[arg(long, value_name = "N", value_parser = step_count, allow_hyphen_values = true, default_value = "0")]
    steps: u32,
    /// A .png, .gif or .y4m file, which is replaced only once it is complete. "-" is stdout: a PNG, or Y4M for several frames
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The picture's width
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..), default_value_t = 1200)]
    width: u32,
    /// The picture's height
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..), default_value_t = 900)]
    height: u32,
    /// Keys that override the scene's view, such as '{"background": "white"}'
    #[arg(long, value_name = "JSON")]
    view: Option<String>,
    /// The number of frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), default_value_t = 1, help_heading = "Film")]
    frames: u32,
    /// Steps from one frame to the next [default: as many as play the scene at its own pace]
    #[arg(long, value_name = "STEPS", value_parser = step_count, allow_hyphen_values = true, help_heading = "Film")]
    every: Option<u32>,
    /// Frames a second [default: 20]
    #[arg(long, value_parser = frame_rate, allow_hyphen_values = true, help_heading = "Film")]
    fps: Option<f64>,
    #[command(flatten)]
    source: Source,
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    let fps = text.parse().ok().filter(|fps| (0.1..=240.0).contains(fps));
    fps.ok_or("it must be a number from 0.1 to 240")
}

impl Render {
    pub fn execute(&self) -> Outcome {
        let (format, fps) = (self.format()?, self.fps.unwrap_or(20.0));
        if self.frames == 1 && (self.every.is_some() || self.fps.is_some()) {
            return refuse("--every and --fps are for films; add --frames N");
        }
        if format == Format::Gif && fps > MOST_GIF_FPS {
            return refuse("a GIF plays at most 50 frames a second; lower --fps, or write a .png");
        }
        let mut renderer = Renderer::new();
        let view = View::from_json(self.view.as_deref().unwrap_or("{}"));
        view.and_then(|view| renderer.set_view(view))
            .map_err(|error| Failure::Message(format!("--view: {error}")))?;
        let mut simulation = self.source.open()?;
        let every = self.every.unwrap_or_else(|| steps_per_frame(&simulation, &renderer, fps));
        if every == 0 {
            return refuse("--every must be 1 or more");
        }
        let total = u64::from(self.steps) + u64::from(every) * u64::from(self.frames - 1);
        if total > MAX_STEPS.into() {
            return refuse(format!("that is {total} steps in all, and the limit is {MAX_STEPS}"));
        }
        let mut output = Output::open(Some(&self.out))?;
        output.refuse_terminal("a picture")?;

        let mut progress = Progress::new(total as u32)?;
        let mut draw_after = |steps: u32| -> Outcome<_> {
            let stride = steps.div_ceil(MOST_SAMPLES).max(1);
            for taken in (0..steps).step_by(stride as usize) {
                renderer.track_any(&simulation)?;
                progress.step(&mut simulation, stride.min(steps - taken))?;
            }
            let picture = renderer.draw_any(&simulation, Screen::new(self.width, self.height))?;
            Ok((picture.width, picture.height, lettered(&picture)?))
        };
        let (width, height, mut first) = draw_after(self.steps)?;
        let film = Film { format, width, height, frames: self.frames, fps };
        let draw =
            |index| Ok(if index == 0 { std::mem::take(&mut first) } else { draw_after(every)?.2 });
        output.stream(|out| film.encode(out, draw))?;
        drop(progress);
        if (width, height) != (self.width, self.height) {
            warn(&format!("a picture has at most 16 million pixels, so it is {width} × {height}"));
        }
        output.finish()
    }

    fn format(&self) -> Outcome<Format> {
        let extension = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("") if self.frames > 1 => Ok(Format::Y4m),
            Some("" | "png") => Ok(Format::Png),
            Some("gif") => Ok(Format::Gif),
            Some("y4m") => Ok(Format::Y4m),
            _ => refuse(format!(
                "give {} the extension .png, .gif or .y4m; for other films, pipe `--out -` to ffmpeg",
                self.out.display()
            )),
        }
    }
}

/// The steps between frames that come nearest to the scene's own pace.
fn steps_per_frame(simulation: &AnySimulation, renderer: &Renderer, fps: f64) -> u32 {
    let (dt, own_scale) = with_simulation!(simulation, sim => (sim.dt(), sim.view().time_scale));
    let time_scale = renderer.view().time_scale.or(own_scale).unwrap_or(dt / TICK);
    (time_scale / (dt * fps)).round().max(1.0) as u32
}
