//! The disc kernel: drift, kick and drift for stars that feel only a mesh and their galaxies'
//! halos and bulges.
//!
//! The general step takes a loop for each force and is bound by its instructions. Here the same
//! arithmetic is in three loops, and memory is read while the central force's divisions are
//! awaited.

use crate::bodies::Bodies;
use crate::forces::{DiscKick, Forces};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::math::lanes::{advanced, high_words};
use crate::nbody::mesh::{BATCH, CellCoords, FieldTable};
use bytemuck::{Zeroable, cast, cast_slice, try_cast_slice_mut};
use glam::DVec2;
use wide::{f64x2, i32x4};

/// The vectors of four bodies.
type Four = [DVec2; 4];

/// The positions and the velocities of some bodies.
type State<'a> = [&'a mut [Four]; 2];

/// A batch after the first drift and the central kick.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Halfway {
    state: [[Four; BATCH]; 2],
    coords: [CellCoords; BATCH],
}

/// What is the same for every batch.
pub(super) struct DiscKernel<'a> {
    table: FieldTable<'a>,
    central: DiscKick<'a, DVec2>,
    before: f64x2,
    dt: f64x2,
    after: f64x2,
    /// A body on the mesh that is no faster than this stays in range to the end of the step.
    speeds: Bound,
}

impl<'a> DiscKernel<'a> {
    /// The most bodies that one call of [`Self::advance`] takes.
    pub const BODIES: usize = 4 * BATCH;

    /// `None` unless the forces are those of a disc, whose mesh can carry no body out of range.
    pub fn new<V: Vector>(
        bodies: &Bodies<V>,
        forces: &'a Forces<V>,
        dt: f64,
        [before, after]: [f64; 2],
    ) -> Option<Self> {
        let (table, central) = forces.as_disc(dt)?;
        // A quarter of the range each for the mesh's place, a body's own speed and the mesh's kick.
        let (room, speed) = (0.25 * MAX_NUMBER, 0.25 * MAX_NUMBER / (1.0 + after));
        let is_safe = table.reach <= room && FieldTable::LIMIT * table.unit.abs() <= speed;
        let central = match central {
            DiscKick::Fixed(kick) => DiscKick::Fixed(kick),
            DiscKick::Carried(accelerations) => DiscKick::Carried(cast_slice(accelerations)),
        };
        let ([before, dt, after], speeds) =
            ([before, dt, after].map(f64x2::splat), Bound::new(speed));
        let is_free = bodies.thrusts.values().is_none() && !bodies.has_driven();
        (is_safe && is_free).then_some(Self { table, central, before, dt, after, speeds })
    }

    /// Takes the bodies `first..` through the step, and says whether it did. It leaves them as they
    /// are unless they come in fours, and all are on the mesh and none is very fast.
    #[inline]
    pub fn advance<V: Vector>(
        &self,
        first: usize,
        [positions, velocities]: [&mut [V]; 2],
        Halfway { state: [drifted, kicked], coords }: &mut Halfway,
    ) -> bool {
        debug_assert!(positions.len() <= Self::BODIES);
        let (Ok(positions), Ok(velocities)) =
            (try_cast_slice_mut(positions), try_cast_slice_mut(velocities))
        else {
            return false;
        };
        let len = positions.len();
        let (drifted, kicked) = (&mut drifted[..len], &mut kicked[..len]);
        let (now, halfway) = ([&mut *positions, &mut *velocities], [&mut *drifted, &mut *kicked]);
        let is_slow = match &self.central {
            DiscKick::Fixed(central) => self.begin(
                now,
                halfway,
                std::iter::repeat(()),
                #[inline(always)]
                |x, v, _, _| central.kick(x, v),
            ),
            DiscKick::Carried(accelerations) => {
                let (fours, dt) = (accelerations[first..].as_chunks::<4>().0.iter(), self.dt);
                self.begin(
                    now,
                    halfway,
                    fours,
                    #[inline(always)]
                    move |_, v, four, half| advanced(v, two(four, half), dt),
                )
            }
        };
        let is_on_mesh = is_slow && self.table.locate(drifted, coords);
        if is_on_mesh {
            self.finish([drifted, kicked], &coords[..len], [positions, velocities]);
        }
        is_on_mesh
    }

    /// The first drift and the central kick. Says whether all speeds are within their bound.
    ///
    /// `kick` takes the positions and velocities of a half of four bodies, their item of `inputs`,
    /// and which half it is.
    #[inline(never)]
    fn begin<T: Copy>(
        &self,
        [positions, velocities]: State,
        [drifted, kicked]: State,
        inputs: impl Iterator<Item = T>,
        kick: impl Fn([f64x2; 2], [f64x2; 2], T, usize) -> [f64x2; 2],
    ) -> bool {
        let Self { before, speeds, .. } = *self;
        let mut fastest = i32x4::ZERO;
        let states = positions.iter().zip(&*velocities).zip(drifted.iter_mut().zip(kicked));
        for (((x, v), (drifted, kicked)), input) in states.zip(inputs) {
            for half in 0..2 {
                let (x, v) = (two(x, half), two(v, half));
                let x = advanced(x, v, before);
                set_two(drifted, half, x);
                let v = kick(x, v, input, half);
                set_two(kicked, half, v);
                fastest = fastest.max(speeds.sizes(v));
            }
        }
        speeds.holds(fastest)
    }

    /// The mesh's kick and the second drift.
    #[inline(never)]
    fn finish(
        &self,
        [drifted, kicked]: State,
        coords: &[CellCoords],
        [positions, velocities]: State,
    ) {
        let (table, unit, after) = (self.table, f64x2::splat(self.table.unit), self.after);
        let halfway = drifted.iter().zip(&*kicked).zip(coords);
        for (((x, v), coords), (position, velocity)) in
            halfway.zip(positions.iter_mut().zip(velocities))
        {
            for half in 0..2 {
                let v = advanced(two(v, half), table.read(coords, half), unit);
                set_two(velocity, half, v);
                set_two(position, half, advanced(two(x, half), v, after));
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
