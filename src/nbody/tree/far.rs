//! Two distant cells act on each other through one set of derivatives of the kernel.
//!
//! Both series keep the terms whose degrees sum to the order or less, so that the two forces are
//! equal and opposite (Dehnen 2002, astro-ph/0202512). Sixteen pairs are taken at once, each in
//! units of its own softened distance.

use super::Job;
use super::cell::{Cell, greater};
use super::expansions::Expansions;
use super::lanes::{LANES, Lanes};
use super::level::from_level;
use super::terms::{Series, Terms};

/// Sixteen pairs of cells. Arrays of two are by side. Spare lanes have no gain.
#[derive(Default)]
struct Batch {
    cells: [[u32; LANES]; 2],
    /// From the first centre to the second.
    offset: [Lanes; 4],
    /// The radius, with its sign turned on the first side, from which the offset points away.
    ratio: [Lanes; 2],
    /// The other side's monopole field, in this side's unit, and with the same turn of sign.
    gain: [Lanes; 2],
    /// The potential of a unit source.
    depth: Lanes,
    /// 0 where the pair lies within `min_distance`, and the potential is a parabola; else 1.
    unclamped: Lanes,
}

impl Batch {
    #[inline]
    fn fill(&mut self, job: &Job, cells: &[Cell], pairs: &[[u32; 2]]) {
        for (lane, &[first, second]) in pairs.iter().enumerate().take(LANES) {
            let (a, b) = (&cells[first as usize], &cells[second as usize]);
            let offset = b.center - a.center;
            let soft = offset.length_squared() + job.smoothing;
            let square = 1.0 / greater(soft, job.kernel.min_distance_squared);
            let scale = square.sqrt();
            (self.cells[0][lane], self.cells[1][lane]) = (first, second);
            for axis in 0..3 {
                *self.offset[axis].lane(lane) = (offset[axis] * scale) as f32;
            }
            *self.ratio[0].lane(lane) = -(a.radius * scale) as f32;
            *self.ratio[1].lane(lane) = (b.radius * scale) as f32;
            *self.gain[0].lane(lane) = -(b.weight * square * from_level(a.sensitivity)) as f32;
            *self.gain[1].lane(lane) = (a.weight * square * from_level(b.sensitivity)) as f32;
            if soft < job.kernel.min_distance_squared {
                *self.depth.lane(lane) = (1.5 - 0.5 * soft * square) as f32;
                *self.unclamped.lane(lane) = 0.0;
            }
        }
    }
}

/// Adds to both local series of up to sixteen `pairs`. Returns their energy if `job` asks for that.
pub(super) fn interact(
    job: &Job,
    cells: &[Cell],
    pairs: &[[u32; 2]],
    expansions: &mut Expansions,
) -> f64 {
    let mut batch = Batch { depth: Lanes::ONE, unclamped: Lanes::ONE, ..Batch::default() };
    batch.fill(job, cells, pairs);
    let Expansions { terms, moments, locals, series, powers } = expansions;
    let [derivatives, moments_a, moments_b, local_a, local_b] = series;
    differentiate(terms, &batch, derivatives);
    for (side, series) in [&mut *moments_a, &mut *moments_b].into_iter().enumerate() {
        moments.gather(&batch.cells[side], series);
        powers[side].fill(1, terms.order - 1, batch.ratio[side], batch.ratio[side]);
        let scaled = series.0.iter_mut().zip(&terms.list[..terms.moments()]);
        for (moment, term) in scaled.skip(job.first_moment) {
            *moment = *moment * powers[side].of(term);
        }
        powers[side].fill(1, terms.order, batch.gain[side], batch.ratio[side]);
    }
    if job.wants_energy {
        let mut energies = energy(job, terms, derivatives, moments_a, moments_b);
        let each = pairs.iter().enumerate().map(|(lane, &[a, b])| {
            let (a, b) = (&cells[a as usize], &cells[b as usize]);
            let soft = a.center.distance_squared(b.center) + job.smoothing;
            let unit = a.weight * b.weight / greater(soft, job.kernel.min_distance_squared).sqrt();
            f64::from(*energies.lane(lane)) * unit
        });
        return each.sum();
    }
    for (index, term) in terms.list.iter().enumerate().skip(1) {
        let derivative = derivatives[index as u8];
        let (mut on_a, mut on_b) = (derivative * moments_b[0], derivative * moments_a[0]);
        let products = terms.products(index);
        for other in job.first_moment..products.len() {
            let derivative = derivatives[products[other]];
            on_a = on_a + derivative * moments_b[other as u8];
            on_b = on_b + derivative * moments_a[other as u8];
        }
        local_a[index as u8] = on_a * powers[0].of(term);
        local_b[index as u8] = on_b * powers[1].of(term);
    }
    locals.scatter(&batch.cells[0], local_a);
    locals.scatter(&batch.cells[1], local_b);
    0.0
}

/// The derivatives of the kernel at unit distance, by the recurrence of McMurchie and Davidson.
///
/// Pass `k` holds the derivatives of `(d/(r·dr))ᵏ` of the potential, and overwrites pass `k + 1`
/// from the top, since a term needs only lower ones.
fn differentiate(terms: &Terms, batch: &Batch, derivatives: &mut Series) {
    const RADIAL: [f32; 10] =
        [1.0, -1.0, 3.0, -15.0, 105.0, -945.0, 10_395.0, -135_135.0, 2_027_025.0, -34_459_425.0];
    for pass in (0..=terms.order).rev() {
        let list = &terms.list[..terms.below[terms.order - pass + 1]];
        for (index, term) in list.iter().enumerate().skip(1).rev() {
            derivatives[index as u8] = batch.offset[usize::from(term.axis & 3)]
                * derivatives[term.lower]
                + Lanes::splat(term.lower_power) * derivatives[term.lowest];
        }
        derivatives[0] = match pass {
            0 => batch.depth,
            1 => Lanes::splat(RADIAL[1]),
            _ => Lanes::splat(RADIAL[pass]) * batch.unclamped,
        };
    }
}

/// The energy of each pair, in units of the two weights over the distance.
fn energy(job: &Job, terms: &Terms, derivatives: &Series, a: &Series, b: &Series) -> Lanes {
    let kept = |&term: &usize| term == 0 || term >= job.first_moment;
    let mut total = Lanes::ZERO;
    for term in (0..terms.moments()).filter(kept) {
        let products = terms.products(term);
        let others = (0..products.len().min(terms.moments())).filter(kept);
        let potential = others
            .fold(Lanes::ZERO, |sum, other| sum + derivatives[products[other]] * b[other as u8]);
        total = total + a[term as u8] * potential;
    }
    total
}
