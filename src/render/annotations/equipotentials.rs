//! Draws contours of a potential, from its values on a grid over the picture.

use super::text::Callout;
use super::{contours, lagrange};
use crate::error::{Result, resize};
use crate::forces::{FieldKind, Force};
use crate::math::sort_floats;
use crate::render::canvas::Canvas;
use crate::render::frame::Frame;
use glam::{DVec2, DVec3, dvec2};

/// The side of a cell, in CSS pixels, unless the sources are so many that it must be larger.
const CELL: f64 = 3.0;
/// The most terms that are summed for one picture, and the fewest nodes that are worth drawing.
const MAX_TERMS: f64 = 600_000.0;
const MIN_NODES: f64 = 400.0;
/// Evenly spaced contours span the middle nine tenths of the picture's potentials in about so many steps.
const STEPS: f64 = 10.0;

#[derive(Default)]
pub(super) struct Equipotentials {
    /// The potential at each node.
    nodes: Vec<f64>,
    levels: Vec<f64>,
    /// The field and the scale for which evenly spaced levels were chosen.
    chosen_for: Option<(FieldKind, f64)>,
    /// The Lagrange points on the screen, with their names.
    pub marks: Vec<Callout>,
}

impl Equipotentials {
    pub fn draw(&mut self, frame: &Frame, canvas: &mut Canvas) -> Result<()> {
        let Frame { scene, style, tracker, .. } = frame;
        self.marks.clear();
        let usual = || match scene.forces().any(|force| matches!(force, Force::Electric(_))) {
            true => FieldKind::Electric,
            false => FieldKind::Gravity,
        };
        let Some(kind) = frame.view.equipotentials.and_then(|toggle| toggle.setting(usual)) else {
            return Ok(());
        };
        let probe = scene.world.probe(kind)?;
        // The field is that of the last step, so it is read in the frame of that step.
        let (stepped, projection) = (tracker.stepped, tracker.shown.projection(frame.projection));
        let pair = stepped
            .pair
            .filter(|_| kind == FieldKind::Gravity && stepped.angular_velocity != DVec3::ZERO);
        let centrifugal = |point: DVec3| {
            pair.map_or(0.0, |pair| {
                0.5 * stepped.angular_velocity.cross(point - pair.barycenter).length_squared()
            })
        };
        let potential = |point: DVec3| probe.potential_at(point) - centrifugal(point);

        let (sight, most_nodes) =
            (projection.toward_viewer(), MAX_TERMS / probe.sources().max(2) as f64);
        if sight.z.abs() < 1e-3 || most_nodes < MIN_NODES {
            return Ok(());
        }
        let cell = (CELL * style.pixel)
            .max((canvas.size().element_product() / most_nodes).sqrt())
            .max(2.0);
        let [columns, rows] = canvas.size().to_array().map(|pixels| (pixels / cell) as usize + 2);
        resize(&mut self.nodes, columns * rows, 0.0)?;
        // The contours lie in the frame's plane z = 0.
        let on_plane = |point: DVec3| point - sight * (point.z / sight.z);
        let [across, down] = [projection.right, projection.down]
            .map(|axis| stepped.axes * on_plane(axis) / projection.scale);
        let corner = stepped.to_world(on_plane(projection.center))
            - across * projection.middle.x
            - down * projection.middle.y;
        for (y, row) in self.nodes.chunks_exact_mut(columns).enumerate() {
            for (x, node) in row.iter_mut().enumerate() {
                *node = potential(corner + (across * x as f64 + down * y as f64) * cell);
            }
        }

        if let Some(pair) = pair {
            let points = lagrange::points(&stepped, pair, &potential);
            self.choose_roche_levels(points.map(potential));
            for (point, number) in points.into_iter().zip(1..) {
                let place = projection.project(stepped.localize(point, DVec3::ZERO)[0]);
                for arm in [dvec2(3.0, 3.0) * style.pixel, dvec2(3.0, -3.0) * style.pixel] {
                    canvas.line(place - arm, place + arm, 1.4 * style.pixel, style.field);
                }
                let toward = if matches!(number, 2 | 5) { DVec2::Y } else { DVec2::NEG_Y };
                self.marks.push(Callout { name: format!("L{number}"), place, toward });
            }
        } else {
            self.choose_even_levels(kind, projection.scale);
        }
        let paint = style.field.faded(0.55);
        contours::trace(&self.nodes, columns, &self.levels, &mut |from, to| {
            canvas.short_line(from * cell, to * cell, style.pixel, paint);
        });
        Ok(())
    }

    /// The contours through L1 and L2, the horseshoe just outside L3, two about L4 and L5, and ever
    /// deeper ones. The one through L3 itself would be narrower there than a cell.
    fn choose_roche_levels(&mut self, [first, second, third, fourth, fifth]: [f64; 5]) {
        let top = fourth.min(fifth);
        self.chosen_for = None;
        self.levels.clear();
        self.levels.extend([first, second]);
        self.levels.extend([1.25, 0.6, 0.25].map(|share| top + share * (third - top)));
        self.levels
            .extend((1..8).map(|step| top + (first - top) * libm::exp2(1.3 * f64::from(step))));
        sort_floats(&mut self.levels);
    }

    /// Multiples of one step. They are kept until the view is zoomed, so that the contours hold still.
    fn choose_even_levels(&mut self, kind: FieldKind, scale: f64) {
        if self
            .chosen_for
            .is_some_and(|(field, then)| field == kind && (0.5..2.0).contains(&(scale / then)))
        {
            return;
        }
        let mut values: Vec<f64> = self.nodes.iter().step_by(7).copied().collect();
        sort_floats(&mut values);
        let [low, middle, high] = [1, 10, 19].map(|share| values[values.len() * share / 20]);
        let step = (high - low) / STEPS;
        self.levels.clear();
        self.chosen_for = step.is_normal().then_some((kind, scale));
        if step.is_normal() {
            self.levels.extend(
                (-30..=30).map(|steps| ((middle / step).round() + f64::from(steps)) * step),
            );
        }
    }
}
