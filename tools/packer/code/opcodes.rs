//! What the model knows of the instruction set. A mistake here costs bytes, and nothing else.

use crate::ring::Ring;

pub const UNREACHABLE: u32 = 0x00;
pub const BLOCK: u32 = 0x02;
pub const IF: u32 = 0x04;
pub const ELSE: u32 = 0x05;
pub const END: u32 = 0x0b;
pub const BR: u32 = 0x0c;
pub const BR_IF: u32 = 0x0d;
pub const BR_TABLE: u32 = 0x0e;
pub const RETURN: u32 = 0x0f;
pub const CALL: u32 = 0x10;
pub const CALL_INDIRECT: u32 = 0x11;
pub const SELECT: u32 = 0x1b;
pub const LOCAL_GET: u32 = 0x20;
pub const LOCAL_SET: u32 = 0x21;
pub const LOCAL_TEE: u32 = 0x22;
pub const GLOBAL_GET: u32 = 0x23;
pub const I32_CONST: u32 = 0x41;
pub const I64_CONST: u32 = 0x42;
pub const F32_CONST: u32 = 0x43;
pub const F64_CONST: u32 = 0x44;
pub const I32_ADD: u32 = 0x6a;
pub const MISCELLANEOUS: u32 = 0xfc;
pub const VECTOR_PREFIX: u32 = 0xfd;
/// The model numbers the instructions that have that prefix from here.
pub const VECTOR: u32 = 0x100;
pub const V128_CONST: u32 = 0x10c;
pub const SHUFFLE: u32 = 0x10d;

/// A type is the low digit of its byte, or 0 for none.
const I32: u8 = 15;
const I64: u8 = 14;
const F32: u8 = 13;
const F64: u8 = 12;
const V128: u8 = 11;

/// The opcodes that have the short symbols: twelve with one digit, then three groups with two.
const COMMON: &[u8; 60] = b"\x20\x41\x21\x22\x0b\x6a\x28\x0d\x10\x36\x02\xfd\
    \x04\x42\x0c\x6b\x37\x1b\x45\x74\x71\x00\x46\x03\x47\x4f\x6c\x49\
    \x2b\xa2\x44\xa0\x39\xa1\xa3\x64\x99\x63\x65\x62\x61\x9f\x9a\x43\
    \x24\x29\x2d\x4b\x4d\x3a\x72\x23\x76\xfc\xa7\x0f\x83\x05\x1a\x88";

/// Runs of opcodes, plain and then vector: the last of each, its count of operands, and its result.
#[rustfmt::skip]
const EFFECTS: [[u8; 3]; 73] = [
    [0x03, 0, 0], [0x04, 1, 0], [0x0c, 0, 0], [0x0e, 1, 0], [0x10, 0, 0], [0x1a, 1, 0],
    [0x20, 0, I32], [0x22, 1, 0], [0x23, 0, I32], [0x24, 1, 0], [0x28, 1, I32], [0x29, 1, I64],
    [0x2a, 1, F32], [0x2b, 1, F64], [0x2f, 1, I32], [0x35, 1, I64], [0x3e, 2, 0], [0x41, 0, I32],
    [0x42, 0, I64], [0x43, 0, F32], [0x44, 0, F64], [0x45, 1, I32], [0x4f, 2, I32], [0x50, 1, I32],
    [0x66, 2, I32], [0x69, 1, I32], [0x78, 2, I32], [0x7b, 1, I64], [0x8a, 2, I64], [0x91, 1, F32],
    [0x98, 2, F32], [0x9f, 1, F64], [0xa6, 2, F64], [0xab, 1, I32], [0xb1, 1, I64], [0xb6, 1, F32],
    [0xbb, 1, F64], [0xbc, 1, I32], [0xbd, 1, I64], [0xbe, 1, F32], [0xbf, 1, F64], [0xff, 1, I32],

    [0x0a, 1, V128], [0x0b, 2, 0], [0x0c, 0, V128], [0x0e, 2, V128], [0x14, 1, V128],
    [0x1b, 1, I32], [0x1c, 2, V128], [0x1d, 1, I64], [0x1e, 2, V128], [0x1f, 1, F32],
    [0x20, 2, V128], [0x21, 1, F64], [0x4c, 2, V128], [0x4d, 1, V128], [0x51, 2, V128],
    [0x52, 3, V128], [0x53, 1, I32], [0x57, 2, V128], [0x5b, 2, 0], [0x6a, 1, V128],
    [0xa2, 2, V128], [0xa4, 1, I32], [0xaa, 1, V128], [0xc2, 2, V128], [0xc4, 1, I32],
    [0xdf, 2, V128], [0xe3, 1, V128], [0xeb, 2, V128], [0xef, 1, V128], [0xf7, 2, V128],
    [0xff, 1, V128],
];

#[derive(Clone, Copy)]
pub struct Facts {
    pub symbol: u16,
    pub operands: u8,
    pub result: u8,
}

pub fn prepare(table: &mut Ring<Facts, 512>) {
    let mut opcode = 0;
    for &[last, operands, result] in &EFFECTS {
        for _ in opcode as u8..=last {
            let byte = if opcode < VECTOR { opcode } else { VECTOR_PREFIX };
            let common = COMMON.iter().position(|&common| u32::from(common) == byte);
            let symbol = common.unwrap_or(COMMON.len() + byte as usize) as u16;
            table[opcode] = Facts { symbol, operands, result };
            opcode += 1;
        }
    }
}

/// The byte that `symbol` stands for.
#[inline(always)]
pub fn byte_of(symbol: u32) -> u32 {
    COMMON.get(symbol as usize).map_or(symbol - COMMON.len() as u32, |&byte| byte.into())
}

/// An opcode in one byte. Vector instructions share theirs with rare plain ones.
#[inline(always)]
pub fn abbreviate(opcode: u32) -> u32 {
    if opcode < VECTOR { opcode } else { (7 * opcode + 0xc5) & 0xff | 0x80 }
}
