//! Tells the kinds of file apart.

use super::snapshot::SIGNATURE;

/// A kind of file that a simulation can start from.
///
/// ```
/// use starwheel::scene::FileKind;
///
/// assert_eq!(FileKind::of(b"x,y\n1,2"), FileKind::Table);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A scene in JSON.
    Scene,
    /// A table of bodies.
    Table,
    /// A snapshot.
    Snapshot,
}

impl FileKind {
    /// What a file is, to judge by how it starts.
    pub fn of(bytes: &[u8]) -> Self {
        // The first letter of text in any encoding is its first visible ASCII byte.
        match bytes.iter().find(|byte| byte.is_ascii_graphic()) {
            // Only the name, so that a snapshot mangled as text is still refused as one.
            _ if bytes.starts_with(&SIGNATURE[..8]) => Self::Snapshot,
            Some(b'{') => Self::Scene,
            _ => Self::Table,
        }
    }
}
