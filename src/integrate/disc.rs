//! The disc kernel: drift, kick and drift for stars that feel only a mesh and their galaxies'
//! halos and bulges.
//!
//! The general step takes a loop for each force and is bound by its instructions. Here the same
//! arithmetic is in three loops. The second has all that the processor must wait for, so that the
//! waits overlap: the central force's divisions, the mesh's table, and the next bodies' memory.

use crate::bodies::Bodies;
use crate::forces::{DiscKick, Forces};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::math::lanes::{advanced, high_words, unzip, widen};
use crate::nbody::mesh::{BATCH, CellCoords, FieldTable};
use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use glam::DVec2;
use wide::{f32x4, f64x2, i32x4};

/// The vectors of four bodies.
type Four = [DVec2; 4];

/// Four bodies after the first drift. Arrays of two are by half.
#[derive(Clone, Copy, Zeroable)]
struct Drifted {
    positions: Four,
    coords: CellCoords,
    /// The squares of the distances to a fixed centre.
    squares: [f64x2; 2],
    /// The central kick for each unit of offset to that centre.
    stiffnesses: [f64x2; 2],
    fields: [f32x4; 2],
}

/// A batch between its two drifts.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Halfway([Drifted; BATCH]);

/// What is the same for every batch.
pub(super) struct DiscKernel<'a> {
    table: FieldTable<'a>,
    central: DiscKick<'a, DVec2>,
    center: f64x2,
    before: f64x2,
    dt: f64x2,
    after: f64x2,
    /// A body on the mesh stays in range to the end of the step if its speed is within the first
    /// of these, and its stiffness or its carried acceleration within the second.
    speeds: Bound,
    pulls: Bound,
}

impl<'a> DiscKernel<'a> {
    /// The most bodies in a batch.
    pub const BODIES: usize = 4 * BATCH;

    /// `None` unless the forces are those of a disc, whose mesh can carry no body out of range.
    pub fn new<V: Vector>(
        bodies: &Bodies<V>,
        forces: &'a Forces<V>,
        dt: f64,
        [before, after]: [f64; 2],
    ) -> Option<Self> {
        let (table, central) = forces.as_disc(dt)?;
        // A quarter of the range each for the mesh's place, a body's own speed and the two kicks.
        let (room, speed) = (0.25 * MAX_NUMBER, 0.25 * MAX_NUMBER / (1.0 + after));
        let is_safe = table.reach <= room && FieldTable::LIMIT * table.unit.abs() <= speed;
        let (central, center, kick_for_each_pull) = match central {
            DiscKick::Fixed(kick) => {
                let center = kick.center;
                (DiscKick::Fixed(kick), center, table.reach + center.abs().max_element())
            }
            DiscKick::Carried(pulls) => (DiscKick::Carried(cast_slice(pulls)), DVec2::ZERO, dt),
        };
        let (speeds, pulls) = (Bound::new(speed), Bound::new(speed / kick_for_each_pull));
        let ([before, dt, after], center) = ([before, dt, after].map(f64x2::splat), cast(center));
        let is_free = bodies.thrusts.values().is_none() && !bodies.has_driven();
        let kernel = Self { table, central, center, before, dt, after, speeds, pulls };
        (is_safe && is_free).then_some(kernel)
    }

    /// Takes the bodies `first..` as far as `halfway`. Says whether [`Self::finish`] may follow:
    /// they must come in fours, all on the mesh, and none very fast.
    ///
    /// It reads a word of each cache line of as many bodies `ahead`, since wasm has no prefetch.
    #[inline]
    pub fn begin<V: Vector>(
        &self,
        first: usize,
        [positions, velocities]: [&[V]; 2],
        ahead: [&[V]; 2],
        Halfway(batch): &mut Halfway,
    ) -> bool {
        let len = positions.len();
        if !len.is_multiple_of(4) {
            return false;
        }
        let (batch, ahead) = (&mut batch[..len / 4], ahead.map(|next| cast_slice(&next[..len])));
        if !self.drift([cast_slice(positions), cast_slice(velocities)], batch) {
            return false;
        }
        match &self.central {
            DiscKick::Fixed(central) => self.gather(
                batch,
                ahead,
                std::iter::repeat(()),
                #[inline(always)]
                |Drifted { squares, stiffnesses, .. }, ()| {
                    *stiffnesses = [central.stiffness(squares[0]), central.stiffness(squares[1])];
                    self.pulls.sizes(*stiffnesses)
                },
            ),
            DiscKick::Carried(accelerations) => self.gather(
                batch,
                ahead,
                accelerations[first..].as_chunks::<4>().0.iter(),
                #[inline(always)]
                |_, four| self.pulls.sizes(two(four, 0)).max(self.pulls.sizes(two(four, 1))),
            ),
        }
    }

    /// Takes the same bodies from `halfway` to the end of the step.
    #[inline]
    pub fn finish<V: Vector>(&self, first: usize, [x, v]: [&mut [V]; 2], Halfway(batch): &Halfway) {
        let (state, &Self { center, dt, .. }) = ([cast_slice_mut(x), cast_slice_mut(v)], self);
        match &self.central {
            DiscKick::Fixed(_) => self.kick_and_drift(
                batch,
                state,
                std::iter::repeat(()),
                #[inline(always)]
                move |drifted, (), half| {
                    let (both, [a, b]) = (drifted.stiffnesses[half], two(&drifted.positions, half));
                    let [on_a, on_b] = unzip(both, both);
                    [(center - a) * on_a, (center - b) * on_b]
                },
            ),
            DiscKick::Carried(accelerations) => self.kick_and_drift(
                batch,
                state,
                accelerations[first..].as_chunks::<4>().0.iter(),
                #[inline(always)]
                move |_, four, half| [two(four, half)[0] * dt, two(four, half)[1] * dt],
            ),
        }
    }

    /// The first drift. Says whether all are on the mesh, and their speeds within the bound.
    #[inline(never)]
    fn drift(&self, [positions, velocities]: [&[Four]; 2], batch: &mut [Drifted]) -> bool {
        let (&Self { center, before, speeds, .. }, locator) = (self, *self.table.locator);
        let (mut fastest, mut least_slot) = (i32x4::ZERO, i32x4::ONE);
        for ((x, v), drifted) in positions.iter().zip(velocities).zip(batch) {
            for half in 0..2 {
                fastest = fastest.max(speeds.sizes(two(v, half)));
                let [a, b] = advanced(two(x, half), two(v, half), before);
                set_two(&mut drifted.positions, half, [a, b]);
                let [across, up] = unzip(center - a, center - b);
                drifted.squares[half] = across * across + up * up;
            }
            drifted.coords = locator.find(cast(drifted.positions));
            least_slot = least_slot.min(cast(drifted.coords.slots));
        }
        speeds.holds(fastest) && least_slot == i32x4::ONE
    }

    /// Reads the mesh's field. `pull` prepares the central kick of four bodies, given their item of
    /// `inputs`, and returns its sizes. Says whether all of those are within the bound.
    #[inline(never)]
    fn gather<T>(
        &self,
        batch: &mut [Drifted],
        [next_positions, next_velocities]: [&[[u32; 16]]; 2],
        inputs: impl Iterator<Item = T>,
        pull: impl Fn(&mut Drifted, T) -> i32x4,
    ) -> bool {
        let (table, mut strongest, mut touched) = (self.table, i32x4::ZERO, 0);
        let ahead = next_positions.iter().zip(next_velocities);
        for ((drifted, (x, v)), input) in batch.iter_mut().zip(ahead).zip(inputs) {
            touched ^= x[0] ^ v[0];
            strongest = strongest.max(pull(drifted, input));
            for half in 0..2 {
                drifted.fields[half] = table.read(&drifted.coords, half);
            }
        }
        std::hint::black_box(touched);
        self.pulls.holds(strongest)
    }

    /// Both kicks and the second drift. `central` gives that kick for a half of four bodies.
    #[inline(never)]
    fn kick_and_drift<T: Copy>(
        &self,
        batch: &[Drifted],
        [positions, velocities]: [&mut [Four]; 2],
        inputs: impl Iterator<Item = T>,
        central: impl Fn(&Drifted, T, usize) -> [f64x2; 2],
    ) {
        let (unit, after) = (f64x2::splat(self.table.unit), self.after);
        let states = positions.iter_mut().zip(velocities);
        for ((drifted, (position, velocity)), input) in batch.iter().zip(states).zip(inputs) {
            for half in 0..2 {
                let (v, kick) = (two(velocity, half), central(drifted, input, half));
                let v = [v[0] + kick[0], v[1] + kick[1]];
                let v = advanced(v, widen(drifted.fields[half]), unit);
                set_two(velocity, half, v);
                set_two(position, half, advanced(two(&drifted.positions, half), v, after));
            }
        }
    }
}

/// The first or the second `half` of four vectors. With all four at once, V8 runs out of registers.
#[inline(always)]
fn two(four: &Four, half: usize) -> [f64x2; 2] {
    cast(four.as_chunks::<2>().0[half])
}

#[inline(always)]
fn set_two(four: &mut Four, half: usize, two: [f64x2; 2]) {
    four.as_chunks_mut::<2>().0[half] = cast(two);
}

/// Tells cheaply that numbers are well within a bound, by their high words alone.
#[derive(Clone, Copy)]
struct Bound {
    unsigned: i32x4,
    limit: i32x4,
}

impl Bound {
    fn new(bound: f64) -> Self {
        Self { unsigned: i32::MAX.into(), limit: ((bound.to_bits() >> 32) as i32 - 1).into() }
    }

    /// Sizes of four numbers, of which the greatest may be taken. That of NaN is above all others.
    #[inline(always)]
    fn sizes(&self, numbers: [f64x2; 2]) -> i32x4 {
        high_words(numbers) & self.unsigned
    }

    #[inline(always)]
    fn holds(&self, sizes: i32x4) -> bool {
        sizes.simd_gt(self.limit).to_bitmask() == 0
    }
}
