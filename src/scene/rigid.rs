//! The keys of a scene that concern the rigid model.

use super::Scene;
use super::json::Raw;
use super::load::as_a_bad_scene;
use crate::bodies::needs_rigid;
use crate::error::Result;
use crate::integrate::Integrator;
use crate::rigid::{Joint, Rigid, Store, World};

impl Scene {
    /// Appends a joint.
    #[must_use]
    pub fn joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Refuses joints without `rigid`, and `rigid` with what it cannot serve.
    pub(super) fn check_rigid(&self) -> Result<()> {
        match self.rigid {
            None if self.joints.is_empty() => Ok(()),
            None => Err(needs_rigid("joints[0]")),
            Some(_) if self.dimensions != 2 => Err(Rigid::refuse("dimensions", "3")),
            Some(_) if self.integrator == Integrator::Adaptive => {
                Err(Rigid::refuse("integrator", "\"adaptive\""))
            }
            Some(rigid) => rigid.check(self.bounds.as_ref(), self.collisions.as_ref()),
        }
    }

    /// In a rigid scene, gives the keys that its `text` left out that model's defaults.
    pub(super) fn with_rigid_defaults(mut self, text: [Option<Raw>; 2]) -> Self {
        let bounds =
            self.bounds.as_mut().map(|walls| (&mut walls.restitution, &mut walls.friction));
        let pairs =
            self.collisions.as_mut().map(|rules| (&mut rules.restitution, &mut rules.friction));
        for (values, text) in [bounds, pairs].into_iter().zip(text).filter(|_| self.rigid.is_some())
        {
            let given = text.and_then(|text| text.object().ok());
            let Some(((restitution, friction), given)) = values.zip(given) else { continue };
            if !given.sets("restitution") {
                *restitution = Rigid::RESTITUTION;
            }
            if !given.sets("friction") {
                *friction = Rigid::FRICTION;
            }
        }
        self
    }

    /// Adds the joints in order of id, once the bodies are in.
    pub(super) fn add_joints_to(&self, world: &mut World, store: &mut Store) -> Result<()> {
        let (mut next, mut order) = (0, Vec::new());
        for (index, joint) in self.joints.iter().enumerate() {
            let id = joint.id.unwrap_or(next);
            next = next.max(id.saturating_add(1));
            order.push(u64::from(id) << 32 | index as u64);
        }
        order.sort_unstable();
        for (id, index) in order.into_iter().map(|both| ((both >> 32) as u32, both as u32 as usize))
        {
            let added = world.joints.add(&self.joints[index].clone().id(id), store);
            added.map_err(|error| as_a_bad_scene(error).at_item("joints", index))?;
        }
        world.joints.skip_to(self.next_joint_id);
        Ok(())
    }

    /// Takes the settings and the joints of a running world.
    pub(super) fn describe_rigid(&mut self, world: &World, store: &Store) {
        self.rigid = Some(world.settings);
        self.joints = world.joints.living(store).map(|joint| joint.describe()).collect();
        // The next id is worth stating only if it does not follow from the ids in use.
        let implied = self.joints.last().and_then(|joint| joint.id).map_or(0, |id| id + 1);
        self.next_joint_id = Some(world.joints.next_id()).filter(|&id| id != implied).unwrap_or(0);
    }
}
