//! Snapshots: the whole state of a simulation, as compact bytes.
//!
//! `docs/files.md` gives the layout. A reader skips the sections that it does not know.

mod cell;
mod columns;
mod envelope;
#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod update;

pub(super) use envelope::SIGNATURE;

use super::{Scene, json};
use crate::bodies::{Event, EventKind};
use crate::bytes::{Reader, damaged, require};
use crate::collision::Contacts;
use crate::error::{Error, ErrorCode, Result};
use crate::limits::{MAX_EVENTS, MAX_NUMBER};
use crate::math::Vector;
use crate::nbody::Field;
use crate::simulation::{AnySimulation, Simulation, Simulation2, Simulation3};
use cell::Cell;
use envelope::{Draft, Sections, Tag};

/// The scene without its bodies, in JSON.
const SCENE: Tag = *b"scen";
/// The time that `advance` has left over.
const REMAINDER: Tag = *b"rest";
const EVENTS: Tag = *b"evnt";
// What solvers and contacts remember between steps. Raise the digit whenever the layout changes:
// an older snapshot then opens without that state, which the next step works out afresh.
const SOLVERS: Tag = *b"sol1";
const CONTACTS: Tag = *b"con1";
const RIGID: Tag = *b"rig2";

impl<V: Vector> Simulation<V> {
    /// Saves everything. In this release the run continues from it bit for bit, and every later
    /// release opens it.
    ///
    /// ```
    /// use starwheel::{PresetOptions, Simulation2};
    ///
    /// let mut sim = Simulation2::preset("classic", &PresetOptions::new())?;
    /// let mut twin = Simulation2::restore(&sim.snapshot()?)?;
    /// sim.step_by(10)?;
    /// twin.step_by(10)?;
    /// assert_eq!(sim.positions(), twin.positions());
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        let mut draft = Draft::new()?;
        self.save_contents(&mut draft)?;
        self.save_history(&mut draft)?;
        draft.seal()
    }

    fn save_contents(&self, draft: &mut Draft) -> Result<()> {
        draft.section(SCENE, &mut |out| json::write(&self.scene_without_bodies(), out))?;
        columns::save(&self.bodies, draft)?;
        draft.section(REMAINDER, &mut |out| self.remainder.map(|time| time.max(0.0)).write(out))
    }

    /// Saves what earlier steps have left: events, and the state of the solvers and the contacts.
    fn save_history(&self, draft: &mut Draft) -> Result<()> {
        draft.section(EVENTS, &mut |out| {
            self.events.overflow.iter().chain(&self.events.unread).try_for_each(|event| {
                // Bodies are within the limit on numbers, but their surfaces may lie past it.
                let point = V::from_fn(|axis| event.point[axis].clamp(-MAX_NUMBER, MAX_NUMBER));
                Event { point, ..*event }.write(out)
            })
        })?;
        draft.section(SOLVERS, &mut |out| {
            self.forces.fields().try_for_each(|(force, field)| {
                out.value(force.id().unwrap_or_default())?;
                field.save(out)
            })
        })?;
        draft.section(CONTACTS, &mut |out| self.contacts.save(out))?;
        if let Some((world, store)) = self.rigid() {
            draft.section(RIGID, &mut |out| world.save(store, out))?;
        }
        Ok(())
    }

    /// Continues from a snapshot, whose dimensions must be those of `V`.
    pub fn restore(snapshot: &[u8]) -> Result<Self> {
        let (sections, scene) = open(snapshot)?;
        if scene.dimensions as usize != V::DIM {
            let problem =
                format!(": the snapshot is in {}D; AnySimulation takes either", scene.dimensions);
            return Err(Error::invalid(problem));
        }
        Self::from_sections(&sections, &scene).map_err(blame_snapshot)
    }

    /// Returns to a snapshot in place, as for rollback. If it is refused, nothing changes.
    ///
    /// ```
    /// let mut sim = starwheel::Simulation2::default();
    /// let start = sim.snapshot()?;
    /// sim.step()?;
    /// sim.load(&start)?;
    /// assert_eq!(sim.time(), 0.0);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn load(&mut self, snapshot: &[u8]) -> Result<()> {
        let (sections, scene) = open(snapshot)?;
        if scene.dimensions as usize != V::DIM {
            let (given, own) = (scene.dimensions, V::DIM);
            return Err(Error::invalid(format!(
                ": the snapshot is in {given}D and this simulation in {own}D; restore it as a new one"
            )));
        }
        self.replace_with(Self::from_sections(&sections, &scene).map_err(blame_snapshot)?);
        Ok(())
    }

    fn replace_with(&mut self, mut loaded: Self) {
        // A renderer tells by these that what it has kept is out of date.
        loaded.bodies.revision += self.bodies.revision + 1;
        loaded.forces.revision += self.forces.revision + 1;
        *self = loaded;
    }

    fn from_sections(sections: &Sections, scene: &Scene) -> Result<Self> {
        let mut sim = Self::with_settings(scene)?;
        columns::load(sections, &mut sim.bodies)?;
        sim.bodies.ids.skip_to(scene.next_body_id);
        sim.add_scene_forces(scene)?;
        sections.read(REMAINDER, &mut |input| {
            sim.remainder = Cell::read(input)?;
            require(sim.remainder.is_none_or(|time| (0.0..=MAX_NUMBER).contains(&time)))
        })?;
        if let Some((world, store)) = sim.rigid_mut() {
            // Adding a joint would wake its bodies.
            let activities = store.activities.clone();
            scene.add_joints_to(world, store)?;
            store.activities = activities;
        }
        sim.restore_history(sections)?;
        Ok(sim)
    }

    /// A rigid world must not have been stepped.
    fn restore_history(&mut self, sections: &Sections) -> Result<()> {
        sections.read(EVENTS, &mut |input| self.restore_events(input))?;
        sections.read(SOLVERS, &mut |input| self.restore_solvers(input))?;
        sections.read(CONTACTS, &mut |input| {
            Contacts::load(input).map(|saved| self.contacts = saved)
        })?;
        let Some((world, store)) = self.rigid_mut() else { return Ok(()) };
        sections.read(RIGID, &mut |input| world.load(store, input))
    }

    fn restore_events(&mut self, input: &mut Reader) -> Result<()> {
        while !input.rest.is_empty() {
            let event = Event::<V>::read(input)?;
            require(event.time.is_finite() && event.speed.is_finite() && event.count < 1 << 63)?;
            if event.kind == EventKind::Overflow {
                self.events.overflow = Some(event);
            } else {
                require(self.events.unread.len() < MAX_EVENTS)?;
                self.events.push(event);
            }
        }
        Ok(())
    }

    fn restore_solvers(&mut self, input: &mut Reader) -> Result<()> {
        let mut previous = None;
        while !input.rest.is_empty() {
            let id = input.value()?;
            require(previous.replace(id) < Some(id))?;
            self.forces.set_field(id, Field::load(input)?)?;
        }
        Ok(())
    }
}

impl AnySimulation {
    /// Saves everything, as [`Simulation::snapshot`] does.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        crate::with_simulation!(self, sim => sim.snapshot())
    }

    /// Continues from a snapshot in either number of dimensions.
    pub fn restore(snapshot: &[u8]) -> Result<Self> {
        let (sections, scene) = open(snapshot)?;
        match scene.dimensions {
            3 => Simulation3::from_sections(&sections, &scene).map(Self::from),
            _ => Simulation2::from_sections(&sections, &scene).map(Self::from),
        }
        .map_err(blame_snapshot)
    }
}

/// A snapshot's sections, and its scene with the settings checked.
fn open(snapshot: &[u8]) -> Result<(Sections<'_>, Scene)> {
    let sections = Sections::open(snapshot)?;
    scene_in(&sections).map(|scene| (sections, scene))
}

fn scene_in(sections: &Sections) -> Result<Scene> {
    let text =
        sections.find(SCENE).and_then(|bytes| str::from_utf8(bytes).ok()).ok_or_else(damaged)?;
    let scene = Scene::from_json(text).map_err(blame_snapshot)?;
    require(scene.bodies.is_empty() && scene.populations.is_empty())?;
    scene.check_settings().map_err(blame_snapshot)?;
    Ok(scene)
}

/// Rewords the refusal of a value, which the user did not write and cannot mend.
fn blame_snapshot(error: Error) -> Error {
    if matches!(error.code(), ErrorCode::Limit | ErrorCode::Unsupported) || error == damaged() {
        return error;
    }
    Error::invalid(format!(": the snapshot is damaged, or from a later release ({error})"))
}
