//! Groups contacts that share movable bodies into islands, so that each is solved on its own.

use crate::collision::narrow_phase::Contact;
use crate::collision::spatial_order::counts_to_starts;
use crate::error::{Result, reserve, resize};
use crate::math::union_find;

#[derive(Default)]
pub(super) struct Islands {
    /// The places of the contacts, island by island. Within one, those with fixed bodies come
    /// last, so that they are the best satisfied.
    pub order: Vec<u32>,
    /// Where each of those two parts of each island ends in `order`.
    ends: Vec<u32>,
    /// A union-find forest over the slots.
    parents: Vec<u32>,
    /// By root, the first part of its island, if that has an active contact.
    first_parts: Vec<Option<u32>>,
    members: Vec<Member>,
}

/// What the sort needs of a contact. It is far smaller, and is read three times.
#[derive(Clone, Copy)]
struct Member {
    /// A slot in its island; the root, once all are joined.
    slot: u32,
    active: bool,
    with_fixed: bool,
}

impl Islands {
    /// Finds the islands that have an active contact.
    #[inline(never)]
    pub fn find<V>(&mut self, slots: usize, contacts: &[Contact<V>]) -> Result<()> {
        self.ends.clear();
        self.members.clear();
        self.order.clear();
        if contacts.is_empty() {
            return Ok(());
        }
        self.parents.clear();
        reserve(&mut self.parents, slots)?;
        self.parents.extend(0..slots as u32);
        self.first_parts.clear();
        resize(&mut self.first_parts, slots, None)?;
        reserve(&mut self.members, contacts.len())?;
        for &Contact { pair, fixed, active, .. } in contacts {
            if fixed == [false; 2] {
                union_find::join(&mut self.parents, [pair.a, pair.b]);
            }
            let slot = if fixed[0] { pair.b } else { pair.a };
            self.members.push(Member { slot, active, with_fixed: fixed[0] | fixed[1] });
        }
        let mut parts = 0;
        for place in 0..contacts.len() {
            let root = union_find::root(&mut self.parents, self.members[place].slot);
            self.members[place].slot = root;
            if self.members[place].active && self.first_parts[root as usize].is_none() {
                self.first_parts[root as usize] = Some(parts);
                parts += 2;
            }
        }
        self.sort(parts as usize)
    }

    /// A counting sort of the contacts by part.
    fn sort(&mut self, parts: usize) -> Result<()> {
        let Self { order, ends, first_parts, members, .. } = self;
        let part_of = |member: &Member| {
            Some(first_parts[member.slot as usize]? as usize + usize::from(member.with_fixed))
        };
        resize(ends, parts, 0)?;
        members.iter().filter_map(part_of).for_each(|part| ends[part] += 1);
        resize(order, counts_to_starts(ends) as usize, 0)?;
        for (place, member) in members.iter().enumerate() {
            if let Some(part) = part_of(member) {
                order[ends[part] as usize] = place as u32;
                ends[part] += 1;
            }
        }
        Ok(())
    }

    /// The places of the contacts that are in no island that is solved.
    pub fn idle(&self) -> impl Iterator<Item = usize> {
        let is_idle = |member: &Member| self.first_parts[member.slot as usize].is_none();
        (0..self.members.len()).filter(move |&place| is_idle(&self.members[place]))
    }

    /// The places of the contacts of each island.
    pub fn each(&self) -> impl Iterator<Item = &[u32]> {
        let ends = self.ends.iter().skip(1).step_by(2).map(|&end| end as usize);
        ends.scan(0, |start, end| Some(&self.order[std::mem::replace(start, end)..end]))
    }
}
