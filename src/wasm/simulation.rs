//! A simulation's life, its properties and its steps.

use super::arguments::{number, options, whole_or};
use super::plain_data::{named_description, scene_file, to_js};
use super::{Outcome, coded, disposed};
use crate::limits::MAX_STEPS;
use crate::simulation::{AnySimulation, DEFAULT_MAX_STEPS};
use std::cell::{Ref, RefCell, RefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::prelude::*;

/// Bodies, the forces on them, and the steps that move them. Reading never changes a run, and a
/// refused call changes nothing. Every failure is an `Error` with a `code`.
///
/// @example
/// await init();
/// const sim = Simulation.preset("galaxy", { count: 50_000 });
/// sim.step(10);
/// const positions = sim.positions(); // [x0, y0, x1, y1, …]
#[wasm_bindgen]
pub struct Simulation {
    /// `None` once it is disposed of.
    engine: RefCell<Option<AnySimulation>>,
    /// Tells a renderer that it is given another simulation.
    pub(super) serial: u32,
}

/// Evaluates `$body` with `$sim` bound to the simulation, in whichever dimension it is.
macro_rules! read {
    ($this:expr, $sim:ident => $body:expr) => {
        $crate::with_simulation!(&*$this.engine()?, $sim => $body)
    };
}

/// Like `read!`, for a change. Read the arguments first, since a getter in them may read `$this`.
macro_rules! edit {
    ($this:expr, $sim:ident => $body:expr) => {
        $crate::with_simulation!(&mut *$this.engine_mut()?, $sim => $body)
    };
}

pub(super) use {edit, read};

impl From<AnySimulation> for Simulation {
    fn from(engine: AnySimulation) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self { engine: Some(engine).into(), serial: MADE.fetch_add(1, Ordering::Relaxed) }
    }
}

fn interrupted<E>(_: E) -> JsValue {
    coded("internal", "an earlier call on this simulation did not finish; make a new one")
}

impl Simulation {
    #[inline(never)]
    pub(super) fn engine(&self) -> Outcome<Ref<'_, AnySimulation>> {
        Ref::filter_map(self.engine.try_borrow().map_err(interrupted)?, Option::as_ref)
            .map_err(|_| disposed("simulation"))
    }

    #[inline(never)]
    pub(super) fn engine_mut(&self) -> Outcome<RefMut<'_, AnySimulation>> {
        RefMut::filter_map(self.engine.try_borrow_mut().map_err(interrupted)?, Option::as_mut)
            .map_err(|_| disposed("simulation"))
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Starts a scene; with none, an empty 2D space.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "SceneSource")] scene: JsValue,
    ) -> Outcome<Simulation> {
        Ok(AnySimulation::from_json_bytes(&scene_file(&scene)?)?.into())
    }

    /// The number of bodies.
    #[wasm_bindgen(getter)]
    pub fn count(&self) -> Outcome<usize> {
        Ok(read!(self, sim => sim.count()))
    }

    /// The number of components in each vector.
    #[wasm_bindgen(getter, unchecked_return_type = "2 | 3")]
    pub fn dimensions(&self) -> Outcome<usize> {
        Ok(read!(self, sim => sim.dimensions()))
    }

    /// The simulated time.
    #[wasm_bindgen(getter)]
    pub fn time(&self) -> Outcome<f64> {
        Ok(read!(self, sim => sim.time()))
    }

    /// The length of a step, in simulated time.
    #[wasm_bindgen(getter)]
    pub fn dt(&self) -> Outcome<f64> {
        Ok(read!(self, sim => sim.dt()))
    }

    #[wasm_bindgen(setter)]
    pub fn set_dt(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] dt: JsValue,
    ) -> Outcome<()> {
        Ok(edit!(self, sim => sim.set_dt(number("dt", &dt)?))?)
    }

    /// The solver that summed gravity in the last step, or else the electric force; or null.
    #[wasm_bindgen(getter, unchecked_return_type = "Solver | null")]
    pub fn solver(&self) -> Outcome {
        to_js(&read!(self, sim => sim.solver()))
    }

    /// A copy of the scene's view. Setting it replaces the view that saves will hold.
    #[wasm_bindgen(getter, unchecked_return_type = "View")]
    pub fn view(&self) -> Outcome {
        read!(self, sim => to_js(sim.view()))
    }

    #[wasm_bindgen(setter)]
    pub fn set_view(
        &self,
        #[wasm_bindgen(unchecked_param_type = "View")] view: JsValue,
    ) -> Outcome<()> {
        let view = named_description("view", &view);
        Ok(edit!(self, sim => sim.set_view(view?))?)
    }

    /// Takes `n` steps of {@link dt}, by default one. A step that fails stops there, and leaves
    /// every body finite.
    pub fn step(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] n: JsValue,
    ) -> Outcome<()> {
        let steps = whole_or(1, "n", &n, MAX_STEPS);
        Ok(edit!(self, sim => sim.step_by(steps?))?)
    }

    /// Adds `duration` of simulated time, takes the whole steps that fit, and keeps the remainder
    /// for the next call. Returns the number of steps.
    pub fn advance(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] duration: JsValue,
        #[wasm_bindgen(js_name = options, unchecked_optional_param_type = "AdvanceOptions")]
        limits: JsValue,
    ) -> Outcome<u32> {
        let most = options(&limits, ["maxSteps"])
            .and_then(|[most]| whole_or(DEFAULT_MAX_STEPS, "maxSteps", &most, MAX_STEPS));
        Ok(edit!(self, sim => sim.advance(number("duration", &duration)?, most?))?)
    }

    /// Frees the memory. It is safe to repeat; any other call then throws `disposed`.
    pub fn dispose(&self) {
        if let Ok(mut engine) = self.engine.try_borrow_mut() {
            *engine = None;
        }
    }
}
