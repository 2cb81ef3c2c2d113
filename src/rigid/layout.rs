//! Lists all the world's bodies and colliders, at the first step and after edits that `edits.rs`
//! cannot make in place.

use super::body::{Collider, FIRST_BODY, RigidBody, WALLS};
use super::sleep::wake;
use super::{Step, Store, World};
use crate::bodies::Activity;
use crate::error::{Error, Result, push, reserve};
use crate::limits::MAX_COLLIDERS;

impl World {
    /// Lists the bodies and colliders afresh, and renumbers everything that refers to them. If the
    /// old list `is_intact`, the bodies that were not edited are taken from it.
    pub(super) fn lay_out(
        &mut self,
        store: &mut Store,
        is_intact: bool,
        step: &mut Step,
    ) -> Result<()> {
        let mut order = Vec::new();
        reserve(&mut order, store.len())?;
        order.extend((0..store.len()).map(|row| u64::from(store.id(row)) << 32 | row as u64));
        order.sort_unstable();

        let mut bodies = self.bodies[..FIRST_BODY].to_vec();
        let mut colliders = self.colliders[..WALLS].to_vec();
        // The new index of each old body that is still there.
        let mut new_indices: Vec<Option<usize>> = (0..FIRST_BODY).map(Some).collect();
        reserve(&mut new_indices, self.bodies.len())?;
        self.stepped.clear();
        reserve(&mut self.stepped, store.len())?;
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
        self.touching.renumber(&self.bodies, &|index| new_indices[index], step);
        (self.bodies, self.colliders) = (bodies, colliders);
        self.stepped.extend(FIRST_BODY as u32..self.bodies.len() as u32);
        self.removed = 0;
        self.islands.of_body.clear();
        self.broad_phase.forget_colliders();
        self.joints.forget_plan();
        Ok(())
    }

    /// Drops the contacts of colliders that are gone, and wakes the bodies that rested on them.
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
}

fn check_collider_count(count: usize) -> Result<()> {
    if count <= MAX_COLLIDERS {
        return Ok(());
    }
    Err(Error::limit(format!(
        ": the bodies have more than {MAX_COLLIDERS} convex parts in all; use fewer or simpler ones"
    )))
}
