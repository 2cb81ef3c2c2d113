//! Puts the renderer's pixels on a canvas.

use super::arrays;
use super::engine::Engine;
use crate::error::{Error, Result};
use crate::math::Coords;
use crate::render::{Camera, Renderer, Screen};
use crate::scene::json;
use glam::DVec3;
use js_sys::Uint8Array;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ImageData};

/// The renderer behind the library's `Renderer`.
#[wasm_bindgen]
pub struct Painter {
    renderer: Renderer,
    /// The size of the last picture, in pixels.
    size: [f64; 2],
}

#[wasm_bindgen]
impl Painter {
    #[wasm_bindgen(constructor)]
    pub fn new(view: &Uint8Array) -> Result<Painter> {
        let mut painter = Self { renderer: Renderer::new(), size: [0.0; 2] };
        painter.set_view(view)?;
        Ok(painter)
    }

    pub fn view(&self) -> Result<String> {
        json::to_text(self.renderer.view())
    }

    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, view: &Uint8Array) -> Result<()> {
        let view = json::read(&arrays::text(view)?).map_err(|error| error.at("view"))?;
        self.renderer.set_view(view)
    }

    /// Forgets the fit and the trails of the last simulation.
    pub fn reset(&mut self) {
        self.renderer.reset();
    }

    pub fn draw(
        &mut self,
        engine: &Engine,
        context: &CanvasRenderingContext2d,
        width: u32,
        height: u32,
        pixel_ratio: f64,
    ) -> Result<(), JsValue> {
        let screen = Screen::new(width, height).pixel_ratio(pixel_ratio);
        let picture = self.renderer.draw_any(&engine.0, screen)?;
        // The image is a view of the renderer's own pixels, so they are copied only once.
        let image = ImageData::new_with_u8_clamped_array(Clamped(picture.rgba), picture.width)?;
        self.size = [width.into(), height.into()];
        context.put_image_data(&image, 0.0, 0.0)
    }

    pub fn camera(&self) -> Result<String> {
        json::to_text(&self.last_camera()?.view())
    }

    /// The world at the middle of the last picture, and the vectors that span it across and down.
    pub fn projection(&self) -> Result<String> {
        let (camera, [width, height]) = (self.last_camera()?, self.size);
        let center = camera.to_world(width / 2.0, height / 2.0);
        let span = |x, y| {
            let span =
                camera.to_world(x, y).to::<DVec3>() - camera.to_world(0.0, 0.0).to::<DVec3>();
            Coords::from_3d(span, center.as_slice().len())
        };
        json::to_text([center, span(width, 0.0), span(0.0, height)].as_slice())
    }
}

impl Painter {
    fn last_camera(&self) -> Result<&Camera> {
        let problem = ": there is no picture yet; draw on a canvas that has a size";
        self.renderer.camera().ok_or_else(|| Error::invalid(problem))
    }
}
