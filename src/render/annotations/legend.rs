//! The clock, the scale bar and the names of bodies.

use super::text::Layout;
use crate::render::canvas::{Canvas, Paint};
use crate::render::frame::Frame;
use crate::simulation::{DisplayUnit, Toggle};
use glam::{DVec2, dvec2};

/// From the picture's edges, in CSS pixels.
const INSET: f64 = 14.0;
/// The greatest share of the picture's width that the scale bar takes.
const BAR_SHARE: f64 = 0.25;
/// Only the first so many names in the picture are tried.
const MAX_NAMES: usize = 300;

fn unit_of(key: &Option<Toggle<DisplayUnit>>) -> Option<DisplayUnit> {
    key.clone()?.setting(DisplayUnit::default)
}

/// A number down to the digit of 10 to the power `last`, with its unit.
fn quantity(value: f64, last: f64, unit: &DisplayUnit) -> String {
    let first = if value == 0.0 { last } else { libm::log10(value.abs()).floor() };
    let number = match first < 7.0 && last > -7.0 {
        true => format!("{value:.*}", -last as usize),
        false => format!("{value:.*e}", ((first - last) as usize).min(6)),
    };
    format!("{number} {}", unit.unit).trim_end().into()
}

pub(super) fn clock(frame: &Frame, layout: &mut Layout) {
    let Some(unit) = unit_of(&frame.view.clock) else { return };
    // Its last digit changes a few times in a second.
    let last = (libm::log10(frame.time_scale() / unit.per) - 0.3).floor();
    layout.place_at(
        &quantity(frame.scene.time / unit.per, last, &unit),
        dvec2(INSET, INSET + 4.0) * frame.style.pixel,
    );
}

pub(super) fn scale_bar(frame: &Frame, layout: &mut Layout, canvas: &mut Canvas) {
    let Some(unit) = unit_of(&frame.view.scale_bar) else { return };
    let (pixel, pixels_per_unit) = (frame.style.pixel, frame.projection.scale * unit.per);
    let most = BAR_SHARE * canvas.size().x / pixels_per_unit;
    let power = libm::log10(most).floor();
    let decade = libm::exp10(power);
    let length = [5.0, 2.0].into_iter().find(|step| step * decade <= most).unwrap_or(1.0) * decade;
    let start = dvec2(INSET * pixel, canvas.size().y - INSET * pixel);
    let (end, paint) = (start + dvec2(length * pixels_per_unit, 0.0), Paint::new(frame.style.text));
    canvas.rectangle(start - dvec2(0.0, pixel), end + dvec2(0.0, pixel), paint);
    for (x, inward) in [(start.x, pixel), (end.x, -pixel)] {
        canvas.rectangle(
            dvec2(x.min(x + inward), start.y - 4.0 * pixel),
            dvec2(x.max(x + inward), start.y),
            paint,
        );
    }
    layout.place_at(&quantity(length, power, &unit), start - dvec2(0.0, 14.0 * pixel));
}

pub(super) fn names(frame: &Frame, layout: &mut Layout) {
    let Frame { scene, projection, style, .. } = frame;
    let Some(names) = scene.names.values() else { return };
    let named =
        frame.rows.iter().cloned().flatten().filter_map(|row| Some((row, names[row].as_deref()?)));
    let placed =
        named.map(|(row, name)| (row, name, projection.project(scene.world.position(row))));
    let is_seen =
        |place: DVec2| place.min_element() >= 0.0 && place.cmple(2.0 * projection.middle).all();
    for (row, name, place) in placed.filter(|&(_, _, place)| is_seen(place)).take(MAX_NAMES) {
        let least = frame.view.min_pixel_radius.unwrap_or(3.0)
            * style.pixel
            * if frame.sun == Some(row) { 2.0 } else { 1.0 };
        // A wide platform is named just off its surface.
        let [min, max] = scene.extent(row);
        let radius = (max - min).truncate().min_element() / 2.0 * projection.scale;
        layout.place_beside(name, place, radius.max(least), DVec2::X);
    }
}
