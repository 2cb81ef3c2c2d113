//! How each kind of symbol is spelled in hexadecimal digits, the common ones with few.

use crate::ring::Ring;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opcode,
    /// A local, by how lately it was used.
    Local,
    Label,
    /// A constant or an offset in memory.
    Number,
    /// The number of a function or of a literal.
    Name,
    /// Any other immediate.
    Small,
    /// A byte of a new float, of a vector, or of a number that has no symbol.
    Byte,
    Text,
}

/// A symbol's first digit picks a range of values. For each kind, this gives how many digits follow
/// each first one, from the left.
const LENGTHS: Ring<u64, 8> = Ring([
    0x0000_0000_0000_1112,
    0x0000_0000_0000_1130,
    0x0000_0000_0000_0120,
    0x1011_1111_1122_3570,
    0x1111_1111_2222_2240,
    0x0000_0000_0000_1240,
    0x1111_1111_1111_1111,
    0x1111_1111_1111_1111,
]);

/// Symbols below this have their first digit in a table.
const LISTED: u32 = 512;

pub struct Alphabet {
    /// For each first digit, its lowest symbol, and the bits in the digits that follow.
    pub starts: Ring<u32, 16>,
    pub bits: Ring<u32, 16>,
    first_digits: Ring<u8, { LISTED as usize }>,
}

impl Alphabet {
    pub fn prepare(&mut self, kind: u32) {
        let mut start = 0;
        for digit in 0..16 {
            self.starts[digit] = start;
            self.bits[digit] = 4 * (LENGTHS[kind] << (4 * digit) >> 60) as u32;
            for symbol in start..LISTED {
                self.first_digits[symbol] = digit as u8;
            }
            start += 1 << self.bits[digit];
        }
    }

    /// The last symbol, which in most kinds stands for a value that has no other.
    #[inline(always)]
    pub fn escape(&self) -> u32 {
        self.starts[15]
    }

    #[inline(always)]
    pub fn first_digit(&self, symbol: u32) -> u32 {
        let mut digit = self.first_digits[symbol.min(LISTED - 1)].into();
        while symbol >= LISTED && digit < 15 && symbol >= self.starts[digit + 1] {
            digit += 1;
        }
        digit
    }
}
