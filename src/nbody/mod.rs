//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod cloud;
mod tree;

pub(crate) use cloud::{Cloud, Kernel};
