//! The bodies: a section for each column that exists.

use super::cell::Cell;
use super::envelope::{Draft, Sections, Tag};
use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId, Column, Shape, check_count};
use crate::bytes::{Reader, Writer, damaged, require};
use crate::error::{Result, reserve};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::scene::json;
use std::sync::Arc;

/// The count, then every id, every position, every velocity and every mass.
const BODIES: Tag = *b"body";
const NAMES: Tag = *b"name";
const SHAPES: Tag = *b"shap";

/// Lists the columns of plain values, by `&` or by `&mut`.
macro_rules! plain_columns {
    ($($bodies:tt)+) => {
        [
            (*b"radi", $($bodies)+.radii),
            (*b"chrg", $($bodies)+.charges),
            (*b"fixd", $($bodies)+.fixed),
            (*b"thru", $($bodies)+.thrusts),
            (*b"seek", $($bodies)+.seeks),
            (*b"matl", $($bodies)+.materials),
            (*b"resi", $($bodies)+.resistances),
            (*b"gscl", $($bodies)+.gravity_scales),
            (*b"filt", $($bodies)+.filters),
            (*b"colr", $($bodies)+.colors),
            (*b"drag", $($bodies)+.draggable),
            (*b"star", $($bodies)+.stars),
            (*b"prev", $($bodies)+.previous),
            (*b"ornt", $($bodies)+.orientations),
            (*b"spin", $($bodies)+.angular_velocities),
            (*b"pror", $($bodies)+.previous_orientations),
            (*b"rigd", $($bodies)+.rigid_traits),
            (*b"actv", $($bodies)+.activities),
            (*b"char", $($bodies)+.characters),
            (*b"ignr", $($bodies)+.ignored),
        ]
    };
}

/// The plain columns, with their tags.
pub(super) fn plain<V: Vector>(bodies: &Bodies<V>) -> [(Tag, &dyn PlainColumn); 20] {
    plain_columns!(&bodies)
}

pub(super) fn plain_mut<V: Vector>(bodies: &mut Bodies<V>) -> [(Tag, &mut dyn PlainColumn); 20] {
    plain_columns!(&mut bodies)
}

pub(super) trait PlainColumn {
    fn save(&self, tag: Tag, draft: &mut Draft) -> Result<()>;
    fn load(&mut self, count: usize, input: &mut Reader) -> Result<()>;
}

impl<T: Cell + Clone + PartialEq> PlainColumn for Column<T> {
    fn save(&self, tag: Tag, draft: &mut Draft) -> Result<()> {
        let Some(values) = self.values() else { return Ok(()) };
        draft.section(tag, &mut |out| values.iter().try_for_each(|value| value.write(out)))
    }

    fn load(&mut self, count: usize, input: &mut Reader) -> Result<()> {
        for value in self.create(count)? {
            *value = T::read(input)?;
        }
        Ok(())
    }
}

pub(super) fn save<V: Vector>(bodies: &Bodies<V>, draft: &mut Draft) -> Result<()> {
    draft.section(BODIES, &mut |out| {
        reserve(&mut out.bytes, bodies.len() * row_bytes::<V>() + size_of::<u32>())?;
        out.list(bodies.ids.as_slice())?;
        out.raw(bytemuck::cast_slice(&bodies.positions))?;
        out.raw(bytemuck::cast_slice(&bodies.velocities))?;
        out.raw(bytemuck::cast_slice(&bodies.masses))
    })?;
    plain(bodies).into_iter().try_for_each(|(tag, column)| column.save(tag, draft))?;
    save_shared(&bodies.names, NAMES, draft, |name| Ok(name.into()))?;
    save_shared(&bodies.solids, SHAPES, draft, |solid| json::to_text(&solid.describe()))
}

/// Fills an empty store, and holds every body to the rules for one that a user adds.
pub(super) fn load<V: Vector>(sections: &Sections, bodies: &mut Bodies<V>) -> Result<()> {
    require(sections.find(BODIES).is_some())?;
    sections.read(BODIES, &mut |input| load_required(input, bodies))?;
    let count = bodies.len();
    for (tag, column) in plain_mut(bodies) {
        sections.read(tag, &mut |input| column.load(count, input))?;
    }
    bodies.review_stillness(0..count);
    // Before the names and shapes are in, which would be copied for each body that shares them.
    for row in 0..count {
        let mut body = bodies.describe(row);
        if let Some(character) = bodies.characters.get(row) {
            character.footing.ground.unwrap_or_default().normal.check("ground", 2)?;
            // This stands in for the shape that a character needs, which is checked below.
            body.radius = if body.radius == 0.0 { 1.0 } else { body.radius };
        }
        let checked = body.check(V::DIM).and_then(|()| body.solid_and_mass(bodies.are_rigid));
        checked.map_err(|error| error.at_item("bodies", row))?;
        require(
            bodies.previous_orientations.get(row).is_none_or(|angle| angle.abs() <= MAX_NUMBER),
        )?;
    }
    sections.read(NAMES, &mut |input| {
        load_shared(bodies.names.create(count)?, input, &mut |name| Ok(name.into()))
    })?;
    sections.read(SHAPES, &mut |input| {
        load_shapes(bodies.solids.create(count)?, (&bodies.radii, &bodies.fixed), V::DIM, input)
    })?;
    let has_size = |row| *bodies.radii.get(row) > 0.0 || bodies.solids.get(row).is_some();
    let characters = bodies.characters.values().unwrap_or_default().iter().enumerate();
    require(characters.filter(|(_, character)| character.is_some()).all(|(row, _)| has_size(row)))?;
    let mut solids = bodies.solids.values().unwrap_or_default().iter().flatten();
    require(bodies.are_rigid || !solids.any(|solid| matches!(**solid, Solid::Figure(_))))
}

/// The bytes that each body takes in the section that every snapshot has.
const fn row_bytes<V>() -> usize {
    size_of::<BodyId>() + 2 * size_of::<V>() + size_of::<f64>()
}

fn load_required<V: Vector>(input: &mut Reader, bodies: &mut Bodies<V>) -> Result<()> {
    let count = input.value::<u32>()? as usize;
    require(input.rest.len() as u64 == count as u64 * row_bytes::<V>() as u64)?;
    check_count(count as u64)?;
    bodies.extend(count)?;
    bodies.ids = Default::default();
    for _ in 0..count {
        bodies.ids.push(input.value::<BodyId>()?)?;
    }
    let columns: [&mut [u8]; 3] = [
        bytemuck::cast_slice_mut(&mut bodies.positions),
        bytemuck::cast_slice_mut(&mut bodies.velocities),
        bytemuck::cast_slice_mut(&mut bodies.masses),
    ];
    for column in columns {
        column.copy_from_slice(input.raw(column.len())?);
    }
    Ok(())
}

fn load_shapes(
    solids: &mut [Option<Arc<Solid>>],
    (radii, fixed): (&Column<f64>, &Column<bool>),
    dimensions: usize,
    input: &mut Reader,
) -> Result<()> {
    load_shared(solids, input, &mut |text| {
        let shape: Shape = json::read(text)?;
        shape.check(dimensions, true)?;
        Solid::new(&shape).map(Arc::new)
    })?;
    let mut may_move = None;
    for (row, solid) in solids.iter().enumerate() {
        let Some(solid) = solid else { continue };
        require(*radii.get(row) == 0.0)?;
        if !fixed.get(row) && !may_move.replace(solid).is_some_and(|last| Arc::ptr_eq(last, solid))
        {
            solid.describe().check(dimensions, false)?;
        }
    }
    Ok(())
}

// In a column of text that bodies may share, each row starts with one of these.
const NOTHING: u8 = 0;
const AS_BEFORE: u8 = 1;
const NEW_TEXT: u8 = 2;

fn save_shared<T: PartialEq + ?Sized>(
    column: &Column<Option<Arc<T>>>,
    tag: Tag,
    draft: &mut Draft,
    to_text: fn(&T) -> Result<String>,
) -> Result<()> {
    let Some(values) = column.values() else { return Ok(()) };
    draft.section(tag, &mut |out: &mut Writer| {
        let mut last = None;
        values.iter().try_for_each(|value| match value {
            None => out.value(NOTHING),
            Some(value) if last.replace(value).is_some_and(|last| Arc::ptr_eq(last, value)) => {
                out.value(AS_BEFORE)
            }
            Some(value) => out.value(NEW_TEXT).and_then(|()| out.list(to_text(value)?.as_bytes())),
        })
    })
}

fn load_shared<T: ?Sized>(
    values: &mut [Option<Arc<T>>],
    input: &mut Reader,
    from_text: &mut dyn FnMut(&str) -> Result<Arc<T>>,
) -> Result<()> {
    let mut last = None;
    for value in values {
        match input.value()? {
            NOTHING => continue,
            AS_BEFORE if last.is_some() => {}
            NEW_TEXT => {
                let len = input.value::<u32>()? as usize;
                last = Some(from_text(str::from_utf8(input.raw(len)?).map_err(|_| damaged())?)?);
            }
            _ => return Err(damaged()),
        }
        value.clone_from(&last);
    }
    Ok(())
}
