//! The frame of reference that `follow` and `corotate` give.

use super::camera::Projection;
use super::scene_ref::SceneRef;
use crate::bodies::{BodyId, BodyRef};
use crate::error::{Error, Result};
use crate::simulation::{Toggle, View};
use glam::{DMat3, DVec3};

/// A point and axes that move and turn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ReferenceFrame {
    /// What is followed; failing that, the corotating pair's centre of mass.
    pub origin: DVec3,
    velocity: DVec3,
    /// Its axes are the columns. The first leads along the pair, and the last across their orbit.
    pub axes: DMat3,
    pub angular_velocity: DVec3,
    pub is_following: bool,
    pub pair: Option<Pair>,
}

/// Where the corotating bodies are, and their centre of mass.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pair {
    pub positions: [DVec3; 2],
    pub barycenter: DVec3,
}

impl ReferenceFrame {
    /// A position and a velocity of the world, in this frame.
    pub fn localize(&self, position: DVec3, velocity: DVec3) -> [DVec3; 2] {
        let offset = position - self.origin;
        let relative = velocity - self.velocity - self.angular_velocity.cross(offset);
        [offset, relative].map(|vector| self.axes.transpose() * vector)
    }

    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.origin + self.axes * local
    }

    /// The projection that draws this frame's coordinates where `projection` draws the world's.
    pub fn projection(&self, projection: &Projection) -> Projection {
        let [center, right, down] =
            [projection.center - self.origin, projection.right, projection.down]
                .map(|vector| self.axes.transpose() * vector);
        Projection { center, right, down, ..*projection }
    }

    fn turn_with(&mut self, [a, b]: [[DVec3; 2]; 2], masses: [f64; 2]) {
        let (line, velocity) = (b[0] - a[0], b[1] - a[1]);
        let Some(along) = line.try_normalize() else { return };
        self.angular_velocity = along.cross(velocity) / line.length();
        // The side of the orbit that is nearer +z is up, so that a flat scene is never turned over.
        let upright = DVec3::Z.reject_from_normalized(along).normalize_or(DVec3::X);
        let normal = match self.angular_velocity.length() * line.length() > 1e-9 * velocity.length()
        {
            true => self.angular_velocity.normalize_or(upright),
            false => upright,
        };
        let normal = if normal.z < -1e-6 { -normal } else { normal };
        self.axes = DMat3::from_cols(along, normal.cross(along), normal);
        let share = masses[1] / (masses[0] + masses[1]);
        let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 };
        let barycenter = a[0] + line * share;
        self.pair = Some(Pair { positions: [a[0], b[0]], barycenter });
        if !self.is_following {
            (self.origin, self.velocity) = (barycenter, a[1] + velocity * share);
        }
    }
}

/// Finds the frame at each picture. When a body that it rests on goes, it stays as it last was.
#[derive(Default)]
pub(super) struct Tracker {
    follow: Option<BodyRef>,
    corotate: Option<[BodyRef; 2]>,
    /// The ids that those three last stood for.
    ids: [Option<BodyId>; 3],
    /// With the bodies as they are drawn, and as they were at the last step.
    pub shown: ReferenceFrame,
    pub stepped: ReferenceFrame,
    /// Where what is followed was first seen.
    pub start: Option<DVec3>,
}

impl Tracker {
    /// Starts afresh if `view` asks for another frame, and says whether it does.
    pub fn retarget(&mut self, view: &View) -> bool {
        let follow = view.follow.as_ref().and_then(Toggle::given);
        let corotate = view.corotate.as_ref().and_then(Toggle::given);
        let is_new = (follow, corotate) != (self.follow.as_ref(), self.corotate.as_ref());
        if is_new {
            *self =
                Self { follow: follow.cloned(), corotate: corotate.cloned(), ..Self::default() };
        }
        is_new
    }

    #[inline(never)]
    pub fn update(&mut self, scene: &SceneRef) -> Result<()> {
        let follows_all =
            matches!(&self.follow, Some(BodyRef::Name(name)) if name == "centerOfMass");
        let center_of_mass = follows_all.then(|| scene.world.center_of_mass()).flatten();
        let mut followed = None;
        if let Some(body) = self.follow.as_ref().filter(|_| !follows_all) {
            let is_own = scene.view.follow.as_ref().and_then(Toggle::given) == Some(body);
            followed =
                find(scene, body, is_own, &mut self.ids[0]).map_err(|error| error.at("follow"))?;
        }
        let mut pair = [None; 2];
        for (end, body) in self.corotate.iter().flatten().enumerate() {
            let is_own =
                scene.view.corotate.as_ref().and_then(Toggle::given) == self.corotate.as_ref();
            pair[end] = find(scene, body, is_own, &mut self.ids[1 + end])
                .map_err(|error| error.at_item("corotate", end))?;
        }
        if pair[0].is_some() && pair[0] == pair[1] {
            return Err(Error::invalid("must be two different bodies, or false").at("corotate"));
        }

        for (frame, is_shown) in [(&mut self.shown, true), (&mut self.stepped, false)] {
            let motion = |row: usize| {
                let position = if is_shown {
                    scene.world.position(row)
                } else {
                    scene.world.stepped_position(row)
                };
                [position, scene.world.velocity(row)]
            };
            (frame.velocity, frame.angular_velocity) = (DVec3::ZERO, DVec3::ZERO);
            if let Some([position, velocity]) = followed.map(motion).or(center_of_mass) {
                (frame.origin, frame.velocity, frame.is_following) = (position, velocity, true);
                self.start.get_or_insert(position);
            }
            if let [Some(a), Some(b)] = pair {
                frame.turn_with([a, b].map(motion), [a, b].map(|row| scene.masses[row]));
            }
        }
        Ok(())
    }
}

/// The row of a body, or `None` if it has gone. One that may never have been there is an error.
/// `is_own` says that the scene's own view names it, as that of a saved run may name a lost body.
pub(super) fn find(
    scene: &SceneRef,
    body: &BodyRef,
    is_own: bool,
    id: &mut Option<BodyId>,
) -> Result<Option<usize>> {
    if let Some(row) = id.and_then(|id| scene.ids.find(id)) {
        return Ok(Some(row));
    }
    let was_there = matches!(body, BodyRef::Id(id) if *id < scene.ids.next());
    match scene.world.row_of(body) {
        Ok(row) => {
            *id = Some(scene.ids.as_slice()[row]);
            Ok(Some(row))
        }
        Err(_) if id.is_some() || was_there || scene.count == 0 || is_own && scene.time != 0.0 => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
