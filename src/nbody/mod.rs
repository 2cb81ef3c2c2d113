//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod audit;
mod cloud;
mod direct;
mod field;
pub(crate) mod lanes;
mod mesh;
mod plan;
mod settings;
mod tree;

pub(crate) use cloud::{Cloud, Kernel};
pub(crate) use field::Field;
pub(crate) use settings::Settings;
pub use settings::Solver;
use tree::Tree;

#[cfg(test)]
mod tests;
