//! The colours and widths that a picture uses where the scene names none.

use super::canvas::{Paint, mix};
use super::scene_ref::SceneRef;
use crate::bodies::Color;
use crate::simulation::View;

const NIGHT: Color = Color::hex(0x010205);

pub(super) struct Style {
    pub background: Color,
    /// Bodies, and the densest parts of many of them.
    pub body: Paint,
    pub dense: Paint,
    /// What does not move: walls, wires and fixed bodies.
    pub fixed: Paint,
    pub positive: Paint,
    pub negative: Paint,
    pub field: Paint,
    pub text: Color,
    /// Arrows of velocity, acceleration, a force and a contact.
    pub arrows: [Paint; 4],
    /// Pixels in a CSS pixel.
    pub pixel: f64,
}

impl Style {
    pub fn new(view: &View, pixel: f64) -> Self {
        let background = view.background.unwrap_or(NIGHT);
        let colors = match is_light(background) {
            true => [0x24406e, 0x05070d, 0x7b8494, 0xd92f2f, 0x1f62d6, 0x5d6b80],
            false => [0xc4d8ff, 0xfffaf0, 0x76829a, 0xff5d55, 0x4f9dff, 0x9db2cc],
        };
        let [body, dense, fixed, positive, negative, field] =
            colors.map(|rgb| Paint::new(Color::hex(rgb)));
        let (text, arrows) = match is_light(background) {
            true => (0x232833, [0x0f8a4c, 0x9a36c9, 0xc4530a, 0x0b7c9e]),
            false => (0xdde4f0, [0x4fdc8f, 0xd98cff, 0xffa045, 0x55cdf0]),
        };
        let (text, arrows) = (Color::hex(text), arrows.map(|rgb| Paint::new(Color::hex(rgb))));
        Self { text, arrows, background, body, dense, fixed, positive, negative, field, pixel }
    }

    /// The paint of the body in a row.
    pub fn paint_of(&self, scene: &SceneRef, row: usize) -> Paint {
        match (*scene.colors.get(row), *scene.charges.get(row)) {
            (Some(color), _) => Paint::new(color),
            (_, charge) if charge > 0.0 => self.positive,
            (_, charge) if charge < 0.0 => self.negative,
            _ if *scene.fixed.get(row) => self.fixed,
            _ => self.body,
        }
    }
}

/// Whether dark marks show better than light ones. A clear colour still says which, by its hue.
pub(super) fn is_light(Color([red, green, blue, _]): Color) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1_400
}

/// A colour as the canvas holds it.
pub(super) fn premultiplied(color: Color) -> u32 {
    mix(0, Paint::new(color).pixel(), u32::from(color.0[3]) * 256 / 255)
}

/// Turns the canvas's pixels into plain RGBA.
pub(super) fn unmultiply(pixels: &mut [u32]) {
    for pixel in pixels.iter_mut().filter(|pixel| (1..255).contains(&(**pixel >> 24))) {
        let [red, green, blue, alpha] = pixel.to_le_bytes();
        let gain = (255 << 16) / u32::from(alpha);
        let [red, green, blue] = [red, green, blue]
            .map(|level| ((u32::from(level) * gain + 0x8000) >> 16).min(255) as u8);
        *pixel = u32::from_le_bytes([red, green, blue, alpha]);
    }
}
