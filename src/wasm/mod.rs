//! The classes `Simulation` and `Renderer`, as JavaScript sees them.
//!
//! WebAssembly would coerce any argument to a number, so methods take a `JsValue` and check its
//! type. Descriptions and small results cross as JSON, and buffers as typed arrays. The doc
//! comments here become those of the TypeScript declarations.

mod arguments;
mod arrays;
mod bodies;
mod buffers;
mod canvas;
mod fields;
mod files;
mod forces;
mod galaxies;
mod joints;
mod orbits;
mod plain_data;
mod presets;
mod queries;
mod renderer;
mod reports;
mod simulation;
mod updates;

use crate::error::Error;
use wasm_bindgen::prelude::*;

/// The types of scenes, which `./build.sh schema` generates.
#[wasm_bindgen(typescript_custom_section)]
const SCENE_TYPES: &str = include_str!("scene.d.ts");

/// The types of other arguments, and of results.
#[wasm_bindgen(typescript_custom_section)]
const CALL_TYPES: &str = include_str!("calls.d.ts");

/// The result of a call from JavaScript, which throws the error.
type Outcome<T = JsValue> = Result<T, JsValue>;

/// An `Error` with the name "StarwheelError" and a `code`.
fn coded(code: &str, message: &str) -> JsValue {
    let error = js_sys::Error::new(message);
    error.set_name("StarwheelError");
    // A new error is an ordinary object, so this cannot fail.
    let _ = js_sys::Reflect::set(&error, &"code".into(), &code.into());
    error.into()
}

/// The error for a call on a `what` that is gone.
#[cold]
fn disposed(what: &str) -> JsValue {
    coded("disposed", &format!("this {what} was disposed of; make a new one"))
}

impl From<Error> for JsValue {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        coded(error.code().as_str(), &error.to_string())
    }
}

/// Makes a panic throw its message, where it would otherwise be a bare trap.
#[wasm_bindgen(start, skip_typescript)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = format!("this is a bug in Starwheel; please report it: {panic}");
        wasm_bindgen::throw_val(coded("internal", &message))
    }));
}
