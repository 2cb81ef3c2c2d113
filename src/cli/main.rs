//! The `starwheel` command. It uses only the library's public interface.

mod failure;
mod frames;
mod lettering;
mod output;
mod progress;
mod render;
mod run;
mod signals;
mod source;
mod watch;

use clap::Parser;
use failure::{Failure, Outcome, refuse};
use output::Output;
use std::process::ExitCode;

/// Seconds on screen for one step, unless the view gives a `timeScale`.
const TICK: f64 = 0.025;

const MAX_THREADS: i64 = 1024;

const EXAMPLES: &str = "Examples:
  starwheel watch galaxy
  starwheel run scene.json --steps 1000 --every 10 --out path.csv
  starwheel run planets.csv --steps 8766 --dt 3600 --gravity 6.674e-11
  starwheel render galaxy --steps 2000 --out galaxy.png
  starwheel render figure-eight --frames 126 --width 480 --height 240 --out eight.gif";

/// Galaxies, games and figures: watch, run or draw a physics scene.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The threads to use. The result is the same for any number [default: one for each core]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a scene live in the terminal
    Watch(watch::Watch),
    /// Step a scene, and write its bodies as CSV, a snapshot or a scene
    Run(run::Run),
    /// Step a scene, and draw it to a PNG, a GIF or a video stream
    Render(render::Render),
    /// List the built-in scenes
    Presets,
    /// Print the JSON Schema of scenes
    Schema,
}

fn main() -> ExitCode {
    execute(Arguments::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn execute(Arguments { command, threads }: Arguments) -> Outcome {
    // For rayon, 0 stands for its default. This thread is one of the pool's, so it never waits idle.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    if let Err(error) = pool.use_current_thread().build_global() {
        return refuse(format!("cannot start the threads: {error}; lower --threads"));
    }
    match command {
        Command::Watch(watch) => watch.execute(),
        Command::Run(run) => run.execute(),
        Command::Render(render) => render.execute(),
        Command::Presets => print(&list_presets()),
        Command::Schema => print(&starwheel::Scene::json_schema()),
    }
}

fn list_presets() -> String {
    starwheel::presets()
        .iter()
        .map(|preset| format!("{:<14}{}\n", preset.name, preset.about))
        .collect()
}

fn print(text: &str) -> Outcome {
    Output::open(None)?.write(text.as_bytes())
}
