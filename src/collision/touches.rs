//! The pairs that are touching, remembered from step to step.

use crate::bodies::BodyId;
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

/// A list in the order of arrival, with a hash table over it.
#[derive(Default)]
pub(super) struct Touches {
    pub list: Vec<Touch>,
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl Touches {
    /// Neighbours in a lattice get nearby buckets, which the cache likes.
    #[inline]
    fn bucket(&self, key: Key) -> usize {
        let apart = key.b.wrapping_sub(key.a).wrapping_add(key.side).wrapping_mul(0x9e37_79b9);
        key.a.wrapping_add(apart.rotate_left(20)) as usize & (self.heads.len() - 1)
    }

    /// Makes the list ready to be searched.
    pub fn open(&mut self) -> Result<()> {
        self.heads.clear();
        resize(&mut self.heads, (2 * self.list.len()).next_power_of_two().max(16), NONE)?;
        resize(&mut self.next, self.list.len(), NONE)?;
        (0..self.list.len()).for_each(|place| self.link(place));
        Ok(())
    }

    #[inline]
    fn link(&mut self, place: usize) {
        let bucket = self.bucket(self.list[place].key);
        self.next[place] = std::mem::replace(&mut self.heads[bucket], place as u32);
    }

    /// The place of a pair in the list.
    #[inline]
    pub fn find(&self, key: Key) -> Option<usize> {
        let mut place = self.heads[self.bucket(key)] as usize;
        while self.list.get(place)?.key != key {
            place = self.next[place] as usize;
        }
        Some(place)
    }

    /// Appends a pair that is not in the list, and returns its place.
    pub fn add(&mut self, key: Key) -> Result<usize> {
        if self.list.len() >= self.heads.len() {
            self.open()?;
        }
        reserve(&mut self.list, 1)?;
        reserve(&mut self.next, 1)?;
        self.list.push(Touch { key, ..Touch::zeroed() });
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
