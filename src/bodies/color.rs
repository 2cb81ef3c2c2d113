//! Colours, written in scenes as CSS hex or by their CSS names.

use crate::error::{Error, Result, quoted};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::str::FromStr;

/// Red, green, blue and opacity, a byte each.
///
/// ```
/// use starwheel::Color;
///
/// assert_eq!("#f80".parse(), Ok(Color::hex(0xff8800)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    all(feature = "schema", not(target_arch = "wasm32")),
    derive(schemars::JsonSchema),
    schemars(with = "String", description = "A CSS colour, by name or in hex.", extend("pattern" = "^([a-zA-Z]+|#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}))$"))
)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// The colour of a body that sets none.
    pub const WHITE: Self = Self([255; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    fn named(text: &str) -> Option<Self> {
        match csscolorparser::NAMED_COLORS.get(text.into()) {
            Some(&[red, green, blue]) => Some(Self([red, green, blue, 255])),
            None => text.eq_ignore_ascii_case("transparent").then_some(Self([0; 4])),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.as_bytes();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut color = Self::WHITE;
        for (channel, pair) in color.0.iter_mut().zip(digits.chunks(width)) {
            let digit = |index: usize| char::from(pair[index]).to_digit(16);
            *channel = (digit(0)? * 16 + digit(width - 1)?) as u8;
        }
        Some(color)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let problem = || {
            format!(
                "must be a CSS hex colour such as \"#ff8800\", or a name such as \"orange\", got {}",
                quoted(text)
            )
        };
        Self::parse(text).or_else(|| Self::named(text)).ok_or_else(|| Error::invalid(problem()))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let channels = if self.0[3] == 255 { &self.0[..3] } else { &self.0 };
        f.write_str("#")?;
        channels.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
