//! Plain data to and from bytes, for the state that snapshots hold.
//!
//! Values are copied as they lie in memory, which is little-endian on every supported target.
//! Write `u32` or `u64`, never `usize`, so that native and wasm read each other's bytes.

use crate::error::{Error, Result, reserve, resize};
use bytemuck::Pod;

const _: () = assert!(cfg!(target_endian = "little"), "snapshots are little-endian");

/// Appends values to a buffer.
#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    /// Appends bytes as they are.
    #[inline(never)]
    pub fn raw(&mut self, bytes: &[u8]) -> Result<()> {
        reserve(&mut self.bytes, bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    #[inline(never)]
    pub fn value<T: Pod>(&mut self, value: T) -> Result<()> {
        self.raw(bytemuck::bytes_of(&value))
    }

    /// Appends the number of values, then the values.
    pub fn list<T: Pod>(&mut self, values: &[T]) -> Result<()> {
        self.value(values.len() as u32)?;
        self.raw(bytemuck::cast_slice(values))
    }
}

/// Takes back what a [`Writer`] wrote. It checks lengths; the caller checks the values.
pub(crate) struct Reader<'a> {
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline(never)]
    pub fn raw(&mut self, len: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(damaged)?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline(never)]
    pub fn value<T: Pod>(&mut self) -> Result<T> {
        self.raw(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn list<T: Pod>(&mut self) -> Result<Vec<T>> {
        let len = self.value::<u32>()? as usize;
        let bytes = self.raw(len.saturating_mul(size_of::<T>()))?;
        let mut values = Vec::new();
        resize(&mut values, len, T::zeroed())?;
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        Ok(values)
    }
}

/// The error for saved state that cannot be what a [`Writer`] wrote.
#[cold]
pub(crate) fn damaged() -> Error {
    Error::invalid(": the snapshot is cut off or damaged; save it again")
}

/// Refuses saved state that is not `sound`.
pub(crate) fn require(sound: bool) -> Result<()> {
    if sound { Ok(()) } else { Err(damaged()) }
}

impl std::io::Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.raw(bytes).map(|()| bytes.len()).map_err(|_| std::io::ErrorKind::OutOfMemory.into())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
