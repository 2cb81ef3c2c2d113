//! The bodies' columns as typed arrays. `calls.d.ts` declares the methods that are generic.

use super::Outcome;
use super::arguments::{class_of, member, refuse};
use super::arrays::{is_engine_memory, length_of, memory};
use super::simulation::{Simulation, read};
use crate::error::{Error, Result, out_of_memory};
use crate::math::Vector;
use bytemuck::{Pod, cast_slice};
use js_sys::{Array, Float64Array, Function, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A typed array, known to have room for what is written to it.
    pub type Destination;

    #[wasm_bindgen(method, js_name = set)]
    fn set_floats(this: &Destination, values: &[f64], offset: usize);

    #[wasm_bindgen(method, js_name = set)]
    fn set_ids(this: &Destination, values: &[u32], offset: usize);

    #[wasm_bindgen(method, js_name = set)]
    fn set_bytes(this: &Destination, values: &[u8], offset: usize);

    /// A plain array of ids.
    #[wasm_bindgen(js_namespace = Array, js_name = from)]
    pub fn id_array(ids: &[u32]) -> JsValue;
}

/// A number that has a typed array.
pub trait Element: Pod {
    /// The classes that can hold it. New arrays are of the first.
    const CLASSES: &[&str];
    const SET: fn(&Destination, &[Self], usize);
}

impl Element for f64 {
    const CLASSES: &[&str] = &["Float64Array", "Float32Array"];
    const SET: fn(&Destination, &[Self], usize) = Destination::set_floats;
}

impl Element for u32 {
    const CLASSES: &[&str] = &["Uint32Array"];
    const SET: fn(&Destination, &[Self], usize) = Destination::set_ids;
}

impl Element for u8 {
    const CLASSES: &[&str] = &["Uint8Array", "Uint8ClampedArray"];
    const SET: fn(&Destination, &[Self], usize) = Destination::set_bytes;
}

/// The caller's array `out` if it can hold `length` numbers, or a new one if it is left out.
fn destination(out: JsValue, classes: &[&str], length: usize) -> Result<Destination> {
    if out.is_undefined() {
        let class = member(&js_sys::global(), classes[0])?;
        let made =
            Reflect::construct(class.unchecked_ref::<Function>(), &Array::of1(&length.into()));
        return made.map(JsCast::unchecked_into).map_err(|_| out_of_memory());
    }
    let problem = match length_of(&out).filter(|_| classes.contains(&class_of(&out).as_str())) {
        None => refuse(&format!("a {}", classes.join(" or a ")), &out),
        Some(room) if room < length => {
            Error::invalid(format!("must have room for {length} numbers, but has {room}"))
        }
        _ if is_engine_memory(&out) => {
            Error::invalid("must be an array of your own, not positionsView()")
        }
        _ => return Ok(out.unchecked_into()),
    };
    Err(problem.at("out"))
}

/// Copies `values` into `out`, or into a new array if that is undefined.
pub fn copy<T: Element>(values: &[T], out: JsValue) -> Outcome {
    let out = destination(out, T::CLASSES, values.len())?;
    // A detached array throws even when nothing is written to it.
    if !values.is_empty() {
        T::SET(&out, values, 0);
    }
    Ok(out.into())
}

/// Like [`copy`], for `items` that lie in no slice and are each made of some `T`s.
pub fn copy_each<T: Element, Item: Pod>(
    mut items: impl ExactSizeIterator<Item = Item>,
    out: JsValue,
) -> Outcome {
    let stride = size_of::<Item>() / size_of::<T>();
    let (count, mut block) = (items.len(), [Item::zeroed(); 1024]);
    let out = destination(out, T::CLASSES, count * stride)?;
    for first in (0..count).step_by(block.len()) {
        let filled = block.iter_mut().zip(&mut items).map(|(slot, item)| *slot = item).count();
        T::SET(&out, cast_slice(&block[..filled]), first * stride);
    }
    Ok(out.into())
}

/// Copies two lists of vectors into one flat array, one after another.
pub fn copy_joined<V: Vector>(lists: [&[V]; 2], out: JsValue) -> Outcome {
    let [first, second]: [&[f64]; 2] = lists.map(cast_slice);
    let out = destination(out, &["Float64Array"], first.len() + second.len())?;
    out.set_floats(first, 0);
    out.set_floats(second, first.len());
    Ok(out.into())
}

/// Copies vectors as one flat array.
pub fn copy_vectors<V: Vector>(vectors: &[V], out: JsValue) -> Outcome {
    copy::<f64>(cast_slice(vectors), out)
}

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(skip_typescript)]
    pub fn positions(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_vectors(sim.positions(), out))
    }

    #[wasm_bindgen(skip_typescript, js_name = interpolatedPositions)]
    pub fn interpolated_positions(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.interpolated_positions(), out))
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn velocities(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_vectors(sim.velocities(), out))
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn accelerations(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_vectors(&sim.accelerations()?, out))
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn colors(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_each::<u8, _>(sim.colors().map(|color| color.0), out))
    }

    /// {@link positions} with no copy. Only read it, and only until your next call to the library.
    #[wasm_bindgen(js_name = positionsView)]
    pub fn positions_view(&self) -> Outcome<Float64Array> {
        let (address, length) = read!(self, sim => {
            (sim.positions().as_ptr().expose_provenance(), sim.count() * sim.dimensions())
        });
        Ok(Float64Array::new_with_byte_offset_and_length(&memory(), address as u32, length as u32))
    }

    /// The ids in the buffers' order, which is the order of creation until a body is removed.
    #[wasm_bindgen(unchecked_return_type = "Uint32Array")]
    pub fn ids(&self) -> Outcome {
        read!(self, sim => copy(sim.ids(), JsValue::UNDEFINED))
    }

    /// The masses, in the buffers' order.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn masses(&self) -> Outcome {
        read!(self, sim => copy(sim.masses(), JsValue::UNDEFINED))
    }

    /// The radii, in the buffers' order.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn radii(&self) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.radii(), JsValue::UNDEFINED))
    }

    #[wasm_bindgen(skip_typescript)]
    pub fn orientations(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.orientations(), out))
    }

    #[wasm_bindgen(js_name = interpolatedOrientations, skip_typescript)]
    pub fn interpolated_orientations(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.interpolated_orientations(), out))
    }

    #[wasm_bindgen(js_name = angularVelocities, skip_typescript)]
    pub fn angular_velocities(&self, out: JsValue) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.angular_velocities(), out))
    }

    /// The moments of inertia about the centres of mass; 0 in a scene that is not rigid.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn inertias(&self) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.inertias(), JsValue::UNDEFINED))
    }

    /// The electric charges, in the buffers' order.
    #[wasm_bindgen(unchecked_return_type = "Float64Array")]
    pub fn charges(&self) -> Outcome {
        read!(self, sim => copy_each::<f64, _>(sim.charges(), JsValue::UNDEFINED))
    }
}
