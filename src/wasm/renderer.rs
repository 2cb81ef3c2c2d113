//! Draws simulations on a canvas, and maps between the pointer and the world.

use super::arguments::{finite, number};
use super::arrays::components;
use super::canvas::{Area, Canvas};
use super::plain_data::{named_description, to_js};
use super::simulation::Simulation;
use super::{Outcome, disposed};
use crate::error::Error;
use crate::math::{Coords, check};
use crate::render::{self, Camera, Screen};
use crate::scene::Scene;
use crate::simulation::AnySimulation;
use crate::simulation::View;
use glam::{DVec2, DVec3, dvec2};
use js_sys::{Object, Reflect};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Draws simulations on a canvas. A canvas on a page is kept at the screen's resolution, whatever
/// its size in CSS; an `OffscreenCanvas` is drawn at the size that it has.
///
/// @example
/// const renderer = new Renderer(document.querySelector("canvas"), { trails: true });
/// setInterval(() => { sim.step(); renderer.draw(sim); }, 25);
#[wasm_bindgen]
pub struct Renderer {
    /// `None` once it is disposed of.
    renderer: Option<Box<render::Renderer>>,
    canvas: Canvas,
    pixel_ratio: Option<f64>,
    last: Option<LastPicture>,
}

#[derive(Clone, Copy)]
struct LastPicture {
    /// The serial number of its simulation.
    simulation: u32,
    /// In pixels.
    size: DVec2,
    pixel_ratio: f64,
}

/// Where a picture lies in the world: the point at its middle, and the vectors that span it.
#[derive(Serialize)]
struct Projection {
    center: Coords,
    across: Coords,
    down: Coords,
    /// The shares of its width and of its height by which a unit step along each axis moves a point.
    shares: [Coords; 2],
    /// The axes that `followOffset` is given along.
    axes: Vec<Coords>,
}

#[wasm_bindgen]
impl Renderer {
    /// The keys of `view` override those of each scene's own view.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "HTMLCanvasElement | OffscreenCanvas")]
        canvas: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "View")] view: JsValue,
    ) -> Outcome<Renderer> {
        let canvas = Canvas::new(canvas).map_err(|error| error.at("canvas"))?;
        let mut renderer = Box::new(render::Renderer::new());
        if !view.is_undefined() {
            renderer.set_view(named_description("view", &view)?)?;
        }
        Ok(Self { renderer: Some(renderer), canvas, pixel_ratio: None, last: None })
    }

    /// A copy of the keys that override the scene's view. Setting it replaces them all.
    #[wasm_bindgen(getter, unchecked_return_type = "View")]
    pub fn view(&mut self) -> Outcome {
        to_js(self.renderer()?.view())
    }

    #[wasm_bindgen(setter = view)]
    pub fn replace_view(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "View")] view: JsValue,
    ) -> Outcome<()> {
        Ok(self.renderer()?.set_view(named_description("view", &view)?)?)
    }

    /// Changes the keys of {@link view} that `patch` gives, and keeps the others. Null removes a key.
    #[wasm_bindgen(js_name = setView)]
    pub fn patch_view(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "ViewPatch")] patch: JsValue,
    ) -> Outcome<()> {
        let merged =
            to_js(&named_description::<View>("view", &patch)?.or(self.renderer()?.view()))?;
        for key in Object::keys(patch.unchecked_ref::<Object>()) {
            if Reflect::get(&patch, &key)?.is_null() {
                Reflect::set(&merged, &key, &JsValue::NULL)?;
            }
        }
        self.replace_view(merged)
    }

    /// Canvas pixels to a CSS pixel. Null, the default, follows the screen, and means 1 on an
    /// `OffscreenCanvas`. A lower ratio draws faster.
    #[wasm_bindgen(getter = pixelRatio, unchecked_return_type = "number | null")]
    pub fn pixel_ratio(&self) -> JsValue {
        self.pixel_ratio.map_or(JsValue::NULL, JsValue::from)
    }

    #[wasm_bindgen(setter = pixelRatio)]
    pub fn set_pixel_ratio(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number | null")] ratio: JsValue,
    ) -> Outcome<()> {
        let ratio = (!ratio.is_null()).then(|| number("pixelRatio", &ratio)).transpose()?;
        check::positive("pixelRatio", ratio.unwrap_or(1.0))?;
        self.pixel_ratio = ratio;
        Ok(())
    }

    /// What the last picture shows, after fitting. Pan and zoom by giving changed keys to {@link setView}.
    #[wasm_bindgen(getter, unchecked_return_type = "Camera")]
    pub fn camera(&mut self) -> Outcome {
        to_js(&self.last_picture()?.0.view())
    }

    /// Draws `simulation` as it is now. After {@link Simulation.advance} it draws between steps.
    pub fn draw(&mut self, simulation: &Simulation) -> Outcome<()> {
        let renderer = self.renderer.as_mut().ok_or_else(|| disposed("renderer"))?;
        let engine = simulation.engine()?;
        let pixel_ratio = self.canvas.fit(self.pixel_ratio)?;
        let size = self.canvas.size();
        if size.min_element() == 0.0 {
            return Ok(());
        }
        if self.last.is_none_or(|last| last.simulation != simulation.serial) {
            renderer.reset();
        }
        let screen = Screen::new(size.x as u32, size.y as u32).pixel_ratio(pixel_ratio);
        self.canvas.show(renderer.draw_any(&engine, screen)?)?;
        self.last = Some(LastPicture { simulation: simulation.serial, size, pixel_ratio });
        Ok(())
    }

    /// The point of the world under a pointer event's `clientX` and `clientY`.
    #[wasm_bindgen(js_name = toWorld, unchecked_return_type = "Point")]
    pub fn point_under(
        &mut self,
        #[wasm_bindgen(js_name = clientX, unchecked_param_type = "number")] x: JsValue,
        #[wasm_bindgen(js_name = clientY, unchecked_param_type = "number")] y: JsValue,
    ) -> Outcome {
        let (camera, last) = self.last_picture()?;
        let area = self.area(last);
        let pointer = dvec2(finite("clientX", &x)?, finite("clientY", &y)?);
        let pixel = (pointer - area.corner) / area.size * last.size;
        to_js(&camera.to_world(pixel.x, pixel.y))
    }

    /// Where a point of the world is drawn, in CSS pixels from the picture's top left corner.
    #[wasm_bindgen(js_name = toScreen, unchecked_return_type = "[number, number]")]
    pub fn place_of(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] point: JsValue,
    ) -> Outcome {
        let (camera, last) = self.last_picture()?;
        let mut xyz = [0.0; 3];
        let given = &mut xyz[..camera.to_world(0.0, 0.0).as_slice().len()];
        components(&point, given).map_err(|error| error.at("point"))?;
        check::all_finite("point", given)?;
        to_js(&Coords::from(camera.to_screen(xyz) / last.size * self.area(last).size))
    }

    /// @internal Sizes an `OffscreenCanvas` for a picture of this size in CSS pixels.
    pub fn resize(&mut self, width: f64, height: f64, ratio: f64) {
        self.pixel_ratio = Some(self.canvas.resize(dvec2(width, height), ratio));
    }

    /// @internal Where the last picture lies in the world, as data that a worker can send.
    pub fn projection(&mut self) -> Outcome {
        let (camera, LastPicture { size, .. }) = self.last_picture()?;
        let center = camera.to_world(size.x / 2.0, size.y / 2.0);
        let world = |x, y| camera.to_world(x, y).to::<DVec3>();
        let span = |x, y| Coords::from_3d(world(x, y) - world(0.0, 0.0), center.as_slice().len());
        let [right, down] = camera.gradients();
        let shares = [right / size.x, down / size.y]
            .map(|row| Coords::from_3d(row, center.as_slice().len()));
        let dimensions = center.as_slice().len();
        let axes = camera.frame_axes()[..dimensions]
            .iter()
            .map(|&axis| Coords::from_3d(axis, dimensions))
            .collect();
        to_js(&Projection {
            axes,
            center,
            across: span(size.x, 0.0),
            down: span(0.0, size.y),
            shares,
        })
    }

    /// Frees the memory, and leaves the last picture on the canvas. It is safe to repeat.
    pub fn dispose(&mut self) {
        self.renderer = None;
    }
}

impl Renderer {
    fn renderer(&mut self) -> Outcome<&mut render::Renderer> {
        self.renderer.as_deref_mut().ok_or_else(|| disposed("renderer"))
    }

    /// A pointer may move before the first picture, and then sees an empty space.
    fn last_picture(&mut self) -> Outcome<(Camera, LastPicture)> {
        if self.last.is_none() {
            let view = self.renderer()?.view();
            let is_3d = view.center.is_some_and(|center| center.as_slice().len() == 3)
                || view.follow_offset.is_some_and(|offset| offset.as_slice().len() == 3)
                || view.dark_matter == Some(true);
            let dimensions = if is_3d { 3 } else { 2 };
            self.draw(&AnySimulation::new(&Scene::new().dimensions(dimensions))?.into())?;
        }
        let problem = ": there is no picture yet; draw on a canvas that has a size";
        let camera = self.renderer()?.camera().copied();
        Ok(camera.zip(self.last).ok_or_else(|| Error::invalid(problem))?)
    }

    fn area(&self, last: LastPicture) -> Area {
        let own = || Area { corner: DVec2::ZERO, size: self.canvas.size() / last.pixel_ratio };
        self.canvas.area().unwrap_or_else(own)
    }
}
