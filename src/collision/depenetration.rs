//! Takes a body that starts a step inside fixed shapes out of their union.
//!
//! Tested one shape at a time, such a body would meet the faces that lie hidden between touching
//! shapes. So it takes the whole step from the nearest free place, where it meets only the outer
//! surface, and is then put back by most of the way. It rises gradually, and gains no speed.

use super::broad_phase::BroadPhase;
use super::context::{ContactContext, Pair};
use super::events::ContactLog;
use super::narrow_phase::BodyPair;
use super::rules::Response;
use super::swept_body::{RECOVERY, SLOP, SweptBody};
use crate::error::{Result, push};
use crate::geometry::{Collider, ShapePair};
use crate::math::Vector;
use glam::DVec3;

/// Projections onto the nearest surface, before a body is taken to be wedged or buried.
const MAX_PROJECTIONS: usize = 6;
/// Shapes that the search for a way out may cross, in all directions together.
const MAX_CROSSINGS: usize = 512;

#[derive(Default)]
pub(super) struct Depenetration<V> {
    /// The slots of the bodies that overlap something fixed, in ascending order.
    slots: Vec<u32>,
    /// For each of those, how far it was moved.
    shifts: Vec<V>,
    /// The slots that were moved too far for their pairs to hold, in ascending order.
    stale: Vec<u32>,
    nearby: Vec<Pair>,
}

impl<V: Vector> Depenetration<V> {
    /// Moves the start of each path out of the fixed shapes, and brings `pairs` up to date.
    pub fn lift(
        &mut self,
        context: &ContactContext<V>,
        broad_phase: &mut BroadPhase<V>,
        paths: &mut Vec<SweptBody<V>>,
        pairs: &mut Vec<Pair>,
        log: &mut ContactLog<V>,
    ) -> Result<()> {
        self.find_overlaps(context, paths, pairs)?;
        let Self { slots, shifts, stale, nearby } = self;
        for &slot in slots.iter() {
            let mut search = Search { context, broad_phase, paths, slot, nearby };
            let shift = search.nearest_free_place()?.unwrap_or(V::ZERO);
            let body = &mut paths[slot as usize];
            body.start += shift;
            body.mark_deflected();
            push(shifts, shift)?;
            if shift.length() > 0.5 * SLOP * body.size + 4.0 * body.noise {
                push(stale, slot)?;
            }
        }
        let renewed = broad_phase.renew_pairs(context, paths, stale, pairs)?;
        // A body that was sunk touches what it now lies on, even if nothing presses it there.
        for pair in pairs[renewed..].iter().map(|&pair| BodyPair::new(context, paths, pair)) {
            if is_obstacle(&pair) && pair.shapes().is_within(pair.offset(0.0).to_3d(), pair.noise())
            {
                let at = pair.closest(0.0, pair.slop());
                log.begin(&pair, &at, pair.closing_speed(&at).max(0.0))?;
            }
        }
        Ok(())
    }

    fn find_overlaps(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        pairs: &[Pair],
    ) -> Result<()> {
        self.slots.clear();
        self.shifts.clear();
        self.stale.clear();
        if context.bodies.fixed.values().is_none() {
            return Ok(());
        }
        for pair in pairs.iter().map(|&pair| BodyPair::new(context, paths, pair)) {
            if is_obstacle(&pair) && pair.shapes().penetration(pair.offset(0.0).to_3d()).is_some() {
                push(&mut self.slots, if pair.a.is_fixed() { pair.pair.b } else { pair.pair.a })?;
            }
        }
        self.slots.sort_unstable();
        self.slots.dedup();
        Ok(())
    }

    /// Puts each body back by the part of its shift that later steps are to make.
    pub fn lower(&self, paths: &mut [SweptBody<V>]) {
        for (&slot, &shift) in self.slots.iter().zip(&self.shifts) {
            let (body, depth) = (&mut paths[slot as usize], shift.length());
            let least = SLOP * body.size + 1e3 * body.noise;
            if depth > least {
                body.start -= shift * (1.0 - RECOVERY.max(least / depth));
            }
        }
    }

    pub fn bodies(&self) -> &[u32] {
        &self.slots
    }
}

fn is_obstacle<V: Vector>(pair: &BodyPair<V>) -> bool {
    let has_fixed_body = pair.pair.wall.is_none() && (pair.a.is_fixed() || pair.b.is_fixed());
    has_fixed_body && pair.response() == Response::Bounce
}

/// The search for a free place for one body. Every shift is from the start of its path.
struct Search<'a, V> {
    context: &'a ContactContext<'a, V>,
    broad_phase: &'a mut BroadPhase<V>,
    paths: &'a mut Vec<SweptBody<V>>,
    slot: u32,
    nearby: &'a mut Vec<Pair>,
}

impl<V: Vector> Search<'_, V> {
    /// Visits each fixed shape near the shifted body. That shape is the first of the pair.
    fn for_each_obstacle(
        &mut self,
        shift: V,
        mut visit: impl FnMut(ShapePair, DVec3),
    ) -> Result<()> {
        let (context, body) = (self.context, &self.paths[self.slot as usize]);
        let aabb = body.local_aabb(context.bodies).shifted(body.start + shift);
        self.nearby.clear();
        let aabb = aabb.grown(context.seam_width(body));
        self.broad_phase.query(context, self.paths, self.slot, &aabb, self.nearby)?;
        for pair in self.nearby.iter().map(|&pair| BodyPair::new(context, self.paths, pair)) {
            if is_obstacle(&pair) {
                let (shapes, offset) = (pair.shapes(), pair.offset(0.0));
                if pair.a.is_fixed() {
                    visit(shapes, (offset + shift).to_3d());
                } else {
                    visit(shapes.swapped(), (shift - offset).to_3d());
                }
            }
        }
        Ok(())
    }

    /// The shortest shift found that frees the body, and keeps it inside the walls.
    fn nearest_free_place(&mut self) -> Result<Option<V>> {
        let body = self.paths[self.slot as usize];
        let (start, shape) = (body.start, body.local_aabb(self.context.bodies));
        let mut best = self.project()?;
        if best.is_some_and(|shift| shift.length() <= SLOP * body.size) {
            return Ok(best);
        }
        // A body that is only wedged moves by less than its half width, so it passes no wall.
        let (mut is_buried, point) = (false, Collider { radius: 0.0, solid: None });
        self.for_each_obstacle(V::ZERO, |shapes, offset| {
            is_buried |= ShapePair { second: point, ..shapes }.is_within(offset, shapes.noise);
        })?;
        let reach = shape.grown(self.context.seam_width(&body));
        let allows = |shift: V| is_buried || (reach.min.max(-shift).min(reach.max)) == -shift;
        best = best.filter(|&shift| allows(shift));

        // The directions along the axes advance together, the shortest first.
        let mut distances = [0.0_f64; 6];
        for _ in 0..MAX_CROSSINGS {
            let way = (0..2 * V::DIM).rev().min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            let way = way.unwrap_or(0);
            if distances[way] >= best.map_or(f64::INFINITY, V::length) {
                break;
            }
            let direction = V::unit(way / 2) * [-1.0, 1.0][way % 2];
            let (shift, mut further) = (direction * distances[way], 0.0_f64);
            let inside = self
                .context
                .walls
                .interior
                .contains(&shape.shifted(start + shift).grown(-body.noise));
            if !(inside && allows(shift)) {
                distances[way] = f64::INFINITY;
                continue;
            }
            self.for_each_obstacle(shift, |shapes, offset| {
                further = further.max(shapes.exit_distance(offset, direction.to_3d()));
            })?;
            if further == 0.0 {
                return Ok(Some(shift));
            }
            distances[way] += further;
        }
        Ok(best)
    }

    /// Moves the body out of the deepest overlap, again and again, until there is none.
    fn project(&mut self) -> Result<Option<V>> {
        let body = self.paths[self.slot as usize];
        let (shape, mut shift) = (body.local_aabb(self.context.bodies), V::ZERO);
        for _ in 0..MAX_PROJECTIONS {
            let mut deepest = (0.0, DVec3::ZERO);
            self.for_each_obstacle(shift, |shapes, offset| {
                deepest =
                    shapes.penetration(offset).filter(|it| it.0 > deepest.0).unwrap_or(deepest);
            })?;
            if deepest.0 == 0.0 {
                return Ok(Some(shift));
            }
            let place = body.start + shift + V::from_3d(deepest.1) * deepest.0;
            shift = self.context.walls.confine(place, &shape) - body.start;
        }
        Ok(None)
    }
}
