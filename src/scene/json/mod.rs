//! Descriptions to and from JSON, with errors that name the place and the cure.

mod messages;
mod raw;

pub(crate) use raw::{Object, Raw};

use crate::bytes::Writer;
use crate::error::{Result, out_of_memory};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads a description from its JSON text.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    Raw::parse(text)?.read()
}

/// Appends the JSON text of a description.
#[inline(never)]
pub(crate) fn write<T: Serialize + ?Sized>(value: &T, out: &mut Writer) -> Result<()> {
    serde_json::to_writer(out, value).map_err(|_| out_of_memory())
}

/// The JSON text of a description.
pub(crate) fn to_text<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    let mut out = Writer::default();
    write(value, &mut out)?;
    Ok(into_text(out))
}

/// What [`write`] wrote, as text.
pub(crate) fn into_text(out: Writer) -> String {
    String::from_utf8(out.bytes).unwrap_or_default()
}
