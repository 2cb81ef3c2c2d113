//! What the rigid model adds to a snapshot: its contacts, and the forces of its joints.
//!
//! Contacts refer to bodies and colliders by index, so the list of bodies is saved as it was at the
//! last step. The first step after loading then takes in later edits, as the saved run's does.

use super::body::{FIRST_BODY, RigidBody, WALLS};
use super::contact::{Contact, pair_key, pair_of};
use super::{Store, World};
use crate::bytes::{Reader, Writer, require};
use crate::error::{Result, push};
use crate::limits::{MAX_COLLIDERS, MAX_RIGID_PAIRS};
use std::mem::offset_of;

impl World {
    pub fn save(&self, store: &Store, out: &mut Writer) -> Result<()> {
        // By body, the places of removed bodies before it, and those of their colliders.
        let (mut gaps, mut gap) = (Vec::new(), [0, 0]);
        out.value((self.bodies.len() - FIRST_BODY - self.removed) as u32)?;
        for body in &self.bodies {
            push(&mut gaps, gap)?;
            let parts = body.colliders.len() as u32;
            match body.id {
                Some(_) if body.is_removed => gap = [gap[0] + 1, gap[1] + parts],
                Some(id) => out.value([id, parts])?,
                None => {}
            }
        }
        let closed_up = |body: u32| body - gaps[body as usize][0];
        let lasting = || self.contacts.iter().filter(|c| c.is_solid() || c.touches == 1);
        out.value(lasting().count() as u32)?;
        for contact in lasting() {
            let colliders =
                [0, 1].map(|end| contact.colliders[end] - gaps[contact.bodies[end] as usize][1]);
            let (bodies, touches) = (contact.bodies.map(closed_up), contact.touches);
            // What a contact without points still holds depends on history, and has no effect.
            let bare = Contact { colliders, bodies, touches, ..bytemuck::Zeroable::zeroed() };
            out.value(if contact.is_solid() {
                Contact { colliders, bodies, ..*contact }
            } else {
                bare
            })?;
        }
        out.value(self.touching.pairs.len() as u32)?;
        for &key in &self.touching.pairs {
            out.value(pair_key(pair_of(key).map(closed_up)))?;
        }
        self.joints.save_forces(store, out)
    }

    /// Fills a world that has its joints, and has not been stepped.
    pub fn load(&mut self, store: &mut Store, input: &mut Reader) -> Result<()> {
        let mut first = WALLS;
        for [id, parts] in input.list::<[u32; 2]>()? {
            let end = first.saturating_add(parts as usize);
            require(
                end <= WALLS + MAX_COLLIDERS && self.bodies[self.bodies.len() - 1].id < Some(id),
            )?;
            push(&mut self.bodies, RigidBody::placeholder(Some(id), first..end))?;
            first = end;
        }
        self.contacts = input.list()?;
        require(self.contacts.len() <= MAX_RIGID_PAIRS)?;
        require(self.contacts.is_sorted_by(|a, b| a.key() < b.key()))?;
        require(self.contacts.iter().all(|contact| self.is_sound(contact)))?;
        self.touching.pairs = input.list()?;
        require(self.touching.pairs.is_sorted_by(|a, b| a < b))?;
        require(self.touching.pairs.iter().all(|&key| self.is_pair(pair_of(key))))?;
        self.joints.load_forces(store, input)
    }

    fn is_pair(&self, [a, b]: [u32; 2]) -> bool {
        a < b && (FIRST_BODY..self.bodies.len()).contains(&(b as usize))
    }

    fn is_sound(&self, contact: &Contact) -> bool {
        let owns = |end: usize| {
            let body = &self.bodies[contact.bodies[end] as usize];
            body.colliders.contains(&(contact.colliders[end] as usize))
        };
        let numbers: &[f64] =
            bytemuck::cast_slice(&bytemuck::bytes_of(contact)[offset_of!(Contact, size)..]);
        self.is_pair(contact.bodies)
            && owns(0)
            && owns(1)
            && contact.count <= 2
            && contact.touches <= 1
            && numbers.iter().all(|number| number.is_finite())
    }
}
