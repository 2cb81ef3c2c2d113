//! What the fuzz targets share.

pub mod exercise;
pub mod mutate;
pub mod seeds;

use libfuzzer_sys::Corpus;
use std::time::{Duration, Instant};

/// Runs an input, and breeds from it only if it was quick. One that takes the adaptive integrator
/// to its limit is sound, but its offspring would use up the whole run.
pub fn keep_if_quick(run: impl FnOnce()) -> Corpus {
    let began = Instant::now();
    run();
    if began.elapsed() < Duration::from_millis(150) { Corpus::Keep } else { Corpus::Reject }
}
