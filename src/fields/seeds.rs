//! Where lines start when the caller gives no points: in numbers proportional to each source.

use super::probe::Pole;
use super::trace::{End, Tracer};
use crate::error::Result;
use crate::forces::FieldKind;
use glam::DVec3;
use std::f64::consts::{PI, TAU};

type Lines = Vec<Vec<DVec3>>;

pub(super) fn spread(tracer: &mut Tracer, count: usize) -> Result<Lines> {
    let mut lines = Vec::new();
    if tracer.probe.poles.is_empty() {
        across_bounds(tracer, count, &mut lines)?;
    } else if tracer.probe.kind == FieldKind::Magnetic {
        around_wires(tracer, count, &mut lines)?;
    } else {
        from_poles(tracer, count, &mut lines)?;
    }
    lines.retain(|line| line.len() > 1);
    Ok(lines)
}

/// Each pole that gets lines, with how many, when a `total` of `weight` gets `count`.
///
/// Rounding the running total, and not each share, gives a crowd of weak poles its lines too.
fn shares(
    poles: &[Pole],
    count: usize,
    total: f64,
    weight: impl Fn(&Pole) -> f64,
) -> impl Iterator<Item = (&Pole, usize)> {
    let mut owed = 0.0;
    poles.iter().filter_map(move |pole| {
        // Divided first, since the lines for one unit of a faint enough total are infinite.
        owed += weight(pole).max(0.0) / total * count as f64;
        let lines = (owed + 1e-9).round().max(0.0);
        owed -= lines;
        (lines > 0.0).then_some((pole, lines as usize))
    })
}

/// Lines leave the poles of the stronger sign. Those of the other sign add only the lines that
/// come to them from the bounds, since the rest are already drawn.
fn from_poles(tracer: &mut Tracer, count: usize, lines: &mut Lines) -> Result<()> {
    let poles = &tracer.probe.poles;
    let total = |sense: f64| poles.iter().map(|pole| (pole.strength * sense).max(0.0)).sum::<f64>();
    let stronger = if total(1.0) >= total(-1.0) { 1.0 } else { -1.0 };
    for sense in [stronger, -stronger] {
        for (pole, share) in shares(poles, count, total(stronger), |pole| pole.strength * sense) {
            tracer.spend(1)?;
            let (axis, gap) = outward(tracer, pole);
            let radius = (1e-3 * tracer.size)
                .min(0.01 * gap)
                .max(0.5 * pole.kernel.softening_squared.sqrt());
            for index in 0..share {
                let direction = fan(axis, index, share, tracer.probe.dimensions);
                let mut line = tracer.follow(pole.position + direction * radius, sense)?;
                if line.points.len() > 1 && (sense == stronger || line.end == End::Bounds) {
                    line.points.insert(0, pole.position);
                    if sense < 0.0 {
                        line.points.reverse();
                    }
                    lines.push(line.points);
                }
            }
        }
    }
    Ok(())
}

/// The direction away from a pole's nearest neighbour, and how far off that is.
fn outward(tracer: &Tracer, pole: &Pole) -> (DVec3, f64) {
    let probe = tracer.probe;
    let away = |(other, gap): (&Pole, f64)| (probe.offset(other, pole.position) / gap, gap);
    probe.nearest(pole.position).map_or((DVec3::X, f64::INFINITY), away)
}

/// One of `count` even directions. None points against `axis`, where the line between two like
/// charges would die at the point of no field.
fn fan(axis: DVec3, index: usize, count: usize, dimensions: usize) -> DVec3 {
    let place = (index as f64 + 0.5) / count as f64;
    if dimensions == 2 {
        let (sin, cos) = libm::sincos(TAU * place);
        return DVec3::Z.cross(axis) * sin - axis * cos;
    }
    // Equal areas of the sphere, turning by the golden angle.
    let (sin, cos) = libm::sincos(index as f64 * PI * (3.0 - 5.0_f64.sqrt()));
    let (along, (first, second)) = (1.0 - 2.0 * place, axis.any_orthonormal_pair());
    axis * along + (first * cos + second * sin) * (1.0 - along * along).sqrt()
}

/// Rings whose radii grow geometrically, which puts the same flux between each two.
fn around_wires(tracer: &mut Tracer, count: usize, lines: &mut Lines) -> Result<()> {
    /// The outermost radius over the innermost.
    const RANGE: f64 = 20.0;
    let poles = &tracer.probe.poles;
    let total: f64 = poles.iter().map(|pole| pole.strength.abs()).sum();
    let middle = tracer.min.midpoint(tracer.max);
    for (pole, share) in shares(poles, count, total, |pole| pole.strength.abs()) {
        tracer.spend(1)?;
        let (axis, _) = outward(tracer, pole);
        let center = pole.position.with_z(middle.z);
        let room = (center - tracer.min).min(tracer.max - center).truncate().min_element();
        let drawn = lines.len();
        for index in 0..share {
            let shrink = libm::pow(RANGE, -(index as f64) / share as f64);
            let radius = 0.95 * room.max(0.1 * tracer.size) * shrink;
            let seed = center + axis * radius;
            // A ring around several wires may already have been drawn for another of them.
            let spacing = 0.5 * radius * (1.0 - libm::pow(RANGE, -1.0 / share as f64));
            tracer.spend(drawn)?;
            if !lines[..drawn].iter().flatten().any(|point| point.distance(seed) < spacing) {
                lines.push(tracer.through(seed)?.points);
            }
        }
    }
    Ok(())
}

/// With no poles the lines are parallel: space them evenly across the bounds.
fn across_bounds(tracer: &mut Tracer, count: usize, lines: &mut Lines) -> Result<()> {
    let (middle, size) = (tracer.min.midpoint(tracer.max), tracer.max - tracer.min);
    let Some(along) = tracer.probe.at(middle).try_normalize() else { return Ok(()) };
    let across = DVec3::Z.cross(along).try_normalize().unwrap_or(DVec3::X);
    let deep = along.cross(across);
    let span = |direction: DVec3| {
        direction / (direction / size).abs().to_array().into_iter().fold(0.0, f64::max)
    };
    let rows = if tracer.probe.dimensions == 2 { 1 } else { count.isqrt().max(1) };
    let columns = count.div_ceil(rows);
    for index in 0..count {
        let place = |at: usize, of: usize| (at as f64 + 0.5) / of as f64 - 0.5;
        let depth = if rows > 1 { span(deep) * place(index / columns, rows) } else { DVec3::ZERO };
        lines.push(
            tracer.through(middle + span(across) * place(index % columns, columns) + depth)?.points,
        );
    }
    Ok(())
}
