//! Codes one symbol, by adding up the scores that three kinds of witness give to its digits.
//!
//! - A *context* is a hash of some circumstances. It owns a row, with a score for every value.
//! - A *hint* is one guess at the symbol, with a hash of the grounds for it, which owns a weight.
//! - The *cue* is a context too rare to be worth a row. It hints at what followed it last time.
//!
//! This is a log-linear model, trained as it goes by gradient descent. Each row and weight slows
//! its own learning as its errors mount, as in AdaGrad (Duchi, Hazan and Singer, 2011).

use crate::PACKING;
use crate::alphabet::{Alphabet, Kind};
use crate::chances::{CERTAIN, Lanes};
use crate::coder::Coder;
use crate::ring::{Ring, scramble};
use crate::row::Row;

/// The guess of a hint that has nothing to say.
pub const NONE: u32 = u32::MAX;

/// How fast each kind's rows and weights learn, in 32nds.
const ROW_PACE: Ring<u8, 8> = Ring([48, 47, 51, 49, 83, 127, 89, 57]);
const WEIGHT_PACE: Ring<u8, 8> = Ring([52, 52, 83, 92, 86, 95, 81, 127]);
/// A digit foreseen this well teaches too little to be worth the time.
const FORESEEN: i32 = 31000;

#[derive(Clone, Copy)]
struct Weight {
    /// In 256ths of a score.
    score: i32,
    /// The sum of their squares, 1024 for a total surprise.
    errors: u32,
}

#[derive(Clone, Copy)]
struct Memory {
    symbol: u32,
    check: u16,
    /// A 1, then a bit for each of the last few times: whether it was right.
    record: u16,
}

impl Memory {
    #[inline(always)]
    fn after(self, check: u16, symbol: u32) -> Self {
        let record = self.record << 1 | u16::from(self.symbol == symbol);
        let record = record & 15 | u16::from(record > 15) << 4;
        Self { symbol, check, record: (record * u16::from(self.check == check)).max(1) }
    }
}

#[derive(Clone, Copy)]
struct Hint {
    digit: u32,
    weight: u32,
    /// The digits after the first.
    rest: u32,
}

pub struct Mixer {
    kind: u32,
    /// A random number, so that a count can take a small surprise as the chance of a whole one.
    dither: u32,
    hint_count: u32,
    hints: Ring<Hint, 64>,
    alphabets: Ring<Alphabet, 8>,
    /// The rate of learning after each count of surprises.
    rates: Ring<i32, 256>,
    // Larger tables would pack a few percent better, but unpack more slowly.
    weights: Ring<Weight, { 1 << 15 }>,
    memories: Ring<Memory, { 1 << 16 }>,
    rows: Ring<Row, { 1 << 16 }>,
    pub coder: Coder,
}

impl Mixer {
    pub fn prepare(&mut self) {
        for kind in 0..8 {
            self.alphabets[kind].prepare(kind);
        }
        // This falls as the inverse square root of the count.
        let mut rate = 4800;
        for surprises in 0..256 {
            self.rates[surprises] = 20 + rate;
            rate -= rate / (2 * surprises as i32 + 9);
        }
    }

    /// Starts a symbol. Its hints come next, and then `code`.
    #[inline(always)]
    pub fn begin(&mut self, kind: Kind) -> &mut Self {
        self.kind = kind as u32;
        self
    }

    #[inline(always)]
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabets[self.kind]
    }

    /// Hints at `symbol`. Hints from different places in the model need different `grounds`.
    #[inline(never)]
    pub fn hint(&mut self, symbol: u32, grounds: u32) {
        if symbol != NONE {
            let alphabet = self.alphabet();
            let digit = alphabet.first_digit(symbol);
            let grounds = hash!(grounds, 2 * self.kind + u32::from(alphabet.bits[digit] > 0));
            self.push(digit, grounds, symbol - alphabet.starts[digit]);
        }
    }

    /// A quicker hint, at a symbol that is spelled as the one digit of its own value.
    #[inline(always)]
    pub fn hint_digit(&mut self, symbol: u32, grounds: u32) {
        self.push(symbol, grounds, 0);
    }

    #[inline(always)]
    fn push(&mut self, digit: u32, grounds: u32, rest: u32) {
        self.hints[self.hint_count] = Hint { digit, weight: scramble(grounds), rest };
        self.hint_count += 1;
    }

    /// Packs the symbol `known`, or unpacks one, and returns it.
    #[inline(never)]
    pub fn code(&mut self, contexts: &[u32], cue: u32, known: u32) -> u32 {
        let mut known_digit = if PACKING { self.alphabet().first_digit(known) } else { 0 };
        let (mut prefix, mut start, mut offset, mut bits) = (0, 0, 0, NONE);
        // Most of the time goes in waiting for memory, so nothing branches on what the cue and the
        // rows hold until all have been asked for.
        let cue = scramble(cue + self.kind);
        let memory = *self.memories.hashed(cue);
        loop {
            let mut scores = Lanes::ZERO;
            for key in keys(contexts, self.kind, prefix) {
                scores = scores.plus(self.rows.hashed(key).scores(key));
            }
            if bits == NONE && memory.check == cue as u16 {
                self.hint(memory.symbol, hash!(memory.record, NONE));
            }
            let digit = self.digit(scores, keys(contexts, self.kind, prefix), known_digit);
            if bits == NONE {
                (start, bits) = (self.alphabet().starts[digit], self.alphabet().bits[digit]);
            } else {
                offset = offset << 4 | digit;
            }
            if bits == 0 {
                break;
            }
            bits -= 4;
            self.keep_hints(digit, bits);
            prefix = scramble(prefix.rotate_left(15) + digit + 1);
            known_digit = (known - start) >> bits & 15;
        }
        self.hint_count = 0;
        *self.memories.hashed(cue) = memory.after(cue as u16, start + offset);
        start + offset
    }

    /// The hints that had `digit` right go on to the next, which `bits` follow, with other weights.
    #[inline(always)]
    fn keep_hints(&mut self, digit: u32, bits: u32) {
        for index in 0..core::mem::take(&mut self.hint_count) {
            let Hint { digit: guess, weight, rest } = self.hints[index];
            let weight = weight + ((1 + u32::from(bits > 0)) << 20);
            self.hints[self.hint_count] = Hint { digit: rest >> bits & 15, weight, rest };
            self.hint_count += u32::from(guess == digit);
        }
    }

    /// Codes a digit, given the `scores` of the rows that `keys` name, and learns from it.
    #[inline(always)]
    fn digit(&mut self, scores: Lanes, keys: impl Iterator<Item = u32>, known: u32) -> u32 {
        let mut hinted = Ring([0; 16]);
        for index in 0..self.hint_count {
            let hint = self.hints[index];
            hinted[hint.digit] += self.weights.hashed(hint.weight).score >> 8;
        }
        let chances = scores.without_tag().plus(Lanes::narrow(hinted)).softmax();
        let (digit, chance) = chances.code(&mut self.coder, known);
        if chance < FORESEEN {
            let errors = chances.errors(digit);
            self.dither = scramble(self.dither + 1);
            let surprised = (CERTAIN - chance) as u32 > self.dither >> 17;
            let step = errors.relative_to_last().times(i16::from(ROW_PACE[self.kind]) * 256);
            for key in keys {
                self.rows.hashed(key).train(key, step, surprised, &self.rates);
            }
            self.train_weights(&errors.numbers());
        }
        digit
    }

    #[inline(always)]
    fn train_weights(&mut self, errors: &Ring<i16, 16>) {
        let pace = i32::from(WEIGHT_PACE[self.kind]);
        for index in 0..self.hint_count {
            let hint = self.hints[index];
            let (error, weight) = (i32::from(errors[hint.digit]), self.weights.hashed(hint.weight));
            let rate = self.rates[(weight.errors >> 8).min(255)];
            weight.score += (((error * pace) >> 5) * rate) >> 10;
            weight.errors += (error * error) as u32 >> 20;
        }
    }
}

/// The keys of the rows that `contexts` own after a `prefix` of digits. The prefix leaves the high
/// bits alone, so that a symbol's rows share pages of memory.
#[inline(always)]
fn keys(contexts: &[u32], kind: u32, prefix: u32) -> impl Iterator<Item = u32> {
    let mut salt = kind << 24;
    contexts.iter().map(move |context| {
        salt += 0x3779_b97f;
        scramble(context + salt) ^ prefix >> 10
    })
}
