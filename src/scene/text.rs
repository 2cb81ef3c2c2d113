//! The bytes of a file as text.

use crate::error::{Error, Result};
use crate::limits::MAX_TEXT_BYTES;
use std::borrow::Cow;

/// Refuses text that is past the limit.
pub(crate) fn check_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_TEXT_BYTES {
        return Ok(());
    }
    Err(Error::limit(format!(
        ": {bytes} bytes of text are too many; the limit is 256 MiB, so use a snapshot"
    )))
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    check_size(bytes.len())?;
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => {
            let text = str::from_utf8(bytes).map_err(|_| not_text())?;
            return Ok(text.trim_start_matches('\u{feff}').into());
        }
    };
    let (units, []) = bytes.as_chunks() else { return Err(not_text()) };
    let letters =
        char::decode_utf16(units.iter().copied().map(unit).skip_while(|&unit| unit == 0xfeff));
    letters.collect::<Result<String, _>>().map(Cow::Owned).map_err(|_| not_text())
}

fn not_text() -> Error {
    Error::invalid(": the file is not text in UTF-8 or UTF-16; save it as UTF-8")
}
