//! Walks a module's sections, and hands each part to its model.

use crate::code::Code;
use crate::ring::Ring;
use crate::tape::Tape;
use crate::text::Text;

const PREAMBLE: u32 = 8;
const CODE: u32 = 10;
/// The text model's name for the id and the size that begin a section.
const HEADING: u32 = 256;

pub struct Sections {
    section: u32,
    section_end: u32,
    /// Where each section's content starts.
    starts: Ring<u32, 16>,
    code: Code,
    text: Text,
    pub tape: Tape,
}

impl Sections {
    pub fn advance(&mut self, length: u32) {
        let Self { tape, text, code, .. } = self;
        if tape.at == 0 {
            tape.mixer.prepare();
            code.prepare();
            self.section_end = PREAMBLE;
        }
        while tape.at < length {
            if tape.at < code.end {
                code.instruction(tape);
            } else if tape.at >= self.section_end {
                self.section = text.byte(tape, HEADING);
                self.section_end = text.number(tape, HEADING) + tape.at;
                self.starts[self.section] = tape.at;
                if self.section == CODE {
                    text.number(tape, HEADING);
                    code.begin_section(tape, &self.starts);
                }
            } else if self.section == CODE {
                code.begin_function(tape);
            } else {
                text.byte(tape, self.section);
            }
        }
    }
}
