//! Follows earlier stretches of code that ran as this one does. They are matched on opcodes, so that
//! a function's 2D form can foretell its 3D form, whose locals and offsets differ.

use crate::ring::{Ring, scramble};

#[derive(Clone, Copy, Default)]
pub struct Instruction {
    pub opcode: u16,
    /// A local's symbol.
    pub symbol: u16,
    /// The immediate's symbol, or a local's index.
    pub value: u32,
    /// As in `Operand`.
    pub origin: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Echo {
    at: u32,
    /// The instruction that it foretells.
    pub next: Instruction,
    /// How many opcodes in a row it has had right.
    run: u32,
    /// Bits for the last few opcodes that it had wrong, and origins and locals' symbols right.
    pub misses: u32,
    pub hits: u32,
    pub symbol_hits: u32,
}

impl Echo {
    /// The length of the run, on a logarithmic scale up to 14.
    #[inline(always)]
    pub fn trust(&self) -> u32 {
        32 - self.run.min(100).pow(2).leading_zeros()
    }
}

/// Runs are compared only this far back.
const LONG_RUN: u32 = 32;
/// For each echo, the shift that makes its hash forget: the first looks for 8 like opcodes, and the
/// second for 3 like instructions.
const SHIFTS: [u32; 2] = [4, 11];

pub struct Echoes {
    pub now: u32,
    pub both: [Echo; 2],
    hashes: [u32; 2],
    /// Where else the code ran as it did up to the last instruction.
    rivals: [u32; 2],
    /// Where each hash was last seen.
    places: Ring<u32, { 1 << 18 }>,
    opcodes: Ring<u8, { 1 << 19 }>,
    past: Ring<Instruction, { 1 << 19 }>,
}

impl Echoes {
    /// Has the second echo start again from the instruction `at`.
    pub fn follow(&mut self, at: u32) {
        self.both[1] = Echo { at, next: self.past[at], ..Echo::default() };
    }

    /// Looks for rivals, an instruction before they are needed, so that the wait for memory overlaps
    /// the mixer's.
    #[inline(always)]
    pub fn fetch(&mut self) {
        let mut swap = |hash| core::mem::replace(self.places.hashed(scramble(hash)), self.now);
        self.rivals = [swap(self.hashes[0]), swap(self.hashes[1])];
    }

    /// `token` is the instruction's hash, without the index of any local.
    #[inline(always)]
    pub fn record(&mut self, instruction: Instruction, token: u32) {
        self.past[self.now] = instruction;
        self.opcodes[self.now] = instruction.opcode as u8;
        self.now += 1;
        for (index, echo) in self.both.iter_mut().enumerate() {
            let right = echo.next.opcode == instruction.opcode;
            echo.at += 1;
            echo.run = if right { echo.run + 1 } else { 0 };
            echo.misses = echo.misses << 1 | u32::from(!right);
            if right && instruction.value | echo.next.value != 0 {
                echo.hits = echo.hits << 1 | u32::from(echo.next.origin == instruction.origin);
            }

            let item = if index == 0 { instruction.opcode.into() } else { token };
            self.hashes[index] = (self.hashes[index] << SHIFTS[index]) + hash!(item, index);
            let rival = self.rivals[index] + 1;
            if echo.run < 16 && rival != echo.at {
                let agrees =
                    |back: &u32| self.opcodes[rival - back] == self.opcodes[self.now - back];
                let run = (1..=LONG_RUN).take_while(agrees).count() as u32;
                if run + index as u32 > echo.run.max(2) {
                    *echo = Echo { at: rival, run, hits: 5, ..Echo::default() };
                }
            }
            echo.next = self.past[echo.at];
        }
    }
}
