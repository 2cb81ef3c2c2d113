//! The macros that declare descriptions: the plain data that scenes are made of.

/// Declares a struct that is read from and written to JSON with camelCase keys, refuses unknown
/// keys, appears in the schema, and has a chainable setter for each field.
macro_rules! description {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ $(#[serde($($serde:tt)*)])* pub $field:ident: $type:ty,)*
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
        $(#[$meta])*
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde($($serde)*)])* pub $field: $type,)*
        }

        #[allow(clippy::wrong_self_convention)]
        impl $name {
            $(
                $(#[doc = $doc])+
                #[must_use]
                pub fn $field(mut self, $field: impl $crate::describe::Setting<$type>) -> Self {
                    self.$field = $field.into_setting();
                    self
                }
            )*
        }
    };
}

/// Declares an enum of descriptions that JSON tells apart by the key `type`.
///
/// serde's own tagged enums copy the object before they read it, which loses the place of an
/// error and adds much code to the wasm. These read `type` first and then the other keys in
/// place; the scene reader always offers `type` first.
macro_rules! tagged {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[doc = $doc:literal])+ $variant:ident($inner:ty) = $tag:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $doc])+ #[serde(rename = $tag)] $variant($inner),)*
        }

        $(impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })*

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error as _, MapAccess, Visitor, value::MapAccessDeserializer};
                struct ByType;

                impl<'de> Visitor<'de> for ByType {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str("an object with a \"type\"")
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                        if map.next_key::<String>()?.as_deref() != Some("type") {
                            return Err(A::Error::missing_field("type"));
                        }
                        let tag: String = map.next_value()?;
                        let rest = MapAccessDeserializer::new(map);
                        match tag.as_str() {
                            $($tag => serde::Deserialize::deserialize(rest).map($name::$variant),)*
                            _ => Err(A::Error::unknown_variant(&tag, &[$($tag),*])),
                        }
                    }
                }

                deserializer.deserialize_map(ByType)
            }
        }
    };
}

pub(crate) use {description, tagged};

/// What a description's setter accepts for a field of type `T`: a `T`, or something plainly
/// meant as one, such as a glam vector for coordinates or a bare value for an optional field.
///
/// `Into` would serve but for numbers, where it leaves the type of a literal undecided.
pub trait Setting<T> {
    /// The field's value.
    fn into_setting(self) -> T;
}

impl<T> Setting<T> for T {
    fn into_setting(self) -> T {
        self
    }
}

impl<T> Setting<Option<T>> for T {
    fn into_setting(self) -> Option<T> {
        Some(self)
    }
}

/// Lets setters of a `$target`, optional or not, take each `$source`.
macro_rules! settable_from {
    ($target:ty: $($source:ty),+) => {$(
        impl $crate::describe::Setting<$target> for $source {
            fn into_setting(self) -> $target {
                self.into()
            }
        }

        impl $crate::describe::Setting<Option<$target>> for $source {
            fn into_setting(self) -> Option<$target> {
                Some(self.into())
            }
        }
    )+};
}

pub(crate) use settable_from;

settable_from!(String: &str);

/// For `skip_serializing_if`: whether a value is its type's default.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For `serde(default)`: a number that is 1 unless given.
pub(crate) fn one() -> f64 {
    1.0
}
