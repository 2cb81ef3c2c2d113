#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use starwheel_fuzz::{exercise, keep_if_quick, mutate, seeds};

fuzz_target!(init: seeds::plant("snapshot", seeds::snapshots()), |bytes: &[u8]| -> Corpus {
    keep_if_quick(|| drop(exercise::snapshot(bytes)))
});
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::snapshot(data, size, max_size, seed)
});
