//! One value within JSON text, and the way to its members.

use super::messages::{bad_syntax, mismatch};
use super::reader::Reader;
use crate::error::Result;
use crate::scene::text::check_size;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::borrow::Cow;

/// More keys than any description has. An object with more has an unknown or repeated key among
/// these, so the rest need not be held.
const MAX_KEYS: usize = 64;

/// The text of one value, whose syntax is known to be good.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(pub(super) &'a str);

/// An object's members, which can be looked at and changed before they are read.
pub(crate) struct Object<'a>(pub(super) Vec<(Cow<'a, str>, Node<'a>)>);

impl<'a> Node<'a> {
    /// Checks the syntax of a whole document.
    pub fn parse(text: &'a str) -> Result<Self> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| bad_syntax(text, &error))?;
        Ok(Self(text.trim_ascii()))
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(Reader::Node(self))
    }

    /// The items of an array.
    pub fn items(self) -> Result<Children<'a>> {
        self.0.strip_prefix('[').map(Children).ok_or_else(|| mismatch(&"an array", self))
    }

    pub fn object(self) -> Result<Object<'a>> {
        let mut children =
            self.0.strip_prefix('{').map(Children).ok_or_else(|| mismatch(&"an object", self))?;
        let mut members = Vec::new();
        while members.len() < MAX_KEYS
            && let Some((key, value)) = children.next().zip(children.next())
        {
            members.push((key.text()?, value));
        }
        Ok(Object(members))
    }

    /// The content of a string.
    pub(super) fn text(self) -> Result<Cow<'a, str>> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.as_bytes().contains(&b'\\') => Ok(plain.into()),
            Some(escaped) => {
                unescape(escaped).map(Cow::Owned).ok_or_else(|| mismatch(&"valid Unicode", self))
            }
            None => Err(mismatch(&"a string", self)),
        }
    }

    /// The value of a number. One too large for `f64` is infinite, and checks then refuse it.
    pub(super) fn number(self) -> Option<f64> {
        self.0.parse().ok()
    }
}

/// Undoes a string's escapes. serde_json can, but would link a second parser and a second printer
/// of floats for its messages.
fn unescape(escaped: &str) -> Option<String> {
    let (mut units, mut letters) = (Vec::new(), escaped.encode_utf16());
    while let Some(unit) = letters.next() {
        let escape = if unit == u16::from(b'\\') { Some(letters.next()? as u8) } else { None };
        units.push(match escape {
            None => unit,
            Some(b'b') => 8,
            Some(b't') => 9,
            Some(b'n') => 10,
            Some(b'f') => 12,
            Some(b'r') => 13,
            Some(b'u') => (0..4).try_fold(0, |code, _| {
                Some(code * 16 + char::from(letters.next()? as u8).to_digit(16)? as u16)
            })?,
            Some(itself) => itself.into(),
        });
    }
    String::from_utf16(&units).ok()
}

/// The values in an array, or the keys and values in an object, in turn.
#[derive(Clone)]
pub(crate) struct Children<'a>(&'a str);

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let (value, rest) = self.0.split_at_checked(separator(self.0.as_bytes()))?;
        self.0 = rest.get(1..).unwrap_or_default();
        Some(Node(value.trim_ascii())).filter(|node| !node.0.is_empty())
    }
}

/// Where the comma, colon or closing bracket is that ends the first value of well-formed JSON.
fn separator(json: &[u8]) -> usize {
    let (mut at, mut depth, mut in_string) = (0, 0_usize, false);
    while at < json.len() {
        match (json[at], in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => at += 1,
            (b',' | b':' | b']' | b'}', false) if depth == 0 => break,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    at
}

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().find(|(name, _)| name == key).map(|&(_, value)| value)
    }

    /// Whether the object gives `key` a value other than null.
    pub fn sets(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.0 != "null")
    }

    pub fn remove(&mut self, key: &str) -> Option<Node<'a>> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    /// Takes every member of `patch` in the place of its own.
    pub fn overlay(&mut self, patch: Self) {
        self.0.retain(|(key, _)| patch.get(key).is_none());
        self.0.extend(patch.0);
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(Reader::Object(self))
    }
}
