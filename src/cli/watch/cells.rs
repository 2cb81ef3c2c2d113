//! Turns a picture into characters, two pixels to a cell.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use starwheel::render::{Picture, Screen};

/// The picture has this many pixels along each side of half a cell, so that edges are smooth.
const OVERSAMPLING: u32 = 3;

type Rgb = [u8; 3];

/// What the terminal can show.
#[derive(Clone, Copy)]
pub enum Palette {
    Full,
    /// The 256 colours of xterm.
    Indexed,
    /// Characters of growing weight.
    None,
}

impl Palette {
    pub fn from_environment() -> Self {
        let setting = |name| std::env::var(name).unwrap_or_default();
        if !setting("NO_COLOR").is_empty() {
            Self::None
        } else if cfg!(windows) || ["truecolor", "24bit"].contains(&setting("COLORTERM").as_str()) {
            Self::Full
        } else {
            Self::Indexed
        }
    }

    fn color(self, [red, green, blue]: Rgb) -> Color {
        match self {
            Self::Full => Color::Rgb(red, green, blue),
            Self::Indexed => Color::Indexed(nearest_index([red, green, blue])),
            Self::None => Color::Reset,
        }
    }
}

/// The screen that fills `area`. A cell is about twice as tall as it is wide.
pub fn screen(area: Rect) -> Screen {
    Screen::new(u32::from(area.width) * OVERSAMPLING, u32::from(area.height) * 2 * OVERSAMPLING)
}

pub fn paint(picture: &Picture, palette: Palette, area: Rect, buffer: &mut Buffer) {
    let grid = (usize::from(area.width), 2 * usize::from(area.height));
    for position in area.positions() {
        let (column, row) = (usize::from(position.x - area.x), usize::from(position.y - area.y));
        let [upper, lower] = [0, 1].map(|half| average(picture, grid, column, 2 * row + half));
        let symbol = if matches!(palette, Palette::None) { weight(upper, lower) } else { '▀' };
        buffer[position].set_char(symbol).set_fg(palette.color(upper)).set_bg(palette.color(lower));
    }
}

/// The colour of one square of a `grid` laid over the picture. It is the root of the mean square,
/// which is close to averaging light and keeps a small bright body from fading.
fn average(picture: &Picture, grid: (usize, usize), column: usize, row: usize) -> Rgb {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let span = |index, pixels, squares| index * pixels / squares..(index + 1) * pixels / squares;
    let (mut sums, mut count) = ([0u32; 3], 0);
    for y in span(row, height, grid.1) {
        for x in span(column, width, grid.0) {
            let pixel = &picture.rgba[4 * (y * width + x)..];
            sums.iter_mut().zip(pixel).for_each(|(sum, &level)| *sum += u32::from(level).pow(2));
            count += 1;
        }
    }
    sums.map(|sum| (sum / count.max(1)).isqrt() as u8)
}

fn weight(upper: Rgb, lower: Rgb) -> char {
    const RAMP: &[u8] = b" .:-=+*#%@";
    let light: usize = upper.into_iter().chain(lower).map(usize::from).sum();
    char::from(RAMP[light * RAMP.len() / (6 * 256)])
}

/// The nearer of the closest colour in xterm's 6 × 6 × 6 cube and the closest of its 24 greys.
fn nearest_index(color: Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = color.map(|value| {
        (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(value)).unwrap_or(0u8)
    });
    let mean = (color.into_iter().map(u16::from).sum::<u16>() / 3) as u8;
    let grey = (mean.saturating_sub(3) / 10).min(23);
    let error = |other: Rgb| -> u32 {
        color.into_iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    if error([8 + 10 * grey; 3]) < error(steps.map(|step| LEVELS[usize::from(step)])) {
        232 + grey
    } else {
        16 + 36 * steps[0] + 6 * steps[1] + steps[2]
    }
}
