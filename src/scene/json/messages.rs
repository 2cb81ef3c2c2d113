//! serde's complaints, in words for someone who is writing a scene.

use super::Node;
use crate::error::{Error, Number, quoted, unknown_word};
use serde::de::{Expected, Unexpected};
use std::fmt::Display;

#[cold]
pub(super) fn mismatch(expected: &dyn Expected, found: Node) -> Error {
    match found.0.as_bytes().first() {
        Some(b'{') => must_be(expected, &"an object"),
        Some(b'[') => must_be(expected, &"an array"),
        Some(b'"') => must_be(expected, &quoted(found.0.trim_matches('"'))),
        _ => must_be(expected, &quoted(found.0).trim_matches('"')),
    }
}

fn must_be(expected: &dyn Expected, found: &dyn Display) -> Error {
    Error::invalid(format!("must be {expected}, got {found}"))
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::invalid(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Bool(value) => must_be(expected, &value),
            Unexpected::Float(value) => must_be(expected, &Number(value)),
            Unexpected::Str(text) => must_be(expected, &quoted(text)),
            Unexpected::Unit => must_be(expected, &"null"),
            Unexpected::Seq => must_be(expected, &"an array"),
            Unexpected::Map => must_be(expected, &"an object"),
            _ => must_be(expected, &"something else"),
        }
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        must_be(expected, &length)
    }

    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        unknown_word("value", value, known)
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        unknown_word("key", key, known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::invalid("is required").at(key)
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::invalid("is given twice; keep one").at(key)
    }
}
