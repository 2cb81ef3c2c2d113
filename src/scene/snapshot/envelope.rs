//! The frame of a snapshot: a signature, a version, tagged sections and a checksum.

use crate::bytes::{Reader, Writer, damaged, require};
use crate::error::{Error, Result};
use crate::limits::MAX_SNAPSHOT_BYTES;
use xxhash_rust::xxh64::xxh64;

/// As in PNG, the bytes around the name show when a file has been handled as text.
pub(crate) const SIGNATURE: &[u8] = b"\x89STARWHL\r\n\x1a\n";
/// Raised only for a change that an older release could not ignore.
const VERSION: u32 = 1;

/// Names a section. It never changes its meaning: a new layout gets a new tag.
pub(super) type Tag = [u8; 4];

/// A snapshot being written.
pub(super) struct Draft(Writer);

impl Draft {
    pub fn new() -> Result<Self> {
        let mut out = Writer::default();
        out.raw(SIGNATURE)?;
        out.value(VERSION)?;
        Ok(Self(out))
    }

    /// Appends a section of whatever `fill` writes.
    pub fn section(
        &mut self,
        tag: Tag,
        fill: &mut dyn FnMut(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        self.0.raw(&tag)?;
        self.0.value(0u32)?;
        let start = self.0.bytes.len();
        fill(&mut self.0)?;
        let end = self.0.bytes.len();
        check_size(end + size_of::<u64>())?;
        self.0.bytes[start - 4..start].copy_from_slice(&((end - start) as u32).to_le_bytes());
        Ok(())
    }

    pub fn seal(mut self) -> Result<Vec<u8>> {
        self.0.value(xxh64(&self.0.bytes, 0))?;
        Ok(self.0.bytes)
    }
}

/// The sections of a snapshot whose frame is sound.
pub(super) struct Sections<'a>(Vec<(Tag, &'a [u8])>);

impl<'a> Sections<'a> {
    /// Far more than any release writes. It keeps a search for a tag short.
    const MOST: usize = 1024;

    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        check_size(bytes.len())?;
        let Some(rest) = bytes.strip_prefix(SIGNATURE) else {
            return Err(Error::invalid(
                ": this is not a Starwheel snapshot; pass the bytes that snapshot() gave, unchanged",
            ));
        };
        let (rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        let mut input = Reader { rest };
        // Before the checksum, which a later version may compute in another way.
        let version: u32 = input.value()?;
        if version > VERSION {
            return Err(Error::unsupported(format!(
                ": the snapshot has version {version}, and this release reads up to {VERSION}; \
                 update Starwheel"
            )));
        }
        let sealed = &bytes[..bytes.len() - checksum.len()];
        require(version > 0 && xxh64(sealed, 0) == u64::from_le_bytes(*checksum))?;
        let mut sections = Self(Vec::new());
        while !input.rest.is_empty() {
            let (tag, len): (Tag, u32) = (input.value()?, input.value()?);
            require(sections.find(tag).is_none() && sections.0.len() < Self::MOST)?;
            sections.0.push((tag, input.raw(len as usize)?));
        }
        Ok(sections)
    }

    /// Has `take` read the whole of a section, if it is there.
    pub fn read(&self, tag: Tag, take: &mut dyn FnMut(&mut Reader) -> Result<()>) -> Result<()> {
        let Some(rest) = self.find(tag) else { return Ok(()) };
        let mut input = Reader { rest };
        take(&mut input)?;
        require(input.rest.is_empty())
    }

    pub fn find(&self, tag: Tag) -> Option<&'a [u8]> {
        self.0.iter().find(|section| section.0 == tag).map(|section| section.1)
    }
}

fn check_size(len: usize) -> Result<()> {
    if len <= MAX_SNAPSHOT_BYTES {
        return Ok(());
    }
    Err(Error::limit(": a snapshot may take at most 1 GiB; save fewer bodies"))
}
