//! Checks on the types of single arguments. The engine checks their values.

use crate::error::{Error, ErrorCode, Number, Result, quoted, unknown_word};
use crate::math::check;
use js_sys::{Array, JsString, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["Object", "prototype", "toString"], js_name = call)]
    fn class_tag(value: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Object, js_name = keys)]
    pub fn keys_of(object: &JsValue) -> Result<Array, JsValue>;
}

thread_local!(static OBJECT_TAG: JsValue = "[object Object]".into());

/// The built-in class of `value`, such as "Float64Array", whichever frame it comes from.
pub fn class_of(value: &JsValue) -> String {
    let tag = class_tag(value).ok().and_then(|tag| tag.as_string()).unwrap_or_default();
    tag.trim_start_matches("[object ").trim_end_matches(']').into()
}

/// Whether `value` is an object of no built-in class.
pub fn is_object(value: &JsValue) -> bool {
    class_tag(value).is_ok_and(|tag| OBJECT_TAG.with(|object| tag == *object))
}

/// The error for a `value` that is not what `rule` says.
#[cold]
pub fn refuse(rule: &str, value: &JsValue) -> Error {
    let class = class_of(value);
    let found = match class.as_str() {
        "Null" | "Undefined" => class.to_lowercase(),
        _ if value.is_string() => quoted(&start_of(value)),
        _ => match (value.as_f64(), value.as_bool()) {
            (Some(number), _) => Number(number).to_string(),
            (_, Some(flag)) => flag.to_string(),
            _ if class.starts_with(['A', 'E', 'I', 'O']) => format!("an {class}"),
            _ => format!("a {class}"),
        },
    };
    Error::invalid(format!("must be {rule}, got {found}"))
}

/// The error for an object whose getter or proxy threw.
#[cold]
pub fn unreadable(thrown: JsValue) -> Error {
    let message = Reflect::get(&thrown, &"message".into()).unwrap_or(thrown);
    let cause = if message.is_string() { start_of(&message) } else { class_of(&message) };
    Error::invalid(format!("must be plain data, but reading it threw: {cause}"))
}

/// The start of a string, which is all that a name or a message needs.
pub fn start_of(text: &JsValue) -> String {
    text.unchecked_ref::<JsString>().slice(0, 100).into()
}

pub fn number(name: &str, value: &JsValue) -> Result<f64> {
    value.as_f64().ok_or_else(|| refuse("a finite number", value).at(name))
}

pub fn finite(name: &str, value: &JsValue) -> Result<f64> {
    let number = number(name, value)?;
    check::finite(name, number).map(|()| number)
}

/// Like [`number`], with a default.
pub fn number_or(default: f64, name: &str, value: &JsValue) -> Result<f64> {
    if value.is_undefined() { Ok(default) } else { number(name, value) }
}

/// `number`, if it is whole and from 0 to `most`.
pub fn whole(number: f64, most: u32) -> Result<u32> {
    if f64::from(number as u32) == number && number as u32 <= most {
        return Ok(number as u32);
    }
    Err(refuse(&format!("a whole number from 0 to {most}"), &number.into()))
}

/// A whole number from 0 to `most`, with a default.
pub fn whole_or(default: u32, name: &str, value: &JsValue, most: u32) -> Result<u32> {
    whole(number_or(default.into(), name, value)?, most).map_err(|error| error.at(name))
}

pub fn flag(name: &str, value: &JsValue) -> Result<bool> {
    value.as_bool().ok_or_else(|| refuse("true or false", value).at(name))
}

/// A name from a list that the engine keeps.
pub fn word(name: &str, value: &JsValue) -> Result<String> {
    if value.is_string() { Ok(start_of(value)) } else { Err(refuse("text", value).at(name)) }
}

pub fn body_id(value: &JsValue) -> Result<u32> {
    id("body", ErrorCode::UnknownBody, value)
}

pub fn force_id(value: &JsValue) -> Result<u32> {
    id("force", ErrorCode::UnknownForce, value)
}

pub fn joint_id(value: &JsValue) -> Result<u32> {
    id("joint", ErrorCode::UnknownJoint, value)
}

fn id(kind: &str, unknown: ErrorCode, value: &JsValue) -> Result<u32> {
    let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0) else {
        return Err(refuse(&format!("the id of a {kind}, a whole number"), value).at("id"));
    };
    whole(number, u32::MAX).map_err(|_| {
        Error::new(unknown, format!(": no {kind} has id {}; ids count from 0", Number(number)))
    })
}

/// Refuses anything but an object with no keys but the `known` ones.
pub fn check_keys(name: &str, object: &JsValue, known: &[&str]) -> Result<()> {
    if !is_object(object) {
        return Err(refuse("an object", object).at(name));
    }
    let keys = keys_of(object).map_err(|thrown| unreadable(thrown).at(name))?;
    match keys.iter().map(|key| start_of(&key)).find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(unknown_word("key", &key, known).at(name)),
        None => Ok(()),
    }
}

/// The value of `key`, or undefined if there is none or `object` is no object.
pub fn member(object: &JsValue, key: &str) -> Result<JsValue> {
    if !object.is_object() {
        return Ok(JsValue::UNDEFINED);
    }
    Reflect::get(object, &key.into()).map_err(|thrown| unreadable(thrown).at(key))
}

/// The options of a call, which may be left out, in the order of `known`.
pub fn options<const N: usize>(object: &JsValue, known: [&str; N]) -> Result<[JsValue; N]> {
    if !object.is_undefined() {
        check_keys("options", object, &known)?;
    }
    let mut values = [JsValue::UNDEFINED; N];
    for (value, key) in values.iter_mut().zip(known) {
        *value = member(object, key)?;
    }
    Ok(values)
}
