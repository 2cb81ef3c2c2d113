//! M2L, multipole to local: two distant cells act on each other through one set of derivatives of
//! the kernel.
//!
//! Both expansions keep the terms whose degrees sum to the order or less, so that the two forces
//! are equal and opposite (Dehnen 2002, astro-ph/0202512). Sixteen pairs are taken at once, each in
//! units of its own softened distance.

use super::cell::Cell;
use super::lanes::{LANES, Lanes};
use super::log2::{OCTAVE, two_to, two_to_each};
use super::params::Params;
use super::store;
use super::sums::Sums;
use super::terms::{Powers, Registers, Series, Terms};
use super::view::TreeView;
use crate::error::Result;
use crate::math::lanes::{columns, greater, narrow, unzip};
use wide::{f32x4, f64x2, i32x4};

/// Sixteen pairs of cells, by side.
pub(super) type Pairs<'a> = [&'a [u32; LANES]; 2];

/// The pairs in units of their softened distance. Arrays of two are by side.
#[derive(Default)]
pub(super) struct M2l {
    /// From the first centre to the second.
    offset: [Lanes; 4],
    /// The radius, with its sign flipped on the first side, from which the offset points away.
    ratio: [Lanes; 2],
    /// The field of the other side's unit of strength, in this side's unit, with the same flip.
    gain: [Lanes; 2],
    /// The potential of a unit source.
    potential: Lanes,
    /// 0 where the pair lies within `min_distance`, and the potential is a parabola; else 1.
    unclamped: Lanes,
}

/// The offsets of two pairs, their four radii, and the squares of their softened distances.
#[inline(always)]
fn separate(params: &Params, a: [&Cell; 2], b: [&Cell; 2]) -> ([f64x2; 5], f64x2) {
    let ([a0, a1], [b0, b1]) = ([a[0].sphere(), a[1].sphere()], [b[0].sphere(), b[1].sphere()]);
    let [x, y] = unzip(b0[0] - a0[0], b1[0] - a1[0]);
    let ([az, a_radius], [bz, b_radius]) = (unzip(a0[1], a1[1]), unzip(b0[1], b1[1]));
    let z = bz - az;
    ([x, y, z, a_radius, b_radius], (x * x + y * y) + (z * z + params.smoothing))
}

impl M2l {
    #[inline(never)]
    fn fill(&mut self, params: &Params, cells: &[Cell], pairs: Pairs) {
        let least = f64x2::splat(params.kernel.min_distance_squared);
        for quarter in 0..4 {
            let four = |side: usize| {
                let cell = |at: usize| &cells[pairs[side][4 * quarter + at] as usize];
                [cell(0), cell(1), cell(2), cell(3)]
            };
            let (a, b) = (four(0), four(1));
            let (low, low_soft) = separate(params, [a[0], a[1]], [b[0], b[1]]);
            let (high, high_soft) = separate(params, [a[2], a[3]], [b[2], b[3]]);
            let square =
                [f64x2::ONE / low_soft.fast_max(least), f64x2::ONE / high_soft.fast_max(least)];
            let scale = [square[0].sqrt(), square[1].sqrt()];
            let scaled = |at: usize| narrow(low[at] * scale[0], high[at] * scale[1]);
            for axis in 0..3 {
                self.offset[axis].0[quarter] = scaled(axis);
            }
            (self.ratio[0].0[quarter], self.ratio[1].0[quarter]) = (-scaled(3), scaled(4));
            let units = |four: [&Cell; 4]| {
                columns([four[0].units(), four[1].units(), four[2].units(), four[3].units()])
            };
            let ([a_strength, a_sensitivity, ..], [b_strength, b_sensitivity, ..]) =
                (units(a), units(b));
            let gain = |strength: i32x4, sensitivity: i32x4| {
                let [low, high] = two_to_each(strength + (sensitivity >> OCTAVE.ilog2()));
                // A smaller gain adds nothing, and its products would be slow subnormals.
                let negligible = f64x2::splat(1e-15);
                let [low, high] = [low * square[0], high * square[1]];
                narrow(low & low.simd_gt(negligible), high & high.simd_gt(negligible))
            };
            self.gain[0].0[quarter] = -gain(b_strength, a_sensitivity);
            self.gain[1].0[quarter] = gain(a_strength, b_sensitivity);
            (self.potential.0[quarter], self.unclamped.0[quarter]) = (f32x4::ONE, f32x4::ONE);
            if params.kernel.min_distance_squared > 0.0 {
                self.potential.0[quarter] =
                    1.5 - narrow(low_soft * square[0], high_soft * square[1]) * 0.5;
                let outside = |soft: f64x2| soft.simd_ge(least) & f64x2::ONE;
                self.unclamped.0[quarter] = narrow(outside(low_soft), outside(high_soft));
            }
        }
    }

    /// Adds to both local expansions of the first `len` of `pairs`, or returns their energy if `params`
    /// asks for that.
    #[inline(never)]
    pub fn interact(
        &mut self,
        &TreeView { params, cells, terms, multipoles, .. }: &TreeView,
        (pairs, len): (Pairs, usize),
        Registers { series, powers }: &mut Registers,
        locals: &mut Sums<f32x4>,
    ) -> Result<f64> {
        debug_assert!((1..=LANES).contains(&len));
        self.fill(params, cells, pairs);
        for lane in len..LANES {
            (*self.gain[0].lane(lane), *self.gain[1].lane(lane)) = (0.0, 0.0);
        }
        let [derivatives, multipoles_a, multipoles_b, local] = series;
        differentiate(terms, self, derivatives);
        for (side, series) in [&mut *multipoles_a, &mut *multipoles_b].into_iter().enumerate() {
            let places = pairs[side].map(|cell| cell * multipoles.stride as u32);
            store::gather(&multipoles.values, multipoles.stride, &places, series);
            powers[side].fill(1, terms.order - 1, self.ratio[side], self.ratio[side]);
            let scaled = series.0.iter_mut().zip(&terms.list[..terms.multipoles()]);
            for (moment, term) in scaled.skip(params.first_moment) {
                *moment = *moment * powers[side].of(term);
            }
            powers[side].fill(1, terms.order, self.gain[side], self.ratio[side]);
        }
        if params.wants_energy {
            let mut energies = energy(params, terms, derivatives, multipoles_a, multipoles_b);
            let unit = |lane: usize| {
                energy_unit(
                    params,
                    &cells[pairs[0][lane] as usize],
                    &cells[pairs[1][lane] as usize],
                )
            };
            return Ok((0..len).map(|lane| f64::from(*energies.lane(lane)) * unit(lane)).sum());
        }
        let (stride, mut places) = (terms.local_stride(), [0; LANES]);
        for (side, others) in [multipoles_b, multipoles_a].into_iter().enumerate() {
            contract(params, terms, [derivatives, others], &powers[side], local);
            for (place, &cell) in places.iter_mut().zip(pairs[side]) {
                *place = locals.place(cell, stride)?;
            }
            store::scatter(&mut locals.values, stride, &places, local);
        }
        Ok(0.0)
    }
}

/// Finds one side's local expansion from the other side's multipoles. Both sides at once would share
/// the loads of the derivatives, but V8 then runs out of registers.
#[inline(never)]
fn contract(
    params: &Params,
    terms: &Terms,
    [derivatives, multipoles]: [&Series; 2],
    powers: &Powers,
    local: &mut Series,
) {
    // The highest terms pair only with the monopole.
    let plain = terms.order + usize::from(params.first_moment == 1) - 1;
    let moments = &multipoles.0[params.first_moment..];
    for (index, term) in terms.list[..terms.below[plain]].iter().enumerate().skip(1) {
        let mut sum = derivatives[index as u8] * multipoles[0];
        for (&product, &moment) in terms.products(index)[params.first_moment..].iter().zip(moments)
        {
            sum = sum + derivatives[product] * moment;
        }
        local[index as u8] = sum * powers.of(term);
    }
    for degree in plain..=terms.order {
        let run = terms.below[degree]..terms.below[degree + 1];
        let scale = multipoles[0] * powers.of(&terms.list[run.start]);
        for (local, &derivative) in local.0[run.clone()].iter_mut().zip(&derivatives.0[run]) {
            *local = derivative * scale;
        }
    }
}

/// The derivatives of the kernel at unit distance, by the recurrence of McMurchie and Davidson.
///
/// Pass `k` holds the derivatives of `(d/(r·dr))ᵏ` of the potential, and overwrites pass `k + 1`
/// from the top, since a term needs only lower ones.
#[inline(never)]
fn differentiate(terms: &Terms, batch: &M2l, derivatives: &mut Series) {
    const RADIAL: [f32; 10] =
        [1.0, -1.0, 3.0, -15.0, 105.0, -945.0, 10_395.0, -135_135.0, 2_027_025.0, -34_459_425.0];
    for pass in (0..=terms.order).rev() {
        let list = &terms.list[..terms.below[terms.order - pass + 1]];
        for (index, term) in list.iter().enumerate().skip(1).rev() {
            let mut sum = batch.offset[usize::from(term.axis & 3)] * derivatives[term.lower];
            if term.lower_power != 0.0 {
                sum = sum + Lanes::splat(term.lower_power) * derivatives[term.lowest];
            }
            derivatives[index as u8] = sum;
        }
        derivatives[0] = match pass {
            0 => batch.potential,
            1 => Lanes::splat(RADIAL[1]),
            _ => Lanes::splat(RADIAL[pass]) * batch.unclamped,
        };
    }
}

/// The units of strength of two cells, over their softened distance.
fn energy_unit(params: &Params, a: &Cell, b: &Cell) -> f64 {
    let soft = a.center.distance_squared(b.center) + params.smoothing;
    two_to(a.strength_unit + b.strength_unit)
        / greater(soft, params.kernel.min_distance_squared).sqrt()
}

/// The energy of each pair, in its [`energy_unit`].
#[inline(never)]
fn energy(params: &Params, terms: &Terms, derivatives: &Series, a: &Series, b: &Series) -> Lanes {
    let kept = |&term: &usize| term == 0 || term >= params.first_moment;
    let mut total = Lanes::ZERO;
    for term in (0..terms.multipoles()).filter(kept) {
        let products = terms.products(term);
        let others = (0..products.len().min(terms.multipoles())).filter(kept);
        let potential = others
            .fold(Lanes::ZERO, |sum, other| sum + derivatives[products[other]] * b[other as u8]);
        total = total + a[term as u8] * potential;
    }
    total
}
