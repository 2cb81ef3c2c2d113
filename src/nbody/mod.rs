//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod audit;
mod direct;
mod direct_f32;
mod field;
mod kernel;
pub(crate) mod mesh;
mod particles;
mod plan;
mod settings;
mod tree;

pub(crate) use field::Field;
pub(crate) use kernel::Kernel;
pub(crate) use particles::{Particles, count_sources};
pub(crate) use settings::Settings;
pub use settings::Solver;
use tree::Tree;

#[cfg(test)]
mod tests;
