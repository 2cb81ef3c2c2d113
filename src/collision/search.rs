//! Finds the pairs whose paths come near each other, also round the sides that wrap.

use super::broad::{Aabb, Entry, Index};
use super::lanes::largest;
use super::mover::{Mover, SLOP, stay_clear};
use super::stage::{Pair, Stage};
use crate::bodies::shape::Solid;
use crate::error::{Error, Result, reserve, resize};
use crate::limits::{MAX_CONTACTS, MAX_NUMBER};
use crate::math::Vector;

/// Past this many pairs for each body, the rest are counted before any more are stored.
const TRUSTED_PER_BODY: usize = 12;
/// Overlaps between bodies that cannot meet, such as those on other layers, in one step.
const MOST_IGNORED: usize = 12 * MAX_CONTACTS;
/// A box has room for this many times the rounding error of its path.
const NOISE_MARGIN: f64 = 16.0;
/// The most times round a wrapping axis that a path is followed in one step.
const MOST_TURNS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Search<V> {
    pub pairs: Vec<Pair>,
    /// The bodies that have a size.
    sized: Index<V>,
    /// Those that have none. They never meet each other, so their pairs are never sought.
    points: Index<V>,
    /// By row, which of those two it is in.
    filed: Vec<Filed>,
    /// Around every path.
    hull: Aabb<V>,
}

#[derive(Clone, Copy, PartialEq)]
enum Filed {
    Sized,
    Point,
    Nowhere,
}

fn too_many() -> Error {
    Error::limit(format!(
        ": more than {MAX_CONTACTS} pairs of bodies are in contact; spread them out, or shrink them"
    ))
}

/// Appends a pair for each wall that `aabb` reaches.
#[inline(never)]
fn add_walls<V: Vector>(
    stage: &Stage<V>,
    row: usize,
    aabb: &Aabb<V>,
    pairs: &mut Vec<Pair>,
) -> Result<()> {
    if !stage.walls.room.contains(aabb) && !stage.movers[row].is_fixed() {
        reserve(pairs, 2 * V::DIM)?;
        let reached = (0..2 * V::DIM).filter(|&side| stage.walls.gap(aabb, side) < 0.0);
        pairs.extend(reached.map(|side| stage.wall_pair(row, side)));
    }
    Ok(())
}

/// The box that a body sweeps from `time` on, with `margin` to spare.
#[inline(never)]
fn swept<V: Vector>(stage: &Stage<V>, row: usize, time: f64, margin: f64) -> Aabb<V> {
    let (mover, shape) = (&stage.movers[row], stage.shape(row));
    let track = mover.track(time, stage.flight.dt);
    let margin = V::splat(margin + NOISE_MARGIN * mover.noise);
    Aabb { min: track.min + shape.min - margin, max: track.max + shape.max + margin }
}

/// Whether a body is on any layer, meets any, and has anything solid.
#[inline(never)]
fn can_meet<V: Vector>(stage: &Stage<V>, row: usize) -> bool {
    let (filter, solid) = (stage.bodies.filters.get(row), stage.bodies.solids.get(row).as_deref());
    filter.layer != 0
        && filter.collides_with != 0
        && !matches!(solid, Some(Solid::Mask(mask)) if mask.count == 0)
}

#[inline(always)]
fn is_in_range<V: Vector>(aabb: &Aabb<V>) -> bool {
    Aabb { min: V::splat(-2.0 * MAX_NUMBER), max: V::splat(2.0 * MAX_NUMBER) }.contains(aabb)
}

/// Whether two bodies are coasting balls that will not touch, as most neighbours in a gas are.
/// Such a pair is not listed, so a coasting body whose path changes must be followed.
#[inline(always)]
fn pass_by<V: Vector>(stage: &Stage<V>, [a, b]: [u32; 2], carry: V) -> bool {
    let (a, b) = (&stage.movers[a as usize], &stage.movers[b as usize]);
    let reach = (1.0 + 2.0 * SLOP) * (a.size + b.size);
    a.coasts & b.coasts & a.is_ball & b.is_ball
        && stay_clear(b.start + carry - a.start, b.slope - a.slope, stage.flight.dt, reach)
}

impl<V: Vector> Search<V> {
    /// Starts each body on its free flight, files the box that it sweeps, and lists its walls.
    pub fn launch(&mut self, stage: &mut Stage<V>) -> Result<()> {
        let (bodies, count) = (stage.bodies, stage.bodies.len());
        stage.movers.clear();
        reserve(stage.movers, count + 1)?;
        self.pairs.clear();
        self.filed.clear();
        self.sized.entries.clear();
        self.points.entries.clear();
        resize(&mut self.filed, count, Filed::Nowhere)?;
        let (flight, room, mut hull) = (stage.flight, stage.walls.room, Aabb::empty());
        let plain = bodies.filters.values().is_none() && bodies.solids.values().is_none();
        for row in 0..count {
            let mover = Mover::launch(bodies, &flight, row);
            stage.movers.push(mover);
            // The margin reaches what a body would lean on, were its fall stopped.
            let kick = bodies.velocities[row] - flight.velocities[row];
            let margin = 2.0 * SLOP * mover.size + largest(kick) * flight.dt;
            let bend = mover.start + mover.slope * (0.5 * flight.dt);
            let track = Aabb::around(mover.start, bend, bodies.positions[row]);
            let reach = V::splat(mover.size + margin + NOISE_MARGIN * mover.noise);
            let mut aabb = Aabb { min: track.min - reach, max: track.max + reach };
            if !(mover.is_ball && room.contains(&aabb)) {
                aabb = self.sweep_with_care(stage, row, margin)?;
            }
            // A flight that ran away is reported after the step.
            if is_in_range(&aabb) && (plain || can_meet(stage, row)) {
                self.file(row, aabb, mover.size > 0.0)?;
                hull = hull.union(&aabb);
            }
        }
        self.hull = hull;
        stage.movers.push(Mover::wall());
        self.sized.build(count, 0.0)?;
        if self.sized.entries.is_empty() {
            self.points.entries.clear();
            self.filed.fill(Filed::Nowhere);
        }
        let cell = if self.points.entries.is_empty() { 0.0 } else { self.sized.median_width() };
        self.points.build(count, cell)
    }

    /// The box that any shape sweeps once it is inside the walls. Lists the walls that it is near.
    #[inline(never)]
    fn sweep_with_care(
        &mut self,
        stage: &mut Stage<V>,
        row: usize,
        margin: f64,
    ) -> Result<Aabb<V>> {
        if !stage.movers[row].is_fixed() {
            let shape = stage.shape(row);
            stage.walls.admit(&mut stage.movers[row], &shape);
        }
        let aabb = swept(stage, row, 0.0, margin);
        add_walls(stage, row, &aabb, &mut self.pairs)?;
        Ok(aabb)
    }

    #[inline(always)]
    fn file(&mut self, row: usize, aabb: Aabb<V>, sized: bool) -> Result<()> {
        self.filed[row] = if sized { Filed::Sized } else { Filed::Point };
        let entries = if sized { &mut self.sized.entries } else { &mut self.points.entries };
        if entries.len() == entries.capacity() {
            reserve(entries, 1)?;
        }
        entries.push(Entry::new(aabb, row as u32));
        Ok(())
    }

    /// Lists every pair of bodies whose boxes overlap, or refuses if there are too many.
    pub fn find_pairs(&mut self, stage: &Stage<V>) -> Result<()> {
        let walls = self.pairs.len();
        let trusted = (TRUSTED_PER_BODY * stage.bodies.len()).clamp(1 << 16, 1 << 21);
        let found = self.list_pairs(stage, trusted)?;
        if found > trusted {
            self.pairs.truncate(walls);
            self.list_pairs(stage, found)?;
        }
        Ok(())
    }

    /// Counts the pairs, and lists them while there are no more than `room`.
    fn list_pairs(&mut self, stage: &Stage<V>, room: usize) -> Result<usize> {
        let (mut found, mut seen) = (0, 0);
        let mut pairs = std::mem::take(&mut self.pairs);
        let take: &mut ImageSink = &mut |batch, image| {
            let (listing, carry) = (found <= room, stage.carry(image));
            reserve(&mut pairs, if listing { batch.len() } else { 0 })?;
            for &rows in batch.iter().filter(|&&rows| !pass_by(stage, rows, carry)) {
                if let Some(pair) = stage.pair(rows[0], rows[1], image) {
                    found += 1;
                    if listing {
                        pairs.push(pair);
                    }
                }
            }
            seen += batch.len();
            if found > MAX_CONTACTS || seen > MOST_IGNORED { Err(too_many()) } else { Ok(()) }
        };
        self.sized.pairs(&mut |batch| take(batch, [0; 3]))?;
        if stage.walls.period != V::ZERO || !self.points.entries.is_empty() {
            for row in 0..stage.bodies.len() as u32 {
                let is_point = self.filed[row as usize] == Filed::Point;
                let Some(aabb) = self.index(row).map(|index| *index.aabb(row)) else { continue };
                // Two sized bodies find each other at opposite images, and one of those is enough.
                let wanted = |image: [i8; 3]| is_point || image > [0; 3];
                self.images(stage, &aabb, &mut |search, image, moved| {
                    let rows = if wanted(image) { search.sized.query(moved)? } else { &[] };
                    rows.iter().try_for_each(|&other| take(&[[row, other]], image))
                })?;
            }
        }
        self.pairs = pairs;
        Ok(found)
    }

    fn index(&mut self, row: u32) -> Option<&mut Index<V>> {
        match self.filed[row as usize] {
            Filed::Sized => Some(&mut self.sized),
            Filed::Point => Some(&mut self.points),
            Filed::Nowhere => None,
        }
    }

    /// Visits each image of the other bodies that may reach `aabb`, with `aabb` carried back by it.
    fn images(
        &mut self,
        stage: &Stage<V>,
        aabb: &Aabb<V>,
        visit: &mut ImageVisitor<V>,
    ) -> Result<()> {
        if stage.walls.period == V::ZERO {
            return visit(self, [0; 3], aabb);
        }
        let (mut least, mut most) = ([0; 3], [0; 3]);
        for axis in (0..V::DIM).filter(|&axis| stage.walls.period[axis] > 0.0) {
            let turns =
                |length: f64| (length / stage.walls.period[axis]).clamp(0.0, MOST_TURNS) as i8;
            least[axis] = -turns(self.hull.max[axis] - aabb.min[axis]);
            most[axis] = turns(aabb.max[axis] - self.hull.min[axis]);
        }
        for z in least[2]..most[2] + 1 {
            for y in least[1]..most[1] + 1 {
                for x in least[0]..most[0] + 1 {
                    visit(self, [x, y, z], &aabb.shifted(-stage.carry([x, y, z])))?;
                }
            }
        }
        Ok(())
    }

    /// Whether a body's new path may meet more than the pairs that were listed for it.
    pub fn has_strayed(&mut self, stage: &Stage<V>, row: u32) -> bool {
        let aabb = swept(stage, row as usize, 0.0, 0.0);
        let mover = &stage.movers[row as usize];
        mover.changed
            && (mover.coasts
                || self.index(row).is_none_or(|index| !index.aabb(row).contains(&aabb)))
    }

    /// Files the path that a body takes from `time` on, and lists what it may meet on it.
    pub fn follow(
        &mut self,
        stage: &Stage<V>,
        row: u32,
        time: f64,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let aabb = swept(stage, row as usize, time, 0.0);
        pairs.clear();
        add_walls(stage, row as usize, &aabb, pairs)?;
        let Some(index) = self.index(row).filter(|_| is_in_range(&aabb)) else {
            return Ok(());
        };
        index.update(row, &aabb)?;
        self.hull = self.hull.union(&aabb);
        let meets_points =
            self.filed[row as usize] == Filed::Sized && !self.points.entries.is_empty();
        self.images(stage, &aabb, &mut |search, image, moved| {
            for index in [&mut search.sized, &mut search.points]
                .into_iter()
                .take(1 + usize::from(meets_points))
            {
                let rows = index.query(moved)?;
                if pairs.capacity() - pairs.len() < rows.len() {
                    reserve(pairs, rows.len())?;
                }
                for &other in rows {
                    if let Some(pair) = stage.pair(row, other, image) {
                        pairs.push(pair);
                    }
                }
            }
            Ok(())
        })
    }
}

type ImageVisitor<'a, V> = dyn FnMut(&mut Search<V>, [i8; 3], &Aabb<V>) -> Result<()> + 'a;
type ImageSink<'a> = dyn FnMut(&[[u32; 2]], [i8; 3]) -> Result<()> + 'a;
