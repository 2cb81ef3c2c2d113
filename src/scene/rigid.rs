//! The keys of a scene that concern the rigid model.

use super::json::Raw;
use super::load::as_a_bad_scene;
use super::{Scene, ids};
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
        for (id, index) in ids::in_order(&mut self.joints.iter().map(|joint| joint.id)) {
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
        let greatest = self.joints.last().and_then(|joint| joint.id);
        self.next_joint_id = ids::unless_implied(world.joints.next_id(), greatest);
    }
}
