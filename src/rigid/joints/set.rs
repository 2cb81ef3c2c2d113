//! A simulation's joints: adding, finding, breaking and removing them.

use super::equations::ROLES;
use super::{Joint, JointState};
use crate::bodies::{BodyId, Event, EventKind, JointId};
use crate::bytes::{Reader, Writer, damaged};
use crate::error::{Error, ErrorCode, Result, out_of_memory, push};
use crate::limits::MAX_JOINTS;
use crate::rigid::body::{GROUND, RigidBody};
use crate::rigid::contact::pair_key;
use crate::rigid::edits::index_of;
use crate::rigid::{Step, Store, World};
use glam::DVec2;
use rustc_hash::FxHashSet;

/// Every joint of a simulation.
///
/// A joint that is removed, or whose body is, stays in the list until the next step, so that
/// removing many takes linear time. Nothing outside this file sees it.
#[derive(Default)]
pub(crate) struct Joints {
    /// In order of id.
    list: Vec<JointState>,
    /// The ids of the listed joints that were removed. It is only ever looked up.
    removed: FxHashSet<JointId>,
    next_id: JointId,
    /// The pairs of bodies that a joint keeps from colliding. It is only ever looked up.
    apart: FxHashSet<u64>,
    /// Whether `apart`, and each joint's `bodies` and `levers`, are up to date.
    is_planned: bool,
    /// Counts the plans, which tells the solver when its own is stale.
    pub(in crate::rigid) revision: u64,
}

impl Joints {
    /// The joints that exist, in order of id.
    pub fn living<'a>(&'a self, store: &'a Store) -> impl Iterator<Item = &'a JointState> {
        self.list.iter().filter(|joint| self.is_living(joint, store))
    }

    fn is_living(&self, joint: &JointState, store: &Store) -> bool {
        !self.removed.contains(&joint.id) && joint.has_bodies(store)
    }

    /// The id that the next new joint gets.
    pub fn next_id(&self) -> JointId {
        self.next_id
    }

    /// Makes sure that no new joint gets an id below `next_id`.
    pub fn skip_to(&mut self, next_id: JointId) {
        self.next_id = self.next_id.max(next_id);
    }

    fn index_of(&self, id: JointId, store: &Store) -> Result<usize> {
        let found = self.list.binary_search_by_key(&id, |joint| joint.id).ok();
        found.filter(|&index| self.is_living(&self.list[index], store)).ok_or_else(|| {
            let cause = match id < self.next_id {
                true => "it broke or was removed, or one of its bodies was",
                false => "none was made with it",
            };
            Error::new(ErrorCode::UnknownJoint, format!(": no joint has id {id}; {cause}"))
        })
    }

    pub fn get(&self, id: JointId, store: &Store) -> Result<&JointState> {
        Ok(&self.list[self.index_of(id, store)?])
    }

    /// Checks and adds a joint. If it has an id, that must be above every id so far.
    pub fn add(&mut self, joint: &Joint, store: &mut Store) -> Result<JointId> {
        let id = joint.id.unwrap_or(self.next_id);
        if id < self.next_id {
            return Err(Error::invalid(format!("must be unique, but {id} is taken")).at("id"));
        }
        let next_id =
            id.checked_add(1).ok_or_else(|| Error::limit(format!(": ids must be below {id}")))?;
        if self.list.len() - self.removed.len() >= MAX_JOINTS {
            return Err(Error::limit(format!(": a scene may have at most {MAX_JOINTS} joints")));
        }
        push(&mut self.list, JointState::new(id, joint, store)?)?;
        self.next_id = next_id;
        self.disturb(self.list.len() - 1, store);
        Ok(id)
    }

    /// Checks a joint, and puts it in the place of another.
    pub fn replace(&mut self, id: JointId, joint: &Joint, store: &mut Store) -> Result<()> {
        let index = self.index_of(id, store)?;
        let (mut new, old) = (JointState::new(id, joint, store)?, &self.list[index]);
        if (new.kind, new.a, new.b) == (old.kind, old.a, old.b) {
            (new.forces, new.force, new.torque) = (old.forces, old.force, old.torque);
        }
        self.disturb(index, store);
        self.list[index] = new;
        self.disturb(index, store);
        Ok(())
    }

    pub fn remove(&mut self, id: JointId, store: &mut Store) -> Result<()> {
        let index = self.index_of(id, store)?;
        self.removed.try_reserve(1).map_err(|_| out_of_memory())?;
        self.removed.insert(id);
        self.disturb(index, store);
        Ok(())
    }

    /// Has the next step wake a joint's bodies, and see again whether they collide.
    fn disturb(&mut self, index: usize, store: &mut Store) {
        self.is_planned = false;
        self.list[index].rows(store).into_iter().flatten().for_each(|row| store.mark_edited(row));
    }

    pub fn is_on(&self, body: BodyId, store: &Store) -> bool {
        self.living(store).any(|joint| joint.b == body || joint.a == Some(body))
    }

    /// Whether a joint keeps two bodies from colliding.
    pub fn keep_apart(&self, [a, b]: [BodyId; 2], store: &Store) -> bool {
        let joins = |joint: &JointState| [(Some(a), b), (Some(b), a)].contains(&(joint.a, joint.b));
        self.list.iter().any(|joint| joins(joint) && !joint.collide && self.is_living(joint, store))
    }
}

/// What a step asks of the joints. Between `plan` and the step's end, all in the list exist.
impl Joints {
    pub(in crate::rigid) fn needs_plan(&self) -> bool {
        !self.is_planned
    }

    /// Call this when the bodies have been renumbered.
    pub(in crate::rigid) fn forget_plan(&mut self) {
        self.is_planned = false;
    }

    /// Has this step wake the bodies that were joined to one that is gone.
    pub(in crate::rigid) fn disturb_orphans(&mut self, store: &mut Store) {
        for index in 0..self.list.len() {
            if !self.list[index].has_bodies(store) {
                self.disturb(index, store);
            }
        }
    }

    /// Drops the joints that were removed, or whose bodies were.
    pub fn drop_gone(&mut self, store: &Store) {
        self.list.retain(|joint| !self.removed.contains(&joint.id) && joint.has_bodies(store));
        self.removed.clear();
        self.is_planned = false;
    }

    /// Drops the joints that are gone, and finds the others' bodies.
    pub(in crate::rigid) fn plan(&mut self, store: &mut Store, bodies: &[RigidBody]) -> Result<()> {
        if self.is_planned {
            return Ok(());
        }
        self.drop_gone(store);
        self.apart.clear();
        self.apart.try_reserve(self.list.len()).map_err(|_| out_of_memory())?;
        for joint in &mut self.list {
            let index =
                |id: Option<BodyId>| id.and_then(|id| index_of(bodies, id)).unwrap_or(GROUND);
            let indices = [joint.a, Some(joint.b)].map(index);
            joint.bodies = indices.map(|index| index as u32);
            joint.levers = [0, 1].map(|end| joint.anchors[end] - bodies[indices[end]].local_center);
            joint.lever_lengths = joint.levers.map(DVec2::length);
            if !joint.collide {
                self.apart.insert(pair_key(joint.bodies));
            }
        }
        (self.is_planned, self.revision) = (true, self.revision + 1);
        Ok(())
    }

    #[inline]
    pub(in crate::rigid) fn let_collide(&self, bodies: [u32; 2]) -> bool {
        !self.apart.contains(&pair_key(bodies))
    }

    #[inline]
    pub(in crate::rigid) fn all(&self) -> &[JointState] {
        debug_assert!(self.is_planned);
        &self.list
    }

    #[inline]
    pub(in crate::rigid) fn all_mut(&mut self) -> &mut [JointState] {
        &mut self.list
    }

    pub(in crate::rigid) fn forget_forces(&mut self) {
        for joint in &mut self.list {
            (joint.forces, joint.force, joint.torque) = ([0.0; ROLES], DVec2::ZERO, 0.0);
        }
    }

    pub(in crate::rigid) fn save_forces(&self, store: &Store, out: &mut Writer) -> Result<()> {
        // A joint that has lost a body is not saved, but the other body has yet to be woken.
        let orphans = self.list.iter().filter(|joint| !joint.has_bodies(store));
        let remaining = orphans.flat_map(|joint| joint.rows(store)).flatten().map(|row| row as u32);
        out.list(&remaining.collect::<Vec<_>>())?;
        self.living(store).try_for_each(|joint| {
            out.value(joint.forces)?;
            out.value(joint.force.extend(joint.torque))
        })
    }

    pub(in crate::rigid) fn load_forces(
        &mut self,
        store: &mut Store,
        input: &mut Reader,
    ) -> Result<()> {
        for row in input.list::<u32>()? {
            store.mark_edited(
                Some(row as usize).filter(|&row| row < store.len()).ok_or_else(damaged)?,
            );
        }
        for joint in &mut self.list {
            (joint.forces, joint.force, joint.torque) =
                (input.value()?, input.value()?, input.value()?);
            if !(joint.forces.iter().sum::<f64>() + joint.force.element_sum() + joint.torque)
                .is_finite()
            {
                return Err(damaged());
            }
        }
        Ok(())
    }
}

impl World {
    /// Removes the joints that have borne more than their `breakForce` in this step.
    pub(in crate::rigid) fn break_joints(
        &mut self,
        store: &mut Store,
        step: &mut Step,
    ) -> Result<()> {
        for index in 0..self.joints.list.len() {
            let joint = &self.joints.list[index];
            if joint.break_force.is_some_and(|most| joint.force.length() > most) {
                let row = self.bodies[joint.bodies[1] as usize].row;
                let point = store.pose(row).transform(joint.anchors[1]);
                let event = Event::new(EventKind::JointBreak, step.time + step.dt, joint.b, point);
                step.events.push(Event {
                    a: joint.a,
                    b: Some(joint.b),
                    joint: Some(joint.id),
                    ..event
                });
                self.joints.remove(joint.id, store)?;
            }
        }
        Ok(())
    }
}
