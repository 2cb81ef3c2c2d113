//! Cores: massless bodies that carry a galaxy's halo and bulge, and take their reaction.
//!
//! A core stands for the matter of those forces, and has its inertia. It feels other bodies through
//! that reaction alone, and not through `gravity`, which they would not feel in return. So the
//! momentum of the bodies and the cores together is conserved.

use super::central::{Stiffness, pulls_on_two};
use super::law::{BLOCK, Block, ForceInput, Law, Prepared};
use super::{Attractor, Force, Halo};
use crate::bodies::{Bodies, BodyId};
use crate::describe::description;
use crate::error::{Result, resize};
use crate::math::Vector;
use crate::math::lanes::{advanced, unzip};
use crate::parallel;
use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::f64x2;

description! {
    /// The massless body that carries a galaxy's halo and bulge.
    #[derive(Copy)]
    #[serde(expecting = "an object")]
    pub struct Core {
        /// Its id.
        pub body: BodyId,
        /// The mass with which it takes their reaction, and that of each rebirth.
        pub inertia: f64,
    }
}

impl Core {
    /// Its row, unless it is gone, is driven, or has been given a mass of its own.
    pub(crate) fn row<V: Vector>(&self, bodies: &Bodies<V>) -> Option<usize> {
        bodies
            .ids
            .find(self.body)
            .filter(|&row| bodies.masses[row] == 0.0 && !bodies.is_driven(row))
    }
}

/// A core during one evaluation.
struct Carrier<V> {
    row: usize,
    inertia: f64,
    force: V,
}

/// A halo and an attractor on one carrier, which share their divisions.
struct Pair {
    carrier: usize,
    halo: Option<Halo>,
    bulge: Option<Attractor>,
}

impl Pair {
    /// Both forces; one that is missing has no strength.
    fn laws(&self) -> (Halo, Attractor) {
        let halo = self.halo.clone().unwrap_or(Halo::new(0.0, 1.0));
        (halo, self.bulge.clone().unwrap_or(Attractor::new(0.0).softening(1.0)))
    }

    fn acceleration<V: Vector>(&self, center: V, position: V) -> V {
        let (halo, bulge) = self.laws();
        (&halo, &bulge).pull(center - position)
    }

    /// Adds the accelerations of the bodies `first..` to `out`, and returns the force on them all.
    #[inline(never)]
    fn pull<V: Vector>(&self, center: V, input: &ForceInput<V>, first: usize, out: &mut [V]) -> V {
        let (halo, bulge) = self.laws();
        let (laws, masses) = ((&halo, &bulge), &input.bodies.masses[first..]);
        // In 2D a position is one SIMD value, and two bodies share each division.
        let done = if V::DIM == 2 { out.len() / 2 * 2 } else { 0 };
        let rows = first..first + done;
        let positions = cast_slice::<V, [f64; 4]>(&input.positions[rows.clone()]);
        let velocities = cast_slice::<V, [f64; 4]>(&input.velocities[rows]);
        let states = positions.iter().zip(velocities).zip(masses.as_chunks::<2>().0);
        let (middle, time) = (f64x2::new([center[0], center[1]]), f64x2::splat(input.drift_time));
        let mut sum = f64x2::ZERO;
        for (((&x, &v), &masses), out) in
            states.zip(cast_slice_mut::<V, [f64; 4]>(&mut out[..done]))
        {
            let [a, b] = pulls_on_two(laws, middle, advanced(cast(x), cast(v), time));
            let (sums, [of_a, of_b]): ([f64x2; 2], _) =
                (cast(*out), unzip(masses.into(), masses.into()));
            *out = cast([sums[0] + a, sums[1] + b]);
            sum += a * of_a + b * of_b;
        }
        let mut total = V::from_fn(|axis| sum.as_array()[axis % 2]);
        for (at, out) in out.iter_mut().enumerate().skip(done) {
            let pull = laws.pull(center - input.position(first + at));
            *out += pull;
            total += pull * masses[at];
        }
        total
    }
}

/// The forces that cores carry. A reaction is a sum over all bodies, so they are evaluated in a
/// pass of their own, before the blocks.
#[derive(Default)]
pub(super) struct Cores<V> {
    pub list: Vec<Core>,
    /// Each body's acceleration from those forces; empty if there are none.
    pub accelerations: Vec<V>,
    carriers: Vec<Carrier<V>>,
    pairs: Vec<Pair>,
    /// For each part of the bodies, the force that each pair puts on it.
    part_forces: Vec<V>,
}

impl<V: Vector> Cores<V> {
    pub fn fork(&self) -> Self {
        Self { list: self.list.clone(), ..Self::default() }
    }

    /// Starts an evaluation.
    pub fn clear(&mut self) {
        self.carriers.clear();
        self.pairs.clear();
    }

    /// Takes over `force` if a core carries it, and says whether it did.
    pub fn claim(&mut self, force: &Force, bodies: &Bodies<V>) -> bool {
        let (halo, bulge, body) = match force {
            Force::Halo(halo) => (Some(halo), None, halo.body),
            Force::Attractor(bulge) => (None, Some(bulge), bulge.body),
            _ => return false,
        };
        let Some(core) = self.list.iter().find(|core| Some(core.body) == body) else {
            return false;
        };
        let Some(row) = core.row(bodies) else { return false };
        let carrier =
            self.carriers.iter().position(|known| known.row == row).unwrap_or_else(|| {
                self.carriers.push(Carrier { row, inertia: core.inertia, force: V::ZERO });
                self.carriers.len() - 1
            });
        match self.pairs.last_mut() {
            Some(last) if last.carrier == carrier && last.bulge.is_none() && bulge.is_some() => {
                last.bulge = bulge.cloned();
            }
            _ => self.pairs.push(Pair { carrier, halo: halo.cloned(), bulge: bulge.cloned() }),
        }
        true
    }

    /// Sums the claimed forces and their reactions.
    pub fn evaluate(&mut self, input: &ForceInput<V>) -> Result<()> {
        let count = if self.pairs.is_empty() { 0 } else { input.positions.len() };
        resize(&mut self.accelerations, count, V::ZERO)?;
        if count == 0 {
            return Ok(());
        }
        let Self { accelerations, carriers, pairs, part_forces, .. } = self;
        let len = parallel::part_len(count);
        part_forces.clear();
        resize(part_forces, count.div_ceil(len) * pairs.len(), V::ZERO)?;
        let parts = accelerations.chunks_mut(len).zip(part_forces.chunks_mut(pairs.len()));
        parallel::for_each(parts.enumerate(), |(part, (out, forces))| {
            for (block, out) in out.chunks_mut(BLOCK).enumerate() {
                out.fill(V::ZERO);
                for (pair, force) in pairs.iter().zip(&mut *forces) {
                    let center = input.position(carriers[pair.carrier].row);
                    *force += pair.pull(center, input, part * len + block * BLOCK, out);
                }
            }
        });
        for (pair, &force) in pairs.iter().cycle().zip(&*part_forces) {
            carriers[pair.carrier].force -= force;
        }
        self.add_mutual_forces(input);
        for carrier in &self.carriers {
            self.accelerations[carrier.row] = carrier.force / carrier.inertia;
        }
        Ok(())
    }

    /// The force between two cores is the mean of each one's inertia in the field of the other.
    fn add_mutual_forces(&mut self, input: &ForceInput<V>) {
        for pair in &self.pairs {
            let center = input.position(self.carriers[pair.carrier].row);
            for other in (0..self.carriers.len()).filter(|&other| other != pair.carrier) {
                let Carrier { row, inertia, .. } = self.carriers[other];
                let half = pair.acceleration(center, input.position(row)) * (0.5 * inertia);
                self.carriers[other].force += half;
                self.carriers[pair.carrier].force -= half;
            }
        }
    }

    /// Cancels what a prepared force will add to each core, if that force is `gravity`.
    pub fn cancel_gravity(&mut self, force: &Force, prepared: &Prepared<V>, input: &ForceInput<V>) {
        let Force::Gravity(gravity) = force else { return };
        for &Carrier { row, .. } in &self.carriers {
            let (position, mut pull) = ([input.position(row)], [V::ZERO]);
            gravity.accelerate(&Block::new(input.bodies, row, &position), prepared, &mut pull);
            self.accelerations[row] -= pull[0];
        }
    }
}
