//! The end of a step: which pairs no longer touch.

use super::Response;
use super::stage::{Pair, Spot, Stage};
use super::touches::{Key, Touch};
use super::walls::Side;
use crate::bodies::EventKind;
use crate::math::Vector;

impl<V: Vector> Stage<'_, V> {
    /// Forgets the pairs that no longer touch at the end of the step, and reports them.
    pub fn part(&mut self) {
        let (dt, mut kept) = (self.flight.dt, 0);
        for place in 0..self.touches.list.len() {
            let touch = self.touches.list[place];
            let pair = if touch.confirmed != 0 { None } else { self.recall(touch.key) };
            if touch.confirmed != 0 || pair.is_some_and(|pair| self.still_touches(pair)) {
                self.touches.list[kept] = Touch { confirmed: 0, ..touch };
                kept += 1;
                continue;
            }
            let nowhere = Spot { time: dt, point: V::ZERO, normal: V::ZERO };
            let spot = pair.map_or(nowhere, |pair| self.nearest(pair, dt, self.travel(pair)));
            let speed = pair.map_or(0.0, |pair| self.closing(pair, &spot));
            self.report(EventKind::ContactEnd, touch.key, &spot, speed);
        }
        self.touches.list.truncate(kept);
    }

    /// About how far a pair can have parted in this step.
    fn travel(&self, pair: Pair) -> f64 {
        (self.offset(pair, self.flight.dt) - self.offset(pair, 0.0)).length()
            + 4.0 * self.slop(pair)
    }

    /// The pair that `key` names, if its bodies are still there and can still meet.
    fn recall(&self, key: Key) -> Option<Pair> {
        let find = |id| self.find(id).filter(|&slot| !self.movers[slot].is_gone());
        let (a, b) = (find(key.a)?, find(key.b)?);
        if a == b {
            return Some(self.wall_pair(a, key.side as Side))
                .filter(|_| (key.side as usize) < 2 * V::DIM);
        }
        let (a, b) = (a as u32, b as u32);
        let mut pair = self.can_meet(a, b).then(|| self.pair(a, b, [0; 3]))?;
        let offset = self.offset(pair, self.flight.dt);
        for axis in (0..V::DIM).filter(|&axis| self.walls.period[axis] > 0.0) {
            pair.image[axis] = (0.5 - offset[axis] / self.walls.period[axis]).floor() as i8;
        }
        Some(pair)
    }

    fn still_touches(&self, pair: Pair) -> bool {
        let dt = self.flight.dt;
        let within =
            if self.response(pair) == Response::Bounce { 2.0 * self.slop(pair) } else { 0.0 };
        match self.simple_gap(pair, dt) {
            Some((gap, _)) => gap <= within,
            None => self.meeting(pair).is_within(self.offset(pair, dt).to_3d(), within),
        }
    }
}
