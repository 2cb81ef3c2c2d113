//! A key of a view that takes `true`, `false` or a setting.

use crate::describe::settable_from;
use crate::forces::FieldKind;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::marker::PhantomData;

/// A feature that is switched on or off, or is on with a setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Toggle<T> {
    /// Off, or on with the setting left to the renderer.
    Switch(bool),
    /// On, with this setting.
    With(T),
}

impl<T> Toggle<T> {
    /// The setting, if one was given.
    pub(crate) fn given(&self) -> Option<&T> {
        if let Self::With(setting) = self { Some(setting) } else { None }
    }

    /// The setting if it is on, which is `usual` unless one was given.
    pub(crate) fn setting(self, usual: impl FnOnce() -> T) -> Option<T> {
        match self {
            Self::Switch(is_on) => is_on.then(usual),
            Self::With(setting) => Some(setting),
        }
    }
}

impl<T> From<bool> for Toggle<T> {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<f64> for Toggle<f64> {
    fn from(setting: f64) -> Self {
        Self::With(setting)
    }
}

impl From<FieldKind> for Toggle<FieldKind> {
    fn from(setting: FieldKind) -> Self {
        Self::With(setting)
    }
}

settable_from!(Toggle<f64>: bool, f64);
settable_from!(Toggle<FieldKind>: bool, FieldKind);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Toggle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToggleVisitor(PhantomData))
    }
}

struct ToggleVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ToggleVisitor<T> {
    type Value = Toggle<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("true, false or a single setting")
    }

    fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Toggle<T>, E> {
        Ok(Toggle::Switch(is_on))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Toggle<T>, E> {
        T::deserialize(number.into_deserializer()).map(Toggle::With)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Toggle<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Toggle<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Toggle<T>, E> {
        T::deserialize(word.into_deserializer()).map(Toggle::With)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Toggle<T>, A::Error> {
        let setting = T::deserialize(SeqAccessDeserializer::new(&mut list))?;
        match list.next_element::<de::IgnoredAny>() {
            Ok(None) => Ok(Toggle::With(setting)),
            _ => Err(de::Error::custom("has too many entries")),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Toggle<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(object)).map(Toggle::With)
    }
}
