//! Finds the impulses of a mechanism's equations, each of which may have bounds.
//!
//! A row asks that `J·v + bias + softness·impulse` be 0, unless its impulse is at a bound.

use super::skyline::Skyline;
use glam::DVec3;

/// Changes to the set of rows at their bounds in one solve, at most.
const MAX_PIVOTS: usize = 12;

/// A body, as the rows see it. Each vector is of x, y and the angle.
#[derive(Clone, Copy, Default)]
pub(super) struct Mass {
    pub inverse: DVec3,
    pub velocity: DVec3,
    /// The place in the matrix of the first row that acts on it.
    first_row: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub masses: [usize; 2],
    pub jacobian: [DVec3; 2],
    pub bias: f64,
    pub softness: f64,
    /// Added to the matrix alone, so that redundant rows leave it invertible.
    pub regularization: f64,
    pub bounds: [f64; 2],
    pub impulse: f64,
    /// Whether it is in the matrix, and not held at a bound.
    is_free: bool,
}

impl Row {
    #[inline]
    pub fn rate(&self, masses: &[Mass]) -> f64 {
        let [a, b] = self.masses;
        self.jacobian[0].dot(masses[a].velocity) + self.jacobian[1].dot(masses[b].velocity)
    }

    #[inline]
    fn residual(&self, masses: &[Mass]) -> f64 {
        self.rate(masses) + self.bias + self.softness * self.impulse
    }

    /// The entry of J·M⁻¹·Jᵀ for two rows.
    #[inline]
    pub fn coupling(&self, other: &Self, masses: &[Mass]) -> f64 {
        let mut sum = 0.0;
        for (mass, jacobian) in self.masses.into_iter().zip(self.jacobian) {
            if let Some(end) = other.masses.iter().position(|&other| other == mass) {
                sum += (jacobian * masses[mass].inverse).dot(other.jacobian[end]);
            }
        }
        sum
    }

    fn diagonal(&self, masses: &[Mass]) -> f64 {
        self.coupling(self, masses) + self.softness + self.regularization
    }

    #[inline]
    pub fn set_impulse(&mut self, impulse: f64, masses: &mut [Mass]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (mass, jacobian) in self.masses.into_iter().zip(self.jacobian) {
            let mass = &mut masses[mass];
            mass.velocity += jacobian * mass.inverse * change;
        }
    }

    fn bounded(&self, impulse: f64) -> f64 {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// The share of a `change` of impulse that its bounds allow, which may be more than 1.
    fn room_for(&self, change: f64) -> f64 {
        let bound = self.bounds[usize::from(change > 0.0)];
        if change == 0.0 { f64::INFINITY } else { (bound - self.impulse) / change }
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub masses: Vec<Mass>,
    pub list: Vec<Row>,
    /// The rows in the matrix, and the change that it gives for each.
    free: Vec<usize>,
    changes: Vec<f64>,
    matrix: Skyline,
    is_factored: bool,
}

impl Rows {
    /// Call this when the rows' Jacobians, softness or bounds have changed.
    pub fn restart(&mut self) {
        self.is_factored = false;
        for row in &mut self.list {
            row.set_impulse(row.bounded(row.impulse), &mut self.masses);
            row.is_free = row.bounds[0] < row.impulse && row.impulse < row.bounds[1];
        }
    }

    /// One pass of projected Gauss-Seidel.
    pub fn sweep(&mut self) {
        for row in &mut self.list {
            let change = -row.residual(&self.masses) / row.diagonal(&self.masses);
            row.set_impulse(row.bounded(row.impulse + change), &mut self.masses);
        }
    }

    /// The primal active-set method. It steps toward the solution of the free rows until one meets
    /// a bound, and frees those that pull away from theirs, so the error falls at every step.
    pub fn solve(&mut self) {
        self.release();
        for _ in 0..MAX_PIVOTS {
            if self.advance() && !self.release() {
                return;
            }
        }
        // The rows with bounds stay where they have got to, and the others are made exact.
        let has_bounds = |row: &&mut Row| row.bounds[0].is_finite() || row.bounds[1].is_finite();
        self.list.iter_mut().filter(has_bounds).for_each(|row| row.is_free = false);
        self.is_factored = false;
        self.advance();
    }

    /// Frees the rows that would move away from their bounds. Returns whether there were any.
    fn release(&mut self) -> bool {
        let mut has_released = false;
        for row in self.list.iter_mut().filter(|row| !row.is_free) {
            let residual = row.residual(&self.masses);
            row.is_free = (residual < 0.0 && row.impulse < row.bounds[1])
                || (residual > 0.0 && row.impulse > row.bounds[0]);
            has_released |= row.is_free;
        }
        self.is_factored &= !has_released;
        has_released
    }

    /// Returns whether it reached the solution of the free rows.
    fn advance(&mut self) -> bool {
        if !self.is_factored {
            self.factor();
        }
        let Self { masses, list, free, changes, .. } = self;
        changes.clear();
        changes.extend(free.iter().map(|&row| -list[row].residual(masses)));
        self.matrix.solve(changes);
        let steps = || free.iter().copied().zip(changes.iter().copied());
        let share = steps().map(|(row, change)| list[row].room_for(change)).fold(1.0, f64::min);
        for (row, change) in steps() {
            let row = &mut list[row];
            row.is_free = row.room_for(change) > share;
            let bound = row.bounds[usize::from(change > 0.0)];
            row.set_impulse(if row.is_free { row.impulse + share * change } else { bound }, masses);
            self.is_factored &= row.is_free;
        }
        share == 1.0
    }

    fn factor(&mut self) {
        let Self { masses, list, free, matrix, .. } = self;
        masses.iter_mut().for_each(|mass| mass.first_row = None);
        free.clear();
        matrix.clear();
        for (index, row) in list.iter().enumerate().filter(|(_, row)| row.is_free) {
            let [a, b] = row.masses.map(|mass| *masses[mass].first_row.get_or_insert(free.len()));
            matrix.push_row(a.min(b), row.diagonal(masses), |column| {
                row.coupling(&list[free[column]], masses)
            });
            free.push(index);
        }
        self.is_factored = true;
    }
}
