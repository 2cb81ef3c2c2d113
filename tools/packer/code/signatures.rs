//! The functions' types, read from the sections that come before the code.

use crate::ring::Ring;
use crate::tape::Tape;

const TYPES: u32 = 1;
const IMPORTS: u32 = 2;
const FUNCTIONS: u32 = 3;
/// Counts are taken modulo this, so that nonsense takes no long time.
const MOST: usize = 1 << 12;

#[derive(Clone, Copy)]
pub struct Signature {
    /// Where the parameters' types are on the tape. It also names the signature.
    pub at: u32,
    pub parameters: u32,
    pub result: u32,
}

pub struct Signatures {
    pub of_type: Ring<Signature, MOST>,
    pub of_function: Ring<Signature, MOST>,
}

impl Signatures {
    /// Returns the count of imports, which are taken all to be functions.
    pub fn read(&mut self, tape: &Tape, starts: &Ring<u32, 16>) -> u32 {
        let count = |at: &mut u32| tape.read(at) % MOST as u32;
        let mut at = starts[TYPES];
        for index in 0..count(&mut at) {
            at += 1;
            let parameters = count(&mut at);
            let start = at;
            at += parameters;
            let results = count(&mut at);
            let result = if results > 0 { u32::from(tape.bytes[at] & 15) } else { 0 };
            self.of_type[index] = Signature { at: start, parameters, result };
            at += results;
        }

        at = starts[IMPORTS];
        let imports = count(&mut at);
        for index in 0..imports {
            // The module's name, the function's, and the kind of import.
            at += count(&mut at);
            at += count(&mut at) + 1;
            self.of_function[index] = self.of_type[count(&mut at)];
        }

        at = starts[FUNCTIONS];
        for index in 0..count(&mut at) {
            self.of_function[imports + index] = self.of_type[count(&mut at)];
        }
        imports
    }
}
