//! The inverse-square sum over all bodies, by three solvers, and the choice among them.

mod cloud;

pub(crate) use cloud::{Cloud, Kernel};
