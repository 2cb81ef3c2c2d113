//! Changing some keys of a body, a joint or a force, from JSON.

use super::json::{self, Object};
use crate::bodies::{Body, BodyId, JointId};
use crate::error::{Error, Result};
use crate::forces::{Force, ForceId};
use crate::math::Vector;
use crate::rigid::Joint;
use crate::simulation::{Simulation, View};

/// Lays `patch` over the JSON of a description. Of each two `rivals`, which exclude each other,
/// setting one clears the other.
fn overlay<'a>(base: &'a str, patch: Object<'a>, rivals: &[[&str; 2]]) -> Result<Object<'a>> {
    let mut object = Object::parse(base, "")?;
    for key in rivals.iter().filter(|keys| keys.iter().any(|key| patch.sets(key))).flatten() {
        object.remove(key);
    }
    object.overlay(patch);
    Ok(object)
}

impl Body {
    /// Reads a body from JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        Object::parse(text, "a body")?.read()
    }

    fn patched(&self, patch: &str) -> Result<Self> {
        let (base, patch) = (json::to_text(self)?, Object::parse(patch, "a patch")?);
        // An orbit takes the place of the present state.
        let replaced = ["position", "velocity"]
            .map(|key| Some(key).filter(|key| patch.sets("orbit") && patch.get(key).is_none()));
        let mut object = overlay(&base, patch, &[["radius", "shape"], ["mass", "density"]])?;
        for key in replaced.into_iter().flatten() {
            object.remove(key);
        }
        object.read()
    }
}

impl Joint {
    /// Reads a joint from JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        Object::parse(text, "a joint")?.read()
    }

    fn patched(&self, patch: &str) -> Result<Self> {
        let patch = Object::parse(patch, "a patch")?;
        let joint: Self = overlay(&json::to_text(self)?, patch, &[])?.read()?;
        // The anchors are in the frames of the present bodies.
        let changes =
            [("type", joint.kind != self.kind), ("a", joint.a != self.a), ("b", joint.b != self.b)];
        match changes.into_iter().find(|(_, has_changed)| *has_changed) {
            Some((key, _)) => {
                Err(Error::invalid("cannot be changed; remove the joint and add another").at(key))
            }
            None => Ok(joint),
        }
    }
}

impl View {
    /// Reads a view from JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        Object::parse(text, "a view")?.read()
    }
}

impl Force {
    /// Reads a force from JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        Object::parse(text, "a force")?.read()
    }

    fn patched(&self, patch: &str) -> Result<Self> {
        let base = json::to_text(self)?;
        let object = overlay(&base, Object::parse(patch, "a patch")?, &[["position", "body"]])?;
        let kind = |object: &Object| object.get("type").and_then(|kind| kind.read::<String>().ok());
        if kind(&object) != kind(&Object::parse(&base, "")?) {
            return Err(
                Error::invalid("cannot be changed; remove the force and add another").at("type")
            );
        }
        object.read()
    }
}

impl<V: Vector> Simulation<V> {
    /// Changes the keys of a body that a JSON object names. `null` clears an optional key.
    ///
    /// ```
    /// use starwheel::{Body, Simulation2};
    ///
    /// let mut sim = Simulation2::default();
    /// let id = sim.add_body(&Body::new().mass(3.0))?;
    /// sim.patch_body(id, r#"{ "radius": 2 }"#)?;
    /// assert_eq!((sim.body(id)?.mass, sim.body(id)?.radius), (3.0, 2.0));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn patch_body(&mut self, id: BodyId, patch: &str) -> Result<()> {
        self.set_body(id, &self.body(id)?.patched(patch)?)
    }

    /// Changes the keys of a joint that a JSON object names. `null` clears an optional key.
    pub fn patch_joint(&mut self, id: JointId, patch: &str) -> Result<()> {
        self.set_joint(id, &self.joint(id)?.patched(patch)?)
    }

    /// Changes the keys of a force that a JSON object names. `null` clears an optional key.
    pub fn patch_force(&mut self, id: ForceId, patch: &str) -> Result<()> {
        self.set_force(id, self.force(id)?.patched(patch)?)
    }
}
