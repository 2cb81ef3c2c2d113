//! Draws each body's osculating ellipse.

use crate::render::canvas::{Canvas, Paint};
use crate::render::frame::Frame;
use crate::render::orbits::{Primary, gravitational_constant, ruling_orbit};
use glam::DVec2;

/// Only the first so many bodies have ellipses.
const MAX_ELLIPSES: usize = 500;
/// An arc is halved at most this often.
const MAX_DEPTH: u32 = 24;

pub(super) fn draw(frame: &Frame, canvas: &mut Canvas) {
    let Frame { scene, projection, style, .. } = frame;
    let rows: Vec<usize> = frame.rows.iter().cloned().flatten().take(MAX_ELLIPSES).collect();
    let (primaries, constant) = (Primary::all(scene, &rows), gravitational_constant(scene));
    // Many ellipses are fainter each, or they would hide the bodies.
    let opacity = (2.5 / (rows.len() as f64).sqrt()).clamp(0.15, 0.6);
    for &row in &rows {
        let Some(orbit) = ruling_orbit(scene, &primaries, row, constant) else { continue };
        let [major, minor] = [orbit.major, orbit.minor].map(|axis| projection.project_vector(axis));
        let arcs = Arcs {
            center: projection.project(orbit.center),
            width: style.pixel,
            paint: style.paint_of(scene, row).faded(opacity),
        };
        for ends in [[major, minor], [minor, -major], [-major, -minor], [-minor, major]] {
            arcs.draw(ends, 0.0, 0, canvas);
        }
    }
}

/// Arcs of one ellipse on the screen.
struct Arcs {
    center: DVec2,
    width: f64,
    paint: Paint,
}

impl Arcs {
    /// Halves an arc until it is straight to the eye or out of the picture. `ends` are from the
    /// centre, and `cosine` is that of the eccentric anomaly between them.
    fn draw(&self, [from, to]: [DVec2; 2], cosine: f64, depth: u32, canvas: &mut Canvas) {
        let cosine = ((1.0 + cosine) / 2.0).sqrt();
        let middle = (from + to) / (2.0 * cosine);
        let sag = middle.distance(from.midpoint(to));
        let (start, end) = (self.center + from, self.center + to);
        let reach = sag + self.width.min(100.0);
        if !((start.min(end) - reach).cmplt(canvas.size())
            & (start.max(end) + reach).cmpgt(DVec2::ZERO))
        .all()
        {
            return;
        }
        if sag < 0.1 || depth == MAX_DEPTH {
            return canvas.line(start, end, self.width, self.paint);
        }
        self.draw([from, middle], cosine, depth + 1, canvas);
        self.draw([middle, to], cosine, depth + 1, canvas);
    }
}
