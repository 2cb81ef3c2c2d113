//! What the renderer needs to know of each galaxy.

use super::potential::{Anchor, Potential};
use super::set::Galaxies;
use super::star_ranges::StarRanges;
use super::state::GalaxyState;
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::Forces;
use crate::math::Vector;
use glam::DVec3;

pub(crate) struct GalaxyLook {
    /// `None` if it is not live, and its halo and bulge have been removed.
    pub center: Option<DVec3>,
    pub normal: DVec3,
    pub spin: f64,
    pub radius: f64,
    /// The present, as its stars' births are dated.
    pub clock: i32,
    pub star_mass: f64,
    pub is_live: bool,
    /// Its rigid bulge, if it has one that attracts.
    pub bulge: Option<BulgeLook>,
}

/// A Plummer sphere, as its force now is.
pub(crate) struct BulgeLook {
    pub center: DVec3,
    /// In masses of the disc.
    pub mass: f64,
    /// In the scene's units.
    pub radius: f64,
}

impl Galaxies {
    /// Brings a reader's own `ranges` up to date, and describes each galaxy at `time`. `position`
    /// gives where the body in a row is drawn.
    pub fn looks<V: Vector>(
        &self,
        (bodies, forces): (&Bodies<V>, &Forces<V>),
        time: f64,
        position: &dyn Fn(usize) -> DVec3,
        ranges: &mut StarRanges,
        out: &mut Vec<GalaxyLook>,
    ) -> Result<()> {
        ranges.update(self.serial, &self.list, bodies)?;
        out.clear();
        out.extend(self.list.iter().zip(&ranges.galaxies).map(|(galaxy, range)| {
            let potential = Potential::of(galaxy, forces);
            let state = GalaxyState::of(galaxy, potential, range, bodies, position);
            let bulge = potential.bulge.filter(|bulge| bulge.strength > 0.0).and_then(|bulge| {
                Some(BulgeLook {
                    center: Anchor::of((bulge.position, bulge.body), bodies)?.position(position),
                    mass: bulge.strength
                        / galaxy.radius
                        / galaxy.speed_unit()
                        / galaxy.speed_unit(),
                    radius: bulge.softening,
                })
            });
            let is_live = galaxy.live.is_some();
            GalaxyLook {
                center: (is_live || potential.anchor(bodies).is_some()).then_some(state.center),
                normal: state.normal,
                spin: galaxy.spin,
                radius: galaxy.radius,
                clock: galaxy.clock(time),
                star_mass: galaxy.star_mass,
                is_live,
                bulge,
            }
        }));
        Ok(())
    }
}
