//! Every body of a simulation, as columns.

use super::column::{Rows, discard_new, existing};
use super::shape::Solid;
use super::still::StillSet;
use super::turning::{Activity, RigidTraits};
use super::{Body, BodyId, CharacterState, Color, Column, Ids, PackedStar, Seek};
use crate::error::{Error, Result};
use crate::limits::MAX_BODIES;
use crate::math::Vector;
use std::ops::Range;
use std::sync::Arc;

/// A body's own values for contacts; `None` stands for the scene's.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Material {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
}

/// Which bodies a body meets, and whether it pushes them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Filter {
    pub layer: u32,
    pub collides_with: u32,
    pub sensor: bool,
}

impl Filter {
    /// Whether each of the two is on a layer that the other meets.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.layer & other.collides_with != 0 && other.layer & self.collides_with != 0
    }
}

/// A body's multipliers for the forces of these names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Resistance {
    pub drag: f64,
    pub damping: f64,
}

/// The bodies, one row each. Rows move when a body is removed; ids do not.
///
/// Other layers read and write values freely, but add and remove rows only through the methods. One
/// that changes a fixed body says so through the methods in `still.rs`.
#[derive(Clone)]
pub(crate) struct Bodies<V> {
    pub ids: Ids,
    pub positions: Vec<V>,
    pub velocities: Vec<V>,
    pub masses: Vec<f64>,
    pub radii: Column<f64>,
    pub solids: Column<Option<Arc<Solid>>>,
    pub charges: Column<f64>,
    pub fixed: Column<bool>,
    pub thrusts: Column<V>,
    pub seeks: Column<Option<Seek>>,
    pub materials: Column<Material>,
    pub resistances: Column<Resistance>,
    pub gravity_scales: Column<f64>,
    pub filters: Column<Filter>,
    pub colors: Column<Option<Color>>,
    pub draggable: Column<bool>,
    pub names: Column<Option<Arc<str>>>,
    pub stars: Column<PackedStar>,
    /// Where each body was before the last step of `advance`; `None` if it jumped there since.
    pub previous: Column<Option<V>>,
    /// Whether the scene is rigid. Only then can the next seven columns exist.
    pub are_rigid: bool,
    pub orientations: Column<f64>,
    pub angular_velocities: Column<f64>,
    pub previous_orientations: Column<Option<f64>>,
    pub rigid_traits: Column<RigidTraits>,
    pub characters: Column<Option<Box<CharacterState>>>,
    pub ignored: Column<Option<Arc<[BodyId]>>>,
    pub activities: Column<Activity>,
    /// Counts the changes to rows, and to anything but position, velocity, thrust and seek.
    /// It tells a cache when it is stale. It is not saved, so results must not depend on it.
    pub revision: u64,
    pub(super) still: StillSet,
}

impl<V: Vector> Default for Bodies<V> {
    fn default() -> Self {
        Self {
            ids: Ids::default(),
            positions: Vec::new(),
            velocities: Vec::new(),
            masses: Vec::new(),
            radii: Column::new(0.0),
            solids: Column::new(None),
            charges: Column::new(0.0),
            fixed: Column::new(false),
            thrusts: Column::new(V::ZERO),
            seeks: Column::new(None),
            materials: Column::new(Material::default()),
            resistances: Column::new(Resistance { drag: 1.0, damping: 1.0 }),
            gravity_scales: Column::new(1.0),
            filters: Column::new(Filter { layer: 1, collides_with: u32::MAX, sensor: false }),
            colors: Column::new(None),
            draggable: Column::new(true),
            names: Column::new(None),
            stars: Column::new(PackedStar::default()),
            previous: Column::new(None),
            are_rigid: false,
            orientations: Column::new(0.0),
            angular_velocities: Column::new(0.0),
            previous_orientations: Column::new(None),
            rigid_traits: Column::new(RigidTraits::default()),
            characters: Column::new(None),
            ignored: Column::new(None),
            activities: Column::new(Activity::Edited),
            revision: 0,
            still: StillSet::default(),
        }
    }
}

/// Refuses a total that is past the limit on bodies.
pub(crate) fn check_count(total: u64) -> Result<()> {
    if total <= MAX_BODIES as u64 {
        return Ok(());
    }
    Err(Error::limit(format!(": {total} bodies are too many; the limit is {MAX_BODIES}")))
}

impl<V: Vector> Bodies<V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn id(&self, index: usize) -> BodyId {
        self.ids.as_slice()[index]
    }

    /// Whether no force moves the body: it is fixed, or it is seeking.
    #[inline]
    pub fn is_driven(&self, index: usize) -> bool {
        *self.fixed.get(index) || self.seeks.get(index).is_some()
    }

    /// Whether any body may be driven. If not, loops need not ask of each.
    #[inline]
    pub fn has_driven(&self) -> bool {
        self.fixed.values().is_some() || self.seeks.values().is_some()
    }

    #[inline(never)]
    fn columns(&mut self) -> [&mut dyn Rows; 25] {
        self.revision += 1;
        [
            &mut self.positions,
            &mut self.velocities,
            &mut self.masses,
            &mut self.radii,
            &mut self.solids,
            &mut self.charges,
            &mut self.fixed,
            &mut self.thrusts,
            &mut self.seeks,
            &mut self.materials,
            &mut self.resistances,
            &mut self.gravity_scales,
            &mut self.filters,
            &mut self.colors,
            &mut self.draggable,
            &mut self.names,
            &mut self.stars,
            &mut self.previous,
            &mut self.orientations,
            &mut self.angular_velocities,
            &mut self.previous_orientations,
            &mut self.rigid_traits,
            &mut self.characters,
            &mut self.ignored,
            &mut self.activities,
        ]
    }

    /// Runs `add`, which may only append bodies. If it fails, they go, with the columns that they made.
    pub fn all_or_none<T>(&mut self, add: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let existed = existing(&self.columns());
        self.append(add).inspect_err(|_| discard_new(&mut self.columns(), existed))
    }

    /// The same, for an `add` that is refused before it makes a column, if at all.
    fn append<T>(&mut self, add: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (count, next_id) = (self.len(), self.ids.next());
        let added = add(self).inspect_err(|_| self.rewind(count, next_id))?;
        self.review_stillness(count..self.len());
        Ok(added)
    }

    fn rewind(&mut self, count: usize, next_id: BodyId) {
        self.truncate_stillness(count);
        self.ids.rewind(count, next_id);
        self.columns().into_iter().for_each(|column| column.truncate(count));
    }

    /// Appends `count` rows that have no ids yet.
    fn grow(&mut self, count: usize) -> Result<Range<usize>> {
        check_count((self.len() as u64).saturating_add(count as u64))?;
        let rows = self.len()..self.len() + count;
        self.columns().into_iter().try_for_each(|column| column.grow(rows.end))?;
        self.masses[rows.clone()].fill(1.0);
        Ok(rows)
    }

    /// Appends `count` default bodies for the caller to fill in, and returns their rows.
    pub fn extend(&mut self, count: usize) -> Result<Range<usize>> {
        self.append(|bodies| {
            let rows = bodies.grow(count)?;
            bodies.ids.extend(count)?;
            Ok(rows)
        })
    }

    /// Appends a body that has passed its check, under its own id if it has one.
    pub fn push(&mut self, body: &Body) -> Result<BodyId> {
        self.append(|bodies| {
            let id = body.id.unwrap_or(bodies.ids.next());
            let row = bodies.grow(1)?.start;
            bodies.ids.push(id)?;
            bodies.write(row, body)?;
            Ok(id)
        })
    }

    /// Overwrites a row, but not its id, with a body that has passed its check.
    /// If memory runs out, the row is left partly written.
    pub fn write(&mut self, index: usize, body: &Body) -> Result<()> {
        self.fill(index..index + 1, body)
    }

    /// Does the same to many rows, which share one copy of the body's shape and name.
    pub fn fill(&mut self, rows: Range<usize>, body: &Body) -> Result<()> {
        self.fill_with(rows, body, body.solid_and_mass(self.are_rigid)?)
    }

    /// The same, given the body's solid and mass. Only a lack of memory can then fail it.
    pub fn fill_with(
        &mut self,
        rows: Range<usize>,
        body: &Body,
        (solid, mass): (Option<Arc<Solid>>, f64),
    ) -> Result<()> {
        let count = self.len();
        let Body { restitution, friction, drag, damping, layer, collides_with, sensor, .. } = *body;
        let name = body.name.as_deref().map(Arc::from);
        let star = body.star.as_ref().map(PackedStar::new).unwrap_or_default();
        self.revision += 1;
        for row in rows {
            self.log_if_still(row);
            self.radii.set(row, body.radius, count)?;
            self.solids.set(row, solid.clone(), count)?;
            self.charges.set(row, body.charge, count)?;
            self.fixed.set(row, body.fixed, count)?;
            self.thrusts.set(row, body.thrust.to(), count)?;
            self.seeks.set(row, body.seek, count)?;
            self.materials.set(row, Material { restitution, friction }, count)?;
            self.resistances.set(row, Resistance { drag, damping }, count)?;
            self.gravity_scales.set(row, body.gravity_scale, count)?;
            self.filters.set(row, Filter { layer, collides_with, sensor }, count)?;
            self.colors.set(row, body.color, count)?;
            self.draggable.set(row, body.draggable, count)?;
            self.names.set(row, name.clone(), count)?;
            self.stars.set(row, star, count)?;
            self.place(row, body.position.to());
            self.velocities[row] = body.velocity.to();
            self.masses[row] = mass;
            if self.are_rigid {
                self.write_rigid_keys(row, body)?;
            }
            self.review_stillness(row..row + 1);
        }
        Ok(())
    }

    /// Puts a body at `position` in one jump, which interpolation will not smear.
    #[inline]
    pub fn place(&mut self, index: usize, position: V) {
        if self.positions[index] != position {
            if let Some(previous) = self.previous.values_mut() {
                previous[index] = None;
            }
            self.mark_edited(index);
        }
        self.positions[index] = position;
    }

    /// The description of the body in a row.
    pub fn describe(&self, index: usize) -> Body {
        let Material { restitution, friction } = *self.materials.get(index);
        let Resistance { drag, damping } = *self.resistances.get(index);
        let Filter { layer, collides_with, sensor } = *self.filters.get(index);
        Body {
            id: Some(self.id(index)),
            name: self.names.get(index).as_deref().map(String::from),
            position: self.positions[index].into(),
            velocity: self.velocities[index].into(),
            orbit: None,
            mass: self.masses[index],
            radius: *self.radii.get(index),
            shape: self.solids.get(index).as_deref().map(Solid::describe),
            charge: *self.charges.get(index),
            fixed: *self.fixed.get(index),
            thrust: (*self.thrusts.get(index)).into(),
            seek: *self.seeks.get(index),
            restitution,
            friction,
            drag,
            damping,
            gravity_scale: *self.gravity_scales.get(index),
            sensor,
            layer,
            collides_with,
            color: *self.colors.get(index),
            draggable: *self.draggable.get(index),
            star: self.stars.get(index).describe(),
            ..self.rigid_keys(index)
        }
    }

    /// Removes a row; the last body takes its place.
    pub fn remove(&mut self, index: usize) {
        self.swap_remove_stillness(index);
        self.ids.swap_remove(index);
        self.columns().into_iter().for_each(|column| column.swap_remove(index));
    }
}
