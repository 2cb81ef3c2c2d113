//! Codes floats, vectors and shuffles. Most have come before, and need only their number in a list.

use super::opcodes::{F32_CONST, F64_CONST};
use super::{Code, Effect, Scene};
use crate::PACKING;
use crate::alphabet::Kind;
use crate::ring::Ring;
use crate::tape::Tape;

const MOST: u32 = 1 << 12;
/// The symbol for one that is not in the list.
const NEW: u32 = 0;

pub struct Literals {
    count: u32,
    /// Where each is on the tape.
    places: Ring<u32, { MOST as usize }>,
}

impl Code {
    #[inline(always)]
    pub(super) fn literal(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        let opcode = effect.opcode;
        let length = match opcode {
            F32_CONST => 4,
            F64_CONST => 8,
            _ => 16,
        };
        let is_ahead = |&symbol: &u32| {
            let place = self.literals.places[symbol];
            let is_whole = place + length <= tape.at;
            PACKING
                && is_whole
                && (0..length).all(|at| tape.ahead(at) == tape.bytes[place + at].into())
        };
        let known = (1..self.literals.count + 1).find(is_ahead).unwrap_or(NEW);
        let token = hash!(opcode, self.tokens[0]);
        let contexts = [opcode, token, hash!(opcode, self.function), hash!(opcode, scene.opcodes)];
        let mixer = self.hint_echo(tape, Kind::Name, opcode);
        let mut symbol = mixer.code(&contexts, token, known);

        let literals = &mut self.literals;
        if symbol == NEW {
            spell(tape, length);
            literals.count = (literals.count + 1).min(MOST - 1);
            symbol = literals.count;
            literals.places[symbol] = tape.at;
        }
        for at in 0..length {
            tape.put(tape.bytes[literals.places[symbol] + at].into());
        }
        effect.set(symbol);
    }
}

/// Codes the next bytes from the last to the first, since a float's exponent tells most.
#[inline(always)]
fn spell(tape: &mut Tape, length: u32) {
    let mut recent = 0_u64;
    for place in (0..length).rev() {
        let (known, grounds) = (tape.ahead(place), hash!(length, place, 0));
        let mixer = tape.mixer.begin(Kind::Byte);
        // The lanes of a vector are often alike.
        mixer.hint((recent >> 24) as u32 & 0xff, grounds);
        mixer.hint((recent >> 56) as u32, grounds + 1);
        let contexts = [grounds, hash!(length, place % 4, recent as u8)];
        let byte = mixer.code(&contexts, recent as u32 & 0xffff, known);
        tape.bytes[tape.at + place] = byte as u8;
        recent = recent << 8 | u64::from(byte);
    }
}
