//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod cloud;
mod field;
mod tree;

pub(crate) use cloud::{Cloud, Kernel};
pub use field::Solver;
pub(crate) use field::{Field, Settings};
