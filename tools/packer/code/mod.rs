//! The model of functions. It codes an opcode, then its immediates, and then notes what the
//! instruction did. Each list of contexts and hints holds those that paid for their time.

mod echo;
mod jumps;
mod literals;
mod locals;
mod numbers;
mod opcodes;
mod signatures;
mod stack;

use crate::alphabet::Kind;
use crate::mixer::{Mixer, NONE};
use crate::ring::Ring;
use crate::tape::Tape;
use echo::{Echo, Instruction};
use opcodes::*;
use stack::Operand;

/// The count of operands that an instruction takes if nothing runs after it.
const ALL: u32 = u32::MAX;

pub struct Code {
    /// Where the function ends on the tape, its index, and the time of its first instruction.
    pub end: u32,
    function: u32,
    began: u32,
    /// The last abbreviated opcodes, the latest lowest.
    opcodes: u64,
    /// Hashes of the last one, two and three instructions, in which a local counts as its origin.
    tokens: [u32; 3],
    /// A hash of the last instruction as it was written, over its abbreviated opcode.
    exact: u32,
    last_target: u32,
    last_callee: u32,
    numbers: numbers::Numbers,
    facts: Ring<Facts, 512>,
    stack: stack::Stack,
    signatures: signatures::Signatures,
    literals: literals::Literals,
    locals: locals::Locals,
    echo: Echo,
}

/// How things stand before an instruction.
struct Scene {
    /// The last four abbreviated opcodes.
    opcodes: u32,
    /// The count of operands up to 7, the top two, and the types and the makers of the top three.
    size: u32,
    operands: [Operand; 2],
    types: u32,
    makers: u32,
}

/// What an instruction does. The last three fields are those of `Instruction`.
struct Effect {
    opcode: u32,
    operands: u32,
    result: u32,
    symbol: u32,
    value: u32,
    origin: u32,
}

impl Effect {
    #[inline(always)]
    fn set(&mut self, value: u32) {
        (self.value, self.origin) = (value, hash!(value, self.opcode));
    }
}

impl Code {
    pub fn prepare(&mut self) {
        opcodes::prepare(&mut self.facts);
    }

    pub fn begin_section(&mut self, tape: &Tape, starts: &Ring<u32, 16>) {
        self.function = self.signatures.read(tape, starts) - 1;
    }

    /// Codes a function's size and the declarations of its locals.
    pub fn begin_function(&mut self, tape: &mut Tape) {
        self.function += 1;
        self.end = tape.bytewise(0) + tape.at;
        let signature = self.signatures.of_function[self.function];
        self.locals.clear();
        for index in 0..signature.parameters {
            let kind = tape.bytes[signature.at + index] & 15;
            self.locals.declare(1, kind.into(), hash!(signature.at, index));
            self.locals.move_to_front(index);
        }
        let mut kind = 0;
        for _ in 0..tape.bytewise(1) % 256 {
            let count = tape.bytewise(0x200 + kind);
            kind = tape.bytewise(0x300 + kind) & 15;
            self.locals.declare(count, kind, 0);
        }

        self.stack.depth = 0;
        self.stack.open(0, signature.result);
        (self.opcodes, self.tokens) = (0xff, [signature.at, 0, 0]);
        // Functions are in order of name, so the last is often this one's twin.
        self.echo.follow(core::mem::replace(&mut self.began, self.echo.now), 0);
    }

    #[inline(always)]
    pub fn instruction(&mut self, tape: &mut Tape) {
        let scene = self.scene();
        let opcode = self.opcode(tape, &scene);
        let Facts { operands, result, .. } = self.facts[opcode];
        let (operands, result) = (operands.into(), result.into());
        let mut effect = Effect { opcode, operands, result, symbol: 0, value: 0, origin: opcode };
        self.immediates(tape, &scene, &mut effect);
        self.note(&scene, &effect);
    }

    #[inline(always)]
    fn scene(&self) -> Scene {
        let size = self.stack.size().min(7);
        let (a, b, c) = (self.stack.operand(0), self.stack.operand(1), self.stack.operand(2));
        Scene {
            opcodes: self.opcodes as u32,
            size,
            operands: [a, b],
            types: u32::from(a.kind) | u32::from(b.kind) << 4 | u32::from(c.kind) << 8 | size << 12,
            makers: u32::from_le_bytes([a.maker, b.maker, c.maker, size as u8]),
        }
    }

    #[inline(always)]
    fn opcode(&mut self, tape: &mut Tape, scene: &Scene) -> u32 {
        let (previous, three) = (scene.opcodes & 0xff, scene.opcodes & 0xff_ffff);
        let known = self.facts[tape.ahead(0)].symbol.into();
        let (echo, mixer) = (&self.echo, tape.mixer.begin(Kind::Opcode));
        let echoed = u32::from(echo.next.opcode);
        let record = (echo.misses & 0xff).count_ones() << 2 | echo.hits & 3;
        mixer.hint(self.facts[echoed].symbol.into(), hash!(echo.trust(), record));

        let user = self.locals.history(u32::from(scene.operands[0].holder) - 1).user;
        let user_below = self.locals.history(u32::from(scene.operands[1].holder) - 1).user;
        let (block, depth) = (&self.stack.blocks[self.stack.depth], self.stack.depth);
        let room = (self.end - tape.at).saturating_sub(depth).min(12);
        let local = self.locals.history(self.locals.last[0]);
        let is_after_local = matches!(previous, LOCAL_GET..=LOCAL_TEE);
        let (state, two_types) = (previous | scene.size << 8, scene.types & 0xf0ff);
        let contexts = [
            hash!(scene.types, previous),
            hash!(block.opcode | block.branches << 8 | block.result << 12 | room << 16, state),
            if is_after_local {
                hash!(
                    local.accesses & 63 | local.maker << 8 | local.follower << 16,
                    scene.size.min(2)
                )
            } else {
                three | scene.size << 24
            },
            hash!(user, user_below | two_types << 12, previous),
            hash!(self.tokens[0], scene.size),
        ];
        let cue = self.tokens[1];
        self.echo.look_for_rival(hash!(scene.opcodes, (self.opcodes >> 32) as u8));
        let byte = byte_of(mixer.code(&contexts, cue, known));
        tape.put(byte);
        if is_after_local && previous != LOCAL_SET {
            local.follower = byte;
        }
        if byte != VECTOR_PREFIX {
            return byte;
        }

        let echoed = echoed.checked_sub(VECTOR).unwrap_or(NONE);
        tape.mixer.begin(Kind::Small).hint(echoed, self.echo.trust());
        let contexts = [scene.types, scene.makers, self.function];
        VECTOR + tape.number(&contexts, scene.opcodes) % 256
    }

    #[inline(always)]
    fn immediates(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        let opcode = effect.opcode;
        match opcode {
            LOCAL_GET..=LOCAL_TEE => self.local(tape, scene, effect),
            // Loads and stores, of which some then name a lane.
            I32_CONST | I64_CONST | 0x28..=0x3e | 0x100..=0x10b | 0x154..=0x15d => {
                self.integer_or_offset(tape, scene, effect);
                if matches!(opcode, 0x154..=0x15b) {
                    tape.bytewise(opcode);
                }
            }
            F32_CONST | F64_CONST | V128_CONST | SHUFFLE => self.literal(tape, scene, effect),
            BR..=BR_TABLE => self.branch(tape, scene, effect),
            CALL => self.call(tape, scene, effect),
            // The rest that have an index: of a global, a table, a memory, a type or a lane.
            BLOCK..=IF
            | CALL_INDIRECT
            | MISCELLANEOUS
            | GLOBAL_GET..=0x26
            | 0x3f
            | 0x40
            | 0xd0
            | 0x115..=0x122 => {
                self.index(tape, scene, effect);
            }
            SELECT => (effect.operands, effect.result) = (3, scene.operands[1].kind.into()),
            UNREACHABLE | RETURN => effect.operands = ALL,
            ELSE => (effect.operands, self.stack.blocks[self.stack.depth].opcode) = (ALL, ELSE),
            END => {
                let block = self.stack.blocks[self.stack.depth];
                self.stack.close();
                effect.result = block.result;
                effect.set(block.opcode);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn index(&mut self, tape: &mut Tape, scene: &Scene, effect: &mut Effect) {
        /// After that prefix, the first instruction that is no conversion, and the one with two indices.
        const BULK: u32 = 8;
        const MEMORY_COPY: u32 = 10;
        let opcode = effect.opcode;
        self.hint_echo(tape, Kind::Small, opcode);
        let contexts = [hash!(opcode, scene.types, scene.opcodes & 0xff)];
        // A block mostly has no result, which is written as 64.
        let bias = if opcode <= IF { 64_u32.wrapping_neg() } else { 0 };
        let index = tape.biased(bias, false, &contexts, hash!(opcode, self.tokens[0]));
        effect.set(index);
        if opcode == CALL_INDIRECT {
            let signature = self.signatures.of_type[index];
            (effect.operands, effect.result) = (signature.parameters + 1, signature.result);
            tape.bytewise(opcode);
        } else if opcode == MISCELLANEOUS && index >= BULK {
            (effect.operands, effect.result) = (3, 0);
            tape.bytewise(opcode);
            if index == MEMORY_COPY {
                tape.bytewise(opcode);
            }
        }
    }

    /// Begins an immediate, with the value that the echo had if it had this opcode.
    #[inline(never)]
    fn hint_echo<'a>(&self, tape: &'a mut Tape, kind: Kind, opcode: u32) -> &'a mut Mixer {
        let mixer = tape.mixer.begin(kind);
        if self.echo.foretells(opcode) {
            mixer.hint(self.echo.next.value, hash!(self.echo.trust() / 2, self.echo.hits & 15));
        }
        mixer
    }

    #[inline(always)]
    fn note(&mut self, scene: &Scene, effect: &Effect) {
        let &Effect { opcode, operands, result, symbol, value, mut origin } = effect;
        let (short, top) = (abbreviate(opcode), scene.operands[0]);
        let is_local = matches!(opcode, LOCAL_GET..=LOCAL_TEE);
        let token = hash!(origin, opcode);
        if opcode == I32_ADD && u32::from(top.maker) == I32_CONST {
            origin = hash!(top.origin, opcode);
        }
        for from_top in 0..operands.min(3) {
            let holder = u32::from(self.stack.operand(from_top).holder);
            if holder != 0 {
                self.locals.history(holder - 1).user = short << 4 | (from_top + 1);
            }
        }
        let holder = if is_local { value as u16 + 1 } else { 0 };
        self.stack
            .replace(operands, Operand { kind: result as u8, maker: short as u8, holder, origin });
        if matches!(opcode, BLOCK..=IF) {
            self.stack.open(opcode, value & 15);
        }

        self.opcodes = self.opcodes << 8 | u64::from(short);
        self.tokens = [token, hash!(self.tokens[0], token), hash!(self.tokens[1], token)];
        self.exact = (if is_local { value } else { origin }) << 8 | short;
        let instruction =
            Instruction { opcode: opcode as u16, symbol: symbol as u16, value, origin };
        self.echo.record(instruction);
    }
}
