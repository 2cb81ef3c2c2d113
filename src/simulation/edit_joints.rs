//! Adding, reading, changing and removing the joints of a rigid scene.

use super::Simulation;
use super::edit_bodies::check_id;
use crate::bodies::{JointId, needs_rigid};
use crate::error::{Error, ErrorCode, Result};
use crate::math::Vector;
use crate::rigid::Joint;

fn no_joints(id: JointId) -> Error {
    Error::new(ErrorCode::UnknownJoint, format!(": no joint has id {id}; the scene is not rigid"))
}

impl<V: Vector> Simulation<V> {
    /// Every joint, in order of id, as [`Self::joint`] gives it.
    pub fn joints(&self) -> impl Iterator<Item = Joint> {
        let rigid = self.rigid().into_iter();
        rigid.flat_map(|(world, store)| world.joints.living(store).map(|joint| joint.read(store)))
    }

    /// A joint in its bodies' own frames, with its present angle or travel, force and torque.
    pub fn joint(&self, id: JointId) -> Result<Joint> {
        let (world, store) = self.rigid().ok_or_else(|| no_joints(id))?;
        Ok(world.joints.get(id, store)?.read(store))
    }

    /// Adds a joint at the bodies' present poses, and returns its id.
    pub fn add_joint(&mut self, joint: &Joint) -> Result<JointId> {
        let (world, store) = self.rigid_mut().ok_or_else(|| needs_rigid("a joint"))?;
        check_id(joint.id, None)?;
        world.joints.add(joint, store)
    }

    /// Replaces everything about a joint but its id.
    ///
    /// ```
    /// use starwheel::{Body, Joint, Rigid, Scene, Simulation2, dvec2};
    ///
    /// let mut sim = Simulation2::new(&Scene::new().rigid(Rigid::new()).body(Body::new()))?;
    /// let hand = sim.add_joint(&Joint::mouse(0, [0.0, 0.0]))?;
    /// sim.set_joint(hand, &sim.joint(hand)?.target([3.0, 1.0]))?;
    /// sim.step_by(80)?;
    /// assert!(sim.position(0)?.abs_diff_eq(dvec2(3.0, 1.0), 1e-3));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn set_joint(&mut self, id: JointId, joint: &Joint) -> Result<()> {
        let (world, store) = self.rigid_mut().ok_or_else(|| no_joints(id))?;
        check_id(joint.id, Some(id))?;
        world.joints.replace(id, joint, store)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        let (world, store) = self.rigid_mut().ok_or_else(|| no_joints(id))?;
        world.joints.remove(id, store)
    }
}
