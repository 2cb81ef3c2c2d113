//! `starwheel run`: steps a scene and writes its bodies.

use crate::failure::{Outcome, refuse};
use crate::output::Output;
use crate::progress::Progress;
use crate::source::{Source, kind_by_name, step_count};
use starwheel::scene::FileKind;
use starwheel::{AnySimulation, with_simulation};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Run {
    /// The number of steps to take
    #[arg(long, value_name = "N", value_parser = step_count, allow_hyphen_values = true, default_value = "0")]
    steps: u32,
    /// Write the start and every Nth step as well as the last (CSV only)
    #[arg(long, value_name = "N", value_parser = step_count, allow_hyphen_values = true)]
    every: Option<u32>,
    /// Write to this file instead of stdout. It is replaced only once it is complete
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to write [default: by the file's extension (.json, .snapshot), or else csv]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The columns time,id,x,y[,z],vx,vy[,vz],mass,radius,charge
    Csv,
    /// Everything, to continue from bit for bit
    Snapshot,
    /// A scene in JSON
    Scene,
}

impl Run {
    pub fn execute(&self) -> Outcome {
        let format = self.format.unwrap_or(match self.out.as_deref().and_then(kind_by_name) {
            Some(FileKind::Snapshot) => Format::Snapshot,
            Some(FileKind::Scene) => Format::Scene,
            _ => Format::Csv,
        });
        match self.every {
            Some(0) => return refuse("--every must be 1 or more"),
            Some(_) if format != Format::Csv => {
                return refuse("--every needs CSV; a snapshot or a scene holds one moment");
            }
            _ => {}
        }
        let mut simulation = self.source.open()?;
        let mut output = Output::open(self.out.as_deref())?;
        if format == Format::Snapshot {
            output.refuse_terminal("a snapshot")?;
        }
        if let Some(every) = self.every {
            self.write_history(&mut simulation, every, &mut output)?;
        } else {
            Progress::new(self.steps)?.step(&mut simulation, self.steps)?;
            output.write(&with_simulation!(&simulation, sim => match format {
                Format::Csv => (sim.csv_headings() + &sim.csv_rows()?).into_bytes(),
                Format::Snapshot => sim.snapshot()?,
                Format::Scene => (sim.to_json()? + "\n").into_bytes(),
            }))?;
        }
        output.finish()
    }

    fn write_history(
        &self,
        simulation: &mut AnySimulation,
        every: u32,
        output: &mut Output,
    ) -> Outcome {
        // Rows are held back a little, so that a small scene does not pay for a write a step.
        const HELD_BYTES: usize = 1 << 16;
        const HELD_TIME: Duration = Duration::from_millis(100);

        let mut progress = Progress::new(self.steps)?;
        let mut held = with_simulation!(&*simulation, sim => sim.csv_headings());
        let (mut left, mut due) = (self.steps, Instant::now());
        let stepped = loop {
            held += &with_simulation!(&*simulation, sim => sim.csv_rows())?;
            if held.len() >= HELD_BYTES || Instant::now() >= due {
                progress.aside(|| output.write(held.as_bytes()))?;
                held.clear();
                due = Instant::now() + HELD_TIME;
            }
            let steps = every.min(left);
            left -= steps;
            let stepped = progress.step(simulation, steps);
            if steps == 0 || stepped.is_err() {
                break stepped;
            }
        };
        drop(progress);
        // The rows before a step that failed show what led to it.
        output.write(held.as_bytes()).and(stepped)
    }
}
