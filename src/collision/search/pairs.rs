//! Lists the pairs whose free flights come near each other.

use super::{Filed, Search};
use crate::collision::fetch::{self, BATCH};
use crate::collision::mover::{SLOP, stay_clear};
use crate::collision::stage::Stage;
use crate::error::{Error, Result, reserve};
use crate::limits::MAX_CONTACTS;
use crate::math::Vector;

/// Past this many pairs for each body, the rest are counted before any more are stored.
const TRUSTED_PER_BODY: usize = 12;
/// Overlaps between bodies that cannot meet, such as those on other layers, in one step.
const MOST_IGNORED: usize = 12 * MAX_CONTACTS;
/// So many pairs at once are one body's, with others from all over memory.
const CROWD: usize = 1 << 13;

type ImageSink<'a> = dyn FnMut(&[[u32; 2]], [i8; 3]) -> Result<()> + 'a;

impl<V: Vector> Search<V> {
    /// Lists every pair of bodies whose boxes overlap, or refuses if there are too many.
    pub fn find_pairs(&mut self, stage: &Stage<V>) -> Result<()> {
        let walls = self.pairs.len();
        let trusted = (TRUSTED_PER_BODY * stage.count()).clamp(1 << 16, 1 << 21);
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
            for (place, &[a, b]) in batch.iter().enumerate() {
                if batch.len() > CROWD && place % BATCH == 0 {
                    fetch::movers(stage.movers, &batch[place..batch.len().min(place + BATCH)]);
                }
                if !pass_by(stage, [a, b], carry) && stage.can_meet(a, b) {
                    found += 1;
                    if listing {
                        pairs.push(stage.pair(a, b, image));
                    }
                }
            }
            seen += batch.len();
            if found > MAX_CONTACTS || seen > MOST_IGNORED { Err(too_many()) } else { Ok(()) }
        };
        self.sized.pairs(&mut |batch| take(batch, [0; 3]))?;
        if stage.walls.period != V::ZERO || !self.points.entries.is_empty() {
            for slot in 0..stage.count() as u32 {
                let is_point = self.filed[slot as usize] == Filed::Point;
                let Some(aabb) = self.index(slot).map(|index| *index.aabb(slot)) else { continue };
                // Two sized bodies find each other at opposite images, and one of those is enough.
                let wanted = |image: [i8; 3]| is_point || image > [0; 3];
                self.images(stage, &aabb, &mut |search, image, moved| {
                    let slots = if wanted(image) { search.sized.query(moved)? } else { &[] };
                    slots.iter().try_for_each(|&other| take(&[[slot, other]], image))
                })?;
            }
        }
        self.pairs = pairs;
        Ok(found)
    }
}

fn too_many() -> Error {
    Error::limit(format!(
        ": more than {MAX_CONTACTS} pairs of bodies are in contact; spread them out, or shrink them"
    ))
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
