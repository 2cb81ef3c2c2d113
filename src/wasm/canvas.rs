//! A canvas: where it lies on the screen, how many pixels it needs to be sharp there, and putting a
//! picture on it.

use super::Outcome;
use super::arguments::{class_of, refuse};
use crate::bodies::Color;
use crate::error::{Error, Number, Result};
use crate::limits::{MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE};
use crate::render::Picture;
use crate::render::Text;
use glam::{DVec2, dvec2};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement, ImageData};

const SIDES: [&str; 2] = ["width", "height"];

/// A rectangle in the viewport, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub corner: DVec2,
    pub size: DVec2,
}

/// An `HTMLCanvasElement` or an `OffscreenCanvas`, which are alike in all that is called on both.
pub struct Canvas {
    element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    is_on_a_page: bool,
    /// The size that the buffer was last given.
    fitted: DVec2,
    /// Whether we have set its width, and its height, in CSS.
    pinned: [bool; 2],
}

impl Canvas {
    pub fn new(canvas: JsValue) -> Result<Self> {
        let is_on_a_page = match class_of(&canvas).as_str() {
            "HTMLCanvasElement" => true,
            "OffscreenCanvas" => false,
            _ => return Err(refuse("an HTMLCanvasElement or an OffscreenCanvas", &canvas)),
        };
        let element: HtmlCanvasElement = canvas.unchecked_into();
        let context = element.get_context("2d").ok().flatten().ok_or_else(|| {
            Error::invalid("is in use by another kind of context, or by a worker; use a new one")
        })?;
        let context = context.unchecked_into();
        Ok(Self { element, context, is_on_a_page, fitted: DVec2::ZERO, pinned: [false; 2] })
    }

    /// The size of its buffer, in pixels.
    pub fn size(&self) -> DVec2 {
        dvec2(self.element.width().into(), self.element.height().into())
    }

    fn computed_style(&self) -> Option<CssStyleDeclaration> {
        web_sys::window().filter(|_| self.is_on_a_page)?.get_computed_style(&self.element).ok()?
    }

    /// Where the picture lies: inside any border and padding, and after any scaling by CSS. A
    /// canvas that is not laid out has no area.
    pub fn area(&self) -> Option<Area> {
        let style = self.computed_style()?;
        let outer = self.element.get_bounding_client_rect();
        let (corner, size) =
            (dvec2(outer.left(), outer.top()), dvec2(outer.width(), outer.height()));
        let inset = |side| {
            pixels(&style, &format!("border-{side}-width"))
                + pixels(&style, &format!("padding-{side}"))
        };
        let before = dvec2(inset("left"), inset("top"));
        let insets = before + dvec2(inset("right"), inset("bottom"));
        let mut laid_out = css_size(&style);
        if style.get_property_value("box-sizing").ok()? != "border-box" {
            laid_out += insets;
        }
        let scale = size / laid_out;
        let area = Area { corner: corner + before * scale, size: size - insets * scale };
        area.size.cmpgt(DVec2::ZERO).all().then_some(area)
    }

    /// Keeps the buffer of a canvas on a page at `pixel_ratio`, by default the screen's. Returns
    /// the ratio that it has.
    pub fn fit(&mut self, pixel_ratio: Option<f64>) -> Outcome<f64> {
        if self.size() != self.fitted {
            // The page chose a new size by the attributes, so let them decide the layout again.
            for (side, pinned) in SIDES.iter().zip(&mut self.pinned) {
                if std::mem::take(pinned) {
                    self.element.style().remove_property(side)?;
                }
            }
        }
        let Some(((area, style), window)) =
            self.area().zip(self.computed_style()).zip(web_sys::window())
        else {
            return Ok(pixel_ratio.unwrap_or(1.0));
        };
        let before = css_size(&style);
        let ratio = self.resize(area.size, pixel_ratio.unwrap_or(window.device_pixel_ratio()));
        // A canvas with no CSS size is laid out by its buffer, and would grow with every frame.
        for (axis, side) in SIDES.into_iter().enumerate() {
            if (pixels(&style, side) - before[axis]).abs() >= 1.0 {
                self.element.style().set_property(side, &format!("{}px", Number(before[axis])))?;
                self.pinned[axis] = true;
            }
        }
        Ok(ratio)
    }

    /// Sizes the buffer for a picture of `size` in CSS pixels. Returns the pixel ratio, which is
    /// less than the `wanted` one where that would pass the limits.
    pub fn resize(&mut self, size: DVec2, wanted: f64) -> f64 {
        let by_area = (MAX_PICTURE_PIXELS as f64 / size.element_product()).sqrt();
        let most = by_area.min(MAX_PICTURE_SIDE as f64 / size.max_element());
        let ratio = wanted.min(most);
        let whole = if wanted < 0.99 * most { DVec2::round } else { DVec2::floor };
        self.fitted = whole(size * ratio).max(DVec2::ONE);
        // Setting even the same size would clear it.
        if self.fitted != self.size() {
            self.element.set_width(self.fitted.x as u32);
            self.element.set_height(self.fitted.y as u32);
        }
        ratio
    }

    /// Shows `picture`, spread over the whole canvas if it was too large to draw in full.
    pub fn show(&self, picture: Picture) -> Outcome<()> {
        let Self { element, context, .. } = self;
        // The image is a view of the renderer's own pixels, so they are copied only once.
        let image = ImageData::new_with_u8_clamped_array(Clamped(picture.rgba), picture.width)?;
        context.put_image_data(&image, 0.0, 0.0)?;
        let (from, to) = (dvec2(picture.width.into(), picture.height.into()), self.size());
        if from != to {
            context.save();
            context.reset_transform()?;
            context.set_global_composite_operation("copy")?;
            context.draw_image_with_html_canvas_element_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                element, 0.0, 0.0, from.x, from.y, 0.0, 0.0, to.x, to.y,
            )?;
            context.restore();
        }
        self.write(picture.texts, to / from)
    }

    /// Draws text over a picture that was stretched by `scale`.
    fn write(&self, texts: &[Text], scale: DVec2) -> Outcome<()> {
        let (Some(first), context) = (texts.first(), &self.context) else { return Ok(()) };
        let css = |Color(rgba): Color| format!("#{:08x}", u32::from_be_bytes(rgba));
        context.save();
        context.set_transform(scale.x, 0.0, 0.0, scale.y, 0.0, 0.0)?;
        context.set_font(&format!("{}px system-ui, sans-serif", first.size));
        context.set_text_align("center");
        context.set_text_baseline("middle");
        context.set_line_join("round");
        context.set_line_width(first.size / 4.0);
        context.set_stroke_style_str(&css(first.outline));
        context.set_fill_style_str(&css(first.color));
        for Text { text, center, width, .. } in texts {
            context.stroke_text_with_max_width(text, center.x, center.y, *width)?;
            context.fill_text_with_max_width(text, center.x, center.y, *width)?;
        }
        context.restore();
        Ok(())
    }
}

/// A length in a computed style, or 0 if it is not in pixels.
fn pixels(style: &CssStyleDeclaration, property: &str) -> f64 {
    let value = style.get_property_value(property).unwrap_or_default();
    value.trim_end_matches("px").parse().unwrap_or(0.0)
}

fn css_size(style: &CssStyleDeclaration) -> DVec2 {
    SIDES.map(|side| pixels(style, side)).into()
}
