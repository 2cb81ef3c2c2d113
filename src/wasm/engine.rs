//! A simulation's life, its steps and its buffers.

use super::arrays::{self, Destination, in_blocks};
use crate::error::Result;
use crate::math::Vector;
use crate::scene::json;
use crate::simulation::{AnySimulation, Simulation};
use crate::with_simulation;
use bytemuck::cast_slice;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// The simulation behind the library's `Simulation`.
#[wasm_bindgen]
pub struct Engine(pub(super) AnySimulation);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = fromScene)]
    pub fn from_scene(file: &Uint8Array) -> Result<Engine> {
        AnySimulation::from_json_bytes(&arrays::bytes(file)?).map(Self)
    }

    pub fn count(&self) -> usize {
        with_simulation!(&self.0, sim => sim.count())
    }

    pub fn dimensions(&self) -> usize {
        with_simulation!(&self.0, sim => sim.dimensions())
    }

    pub fn time(&self) -> f64 {
        with_simulation!(&self.0, sim => sim.time())
    }

    pub fn dt(&self) -> f64 {
        with_simulation!(&self.0, sim => sim.dt())
    }

    #[wasm_bindgen(js_name = setDt)]
    pub fn set_dt(&mut self, dt: f64) -> Result<()> {
        with_simulation!(&mut self.0, sim => sim.set_dt(dt))
    }

    pub fn solver(&self) -> Result<String> {
        json::to_text(&with_simulation!(&self.0, sim => sim.solver()))
    }

    pub fn view(&self) -> Result<String> {
        json::to_text(with_simulation!(&self.0, sim => sim.view()))
    }

    pub fn step(&mut self, steps: u32) -> Result<()> {
        with_simulation!(&mut self.0, sim => sim.step_by(steps))
    }

    pub fn advance(&mut self, duration: f64, max_steps: u32) -> Result<u32> {
        with_simulation!(&mut self.0, sim => sim.advance(duration, max_steps))
    }

    /// Where the positions lie in the module's memory.
    #[wasm_bindgen(js_name = positionsAddress)]
    pub fn positions_address(&self) -> usize {
        with_simulation!(&self.0, sim => sim.positions().as_ptr().expose_provenance())
    }

    /// Writes the buffer that the library's method `name` returns.
    #[wasm_bindgen(js_name = copyBuffer)]
    pub fn copy_buffer(&self, name: &str, out: &Destination) -> Result<()> {
        with_simulation!(&self.0, sim => copy_buffer(sim, name, out))
    }
}

fn copy_buffer<V: Vector>(sim: &Simulation<V>, name: &str, out: &Destination) -> Result<()> {
    let vectors = |block: &[V], first| out.set_floats(cast_slice(block), first * V::DIM);
    let numbers = |block: &[f64], first| out.set_floats(block, first);
    match name {
        "positions" => vectors(sim.positions(), 0),
        "velocities" => vectors(sim.velocities(), 0),
        "accelerations" => vectors(&sim.accelerations()?, 0),
        "interpolatedPositions" => in_blocks(sim.interpolated_positions(), vectors),
        "masses" => numbers(sim.masses(), 0),
        "radii" => in_blocks(sim.radii(), numbers),
        "charges" => in_blocks(sim.charges(), numbers),
        "colors" => in_blocks(sim.colors().map(|color| color.0), |block, first| {
            out.set_bytes(block.as_flattened(), 4 * first);
        }),
        _ => out.set_ids(sim.ids()),
    }
    Ok(())
}
