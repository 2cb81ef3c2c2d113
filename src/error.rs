//! Coded errors, and the allocation helpers that report a lack of memory as one.

use std::fmt::{self, Display};
use std::sync::Arc;

/// The result of every call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a failure. Codes are stable; the wording of messages is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// A key, a type or a value is wrong.
    InvalidInput,
    /// No body has that id.
    UnknownBody,
    /// No force has that id.
    UnknownForce,
    /// The load is past one of the [`limits`](crate::limits), or memory ran out.
    Limit,
    /// A body's state ran away.
    Diverged,
    /// The input is well formed, but this release cannot serve it.
    Unsupported,
    /// No joint has that id.
    UnknownJoint,
}

impl ErrorCode {
    /// The code as JavaScript sees it, such as `"invalid-input"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid-input",
            Self::UnknownBody => "unknown-body",
            Self::UnknownForce => "unknown-force",
            Self::Limit => "limit",
            Self::Diverged => "diverged",
            Self::Unsupported => "unsupported",
            Self::UnknownJoint => "unknown-joint",
        }
    }
}

/// A refusal, with a stable code and a message that names the place and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Arc<Details>);

/// Behind a pointer, so that a `Result` is no wider than that on the paths that succeed. Unlike a
/// box, an `Arc` is freed by a call, and not by code repeated at each of hundreds of places.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: ErrorCode,
    place: String,
    problem: String,
}

impl Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = self.place.is_empty() || self.problem.starts_with(':');
        let problem = if self.place.is_empty() {
            self.problem.strip_prefix(": ").unwrap_or(&self.problem)
        } else {
            &self.problem
        };
        write!(f, "{}{}{problem}", self.place, if joined { "" } else { " " })
    }
}

impl Error {
    /// `problem` follows the place in the message: either a predicate ("must be …"), or a
    /// sentence of its own that starts with ": " if a place may be put before it.
    #[cold]
    pub(crate) fn new(code: ErrorCode, problem: String) -> Self {
        Self(Arc::new(Details { code, place: String::new(), problem }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn invalid(problem: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, problem.into())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn limit(problem: impl Into<String>) -> Self {
        Self::new(ErrorCode::Limit, problem.into())
    }

    pub(crate) fn unsupported(problem: impl Into<String>) -> Self {
        Self::new(ErrorCode::Unsupported, problem.into())
    }

    /// Puts `key` before the place named so far, as the error travels outward.
    #[cold]
    #[inline(never)]
    pub(crate) fn at(mut self, key: &str) -> Self {
        let place = &mut Arc::make_mut(&mut self.0).place;
        if !key.is_empty() && !place.is_empty() && !place.starts_with('[') {
            place.insert(0, '.');
        }
        place.insert_str(0, key);
        self
    }

    /// Puts `key[index]` before the place named so far.
    #[cold]
    pub(crate) fn at_item(self, key: &str, index: usize) -> Self {
        self.at(&format!("{key}[{index}]"))
    }

    /// The same error under another code.
    pub(crate) fn with_code(mut self, code: ErrorCode) -> Self {
        Arc::make_mut(&mut self.0).code = code;
        self
    }

    /// The kind of failure.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// Where in the input the fault lies, such as `bodies[3].mass`. It may be empty.
    pub fn place(&self) -> &str {
        &self.0.place
    }
}

/// Prints a number as JSON does, so that `1e60` stays short.
pub(crate) struct Number(pub f64);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match serde_json::to_string(&self.0) {
            Ok(text) if self.0.is_finite() => f.write_str(text.strip_suffix(".0").unwrap_or(&text)),
            _ if self.0.is_nan() => f.write_str("NaN"),
            _ => f.write_str(if self.0 > 0.0 { "Infinity" } else { "-Infinity" }),
        }
    }
}

/// A user's text in quotes, cut short so that a message stays readable.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The known word that `word` is probably a slip for.
pub(crate) fn closest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.get(..word.len().min(64))?.to_ascii_lowercase();
    let distance = |name: &&str| strsim::osa_distance(&word, &name.to_ascii_lowercase());
    let best = known.iter().copied().min_by_key(distance)?;
    (distance(&best) <= (best.len() / 3).max(1)).then_some(best)
}

/// Refuses a `word` that is not among the `known` ones of its `kind`, with a hint.
pub(crate) fn unknown_word(kind: &str, word: &str, known: &[&str]) -> Error {
    let hint = match closest(word, known) {
        Some(name) => format!("did you mean \"{name}\"?"),
        None => format!("use one of {}", known.join(", ")),
    };
    Error::invalid(format!(": unknown {kind} {}; {hint}", quoted(word)))
}

#[cold]
pub(crate) fn out_of_memory() -> Error {
    Error::limit(": out of memory; use fewer bodies, or dispose of simulations that are done")
}

/// Makes room for `additional` more items, or reports that memory ran out.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    if items.capacity() - items.len() >= additional { Ok(()) } else { grow(items, additional) }
}

#[cold]
#[inline(never)]
fn grow<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    items
        .try_reserve(additional)
        .or_else(|_| items.try_reserve_exact(additional))
        .map_err(|_| out_of_memory())
}

/// Appends `item`, or fails as [`reserve`] does. It makes no call while there is room.
#[inline(always)]
pub(crate) fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    if list.len() == list.capacity() {
        reserve(list, 1)?;
    }
    list.push(item);
    Ok(())
}

/// [`Vec::resize`] that reports a lack of memory.
#[inline]
pub(crate) fn resize<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    if items.len() == len { Ok(()) } else { change_length(items, len, value) }
}

#[inline(never)]
fn change_length<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    reserve(items, len.saturating_sub(items.len()))?;
    items.resize(len, value);
    Ok(())
}
