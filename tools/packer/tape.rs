//! The plain file so far, and the coding of the numbers in it, which are LEB128.

use crate::alphabet::Kind;
use crate::mixer::Mixer;
use crate::{Bytes, PACKING};

pub struct Tape {
    pub at: u32,
    pub mixer: Mixer,
    /// The packer fills this too, so that its model cannot see ahead of the unpacker's.
    pub bytes: Bytes,
    #[cfg(packing)]
    pub source: Bytes,
}

impl Tape {
    /// A byte that is yet to be coded. Only the packer knows it.
    #[inline(always)]
    pub fn ahead(&self, distance: u32) -> u32 {
        #[cfg(packing)]
        let bytes = &self.source;
        #[cfg(not(packing))]
        let bytes = &self.bytes;
        if PACKING { bytes[self.at + distance].into() } else { 0 }
    }

    /// The number that is yet to be coded, if `put_number` would write it so, in 4 bytes at most.
    #[inline(always)]
    pub fn number_ahead(&self, signed: bool) -> Option<u32> {
        let length = 1 + (0..4).find(|&place| PACKING && self.ahead(place) < 128)?;
        let bits =
            (0..length).fold(0, |bits, place| bits | (self.ahead(place) & 127) << (7 * place));
        let spare = 32 - 7 * length;
        let value = if signed { ((bits << spare) as i32 >> spare) as u32 } else { bits };
        (length == 1 || !fits(value as i32 >> (7 * (length - 2)), signed)).then_some(value)
    }

    #[inline(always)]
    pub fn put(&mut self, byte: u32) {
        self.bytes[self.at] = byte as u8;
        self.at += 1;
    }

    #[inline(never)]
    pub fn put_number(&mut self, value: u32, signed: bool) {
        let mut value = value as i32;
        while !fits(value, signed) {
            self.put(value as u32 | 128);
            value >>= 7;
        }
        self.put(value as u32 & 127);
    }

    /// Reads a number that is already coded, and steps `at` over it.
    #[inline(never)]
    pub fn read(&self, at: &mut u32) -> u32 {
        let mut value = 0;
        for place in 0..4 {
            let byte = u32::from(self.bytes[*at]);
            *at += 1;
            value |= (byte & 127) << (7 * place);
            if byte < 128 {
                break;
            }
        }
        value
    }

    /// Codes an unsigned number as a symbol of the kind begun, and returns it.
    #[inline(always)]
    pub fn number(&mut self, contexts: &[u32], cue: u32) -> u32 {
        self.biased(0, false, contexts, cue)
    }

    /// Codes a number as the symbol that is `bias` more, and returns that.
    #[inline(never)]
    pub fn biased(&mut self, bias: u32, signed: bool, contexts: &[u32], cue: u32) -> u32 {
        let escape = self.mixer.alphabet().escape();
        let known = self.number_ahead(signed).map_or(escape, |value| (value + bias).min(escape));
        let symbol = self.mixer.code(contexts, cue, known);
        if symbol == escape {
            return self.bytewise(escape);
        }
        self.put_number(symbol - bias, signed);
        symbol
    }

    /// Codes a number byte by byte, which serves however it is written, and returns its low bits.
    #[inline(never)]
    pub fn bytewise(&mut self, context: u32) -> u32 {
        let (mut start, mut so_far) = (self.at, context);
        for place in 0..10 {
            let (known, last) = (self.ahead(0), self.bytes[self.at - 1]);
            let contexts = [hash!(context, place), hash!(context, last)];
            let byte = self.mixer.begin(Kind::Byte).code(&contexts, so_far, known);
            self.put(byte);
            so_far = hash!(so_far, byte);
            if byte < 128 {
                break;
            }
        }
        self.read(&mut start)
    }
}

/// Whether `value` takes one byte.
#[inline(always)]
fn fits(value: i32, signed: bool) -> bool {
    ((value + 64 * i32::from(signed)) as u32) < 128
}
