//! Finds a body whose state has left the range of numbers, and names the likely cause.

use crate::bodies::Bodies;
use crate::error::{Error, ErrorCode, Result, quoted};
use crate::forces::Forces;
use crate::math::Vector;

/// Refuses a state in which some body's position or velocity is out of range.
pub(crate) fn check_in_range<V: Vector>(bodies: &Bodies<V>, forces: &Forces<V>) -> Result<()> {
    let lost = bodies.moving_runs().find_map(|rows| {
        let mut states =
            bodies.positions[rows.clone()].iter().zip(&bodies.velocities[rows.clone()]);
        Some(rows.start + states.position(|(x, v)| !(x.is_in_range() && v.is_in_range()))?)
    });
    lost.map_or(Ok(()), |row| Err(diverged(bodies, forces, row)))
}

#[cold]
pub(crate) fn diverged<V: Vector>(bodies: &Bodies<V>, forces: &Forces<V>, row: usize) -> Error {
    let id = bodies.id(row);
    let name = bodies.names.get(row).as_deref().map(|name| format!(" ({})", quoted(name)));
    let cause = if forces.has_spring_on(id) {
        "a spring is probably too stiff for dt: lower its stiffness, or dt"
    } else if forces.fields().next().is_some() {
        "it probably passed too close to another body: add softening, or lower dt"
    } else {
        "a force or its speed is too great for dt: lower one of them"
    };
    let name = name.unwrap_or_default();
    Error::new(ErrorCode::Diverged, format!(": body {id}{name} ran away past 1e60; {cause}"))
}
