//! The LDLᵀ factors of a symmetric matrix, kept only from each row's first entry that is not zero.
//!
//! Factoring fills in nothing outside that envelope, so for a chain it takes linear time.

/// The share of its diagonal entry that a pivot is held above, where rounding would take it lower.
const LEAST_PIVOT: f64 = 1e-13;

#[derive(Default)]
pub(super) struct Skyline {
    /// For each row, its first column, and where its entries of L start in `lower`.
    rows: Vec<(usize, usize)>,
    lower: Vec<f64>,
    inverse_pivots: Vec<f64>,
}

impl Skyline {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.lower.clear();
        self.inverse_pivots.clear();
    }

    /// The entries of L in a row, and the first of their columns.
    #[inline]
    fn row(&self, row: usize) -> (usize, &[f64]) {
        let (first, start) = self.rows[row];
        (first, &self.lower[start..start + row - first])
    }

    /// Factors one more row. `entry` gives it from column `first` up to the `diagonal`.
    pub fn push_row(&mut self, first: usize, diagonal: f64, entry: impl Fn(usize) -> f64) {
        let (row, start) = (self.rows.len(), self.lower.len());
        // The row first holds L·D, from which the later entries are worked out.
        for column in first..row {
            let (own, above) = (&self.lower[start..], self.row(column).1);
            let known: f64 = own.iter().rev().zip(above.iter().rev()).map(|(a, b)| a * b).sum();
            self.lower.push(entry(column) - known);
        }
        let mut pivot = diagonal;
        for (value, inverse_pivot) in
            self.lower[start..].iter_mut().zip(&self.inverse_pivots[first..])
        {
            pivot -= *value * *value * inverse_pivot;
            *value *= inverse_pivot;
        }
        self.rows.push((first, start));
        self.inverse_pivots.push(pivot.max(LEAST_PIVOT * diagonal).recip());
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, values: &mut [f64]) {
        debug_assert_eq!(values.len(), self.rows.len());
        for row in 0..values.len() {
            let (first, lower) = self.row(row);
            values[row] -= lower.iter().zip(&values[first..]).map(|(a, b)| a * b).sum::<f64>();
        }
        values.iter_mut().zip(&self.inverse_pivots).for_each(|(value, inverse)| *value *= inverse);
        for row in (0..values.len()).rev() {
            let ((first, lower), solved) = (self.row(row), values[row]);
            values[first..]
                .iter_mut()
                .zip(lower)
                .for_each(|(value, entry)| *value -= entry * solved);
        }
    }
}
