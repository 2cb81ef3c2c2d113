//! The pairs that are touching, remembered from step to step.

use super::order::{Order, counts_to_starts};
use crate::bodies::{BodyId, Ids};
use crate::bytes::{Reader, Writer, damaged};
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The end of a chain.
const NONE: u32 = u32::MAX;

/// Names a pair: the lower id and the higher, or one id twice and the side of a wall.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Key {
    pub a: BodyId,
    pub b: BodyId,
    pub side: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Touch {
    pub key: Key,
    /// Nonzero once this step has shown that they still touch.
    pub confirmed: u32,
    /// What the contact added to their relative velocity in the last step. The solver starts
    /// from it, so that a pile need not find its own weight again.
    pub load: DVec3,
}

/// A list with a hash table over it. Pairs that are near in space are near in both.
#[derive(Default)]
pub(super) struct Touches {
    pub list: Vec<Touch>,
    /// By touch, where it lies in the table, in parts of 2³².
    hashes: Vec<u32>,
    /// The parts that one slot spans.
    span: u32,
    heads: Vec<u32>,
    next: Vec<u32>,
    unsorted: Vec<Touch>,
}

impl Touches {
    /// The middle of the two slots. Pairs with the same middle are scattered over its span.
    #[inline]
    fn hash(&self, [a, b]: [u32; 2]) -> u32 {
        (a + b) * self.span + part_of(self.span, a.wrapping_mul(0x9e37_79b9))
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        part_of(self.heads.len() as u32, hash) as usize
    }

    /// Makes the list ready to be searched, for bodies in this `order`.
    pub fn open(&mut self, order: &Order, ids: &Ids) -> Result<()> {
        self.span = u32::MAX / (2 * order.rows.len() as u32 + 1);
        self.take_hashes(order, ids)?;
        if 4 * self.hashes.windows(2).filter(|two| two[1] < two[0]).count() > self.list.len() {
            self.sort()?;
            self.take_hashes(order, ids)?;
        }
        self.link_all()
    }

    fn take_hashes(&mut self, order: &Order, ids: &Ids) -> Result<()> {
        resize(&mut self.hashes, self.list.len(), 0)?;
        for place in 0..self.list.len() {
            let Key { a, b, .. } = self.list[place].key;
            self.hashes[place] =
                self.hash([a, b].map(|id| order.find(ids, id).unwrap_or(0) as u32));
        }
        Ok(())
    }

    /// Puts the list in the order of its buckets.
    fn sort(&mut self) -> Result<()> {
        self.clear_heads(0)?;
        for place in 0..self.list.len() {
            let bucket = self.bucket(self.hashes[place]);
            self.heads[bucket] += 1;
        }
        counts_to_starts(&mut self.heads);
        resize(&mut self.unsorted, self.list.len(), Touch::zeroed())?;
        std::mem::swap(&mut self.list, &mut self.unsorted);
        for place in 0..self.list.len() {
            let bucket = self.bucket(self.hashes[place]);
            self.list[self.heads[bucket] as usize] = self.unsorted[place];
            self.heads[bucket] += 1;
        }
        Ok(())
    }

    fn clear_heads(&mut self, value: u32) -> Result<()> {
        self.heads.clear();
        resize(&mut self.heads, 2 * self.list.len() + 16, value)
    }

    fn link_all(&mut self) -> Result<()> {
        self.clear_heads(NONE)?;
        resize(&mut self.next, self.list.len(), NONE)?;
        (0..self.list.len()).for_each(|place| self.link(place));
        Ok(())
    }

    #[inline]
    fn link(&mut self, place: usize) {
        let bucket = self.bucket(self.hashes[place]);
        self.next[place] = std::mem::replace(&mut self.heads[bucket], place as u32);
    }

    /// The place in the list of the pair whose ids are in `slots`.
    #[inline]
    pub fn find(&self, key: Key, slots: [u32; 2]) -> Option<usize> {
        let mut place = self.heads[self.bucket(self.hash(slots))] as usize;
        while self.list.get(place)?.key != key {
            place = self.next[place] as usize;
        }
        Some(place)
    }

    /// Appends a pair that is not in the list, and returns its place.
    pub fn add(&mut self, key: Key, slots: [u32; 2]) -> Result<usize> {
        if self.list.len() >= self.heads.len() {
            self.link_all()?;
        }
        reserve(&mut self.list, 1)?;
        reserve(&mut self.hashes, 1)?;
        reserve(&mut self.next, 1)?;
        self.list.push(Touch { key, ..Touch::zeroed() });
        self.hashes.push(self.hash(slots));
        self.next.push(NONE);
        self.link(self.list.len() - 1);
        Ok(self.list.len() - 1)
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.list(&self.list)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        let list: Vec<Touch> = reader.list()?;
        let is_sound = |touch: &Touch| {
            let Key { a, b, side } = touch.key;
            let named = if a == b { side < 6 } else { a < b && side == 0 };
            named && touch.load.is_in_range()
        };
        if list.iter().all(is_sound) {
            Ok(Self { list, ..Self::default() })
        } else {
            Err(damaged())
        }
    }
}

/// `share` parts in 2³² of `whole`.
#[inline(always)]
fn part_of(whole: u32, share: u32) -> u32 {
    ((u64::from(whole) * u64::from(share)) >> 32) as u32
}
