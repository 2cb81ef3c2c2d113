//! What gravity and electricity share: the same keys, and the same sum with other strengths.

use super::law::{ForceInput, Prepared};
use crate::error::Result;
use crate::math::{Vector, check};
use crate::nbody::{Field, Particles, Settings, Solver};

/// The most pairs that `"auto"` sums exactly to give the adaptive integrator a smooth force.
const MAX_SMOOTH_PAIRS: u64 = 1 << 23;

/// Declares the description of a force between all pairs.
macro_rules! pair_force {
    ($(#[$meta:meta])* $name:ident, $constant:literal) => {
        $crate::describe::description! {
            $(#[$meta])*
            #[serde(default)]
            pub struct $name {
                /// The force's id. Only a scene may choose it.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub id: Option<$crate::forces::ForceId>,
                /// Any text. A slider or an arrow knows the force by it.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub name: Option<String>,
                #[doc = $constant]
                pub constant: f64,
                /// A length whose square is added to every squared distance.
                pub softening: f64,
                /// Softened distances below this count as this.
                pub min_distance: f64,
                /// How the sum is done.
                pub solver: $crate::nbody::Solver,
                /// The median relative error allowed; the 99th percentile may be ten times it.
                pub tolerance: f64,
            }
        }

        impl Default for $name {
            fn default() -> Self {
                let solver = $crate::nbody::Solver::Auto;
                Self { id: None, name: None, constant: 1.0, softening: 0.0, min_distance: 0.0, solver, tolerance: 0.005 }
            }
        }

        impl $name {
            /// The force with a constant of 1 and no softening, on the automatic solver.
            pub fn new() -> Self {
                Self::default()
            }

            fn settings(&self) -> $crate::nbody::Settings {
                let kernel = $crate::nbody::Kernel::new(self.softening, self.min_distance);
                $crate::nbody::Settings { kernel, solver: self.solver, tolerance: self.tolerance }
            }

            fn check_keys(&self, dimensions: usize) -> $crate::error::Result<()> {
                let numbers = [self.constant, self.softening, self.min_distance, self.tolerance];
                $crate::forces::pair::check_numbers(numbers)?;
                self.settings().check(dimensions)
            }
        }
    };
}

pub(super) use pair_force;

pub(super) fn check_numbers(
    [constant, softening, min_distance, tolerance]: [f64; 4],
) -> Result<()> {
    check::finite("constant", constant)?;
    check::not_negative("softening", softening)?;
    check::not_negative("minDistance", min_distance)?;
    check::that(
        "tolerance",
        tolerance,
        tolerance > 0.0 && tolerance <= 1.0,
        "more than 0 and at most 1",
    )
}

pub(super) fn particles<'a, V: Vector>(
    input: &ForceInput<'a, V>,
    strengths: &'a [f64],
) -> Particles<'a> {
    Particles::new(input.positions, input.velocities, input.drift_time, strengths)
}

pub(super) fn field<V: Vector>(prepared: &mut Prepared<V>) -> &mut Field {
    prepared.field.get_or_insert_default()
}

/// Sums the field of `strengths`, ready for each block to take its part.
pub(super) fn solve<V: Vector>(
    input: &ForceInput<V>,
    strengths: &[f64],
    mut settings: Settings,
    prepared: &mut Prepared<V>,
) -> Result<()> {
    let is_uniform = is_uniform(strengths, input.bodies.revision, &mut prepared.uniformity);
    let particles = Particles { is_uniform, ..particles(input, strengths) };
    if input.smooth
        && settings.solver == Solver::Auto
        && particles.sources() as u64 * particles.len() as u64 / 2 <= MAX_SMOOTH_PAIRS
    {
        settings.solver = Solver::Direct;
    }
    field(prepared).solve(&particles, &settings)
}

/// Whether all `strengths` are the same. It looks again only at a new revision of the bodies.
fn is_uniform(strengths: &[f64], revision: u64, known: &mut Option<(bool, u64)>) -> bool {
    known.take_if(|(_, when)| *when != revision);
    known.get_or_insert_with(|| (strengths.iter().all(|&other| other == strengths[0]), revision)).0
}
