//! The box that each body sweeps in a step, and the pairs whose boxes overlap.

use super::groups::{GENERAL, GROUPS, Groups};
use super::images::for_each_image;
use super::still_bodies::StillBodies;
use crate::collision::context::{ContactContext, Image, Pair};
use crate::collision::prefetch::{self, BATCH};
use crate::collision::swept_body::{NOISE_MARGIN, PathState, SLOP, SweptBody, stay_apart};
use crate::collision::walls::Side;
use crate::error::{Error, Result, push, reserve};
use crate::geometry::Aabb;
use crate::geometry::lanes::largest;
use crate::limits::{MAX_CONTACTS, MAX_NUMBER};
use crate::math::Vector;

/// Past this many pairs for each body, the rest are counted before any more are stored.
const TRUSTED_PER_BODY: usize = 12;
/// Overlaps between bodies that cannot meet, such as fixed ones, in one step.
const MAX_IGNORED: usize = 12 * MAX_CONTACTS;
/// So many pairs at once are one body's, with others from all over memory.
const SCATTERED: usize = 1 << 13;
/// The columns of fewer bodies than this stay in the cache.
const UNCACHED: usize = 1 << 14;

#[derive(Default)]
pub(in crate::collision) struct BroadPhase<V> {
    pub still: StillBodies<V>,
    groups: Groups<V>,
    /// Around every path.
    hull: Aabb<V>,
    confined: Vec<u32>,
}

impl<V: Vector> BroadPhase<V> {
    /// Sets `paths` to the free flights, indexes their boxes, and sets `pairs` to those with walls.
    /// It is one pass, so that each path is read while it is in the cache.
    #[inline(never)]
    pub fn build(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let (bodies, flight, rows) = (context.bodies, context.flight, &context.order.rows);
        paths.clear();
        pairs.clear();
        reserve(paths, rows.len() + 1)?;
        self.confined.clear();
        self.groups.clear(rows.len())?;
        let (interior, mut hull) = (context.walls.interior, Aabb::empty());
        for (slot, &row) in rows.iter().enumerate() {
            if rows.len() > UNCACHED && slot % BATCH == 0 {
                prefetch::bodies(bodies, &flight, &rows[slot..rows.len().min(slot + BATCH)]);
            }
            let (row, body) = (row as usize, SweptBody::new(bodies, &flight, row as usize));
            paths.push(body);
            let control = body.start + body.slope * (0.5 * flight.dt);
            let track = Aabb::around(body.start, control, bodies.positions[row]);
            let margin = resting_margin(&body, flight.dt);
            let mut aabb = track.grown(body.size + margin + NOISE_MARGIN * body.noise);
            if !(body.is_ball && interior.contains(&aabb)) {
                aabb = self.sweep_inside_walls(context, slot, &mut paths[slot], pairs)?;
            }
            // A flight that ran away is reported after the step.
            if is_in_range(&aabb) && !body.has_no_pixels(bodies) {
                self.groups.insert(slot, aabb, body.size, bodies.filters.get(row))?;
                hull = hull.union(&aabb);
            }
        }
        self.hull = hull;
        paths.push(SweptBody::wall());
        self.groups.build()
    }

    /// The box that any shape sweeps once it is inside the walls. Lists the walls that it is near.
    #[inline(never)]
    fn sweep_inside_walls(
        &mut self,
        context: &ContactContext<V>,
        slot: usize,
        body: &mut SweptBody<V>,
        pairs: &mut Vec<Pair>,
    ) -> Result<Aabb<V>> {
        if !body.is_fixed() {
            context.walls.confine_start(body, &body.local_aabb(context.bodies));
        }
        if body.state != PathState::Free {
            push(&mut self.confined, slot as u32)?;
        }
        let aabb = resting_aabb(context, body);
        add_walls(context, slot, body, &aabb, pairs)?;
        Ok(aabb)
    }

    /// The slots of the bodies that started in a wall, and were moved out of it.
    pub fn confined(&self) -> &[u32] {
        &self.confined
    }

    /// Appends every pair of bodies whose boxes overlap, or refuses if there are too many.
    pub fn find_pairs(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let walls = pairs.len();
        let trusted = (TRUSTED_PER_BODY * context.order.rows.len()).clamp(1 << 16, 1 << 21);
        let found = self.count_pairs(context, paths, trusted, pairs)?;
        if found > trusted {
            pairs.truncate(walls);
            self.count_pairs(context, paths, found, pairs)?;
        }
        for slot in 0..if self.still.are_apart() { context.order.rows.len() } else { 0 } {
            let aabb = resting_aabb(context, &paths[slot]);
            if is_in_range(&aabb) {
                self.still.query(context, paths, slot as u32, &aabb, pairs)?;
            }
            if pairs.len() > MAX_CONTACTS + walls {
                return Err(too_many());
            }
        }
        Ok(())
    }

    /// Counts the pairs, and lists them while there are no more than `room`.
    fn count_pairs(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        room: usize,
        pairs: &mut Vec<Pair>,
    ) -> Result<usize> {
        let (mut found, mut seen) = (0, 0);
        let mut take = |batch: &[[u32; 2]], image: Image| {
            let (listing, shift) = (found <= room, context.shift(image));
            reserve(pairs, if listing { batch.len() } else { 0 })?;
            for (place, &[a, b]) in batch.iter().enumerate() {
                if batch.len() > SCATTERED && place % BATCH == 0 {
                    prefetch::paths(paths, &batch[place..batch.len().min(place + BATCH)]);
                }
                let (first, second) = (&paths[a as usize], &paths[b as usize]);
                if !pass_by(first, second, shift, context.flight.dt)
                    && context.can_meet(first, second)
                {
                    found += 1;
                    if listing {
                        pairs.push(Pair::new(paths, a, b, image));
                    }
                }
            }
            seen += batch.len();
            if found > MAX_CONTACTS || seen > MAX_IGNORED { Err(too_many()) } else { Ok(()) }
        };
        for group in 0..GROUPS {
            for other in self.groups.partners(group) {
                let indexes = &mut self.groups.indexes;
                let count = indexes[group].entries.len();
                if other == group {
                    debug_assert_eq!(group, GENERAL);
                    indexes[group].pairs(&mut |batch| take(batch, [0; 3]))?;
                    if context.walls.period == V::ZERO {
                        continue;
                    }
                } else if (count, group) > (indexes[other].entries.len(), other) {
                    // Of two groups, the smaller looks in the larger.
                    continue;
                }
                for place in 0..count {
                    let entry = indexes[group].entries[place];
                    for_each_image(context, &self.hull, &entry.aabb, |image, aabb| {
                        // Within a group, a pair is found at two opposite images. One is enough.
                        let wanted = other != group || image > [0; 3];
                        let slots = if wanted { indexes[other].query(aabb)? } else { &[] };
                        slots.iter().try_for_each(|&slot| take(&[[entry.slot, slot]], image))
                    })?;
                }
            }
        }
        Ok(found)
    }

    /// Whether a body's new path may meet more than the pairs that were listed for it.
    pub fn is_stale(
        &mut self,
        context: &ContactContext<V>,
        slot: u32,
        body: &SweptBody<V>,
    ) -> bool {
        let aabb = swept_aabb(context, body, 0.0, 0.0);
        let group = self.groups.group_of(slot);
        body.state != PathState::Free
            && (body.coasts
                || group.is_none_or(|group| !self.groups.indexes[group].aabb(slot).contains(&aabb)))
    }

    /// Indexes the path that a body takes from `time` on, and sets `pairs` to what it may meet.
    pub fn update(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        slot: u32,
        time: f64,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let aabb = swept_aabb(context, &paths[slot as usize], time, 0.0);
        pairs.clear();
        add_walls(context, slot as usize, &paths[slot as usize], &aabb, pairs)?;
        self.move_box(slot, &aabb)?;
        self.query(context, paths, slot, &aabb, pairs)
    }

    /// Lists anew the pairs of the bodies in `slots`, which ascend, and whose paths have moved.
    /// Returns the place where the new pairs start.
    pub fn renew_pairs(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        slots: &[u32],
        pairs: &mut Vec<Pair>,
    ) -> Result<usize> {
        if slots.is_empty() {
            return Ok(pairs.len());
        }
        let is_moved = |slot: u32| slots.binary_search(&slot).is_ok();
        pairs.retain(|pair| !is_moved(pair.a) && !is_moved(pair.b));
        let kept = pairs.len();
        for &slot in slots {
            self.move_box(slot, &resting_aabb(context, &paths[slot as usize]))?;
        }
        for &slot in slots {
            let (first, aabb) = (pairs.len(), resting_aabb(context, &paths[slot as usize]));
            self.query(context, paths, slot, &aabb, pairs)?;
            // Two moved bodies find each other, and the later one's pair is kept.
            let is_repeat =
                |pair: &mut Pair| pair.a.max(pair.b) > slot && is_moved(pair.a.max(pair.b));
            pairs.extract_if(first.., is_repeat).for_each(drop);
            add_walls(context, slot as usize, &paths[slot as usize], &aabb, pairs)?;
            if pairs.len() > MAX_CONTACTS {
                return Err(too_many());
            }
        }
        Ok(kept)
    }

    #[inline]
    fn move_box(&mut self, slot: u32, aabb: &Aabb<V>) -> Result<()> {
        let Some(group) = self.groups.group_of(slot).filter(|_| is_in_range(aabb)) else {
            return Ok(());
        };
        self.hull = self.hull.union(aabb);
        self.groups.indexes[group].update(slot, aabb)
    }

    /// Appends the pairs of a body with those that it can meet within `aabb`.
    #[inline]
    pub fn query(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        slot: u32,
        aabb: &Aabb<V>,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        if !is_in_range(aabb) {
            return Ok(());
        }
        if self.still.are_apart() {
            self.still.query(context, paths, slot, aabb, pairs)?;
        }
        let Some(group) = self.groups.group_of(slot) else { return Ok(()) };
        let (paths, body) = (&paths[..], &paths[slot as usize]);
        for_each_image(context, &self.hull, aabb, |image, aabb| {
            for other in self.groups.partners(group) {
                for &found in self.groups.indexes[other].query(aabb)? {
                    if context.can_meet(body, &paths[found as usize]) {
                        push(pairs, Pair::new(paths, slot, found, image))?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// A margin that reaches what a body would rest on, were its fall stopped.
#[inline(always)]
fn resting_margin<V: Vector>(body: &SweptBody<V>, dt: f64) -> f64 {
    2.0 * SLOP * body.size + largest(body.kick) * dt
}

/// The box that a body sweeps in the whole step, with that margin.
#[inline]
fn resting_aabb<V: Vector>(context: &ContactContext<V>, body: &SweptBody<V>) -> Aabb<V> {
    swept_aabb(context, body, 0.0, resting_margin(body, context.flight.dt))
}

/// The box that a body sweeps from `time` on, with `margin` to spare.
#[inline]
fn swept_aabb<V: Vector>(
    context: &ContactContext<V>,
    body: &SweptBody<V>,
    time: f64,
    margin: f64,
) -> Aabb<V> {
    let track = body.track(time, context.flight.dt);
    // A fixed shape's box also has room for the padding of the bodies that it meets.
    let margin = margin + if body.is_fixed() { 2.0 * context.seam } else { 0.0 };
    track.swept(&body.local_aabb(context.bodies)).grown(margin + NOISE_MARGIN * body.noise)
}

/// Appends a pair for each wall that `aabb` reaches.
#[inline]
fn add_walls<V: Vector>(
    context: &ContactContext<V>,
    slot: usize,
    body: &SweptBody<V>,
    aabb: &Aabb<V>,
    pairs: &mut Vec<Pair>,
) -> Result<()> {
    if !context.walls.interior.contains(aabb) && !body.is_fixed() {
        reserve(pairs, 2 * V::DIM)?;
        let reached = Side::all::<V>().filter(|&side| context.walls.distance(aabb, side) < 0.0);
        pairs.extend(reached.map(|side| context.wall_pair(slot, side)));
    }
    Ok(())
}

/// Whether two bodies are coasting balls that will not touch, as most neighbours in a gas are.
/// Such a pair is not listed, so a coasting body whose path changes is always stale.
#[inline(always)]
fn pass_by<V: Vector>(a: &SweptBody<V>, b: &SweptBody<V>, shift: V, dt: f64) -> bool {
    let reach = (1.0 + 2.0 * SLOP) * (a.size + b.size);
    a.coasts & b.coasts & a.is_ball & b.is_ball
        && stay_apart(b.start + shift - a.start, b.slope - a.slope, dt, reach)
}

#[inline(always)]
fn is_in_range<V: Vector>(aabb: &Aabb<V>) -> bool {
    Aabb { min: V::splat(-2.0 * MAX_NUMBER), max: V::splat(2.0 * MAX_NUMBER) }.contains(aabb)
}

fn too_many() -> Error {
    Error::limit(format!(
        ": more than {MAX_CONTACTS} pairs of bodies are in contact; spread them out, or shrink them"
    ))
}
