//! A simulation as the renderer reads it, whatever its dimension.

use super::world::World;
use crate::bodies::figure::Pose;
use crate::bodies::shape::Solid;
use crate::bodies::{BodyId, Color, Column, Ids, PackedStar, Seek};
use crate::collision::{Bounds, Edge};
use crate::forces::Force;
use crate::math::Vector;
use crate::rigid;
use crate::simulation::{Simulation, View};
use glam::{DMat2, DMat3, DVec2, DVec3};
use std::sync::Arc;

pub(super) struct SceneRef<'a> {
    pub dimensions: usize,
    pub time: f64,
    pub dt: f64,
    pub view: &'a View,
    pub bounds: Option<&'a Bounds>,
    pub world: &'a dyn World,
    pub count: usize,
    /// Of the bodies, and of the forces.
    pub revision: u64,
    pub forces_revision: u64,
    pub ids: &'a Ids,
    pub masses: &'a [f64],
    pub names: &'a Column<Option<Arc<str>>>,
    pub seeks: &'a Column<Option<Seek>>,
    pub radii: &'a Column<f64>,
    pub solids: &'a Column<Option<Arc<Solid>>>,
    pub charges: &'a Column<f64>,
    pub fixed: &'a Column<bool>,
    pub colors: &'a Column<Option<Color>>,
    pub stars: Option<&'a [PackedStar]>,
    /// The joints and the bodies of a rigid scene.
    pub rigid: Option<(&'a rigid::World, &'a rigid::Store)>,
    /// How far back toward the last step bodies are shown.
    lag: f64,
}

impl<'a> SceneRef<'a> {
    pub fn of<V: Vector>(sim: &'a Simulation<V>) -> Self {
        let bodies = &sim.bodies;
        Self {
            dimensions: V::DIM,
            time: sim.time,
            dt: sim.dt,
            view: &sim.view,
            bounds: sim.bounds.as_ref(),
            world: sim,
            count: bodies.len(),
            revision: bodies.revision,
            forces_revision: sim.forces.revision,
            ids: &bodies.ids,
            masses: &bodies.masses,
            names: &bodies.names,
            seeks: &bodies.seeks,
            radii: &bodies.radii,
            solids: &bodies.solids,
            charges: &bodies.charges,
            fixed: &bodies.fixed,
            colors: &bodies.colors,
            stars: bodies.stars.values(),
            rigid: sim.rigid(),
            lag: sim.lag(),
        }
    }

    pub fn forces(&self) -> impl Iterator<Item = &'a Force> {
        let world = self.world;
        (0..).map_while(move |index| world.force(index))
    }

    pub fn position_of(&self, id: BodyId) -> Option<DVec3> {
        Some(self.world.position(self.ids.find(id)?))
    }

    /// The least and the greatest corner of the bounds.
    pub fn corners(&self) -> Option<[DVec3; 2]> {
        self.bounds.map(|bounds| [bounds.min.to(), bounds.max.to()])
    }

    /// The length of the bounds along each axis that wraps both ways, and 0 along the others.
    pub fn periods(&self) -> DVec3 {
        let Some((bounds, [min, max])) = self.bounds.zip(self.corners()) else {
            return DVec3::ZERO;
        };
        let wraps = |axis| {
            axis < self.dimensions && (0..2).all(|side| bounds.edge.side(axis, side) == Edge::Wrap)
        };
        DVec3::from_fn(|axis| if wraps(axis) { max[axis] - min[axis] } else { 0.0 })
    }

    /// The least and the greatest corner of the box around a body, from its position.
    pub fn extent(&self, row: usize) -> [DVec3; 2] {
        let [min, max] = self.own_extent(row);
        if self.orientation(row) == 0.0 || self.solids.get(row).is_none() {
            return [min, max];
        }
        let turn = DMat3::from_mat2(DMat2::from_cols(self.axis(row), self.axis(row).perp()));
        let (middle, half) = (turn * min.midpoint(max), turn.abs() * (max - min) * 0.5);
        [middle - half, middle + half]
    }

    pub fn orientation(&self, row: usize) -> f64 {
        self.rigid.map_or(0.0, |(_, store)| store.orientation_between(row, self.lag))
    }

    /// The direction of a body's own x axis.
    pub fn axis(&self, row: usize) -> DVec2 {
        Pose::new(DVec2::ZERO, self.orientation(row)).rotation
    }

    /// The least and the greatest corner of the box around a body, in its own frame.
    pub fn own_extent(&self, row: usize) -> [DVec3; 2] {
        let radius = DVec3::splat(*self.radii.get(row));
        self.solids.get(row).as_deref().map_or([-radius, radius], |solid| solid.extent().into())
    }
}
