//! Codes integer constants, and offsets in memory.

use super::opcodes::{I32_CONST, I64_CONST, LOCAL_GET};
use super::{Code, Effect, Scene};
use crate::alphabet::Kind;
use crate::tape::Tape;

/// A symbol is its value plus this, so that small negatives have one too.
const BIAS: u32 = 16;
/// Rust's constants lie after its stack of a megabyte.
const ADDRESSES: core::ops::Range<u32> = 1 << 20..1 << 21;
/// A symbol above this may be an offset in a structure.
const TINY: u32 = BIAS + 7;

/// The last symbol of each sort.
pub struct Numbers {
    constant: u32,
    address: u32,
    /// How far the echo was out.
    drift: u32,
    alignments: u32,
}

impl Code {
    /// The two are coded alike, since a constant is often added to an address.
    #[inline(always)]
    pub(super) fn integer_or_offset(
        &mut self,
        tape: &mut Tape,
        scene: &Scene,
        effect: &mut Effect,
    ) {
        let (opcode, previous) = (effect.opcode, scene.opcodes & 0xff);
        let is_constant = matches!(opcode, I32_CONST | I64_CONST);
        let mut width = 4;
        if !is_constant {
            tape.mixer.begin(Kind::Small);
            let alignment = tape.number(&[hash!(opcode, self.numbers.alignments)], 0) & 7;
            self.numbers.alignments = (self.numbers.alignments << 3 | alignment) & 63;
            width = 1 << alignment;
        }

        let mixer = self.hint_echo(tape, Kind::Number, opcode);
        let (last, echo) = (&mut self.numbers, &self.echo);
        let is_echoed = echo.foretells(opcode);
        if is_echoed && last.drift != 0 {
            mixer.hint(echo.next.value + last.drift, hash!(echo.trust() / 2, echo.hits & 15, 2));
        }
        let base = scene.operands[usize::from(effect.operands == 2)];
        let history = self.locals.history(u32::from(base.holder) - 1);
        let [near, far] = history.offsets;
        let by_base = hash!(opcode, history.accessor, base.holder != 0, 0);
        mixer.hint(near, by_base);
        mixer.hint(near + width, by_base + 1);
        mixer.hint(2 * near - far, by_base + 2);
        if is_constant {
            // A string often starts where the last one ended.
            mixer.hint(last.address + last.constant - BIAS, hash!(previous, 4));
        } else {
            mixer.hint(near - width, by_base + 3);
            mixer.hint(far - width, by_base + 4);
        }
        let contexts = [
            hash!(self.function, base.holder),
            hash!(opcode, base.maker, scene.types & 0xf0ff),
            hash!(opcode, base.origin),
            if is_constant {
                hash!(last.constant, previous)
            } else {
                hash!(near >> 4, effect.operands)
            },
            if is_constant { last.address >> 7 } else { hash!(near, far) },
        ];
        let cue = hash!(opcode, self.tokens[2]);
        let symbol = tape.biased(BIAS, is_constant, &contexts, cue);

        if is_echoed && symbol > TINY {
            last.drift = symbol - echo.next.value;
        }
        if is_constant {
            let is_address = ADDRESSES.contains(&symbol);
            *(if is_address { &mut last.address } else { &mut last.constant }) = symbol;
        }
        if !is_constant || (previous == LOCAL_GET && (TINY + 1..1 << 16).contains(&symbol)) {
            (history.offsets, history.accessor) = ([symbol, near], opcode);
        }
        effect.set(symbol);
    }
}
