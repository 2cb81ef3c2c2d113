//! The serde deserializer over [`Node`]s. It adds each key and index to an error on its way out.

use super::messages::mismatch;
use super::node::{Children, Node, Object};
use crate::error::{Error, Result};
use crate::limits::MAX_BODIES;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;

pub(super) enum Reader<'a> {
    Node(Node<'a>),
    Object(Object<'a>),
}

// These few are not generic, so that each description adds little code of its own to the wasm.
impl<'a> Reader<'a> {
    fn node(&self) -> Node<'a> {
        if let Self::Node(node) = self { *node } else { Node("{}") }
    }

    fn members(self) -> Result<Members<'a>> {
        let Object(mut members) = match self {
            Self::Node(node) => node.object()?,
            Self::Object(object) => object,
        };
        // A tagged description must learn its type before its other keys.
        if let Some(index) = members.iter().position(|(key, _)| key == "type") {
            members[..=index].rotate_right(1);
        }
        Ok(Members { members, taken: 0 })
    }

    fn number(&self) -> Result<f64> {
        self.node().number().ok_or_else(|| mismatch(&"a number", self.node()))
    }

    /// A whole number up to `most`. With no such bound, a huge one is left to its own check.
    fn whole(&self, most: Option<u32>) -> Result<u64> {
        let in_range = |number: f64| number >= 0.0 && most.is_none_or(|most| number <= most.into());
        match (self.node().number(), most) {
            (Some(number), _) if number.fract() == 0.0 && in_range(number) => Ok(number as u64),
            (_, Some(most)) => {
                Err(mismatch(&format!("a whole number from 0 to {most}").as_str(), self.node()))
            }
            (_, None) => Err(mismatch(&"a whole number, 0 or more", self.node())),
        }
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        match self.node().0.as_bytes().first() {
            Some(b'{') => self.deserialize_map(visitor),
            Some(b'[') => self.deserialize_seq(visitor),
            Some(b'"') => self.deserialize_str(visitor),
            Some(b't' | b'f') => self.deserialize_bool(visitor),
            Some(b'n') => visitor.visit_unit(),
            _ => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_bool<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor
            .visit_bool(self.node().0.parse().map_err(|_| mismatch(&"true or false", self.node()))?)
    }

    fn deserialize_f64<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_f32<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_u8<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u8(self.whole(Some(u8::MAX.into()))? as u8)
    }

    fn deserialize_u16<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u16(self.whole(Some(u16::MAX.into()))? as u16)
    }

    fn deserialize_u32<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u32(self.whole(Some(u32::MAX))? as u32)
    }

    fn deserialize_u64<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u64(self.whole(None)?)
    }

    fn deserialize_str<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_str(&self.node().text()?)
    }

    fn deserialize_string<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        if self.node().0 == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_seq(Items { children: self.node().items()?, taken: 0 })
    }

    fn deserialize_map<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_map(self.members()?)
    }

    fn deserialize_struct<T: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: T,
    ) -> Result<T::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<T: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: T,
    ) -> Result<T::Value> {
        visitor.visit_enum(StrDeserializer::new(&self.node().text()?))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 char bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        identifier ignored_any
    }
}

struct Items<'a> {
    children: Children<'a>,
    taken: usize,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(node) = self.children.next() else { return Ok(None) };
        if self.taken == MAX_BODIES {
            return Err(Error::limit("has too many items; the limit is ten million"));
        }
        self.taken += 1;
        seed.deserialize(Reader::Node(node))
            .map(Some)
            .map_err(|error| error.at_item("", self.taken - 1))
    }
}

struct Members<'a> {
    members: Vec<(Cow<'a, str>, Node<'a>)>,
    taken: usize,
}

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let member = self.members.get(self.taken);
        member.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let (key, value) = &self.members[self.taken];
        self.taken += 1;
        seed.deserialize(Reader::Node(*value)).map_err(|error| error.at(key))
    }
}
