//! Naming a body by its id or by its name.

use super::{Bodies, BodyId};
use crate::describe::settable_from;
use crate::error::{Error, ErrorCode, Result, closest, quoted};
use crate::math::Vector;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

/// A body's id, or its name. Of several bodies with one name, it is the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum BodyRef {
    /// Its id.
    Id(BodyId),
    /// Its `name`.
    Name(String),
}

impl From<BodyId> for BodyRef {
    fn from(id: BodyId) -> Self {
        Self::Id(id)
    }
}

impl From<&str> for BodyRef {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

settable_from!(BodyRef: BodyId, &str);

impl<V: Vector> Bodies<V> {
    /// The row of a body, if there is such a one.
    pub fn find(&self, body: &BodyRef) -> Option<usize> {
        match body {
            BodyRef::Id(id) => self.ids.find(*id),
            BodyRef::Name(name) => {
                self.names.values()?.iter().position(|own| own.as_deref() == Some(name))
            }
        }
    }

    /// The row of a body, or an error with the name that may have been meant.
    pub fn row_of(&self, body: &BodyRef) -> Result<usize> {
        match body {
            BodyRef::Id(id) => self.ids.index_of(*id),
            BodyRef::Name(name) => self.find(body).ok_or_else(|| {
                let names = self.names.values().unwrap_or_default().iter().flatten();
                unknown_name(name, &names.take(1000).map(|name| &**name).collect::<Vec<_>>())
            }),
        }
    }
}

#[cold]
fn unknown_name(name: &str, known: &[&str]) -> Error {
    let short: Vec<_> = known.iter().copied().filter(|known| known.len() <= 64).collect();
    let hint = closest(name, &short).map(|known| format!("; did you mean {}?", quoted(known)));
    let problem = format!(": no body has the name {}{}", quoted(name), hint.unwrap_or_default());
    Error::new(ErrorCode::UnknownBody, problem)
}

impl<'de> Deserialize<'de> for BodyRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdOrName)
    }
}

struct IdOrName;

impl Visitor<'_> for IdOrName {
    type Value = BodyRef;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the id or the name of a body")
    }

    fn visit_f64<E: de::Error>(self, id: f64) -> Result<BodyRef, E> {
        match f64::from(id as BodyId) == id {
            true => Ok(BodyRef::Id(id as BodyId)),
            false => Err(E::invalid_value(de::Unexpected::Float(id), &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<BodyRef, E> {
        self.visit_f64(id as f64)
    }

    fn visit_str<E>(self, name: &str) -> Result<BodyRef, E> {
        Ok(name.into())
    }
}
