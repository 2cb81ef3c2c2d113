//! The bytes of a file as text.

use crate::error::{Error, ErrorCode, Result, out_of_memory};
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
    collect(&mut letters.map(Result::ok))
}

/// Decodes a table. What is not Unicode is taken for Windows-1252, as Excel writes it in Western
/// languages; a wrong guess can change a name, but not a digit.
pub(crate) fn decode_table(bytes: &[u8]) -> Result<Cow<'_, str>> {
    /// The letters of the bytes 0x80 to 0x9f. The others are as in Unicode.
    const HIGH: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

    check_size(bytes.len())?;
    if let [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] = bytes {
        return Err(Error::invalid(": the file is a workbook or an archive; save it as CSV"));
    }
    decode(bytes).or_else(|error| {
        if error.code() == ErrorCode::Limit || bytes.contains(&0) {
            return Err(error);
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let high =
            |byte: u8| HIGH.chars().nth(byte.checked_sub(0x80).filter(|&at| at < 32)?.into());
        collect(&mut bytes.iter().map(|&byte| Some(high(byte).unwrap_or(byte.into()))))
    })
}

/// Joins letters into text, unless one is missing.
fn collect(letters: &mut dyn Iterator<Item = Option<char>>) -> Result<Cow<'static, str>> {
    let mut text = String::new();
    for letter in letters {
        text.try_reserve(4).map_err(|_| out_of_memory())?;
        text.push(letter.ok_or_else(not_text)?);
    }
    Ok(text.into())
}

fn not_text() -> Error {
    Error::invalid(": the file is not text in UTF-8 or UTF-16; save it as UTF-8")
}
