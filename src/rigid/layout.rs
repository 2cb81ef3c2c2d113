//! Keeps the world's bodies and colliders in step with the store, which edits change.

use super::body::{Collider, FIRST_BODY, RigidBody, WALLS};
use super::sleep::wake;
use super::{Step, Store, World};
use crate::bodies::Activity;
use crate::error::{Error, Result, push, reserve};
use crate::limits::MAX_COLLIDERS;

impl World {
    /// Takes in the bodies and joints that were added, changed or removed since the last step, and
    /// wakes what they touched. Returns whether there may have been any.
    pub(super) fn take_in_edits(&mut self, store: &mut Store, step: &mut Step) -> Result<bool> {
        let count = store.len();
        store.orientations.create(count)?;
        store.angular_velocities.create(count)?;
        let has_edits = store.activities.create(count)?.contains(&Activity::Edited);
        let is_stale = self.revision != Some(store.revision);
        if !(is_stale || has_edits || self.joints.needs_plan()) {
            return Ok(false);
        }
        if is_stale && !self.refresh_in_place(store)? {
            self.lay_out(store, step)?;
        }
        self.revision = Some(store.revision);
        self.joints.plan(store, &self.bodies)?;
        self.review_contacts(store);
        Ok(true)
    }

    /// Reads the edited bodies again, if that leaves every body and collider at its index.
    fn refresh_in_place(&mut self, store: &Store) -> Result<bool> {
        let ids = store.ids.as_slice();
        let keeps_row = |body: &RigidBody| ids.get(body.row).copied() == body.id;
        if self.revision.is_none()
            || self.bodies.len() != FIRST_BODY + ids.len()
            || !self.bodies[FIRST_BODY..].iter().all(keeps_row)
        {
            return Ok(false);
        }
        let mut parts = Vec::new();
        for (index, body) in self.bodies.iter_mut().enumerate().skip(FIRST_BODY) {
            if *store.activities.get(body.row) != Activity::Edited {
                continue;
            }
            parts.clear();
            let new = RigidBody::new(store, body.row, index, &mut parts)?;
            let form = |body: &RigidBody| (body.kind, body.local_center, body.colliders.len());
            if form(&new) != form(body) {
                return Ok(false);
            }
            self.colliders[body.colliders.clone()].swap_with_slice(&mut parts);
            *body = RigidBody { colliders: body.colliders.clone(), ..new };
        }
        Ok(true)
    }

    /// Lists the bodies and colliders afresh, and renumbers everything that refers to them.
    fn lay_out(&mut self, store: &mut Store, step: &mut Step) -> Result<()> {
        let mut order = Vec::new();
        reserve(&mut order, store.len())?;
        order.extend((0..store.len()).map(|row| u64::from(store.id(row)) << 32 | row as u64));
        order.sort_unstable();

        let mut bodies = self.bodies[..FIRST_BODY].to_vec();
        let mut colliders = self.colliders[..WALLS].to_vec();
        // The new index of each old body that is still there.
        let mut new_indices: Vec<Option<usize>> = (0..FIRST_BODY).map(Some).collect();
        reserve(&mut new_indices, self.bodies.len())?;
        // The colliders are moved out, so after a failure they all have to be read again.
        let is_intact = self.revision.take().is_some();
        for row in order.into_iter().map(|both| both as u32 as usize) {
            let (id, index) = (Some(store.id(row)), bodies.len());
            while self.bodies.get(new_indices.len()).is_some_and(|old| old.id < id) {
                new_indices.push(None);
            }
            let old = self.bodies.get(new_indices.len()).filter(|old| old.id == id);
            new_indices.extend(old.map(|_| Some(index)));
            let body = match old {
                Some(old) if is_intact && *store.activities.get(row) != Activity::Edited => {
                    let first = colliders.len();
                    reserve(&mut colliders, old.colliders.len())?;
                    let parts =
                        self.colliders[old.colliders.clone()].iter_mut().map(std::mem::take);
                    colliders.extend(parts.map(|part| Collider { body: index, ..part }));
                    RigidBody { row, colliders: first..colliders.len(), ..old.clone() }
                }
                _ => RigidBody::new(store, row, index, &mut colliders)?,
            };
            push(&mut bodies, body)?;
            check_collider_count(colliders.len() - WALLS)?;
        }
        new_indices.resize(self.bodies.len(), None);

        self.renumber_contacts(&bodies, &new_indices, store);
        self.touching.renumber(&self.bodies, &new_indices, step);
        (self.bodies, self.colliders) = (bodies, colliders);
        self.broad_phase.forget_colliders();
        self.joints.forget_plan();
        Ok(())
    }

    /// Drops the contacts of colliders that are gone, and wakes the bodies that leaned on them.
    fn renumber_contacts(
        &mut self,
        bodies: &[RigidBody],
        new_indices: &[Option<usize>],
        store: &mut Store,
    ) {
        self.contacts.retain_mut(|contact| {
            let ends = [0, 1].map(|end| {
                let old = contact.bodies[end] as usize;
                let (index, parts) = (new_indices[old]?, &self.bodies[old].colliders);
                let part = contact.colliders[end] as usize - parts.start;
                Some((index as u32, bodies[index].colliders.clone().nth(part)? as u32))
            });
            if let [Some(a), Some(b)] = ends {
                (contact.bodies, contact.colliders) = ([a.0, b.0], [a.1, b.1]);
                return true;
            }
            if contact.is_solid() {
                let left = contact.bodies.into_iter().filter_map(|old| new_indices[old as usize]);
                left.for_each(|index| wake(&bodies[index], store));
            }
            false
        });
    }

    /// Wakes whatever touched an edited body, and drops the pairs that may no longer meet.
    fn review_contacts(&mut self, store: &mut Store) {
        for body in &mut self.bodies[FIRST_BODY..] {
            body.is_edited = *store.activities.get(body.row) == Activity::Edited;
            if body.is_edited {
                self.colliders[body.colliders.clone()]
                    .iter_mut()
                    .for_each(|part| part.paired = None);
            }
        }
        self.contacts.retain(|contact| {
            let [a, b] = contact.bodies.map(|index| &self.bodies[index as usize]);
            if !(a.is_edited || b.is_edited) {
                return !(a.is_fixed() && b.is_fixed());
            }
            if contact.is_solid() {
                [a, b].into_iter().for_each(|body| wake(body, store));
            }
            a.may_meet(b) && self.joints.let_collide(contact.bodies)
        });
        self.touching.is_stale = true;
    }
}

fn check_collider_count(count: usize) -> Result<()> {
    if count <= MAX_COLLIDERS {
        return Ok(());
    }
    Err(Error::limit(format!(
        ": the bodies have more than {MAX_COLLIDERS} convex parts in all; use fewer or simpler ones"
    )))
}
