//! A simulation's forces: adding, finding and removing them.

use super::cores::{Core, Cores};
use super::law::{ForceInput, Law, Prepared};
use super::{Force, Spring, pair, with_law};
use crate::bodies::{Bodies, BodyId, needs_mass};
use crate::bytes::damaged;
use crate::error::{Error, ErrorCode, Result, reserve};
use crate::math::Vector;
use crate::nbody::{Field, Settings, Solver};

/// Names a force. Ids count from 0 in order of creation, and are never reused.
pub type ForceId = u32;

pub(super) struct Entry<V: Vector> {
    pub force: Force,
    pub prepared: Prepared<V>,
}

/// Every force of a simulation.
#[derive(Default)]
pub(crate) struct Forces<V: Vector> {
    /// In order of id, which is also the order of summation.
    pub(super) entries: Vec<Entry<V>>,
    /// Where in `entries` the forces are that act block by block: all but the springs.
    pub(super) blockwise: Vec<usize>,
    /// Each body's acceleration from springs; empty if there are none.
    pub(super) spring_accelerations: Vec<V>,
    pub(super) cores: Cores<V>,
    next_id: ForceId,
    /// Counts the changes to the list. It tells a cache when it is stale, and is not saved.
    pub revision: u64,
}

impl Force {
    fn check(&self, dimensions: usize) -> Result<()> {
        with_law!(self, law => law.check(dimensions))
    }

    fn named_bodies(&self) -> impl Iterator<Item = (&'static str, BodyId)> {
        with_law!(self, law => law.named_bodies()).into_iter().flatten()
    }

    pub(crate) fn pair_settings(&self) -> Option<Settings> {
        with_law!(self, law => law.pair_settings())
    }

    pub(super) fn as_spring(&self) -> Option<&Spring> {
        if let Self::Spring(spring) = self { Some(spring) } else { None }
    }

    /// For a pair force, what it sums over: the masses or the charges, if there are any.
    pub(crate) fn strengths<'a, V: Vector>(&self, bodies: &'a Bodies<V>) -> Option<&'a [f64]> {
        match self {
            Self::Gravity(_) => Some(&bodies.masses),
            Self::Electric(_) => bodies.charges.values(),
            _ => None,
        }
    }

    /// Refuses a force that cannot act on these bodies.
    fn check_bodies<V: Vector>(&self, bodies: &Bodies<V>) -> Result<()> {
        self.check(V::DIM)?;
        for (key, id) in self.named_bodies() {
            let row = bodies.ids.index_of(id).map_err(|error| error.at(key))?;
            if self.as_spring().is_some() && bodies.masses[row] == 0.0 {
                return Err(needs_mass(key));
            }
        }
        Ok(())
    }

    /// Refuses a pair force whose solver cannot serve these bodies. This is for set-up alone: a
    /// solver that suited the bodies at the start is not refused for where they have since gone.
    pub(crate) fn check_solver<V: Vector>(&self, bodies: &Bodies<V>) -> Result<()> {
        self.check(V::DIM)?;
        let Some((settings, strengths)) = self.pair_settings().zip(self.strengths(bodies)) else {
            return Ok(());
        };
        Field::check_solver(&pair::particles(&ForceInput::now(bodies), strengths), &settings)
    }
}

impl<V: Vector> Forces<V> {
    /// Every force, in order of id, and with its id set.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Force> {
        self.entries.iter().map(|entry| &entry.force)
    }

    /// The force at a place in that order.
    pub fn at(&self, index: usize) -> Option<&Force> {
        Some(&self.entries.get(index)?.force)
    }

    pub fn springs(&self) -> impl Iterator<Item = &Spring> {
        self.iter().filter_map(Force::as_spring)
    }

    pub fn has_spring_on(&self, id: BodyId) -> bool {
        self.springs().any(|spring| spring.a == id || spring.b == id)
    }

    /// The id that the next new force gets.
    pub fn next_id(&self) -> ForceId {
        self.next_id
    }

    /// Makes sure that no new force gets an id below `next_id`.
    pub fn skip_to(&mut self, next_id: ForceId) {
        self.next_id = self.next_id.max(next_id);
    }

    fn index_of(&self, id: ForceId) -> Result<usize> {
        let found = self.entries.binary_search_by_key(&Some(id), |entry| entry.force.id());
        found.map_err(|_| {
            Error::new(
                ErrorCode::UnknownForce,
                format!(": no force has id {id}; forces() lists them"),
            )
        })
    }

    pub fn get(&self, id: ForceId) -> Result<&Force> {
        Ok(&self.entries[self.index_of(id)?].force)
    }

    /// Checks and adds a force. If it has an id, that must be above every id so far.
    pub fn add(&mut self, mut force: Force, bodies: &Bodies<V>) -> Result<ForceId> {
        force.check_bodies(bodies)?;
        let id = force.id().unwrap_or(self.next_id);
        if id < self.next_id {
            return Err(Error::invalid(format!("must be unique, but {id} is taken")).at("id"));
        }
        let next_id =
            id.checked_add(1).ok_or_else(|| Error::limit(format!(": ids must be below {id}")))?;
        reserve(&mut self.entries, 1)?;
        if force.as_spring().is_none() {
            self.blockwise.push(self.entries.len());
        }
        force.set_id(Some(id));
        self.entries.push(Entry { force, prepared: Prepared::default() });
        debug_assert!(self.entries.last_chunk().is_none_or(|[a, b]| a.force.id() < b.force.id()));
        self.next_id = next_id;
        self.revision += 1;
        Ok(id)
    }

    /// Lets a massless body take the reaction of the forces that it carries.
    pub fn add_core(&mut self, core: Core) {
        self.cores.list.push(core);
    }

    /// Checks a force, and puts it in the place of another.
    pub fn replace(&mut self, id: ForceId, mut force: Force, bodies: &Bodies<V>) -> Result<()> {
        let index = self.index_of(id)?;
        force.check_bodies(bodies)?;
        force.set_id(Some(id));
        let entry = &mut self.entries[index];
        let same_kind = std::mem::discriminant(&force) == std::mem::discriminant(&entry.force);
        // A slider on the constant must not make the solver plan afresh at every move.
        if !same_kind || force.pair_settings() != entry.force.pair_settings() {
            entry.prepared = Prepared::default();
        }
        entry.force = force;
        self.revision += 1;
        if !same_kind {
            self.list_blockwise();
        }
        Ok(())
    }

    pub fn remove(&mut self, id: ForceId) -> Result<()> {
        self.entries.remove(self.index_of(id)?);
        self.list_blockwise();
        Ok(())
    }

    /// Removes the forces that name a body which is gone.
    pub fn remove_orphans(&mut self, bodies: &Bodies<V>) {
        self.entries.retain(|entry| {
            entry.force.named_bodies().all(|(_, id)| bodies.ids.find(id).is_some())
        });
        self.list_blockwise();
    }

    fn list_blockwise(&mut self) {
        let entries = self.entries.iter().enumerate();
        self.revision += 1;
        self.blockwise.clear();
        self.blockwise.extend(
            entries.filter(|(_, entry)| entry.force.as_spring().is_none()).map(|(at, _)| at),
        );
    }

    /// Each pair force that has run, with its solver, whose plan is hidden state.
    pub fn fields(&self) -> impl Iterator<Item = (&Force, &Field)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((&entry.force, entry.prepared.field.as_deref()?)))
    }

    /// Gives a pair force back the solver that it had when it was saved.
    pub fn set_field(&mut self, id: ForceId, field: Field) -> Result<()> {
        if V::DIM != 2 && field.solver() == Solver::Mesh {
            return Err(damaged());
        }
        let index = self.index_of(id)?;
        self.entries[index].prepared.field = Some(Box::new(field));
        Ok(())
    }

    /// A copy for reads to run on, so that they leave the solvers' plans as they are.
    pub fn fork(&self) -> Result<Self> {
        let mut entries = Vec::new();
        reserve(&mut entries, self.entries.len())?;
        entries.extend(self.entries.iter().map(|entry| {
            let field = entry.prepared.field.as_ref().map(|field| Box::new(field.fork()));
            Entry {
                force: entry.force.clone(),
                prepared: Prepared { field, ..Prepared::default() },
            }
        }));
        Ok(Self {
            entries,
            blockwise: self.blockwise.clone(),
            spring_accelerations: Vec::new(),
            cores: self.cores.fork(),
            next_id: self.next_id,
            revision: self.revision,
        })
    }
}
