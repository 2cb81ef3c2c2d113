//! The scores that one context has learnt.

use crate::chances::Lanes;
use crate::ring::Ring;

/// Only the differences between scores matter, so the last is held at 0. Its lane keeps a tag
/// instead, which saves a second wait for memory: a byte of the owner's key, and its `age`.
pub struct Row(Lanes);

impl Row {
    /// The scores if the row belongs to `key`, and otherwise zeros. The last lane is no score.
    #[inline(always)]
    pub fn scores(&self, key: u32) -> Lanes {
        self.0.if_tagged(check(key))
    }

    /// The age counts the times that the row was `surprised`, and picks its rate of learning.
    #[inline(always)]
    pub fn train(&mut self, key: u32, step: Lanes, surprised: bool, rates: &Ring<i32, 256>) {
        let [mut owner, mut age] = self.0.tag().to_le_bytes();
        if owner != check(key) {
            // A row that has learnt much is worn down before it changes hands.
            if age > 1 {
                self.0.set_tag(u16::from_le_bytes([owner, age - u8::from(surprised)]));
                return;
            }
            (owner, age, self.0) = (check(key), 0, Lanes::ZERO);
        }
        self.0 = self.0.plus(step.times(rates[age.into()] as i16));
        self.0.set_tag(u16::from_le_bytes([owner, age.saturating_add(surprised.into())]));
    }
}

/// The bits of a key below those that chose the row.
#[inline(always)]
fn check(key: u32) -> u8 {
    (key >> 7) as u8
}
