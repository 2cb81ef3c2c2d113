//! From a scene, or its text, to a simulation.

use super::format::check_version;
use super::json::{Object, Raw};
use super::{Population, Scene, ids, text};
use crate::bodies::{Body, check_count};
use crate::error::{Error, ErrorCode, Result, push};
use crate::forces::Force;
use crate::galaxy::{Galaxies, GalaxyContext};
use crate::math::{Random, Vector};
use crate::rigid::World;
use crate::simulation::{AnySimulation, Simulation, Simulation2, Simulation3, gravity_constant};

/// A scene's bodies: either in it, or still in its text, to be read one at a time.
#[derive(Clone, Copy)]
enum BodyList<'a> {
    Read(&'a [Body]),
    Text(Raw<'a>),
}

impl BodyList<'_> {
    /// Refuses a list that has too many bodies, with so many `more`.
    fn check_count(self, more: u64) -> Result<()> {
        let check = |len: usize| check_count(more + len as u64);
        match self {
            Self::Read(bodies) => check(bodies.len()),
            // Counting takes a pass over the text, which a short one is spared.
            Self::Text(array) if array.most_items().is_some_and(|most| check(most).is_ok()) => {
                Ok(())
            }
            Self::Text(array) => array.len().and_then(check),
        }
        .map_err(|error| error.at("bodies"))
    }

    fn for_each(self, take: &mut dyn FnMut(&Body) -> Result<()>) -> Result<()> {
        let placed =
            |index, result: Result<()>| result.map_err(|error| error.at_item("bodies", index));
        match self {
            Self::Read(bodies) => {
                (0..).zip(bodies).try_for_each(|(index, body)| placed(index, take(body)))
            }
            Self::Text(array) => {
                let mut count = 0;
                array.for_each(&mut |item| {
                    count += 1;
                    placed(count - 1, item.read().and_then(|body| take(&body)))
                })
            }
        }
    }
}

/// Reads all of a scene's text but its bodies.
fn read_settings(text: &str) -> Result<(Scene, BodyList<'_>)> {
    let mut object = Object::parse(text, "a scene")?;
    // A newer scene may have keys that we do not know, and its version explains them best.
    if let Some(version) = object.get("version") {
        check_version(version.read().map_err(|error| error.at("version"))?)?;
    }
    let bodies = object.remove("bodies").map_or(BodyList::Read(&[]), BodyList::Text);
    if object.get("bodies").is_some() {
        return Err(serde::de::Error::duplicate_field("bodies"));
    }
    let rules = ["bounds", "collisions"].map(|key| object.get(key));
    Ok((object.read::<Scene>()?.with_rigid_defaults(rules), bodies))
}

/// A scene that names a body which it does not have is simply a bad scene.
pub(super) fn as_a_bad_scene(error: Error) -> Error {
    match error.code() {
        ErrorCode::UnknownBody => error.with_code(ErrorCode::InvalidInput),
        _ => error,
    }
}

impl Scene {
    /// Reads a scene's keys and types. Its values are checked when a simulation is made of it.
    pub fn from_json(text: &str) -> Result<Self> {
        let (mut scene, bodies) = read_settings(text)?;
        bodies.check_count(0)?;
        bodies.for_each(&mut |body| push(&mut scene.bodies, body.clone()))?;
        Ok(scene)
    }

    fn check_load(&self, bodies: BodyList, dimensions: usize) -> Result<()> {
        self.check_settings()?;
        if self.dimensions as usize != dimensions {
            let problem = format!(
                "must be {dimensions} for this type of simulation; AnySimulation takes either"
            );
            return Err(Error::invalid(problem).at("dimensions"));
        }
        bodies.check_count(self.populations.iter().map(Population::count).sum())
    }
}

impl<V: Vector> Simulation<V> {
    /// Starts a simulation of a scene, whose `dimensions` must be those of `V`.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::with_bodies(scene, BodyList::Read(&scene.bodies))
    }

    /// Starts a simulation of a scene in JSON.
    ///
    /// ```
    /// let error = starwheel::Simulation2::from_json(r#"{ "bodies": [{ "mas": 2 }] }"#).unwrap_err();
    /// assert_eq!(error.to_string(), r#"bodies[0]: unknown key "mas"; did you mean "mass"?"#);
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        let (scene, bodies) = read_settings(text)?;
        Self::with_bodies(&scene, bodies)
    }

    fn with_bodies(scene: &Scene, bodies: BodyList) -> Result<Self> {
        scene.check_load(bodies, V::DIM)?;
        let mut sim = Self::with_settings(scene)?;
        let constant = gravity_constant(&scene.forces);
        bodies.for_each(&mut |body| {
            let body = sim.checked(body, &|| constant).map_err(as_a_bad_scene)?;
            sim.bodies.push(&body).map(drop)
        })?;
        sim.bodies.ids.skip_to(scene.next_body_id);
        sim.populate(scene)?;
        for (row, ids) in sim.bodies.ignored.values().unwrap_or_default().iter().enumerate() {
            let checked = sim.bodies.check_ignored(ids.as_deref().unwrap_or_default());
            checked.map_err(|error| as_a_bad_scene(error).at_item("bodies", row))?;
        }
        if let Some((world, store)) = sim.rigid_mut() {
            scene.add_joints_to(world, store)?;
        }
        Ok(sim)
    }

    /// A simulation with no bodies or forces yet, of a scene that has passed its check.
    pub(super) fn with_settings(scene: &Scene) -> Result<Self> {
        let mut sim = Self::default();
        (sim.dt, sim.time, sim.seed, sim.integrator) =
            (scene.dt, scene.time, scene.seed, scene.integrator);
        sim.bounds.clone_from(&scene.bounds);
        sim.collisions.clone_from(&scene.collisions);
        let world = |rigid| World::new(rigid, scene.bounds.as_ref(), scene.collisions.as_ref());
        (sim.rigid, sim.bodies.are_rigid) =
            (scene.rigid.map(world).map(Box::new), scene.rigid.is_some());
        sim.view.clone_from(&scene.view);
        sim.galaxies = Galaxies::new(&scene.galaxies, &mut sim.forces)?;
        Ok(sim)
    }

    /// Adds the scene's forces and populations, once its own bodies are in.
    ///
    /// A force may name a scattered body, but a galaxy reads the scene's gravity and appends
    /// forces of its own. So the forces go in just before the first galaxy, or else last.
    fn populate(&mut self, scene: &Scene) -> Result<()> {
        let is_galaxy = |population: &&Population| matches!(population, Population::Galaxy(_));
        let alone = scene.populations.iter().filter(is_galaxy).count() + scene.galaxies.len() == 1;
        let mut has_forces = false;
        for (index, population) in scene.populations.iter().enumerate() {
            let mut random = Random::new(scene.seed, index as u64);
            if is_galaxy(&population) && !std::mem::replace(&mut has_forces, true) {
                self.add_scene_forces(scene)?;
            }
            let first = self.bodies.len();
            let created = match population {
                Population::Scatter(scatter) => scatter.create(&mut self.bodies, &mut random),
                Population::Plummer(plummer) => plummer.create(
                    &mut self.bodies,
                    gravity_constant(&scene.forces).unwrap_or(1.0),
                    &mut random,
                ),
                Population::Galaxy(galaxy) => {
                    let context = GalaxyContext { random, time: scene.time, alone };
                    galaxy.create(&mut self.bodies, &mut self.forces, &mut self.galaxies, context)
                }
            };
            created.map_err(|error| error.at_item("populations", index))?;
            self.bodies.review_stillness(first..self.bodies.len());
        }
        if !has_forces {
            self.add_scene_forces(scene)?;
        }
        // A scene that was saved part way through a run must open wherever its bodies are.
        if scene.time != 0.0 {
            return Ok(());
        }
        let mut forces = scene.forces.iter().enumerate();
        forces.try_for_each(|(index, force)| {
            force.check_solver(&self.bodies).map_err(|error| error.at_item("forces", index))
        })
    }

    pub(super) fn add_scene_forces(&mut self, scene: &Scene) -> Result<()> {
        for (id, index) in ids::in_order(&mut scene.forces.iter().map(Force::id)) {
            let mut force = scene.forces[index].clone();
            force.set_id(Some(id));
            self.forces
                .add(force, &self.bodies)
                .map_err(|error| as_a_bad_scene(error).at_item("forces", index))?;
        }
        self.forces.skip_to(scene.next_force_id);
        Ok(())
    }
}

impl AnySimulation {
    /// Starts a simulation of a scene in either number of dimensions.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::with_bodies(scene, BodyList::Read(&scene.bodies))
    }

    /// Starts a simulation of a scene in JSON.
    pub fn from_json(text: &str) -> Result<Self> {
        let (scene, bodies) = read_settings(text)?;
        Self::with_bodies(&scene, bodies)
    }

    /// Starts a simulation of a scene file: JSON in UTF-8 or UTF-16.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_json(&text::decode(bytes)?)
    }

    fn with_bodies(scene: &Scene, bodies: BodyList) -> Result<Self> {
        match scene.dimensions {
            3 => Simulation3::with_bodies(scene, bodies).map(Self::from),
            _ => Simulation2::with_bodies(scene, bodies).map(Self::from),
        }
    }
}
