//! Typed arrays in and out.
//!
//! wasm-bindgen would copy a slice argument by itself, but traps when there is no room for it.

use crate::error::{Error, Result, resize};
use crate::math::{Coords, Vector};
use crate::scene::text;
use glam::DVec3;
use js_sys::{Float64Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A typed array of any kind, known to have room for what is written to it.
    #[wasm_bindgen(typescript_type = "ArrayBufferView")]
    pub type Destination;

    #[wasm_bindgen(method, js_name = set)]
    pub fn set_floats(this: &Destination, values: &[f64], offset: usize);

    #[wasm_bindgen(method, js_name = set)]
    pub fn set_ids(this: &Destination, values: &[u32]);

    #[wasm_bindgen(method, js_name = set)]
    pub fn set_bytes(this: &Destination, values: &[u8], offset: usize);
}

/// Passes `items` to `write` a block at a time, each with the index of its first.
pub fn in_blocks<T: bytemuck::Pod>(
    mut items: impl Iterator<Item = T>,
    write: impl Fn(&[T], usize),
) {
    let mut block = [T::zeroed(); 1024];
    let mut first = 0;
    loop {
        let mut len = 0;
        for (slot, item) in block.iter_mut().zip(&mut items) {
            *slot = item;
            len += 1;
        }
        if len == 0 {
            return;
        }
        write(&block[..len], first);
        first += len;
    }
}

fn copied<T: Clone + Default>(len: u32, copy_to: impl FnOnce(&mut [T])) -> Result<Vec<T>> {
    let mut values = Vec::new();
    resize(&mut values, len as usize, T::default())?;
    copy_to(&mut values);
    Ok(values)
}

pub fn bytes(array: &Uint8Array) -> Result<Vec<u8>> {
    copied(array.length(), |values| array.copy_to(values))
}

pub fn ids(array: &Uint32Array) -> Result<Vec<u32>> {
    copied(array.length(), |values| array.copy_to(values))
}

pub fn floats(array: Option<Float64Array>) -> Result<Option<Vec<f64>>> {
    array.map(|array| copied(array.length(), |values| array.copy_to(values))).transpose()
}

/// The text in the bytes of a file.
pub fn text(array: &Uint8Array) -> Result<String> {
    Ok(text::decode(&bytes(array)?)?.into_owned())
}

/// The flat array `key` as vectors.
pub fn vectors<'a, V: Vector>(key: &str, flat: &'a Option<Vec<f64>>) -> Result<Option<&'a [V]>> {
    let Some(flat) = flat else { return Ok(None) };
    check_stride(key, flat.len(), V::DIM)?;
    Ok(Some(bytemuck::cast_slice(flat)))
}

pub fn check_stride(key: &str, len: usize, stride: usize) -> Result<()> {
    if len.is_multiple_of(stride) {
        return Ok(());
    }
    Err(Error::invalid(format!("must have {stride} numbers for each body, got {len} in all"))
        .at(key))
}

/// One vector, whose length the library has checked.
pub fn coords(components: &[f64]) -> Coords {
    let component = |axis| components.get(axis).copied().unwrap_or(0.0);
    Coords::from_3d(DVec3::from_fn(component), components.len())
}
