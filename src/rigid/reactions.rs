//! The forces that contacts and joints put on the bodies in the last step.

use super::contact::Contact;
use super::{Store, World};
use crate::bodies::BodyId;
use crate::error::{Result, push};
use glam::DVec2;

/// The least cosine between the normal of a face and that of its contact, which is a step older.
const SAME_FACE: f64 = 0.95;

/// A vector in the frame of a body, or of the walls, as the world sees it.
fn to_world(store: &Store, body: Option<BodyId>, local: DVec2) -> DVec2 {
    body.and_then(|id| store.ids.find(id)).map_or(local, |row| store.pose(row).rotate(local))
}

/// A body, the one that acts on it or else `None` for a wall or the world, and the force.
pub(crate) type Reaction = (BodyId, Option<BodyId>, DVec2);

impl World {
    /// The normal force of the last step between a body and another or the walls, on the face whose
    /// `normal` points away from the first.
    pub fn normal_force(
        &self,
        store: &Store,
        (body, other): (BodyId, Option<BodyId>),
        normal: DVec2,
    ) -> f64 {
        let force = |contact: &Contact| {
            let [a, b] = contact.bodies.map(|index| self.bodies[index as usize].id);
            let sign = match (a, b) {
                pair if pair == (Some(body), other) => 1.0,
                pair if pair == (other, Some(body)) => -1.0,
                _ => return 0.0,
            };
            let is_on_face = sign * to_world(store, a, contact.normal).dot(normal) > SAME_FACE;
            if is_on_face { contact.points[0].force + contact.points[1].force } else { 0.0 }
        };
        self.contacts.iter().filter(|contact| contact.is_solid()).map(force).sum::<f64>() + 0.0
    }

    /// One force for each body that has a mass and can move, and each thing that acts on it, in
    /// order of id.
    pub fn reactions(&self, store: &Store) -> Result<Vec<Reaction>> {
        let (mut all, mut order) = (Vec::new(), Vec::new());
        let row_of = |id: Option<BodyId>| store.ids.find(id?);
        // `force` acts on the second body, and its opposite on the first.
        let mut add = |ids: [Option<BodyId>; 2], force: DVec2| -> Result<()> {
            let exist = ids.iter().all(|&id| id.is_none() || row_of(id).is_some());
            for (end, force) in [-force, force].into_iter().enumerate() {
                let moves = |&row: &usize| store.masses[row] > 0.0 && !store.fixed.get(row);
                if let Some(row) = row_of(ids[end]).filter(moves).filter(|_| exist) {
                    let (body, other) = (store.id(row), ids[1 - end]);
                    let key = u64::from(body) << 32 | u64::from(other.unwrap_or(BodyId::MAX));
                    push(&mut order, (key, all.len() as u32))?;
                    push(&mut all, (body, other, force + 0.0))?;
                }
            }
            Ok(())
        };
        for contact in self.contacts.iter().filter(|contact| contact.is_solid()) {
            let [a, b] = contact.bodies.map(|index| &self.bodies[index as usize]);
            let load = contact.points[0].force + contact.points[1].force;
            let is_tracer = |row: usize| store.masses[row] == 0.0 && !store.fixed.get(row);
            if load > 0.0 && ![a.id, b.id].into_iter().filter_map(row_of).any(is_tracer) {
                let local = contact.normal * load + contact.normal.perp() * contact.tangent_force;
                add([a.id, b.id], to_world(store, a.id, local))?;
            }
        }
        self.joints
            .living(store)
            .try_for_each(|joint| add([joint.a, Some(joint.b)], joint.force))?;

        order.sort_unstable();
        let sum = |group: &[(u64, u32)]| {
            let (body, other, _) = all[group[0].1 as usize];
            (body, other, group.iter().map(|&(_, index)| all[index as usize].2).sum())
        };
        Ok(order.chunk_by(|a, b| a.0 == b.0).map(sum).collect())
    }
}
