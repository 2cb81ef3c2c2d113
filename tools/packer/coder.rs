//! The entropy coder: range ANS, from Duda, arXiv:1311.2540, which decodes without dividing.

use crate::Bytes;

/// A digit owns a span of the slots below 2¹⁵, as wide as its chance.
const SLOT_BITS: u32 = 15;
/// The state stays within a byte's factor above this.
const FLOOR: u32 = 1 << 23;

pub struct Coder {
    pub packed: Bytes,
    /// Counts bytes when unpacking, and spans when packing.
    at: u32,
    #[cfg(not(packing))]
    state: u32,
    #[cfg(packing)]
    spans: crate::ring::Ring<[u16; 2], { 1 << 24 }>,
}

#[cfg(not(packing))]
impl Coder {
    /// A slot in the span of the next digit.
    #[inline(always)]
    pub fn slot(&mut self) -> u32 {
        while self.state < FLOOR {
            self.state = self.state << 8 | u32::from(self.packed[self.at]);
            self.at += 1;
        }
        self.state % (1 << SLOT_BITS)
    }

    #[inline(always)]
    pub fn take(&mut self, start: u32, width: u32) {
        self.state = width * (self.state >> SLOT_BITS) + self.state % (1 << SLOT_BITS) - start;
    }
}

#[cfg(packing)]
impl Coder {
    pub fn take(&mut self, start: u32, width: u32) {
        self.spans[self.at] = [start as u16, width as u16];
        self.at += 1;
    }

    /// The coder is a stack, so the spans go in last first. Returns the count of bytes.
    pub fn finish(&mut self) -> u32 {
        let (mut state, mut length) = (FLOOR, 0);
        let mut spill = |state: &mut u32, limit: u32| {
            while *state >= limit {
                self.packed[length] = *state as u8;
                length += 1;
                *state >>= 8;
            }
        };
        for at in (0..self.at).rev() {
            let [start, width] = self.spans[at].map(u32::from);
            spill(&mut state, width * (FLOOR >> SLOT_BITS << 8));
            state = ((state / width) << SLOT_BITS) + state % width + start;
        }
        spill(&mut state, 1);
        self.packed.0[..length as usize].reverse();
        length
    }
}
