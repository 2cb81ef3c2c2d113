//! serde_json's `RawValue`, read by the rules of the scene format.
//!
//! serde_json does the parsing. Scenes differ from its defaults in three ways: `1e6` is a whole
//! number, an array never stands for an object, and `type` may be any key of its object.

use super::messages::{bad_syntax, mismatch, placed};
use crate::error::{Error, Result, push};
use crate::limits::MAX_BODIES;
use crate::scene::text::check_size;
use serde::Deserialize;
use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, IntoDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// More keys than any description has. An object with more has an unknown or repeated key among
/// these, so the rest need not be held.
const MAX_KEYS: usize = 64;

/// One value of a document whose syntax is known to be good.
#[derive(Clone, Copy)]
pub(crate) enum Raw<'a> {
    Text(&'a RawValue),
    Edited(&'a Object<'a>),
}

/// An object's members, which can be looked at and changed before they are read.
pub(crate) struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

/// A string that is borrowed from the document unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Raw<'a> {
    /// Checks the syntax of a whole document.
    pub fn parse(text: &'a str) -> Result<Self> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        serde_json::from_str(text).map(Self::Text).map_err(|error| bad_syntax(text, &error))
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        serde_path_to_error::deserialize(self).map_err(placed)
    }

    /// Gives `take` each item of an array in turn, so that a million need not be held at once.
    pub fn for_each(self, take: &mut dyn FnMut(Self) -> Result<()>) -> Result<()> {
        self.visit("an array", |json| json.deserialize_seq(Items(take)))?
    }

    /// The number of items in an array.
    pub fn len(self) -> Result<usize> {
        self.visit("an array", |json| Vec::<IgnoredAny>::deserialize(json)).map(|items| items.len())
    }

    /// The most items that an array with so much text can have, or `None` if this is no array.
    pub fn most_items(self) -> Option<usize> {
        self.json().starts_with('[').then(|| self.json().len() / 2)
    }

    #[inline(never)]
    pub fn object(self) -> Result<Object<'a>> {
        match self {
            Self::Text(_) => self.visit("an object", |json| json.deserialize_map(Object(vec![]))),
            Self::Edited(object) => Ok(Object(object.0.clone())),
        }
    }

    fn json(self) -> &'a str {
        if let Self::Text(value) = self { value.get() } else { "{}" }
    }

    fn visit<T>(
        self,
        expected: &str,
        read: impl FnOnce(
            &mut serde_json::Deserializer<serde_json::de::StrRead<'a>>,
        ) -> serde_json::Result<T>,
    ) -> Result<T> {
        read(&mut serde_json::Deserializer::from_str(self.json()))
            .map_err(|_| mismatch(expected, self.json()))
    }

    #[inline(never)]
    fn text(self) -> Result<Cow<'a, str>> {
        let expected = if self.json().starts_with('"') { "valid Unicode" } else { "a string" };
        self.visit(expected, |json| Text::deserialize(json)).map(|text| text.0)
    }

    /// A number too large for `f64` is infinite, and checks then refuse it by name.
    #[inline(never)]
    fn scalar<T: std::str::FromStr>(self, expected: &str) -> Result<T> {
        self.json().parse().map_err(|_| mismatch(expected, self.json()))
    }

    #[inline(never)]
    fn items(self) -> Result<Vec<Self>> {
        let mut items = Vec::new();
        self.for_each(&mut |item| match items.len() {
            MAX_BODIES => Err(Error::limit("has too many items; the limit is ten million")),
            _ => push(&mut items, item),
        })?;
        Ok(items)
    }

    /// A whole number up to `most`. A huge `u64` is left to its own check.
    #[inline(never)]
    fn whole(self, most: u64) -> Result<u64> {
        match self.json().parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number >= 0.0 && number as u64 <= most => {
                Ok(number as u64)
            }
            _ if most == u64::MAX => Err(mismatch("a whole number, 0 or more", self.json())),
            _ => Err(mismatch(&format!("a whole number from 0 to {most}"), self.json())),
        }
    }
}

impl<'a> Object<'a> {
    /// The members of a whole document, which is `what` in a message.
    pub fn parse(text: &'a str, what: &str) -> Result<Self> {
        check_size(text.len())?;
        let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        match json.deserialize_map(Self(vec![])).and_then(|object| json.end().map(|()| object)) {
            Ok(object) => Ok(object),
            Err(_) => Raw::parse(text)?.object().map_err(|error| error.at(what)),
        }
    }

    pub fn get(&self, key: &str) -> Option<Raw<'a>> {
        self.0.iter().find(|(name, _)| name == key).map(|&(_, value)| Raw::Text(value))
    }

    /// Whether the object gives `key` a value other than null.
    pub fn sets(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.json() != "null")
    }

    pub fn remove(&mut self, key: &str) -> Option<Raw<'a>> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(Raw::Text(self.0.remove(index).1))
    }

    /// Takes every member of `patch` in the place of its own.
    pub fn overlay(&mut self, patch: Self) {
        self.0.retain(|(key, _)| patch.get(key).is_none());
        self.0.extend(patch.0);
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Raw::Edited(self).read()
    }

    fn members(&self) -> impl Iterator<Item = (&str, Raw<'a>)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), Raw::Text(value)))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = members.next_entry()? {
            if key == "type" && self.get("type").is_none() {
                self.0.insert(0, (key, value));
            } else if self.0.len() < MAX_KEYS {
                self.0.push((key, value));
            }
        }
        Ok(self)
    }
}

struct Items<'f, 'a>(&'f mut dyn FnMut(Raw<'a>) -> Result<()>);

impl<'a> Visitor<'a> for Items<'_, 'a> {
    type Value = Result<()>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Result<()>, A::Error> {
        while let Some(item) = items.next_element()? {
            if let Err(error) = self.0(Raw::Text(item)) {
                return IgnoredAny.visit_seq(items).map(|_| Err(error));
            }
        }
        Ok(Ok(()))
    }
}

impl IntoDeserializer<'_, Error> for Raw<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Declares methods of a `Deserializer`, each as one expression. Inlined, they would be
/// repeated for every key of every description.
macro_rules! methods {
    ($raw:ident, $visitor:ident: $($method:ident($($unused:ty),*) => $body:expr;)*) => {$(
        #[inline(never)]
        fn $method<T: Visitor<'de>>($raw, $(_: $unused,)* $visitor: T) -> Result<T::Value> {
            $body
        }
    )*};
}

impl<'de> Deserializer<'de> for Raw<'_> {
    type Error = Error;

    methods! { self, visitor:
        deserialize_any() => match self.json().as_bytes().first() {
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            Some(b'"') => self.deserialize_str(visitor),
            Some(b't' | b'f') => self.deserialize_bool(visitor),
            Some(b'n') => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        };
        deserialize_option() => match self.json() {
            "null" => visitor.visit_none(),
            _ => visitor.visit_some(self),
        };
        deserialize_bool() => visitor.visit_bool(self.scalar("true or false")?);
        deserialize_f32() => self.deserialize_f64(visitor);
        deserialize_f64() => visitor.visit_f64(self.scalar("a number")?);
        deserialize_u8() => visitor.visit_u64(self.whole(u8::MAX.into())?);
        deserialize_u16() => visitor.visit_u64(self.whole(u16::MAX.into())?);
        deserialize_u32() => visitor.visit_u64(self.whole(u32::MAX.into())?);
        deserialize_u64() => visitor.visit_u64(self.whole(u64::MAX)?);
        deserialize_str() => visitor.visit_str(&self.text()?);
        deserialize_string() => self.deserialize_str(visitor);
        deserialize_enum(&str, &[&str]) => visitor.visit_enum(StrDeserializer::new(&self.text()?));
        deserialize_seq() => visitor.visit_seq(SeqDeserializer::new(self.items()?.into_iter()));
        deserialize_map() => visitor.visit_map(MapDeserializer::new(self.object()?.members()));
        deserialize_struct(&str, &[&str]) => self.deserialize_map(visitor);
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 char bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        identifier ignored_any
    }
}
