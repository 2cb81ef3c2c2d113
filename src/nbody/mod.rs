//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod audit;
mod cloud;
mod direct;
mod field;
mod kernel;
pub(crate) mod mesh;
mod plan;
mod rough;
mod settings;
mod tree;

pub(crate) use cloud::{Cloud, count_sources};
pub(crate) use field::Field;
pub(crate) use kernel::Kernel;
pub(crate) use settings::Settings;
pub use settings::Solver;
use tree::Tree;

#[cfg(test)]
mod tests;
