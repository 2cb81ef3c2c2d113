//! The model of all that is not code: messages, tables of numbers, and the module's declarations.

use crate::alphabet::Kind;
use crate::tape::Tape;

pub struct Text {
    /// The last bytes, the latest lowest.
    recent: u32,
    powers: Powers,
}

impl Text {
    /// Codes one byte of the section `section`, and returns it.
    #[inline(never)]
    pub fn byte(&mut self, tape: &mut Tape, section: u32) -> u32 {
        let (four, known) = (self.recent, tape.ahead(0));
        let contexts = [
            section,
            hash!(four & 0xff, section),
            four & 0xffff,
            hash!(four >> 24, tape.at % 4, section),
            hash!(four & 0xe0e0_e0e0, section),
        ];
        let mixer = tape.mixer.begin(Kind::Text);
        mixer.hint(self.powers.guess(tape_end(&tape.bytes, tape.at)), self.powers.grounds());
        let byte = mixer.code(&contexts, four & 0xff_ffff, known);
        tape.put(byte);

        self.powers.learn(byte);
        self.recent = four << 8 | byte;
        byte
    }

    pub fn number(&mut self, tape: &mut Tape, section: u32) -> u32 {
        let mut start = tape.at;
        while self.byte(tape, section) >= 128 && tape.at < start + 5 {}
        tape.read(&mut start)
    }
}

/// The last 16 bytes before `at`, as a little-endian number.
fn tape_end(bytes: &crate::Bytes, at: u32) -> u128 {
    let last = bytes.0.get(at as usize - 16..).and_then(<[u8]>::first_chunk);
    last.map_or(0, |&last| u128::from_le_bytes(last))
}

/// Foresees the 10 KB table with which Rust reads floats. It lists the first 128 bits of each power
/// of five, the high half first, and so each entry is the last times five, but for rounding.
struct Powers {
    /// What is left of the entry expected.
    entry: u128,
    run: u32,
}

impl Powers {
    fn guess(&mut self, last_entry: u128) -> u32 {
        if self.run.is_multiple_of(16) {
            let last = last_entry.rotate_left(64);
            let next = last.checked_add(last >> 2).unwrap_or((last >> 1) + (last >> 3));
            self.entry = next.rotate_left(64);
        }
        self.entry as u32 & 255
    }

    fn grounds(&self) -> u32 {
        hash!(1, self.run % 16, self.run > 16, self.entry == 0)
    }

    fn learn(&mut self, byte: u32) {
        let is_rounded = matches!(self.run % 16, 8 | 9);
        self.run = if is_rounded || byte == self.entry as u32 & 255 { self.run + 1 } else { 0 };
        self.entry >>= 8;
    }
}
