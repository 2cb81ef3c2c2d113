//! The pairs that are touching, and their impulses, kept from step to step for the warm start.

use super::spatial_order::{SpatialOrder, counts_to_starts};
use super::walls::Side;
use crate::bodies::{BodyId, Ids};
use crate::bytes::{Reader, Writer, damaged};
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The end of a chain.
const NONE: u32 = u32::MAX;

/// Names a pair of bodies, or a body and a wall. Snapshots store it in this layout.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PairKey {
    pub a: BodyId,
    b: BodyId,
    side: u32,
}

/// What a body is paired with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Partner {
    Body(BodyId),
    Wall(Side),
}

impl Partner {
    pub fn body(self) -> Option<BodyId> {
        if let Self::Body(id) = self { Some(id) } else { None }
    }
}

impl PairKey {
    #[inline]
    pub fn new(a: BodyId, partner: Partner) -> Self {
        match partner {
            Partner::Body(b) => {
                debug_assert!(a < b, "the lower id comes first");
                Self { a, b, side: 0 }
            }
            Partner::Wall(side) => Self { a, b: a, side: side as u32 },
        }
    }

    pub fn partner(self) -> Partner {
        if self.a == self.b {
            Partner::Wall(Side::ALL[self.side as usize])
        } else {
            Partner::Body(self.b)
        }
    }

    /// The ids of its one or two bodies.
    pub fn ids(self) -> [BodyId; 2] {
        [self.a, self.b]
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CachedContact {
    pub key: PairKey,
    /// Nonzero once this step has shown that they still touch.
    pub confirmed: u32,
    /// The impulse of the last step, per unit of reduced mass: what it added to the relative
    /// velocity. The solver's warm start begins from it.
    pub impulse: DVec3,
}

/// A list with a hash table over it. Pairs that are near in space are near in both.
#[derive(Clone, Default)]
pub(super) struct ContactCache {
    pub list: Vec<CachedContact>,
    /// By contact, where it lies in the table, in parts of 2³².
    hashes: Vec<u32>,
    /// The parts that one slot spans.
    span: u32,
    /// The number of slots in the order.
    ordered: u32,
    heads: Vec<u32>,
    next: Vec<u32>,
    unsorted: Vec<CachedContact>,
}

impl ContactCache {
    /// The middle of the two slots. Pairs with the same middle are scattered over its span. A still
    /// body outside the order has no slot yet, so its pairs go by their other bodies.
    #[inline]
    fn hash(&self, key: PairKey, [a, b]: [u32; 2]) -> u32 {
        let (sum, seed) = match a.max(b) < self.ordered {
            true => (a + b, a),
            false => (2 * a.min(b).min(self.ordered), key.a ^ key.b),
        };
        sum * self.span + part_of(self.span, seed.wrapping_mul(0x9e37_79b9))
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        part_of(self.heads.len() as u32, hash) as usize
    }

    /// Makes the list ready to be searched, for bodies in this `order`.
    pub fn index(&mut self, order: &SpatialOrder, ids: &Ids) -> Result<()> {
        self.ordered = order.rows.len() as u32;
        self.span = u32::MAX / (2 * self.ordered + 1);
        self.take_hashes(order, ids)?;
        if 4 * self.hashes.windows(2).filter(|two| two[1] < two[0]).count() > self.list.len() {
            self.sort()?;
            self.take_hashes(order, ids)?;
        }
        self.link_all()
    }

    fn take_hashes(&mut self, order: &SpatialOrder, ids: &Ids) -> Result<()> {
        resize(&mut self.hashes, self.list.len(), 0)?;
        for place in 0..self.list.len() {
            let key = self.list[place].key;
            let slot = |row| order.slot(row).map_or(NONE, |slot| slot as u32);
            self.hashes[place] = self.hash(key, key.ids().map(|id| ids.find(id).map_or(0, slot)));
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
        resize(&mut self.unsorted, self.list.len(), CachedContact::zeroed())?;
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
    pub fn find(&self, key: PairKey, slots: [u32; 2]) -> Option<usize> {
        let mut place = self.heads[self.bucket(self.hash(key, slots))] as usize;
        while self.list.get(place)?.key != key {
            place = self.next[place] as usize;
        }
        Some(place)
    }

    /// Appends a pair that is not in the list, and returns its place.
    pub fn add(&mut self, key: PairKey, slots: [u32; 2]) -> Result<usize> {
        debug_assert!(self.find(key, slots).is_none(), "the pair is cached already");
        if self.list.len() >= self.heads.len() {
            self.link_all()?;
        }
        reserve(&mut self.list, 1)?;
        reserve(&mut self.hashes, 1)?;
        reserve(&mut self.next, 1)?;
        self.list.push(CachedContact { key, ..CachedContact::zeroed() });
        self.hashes.push(self.hash(key, slots));
        self.next.push(NONE);
        self.link(self.list.len() - 1);
        Ok(self.list.len() - 1)
    }

    /// The impulse of a pair, from `body` toward its `partner`. It needs no index.
    pub fn impulse(&self, body: BodyId, partner: Partner) -> DVec3 {
        let (key, sign) = match partner {
            Partner::Body(other) if other < body => {
                (PairKey::new(other, Partner::Body(body)), -1.0)
            }
            _ => (PairKey::new(body, partner), 1.0),
        };
        self.list.iter().find(|it| it.key == key).map_or(DVec3::ZERO, |it| it.impulse * sign)
    }

    pub fn scale_impulses(&mut self, factor: f64) {
        if factor != 1.0 {
            for contact in &mut self.list {
                let impulse = contact.impulse * factor;
                contact.impulse = if impulse.is_in_range() { impulse } else { DVec3::ZERO };
            }
        }
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.list(&self.list)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        let list: Vec<CachedContact> = reader.list()?;
        let is_sound = |contact: &CachedContact| {
            let PairKey { a, b, side } = contact.key;
            let named = if a == b { side < 6 } else { a < b && side == 0 };
            named && contact.impulse.is_in_range()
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
