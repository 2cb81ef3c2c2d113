//! Descriptions from JavaScript's objects, and results as objects. Both cross as JSON.

use super::Outcome;
use super::arguments::{is_object, keys_of, refuse, start_of, unreadable};
use super::arrays::{self, check_size, item, length_of, too_many};
use crate::error::{Error, Result};
use crate::limits::{MAX_BODIES, MAX_TEXT_BYTES};
use crate::math::check;
use crate::scene::json;
use js_sys::{Array, ArrayBuffer, JSON, JsString, Map};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// The deepest that arrays and objects may lie within each other.
const MAX_NESTING: usize = 32;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = Object, js_name = values)]
    fn values_of(object: &JsValue) -> Result<Array, JsValue>;

    #[wasm_bindgen(catch, js_namespace = JSON)]
    fn stringify(value: &JsValue, replacer: &JsValue) -> Result<JsValue, JsValue>;
}

/// A result as a new object.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> Outcome {
    JSON::parse(&json::to_text(value)?)
}

/// The description in an object, which is the default if it is left out. An error in its content
/// has the place of its key, without the argument's `name`.
pub fn description<T: DeserializeOwned>(name: &str, object: &JsValue) -> Result<T> {
    json::read(&if object.is_undefined() { "{}".into() } else { json_text(name, object)? })
}

/// An object as JSON. The engine judges the content; this refuses only what JSON cannot carry, or
/// would silently change, as it does NaN to null.
pub fn json_text(name: &str, object: &JsValue) -> Result<String> {
    let text = || {
        if !is_object(object) {
            return Err(refuse("an object", object));
        }
        let mut validation = Validation::default();
        check_size(validation.size_of(object, None)?, MAX_TEXT_BYTES)?;
        // A replacer makes `stringify` several times slower, so it is used only when needed.
        let text = match validation.has_typed_arrays {
            true => TYPED_TO_PLAIN.with(|replacer| stringify(object, replacer)),
            false => stringify(object, &JsValue::UNDEFINED),
        };
        let utf8 = arrays::text_file(&text.map_err(unreadable)?)?;
        Ok(String::from_utf8(utf8).unwrap_or_default())
    };
    text().map_err(|error| if error.place().is_empty() { error.at(name) } else { error })
}

/// The description under the key `name`, where the place of any error begins.
pub fn named_description<T: DeserializeOwned>(name: &str, object: &JsValue) -> Result<T> {
    json::read(&json_text(name, object)?).map_err(|error| error.at(name))
}

/// A scene given as an object, as JSON text, or as the bytes of a file.
pub fn scene_file(scene: &JsValue) -> Result<Vec<u8>> {
    match scene {
        _ if scene.is_undefined() => Ok("{}".into()),
        _ if scene.is_string() || (!is_object(scene) && arrays::is_bytes(scene)) => {
            arrays::text_file(scene).map_err(|error| error.at("the scene"))
        }
        _ => json_text("the scene", scene).map(String::into_bytes),
    }
}

thread_local! {
    static TYPED_TO_PLAIN: JsValue = Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(
        |_key, value| if ArrayBuffer::is_view(&value) { Array::from(&value).into() } else { value },
    )
    .into_js_value();
}

/// The arrays and objects that a value lies within, from the innermost.
struct Parents<'a> {
    container: &'a JsValue,
    depth: usize,
    outer: Option<&'a Parents<'a>>,
}

/// One pass over a value. It allocates nothing in the engine's memory, since that could end a view
/// from `positionsView()` that the value holds.
#[derive(Default)]
struct Validation {
    has_typed_arrays: bool,
    /// Large parts are measured once, or parts that share parts could take exponential time.
    sizes: Option<Map>,
}

impl Validation {
    /// The fewest bytes that `value` can take as JSON.
    fn size_of(&mut self, value: &JsValue, outer: Option<&Parents>) -> Result<f64> {
        if let Some(number) = value.as_f64() {
            return if number.is_finite() {
                Ok(1.0)
            } else {
                check::finite("", number).map(|()| 0.0)
            };
        }
        let length = length_of(value);
        if length.is_none() && !is_object(value) {
            return match value.dyn_ref::<JsString>() {
                Some(text) => Ok(text.length().into()),
                None if value.is_null() || value.as_bool().is_some() => Ok(4.0),
                None => Err(refuse("a number, text, an array or a plain object", value)),
            };
        }
        if let Some(size) = self.sizes.as_ref().and_then(|sizes| sizes.get(value).as_f64()) {
            return Ok(size);
        }
        if std::iter::successors(outer, |parents| parents.outer).any(|p| p.container == value) {
            return Err(Error::invalid("contains itself"));
        }
        let depth = outer.map_or(1, |parents| parents.depth + 1);
        if depth > MAX_NESTING {
            return Err(Error::limit(format!(
                "is nested more than {MAX_NESTING} deep; flatten it"
            )));
        }
        let parents = Parents { container: value, depth, outer };
        let size = match length {
            Some(length) => self.size_of_list(length, &parents)?,
            None => self.size_of_object(&parents)?,
        };
        if size > 256.0 {
            self.sizes.get_or_insert_with(Map::new).set(value, &size.into());
        }
        Ok(size)
    }

    fn size_of_list(&mut self, length: usize, parents: &Parents) -> Result<f64> {
        if length > MAX_BODIES {
            return Err(too_many(length));
        }
        self.has_typed_arrays |= !Array::is_array(parents.container);
        (0..length).try_fold(1.0, |size, index| {
            let item = self.size_of(&item(parents.container, index)?, Some(parents));
            Ok(size + 1.0 + item.map_err(|error| error.at_item("", index))?)
        })
    }

    fn size_of_object(&mut self, parents: &Parents) -> Result<f64> {
        let key = |index| keys_of(parents.container).map(|keys| start_of(&keys.get(index)));
        let mut size = 1.0;
        for (index, value) in (0..).zip(values_of(parents.container).map_err(unreadable)?) {
            if !value.is_undefined() {
                let member = self.size_of(&value, Some(parents));
                size += 4.0 + member.map_err(|error| error.at(&key(index).unwrap_or_default()))?;
            }
        }
        Ok(size)
    }
}
