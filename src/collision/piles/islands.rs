//! Groups contacts that share movable bodies, so that each group is solved on its own.

use super::gather::Contact;
use crate::collision::order::counts_to_starts;
use crate::collision::stage::Stage;
use crate::error::{Result, reserve, resize};
use crate::math::Vector;

/// The number of an island that needs no solving.
const IDLE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Islands {
    /// The places of the contacts, island by island. Within one, those with fixed bodies come
    /// last, so that they have the last word.
    pub order: Vec<u32>,
    /// Where each of those two parts of each island ends in `order`.
    ends: Vec<u32>,
    /// By slot, another slot of its island; the root has itself.
    parents: Vec<u32>,
    /// By root, the number of its island.
    numbers: Vec<u32>,
    /// By contact, the part that it is in.
    parts: Vec<u32>,
}

impl Islands {
    fn root(&mut self, mut slot: u32) -> u32 {
        while self.parents[slot as usize] != slot {
            let above = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = above;
            slot = above;
        }
        slot
    }

    /// Finds the islands that have an urgent contact.
    #[inline(never)]
    pub fn find<V: Vector>(&mut self, stage: &Stage<V>, contacts: &[Contact<V>]) -> Result<()> {
        self.ends.clear();
        self.parts.clear();
        self.order.clear();
        if contacts.is_empty() {
            return Ok(());
        }
        let slots = stage.movers.len();
        self.parents.clear();
        reserve(&mut self.parents, slots)?;
        self.parents.extend(0..slots as u32);
        self.numbers.clear();
        resize(&mut self.numbers, slots, IDLE)?;
        reserve(&mut self.parts, contacts.len())?;
        // For now each part is a movable slot times four, plus whether the contact is urgent times
        // two, plus whether the other body is fixed.
        for &Contact { pair, fixed, urgent, .. } in contacts {
            if fixed == [false; 2] {
                let (first, second) = (self.root(pair.a), self.root(pair.b));
                self.parents[first.max(second) as usize] = first.min(second);
            }
            let slot = if fixed[0] { pair.b } else { pair.a };
            self.parts.push(4 * slot + 2 * u32::from(urgent) + u32::from(fixed[0] | fixed[1]));
        }
        for place in 0..contacts.len() {
            let (part, root) = (self.parts[place], self.root(self.parts[place] / 4));
            self.parts[place] = 2 * root + part % 2;
            if self.numbers[root as usize] == IDLE && part & 2 != 0 {
                self.numbers[root as usize] = self.ends.len() as u32;
                let parts = self.ends.len() + 2;
                resize(&mut self.ends, parts, 0)?;
            }
        }
        self.sort()
    }

    fn sort(&mut self) -> Result<()> {
        for part in &mut self.parts {
            *part = self.numbers[*part as usize / 2].saturating_add(*part % 2);
            if let Some(count) = self.ends.get_mut(*part as usize) {
                *count += 1;
            }
        }
        let total = counts_to_starts(&mut self.ends);
        resize(&mut self.order, total as usize, 0)?;
        for (place, &part) in self.parts.iter().enumerate() {
            if let Some(end) = self.ends.get_mut(part as usize) {
                self.order[*end as usize] = place as u32;
                *end += 1;
            }
        }
        Ok(())
    }

    /// Whether a contact is in no island that is solved.
    pub fn is_idle(&self, contact: usize) -> bool {
        self.parts[contact] == IDLE
    }

    /// The places of the contacts of each island.
    pub fn each(&self) -> impl Iterator<Item = &[u32]> {
        let ends = self.ends.iter().skip(1).step_by(2).map(|&end| end as usize);
        ends.scan(0, |start, end| Some(&self.order[std::mem::replace(start, end)..end]))
    }
}
