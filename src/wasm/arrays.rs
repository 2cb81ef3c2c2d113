//! Arrays, typed arrays and files, as arguments.
//!
//! wasm-bindgen would copy a slice argument by itself, but traps when there is no room for it.

use super::arguments::{body_id, check_keys, class_of, member, number, refuse, unreadable, whole};
use crate::bodies::BodyId;
use crate::error::{Error, Result, reserve, resize};
use crate::limits::{MAX_BODIES, MAX_TEXT_BYTES};
use crate::math::Vector;
use js_sys::{Array, ArrayBuffer, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// An array, a typed array, a `DataView` or an `ArrayBuffer`. Each has some of these members.
    pub type List;

    #[wasm_bindgen(method, getter)]
    fn length(this: &List) -> Option<f64>;

    #[wasm_bindgen(method, getter, js_name = byteLength)]
    fn byte_length(this: &List) -> f64;

    #[wasm_bindgen(method, getter, js_name = byteOffset)]
    fn byte_offset(this: &List) -> u32;

    #[wasm_bindgen(method, getter)]
    fn buffer(this: &List) -> JsValue;

    #[wasm_bindgen(method)]
    fn subarray(this: &List, start: usize, end: usize) -> List;

    #[wasm_bindgen(catch, js_namespace = ["Float64Array", "prototype", "set"], js_name = call)]
    fn copy_numbers(into: &mut [f64], from: &List) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["Array", "prototype", "slice"], js_name = call)]
    fn copy_as_array(list: &JsValue) -> Result<JsValue, JsValue>;

    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method, catch)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Result<JsValue, JsValue>;
}

thread_local!(static ENCODER: TextEncoder = TextEncoder::new());

/// The engine's memory, as it is now. Every view of it dies when it grows.
pub fn memory() -> JsValue {
    wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer()
}

/// Whether `value` looks into the engine's memory, as the result of `positionsView()` does.
pub fn is_engine_memory(value: &JsValue) -> bool {
    ArrayBuffer::is_view(value) && value.unchecked_ref::<List>().buffer() == memory()
}

/// The length of an array or a typed array.
pub fn length_of(value: &JsValue) -> Option<usize> {
    let is_list = Array::is_array(value) || ArrayBuffer::is_view(value);
    is_list.then(|| value.unchecked_ref::<List>().length())?.map(|length| length as usize)
}

pub fn item(list: &JsValue, index: usize) -> Result<JsValue> {
    Reflect::get_u32(list, index as u32).map_err(unreadable)
}

#[cold]
pub fn too_many(length: usize) -> Error {
    Error::limit(format!("has {length} items; a simulation holds at most 10 million bodies"))
}

/// One vector.
pub fn vector<V: Vector>(name: &str, value: &JsValue) -> Result<V> {
    let mut vector = V::ZERO;
    components(value, bytemuck::cast_slice_mut(std::slice::from_mut(&mut vector)))
        .map_err(|error| error.at(name))?;
    Ok(vector)
}

/// Fills `components` from a list of just as many numbers.
pub fn components(value: &JsValue, components: &mut [f64]) -> Result<()> {
    let rule = || format!("an array of {} numbers", components.len());
    let length = length_of(value).ok_or_else(|| refuse(&rule(), value))?;
    if length != components.len() {
        return Err(Error::invalid(format!("must be {}, but has {length}", rule())));
    }
    for (axis, component) in components.iter_mut().enumerate() {
        *component = number("", &item(value, axis)?).map_err(|error| error.at_item("", axis))?;
    }
    Ok(())
}

/// The flat arrays of an argument such as that of `addBodies`.
pub struct Columns<const N: usize>([(&'static str, JsValue); N]);

impl<const N: usize> Columns<N> {
    pub fn new(name: &str, object: &JsValue, keys: [&'static str; N]) -> Result<Self> {
        let mut columns = keys.map(|key| (key, JsValue::UNDEFINED));
        // Views of the engine's memory are copied before anything is allocated in it.
        for (key, list) in &mut columns {
            *list = member(object, key)?;
            if is_engine_memory(list) {
                *list = copy_as_array(list).map_err(unreadable)?;
            }
        }
        check_keys(name, object, &keys).map(|()| Self(columns))
    }

    /// The value of `key`, if it has one.
    pub fn get(&self, key: &str) -> Option<&JsValue> {
        let found = self.0.iter().find(|(name, value)| *name == key && !value.is_undefined());
        found.map(|(_, value)| value)
    }

    /// The array under `key`, if there is one, with `stride` numbers for each body.
    pub fn read<T>(
        &self,
        key: &str,
        stride: usize,
        convert: impl Fn(f64) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        self.get(key).map(|list| flat(list, stride, convert).map_err(|e| e.at(key))).transpose()
    }
}

/// The items of a flat array with `stride` numbers for each body.
pub fn flat<T>(
    list: &JsValue,
    stride: usize,
    convert: impl Fn(f64) -> Result<T>,
) -> Result<Vec<T>> {
    const BLOCK: usize = 1024;
    let length = length_of(list).ok_or_else(|| refuse("a flat array of numbers", list))?;
    if length > stride * MAX_BODIES {
        return Err(too_many(length));
    }
    let mut values = Vec::new();
    reserve(&mut values, length)?;
    let mut block = [0.0; BLOCK];
    for first in (0..length).step_by(BLOCK) {
        let block = &mut block[..BLOCK.min(length - first)];
        read_block(list, first, block)?;
        for (index, &number) in (first..).zip(&*block) {
            values.push(convert(number).map_err(|error| error.at_item("", index))?);
        }
    }
    if !length.is_multiple_of(stride) {
        let problem = format!("must have {stride} numbers for each body, got {length} in all");
        return Err(Error::invalid(problem));
    }
    Ok(values)
}

/// `number` as the id of a body.
pub fn as_id(number: f64) -> Result<BodyId> {
    whole(number, u32::MAX).or_else(|_| body_id(&number.into()))
}

/// The argument `name`, which lists ids of bodies.
pub fn id_list(name: &str, list: &JsValue) -> Result<Vec<BodyId>> {
    flat(list, 1, as_id).map_err(|error| error.at(name))
}

/// Fills `block` with the numbers of `list` from the index `first` on.
pub fn read_block(list: &JsValue, first: usize, block: &mut [f64]) -> Result<()> {
    if ArrayBuffer::is_view(list) {
        let part = list.unchecked_ref::<List>().subarray(first, first + block.len());
        return copy_numbers(block, &part).map_err(|_| refuse("a flat array of numbers", list));
    }
    for (index, slot) in (first..).zip(block) {
        *slot = number("", &item(list, index)?).map_err(|error| error.at_item("", index))?;
    }
    Ok(())
}

/// Whether `value` is a buffer, or a view of one.
pub fn is_bytes(value: &JsValue) -> bool {
    ArrayBuffer::is_view(value) || class_of(value) == "ArrayBuffer"
}

/// Refuses a file of more than `most` bytes.
pub fn check_size(length: f64, most: usize) -> Result<()> {
    if length <= most as f64 {
        return Ok(());
    }
    Err(Error::limit(format!("is over the limit of {} MiB; use fewer bodies", most >> 20)))
}

/// The content of a file of at most `most` bytes.
pub fn bytes(value: &JsValue, most: usize) -> Result<Vec<u8>> {
    if !is_bytes(value) {
        return Err(refuse("a Uint8Array or an ArrayBuffer", value));
    }
    let list = value.unchecked_ref::<List>();
    check_size(list.byte_length(), most)?;
    let length = list.byte_length() as u32;
    let mut content = Vec::new();
    // A detached buffer has no bytes, and throws when it is viewed.
    if length > 0 {
        let mut view = match ArrayBuffer::is_view(value) {
            true => Uint8Array::new_with_byte_offset_and_length(
                &list.buffer(),
                list.byte_offset(),
                length,
            ),
            false => Uint8Array::new(value),
        };
        if is_engine_memory(&view) {
            view = view.slice(0, length);
        }
        resize(&mut content, length as usize, 0).map_err(|_| no_room())?;
        view.copy_to(&mut content);
    }
    Ok(content)
}

fn no_room() -> Error {
    Error::limit("does not fit in memory; dispose of simulations that are done")
}

/// A string in UTF-8, or the bytes of a text file in any encoding that the engine reads.
pub fn text_file(value: &JsValue) -> Result<Vec<u8>> {
    if value.is_string() {
        let length = value.unchecked_ref::<js_sys::JsString>().length();
        check_size(length.into(), MAX_TEXT_BYTES)?;
        let encoded = ENCODER.with(|encoder| encoder.encode(value)).map_err(|_| no_room())?;
        return bytes(&encoded, MAX_TEXT_BYTES);
    }
    if !is_bytes(value) {
        return Err(refuse("text, or the bytes of a file", value));
    }
    bytes(value, MAX_TEXT_BYTES)
}
