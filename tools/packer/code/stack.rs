//! The operands and the blocks that are open at an instruction.

use crate::ring::Ring;

#[derive(Clone, Copy, Default)]
pub struct Operand {
    pub kind: u8,
    /// The abbreviated opcode that pushed it.
    pub maker: u8,
    /// One more than the index of the local that holds it, or 0.
    pub holder: u16,
    /// A hash of the instruction that computed it, which survives its passing through locals.
    pub origin: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    pub opcode: u32,
    pub result: u32,
    /// The height of the stack when it opened.
    pub floor: u32,
    /// How many branches to it there have been, up to 3, and the two opcodes before the last.
    pub branches: u32,
    pub before_branch: u32,
}

pub struct Stack {
    height: u32,
    pub depth: u32,
    operands: Ring<Operand, 256>,
    pub blocks: Ring<Block, 1024>,
}

impl Stack {
    /// How many operands the innermost block has.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.height - self.blocks[self.depth].floor
    }

    #[inline(always)]
    pub fn operand(&self, from_top: u32) -> Operand {
        let operand = self.operands[self.height - 1 - from_top];
        if from_top < self.size() { operand } else { Operand::default() }
    }

    /// Replaces `count` operands with `result`, if that has a type.
    #[inline(always)]
    pub fn replace(&mut self, count: u32, result: Operand) {
        self.height -= count.min(self.size());
        self.operands[self.height] = result;
        self.height += u32::from(result.kind != 0);
    }

    pub fn open(&mut self, opcode: u32, result: u32) {
        self.depth += 1;
        self.blocks[self.depth] = Block { opcode, result, floor: self.height, ..Block::default() };
    }

    pub fn close(&mut self) {
        self.height = self.blocks[self.depth].floor;
        self.depth -= 1;
    }
}
