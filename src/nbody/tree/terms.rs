//! The terms of a Cartesian Taylor series, and the tables that combine them.
//!
//! A term is a product of powers of the axes. Terms are numbered by rising degree, so those up
//! to any degree are a prefix, and term `1 + axis` is that axis.

use super::lanes::Lanes;
use bytemuck::Zeroable;
use std::ops::{Index, IndexMut};

/// The highest order whose terms a byte can number in 3D.
const MAX_ORDER: usize = 9;

/// A value for every term, in each lane. A byte indexes it with no bounds check.
pub(super) struct Series(pub [Lanes; 256]);

impl Series {
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::new(Self([Lanes::ZERO; 256]))
    }
}

impl Index<u8> for Series {
    type Output = Lanes;

    #[inline(always)]
    fn index(&self, term: u8) -> &Lanes {
        &self.0[usize::from(term)]
    }
}

impl IndexMut<u8> for Series {
    #[inline(always)]
    fn index_mut(&mut self, term: u8) -> &mut Lanes {
        &mut self.0[usize::from(term)]
    }
}

/// How a term follows from lower ones, along one of the axes that it holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub degree: u8,
    pub axis: u8,
    /// The term with one power fewer of that axis.
    pub lower: u8,
    /// The term with two fewer, if there is one.
    pub lowest: u8,
    /// The power of that axis in `lower`.
    pub lower_power: f32,
    /// One over the power of that axis here.
    pub inverse_power: f32,
}

#[derive(Default)]
pub(super) struct Terms {
    pub dimensions: usize,
    /// The highest degree in a cell's potential. Its multipoles stop one short of that.
    pub order: usize,
    pub list: Vec<Term>,
    /// By degree, how many terms are of a lower one.
    pub below: [usize; MAX_ORDER + 2],
    products: Vec<u8>,
    rows: Vec<usize>,
}

impl Terms {
    #[cold]
    pub fn new(dimensions: usize, order: usize) -> Self {
        let mut terms = Self { dimensions, order, ..Self::default() };
        let mut powers = Vec::new();
        for degree in 0..=order {
            for z in 0..=if dimensions == 3 { degree } else { 0 } {
                powers.extend((0..=degree - z).map(|y| [degree - z - y, y, z]));
            }
            terms.below[degree + 1] = powers.len();
        }
        let below = terms.below;
        let number = |[x, y, z]: [usize; 3]| {
            let degree = x + y + z;
            (below[degree] + z * (2 * degree + 3 - z) / 2 + y) as u8
        };
        for &power in &powers {
            let degree = power[0] + power[1] + power[2];
            // An axis held once, if there is one, makes the shortest recurrence.
            let axis = (0..3).min_by_key(|&axis| power[axis].wrapping_sub(1)).unwrap_or(0);
            let less = |by: usize| {
                let mut power = power;
                power[axis] = power[axis].saturating_sub(by);
                number(power)
            };
            terms.list.push(Term {
                degree: degree as u8,
                axis: axis as u8,
                lower: less(1),
                lowest: less(2),
                lower_power: power[axis].saturating_sub(1) as f32,
                inverse_power: 1.0 / power[axis].max(1) as f32,
            });
            terms.rows.push(terms.products.len());
            for other in &powers[..below[order - degree + 1]] {
                terms.products.push(number(std::array::from_fn(|axis| power[axis] + other[axis])));
            }
        }
        terms.rows.push(terms.products.len());
        terms
    }

    /// The number of multipole moments that a cell keeps.
    #[inline]
    pub fn multipoles(&self) -> usize {
        self.below[self.order]
    }

    /// The vectors that a local expansion is stored in.
    #[inline]
    pub fn local_stride(&self) -> usize {
        self.list.len().div_ceil(4)
    }

    /// The product of `term` with each term in turn, as far as the order reaches.
    #[inline]
    pub fn products(&self, term: usize) -> &[u8] {
        &self.products[self.rows[term]..self.rows[term + 1]]
    }

    /// Given term 0, fills the terms below the order with it times `offsetⁿ / n!`.
    #[inline(never)]
    pub fn monomials(&self, offset: &[Lanes; 4], series: &mut Series) {
        for (index, term) in self.list[..self.multipoles()].iter().enumerate().skip(1) {
            let step = offset[usize::from(term.axis & 3)] * Lanes::splat(term.inverse_power);
            series[index as u8] = series[term.lower] * step;
        }
    }
}

/// By degree, `first * ratio^degree`.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Powers([Lanes; 16]);

impl Powers {
    /// Sets the degrees `from..=to`.
    #[inline]
    pub fn fill(&mut self, from: usize, to: usize, mut first: Lanes, ratio: Lanes) {
        for power in &mut self.0[from..=to] {
            *power = first;
            first = first * ratio;
        }
    }

    #[inline(always)]
    pub fn of(&self, term: &Term) -> Lanes {
        self.0[usize::from(term.degree & 15)]
    }
}

/// One thread's working space for series.
pub(super) struct Registers {
    pub series: [Box<Series>; 4],
    pub powers: [Powers; 2],
}

impl Default for Registers {
    fn default() -> Self {
        Self { series: std::array::from_fn(|_| Series::boxed()), powers: Zeroable::zeroed() }
    }
}
