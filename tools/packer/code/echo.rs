//! Follows an earlier stretch of code that ran as this one does. It is matched on opcodes alone, so
//! that a function's 2D form can foretell its 3D form, whose locals and offsets differ.

use crate::ring::{Ring, scramble};

/// Runs are compared this far back. One of half this length is followed with no looking further.
const LONG_RUN: u32 = 32;

#[derive(Clone, Copy)]
pub struct Instruction {
    pub opcode: u16,
    /// A local's symbol.
    pub symbol: u16,
    /// The immediate's symbol, or a local's index.
    pub value: u32,
    /// As in `Operand`.
    pub origin: u32,
}

pub struct Echo {
    /// The count of instructions so far.
    pub now: u32,
    /// The instruction that it foretells, and where that was.
    pub next: Instruction,
    at: u32,
    /// How many opcodes in a row it has had right.
    run: u32,
    /// Bits for the last few opcodes that it had wrong, and origins and locals' symbols right.
    pub misses: u32,
    pub hits: u32,
    pub symbol_hits: u32,
    /// Another place that it might follow.
    rival: u32,
    /// Where each hash of a few opcodes was last seen.
    places: Ring<u32, { 1 << 16 }>,
    opcodes: Ring<u8, { 1 << 19 }>,
    past: Ring<Instruction, { 1 << 19 }>,
}

impl Echo {
    /// The length of the run, on a logarithmic scale up to 14.
    #[inline(always)]
    pub fn trust(&self) -> u32 {
        32 - self.run.min(100).pow(2).leading_zeros()
    }

    #[inline(always)]
    pub fn foretells(&self, opcode: u32) -> bool {
        u32::from(self.next.opcode) == opcode
    }

    /// Follows the code from the instruction `at`, before which it has agreed for `run`.
    #[inline(always)]
    pub fn follow(&mut self, at: u32, run: u32) {
        (self.at, self.next, self.run) = (at, self.past[at], run);
        (self.misses, self.hits, self.symbol_hits) = (0, 5, 0);
    }

    /// Finds a rival by the `hash` of the last opcodes. It is not needed until the next instruction
    /// is known, so the wait for memory overlaps the mixer's.
    #[inline(always)]
    pub fn look_for_rival(&mut self, hash: u32) {
        self.rival = core::mem::replace(self.places.hashed(scramble(hash)), self.now) + 1;
    }

    #[inline(always)]
    pub fn record(&mut self, instruction: Instruction) {
        self.past[self.now] = instruction;
        self.opcodes[self.now] = instruction.opcode as u8;
        (self.now, self.at) = (self.now + 1, self.at + 1);

        let right = self.next.opcode == instruction.opcode;
        self.run = if right { self.run + 1 } else { 0 };
        self.misses = self.misses << 1 | u32::from(!right);
        if right && instruction.value | self.next.value != 0 {
            self.hits = self.hits << 1 | u32::from(self.next.origin == instruction.origin);
        }
        self.next = self.past[self.at];

        if self.run < LONG_RUN / 2 && self.rival != self.at {
            let agrees = |back| self.opcodes[self.rival - back] == self.opcodes[self.now - back];
            let run = (0..LONG_RUN).find(|run| !agrees(run + 1)).unwrap_or(LONG_RUN);
            if run > self.run.max(4) {
                self.follow(self.rival, run);
            }
        }
    }
}
