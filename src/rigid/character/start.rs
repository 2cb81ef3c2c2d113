//! Before the solver: finds each character's ground, and walks it or steers it in the air.

use super::ground::Ground;
use super::probe::{Hit, Probe};
use super::{Gait, Walker, between};
use crate::bodies::CharacterState;
use crate::error::{Result, push};
use crate::geometry::Aabb;
use crate::geometry::planar::Pose;
use crate::rigid::body::{Collider, Kind, RigidBody, WALLS};
use crate::rigid::contact::SLOP;
use crate::rigid::edits::index_of;
use crate::rigid::pair::Pair;
use crate::rigid::{Step, Store, World};
use glam::DVec2;

/// The radians by which a slope may pass `maxSlope`, since both are often rounded.
const SLOPE_SLACK: f64 = 1e-3;

impl World {
    /// Lists the characters, and has the broad phase cover all the places that they may get to.
    pub(in crate::rigid) fn find_characters(&mut self, store: &Store, step: &Step) -> Result<()> {
        self.characters.walkers.clear();
        let Some(states) = store.characters.values() else { return Ok(()) };
        for index in self.stepped.iter().map(|&index| index as usize) {
            let body = &self.bodies[index];
            let Some(state) = body.is_character.then(|| states[body.row].as_deref()).flatten()
            else {
                continue;
            };
            if store.is_driven(body.row) || body.size == 0.0 {
                self.bodies[index].walk_margin = 0.0;
                continue;
            }
            let parts = &self.colliders[body.colliders.clone()];
            let gait = Gait::new(state, body, parts, up(state, body, store, step), step.dt);
            let ground = state.footing.ground.and_then(|ground| index_of(&self.bodies, ground.id?));
            let carried = ground.map_or(0.0, |ground| {
                let ground = &self.bodies[ground];
                ground.start.velocity_at(body.start.center).length()
                    + ground.start.spin.abs() * body.reach
                    + ground.traits.surface_speed.abs()
            });
            let length = state.walk.abs() * step.dt;
            let range = gait.range(length) + length + gait.step_height + carried * step.dt;
            let walker = Walker {
                body: index,
                gait,
                walk: state.walk,
                footing: state.footing,
                is_jointed: self.joints.all().iter().any(|it| it.bodies.contains(&(index as u32))),
                ..Walker::default()
            };
            self.bodies[index].walk_margin =
                if body.is_active { range + 4.0 * gait.depth() } else { 0.0 };
            push(&mut self.characters.walkers, walker)?;
        }
        Ok(())
    }

    /// Takes each character's stride, and gives it the velocity that the solver starts from.
    pub(in crate::rigid) fn walk_characters(&mut self, dt: f64) -> Result<()> {
        self.characters.obstacles.clear();
        self.characters.contacts.clear();
        for at in 0..self.characters.walkers.len() {
            let mut walker = self.characters.walkers[at].clone();
            self.find_obstacles(&mut walker)?;
            let probe = self.probe(&walker, false);
            let velocity = match walker.find_ground(&probe) {
                Some(ground) => walker.walk_on(ground, &probe, dt),
                None => walker.steer(&probe, dt),
            };
            let body = &mut self.bodies[walker.body];
            if body.is_active && !walker.is_jointed {
                body.start.center += walker.stride;
                let change = velocity - std::mem::replace(&mut body.start.velocity, velocity);
                body.end.center += walker.stride + change * dt;
                body.end.velocity += change;
            }
            self.characters.walkers[at] = walker;
        }
        Ok(())
    }

    pub(super) fn probe(&self, walker: &Walker, is_at_end: bool) -> Probe<'_> {
        Probe {
            gait: walker.gait,
            body: &self.bodies[walker.body],
            bodies: &self.bodies,
            colliders: &self.colliders,
            obstacles: &self.characters.obstacles[walker.obstacles.clone()],
            is_at_end,
        }
    }

    /// Lists the colliders near a character that can stop it.
    fn find_obstacles(&mut self, walker: &mut Walker) -> Result<()> {
        let (body, obstacles) = (&self.bodies[walker.body], &mut self.characters.obstacles);
        let parts = &self.colliders[body.colliders.clone()];
        let region = parts.iter().fold(Aabb::empty(), |all, part| all.union(&part.swept));
        let (first, mut outcome) = (obstacles.len(), Ok(()));
        let mut visit = |index: u32| {
            let collider = &self.colliders[index as usize];
            let (other, has_wall) = (&self.bodies[collider.body], (index as usize) < WALLS);
            let pair = Pair { bodies: [other, body], colliders: [collider, &parts[0]], has_wall };
            if collider.swept.overlaps(&region)
                && collider.body != walker.body
                && other.kind != Kind::Tracer
                && body.may_meet(other)
                && !pair.only_reports(&self.collisions)
                && self.joints.let_collide([collider.body as u32, walker.body as u32])
                && outcome.is_ok()
            {
                outcome = push(obstacles, index.into());
            }
        };
        (0..WALLS as u32).for_each(&mut visit);
        self.broad_phase.fixed.query(&region, &mut visit);
        self.broad_phase.movable.query(&region, &mut visit);
        // The order of the visits is not repeatable.
        obstacles[first..].sort_unstable();
        walker.obstacles = first..obstacles.len();
        outcome
    }
}

/// Against the scene's gravity near the ground, or else against all forces but the body's thrust.
fn up(state: &CharacterState, body: &RigidBody, store: &Store, step: &Step) -> DVec2 {
    let thrust = *store.thrusts.get(body.row);
    let thrust = if body.mass > 0.0 { thrust / body.mass } else { DVec2::ZERO };
    let pull = body.acceleration - thrust;
    let is_real = pull.length() > 1e-6 * (thrust.length() + body.start.velocity.length() / step.dt);
    let gravity = step.gravity * store.gravity_scales.get(body.row).signum();
    let choices = [-gravity, if is_real { -pull } else { DVec2::ZERO }, state.footing.up];
    choices.into_iter().find_map(DVec2::try_normalize).unwrap_or(body.rotation.perp()) + 0.0
}

impl Gait {
    fn new(
        state: &CharacterState,
        body: &RigidBody,
        parts: &[Collider],
        up: DVec2,
        dt: f64,
    ) -> Self {
        // In this frame y is up.
        let upright = Pose::at(DVec2::ZERO);
        let upright = Pose { rotation: -up.perp(), ..upright }
            .relative(Pose { rotation: body.rotation, ..upright });
        let extents = parts.iter().map(|part| part.shape.extent(upright));
        let (low, high) = extents
            .fold((f64::MAX, f64::MIN), |all, (min, max)| (all.0.min(min.y), all.1.max(max.y)));
        Self {
            up,
            forward: if upright.rotation.x < -1e-6 { up.perp() } else { -up.perp() },
            least_cosine: libm::cos(state.settings.max_slope + SLOPE_SLACK).max(0.02),
            step_height: state.settings.step_height.unwrap_or(0.25 * (high - low)),
            size: body.size,
            least_jump: body.acceleration.dot(up).abs() * dt + 1e-6 * body.size / dt,
        }
    }
}

impl Walker {
    /// What it stands on, unless it is leaving that. One that was in the air lands after the solver.
    fn find_ground(&self, probe: &Probe) -> Option<Ground> {
        let (body, gait, footing) = (probe.body, &self.gait, &self.footing);
        let is_new = footing.up == DVec2::ZERO;
        if !(is_new || footing.ground.is_some()) || body.acceleration.dot(gait.up) > 0.0 {
            return None;
        }
        let ground = probe.ground_below(body.start.center, 2.0 * gait.depth())?;
        let owner = probe.owner(ground.hit.collider);
        let carried = if is_new { ground.velocity(owner, &owner.start) } else { footing.carried };
        let normal = footing.ground.map_or(ground.normal, |ground| ground.normal.to());
        let is_set = is_new || body.start.velocity != footing.velocity;
        let jumps = is_set && (body.start.velocity - carried).dot(normal) > gait.least_jump;
        (!jumps).then_some(ground)
    }

    /// Returns its velocity for the solver.
    fn walk_on(&mut self, ground: Ground, probe: &Probe, dt: f64) -> DVec2 {
        let length = self.walk * dt;
        let stride = probe.stride(ground, if self.is_jointed { 0.0 } else { length });
        let (ground, owner) = (stride.ground, probe.owner(stride.ground.hit.collider));
        let left = if self.is_jointed { self.walk } else { stride.left.copysign(length) / dt };
        let may_give_way = stride.obstacle.is_some_and(|hit| !probe.owner(hit.collider).is_fixed());
        let along = self.gait.along(ground.normal);
        self.drive = if may_give_way || self.is_jointed { left } else { 0.0 };
        self.stride = stride.center - probe.body.start.center;
        self.stride_velocity = along * (self.walk - left);
        self.ground = Some(ground).filter(|_| stride.is_on_ground);

        // On a body that can move it keeps its own momentum, which friction shares between the two.
        let keeps_momentum = !owner.is_fixed() && self.footing.ground.is_some();
        let carried = if keeps_momentum {
            self.footing.carried
        } else {
            ground.velocity(owner, &owner.start)
        };
        (self.wish, self.drift) = (carried + along * self.walk, carried.dot(self.gait.forward));
        let speed = (probe.body.start.velocity - carried).dot(along);
        carried + along * between(speed, 0.0, self.drive)
    }

    /// Returns its velocity in the air.
    fn steer(&mut self, probe: &Probe, dt: f64) -> DVec2 {
        let (forward, footing, velocity) =
            (self.gait.forward, &self.footing, probe.body.start.velocity);
        let (speed, change) = (velocity.dot(forward), velocity - footing.velocity);
        self.drift = footing.carried.dot(forward);
        // What the user adds sideways lasts, unless walking accounts for it.
        if change.dot(forward).abs() > 1e-6 * change.length() || footing.up == DVec2::ZERO {
            self.drift = between(self.drift, speed - self.walk, speed);
        }
        self.wish = velocity + forward * (self.drift + self.walk - speed);
        let braking = self.braking(probe, dt);
        self.drive = if braking == DVec2::ZERO { self.walk } else { 0.0 };
        self.wish + braking
    }

    /// The sideways change of velocity that stops it just short of a steep slope, which would turn
    /// its speed into height.
    fn braking(&self, probe: &Probe, dt: f64) -> DVec2 {
        let (gait, body) = (&self.gait, probe.body);
        let free = self.wish + body.acceleration * dt;
        let (direction, mut velocity) = (free.normalize_or_zero(), free);
        let ahead = probe.hits(body.start.center, direction, free.length() * dt + gait.depth());
        let ahead =
            ahead.map(|hit| Hit { distance: -hit.distance * direction.dot(hit.normal), ..hit });
        // A cast misses the last stretch of a face, so those that it is close to count as well. So
        // do the sides of bodies that can move, which steering would strike anew at every step.
        let is_in_way = |hit: &Hit| {
            let is_side = hit.normal.dot(gait.up).abs() < gait.least_cosine;
            gait.is_steep(hit.normal) || (is_side && !probe.owner(hit.collider).is_fixed())
        };
        let ahead = ahead.filter(|hit| gait.is_steep(hit.normal));
        for hit in ahead.chain(probe.close_by().filter(is_in_way)) {
            let (other, normal) = (probe.owner(hit.collider), hit.normal);
            if body.is_springy() || other.is_springy() {
                continue;
            }
            let (surface, outward) = (other.start.velocity_at(hit.point), gait.outward(normal));
            let clearance = if gait.is_steep(normal) { 2.0 * SLOP * gait.size } else { 0.0 };
            let room = (hit.distance - clearance).max(0.0);
            let excess = ((surface - velocity).dot(normal) - room / dt) / outward.dot(normal);
            // One that is sliding down goes on as it was.
            let least = self.footing.velocity.dot(outward).max(surface.dot(outward));
            velocity += outward * excess.min(least - velocity.dot(outward)).max(0.0);
        }
        velocity - free
    }
}
