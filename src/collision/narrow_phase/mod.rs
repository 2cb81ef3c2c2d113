//! The narrow phase: the contacts of a pair at the start of a step, and its time of impact.

mod body_pair;
mod contacts;
mod time_of_impact;

pub(super) use body_pair::{BodyPair, ContactPoint};
pub(super) use contacts::{Contact, NarrowPhase};
pub(super) use time_of_impact::time_of_impact;
