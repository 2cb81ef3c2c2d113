//! Draws a picture's text in DejaVu Sans.

use crate::failure::Outcome;
use ab_glyph::{Font, FontRef, OutlinedGlyph, PxScale, ScaleFont, point};
use starwheel::Color;
use starwheel::render::{Picture, Text};

/// The picture's pixels, with its text over them.
pub fn lettered(picture: &Picture) -> Outcome<Vec<u8>> {
    let mut rgba = picture.rgba.to_vec();
    let font = FontRef::try_from_slice(dejavu::sans::regular())?;
    for text in picture.texts {
        let glyphs = set(&font, text);
        // The outline is the text itself, drawn a pixel to each side.
        let around = (0..9).map(|side| ([side % 3 - 1, side / 3 - 1], text.outline));
        for ([right, down], color) in around.chain([([0, 0], text.color)]) {
            for glyph in &glyphs {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, coverage| {
                    let (x, y) = (
                        corner.x as i64 + right + i64::from(x),
                        corner.y as i64 + down + i64::from(y),
                    );
                    let width = i64::from(picture.width);
                    if (0..width).contains(&x) && (0..i64::from(picture.height)).contains(&y) {
                        blend(
                            &mut rgba.as_chunks_mut().0[(y * width + x) as usize],
                            color,
                            coverage,
                        );
                    }
                });
            }
        }
    }
    Ok(rgba)
}

/// The glyphs of a line, each in its place.
fn set(font: &FontRef, text: &Text) -> Vec<OutlinedGlyph> {
    // This library's scale is the height of a line, and not the em.
    let height = text.size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0);
    let natural: f32 = text
        .text
        .chars()
        .map(|letter| font.as_scaled(height).h_advance(font.glyph_id(letter)))
        .sum();
    let narrowing = (text.width as f32 / natural).min(1.0);
    let scaled = font.as_scaled(PxScale { x: height * narrowing, y: height });
    let mut x = text.center.x as f32 - natural * narrowing / 2.0;
    let baseline = (text.center.y as f32 + (scaled.ascent() + scaled.descent()) / 2.0).round();
    let place = |letter: char| {
        let glyph =
            font.glyph_id(letter).with_scale_and_position(scaled.scale(), point(x, baseline));
        x += scaled.h_advance(glyph.id);
        font.outline_glyph(glyph)
    };
    text.text.chars().filter_map(place).collect()
}

/// Lays a colour over a pixel that is not premultiplied.
fn blend(pixel: &mut [u8; 4], Color(color): Color, coverage: f32) {
    let over = coverage.min(1.0) * f32::from(color[3]) / 255.0;
    let opacity = over + (1.0 - over) * f32::from(pixel[3]) / 255.0;
    if over > 0.0 {
        for (old, new) in pixel.iter_mut().zip(color).take(3) {
            *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * over / opacity).round()
                as u8;
        }
        pixel[3] = (255.0 * opacity).round() as u8;
    }
}
