//! Tables, snapshots and saved scenes, natively and in WebAssembly.

#[path = "../fuzz/src/exercise.rs"]
mod exercise;
mod findings;
mod public_tables;
mod samples;
mod snapshots;
mod tables;

#[cfg(not(target_arch = "wasm32"))]
use core::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Requires an error of this `code`, whose message has all these `words`.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    result: starwheel::Result<T>,
    code: starwheel::ErrorCode,
    words: &[&str],
) {
    let error = result.expect_err(&format!("it should have been refused with {words:?}"));
    let message = error.to_string();
    assert!(
        error.code() == code && words.iter().all(|word| message.contains(word)),
        "{:?}: {message}",
        error.code()
    );
}
