//! A simulation's forces: adding, finding and removing them.

use super::cores::{Core, Cores};
use super::law::{ForceInput, Law, Prepared};
use super::{Force, Spring, pair, with_law};
use crate::bodies::{Bodies, BodyId, needs_mass};
use crate::bytes::damaged;
use crate::error::{Error, ErrorCode, Result, reserve};
use crate::math::Vector;
use crate::nbody::{Field, Settings, Solver};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Names a force. Ids count from 0 in order of creation, and are never reused.
pub type ForceId = u32;

pub(super) struct Entry<V: Vector> {
    pub force: Force,
    pub prepared: Prepared<V>,
    /// A removed force keeps its place until [`Forces::compact`], so that removal takes no pass.
    is_removed: bool,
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
    /// The number of removed entries.
    removed: usize,
    /// While there are any, the places of the others. It is worked out when it is first read.
    live: OnceLock<Vec<usize>>,
    /// Each body that a force names, with that force.
    named: BTreeSet<(BodyId, ForceId)>,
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
        (0..self.entries.len() - self.removed).map(|index| &self.entry(index).force)
    }

    /// The force at a place in that order.
    pub fn at(&self, index: usize) -> Option<&Force> {
        (index < self.iter().len()).then(|| &self.entry(index).force)
    }

    #[inline]
    fn entry(&self, index: usize) -> &Entry<V> {
        let live = || (0..self.entries.len()).filter(|&at| !self.entries[at].is_removed).collect();
        &self.entries[if self.removed == 0 { index } else { self.live.get_or_init(live)[index] }]
    }

    /// The ids of the forces that name a body.
    fn naming(&self, body: BodyId) -> impl Iterator<Item = ForceId> {
        self.named.range((body, 0)..=(body, ForceId::MAX)).map(|&(_, force)| force)
    }

    pub fn springs(&self) -> impl Iterator<Item = &Spring> {
        self.iter().filter_map(Force::as_spring)
    }

    pub fn has_spring_on(&self, id: BodyId) -> bool {
        self.naming(id).any(|force| matches!(self.get(force), Ok(Force::Spring(_))))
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
        found.ok().filter(|&index| !self.entries[index].is_removed).ok_or_else(|| {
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
        self.named.extend(force.named_bodies().map(|(_, body)| (body, id)));
        self.entries.push(Entry { force, prepared: Prepared::default(), is_removed: false });
        self.live.take();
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
        for (_, body) in entry.force.named_bodies() {
            self.named.remove(&(body, id));
        }
        self.named.extend(force.named_bodies().map(|(_, body)| (body, id)));
        entry.force = force;
        self.revision += 1;
        if !same_kind {
            self.list_blockwise();
        }
        Ok(())
    }

    pub fn remove(&mut self, id: ForceId) -> Result<()> {
        let index = self.index_of(id)?;
        let entry = &mut self.entries[index];
        (entry.is_removed, entry.prepared) = (true, Prepared::default());
        for (_, body) in entry.force.named_bodies() {
            self.named.remove(&(body, id));
        }
        if let Ok(place) = self.blockwise.binary_search(&index) {
            self.blockwise.remove(place);
        }
        self.live.take();
        self.removed += 1;
        self.revision += 1;
        if 2 * self.removed > self.entries.len() {
            self.compact();
        }
        Ok(())
    }

    /// Removes the forces that name a body.
    pub fn remove_naming(&mut self, body: BodyId) {
        while let Some(id) = { self.naming(body).next() } {
            self.remove(id).expect("a force that names a body exists");
        }
    }

    /// Drops the entries of removed forces.
    pub(super) fn compact(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.entries.retain(|entry| !entry.is_removed);
            self.list_blockwise();
        }
    }

    fn list_blockwise(&mut self) {
        let entries = self.entries.iter().enumerate();
        self.blockwise.clear();
        self.blockwise.extend(
            entries
                .filter(|(_, entry)| !entry.is_removed && entry.force.as_spring().is_none())
                .map(|(at, _)| at),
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
                is_removed: entry.is_removed,
            }
        }));
        Ok(Self {
            entries,
            blockwise: self.blockwise.clone(),
            spring_accelerations: Vec::new(),
            cores: self.cores.fork(),
            removed: self.removed,
            live: OnceLock::new(),
            named: self.named.clone(),
            next_id: self.next_id,
            revision: self.revision,
        })
    }
}
