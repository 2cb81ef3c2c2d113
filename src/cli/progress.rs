//! Steps a simulation under a progress bar.

use crate::failure::Outcome;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use starwheel::{AnySimulation, with_simulation};
use std::time::{Duration, Instant};

/// Work that ends sooner than this never shows a bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// Steps are taken in batches that last about this long.
const BATCH: Duration = Duration::from_millis(20);

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    /// When the work began, until the bar is shown.
    hidden_since: Option<Instant>,
    batch: u32,
}

impl Progress {
    pub fn new(steps: u32) -> Outcome<Self> {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} steps, {eta} left")?;
        let bar = ProgressBar::with_draw_target(Some(steps.into()), ProgressDrawTarget::hidden())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, hidden_since: Some(Instant::now()), batch: 1 })
    }

    /// Takes `steps` of the total.
    pub fn step(&mut self, simulation: &mut AnySimulation, mut steps: u32) -> Outcome {
        while steps > 0 {
            let (batch, began) = (self.batch.min(steps), Instant::now());
            with_simulation!(&mut *simulation, sim => sim.step_by(batch))?;
            steps -= batch;
            self.batch = if began.elapsed() < BATCH { 2 * batch } else { batch.div_ceil(2) };
            if self.hidden_since.take_if(|since| since.elapsed() > PATIENCE).is_some() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.inc(batch.into());
        }
        Ok(())
    }

    /// Runs `print` with the bar out of its way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}
