//! Cores: massless bodies that carry a galaxy's halo and bulge, and take their reaction.
//!
//! A core stands for the matter of those forces, and has its inertia. It feels other bodies through
//! that reaction alone, and not through `gravity`, which they would not feel in return. So the
//! momentum of the bodies and the cores together is conserved.

use super::central::accelerate;
use super::law::{BLOCK, Block, ForceInput, Law, Prepared};
use super::{Attractor, Force, Halo};
use crate::bodies::{Bodies, BodyId};
use crate::describe::description;
use crate::error::{Result, resize};
use crate::math::Vector;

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
    fn accelerate<V: Vector>(&self, center: V, positions: &[V], out: &mut [V]) {
        let halo = self.halo.clone().unwrap_or(Halo::new(0.0, 1.0));
        let bulge = self.bulge.clone().unwrap_or(Attractor::new(0.0).softening(1.0));
        out.fill(V::ZERO);
        accelerate((&halo, &bulge), center, positions, [positions; 2], out);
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
        let (mut positions, mut pulls) = ([V::ZERO; BLOCK], [V::ZERO; BLOCK]);
        for (block, out) in self.accelerations.chunks_mut(BLOCK).enumerate() {
            let rows = block * BLOCK..block * BLOCK + out.len();
            let states = input.positions[rows.clone()].iter().zip(&input.velocities[rows.clone()]);
            for (position, (&x, &v)) in positions.iter_mut().zip(states) {
                *position = x + v * input.drift_time;
            }
            out.fill(V::ZERO);
            for pair in &self.pairs {
                let (carrier, pulls) = (&mut self.carriers[pair.carrier], &mut pulls[..out.len()]);
                pair.accelerate(input.position(carrier.row), &positions[..out.len()], pulls);
                let mut total = V::ZERO;
                for ((out, &pull), &mass) in
                    out.iter_mut().zip(&*pulls).zip(&input.bodies.masses[rows.clone()])
                {
                    *out += pull;
                    total += pull * mass;
                }
                carrier.force -= total;
            }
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
                let (Carrier { row, inertia, .. }, mut pull) = (&self.carriers[other], [V::ZERO]);
                pair.accelerate(center, &[input.position(*row)], &mut pull);
                let half = pull[0] * (0.5 * inertia);
                self.carriers[other].force += half;
                self.carriers[pair.carrier].force -= half;
            }
        }
    }

    /// Cancels what a prepared force will add to each core, if that force is `gravity`.
    pub fn cancel_gravity(&mut self, force: &Force, prepared: &Prepared<V>, input: &ForceInput<V>) {
        let Force::Gravity(gravity) = force else { return };
        for &Carrier { row, .. } in &self.carriers {
            let block =
                Block { bodies: input.bodies, first: row, positions: &[input.position(row)] };
            let mut pull = [V::ZERO];
            gravity.accelerate(&block, prepared, &mut pull);
            self.accelerations[row] -= pull[0];
        }
    }
}
