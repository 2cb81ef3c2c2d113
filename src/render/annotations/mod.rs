//! What a figure draws besides the scene: equipotentials, ellipses, arrows and text.

mod arrows;
mod contours;
mod ellipses;
mod equipotentials;
mod lagrange;
mod legend;
mod text;

pub use text::Text;

use super::canvas::Canvas;
use super::frame::Frame;
use crate::error::Result;
use arrows::Arrows;
use equipotentials::Equipotentials;
use text::{Callout, Layout};

/// What annotations keep between pictures, so that their scales stay steady.
#[derive(Default)]
pub(super) struct Annotations {
    equipotentials: Equipotentials,
    arrows: Arrows,
    layout: Layout,
}

impl Annotations {
    /// Draws what lies behind the bodies.
    #[inline(never)]
    pub fn draw_behind(&mut self, frame: &Frame, canvas: &mut Canvas) -> Result<()> {
        self.equipotentials.draw(frame, canvas)?;
        if frame.view.ellipses == Some(true) {
            ellipses::draw(frame, canvas);
        }
        Ok(())
    }

    /// Draws what lies in front of them, and lays out the text. Text that comes first keeps its place.
    #[inline(never)]
    pub fn draw_in_front(&mut self, frame: &Frame, canvas: &mut Canvas) -> Result<()> {
        self.layout.start(frame.style, canvas.size());
        legend::clock(frame, &mut self.layout);
        legend::scale_bar(frame, &mut self.layout, canvas);
        self.arrows.draw(frame, canvas)?;
        if frame.view.labels == Some(true) {
            let radius = 4.0 * frame.style.pixel;
            for mark in &self.equipotentials.marks {
                self.layout.keep_clear(mark.place, radius);
            }
            legend::names(frame, &mut self.layout);
            for Callout { name, place, toward } in
                self.equipotentials.marks.iter().chain(&self.arrows.tips)
            {
                self.layout.place_beside(name, *place, radius, *toward);
            }
        }
        Ok(())
    }

    pub fn texts(&self) -> &[Text] {
        &self.layout.texts
    }
}
