//! Packs the engine for `starwheel.js`, and unpacks it there. It compiles to two WebAssembly modules:
//! the unpacker, and with `--cfg packing` the packer. Both run one model, so they cannot disagree.
//!
//! The model reads WebAssembly as instructions, foresees each part of one from what came before, and
//! spends bits only on its surprise. Any other bytes pack too, less well. No library was found that
//! knows WebAssembly, and LZMA leaves the engine half as large again.
//!
//! From the top: `sections` walks the file, `code` and `text` say what they expect, `tape` spells
//! numbers, `mixer` learns whom to believe, and `coder` turns its `chances` into bytes.
//!
//! All state starts as zeroed memory. All arithmetic wraps, and so does every index, so no input can
//! make it trap.

#![no_std]

#[macro_use]
mod ring;

mod alphabet;
mod chances;
mod code;
mod coder;
mod mixer;
mod row;
mod sections;
mod tape;
mod text;

use core::arch::wasm32;
use sections::Sections;

const PACKING: bool = cfg!(packing);

/// A file's worth of bytes. `tools/pack.mjs` fills at most half, which leaves room to overrun.
type Bytes = ring::Ring<u8, { 1 << 22 }>;

/// Makes the state that the other functions take.
#[unsafe(no_mangle)]
extern "C" fn create() -> usize {
    const PAGE: usize = 1 << 16;
    PAGE * wasm32::memory_grow(0, size_of::<Sections>().div_ceil(PAGE))
}

/// Where the plain file is: the caller writes it there to pack it, or reads it once it is unpacked.
#[unsafe(no_mangle)]
extern "C" fn plain(state: &mut Sections) -> &mut Bytes {
    #[cfg(packing)]
    return &mut state.tape.source;
    #[cfg(not(packing))]
    &mut state.tape.bytes
}

/// Where the packed file is.
#[unsafe(no_mangle)]
extern "C" fn packed(state: &mut Sections) -> &mut Bytes {
    &mut state.tape.mixer.coder.packed
}

/// Packs or unpacks at least the first `length` plain bytes. Short calls let the browser swap in
/// optimised code, and let the page breathe.
#[unsafe(no_mangle)]
extern "C" fn advance(state: &mut Sections, length: u32) {
    state.advance(length);
}

/// Writes the packed file, and returns its length.
#[cfg(packing)]
#[unsafe(no_mangle)]
extern "C" fn finish(state: &mut Sections) -> u32 {
    state.tape.mixer.coder.finish()
}

#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    wasm32::unreachable()
}
