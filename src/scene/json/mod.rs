//! Reading JSON into descriptions, with errors that name the place and the cure.
//!
//! serde_json checks the syntax. The values are then read in place, with no tree of them in
//! memory, so a million bodies can be taken one at a time.

mod messages;
mod node;
mod reader;

pub(crate) use node::{Node, Object};

use crate::bytes::Writer;
use crate::error::{Result, out_of_memory};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads a description from its JSON text.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    Node::parse(text)?.read()
}

/// Appends the JSON text of a description.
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
