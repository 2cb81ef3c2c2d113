//! Checks on users' numbers. Each error names the key that held the number.

use crate::error::{Error, Number, Result};
use crate::limits::MAX_NUMBER;

#[cold]
fn refuse(key: &str, rule: &str, value: f64) -> Error {
    Error::invalid(format!("must be {rule}, got {}", Number(value))).at(key)
}

/// Requires a number in range for which `holds` is true; `rule` says that in words.
#[inline(never)]
pub(crate) fn that(key: &str, value: f64, holds: bool, rule: &str) -> Result<()> {
    finite(key, value)?;
    if holds { Ok(()) } else { Err(refuse(key, rule, value)) }
}

pub(crate) fn finite(key: &str, value: f64) -> Result<()> {
    if value.abs() <= MAX_NUMBER {
        return Ok(());
    }
    Err(refuse(key, "a finite number of at most 1e60 in size", value))
}

pub(crate) fn not_negative(key: &str, value: f64) -> Result<()> {
    that(key, value, value >= 0.0, "0 or more")
}

pub(crate) fn positive(key: &str, value: f64) -> Result<()> {
    that(key, value, value > 0.0, "more than 0")
}

pub(crate) fn fraction(key: &str, value: f64) -> Result<()> {
    that(key, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

/// Applies `rule` to each of `values`, and names the first that fails by its index.
pub(crate) fn each(key: &str, values: &[f64], rule: fn(&str, f64) -> Result<()>) -> Result<()> {
    let mut numbered = values.iter().enumerate();
    numbered
        .try_for_each(|(index, &value)| rule("", value).map_err(|error| error.at_item(key, index)))
}

pub(crate) fn all_finite(key: &str, values: &[f64]) -> Result<()> {
    each(key, values, finite)
}
