//! What a command starts from: a preset, a scene, a table or a snapshot.

use crate::failure::{Failure, Outcome, refuse, warn};
use starwheel::forces::{Force, Gravity};
use starwheel::limits::{MAX_SNAPSHOT_BYTES, MAX_TEXT_BYTES};
use starwheel::scene::{FileKind, TableOptions, inspect_csv};
use starwheel::{AnySimulation, PresetOptions, Simulation, Vector, with_simulation};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Source {
    /// A preset's name, or a file: a scene (JSON), a table (CSV) or a snapshot. "-" reads stdin
    #[arg(value_name = "SOURCE")]
    path: PathBuf,
    /// The number of bodies in a preset
    #[arg(long, value_name = "N", value_parser = whole_number, allow_hyphen_values = true, help_heading = "Scene")]
    count: Option<u64>,
    /// The seed of a preset
    #[arg(long, value_name = "N", value_parser = whole_number, allow_hyphen_values = true, help_heading = "Scene")]
    seed: Option<u64>,
    /// The length of a step [default: the scene's; 0.025 for a table]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, help_heading = "Scene")]
    dt: Option<f64>,
    /// The constant of gravity, 6.674e-11 in SI units [default: the scene's; 1 for a table]
    #[arg(long, value_name = "G", allow_hyphen_values = true, help_heading = "Scene")]
    gravity: Option<f64>,
    /// The softening of gravity [default: the scene's; 0 for a table]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, help_heading = "Scene")]
    softening: Option<f64>,
    /// A table's columns in turn, such as mass,x,y,-,vx,vy; "-" skips one [default: its headings]
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true, help_heading = "Scene")]
    columns: Option<String>,
}

/// Reads a count as people write it: `1000000`, `1_000_000` or `1e6`.
fn whole_number(text: &str) -> Result<u64, String> {
    let number = text.replace('_', "").parse::<f64>().ok();
    let whole = number.filter(|number| *number >= 0.0 && number.fract() == 0.0);
    Ok(whole.ok_or("it must be a whole number, 0 or more")? as u64)
}

/// Reads a number of steps.
pub fn step_count(text: &str) -> Result<u32, String> {
    let most = starwheel::limits::MAX_STEPS;
    let steps = u32::try_from(whole_number(text)?).ok().filter(|&steps| steps <= most);
    steps.ok_or(format!("it must be at most {most}"))
}

impl Source {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn open(&self) -> Outcome<AnySimulation> {
        let preset =
            starwheel::presets().iter().find(|preset| self.path.as_os_str() == preset.name);
        let (mut simulation, is_table) = match preset {
            Some(preset) => (AnySimulation::preset(preset.name, &self.preset_options())?, false),
            None => self.open_file()?,
        };
        if self.columns.is_some() && !is_table {
            return refuse("--columns is for tables");
        }
        with_simulation!(&mut simulation, sim => self.adjust(sim, is_table))?;
        Ok(simulation)
    }

    fn preset_options(&self) -> PresetOptions {
        PresetOptions::new().count(self.count).seed(self.seed)
    }

    fn open_file(&self) -> Outcome<(AnySimulation, bool)> {
        let bytes = self.read().map_err(|error| self.unreadable(&error))?;
        if self.count.is_some() || self.seed.is_some() {
            return refuse("--count and --seed are for presets; a file has its own bodies");
        }
        let kind = match FileKind::of(&bytes) {
            // Anything unrecognised passes for a table, but a broken scene is better told as one.
            FileKind::Table => kind_by_name(&self.path).unwrap_or(FileKind::Table),
            kind => kind,
        };
        let opened = match kind {
            FileKind::Scene => AnySimulation::from_json_bytes(&bytes),
            FileKind::Table => self.open_table(&bytes),
            FileKind::Snapshot => AnySimulation::restore(&bytes),
        };
        match opened {
            Ok(simulation) => Ok((simulation, kind == FileKind::Table)),
            Err(error) => refuse(format!("{}: {error}", self.path.display())),
        }
    }

    /// Opens a table, and warns if it may not have been read as its author meant.
    fn open_table(&self, bytes: &[u8]) -> starwheel::Result<AnySimulation> {
        let names = |list: &str| list.split(',').map(|name| Some(name.trim().into())).collect();
        let options = TableOptions::new().columns(self.columns.as_deref().map(names));
        let simulation = AnySimulation::from_csv_with(bytes, &options)?;
        if let Some(warning) = inspect_csv(bytes, &options)?.warning {
            warn(&format!("{}: {warning}", self.path.display()));
        }
        Ok(simulation)
    }

    /// The bytes of the source, read no further than the limit for their kind.
    fn read(&self) -> io::Result<Vec<u8>> {
        let (mut input, size): (Box<dyn Read>, u64) = if self.path == Path::new("-") {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(&self.path)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        let mut bytes = Vec::new();
        input.by_ref().take(64).read_to_end(&mut bytes)?;
        let is_snapshot = FileKind::of(&bytes) == FileKind::Snapshot;
        let limit = if is_snapshot { MAX_SNAPSHOT_BYTES } else { MAX_TEXT_BYTES };
        if size <= limit as u64 {
            bytes.try_reserve_exact(size as usize)?;
            input.take(limit as u64).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > limit as u64 {
            return Err(io::Error::other(format!("it is past the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    }

    fn unreadable(&self, error: &io::Error) -> Failure {
        let name = self.path.to_string_lossy();
        let may_be_preset =
            error.kind() == io::ErrorKind::NotFound && !name.contains(['.', '/', '\\']);
        Failure::Message(match starwheel::Scene::preset(&name, &PresetOptions::new()) {
            Err(unknown) if may_be_preset => format!("no such file, and {unknown}"),
            _ => format!("cannot read {name}: {error}"),
        })
    }

    /// Applies the options. A table has no forces of its own, and gets gravity.
    fn adjust<V: Vector>(&self, sim: &mut Simulation<V>, is_table: bool) -> Outcome {
        let blame = |option: &str, error| Failure::Message(format!("{option}: {error}"));
        if let Some(dt) = self.dt {
            sim.set_dt(dt).map_err(|error| blame("--dt", error))?;
        }
        if !is_table && self.gravity.is_none() && self.softening.is_none() {
            return Ok(());
        }
        let present = sim.forces().find_map(|force| match force {
            Force::Gravity(gravity) => Some(gravity.clone()),
            _ => None,
        });
        if present.is_none() && self.gravity.is_none() && !is_table {
            return refuse("--softening needs gravity, which the scene lacks; add --gravity");
        }
        let mut gravity = present.unwrap_or_else(Gravity::new);
        gravity.constant = self.gravity.unwrap_or(gravity.constant);
        gravity.softening = self.softening.unwrap_or(gravity.softening);
        match gravity.id {
            Some(id) => sim.set_force(id, gravity),
            None => sim.add_force(gravity).map(drop),
        }
        .map_err(|error| blame("gravity", error))
    }
}

/// The kind of file that an extension stands for, other than a table.
pub fn kind_by_name(path: &Path) -> Option<FileKind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "json" => Some(FileKind::Scene),
        "snapshot" | "snap" | "starwheel" | "bin" => Some(FileKind::Snapshot),
        _ => None,
    }
}
