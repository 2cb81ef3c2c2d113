//! What the presets of games and of rigid bodies share: colours, gravity and a frame.

use crate::bodies::Color;
use crate::error::{Error, Result, reserve};
use crate::scene::Scene;
use crate::simulation::View;
use glam::DVec2;

pub(super) const RED: Color = Color::hex(0xf0453a);
pub(super) const ORANGE: Color = Color::hex(0xee8420);
pub(super) const YELLOW: Color = Color::hex(0xd4a00f);
pub(super) const GREEN: Color = Color::hex(0x2fb578);
pub(super) const BLUE: Color = Color::hex(0x4a9cf5);
pub(super) const STEEL: Color = Color::hex(0x909db5);
pub(super) const GRAVITY: f64 = 9.81;
/// Presets that list every body stop here, since a listed body takes some hundreds of bytes.
const MOST_LISTED: u64 = 1_000_000;

/// An empty scene that is framed between two corners.
#[inline(never)]
pub(super) fn framed(min: DVec2, max: DVec2) -> Scene {
    let size = (max - min) * 1.06;
    Scene::new().view(View::new().center(min.midpoint(max)).width(size.x).height(size.y))
}

/// Makes room for the listed bodies, and returns their number.
pub(super) fn listed(scene: &mut Scene, count: u64) -> Result<u32> {
    if count > MOST_LISTED {
        let problem = format!("must be at most {MOST_LISTED} in this preset, got {count}");
        return Err(Error::limit(problem).at("count"));
    }
    reserve(&mut scene.bodies, count as usize)?;
    Ok(count as u32)
}
