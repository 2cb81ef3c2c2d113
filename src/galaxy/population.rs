//! The population that makes a galaxy.

use super::description::Galaxy;
use super::frame::gravity;
use super::init_stars::{GalaxyContext, out_of_range};
use super::model;
use super::set::Galaxies;
use crate::bodies::{Bodies, Body, Color};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::forces::{Attractor, Forces, Halo};
use crate::math::{Coords, Vector, check};

description! {
    /// A spiral galaxy, with its own halo, bulge and rebirth.
    ///
    /// The scene supplies the gravity between its stars. Soften that by about 0.17 of `radius`,
    /// and take some 700 steps to a rotation, which lasts 13.4·√(radius³ / G·mass).
    ///
    /// ```
    /// use starwheel::forces::Gravity;
    /// use starwheel::{GalaxyPopulation, Scene, Simulation2};
    ///
    /// let galaxy = GalaxyPopulation::new(2_000).spin(-1.0);
    /// let scene = Scene::new().dt(0.02).force(Gravity::new().softening(0.17)).population(galaxy);
    /// let mut sim = Simulation2::new(&scene)?;
    /// sim.step()?;
    /// assert_eq!(sim.count(), 2_000);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub struct GalaxyPopulation {
        /// The number of bodies: the stars, and the core if there is one.
        pub count: u64,
        /// Where its centre is.
        #[serde(default, skip_serializing_if = "Coords::is_unset")]
        pub position: Coords,
        /// The velocity of its centre.
        #[serde(default, skip_serializing_if = "Coords::is_unset")]
        pub velocity: Coords,
        /// The mass of all its stars. The halo and the bulge are scaled to it.
        #[serde(default = "crate::describe::one")]
        pub mass: f64,
        /// The scale length of its disc, which reaches 5.5 times as far.
        #[serde(default = "crate::describe::one")]
        pub radius: f64,
        /// 1 to turn counter-clockwise about the normal, or −1.
        #[serde(default = "crate::describe::one")]
        pub spin: f64,
        /// In 3D, the direction across the disc. The default is +z.
        #[serde(default, skip_serializing_if = "Coords::is_unset")]
        pub normal: Coords,
        /// Whether its halo and bulge stay where they are. If not, its first body is a massless
        /// core that carries them. By default a lone galaxy at rest is pinned.
        #[serde(default, skip_serializing_if = "is_default")]
        pub pinned: Option<bool>,
        /// Whether its stars are reborn; the default is true. Without that, the arms fade.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rebirth: Option<bool>,
    }
}

impl GalaxyPopulation {
    /// The model galaxy at the origin, in `count` bodies.
    pub fn new(count: u64) -> Self {
        let unset = Coords::default();
        Self {
            count,
            position: unset,
            velocity: unset,
            mass: 1.0,
            radius: 1.0,
            spin: 1.0,
            normal: unset,
            pinned: None,
            rebirth: None,
        }
    }

    /// The part of its [`Galaxy`] that needs no scene.
    fn outline(&self) -> Galaxy {
        Galaxy::default()
            .radius(self.radius)
            .spin(self.spin)
            .normal(self.normal)
            .rebirth(self.rebirth.unwrap_or(true))
    }

    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.position.check("position", dimensions)?;
        self.velocity.check("velocity", dimensions)?;
        check::positive("mass", self.mass)?;
        if self.pinned == Some(true) && !self.velocity.is_zero() {
            return Err(Error::invalid("cannot be given to a pinned galaxy; keep one of them")
                .at("velocity"));
        }
        self.outline().check(dimensions)
    }

    /// Appends the galaxy's bodies and forces.
    pub(crate) fn create<V: Vector>(
        &self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        galaxies: &mut Galaxies,
        mut context: GalaxyContext,
    ) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let is_pinned = self.pinned.unwrap_or(context.alone && self.velocity.is_zero());
        let stars = self.count as usize - usize::from(!is_pinned);
        let strength = gravity(forces).map_or(1.0, |(constant, _)| constant) * self.mass;
        let speed = (strength / self.radius).sqrt();
        let mut galaxy = self
            .outline()
            .star_mass(self.mass / stars.max(1) as f64)
            .period(model::PERIOD * self.radius / speed);
        let mut halo = Halo::new(model::HALO_SPEED * speed, model::HALO_CORE * self.radius);
        let mut bulge = Attractor::new(model::BULGE_MASS * strength)
            .softening(model::BULGE_RADIUS * self.radius);
        if is_pinned {
            halo.position = Some(V::from_3d(self.position.to()).into());
        } else {
            // With no mass it takes no reaction, and falls just as its stars do.
            let core = Body::new().position(self.position).velocity(self.velocity).mass(0.0);
            halo.body = Some(bodies.push(&core.color(Color([0; 4])))?);
        }
        (bulge.position, bulge.body) = (halo.position, halo.body);
        galaxy.check(V::DIM).map_err(|_| out_of_range())?;
        galaxy.halo = Some(forces.add(halo.into(), bodies).map_err(|_| out_of_range())?);
        galaxy.bulge = Some(forces.add(bulge.into(), bodies).map_err(|_| out_of_range())?);
        galaxies.push(galaxy)?;

        let rows = bodies.extend(stars)?;
        bodies.masses[rows.clone()].fill(self.mass / stars as f64);
        bodies.stars.create(rows.end)?;
        galaxies.init_stars(rows, bodies, forces, &mut context)
    }
}
