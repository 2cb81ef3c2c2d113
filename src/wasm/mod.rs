//! The bindings under the TypeScript library in `www/src`, which is their only caller.
//!
//! The library checks the types of arguments, and the engine their values. Descriptions and small
//! results cross as JSON text, and buffers as typed arrays.

mod arrays;
mod bodies;
mod engine;
mod fields;
mod files;
mod forces;
mod painter;
mod presets;
mod queries;
mod reports;

use crate::error::Error;
use wasm_bindgen::prelude::*;

/// A refusal is thrown as its code and its message, which the library makes into an error.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        format!("{} {error}", error.code().as_str()).into()
    }
}

/// Makes a panic throw its message, where it would otherwise be a bare trap.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
