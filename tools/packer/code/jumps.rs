//! Codes where branches and calls go.

use super::opcodes::{BR_IF, BR_TABLE};
use super::{ALL, Code, Effect, Scene};
use crate::alphabet::Kind;
use crate::tape::Tape;

/// How many of the innermost blocks are given hints.
const CANDIDATES: u32 = 12;

impl Code {
    #[inline(always)]
    pub(super) fn branch(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        let (opcode, depth, before) = (effect.opcode, self.stack.depth, scene.opcodes & 0xffff);
        let labels = if opcode == BR_TABLE { tape.bytewise(opcode) % (1 << 12) + 1 } else { 1 };
        for _ in 0..labels {
            let mixer = self.hint_echo(tape, Kind::Label, opcode);
            for label in 0..depth.min(CANDIDATES) {
                let block = &self.stack.blocks[depth - label];
                let state = hash!(opcode, block.opcode, block.branches);
                let from_last = (depth - label - self.last_target + 1).min(3);
                mixer.hint_digit(label, hash!(state, label.min(2), block.result, scene.size));
                mixer.hint_digit(label, hash!(state, block.before_branch == before, from_last));
            }
            let contexts = [hash!(opcode, before), hash!(opcode, effect.value, depth)];
            let label = tape.number(&contexts, 0);
            self.last_target = depth - label;
            let block = &mut self.stack.blocks[self.last_target];
            (block.branches, block.before_branch) = ((block.branches + 1).min(3), before);
            effect.set(label);
        }
        if opcode != BR_IF {
            effect.operands = ALL;
        }
    }

    #[inline(always)]
    pub(super) fn call(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        self.hint_echo(tape, Kind::Name, effect.opcode);
        let contexts = [0, scene.types, self.tokens[0], scene.makers];
        let cue = hash!(self.last_callee, scene.size);
        self.last_callee = tape.number(&contexts, cue);
        effect.set(self.last_callee);
        let signature = self.signatures.of_function[self.last_callee];
        (effect.operands, effect.result) = (signature.parameters, signature.result);
    }
}
