//! After the solver: keeps each character on its ground, or lets it land.

use super::ground::Ground;
use super::probe::Probe;
use super::{Walker, between};
use crate::bodies::{BodyId, Footing, Support};
use crate::geometry::planar::Convex;
use crate::rigid::body::State;
use crate::rigid::contact::SLOP;
use crate::rigid::{Step, Store, World};
use glam::DVec2;

/// A character turns with its up, unless that changes by more than these radians in a step.
const MAX_TURN: f64 = 0.2;

impl World {
    /// Corrects the end of each character's step, and finds what it then stands on.
    pub(in crate::rigid) fn settle_characters(&mut self, step: &Step) {
        for at in 0..self.characters.walkers.len() {
            let walker = &self.characters.walkers[at];
            let (probe, gait) = (self.probe(walker, true), walker.gait);
            if !probe.body.is_active {
                continue;
            }
            let mut end = probe.body.end;
            let standing = match walker.ground.filter(|_| !walker.is_jointed) {
                Some(ground) => {
                    let owner = self.colliders[ground.hit.collider].body;
                    let stride = self.characters.stride_of(owner as u32);
                    walker.stay_on(&ground, stride, &probe, &mut end, step.dt)
                }
                None => walker.land(&probe, &mut end),
            };
            let (ground, carried) = match standing {
                Some((ground, carried)) => {
                    (Some(support(probe.owner(ground.hit.collider).id, ground.normal)), carried)
                }
                None => {
                    end.velocity += walker.stride_velocity - gait.up * self.lift(at, step.dt);
                    let speed = end.velocity.dot(gait.forward);
                    let walking = speed - walker.drift_at(speed);
                    let held = self.held_by(at);
                    let rising = if held.is_some() { 0.0 } else { end.velocity.dot(gait.up) };
                    (held, end.velocity - gait.forward * walking - gait.up * rising)
                }
            };
            let turn =
                libm::atan2(walker.footing.up.perp_dot(gait.up), walker.footing.up.dot(gait.up));
            if step.gravity == DVec2::ZERO && turn.abs() < MAX_TURN {
                end.angle += turn;
            }
            let walker = &mut self.characters.walkers[at];
            walker.footing = Footing { ground, up: gait.up, velocity: end.velocity, carried };
            self.bodies[walker.body].end = end;
            self.islands.list[self.islands.of_body[walker.body] as usize].is_driven |=
                walker.walk != 0.0;
        }
        // Sensors, events and sleep judge the whole of the step.
        for walker in &self.characters.walkers {
            let body = &mut self.bodies[walker.body];
            if body.is_active && !walker.is_jointed {
                body.start.center -= walker.stride;
                body.start.velocity = walker.wish;
            }
        }
    }

    /// The upward speed that steep slopes have given a character in the air, for all its braking.
    fn lift(&self, at: usize, dt: f64) -> f64 {
        let walker = &self.characters.walkers[at];
        let (body, up) = (&self.bodies[walker.body], walker.gait.up);
        let mut most = None;
        for (other, normal) in self.pressing(at) {
            if !other.is_fixed() || other.is_springy() || body.is_springy() || walker.is_jointed {
                return 0.0;
            }
            if walker.gait.is_steep(normal) {
                let free = body.start.velocity + body.acceleration * dt;
                most = Some(free.dot(up).max(other.end.velocity_at(body.end.center).dot(up)));
            }
        }
        most.map_or(0.0, |most| (body.end.velocity.dot(up) - most).max(0.0))
    }

    /// What holds up a character that no cast finds ground for: it is on the very brink of a ledge,
    /// or wedged between two steep faces. It must be able to jump from there.
    fn held_by(&self, at: usize) -> Option<Support> {
        let gait = &self.characters.walkers[at].gait;
        let height = |normal: DVec2| normal.dot(gait.up);
        let (body, best) =
            self.pressing(at).reduce(|a, b| if height(b.1) > height(a.1) { b } else { a })?;
        if gait.is_walkable(best) {
            return Some(support(body.id, best));
        }
        let opposes =
            |normal: DVec2| normal.dot(gait.outward(best)) < 0.0 && height(normal + best) > 0.0;
        let is_wedged = gait.is_steep(best) && self.pressing(at).any(|(_, normal)| opposes(normal));
        is_wedged.then(|| support(body.id, gait.up))
    }

    /// Writes what the active characters remember to the store.
    pub(in crate::rigid) fn store_characters(&self, store: &mut Store) {
        let states = store.characters.values_mut().unwrap_or_default();
        for walker in &self.characters.walkers {
            let body = &self.bodies[walker.body];
            if let Some(state) = states[body.row].as_mut().filter(|_| body.is_active) {
                // Falling asleep stops it.
                let change = body.end.velocity - walker.footing.velocity;
                let carried = walker.footing.carried + change;
                state.footing = Footing { velocity: body.end.velocity, carried, ..walker.footing };
            }
        }
    }
}

fn support(id: Option<BodyId>, normal: DVec2) -> Support {
    Support { id, normal: (normal + 0.0).into() }
}

impl Walker {
    /// What is left of its drift if the step ends at this sideways `speed`. Being pushed back starts
    /// none, since it steers against that.
    fn drift_at(&self, speed: f64) -> f64 {
        let drift = between(self.drift, speed - self.walk, speed);
        if drift * self.walk < 0.0 { between(drift, 0.0, self.drift) } else { drift }
    }

    /// Takes back any slip and any gap, where nothing is in the way. Returns the ground, and the
    /// velocity that the character has from it. A ground that is a character has `its_stride`.
    fn stay_on(
        &self,
        was: &Ground,
        its_stride: DVec2,
        probe: &Probe,
        end: &mut State,
        dt: f64,
    ) -> Option<(Ground, DVec2)> {
        let (gait, owner) = (&self.gait, probe.owner(was.hit.collider));
        let spot = owner.pose().inverse().transform(was.hit.point);
        let travel =
            owner.sweep(Convex::POINT).pose(1.0).transform(spot) - owner.pose().transform(spot);
        let wanted = probe.body.start.center + travel + its_stride + was.belt_velocity(owner) * dt;
        let (offset, along) = (wanted - end.center, gait.along(was.normal));
        let slip = if self.drive == 0.0 { offset.dot(along) } else { 0.0 };
        let direction = along * slip.signum();
        let hits = probe.hits(end.center, direction, slip.abs());
        let others = hits.filter(|hit| hit.collider != was.hit.collider);
        let regained = others.map(|hit| hit.distance).fold(slip.abs(), f64::min);
        let center = end.center + direction * regained;

        // A ground that has dropped away is followed however far it went.
        let fall = probe.room(center, -gait.up, (center - wanted).dot(gait.up).max(0.0));
        let ground = probe.ground_after(was, center - gait.up * fall, offset.length())?;
        end.center = center - gait.up * (fall + ground.hit.distance);

        let (owner, along) = (probe.owner(ground.hit.collider), gait.along(ground.normal));
        let surface = ground.velocity(owner, &owner.end);
        let is_hindered = self.drive != 0.0 || slip.abs() - regained > gait.tolerance();
        let own = along * if is_hindered { (end.velocity - surface).dot(along) } else { 0.0 };
        let has_followed = regained + fall + ground.hit.distance < gait.tolerance();
        let carried = if has_followed && !owner.is_fixed() { end.velocity - own } else { surface };
        end.velocity = carried + own + self.stride_velocity;
        Some((ground, carried))
    }

    /// The same for one that was in the air. It lands if the solver has stopped it on ground.
    fn land(&self, probe: &Probe, end: &mut State) -> Option<(Ground, DVec2)> {
        let gait = &self.gait;
        let ground = probe.ground_below(end.center, 2.0 * SLOP * gait.size)?;
        let (owner, along) = (probe.owner(ground.hit.collider), gait.along(ground.normal));
        let surface = ground.velocity(owner, &owner.end);
        let relative = end.velocity - surface;
        if relative.dot(ground.normal) > gait.least_jump
            || relative.dot(ground.hit.normal) < -gait.least_jump
            || probe.body.acceleration.dot(gait.up) > 0.0
        {
            return None;
        }
        if !self.is_jointed {
            end.velocity = surface + along * self.walk;
        }
        Some((ground, surface))
    }
}
