//! From a simulation back to a scene, or its text.

use super::ids::unless_implied;
use super::{Scene, json};
use crate::bytes::Writer;
use crate::error::{Result, reserve};
use crate::forces::Force;
use crate::math::Vector;
use crate::simulation::Simulation;

impl Scene {
    /// The scene as JSON. Every number in it reads back exactly.
    pub fn to_json(&self) -> Result<String> {
        json::to_text(self)
    }
}

impl<V: Vector> Simulation<V> {
    /// The present state as a scene, with its time and ids.
    pub fn to_scene(&self) -> Result<Scene> {
        let mut scene = self.scene_without_bodies();
        reserve(&mut scene.bodies, self.count())?;
        scene.bodies.extend((0..self.count()).map(|row| self.bodies.describe(row)));
        Ok(scene)
    }

    /// [`Self::to_scene`] as JSON, without holding every body's description at once.
    pub fn to_json(&self) -> Result<String> {
        let mut out = Writer::default();
        json::write(&self.scene_without_bodies(), &mut out)?;
        // `bodies` is the last key, so reopen its empty array.
        out.bytes.truncate(out.bytes.len() - "]}".len());
        for row in 0..self.count() {
            out.raw(if row == 0 { b"" } else { b"," })?;
            json::write(&self.bodies.describe(row), &mut out)?;
        }
        out.raw(b"]}")?;
        Ok(json::into_text(out))
    }

    pub(crate) fn scene_without_bodies(&self) -> Scene {
        let mut scene = Scene {
            dimensions: V::DIM as u32,
            dt: self.dt,
            integrator: self.integrator,
            seed: self.seed,
            time: self.time,
            forces: self.forces().cloned().collect(),
            bounds: self.bounds.clone(),
            collisions: self.collisions.clone(),
            galaxies: self.galaxies.describe(),
            next_body_id: unless_implied(self.bodies.ids.next(), self.ids().iter().copied().max()),
            next_force_id: unless_implied(
                self.forces.next_id(),
                self.forces().last().and_then(Force::id),
            ),
            view: self.view.clone(),
            ..Scene::default()
        };
        self.rigid().inspect(|(world, store)| scene.describe_rigid(world, store));
        scene
    }
}
