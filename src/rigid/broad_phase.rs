//! Finds the pairs of colliders that are near each other.
//!
//! Each collider has a fat box, and only one that leaves it looks for new pairs. The pairs thus
//! depend on history, but they include all whose swept boxes overlap, and only those have effect.

use super::World;
use super::body::{Collider, RigidBody, WALLS};
use super::contact::{Contact, MARGIN, pair_key};
use crate::error::{Error, Result, push, resize};
use crate::geometry::{Aabb, AabbTree, TwoLevelTree};
use crate::limits::MAX_RIGID_PAIRS;
use glam::DVec2;

/// The room that a fat box has on every side, as a share of the collider's size.
const SPARE_ROOM: f64 = 0.2;
/// The steps of its present travel that a fat box has room for.
const SPARE_STEPS: f64 = 2.0;

#[derive(Default)]
pub(super) struct BroadPhase {
    /// The colliders of fixed bodies, which seldom move, but for the walls.
    pub fixed: TwoLevelTree<DVec2>,
    pub movable: AabbTree<DVec2>,
    /// Whether each tree lists its colliders, but for those in `moved` and `unfixed`.
    has_fixed: bool,
    has_movable: bool,
    /// Whether any fixed body is a sensor, or has been.
    has_fixed_sensor: bool,
    /// The colliders that were in the tree of fixed ones, and no longer belong there.
    unfixed: Vec<u32>,
    /// The colliders whose fat boxes have changed since their pairs were found.
    moved: Vec<u32>,
    new_pairs: Vec<u64>,
}

impl BroadPhase {
    /// Call this when the colliders have been renumbered.
    pub fn forget_colliders(&mut self) {
        (self.has_fixed, self.has_movable) = (false, false);
        self.moved.clear();
        self.unfixed.clear();
    }

    /// Call this when a body that can move has come or gone.
    pub fn forget_movable(&mut self) {
        self.has_movable = false;
    }

    /// Call this before a body is removed, or changes trees.
    pub fn take_out(&mut self, body: &RigidBody) -> Result<()> {
        if !body.is_fixed() {
            self.forget_movable();
            return Ok(());
        }
        body.colliders.clone().try_for_each(|index| push(&mut self.unfixed, index as u32))
    }
}

impl World {
    /// Adds a contact for each pair of colliders whose fat boxes have come to overlap.
    pub(super) fn find_pairs(&mut self) -> Result<()> {
        let outcome = self.update_boxes().and_then(|()| self.update_trees()).and_then(|()| {
            self.query_moved()?;
            self.query_fixed_sensors()?;
            self.merge_new_pairs()
        });
        if outcome.is_err() {
            // The next step starts again from the store.
            self.revision = None;
        }
        for index in self.broad_phase.moved.drain(..) {
            let collider = &mut self.colliders[index as usize];
            collider.paired = Some(collider.fat);
        }
        outcome
    }

    fn update_boxes(&mut self) -> Result<()> {
        for &index in &self.stepped {
            let body = &mut self.bodies[index as usize];
            if !(body.is_active || body.has_swept_boxes) {
                continue;
            }
            self.broad_phase.has_fixed_sensor |= body.is_fixed() && body.filter.sensor;
            let is_still = body.is_fixed() && !body.start.is_moving();
            body.has_swept_boxes = body.is_active && !is_still;
            for index in body.colliders.clone() {
                let collider = &mut self.colliders[index];
                collider.swept = swept_box(body, collider);
                if collider.paired.is_none() || !collider.fat.contains(&collider.swept) {
                    let room = if is_still { 0.0 } else { SPARE_ROOM * collider.size };
                    let ahead = collider.swept.shifted(body.travel() * SPARE_STEPS);
                    collider.fat = collider.swept.union(&ahead).grown(room);
                    push(&mut self.broad_phase.moved, index as u32)?;
                }
            }
        }
        Ok(())
    }

    fn update_trees(&mut self) -> Result<()> {
        let BroadPhase { fixed, movable, has_fixed, has_movable, unfixed, moved, .. } =
            &mut self.broad_phase;
        let fat_box = &|index: u32| self.colliders[index as usize].fat;
        let body = |index: u32| &self.bodies[self.colliders[index as usize].body];
        let is_fixed = |index: u32| body(index).is_fixed() && !body(index).is_removed;
        if *has_fixed && !fixed.needs_rebuild() {
            let shifted = moved.iter().copied().filter(|&index| is_fixed(index));
            fixed.update(&mut shifted.chain(unfixed.iter().copied()), &is_fixed, fat_box)?;
        } else {
            let all = WALLS as u32..self.colliders.len() as u32;
            let under_way = &|index| body(index).start.is_moving();
            fixed.set_items(&mut all.filter(|&index| is_fixed(index)), under_way, fat_box)?;
        }
        if *has_movable {
            movable.update(moved.iter().filter(|&&index| !is_fixed(index)).count(), fat_box);
        } else {
            let bodies = self.stepped.iter().map(|&index| &self.bodies[index as usize]);
            let all =
                bodies.filter(|body| !body.is_fixed()).flat_map(|body| body.colliders.clone());
            movable.set_items(all.map(|index| index as u32), fat_box)?;
        }
        (*has_fixed, *has_movable) = (true, true);
        unfixed.clear();
        Ok(())
    }

    fn query_moved(&mut self) -> Result<()> {
        let BroadPhase { fixed, movable, moved, new_pairs, .. } = &mut self.broad_phase;
        new_pairs.clear();
        for &index in moved.iter() {
            let collider = &self.colliders[index as usize];
            let body = &self.bodies[collider.body];
            let mut outcome = Ok(());
            let mut visit = |other_index: u32| {
                let other = &self.colliders[other_index as usize];
                let is_known =
                    collider.paired.zip(other.paired).is_some_and(|(a, b)| a.overlaps(&b));
                if !is_known
                    && other.body != collider.body
                    && body.may_meet(&self.bodies[other.body])
                    && self.joints.let_collide([collider.body as u32, other.body as u32])
                    && outcome.is_ok()
                {
                    outcome = push(new_pairs, pair_key([index, other_index]));
                }
            };
            movable.query(&collider.fat, &mut visit);
            if !body.is_fixed() {
                fixed.query(&collider.fat, &mut visit);
                let walls =
                    (0..WALLS).filter(|&wall| self.colliders[wall].fat.overlaps(&collider.fat));
                walls.for_each(|wall| visit(wall as u32));
            }
            outcome?;
            // A pair of two that moved is found twice.
            check_pair_count(new_pairs.len() / 2)?;
        }
        Ok(())
    }

    /// Still sensors look for no fixed bodies, so those that move look for them at every step.
    fn query_fixed_sensors(&mut self) -> Result<()> {
        let BroadPhase { fixed, new_pairs, has_fixed_sensor: true, .. } = &mut self.broad_phase
        else {
            return Ok(());
        };
        let bodies = self.stepped.iter().map(|&index| &self.bodies[index as usize]);
        for body in bodies.filter(|body| body.is_fixed() && body.start.is_moving()) {
            for index in body.colliders.clone() {
                let (collider, mut outcome) = (&self.colliders[index], Ok(()));
                fixed.query(&collider.swept, |other| {
                    let pair = [collider.body, self.colliders[other as usize].body];
                    let sensor = &self.bodies[pair[1]];
                    if sensor.filter.sensor
                        && pair[0] != pair[1]
                        && body.may_meet(sensor)
                        && self.joints.let_collide(pair.map(|body| body as u32))
                        && outcome.is_ok()
                    {
                        outcome = push(new_pairs, pair_key([index as u32, other]));
                    }
                });
                outcome.and_then(|()| check_pair_count(new_pairs.len() / 2))?;
            }
        }
        Ok(())
    }

    /// Merges from the back, so that no contact is moved twice.
    fn merge_new_pairs(&mut self) -> Result<()> {
        let (contacts, new_pairs) = (&mut self.contacts, &mut self.broad_phase.new_pairs);
        new_pairs.sort_unstable();
        new_pairs.dedup();
        new_pairs.retain(|key| contacts.binary_search_by_key(key, Contact::key).is_err());
        let mut unmoved = contacts.len();
        check_pair_count(unmoved + new_pairs.len())?;
        resize(contacts, unmoved + new_pairs.len(), bytemuck::Zeroable::zeroed())?;
        for (earlier, &key) in new_pairs.iter().enumerate().rev() {
            let place = contacts[..unmoved].partition_point(|contact| contact.key() < key);
            contacts.copy_within(place..unmoved, place + earlier + 1);
            contacts[place + earlier] = Contact::new(key, &self.colliders);
            unmoved = place;
        }
        debug_assert!(contacts.is_sorted_by(|a, b| a.key() < b.key()));
        Ok(())
    }
}

/// The box that a collider stays in during its body's free flight, with its contacts' margin.
#[inline]
fn swept_box(body: &RigidBody, collider: &Collider) -> Aabb<DVec2> {
    let (min, max) = collider.shape.extent(body.pose());
    let (start, arc) = (Aabb { min, max }, body.turn().abs().min(2.0) * collider.reach);
    // Half the length of a segment is no measure of how near its contacts come.
    start
        .union(&start.shifted(body.travel()))
        .grown(arc + body.walk_margin + MARGIN * collider.inner_radius)
}

fn check_pair_count(count: usize) -> Result<()> {
    if count <= MAX_RIGID_PAIRS {
        return Ok(());
    }
    Err(Error::limit(format!(
        ": more than {MAX_RIGID_PAIRS} pairs of shapes are near each other; spread the bodies out"
    )))
}
