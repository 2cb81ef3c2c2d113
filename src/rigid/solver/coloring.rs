//! Packs constraints into batches of four that share no body, by greedy graph colouring.

use super::slots::Slots;
use crate::error::{Result, push, resize};

/// The colours for constraints between two bodies that can move. The next stands for all that found
/// none free, and each of those gets a batch of its own.
const FREE_COLORS: u32 = 47;
/// Constraints with a fixed body have the colours from here on, so they are solved last and win.
const FIRST_FIXED: u32 = FREE_COLORS + 1;
/// The same overflow for those.
const LAST: u32 = 63;

/// A contact or a pin in the group that is being solved.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Among the world's contacts or joints.
    pub index: u32,
    pub island: u32,
    pub slots: [u32; 2],
    /// Its colour, and after [`Coloring::pack`] four times its batch plus its lane.
    place: u32,
}

impl Member {
    #[inline]
    pub fn batch_and_lane(&self) -> (usize, usize) {
        (self.place as usize / 4, self.place as usize % 4)
    }
}

#[derive(Default)]
pub(super) struct Coloring {
    pub members: Vec<Member>,
    /// The first batch of constraints with a fixed body.
    pub first_fixed_batch: usize,
    /// For each slot, a bit for each colour that it has a constraint in.
    taken: Vec<u64>,
}

impl Coloring {
    #[inline]
    pub fn add(&mut self, index: u32, island: u32, slots: [u32; 2]) -> Result<()> {
        push(&mut self.members, Member { index, island, slots, place: 0 })
    }

    /// Gives every member its place, and returns the number of batches.
    pub fn pack(&mut self, slots: &Slots) -> Result<usize> {
        self.taken.clear();
        resize(&mut self.taken, slots.list.len(), 0)?;
        let width = |color: u32| if color == FREE_COLORS || color == LAST { 4 } else { 1 };
        let mut places = [0_u32; LAST as usize + 1];
        for member in &mut self.members {
            let [a, b] = member.slots;
            let (first, overflow) = match slots.is_fixed(a) || slots.is_fixed(b) {
                true => (FIRST_FIXED, LAST),
                false => (0, FREE_COLORS),
            };
            let taken = self.taken[a as usize] | self.taken[b as usize];
            member.place = (first + (taken >> first).trailing_ones()).min(overflow);
            self.taken[a as usize] |= 1 << member.place;
            self.taken[b as usize] |= 1 << member.place;
            // Nothing changes the still slot, so any number of lanes may share it.
            self.taken[0] = 0;
            places[member.place as usize] += width(member.place);
        }
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total).next_multiple_of(4);
        }
        self.first_fixed_batch = places[FIRST_FIXED as usize] as usize / 4;
        for member in &mut self.members {
            let color = member.place;
            member.place = places[color as usize];
            places[color as usize] += width(color);
        }
        Ok(total as usize / 4)
    }
}
