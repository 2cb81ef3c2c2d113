//! Walls, and contacts between bodies.

use crate::bodies::{Bodies, BodyId, EventQueue};
use crate::bytes::{Reader, Writer};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::{Coords, Vector, check};
use std::marker::PhantomData;

description! {
    /// A box around the scene.
    pub struct Bounds {
        /// The corner with the least coordinates.
        pub min: Coords,
        /// The opposite corner.
        pub max: Coords,
    }
}

impl Bounds {
    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.min.check("min", dimensions)?;
        self.max.check("max", dimensions)
    }
}

description! {
    /// What bodies do when they meet.
    pub struct Collisions {
        /// The share of closing speed kept in a bounce.
        pub restitution: f64,
    }
}

impl Collisions {
    pub(crate) fn check(&self, _dimensions: usize) -> Result<()> {
        check::fraction("restitution", self.restitution)
    }
}

/// The state at the start of a step whose free flight has just been worked out.
pub(crate) struct Flight<'a, V> {
    pub positions: &'a [V],
    pub velocities: &'a [V],
    pub time: f64,
    pub dt: f64,
    /// Whether each body took its whole kick first, and then moved in a straight line.
    pub straight: bool,
}

/// The scene's rules for walls and contacts.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub bounds: Option<&'a Bounds>,
    pub collisions: Option<&'a Collisions>,
}

/// What contacts remember from one step to the next.
#[derive(Default)]
pub(crate) struct Contacts<V: Vector>(PhantomData<V>);

impl<V: Vector> Contacts<V> {
    pub fn resolve(
        &mut self,
        _bodies: &mut Bodies<V>,
        _flight: &Flight<V>,
        _rules: Rules,
        _events: &mut EventQueue<V>,
        _removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        Err(Error::unsupported(": bounds and collisions are not available yet"))
    }

    pub fn save(&self, _writer: &mut Writer) -> Result<()> {
        Ok(())
    }

    pub fn load(_reader: &mut Reader) -> Result<Self> {
        Ok(Self::default())
    }
}
