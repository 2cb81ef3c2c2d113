//! A WebAssembly module of a kilobyte or two that unpacks the engine inside `starwheel.js`.
//!
//! LZMA makes the engine a quarter smaller than gzip can, but browsers cannot read it. The decoders
//! on npm and crates.io are ten times this size, and those in JavaScript three times as slow. This
//! one follows Igor Pavlov's specification in the LZMA SDK. It reads only what `bundle.mjs` writes:
//! a `.lzma` file that states its size, with the usual settings lc = 3, lp = 0, pb = 2.

#![no_std]

// Where each group of models starts in the one table. A model is the chance that a bit is 0.
const IS_MATCH: usize = 0;
const IS_REPEAT: usize = 192;
/// Three groups of 12, for the first, second and third recent distance.
const IS_OLDER: usize = 204;
const IS_LONG: usize = 240;
const SLOT: usize = 432;
const NEAR_DISTANCE: usize = 688;
const FAR_DISTANCE: usize = 802;
const MATCH_LENGTH: usize = 818;
const REPEAT_LENGTH: usize = 1332;
const LITERAL: usize = 1846;

/// Powers of two, so that a remainder can stand in for each bounds check.
const MODELS: usize = 1 << 13;
const CAPACITY: usize = 1 << 22;

/// Everything that lasts between calls. The caller gives it zeroed memory, writes the file into
/// `input`, and reads the result from `output`.
#[repr(C)]
pub struct Decoder {
    input: [u8; CAPACITY],
    output: [u8; CAPACITY],
    models: [u16; MODELS],
    range: u32,
    code: u32,
    read: usize,
    written: usize,
    /// The last four distances, the newest first.
    recent: [usize; 4],
    /// The kinds of the last few packets; below 7, the last was a literal.
    state: usize,
}

impl Decoder {
    fn start(&mut self) {
        self.models.fill(1024);
        self.recent = [1; 4];
        self.read = 14;
        for _ in 0..4 {
            self.shift_in();
        }
        self.range = u32::MAX;
    }

    #[inline(always)]
    fn shift_in(&mut self) {
        self.range <<= 8;
        self.code = self.code << 8 | u32::from(self.input[self.read % CAPACITY]);
        self.read += 1;
    }

    /// Whether the code lies past `bound`. It narrows the range to that side.
    #[inline(always)]
    fn split(&mut self, bound: u32, rest: u32) -> bool {
        let past = self.code >= bound;
        self.code -= if past { bound } else { 0 };
        self.range = if past { rest } else { bound };
        if self.range < 1 << 24 {
            self.shift_in();
        }
        past
    }

    #[inline(always)]
    fn bit(&mut self, model: usize) -> usize {
        let chance = self.models[model % MODELS];
        let bound = (self.range >> 11) * u32::from(chance);
        let one = self.split(bound, self.range - bound);
        self.models[model % MODELS] =
            if one { chance - (chance >> 5) } else { chance + ((2048 - chance) >> 5) };
        one.into()
    }

    /// A number of `count` bits, the highest first, each with a model for the bits before it.
    #[inline(never)]
    fn tree(&mut self, models: usize, count: usize) -> usize {
        (0..count).fold(1, |node, _| 2 * node + self.bit(models + node)) - (1 << count)
    }

    fn flag(&mut self, model: usize) -> bool {
        self.tree(model.wrapping_sub(1), 1) == 1
    }

    /// Like `tree`, the lowest bit first.
    fn reversed_tree(&mut self, models: usize, count: usize) -> usize {
        let bits = self.tree(models, count);
        (0..count).fold(0, |value, place| 2 * value + (bits >> place & 1))
    }

    fn earlier(&self, distance: usize) -> usize {
        self.output[self.written.wrapping_sub(distance) % CAPACITY].into()
    }

    fn write(&mut self, byte: usize) {
        self.output[self.written % CAPACITY] = byte as u8;
        self.written += 1;
    }

    /// After a match, the byte that would have come next is a hint, until the literal departs from it.
    fn literal(&mut self) {
        let models = LITERAL + 768 * (self.earlier(1) >> 5);
        let (mut hint, mut hinted, mut node) = (self.earlier(self.recent[0]), self.state >= 7, 1);
        while node < 256 {
            let expected = hint >> 7 & 1;
            let bit = self.bit(models + node + if hinted { 256 * (1 + expected) } else { 0 });
            (hint, hinted, node) = (hint << 1, hinted && bit == expected, 2 * node + bit);
        }
        self.write(node);
        self.state = self.state.saturating_sub(if self.state < 10 { 3 } else { 6 });
    }

    fn length(&mut self, models: usize, phase: usize) -> usize {
        if !self.flag(models) {
            2 + self.tree(models + 2 + 8 * phase, 3)
        } else if !self.flag(models + 1) {
            10 + self.tree(models + 130 + 8 * phase, 3)
        } else {
            18 + self.tree(models + 258, 8)
        }
    }

    fn distance(&mut self, length: usize) -> usize {
        let slot = self.tree(SLOT + 64 * (length - 2).min(3), 6);
        if slot < 4 {
            return 1 + slot;
        }
        let count = slot / 2 - 1;
        let base = (2 + slot % 2) << count;
        if slot < 14 {
            return 1 + base + self.reversed_tree(NEAR_DISTANCE + base - slot - 1, count);
        }
        let even_bits = (4..count).fold(0, |value, _| {
            2 * value + usize::from(self.split(self.range / 2, self.range / 2))
        });
        1 + base + 16 * even_bits + self.reversed_tree(FAR_DISTANCE, 4)
    }

    /// Repeats earlier bytes, from a new distance or from a recent one.
    fn copy(&mut self, phase: usize) {
        let state = self.state;
        let repeats = self.flag(IS_REPEAT + state);
        let mut age = if repeats { 0 } else { 3 };
        while age < 3 && self.flag(IS_OLDER + 12 * age + state) {
            age += 1;
        }
        let single = age == 0 && !self.flag(IS_LONG + 16 * state + phase);
        let models = if repeats { REPEAT_LENGTH } else { MATCH_LENGTH };
        let length = if single { 1 } else { self.length(models, phase) };
        let mut distance = if repeats { self.recent[age % 4] } else { self.distance(length) };
        for newer in self.recent.iter_mut().take(age + 1) {
            core::mem::swap(newer, &mut distance);
        }
        for _ in 0..length {
            self.write(self.earlier(self.recent[0]));
        }
        self.state = usize::from(repeats) + if state < 7 { 7 + usize::from(single) } else { 10 };
    }
}

/// Unpacks until at least `length` bytes are written. Short calls let the browser swap in
/// optimised code, and let the page breathe.
#[unsafe(no_mangle)]
pub extern "C" fn unpack(decoder: &mut Decoder, length: usize) {
    if decoder.read == 0 {
        decoder.start();
    }
    while decoder.written < length {
        let phase = decoder.written % 4;
        if decoder.bit(IS_MATCH + 16 * decoder.state + phase) == 0 {
            decoder.literal();
        } else {
            decoder.copy(phase);
        }
    }
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
