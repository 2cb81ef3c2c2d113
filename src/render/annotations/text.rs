//! Lays out lines of text so that none hides another, or a mark. The renderer has no font, and
//! leaves the drawing of them to whoever shows the picture.

use crate::bodies::Color;
use crate::render::style::Style;
use glam::{DVec2, dvec2};

/// The font's size, in CSS pixels.
const SIZE: f64 = 13.0;
/// Longer text is cut short.
const MAX_CHARACTERS: usize = 60;

/// A line of text to draw over a [`Picture`](crate::render::Picture), in its pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Text {
    /// The characters, with no line break.
    pub text: String,
    /// The middle of the line.
    pub center: DVec2,
    /// The font's size.
    pub size: f64,
    /// The room that it has. Text that would be wider must be narrowed to this.
    pub width: f64,
    /// Its colour.
    pub color: Color,
    /// The colour of an outline that parts it from what is behind it.
    pub outline: Color,
}

impl Text {
    fn half(&self) -> DVec2 {
        dvec2(self.width / 2.0, 0.6 * self.size)
    }
}

/// A name for a point of the screen, and the direction in which it is best placed.
pub(super) struct Callout {
    pub name: String,
    pub place: DVec2,
    pub toward: DVec2,
}

#[derive(Default)]
pub(super) struct Layout {
    pub texts: Vec<Text>,
    /// The boxes that no more text may enter: the middle of each, and half its size.
    taken: Vec<(DVec2, DVec2)>,
    picture: DVec2,
    size: f64,
    colors: Option<[Color; 2]>,
}

impl Layout {
    pub fn start(&mut self, style: &Style, picture: DVec2) {
        self.texts.clear();
        self.taken.clear();
        let [red, green, blue, _] = style.background.0;
        (self.picture, self.size) = (picture, SIZE * style.pixel);
        self.colors = Some([style.text, Color([red, green, blue, 200])]);
    }

    fn line(&self, words: &str) -> Text {
        let printable = words.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
        let mut text: String = printable.clone().take(MAX_CHARACTERS).collect();
        text.extend(printable.skip(MAX_CHARACTERS).take(1).map(|_| '…'));
        let width = text.chars().map(advance).sum::<f64>() * self.size;
        let [color, outline] = self.colors.unwrap_or([Color::WHITE; 2]);
        Text { text, center: DVec2::ZERO, size: self.size, width, color, outline }
    }

    /// Keeps the lines that are placed beside something off a mark.
    pub fn keep_clear(&mut self, center: DVec2, radius: f64) {
        self.taken.push((center, DVec2::splat(radius)));
    }

    fn add(&mut self, text: Text) {
        self.taken.push((text.center, text.half()));
        self.texts.push(text);
    }

    /// Places a line with the middle of its left end at `start`.
    pub fn place_at(&mut self, words: &str, start: DVec2) {
        let line = self.line(words);
        self.add(Text { center: start + dvec2(line.width / 2.0, 0.0), ..line });
    }

    /// Places a line beside a circle, as near to the direction `toward` as it can be while it is in the
    /// picture and hides nothing. If there is no such place, it is left out.
    pub fn place_beside(&mut self, words: &str, center: DVec2, radius: f64, toward: DVec2) {
        const SIDES: [[f64; 2]; 8] = [
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.0, -1.0],
            [0.0, 1.0],
            [1.0, -1.0],
            [1.0, 1.0],
            [-1.0, -1.0],
            [-1.0, 1.0],
        ];
        let line = self.line(words);
        let half = line.half();
        let is_free = |middle: &DVec2| {
            let overlaps = |&(other, reach): &(DVec2, DVec2)| {
                (other - *middle).abs().cmplt(reach + half).all()
            };
            (middle.cmpge(half) & middle.cmple(self.picture - half)).all()
                && !self.taken.iter().any(overlaps)
        };
        let beside =
            |side: [f64; 2]| center + DVec2::from(side) * (half + radius + 0.15 * self.size);
        let turn = |side: [f64; 2]| -DVec2::from(side).normalize().dot(toward);
        let free = SIDES.into_iter().filter(|&side| is_free(&beside(side)));
        if let Some(center) = free.min_by(|&a, &b| turn(a).total_cmp(&turn(b))).map(beside) {
            self.add(Text { center, ..line });
        }
    }
}

/// About the width of a character in a sans-serif font, over the font's size.
fn advance(letter: char) -> f64 {
    match letter {
        ' ' | '.' | ',' | ':' | ';' | '\'' | '!' | 'i' | 'j' | 'l' | 'I' => 0.3,
        'f' | 'r' | 't' | '-' | '(' | ')' | 'J' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '\u{2000}'.. => 0.95,
        'A'..='Z' => 0.72,
        _ => 0.6,
    }
}
