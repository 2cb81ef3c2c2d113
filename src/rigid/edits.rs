//! Takes edits to the store into the world, at a cost that does not grow with the still bodies.

use super::body::{Collider, RigidBody, WALLS};
use super::sleep::wake;
use super::{Step, Store, World};
use crate::bodies::{Activity, BodyId};
use crate::error::{Result, push};
use crate::limits::MAX_COLLIDERS;

/// The index of the body with this id, unless the world has none, or has removed it.
pub(super) fn index_of(bodies: &[RigidBody], id: BodyId) -> Option<usize> {
    let index = bodies.binary_search_by_key(&Some(id), |body| body.id).ok()?;
    (!bodies[index].is_removed).then_some(index)
}

impl World {
    /// Takes in the bodies and joints that were added, changed or removed since the last step, and
    /// wakes what they touched. Returns whether there may have been any.
    pub(super) fn take_in_edits(&mut self, store: &mut Store, step: &mut Step) -> Result<bool> {
        let count = store.len();
        store.orientations.create(count)?;
        store.angular_velocities.create(count)?;
        let mut moving = store.moving_runs();
        let activities = store.activities.create(count)?;
        let has_edits = moving.any(|rows| activities[rows].contains(&Activity::Edited));
        let is_stale = self.revision != Some(store.revision);
        if !(is_stale || has_edits || self.seen != store.edit_mark() || self.joints.needs_plan()) {
            return Ok(false);
        }
        if is_stale {
            self.joints.disturb_orphans(store);
        }
        // After a failure or a load, every body has to be read again.
        let is_intact = self.revision.take().is_some();
        let is_done = is_intact
            && self.step_edited_still_bodies(store)?
            && (!is_stale || self.update_in_place(store, step)?);
        if !is_done {
            self.lay_out(store, is_intact, step)?;
        }
        self.joints.plan(store, &self.bodies)?;
        self.review_contacts(store, is_intact);
        (self.revision, self.seen) = (Some(store.revision), store.edit_mark());
        self.next_id = store.ids.next();
        Ok(true)
    }

    /// Has this step visit the still bodies that were edited, if the store can list them.
    fn step_edited_still_bodies(&mut self, store: &Store) -> Result<bool> {
        let Some(edits) = store.still_edits(self.seen) else { return Ok(false) };
        let (known, mut next) = (self.stepped.len(), 0);
        for id in edits.iter().map(|edit| edit.id) {
            // Many bodies are mostly edited in order.
            let is_next =
                self.bodies.get(next).is_some_and(|it| it.id == Some(id) && !it.is_removed);
            let Some(index) = is_next.then_some(next).or_else(|| index_of(&self.bodies, id)) else {
                continue;
            };
            // One that was active in the last step is still listed.
            if !self.bodies[index].is_active {
                push(&mut self.stepped, index as u32)?;
            }
            next = index + 1;
        }
        if self.stepped.len() > known {
            self.stepped.sort_unstable();
            self.stepped.dedup();
        }
        Ok(true)
    }

    /// Follows the store, if that leaves every body and collider at its index.
    fn update_in_place(&mut self, store: &mut Store, step: &mut Step) -> Result<bool> {
        let (mut parts, mut gone) = (Vec::new(), 0);
        for place in 0..self.stepped.len() {
            let index = self.stepped[place] as usize;
            let Some(row) = self.bodies[index].row_in(store) else {
                gone += 1;
                continue;
            };
            self.bodies[index].row = row;
            if *store.activities.get(row) == Activity::Edited
                && !self.read_again(store, index, &mut parts)?
            {
                return Ok(false);
            }
        }
        if 2 * (self.removed + gone) > self.bodies.len() || !self.append_new_bodies(store)? {
            return Ok(false);
        }
        if gone > 0 {
            self.remove_bodies(store, step)?;
        }
        Ok(true)
    }

    /// Replaces a body and its colliders, unless their number has changed.
    fn read_again(
        &mut self,
        store: &Store,
        index: usize,
        parts: &mut Vec<Collider>,
    ) -> Result<bool> {
        parts.clear();
        let body = &mut self.bodies[index];
        let new = RigidBody::new(store, body.row, index, parts)?;
        if parts.len() != body.colliders.len() {
            return Ok(false);
        }
        if (new.kind, new.local_center) != (body.kind, body.local_center) {
            self.joints.forget_plan();
        }
        if new.is_fixed() != body.is_fixed() {
            self.broad_phase.take_out(body)?;
            self.broad_phase.forget_movable();
        }
        self.colliders[body.colliders.clone()].swap_with_slice(parts);
        *body = RigidBody { colliders: body.colliders.clone(), ..new };
        Ok(true)
    }

    /// A new body has a higher id than any other, so its place is at the end. Returns whether the
    /// colliders are still within their limit.
    fn append_new_bodies(&mut self, store: &Store) -> Result<bool> {
        for row in (self.next_id..store.ids.next()).filter_map(|id| store.ids.find(id)) {
            let index = self.bodies.len();
            let body = RigidBody::new(store, row, index, &mut self.colliders)?;
            if !body.is_fixed() {
                self.broad_phase.forget_movable();
            }
            push(&mut self.bodies, body)?;
            push(&mut self.stepped, index as u32)?;
            if self.colliders.len() > WALLS + MAX_COLLIDERS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Empties the places of the bodies that are gone, and wakes those that rested on them.
    fn remove_bodies(&mut self, store: &mut Store, step: &mut Step) -> Result<()> {
        let gone = self.stepped.iter().map(|&index| &self.bodies[index as usize]);
        let mut gone = gone.filter(|body| body.row_in(store).is_none());
        gone.try_for_each(|body| self.broad_phase.take_out(body))?;
        self.stepped.retain(|&index| {
            let body = &mut self.bodies[index as usize];
            if body.row_in(store).is_none() {
                let empty = Collider { body: index as usize, ..Collider::default() };
                self.colliders[body.colliders.clone()].fill(empty);
                *body = RigidBody::placeholder(body.id, body.colliders.clone());
                body.is_removed = true;
                self.removed += 1;
            }
            !body.is_removed
        });
        let new_index = |index: usize| (!self.bodies[index].is_removed).then_some(index);
        self.contacts.retain(|contact| {
            let ends = contact.bodies.map(|index| new_index(index as usize));
            if ends.contains(&None) && contact.is_solid() {
                ends.into_iter().flatten().for_each(|index| wake(&self.bodies[index], store));
            }
            !ends.contains(&None)
        });
        self.touching.renumber(&self.bodies, &new_index, step);
        Ok(())
    }

    /// Wakes whatever touched an edited body, and drops the pairs that may no longer meet. Unless the
    /// world `is_intact`, every pair is checked, since a snapshot may hold any.
    fn review_contacts(&mut self, store: &mut Store, is_intact: bool) {
        for &index in &self.stepped {
            let body = &mut self.bodies[index as usize];
            body.is_edited = *store.activities.get(body.row) == Activity::Edited;
            if body.is_edited {
                self.colliders[body.colliders.clone()]
                    .iter_mut()
                    .for_each(|part| part.paired = None);
            }
        }
        self.contacts.retain(|contact| {
            let [a, b] = contact.bodies.map(|index| &self.bodies[index as usize]);
            let may_meet = || a.may_meet(b) && self.joints.let_collide(contact.bodies);
            if !(a.is_edited || b.is_edited) {
                return match a.is_fixed() && b.is_fixed() {
                    true => !contact.is_solid() && may_meet(),
                    false => is_intact || may_meet(),
                };
            }
            if contact.is_solid() {
                [a, b].into_iter().for_each(|body| wake(body, store));
            }
            may_meet()
        });
        self.touching.is_stale = true;
    }
}
