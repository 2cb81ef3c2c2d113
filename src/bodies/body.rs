//! The description of one body.

use super::shape::check_outline;
use super::{BodyId, Character, Color, Orbit, Shape, Star, Support};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::math::{Coords, check};

description! {
    /// One body, in the user's own units. Every key is optional.
    ///
    /// ```
    /// use starwheel::{Body, dvec2};
    ///
    /// let ball = Body::new().position(dvec2(1.0, 8.0)).radius(0.2).restitution(0.5);
    /// assert_eq!(ball.mass, 1.0);
    /// ```
    #[serde(default)]
    pub struct Body {
        /// The body's id. Only a scene may choose it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<BodyId>,
        /// Any text.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Where its centre is.
        #[serde(skip_serializing_if = "Coords::is_unset")]
        pub position: Coords,
        /// Length per unit of time.
        #[serde(skip_serializing_if = "Coords::is_unset")]
        pub velocity: Coords,
        /// An orbit to start on, in the place of a position and a velocity.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub orbit: Option<Orbit>,
        /// Mass 0 is a tracer: it falls and bounces, but pulls and pushes nothing.
        pub mass: f64,
        /// The radius of its circle or sphere.
        #[serde(skip_serializing_if = "is_default")]
        pub radius: f64,
        /// An outline to have instead of a radius.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub shape: Option<Shape>,
        /// Electric charge. It needs a mass.
        #[serde(skip_serializing_if = "is_default")]
        pub charge: f64,
        /// Whether it ignores forces and contacts. It still travels at its own velocity. Move a
        /// lift by `velocity` or `seek`: one moved by setting its position drops its rider.
        #[serde(skip_serializing_if = "is_default")]
        pub fixed: bool,
        /// A force that lasts until it is changed. It needs a mass.
        #[serde(skip_serializing_if = "Coords::is_zero")]
        pub thrust: Coords,
        /// A place to go straight to, stopped by contacts but moved by no force.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub seek: Option<Seek>,
        /// The share of closing speed kept in a bounce, from 0 to 1. Without it, the scene's.
        /// By default the greater of the two sides' values counts, so a body with 0 still bounces
        /// unless the other side has 0 too. `collisions.restitutionCombine` changes that rule.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub restitution: Option<f64>,
        /// The coefficient of friction in contacts. Without it, the scene's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub friction: Option<f64>,
        /// Multiplies the scene's `drag` forces for this body.
        #[serde(skip_serializing_if = "is_one")]
        pub drag: f64,
        /// Multiplies the scene's `damping` forces for this body.
        #[serde(skip_serializing_if = "is_one")]
        pub damping: f64,
        /// Multiplies the scene's `uniform` and `planet` forces for this body. At 0 it floats, and
        /// below 0 it rises.
        #[serde(skip_serializing_if = "is_one")]
        pub gravity_scale: f64,
        /// Whether it reports contacts and never pushes. No body holds it up, so a coin that is to
        /// stay in place must also be `fixed`. A fixed sensor reports other fixed bodies only in a
        /// rigid scene, and only those that move.
        #[serde(skip_serializing_if = "is_default")]
        pub sensor: bool,
        /// The layers that it is on, as 32 bits.
        #[serde(skip_serializing_if = "is_first_layer")]
        pub layer: u32,
        /// The layers that it meets, as 32 bits. Both bodies must agree.
        #[serde(skip_serializing_if = "is_every_layer")]
        pub collides_with: u32,
        /// The colour that it is drawn in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub color: Option<Color>,
        /// Whether a reader may pick it up, in a figure that allows dragging.
        #[serde(skip_serializing_if = "Clone::clone")]
        pub draggable: bool,
        /// Set on the stars of a galaxy.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub star: Option<Star>,
        /// In a rigid scene: how far it is turned, in radians counter-clockwise.
        #[serde(skip_serializing_if = "is_default")]
        pub orientation: f64,
        /// In a rigid scene: radians counter-clockwise per unit of time.
        #[serde(skip_serializing_if = "is_default")]
        pub angular_velocity: f64,
        /// In a rigid scene: mass per unit of area, instead of `mass`, which it sets.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub density: Option<f64>,
        /// In a rigid scene: the moment of inertia about its centre of mass. Without it, its shape's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub inertia: Option<f64>,
        /// In a rigid scene: whether it never turns.
        #[serde(skip_serializing_if = "is_default")]
        pub fixed_rotation: bool,
        /// In a rigid scene: a torque that lasts until it is changed. It needs a mass.
        #[serde(skip_serializing_if = "is_default")]
        pub torque: f64,
        /// In a rigid scene: the rate at which its spin decays, per unit of time.
        #[serde(skip_serializing_if = "is_default")]
        pub angular_damping: f64,
        /// In a rigid scene: the torque against rolling, over the normal force times the radius.
        #[serde(skip_serializing_if = "is_default")]
        pub rolling_resistance: f64,
        /// In a rigid scene: the speed at which its surface runs clockwise, as a belt does.
        #[serde(skip_serializing_if = "is_default")]
        pub surface_speed: f64,
        /// In a rigid scene: the outward direction of its only solid side, in its own frame.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub one_way: Option<Coords>,
        /// In a rigid scene: the ids of bodies that it passes through.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub ignore: Vec<BodyId>,
        /// In a rigid scene: makes it a player, which stays upright, walks and keeps to the ground.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub character: Option<Character>,
        /// A character's speed along the ground and relative to it. Above 0 is toward its own +x.
        #[serde(skip_serializing_if = "is_default")]
        pub walk: f64,
        /// Read only: what a character stood on after the last step.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ground: Option<Support>,
        /// Read only, in a rigid scene: whether it has come to rest, and is not being stepped.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sleeping: Option<bool>,
    }
}

description! {
    /// An order to go straight to a place and stop there.
    #[derive(Copy)]
    pub struct Seek {
        /// Where to go.
        pub target: Coords,
        /// Length per unit of time.
        pub speed: f64,
    }
}

impl Seek {
    /// Go to `target` at `speed`.
    pub fn new(target: impl Into<Coords>, speed: f64) -> Self {
        Self { target: target.into(), speed }
    }

    fn check(&self, dimensions: usize) -> Result<()> {
        self.target.check("target", dimensions)?;
        check::positive("speed", self.speed)
    }
}

fn is_one(value: &f64) -> bool {
    *value == 1.0
}

fn is_first_layer(layer: &u32) -> bool {
    *layer == 1
}

fn is_every_layer(layers: &u32) -> bool {
    *layers == u32::MAX
}

impl Default for Body {
    fn default() -> Self {
        Self {
            id: None,
            name: None,
            position: Coords::default(),
            velocity: Coords::default(),
            orbit: None,
            mass: 1.0,
            radius: 0.0,
            shape: None,
            charge: 0.0,
            fixed: false,
            thrust: Coords::default(),
            seek: None,
            restitution: None,
            friction: None,
            drag: 1.0,
            damping: 1.0,
            gravity_scale: 1.0,
            sensor: false,
            layer: 1,
            collides_with: u32::MAX,
            color: None,
            draggable: true,
            star: None,
            orientation: 0.0,
            angular_velocity: 0.0,
            density: None,
            inertia: None,
            fixed_rotation: false,
            torque: 0.0,
            angular_damping: 0.0,
            rolling_resistance: 0.0,
            surface_speed: 0.0,
            one_way: None,
            ignore: Vec::new(),
            character: None,
            walk: 0.0,
            ground: None,
            sleeping: None,
        }
    }
}

impl Body {
    /// A point of mass 1, at rest at the origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses a body that cannot exist in a space of `dimensions`.
    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        // A simulation turns the orbit of a single body into a position before this check.
        if self.orbit.is_some() {
            return Err(Error::invalid("can place only a single body").at("orbit"));
        }
        self.position.check("position", dimensions)?;
        self.velocity.check("velocity", dimensions)?;
        self.thrust.check("thrust", dimensions)?;
        check::not_negative("mass", self.mass)?;
        check::finite("charge", self.charge)?;
        check::fraction("restitution", self.restitution.unwrap_or(0.0))?;
        check::not_negative("friction", self.friction.unwrap_or(0.0))?;
        check::not_negative("drag", self.drag)?;
        check::not_negative("damping", self.damping)?;
        check::finite("gravityScale", self.gravity_scale)?;
        if self.mass == 0.0 && (self.charge != 0.0 || !self.thrust.is_zero()) {
            return Err(needs_mass(if self.charge != 0.0 { "charge" } else { "thrust" }));
        }
        self.check_rigid_keys()?;
        self.check_character()?;
        check_outline(self.radius, self.shape.as_ref(), dimensions, self.fixed)?;
        if let Some(seek) = &self.seek {
            seek.check(dimensions).map_err(|error| error.at("seek"))?;
        }
        self.star.map_or(Ok(()), |star| star.check().map_err(|error| error.at("star")))
    }
}

/// The error for a `key` that divides by the mass of a tracer.
pub(crate) fn needs_mass(key: &str) -> Error {
    Error::invalid("needs a body with a mass above 0").at(key)
}
