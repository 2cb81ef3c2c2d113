//! serde's complaints, in words for someone who is writing a scene.

use crate::error::{Error, Number, quoted, unknown_word};
use serde::de::{Expected, Unexpected};
use serde_path_to_error::Segment;
use std::fmt::Display;

/// Keys of other physics engines, each with ours for the same thing.
const OTHER_ENGINES: [(&str, &str); 12] = [
    ("angle", "orientation"),
    ("rotation", "orientation"),
    ("isStatic", "fixed"),
    ("static", "fixed"),
    ("isSensor", "sensor"),
    ("restitutionCoefficient", "restitution"),
    ("linearVelocity", "velocity"),
    ("vertices", "points"),
    ("constraints", "joints"),
    ("bodyA", "a"),
    ("bodyB", "b"),
    ("collideConnected", "collide"),
];

/// A syntax error with its line and column, and the likely slip.
#[cold]
pub(super) fn bad_syntax(text: &str, error: &serde_json::Error) -> Error {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let hint = match (before.trim_ascii_end().last(), after.first()) {
        _ if text.trim_ascii().is_empty() => "; it is empty",
        _ if is_name(text.trim_ascii()) => "; give the JSON itself, not a name or a table",
        _ if error.is_eof() => "; it is cut off, or a bracket is not closed",
        (Some(b','), Some(b']' | b'}')) => "; remove the comma before that bracket",
        (_, Some(b'/' | b'#' | b'`')) => "; JSON has no comments or code fences",
        (_, Some(b'N' | b'I')) => "; JSON has no NaN, Infinity or None",
        (_, Some(b'\'' | 0xe2)) => "; strings need straight double quotes",
        _ => "",
    };
    Error::invalid(format!(": the text is not valid JSON: {error}{hint}"))
}

/// Whether `text` starts as the name of a preset or a file would, or a table's headings.
fn is_name(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| first.is_ascii_alphabetic() || first == b'.')
}

/// The error with its place, such as `bodies[3].mass`.
#[cold]
pub(super) fn placed(error: serde_path_to_error::Error<Error>) -> Error {
    // An unknown key is quoted in its message, so the place is the object that holds it.
    let unknown_keys = usize::from(error.inner().to_string().starts_with("unknown key"));
    let outward = error.path().iter().rev().skip(unknown_keys);
    outward.fold(error.inner().clone(), |error, segment| match segment {
        Segment::Seq { index } => error.at_item("", *index),
        Segment::Map { key } => error.at(key),
        _ => error,
    })
}

/// The error for a value, given as `json`, that is not of the `expected` kind.
#[cold]
pub(super) fn mismatch(expected: &str, json: &str) -> Error {
    match json.as_bytes().first() {
        Some(b'{') => must_be(&expected, &"an object"),
        Some(b'[') => must_be(&expected, &"an array"),
        Some(b'"') => must_be(&expected, &quoted(json.trim_matches('"'))),
        _ => must_be(&expected, &quoted(json).trim_matches('"')),
    }
}

#[cold]
fn must_be(expected: &dyn Expected, found: &dyn Display) -> Error {
    Error::invalid(format!("must be {expected}, got {found}"))
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::invalid(message.to_string())
    }

    #[cold]
    #[inline(never)]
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

    #[cold]
    #[inline(never)]
    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Self {
        unknown_word("value", value, known)
    }

    #[cold]
    #[inline(never)]
    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        match OTHER_ENGINES.iter().find(|(theirs, ours)| *theirs == key && known.contains(ours)) {
            Some((_, ours)) => {
                Self::invalid(format!(": unknown key \"{key}\"; did you mean \"{ours}\"?"))
            }
            None => unknown_word("key", key, known),
        }
    }

    #[cold]
    #[inline(never)]
    fn missing_field(key: &'static str) -> Self {
        Self::invalid("is required").at(key)
    }

    #[cold]
    #[inline(never)]
    fn duplicate_field(key: &'static str) -> Self {
        Self::invalid("is given twice; keep one").at(key)
    }
}
