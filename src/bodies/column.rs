//! A property of bodies that takes no memory until one of them uses it.

use crate::error::{Result, resize};

/// One value for each body, or none at all while every body has the default.
#[derive(Clone)]
pub(crate) struct Column<T> {
    values: Option<Vec<T>>,
    default: T,
}

impl<T: Clone + PartialEq> Column<T> {
    pub fn new(default: T) -> Self {
        Self { values: None, default }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        self.values.as_ref().map_or(&self.default, |values| &values[index])
    }

    /// Every body's value, if the column exists. Hot loops test this once, outside the loop.
    #[inline]
    pub fn values(&self) -> Option<&[T]> {
        self.values.as_deref()
    }

    #[inline]
    pub fn values_mut(&mut self) -> Option<&mut [T]> {
        self.values.as_deref_mut()
    }

    /// Every value of `count` bodies, creating the column if need be.
    pub fn create(&mut self, count: usize) -> Result<&mut [T]> {
        if self.values.is_none() {
            let mut values = Vec::new();
            resize(&mut values, count, self.default.clone())?;
            self.values = Some(values);
        }
        Ok(self.values_mut().unwrap_or_default())
    }

    /// Sets the value of one of `count` bodies.
    #[inline(never)]
    pub fn set(&mut self, index: usize, value: T, count: usize) -> Result<()> {
        if self.values.is_some() || value != self.default {
            self.create(count)?[index] = value;
        }
        Ok(())
    }
}

/// What every column does when bodies come and go, whatever it holds.
pub(super) trait Rows {
    /// Grows to `count` rows of the default.
    fn grow(&mut self, count: usize) -> Result<()>;
    fn truncate(&mut self, count: usize);
    fn swap_remove(&mut self, index: usize);

    /// Whether it holds values. A required column always does.
    fn exists(&self) -> bool {
        true
    }

    /// Gives every body the default of an optional column.
    fn discard(&mut self) {}
}

/// A bit for each of `columns` that exists.
#[inline(never)]
pub(super) fn existing(columns: &[&mut dyn Rows]) -> u64 {
    columns.iter().rfold(0, |bits, column| bits << 1 | u64::from(column.exists()))
}

/// Discards the columns that have come to exist since [`existing`] gave `existed`.
#[inline(never)]
pub(super) fn discard_new(columns: &mut [&mut dyn Rows], existed: u64) {
    let new = columns.iter_mut().enumerate().filter(|(index, _)| existed >> index & 1 == 0);
    new.for_each(|(_, column)| column.discard());
}

impl<T: Clone> Rows for Column<T> {
    fn grow(&mut self, count: usize) -> Result<()> {
        self.values.as_mut().map_or(Ok(()), |values| resize(values, count, self.default.clone()))
    }

    fn truncate(&mut self, count: usize) {
        if let Some(values) = &mut self.values {
            values.truncate(count);
        }
    }

    fn swap_remove(&mut self, index: usize) {
        if let Some(values) = &mut self.values {
            values.swap_remove(index);
        }
    }

    fn exists(&self) -> bool {
        self.values.is_some()
    }

    fn discard(&mut self) {
        self.values = None;
    }
}

impl<T: Clone + Default> Rows for Vec<T> {
    fn grow(&mut self, count: usize) -> Result<()> {
        resize(self, count, T::default())
    }

    fn truncate(&mut self, count: usize) {
        Vec::truncate(self, count);
    }

    fn swap_remove(&mut self, index: usize) {
        Vec::swap_remove(self, index);
    }
}
