//! What the attractor and the halo share: a centre that is fixed, or that a body carries.

use super::law::{BLOCK, Block, FieldKind, ForceInput, Law, Place, Prepared};
use crate::bodies::BodyId;
use crate::error::{Error, Result};
use crate::math::Vector;
use crate::math::lanes::unzip;
use crate::parallel;
use bytemuck::{cast, cast_slice, cast_slice_mut};
use glam::DVec3;
use wide::f64x2;

/// The least square of a core's radius. It keeps a stiffness finite at the centre, where the offset
/// is 0, more cheaply than a test would, and touches no distance above 1e-52.
pub(super) const LEAST_CORE_SQUARED: f64 = 1e-120;

/// A numerator and a denominator, kept apart so that two forces can share one division.
pub(super) type Ratio = (f64x2, f64x2);

/// A pull toward a centre that depends on the distance alone.
pub(super) trait Central: Sync {
    /// The keys `position` and `body`.
    fn place(&self) -> Place;

    /// Refuses bad values of the other keys.
    fn check_profile(&self) -> Result<()>;

    /// The acceleration for each unit of offset to the centre, at two squared distances.
    fn stiffness(&self, distance_squared: f64x2) -> Ratio;

    /// The potential energy of a unit mass.
    fn potential_at(&self, distance_squared: f64) -> f64;
}

/// One central force, or two about the same centre.
pub(super) trait Stiffness: Copy {
    fn at(self, distance_squared: f64x2) -> f64x2;

    /// The acceleration of a body from which the centre lies `inward`.
    #[inline(always)]
    fn pull<V: Vector>(self, inward: V) -> V {
        inward * self.at(inward.length_squared().into()).as_array()[0]
    }
}

impl<C: Central> Stiffness for &C {
    #[inline(always)]
    fn at(self, distance_squared: f64x2) -> f64x2 {
        let (above, below) = self.stiffness(distance_squared);
        above / below
    }
}

impl<A: Central, B: Central> Stiffness for (&A, &B) {
    #[inline(always)]
    fn at(self, distance_squared: f64x2) -> f64x2 {
        let ((a, b), (c, d)) =
            (self.0.stiffness(distance_squared), self.1.stiffness(distance_squared));
        (a * d + c * b) / (b * d)
    }
}

/// Adds the accelerations of two forces in one pass, if they share a centre and no body takes
/// their reaction. Returns whether it did.
pub(super) fn accelerate_together<V: Vector>(
    laws: (&impl Central, &impl Central),
    [first, second]: [&Prepared<V>; 2],
    block: &Block<V>,
    out: &mut [V],
) -> bool {
    let concentric = first.center == second.center && first.reaction.or(second.reaction).is_none();
    // Only the plane has a fast pass to share.
    let together = V::DIM == 2 && concentric && !(first.is_on_core || second.is_on_core);
    if together {
        accelerate(laws, first.center, block.positions, block.ahead, out);
    }
    together
}

/// Adds the acceleration of bodies at `positions`.
///
/// While it waits for divisions it reads a word from each cache line of the two slices `ahead`,
/// which must be no shorter than `positions`. That stands in for a prefetch, which wasm lacks, and
/// saves about a tenth of a step of a million bodies.
#[inline(never)]
fn accelerate<V: Vector>(
    law: impl Stiffness,
    center: V,
    positions: &[V],
    ahead: [&[V]; 2],
    out: &mut [V],
) {
    // In 2D a position is one SIMD value, and two bodies share each division.
    let done = if V::DIM == 2 { positions.len() / 4 * 4 } else { 0 };
    let fours = cast_slice::<V, [f64; 8]>(&positions[..done]);
    let [x, v]: [&[[u32; 16]]; 2] = [cast_slice(&ahead[0][..done]), cast_slice(&ahead[1][..done])];
    let (middle, mut touched) = (f64x2::new([center[0], center[1]]), 0);
    for (((&four, out), x), v) in
        fours.iter().zip(cast_slice_mut::<V, [f64; 8]>(&mut out[..done])).zip(x).zip(v)
    {
        touched ^= x[0] ^ v[0];
        let (four, sums): ([[f64x2; 2]; 2], [[f64x2; 2]; 2]) = (cast(four), cast(*out));
        *out = cast([
            accelerate_two(law, middle, four[0], sums[0]),
            accelerate_two(law, middle, four[1], sums[1]),
        ]);
    }
    std::hint::black_box(touched);
    for (&position, out) in positions[done..].iter().zip(&mut out[done..]) {
        *out += law.pull(center - position);
    }
}

/// `sums`, with the accelerations at two positions in the plane added.
#[inline(always)]
fn accelerate_two(
    law: impl Stiffness,
    center: f64x2,
    positions: [f64x2; 2],
    sums: [f64x2; 2],
) -> [f64x2; 2] {
    let [a, b] = pulls_on_two(law, center, positions);
    [sums[0] + a, sums[1] + b]
}

/// The accelerations at two positions in the plane.
#[inline(always)]
pub(super) fn pulls_on_two(law: impl Stiffness, center: f64x2, [a, b]: [f64x2; 2]) -> [f64x2; 2] {
    let (a, b) = (center - a, center - b);
    let [x, y] = unzip(a, b);
    let both = law.at(x * x + y * y);
    let [on_a, on_b] = unzip(both, both);
    [a * on_a, b * on_b]
}

/// Where a centre is when forces are evaluated, and the row of the body that carries it.
#[inline(never)]
fn locate<V: Vector>((position, body): Place, input: &ForceInput<V>) -> (V, Option<usize>) {
    let carrier = body.and_then(|id| input.bodies.ids.find(id));
    (carrier.map_or(position.unwrap_or_default().to(), |row| input.position(row)), carrier)
}

/// Adds the accelerations about a centre at some positions.
type Pull<'a, V> = &'a (dyn Fn(V, &[V], &mut [V]) + Sync);

/// Finds a centre and its reaction.
#[inline(never)]
fn prepare<V: Vector>(
    place: Place,
    pull: Pull<V>,
    input: &ForceInput<V>,
    prepared: &mut Prepared<V>,
) {
    let (bodies, (center, carrier)) = (input.bodies, locate(place, input));
    (prepared.center, prepared.reaction) = (center, None);
    // A tracer has no mass to take a reaction with, so it simply falls.
    let Some(row) = carrier.filter(|&row| bodies.masses[row] > 0.0 && !bodies.is_driven(row))
    else {
        return;
    };
    let (len, mut totals) = (parallel::part_len(bodies.len()), [V::ZERO; parallel::MAX_PARTS]);
    parallel::for_each(bodies.masses.chunks(len).zip(&mut totals).enumerate(), |part| {
        let (part, (masses, total)) = part;
        let (mut positions, mut pulls, mut sum) = ([V::ZERO; BLOCK], [V::ZERO; BLOCK], V::ZERO);
        for (block, masses) in masses.chunks(BLOCK).enumerate() {
            let first = part * len + block * BLOCK;
            for at in 0..masses.len() {
                (positions[at], pulls[at]) = (input.position(first + at), V::ZERO);
            }
            pull(center, &positions[..masses.len()], &mut pulls[..masses.len()]);
            masses.iter().zip(&pulls).for_each(|(&mass, &pull)| sum += pull * mass);
        }
        *total = sum;
    });
    let total = totals.iter().fold(V::ZERO, |sum, &part| sum + part);
    prepared.reaction = Some((row, -total / bodies.masses[row]));
}

#[inline(never)]
fn potential<V: Vector>(place: Place, per_mass: &dyn Fn(f64) -> f64, all: &Block<V>) -> f64 {
    let (center, carrier) = locate(place, &ForceInput::now(all.bodies));
    let energy = |row: usize| {
        all.bodies.masses[row] * per_mass((all.positions[row] - center).length_squared())
    };
    all.rows().filter(|&row| Some(row) != carrier).map(energy).sum()
}

impl<C: Central> Law for C {
    fn check(&self, dimensions: usize) -> Result<()> {
        if let (Some(position), body) = self.place() {
            if body.is_some() {
                return Err(
                    Error::invalid("cannot be given with a body; keep one of them").at("position")
                );
            }
            position.check("position", dimensions)?;
        }
        self.check_profile()
    }

    fn named_bodies(&self) -> [Option<(&'static str, BodyId)>; 2] {
        [self.place().1.map(|id| ("body", id)), None]
    }

    fn anchor(&self) -> Option<Place> {
        Some(self.place())
    }

    fn prepare<V: Vector>(&self, input: &ForceInput<V>, prepared: &mut Prepared<V>) -> Result<()> {
        let pull = |center, at: &[V], out: &mut [V]| accelerate(self, center, at, [at; 2], out);
        prepare(self.place(), &pull, input, prepared);
        Ok(())
    }

    fn accelerate<V: Vector>(&self, block: &Block<V>, prepared: &Prepared<V>, out: &mut [V]) {
        if prepared.is_on_core {
            return;
        }
        accelerate(self, prepared.center, block.positions, block.ahead, out);
        if let Some((row, reaction)) = prepared.reaction
            && block.rows().contains(&row)
        {
            out[row - block.first] += reaction;
        }
    }

    fn potential<V: Vector>(&self, all: &Block<V>, _: &mut Prepared<V>) -> Result<f64> {
        Ok(potential(self.place(), &|squared| self.potential_at(squared), all))
    }

    fn field_kind(&self) -> Option<FieldKind> {
        Some(FieldKind::Gravity)
    }

    fn field(&self, offset: DVec3) -> DVec3 {
        let mut field = [DVec3::ZERO];
        accelerate(self, DVec3::ZERO, &[offset], [&[offset]; 2], &mut field);
        field[0]
    }

    fn field_potential(&self, offset: DVec3) -> f64 {
        self.potential_at(offset.length_squared())
    }
}
