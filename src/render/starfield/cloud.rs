//! One cloud of dust, from the star that carries it. Every quantity is continuous in the stars'
//! places and ages, so dust moves and shears with the disc, and never flickers.

use super::arms::{self, ArmMap};
use crate::math::lanes::all;
use glam::{Mat2, Mat3A, Vec2, Vec3A, Vec3Swizzles, vec2};
use wide::f32x4;

/// Half the length of a cloud of size 1, in scale lengths, and the area that it covers.
const HALF_LENGTH: f32 = 0.24;
const AREA: f32 = 0.013;
/// Its optical depth times its area, in the middle of a lane.
const MASS: f32 = 0.016;
/// The age, in rotations, at which a star is reborn unless it lives on.
const LIFETIME: f32 = 1.5;

/// A star that carries a cloud.
pub(super) struct Carrier {
    /// In the disc's frame.
    pub place: Vec3A,
    pub age: f32,
    pub dustiness: f32,
    pub birth_radius: f32,
    /// Random bits that stay with it.
    pub bits: u32,
}

/// A cloud in the disc's frame.
pub(super) struct Cloud {
    pub center: Vec3A,
    /// From its shape's coordinates.
    pub axes: Mat3A,
    /// Where its ends lie off its long axis, as it follows the orbit.
    pub sag: Vec3A,
    /// Its optical depth times its area.
    pub mass: f32,
    /// It does not change while the cloud lives, and so neither does the number of its points.
    pub area: f32,
}

impl Carrier {
    /// `None` if it has no dust where it now is.
    #[inline]
    pub fn cloud(&self, arms: &ArmMap) -> Option<Cloud> {
        let radius = self.place.xy().length();
        if !(0.05..arms::REACH - 0.1).contains(&radius) {
            return None;
        }
        let random = |shift: u32| ((self.bits >> shift) & 15) as f32 * (1.0 / 15.0);
        // All clouds show in a lane. Half also show between the arms, as long, thin feathers.
        let crowding = arms.at(self.place.xy());
        let [lane, feather, inner, outer] = ramps(
            [crowding.excess, random(6), radius, radius],
            [0.0, 0.5, 0.05, arms::REACH - 0.2],
            [0.5, 1.0, 1.0, 2.8],
        );
        // Stars that live on near the centre are those of a bar.
        let [central, lives_on, grown, offset] = ramps(
            [radius, self.age, self.birth_radius, radius],
            [2.5, LIFETIME - 0.05, 0.0, 0.0],
            [1.5, LIFETIME + 0.05, 2.0, 1.6],
        );
        let in_bar = central * lives_on;
        let depth = (0.55 * feather + lane * (1.0 - 0.7 * feather))
            * self.dustiness
            * (1.0 - 0.6 * in_bar)
            * inner
            * outer;
        if depth <= 0.0 {
            return None;
        }
        let size = (0.6 + random(10) * random(10) + 0.8 * feather) * (0.35 + 0.65 * grown);

        // A lane lies on the inner edge of an arm, and on the leading edge of a bar.
        let outward = self.place.xy() / radius;
        let aside = vec2(-0.08, 0.0).lerp(vec2(0.0, 0.1), in_bar) * (1.6 * offset);
        let center = self.place.xy() + crowding.to_crest * (1.0 - feather) + outward.rotate(aside);
        // The outer end falls behind with age, since the angular speed falls with the radius.
        let shear = 0.7
            + (1.0 + 3.0 * random(14)) * self.age / (self.age + 0.5)
            + 2.0 * lane * (1.0 - feather);
        let along = vec2(1.0, -shear) * (HALF_LENGTH * size / (1.0 + shear * shear).sqrt());
        let strain = Mat2::IDENTITY + crowding.strain * (0.4 * lane * (1.0 - 0.6 * feather));
        let in_plane = |step: Vec2| (strain * outward.rotate(step)).extend(0.0).into();
        Some(Cloud {
            center: center.extend(self.place.z).into(),
            axes: Mat3A::from_cols(
                in_plane(along),
                in_plane(along.perp() * 0.2),
                Vec3A::Z * (0.04 * size),
            ),
            sag: in_plane(vec2(-0.5 * along.y * along.y / (radius + 0.1), 0.0)),
            mass: MASS * size * size * depth,
            area: AREA * size * size,
        })
    }
}

/// The share of its dust that a star has, at ages in rotations. It is 0 at birth, and at the age of
/// rebirth, when the star may jump. A star that lives on gets some back, and loses it as it reddens.
#[inline(always)]
pub(super) fn dustiness(ages: f32x4) -> f32x4 {
    let unit = |share: f32x4| share.fast_max(f32x4::ZERO).fast_min(all(1.0));
    let first_life = unit(ages * all(10.0)) * unit(all(LIFETIME - 0.05) - ages);
    let later = unit((ages - all(LIFETIME + 0.05)) * all(4.0)) * unit((all(6.0) - ages) * all(0.4));
    first_life + later * all(0.6)
}

/// Each is 0 at `from` and before, 1 at `to` and beyond, and linear between.
#[inline(always)]
pub(super) fn ramps(values: [f32; 4], from: [f32; 4], to: [f32; 4]) -> [f32; 4] {
    let (values, from, to) = (f32x4::new(values), f32x4::new(from), f32x4::new(to));
    ((values - from) * (all(1.0) / (to - from))).fast_max(f32x4::ZERO).fast_min(all(1.0)).to_array()
}
