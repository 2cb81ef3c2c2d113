//! The disc kernel: drift, kick and drift for stars that feel only a mesh and one central
//! potential.
//!
//! The general step takes a loop for each force and is bound by its instructions. Here the same
//! arithmetic is in three loops, and memory is read while the central force's divisions are
//! awaited.

use crate::bodies::Bodies;
use crate::forces::{CentralKick, Forces};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::math::lanes::{advanced, high_words};
use crate::nbody::mesh::{BATCH, CellCoords, FieldTable};
use bytemuck::{Zeroable, cast, try_cast_slice_mut};
use glam::DVec2;
use std::ops::Range;
use wide::{f64x2, i32x4};

/// The vectors of four bodies.
type Four = [DVec2; 4];

/// The positions and the velocities of some bodies.
type State<'a> = [&'a mut [Four]; 2];

pub(super) struct DiscKernel<'a> {
    step: Step<'a>,
    /// A batch after the first drift and the central kick.
    halfway: [[Four; BATCH]; 2],
    coords: [CellCoords; BATCH],
}

/// What is the same for every batch.
struct Step<'a> {
    table: FieldTable<'a>,
    central: CentralKick,
    before: f64x2,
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
        let (before, after, speeds) = (before.into(), after.into(), Bound::new(speed));
        let step = Step { table, central, before, after, speeds };
        (is_safe && bodies.thrusts.values().is_none() && !bodies.has_driven()).then(|| Self {
            step,
            halfway: Zeroable::zeroed(),
            coords: Zeroable::zeroed(),
        })
    }

    /// Takes some rows through the step, and says whether it did. It leaves them as they are unless
    /// they come in fours, and all are on the mesh and none is very fast.
    pub fn advance<V: Vector>(&mut self, bodies: &mut Bodies<V>, rows: Range<usize>) -> bool {
        debug_assert!(rows.len() <= Self::BODIES);
        let positions = try_cast_slice_mut(&mut bodies.positions[rows.clone()]);
        let (Ok(positions), Ok(velocities)) =
            (positions, try_cast_slice_mut(&mut bodies.velocities[rows]))
        else {
            return false;
        };
        let ([drifted, kicked], len) = (&mut self.halfway, positions.len());
        let (drifted, kicked) = (&mut drifted[..len], &mut kicked[..len]);
        let is_on_mesh = self.step.begin([positions, velocities], [drifted, kicked])
            && self.step.table.locate(drifted, &mut self.coords);
        if is_on_mesh {
            self.step.finish([drifted, kicked], &self.coords[..len], [positions, velocities]);
        }
        is_on_mesh
    }
}

impl Step<'_> {
    /// The first drift and the central kick. Says whether all speeds are within their bound.
    #[inline(never)]
    fn begin(&self, [positions, velocities]: State, [drifted, kicked]: State) -> bool {
        let Self { ref central, before, speeds, .. } = *self;
        let mut fastest = i32x4::ZERO;
        let outs = drifted.iter_mut().zip(kicked);
        for ((x, v), (drifted, kicked)) in positions.iter().zip(&*velocities).zip(outs) {
            for half in 0..2 {
                let (x, v) = (two(x, half), two(v, half));
                let x = advanced(x, v, before);
                set_two(drifted, half, x);
                let v = central.kick(x, v);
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
