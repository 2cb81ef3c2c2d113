//! Groups contacts that share movable bodies, so that each group is solved on its own.

use super::gather::Contact;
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
    /// By row, another row of its island; the root has itself.
    parents: Vec<u32>,
    /// By root, the number of its island.
    numbers: Vec<u32>,
    /// By contact, the part that it is in.
    parts: Vec<u32>,
}

impl Islands {
    fn root(&mut self, mut row: u32) -> u32 {
        while self.parents[row as usize] != row {
            let above = self.parents[self.parents[row as usize] as usize];
            self.parents[row as usize] = above;
            row = above;
        }
        row
    }

    /// Finds the islands that have an urgent contact.
    pub fn find<V: Vector>(&mut self, stage: &Stage<V>, contacts: &[Contact<V>]) -> Result<()> {
        self.ends.clear();
        self.parts.clear();
        self.order.clear();
        if contacts.is_empty() {
            return Ok(());
        }
        resize(&mut self.parents, stage.movers.len(), 0)?;
        resize(&mut self.numbers, stage.movers.len(), IDLE)?;
        reserve(&mut self.parts, contacts.len())?;
        for row in contacts.iter().flat_map(|contact| [contact.pair.a, contact.pair.b]) {
            (self.parents[row as usize], self.numbers[row as usize]) = (row, IDLE);
        }
        // For now each part is a movable row, doubled, and one more if the other body is fixed.
        for Contact { pair, .. } in contacts {
            let (a, b) = stage.movers(*pair);
            if a.is_fixed() || b.is_fixed() {
                self.parts.push(2 * if a.is_fixed() { pair.b } else { pair.a } + 1);
            } else {
                let (first, second) = (self.root(pair.a), self.root(pair.b));
                self.parents[first.max(second) as usize] = first.min(second);
                self.parts.push(2 * pair.a);
            }
        }
        for (place, contact) in contacts.iter().enumerate() {
            let root = self.root(self.parts[place] / 2);
            self.parts[place] = 2 * root + self.parts[place] % 2;
            if contact.urgent && self.numbers[root as usize] == IDLE {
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
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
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
