//! The population that makes a galaxy.

use super::components::{GalaxyBulge, GalaxyHalo};
use super::description::{Galaxy, LiveBodies};
use super::frame::Frame;
use super::init_stars::{GalaxyContext, out_of_range};
use super::initial_orbits::DiscShape;
use super::model::{DISC_EDGE, PERIOD};
use super::potential::gravity;
use super::set::Galaxies;
use super::spheroid::Spheroid;
use super::state::GalaxyState;
use crate::bodies::{Bodies, Body, Color};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::forces::{Attractor, Core, Forces, Halo};
use crate::math::{Coords, Random, Vector, check};
use std::f64::consts::{FRAC_PI_2, PI};

const ARMS: u32 = 2;
const MAX_ARMS: u32 = 32;
/// 18°.
const PITCH: f64 = PI / 10.0;
const MIN_LIVE_BODIES: u64 = 10;
/// The shares of a live galaxy's bodies that are in its bulge and in its halo.
const LIVE_SHARES: [f64; 2] = [0.1, 0.36];
/// A core with less inertia than this, in masses of the disc, takes no reaction: each rebirth would
/// throw it about.
const MIN_INERTIA: f64 = 0.04;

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
        /// The number of bodies: the stars, and the core or the live halo and bulge.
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
        /// Whether its stars are reborn; the default is true unless it is live. Without that, the
        /// arms fade.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rebirth: Option<bool>,
        /// No star is reborn from within this many scale lengths of the centre, or into them.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rebirth_radius: f64,
        /// Its dark halo.
        #[serde(default, skip_serializing_if = "is_default")]
        pub halo: GalaxyHalo,
        /// Its bulge.
        #[serde(default, skip_serializing_if = "is_default")]
        pub bulge: GalaxyBulge,
        /// The number of arms of the wave that it starts with; 2 by default. With 0 it starts smooth.
        #[serde(default, skip_serializing_if = "is_default")]
        pub arms: Option<u32>,
        /// The pitch angle of that wave, in radians; 18° by default.
        #[serde(default, skip_serializing_if = "is_default")]
        pub pitch: Option<f64>,
        /// The half length of the bar that it starts with, in scale lengths; by default it has none.
        /// A bar lasts if the bulge is light and `rebirthRadius` is as long.
        #[serde(default, skip_serializing_if = "is_default")]
        pub bar: f64,
        /// In 3D, whether its halo and bulge are bodies too, with no force of their own and no core.
        #[serde(default, skip_serializing_if = "is_default")]
        pub live: bool,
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
            rebirth_radius: 0.0,
            halo: GalaxyHalo::default(),
            bulge: GalaxyBulge::default(),
            arms: None,
            pitch: None,
            bar: 0.0,
            live: false,
        }
    }

    /// The part of its [`Galaxy`] that needs no scene.
    fn outline(&self) -> Galaxy {
        Galaxy::default()
            .radius(self.radius)
            .spin(self.spin)
            .normal(self.normal)
            .rebirth(self.rebirth.unwrap_or(!self.live))
            .rebirth_radius(self.rebirth_radius)
            .live(self.live.then(LiveBodies::default))
    }

    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.position.check("position", dimensions)?;
        self.velocity.check("velocity", dimensions)?;
        check::positive("mass", self.mass)?;
        if self.pinned == Some(true) && !self.velocity.is_zero() {
            return Err(Error::invalid("cannot be given to a pinned galaxy; keep one of them")
                .at("velocity"));
        }
        self.halo.check().map_err(|error| error.at("halo"))?;
        self.bulge.check().map_err(|error| error.at("bulge"))?;
        let DiscShape { arms, pitch, .. } = self.shape();
        check::that("arms", arms.into(), arms <= MAX_ARMS, "at most 32")?;
        check::that(
            "pitch",
            pitch,
            pitch > 0.0 && pitch <= FRAC_PI_2,
            "in radians, more than 0 and at most π/2",
        )?;
        check::that("bar", self.bar, (0.0..=DISC_EDGE).contains(&self.bar), "from 0 to 5.5")?;
        check::that("arms", arms.into(), arms == 2 || self.bar == 0.0, "2 in a galaxy with a bar")?;
        self.outline().check(dimensions)?;
        if self.live && self.pinned == Some(true) {
            return Err(
                Error::invalid("cannot be true for a live galaxy; keep one of them").at("pinned")
            );
        }
        let is_enough = !self.live || self.count == 0 || self.count >= MIN_LIVE_BODIES;
        check::that("count", self.count as f64, is_enough, "at least 10 for a live galaxy")
    }

    /// The mass of its halo and bulge within the disc's edge, in masses of the disc.
    fn inertia_share(&self) -> f64 {
        self.halo.mass_within_disc() + self.bulge.mass * self.bulge.share_within(DISC_EDGE)
    }

    /// The mass of its stars and the inertia of its core together.
    pub(crate) fn rigid_mass(&self) -> f64 {
        self.mass * (1.0 + self.inertia_share())
    }

    fn shape(&self) -> DiscShape {
        let is_never_reborn = self.live && self.rebirth != Some(true);
        DiscShape {
            arms: self.arms.unwrap_or(ARMS),
            pitch: self.pitch.unwrap_or(PITCH),
            bar: self.bar,
            old_radius: if is_never_reborn { f64::INFINITY } else { self.rebirth_radius },
        }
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
        let strength = gravity(forces).map_or(1.0, |(constant, _)| constant) * self.mass;
        let mut galaxy =
            self.outline().period(PERIOD * self.radius / (strength / self.radius).sqrt());
        galaxy.check(V::DIM).map_err(|_| out_of_range())?;
        let state = GalaxyState {
            center: self.position.to(),
            velocity: self.velocity.to(),
            normal: galaxy.unit_normal(),
        };

        let first = bodies.len();
        if self.live {
            let frame = Frame::new(&galaxy, state, forces);
            galaxy.live =
                Some(self.add_live_bodies(&frame, bodies, forces, &mut context.random)?);
        } else {
            let is_pinned = self.pinned.unwrap_or(context.alone && self.velocity.is_zero());
            self.add_rigid_forces(&mut galaxy, strength, is_pinned, bodies, forces)?;
        }
        let stars = bodies.extend(self.count as usize - (bodies.len() - first))?;
        galaxy.star_mass = self.mass / stars.len().max(1) as f64;
        bodies.masses[stars.clone()].fill(galaxy.star_mass);
        bodies.stars.create(stars.end)?;
        galaxies.push(galaxy, forces)?;
        galaxies.init_stars(
            [stars.clone(), first..stars.start],
            (state, self.shape()),
            bodies,
            forces,
            &mut context,
        )
    }

    /// Adds the halo and the bulge as forces, for a disc whose G·M is `strength`.
    fn add_rigid_forces<V: Vector>(
        &self,
        galaxy: &mut Galaxy,
        strength: f64,
        is_pinned: bool,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
    ) -> Result<()> {
        let speed = (strength / self.radius).sqrt();
        let mut halo = Halo::new(self.halo.speed * speed, self.halo.core_radius * self.radius);
        let mut bulge =
            Attractor::new(self.bulge.mass * strength).softening(self.bulge.radius * self.radius);
        if is_pinned {
            halo.position = Some(V::from_3d(self.position.to()).into());
        } else {
            let core = Body::new().position(self.position).velocity(self.velocity).mass(0.0);
            let body = bodies.push(&core.color(Color([0; 4])))?;
            let share = self.inertia_share();
            halo.body = Some(body);
            galaxy.core =
                (share >= MIN_INERTIA).then_some(Core { body, inertia: share * self.mass });
        }
        (bulge.position, bulge.body) = (halo.position, halo.body);
        galaxy.check(V::DIM).map_err(|_| out_of_range())?;
        galaxy.halo = Some(forces.add(halo.into(), bodies).map_err(|_| out_of_range())?);
        galaxy.bulge = Some(forces.add(bulge.into(), bodies).map_err(|_| out_of_range())?);
        Ok(())
    }

    /// Adds the bulge and the halo as bodies. One that has no mass gets none.
    fn add_live_bodies<V: Vector>(
        &self,
        frame: &Frame,
        bodies: &mut Bodies<V>,
        forces: &Forces<V>,
        random: &mut Random,
    ) -> Result<LiveBodies> {
        let Some((_, softening)) = gravity(forces) else {
            let problem = "needs a \"gravity\" force with a constant above 0 to hold it together";
            return Err(Error::invalid(problem).at("live"));
        };
        let mut spheroids = [Spheroid::bulge(&self.bulge), Spheroid::halo(&self.halo)];
        Spheroid::balance(&mut spheroids, softening / self.radius);
        let mut ids = [[0; 2]; 2];
        for ((spheroid, share), ids) in spheroids.iter().zip(LIVE_SHARES).zip(&mut ids) {
            if spheroid.total_mass() == 0.0 {
                continue;
            }
            let (first, pairs) = (bodies.ids.next(), (0.5 * share * self.count as f64).ceil());
            let mass = spheroid.total_mass() * self.mass / (2.0 * pairs);
            check::finite("", mass).map_err(|_| out_of_range())?;
            let rows = bodies.extend(2 * pairs as usize)?;
            bodies.masses[rows.clone()].fill(mass);
            for (row, pair) in rows.step_by(2).zip(spheroid.pairs(random)) {
                frame.place(row, &pair, bodies).ok_or_else(out_of_range)?;
            }
            *ids = [first, bodies.ids.next()];
        }
        Ok(LiveBodies { bulge: ids[0], halo: ids[1] })
    }
}
