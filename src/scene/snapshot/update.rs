//! Updates: what some steps have changed, so that a copy on another thread need not take them.
//!
//! An update has the frame of a snapshot, and passes only between two copies of one build. It holds
//! the history and the few columns that steps change. Positions and velocities go beside it, so that
//! they are neither copied twice nor summed. After steps that removed a body, a force or a joint, it
//! is a whole snapshot.

use super::envelope::{Draft, Sections, Tag};
use super::{SCENE, columns, scene_in};
use crate::bodies::{Event, EventQueue, PackedStar};
use crate::bytes::require;
use crate::error::{Error, Result, push, reserve};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::rigid::World;
use crate::simulation::{Simulation, between};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// A [`Span`].
const SPAN: Tag = *b"span";
/// The rows of the stars that were reborn, and then those stars.
const BIRTHS: Tag = *b"born";
/// The other plain columns that a step may change.
const STEPPED: [Tag; 5] = [*b"seek", *b"ornt", *b"spin", *b"actv", *b"char"];
/// Bodies whose motion is read at a time, while it stays in the cache.
const BLOCK: usize = 1024;

/// The steps that an update stands for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Span {
    start: f64,
    end: f64,
    steps: u32,
    /// Of the positions at the start.
    components: u32,
}

/// Fills a block with the numbers from an index on, of all positions and then all velocities.
type Motion<'a> = &'a mut dyn FnMut(usize, &mut [f64]) -> Result<()>;

/// Keeps a picture where it is while its bodies jump some steps ahead.
#[derive(Clone, Copy)]
struct Blend<V> {
    /// The steps by which the picture lags before the update, and the reciprocal of those after it.
    lag: f64,
    share: f64,
    /// A body that has gone farther along an axis has wrapped.
    reach: V,
}

impl<V: Vector> Blend<V> {
    /// The previous position, a step back along the line from `new` to where the body is shown.
    #[inline]
    fn position(&self, old: V, previous: Option<V>, new: V) -> Option<V> {
        let glides = new != old && ((new - old).abs() - self.reach).max_element() <= 0.0;
        glides.then(|| new + (between(old, previous, self.lag) - new) * self.share)
    }

    fn orientation(&self, old: f64, previous: Option<f64>, new: f64) -> Option<f64> {
        (new != old)
            .then(|| new + (old + (previous.unwrap_or(old) - old) * self.lag - new) * self.share)
    }
}

impl<V: Vector> Simulation<V> {
    /// Takes `steps` steps, and returns the update for a copy that has not. It drops older events.
    pub(crate) fn step_for_update(&mut self, steps: u32) -> Result<Vec<u8>> {
        let (start, components) = (self.time, (self.count() * V::DIM) as u32);
        let (structure, mut old_stars) = (self.structure(), Vec::new());
        let stars = self.bodies.stars.values().unwrap_or_default();
        reserve(&mut old_stars, stars.len())?;
        old_stars.extend_from_slice(stars);
        self.events = EventQueue::default();
        self.step_by(steps)?;

        let mut draft = Draft::new()?;
        let span = Span { start, end: self.time, steps, components };
        draft.section(SPAN, &mut |out| out.value(span))?;
        if self.structure() == structure {
            self.save_stepped_columns(&old_stars, &mut draft)?;
        } else {
            self.save_contents(&mut draft)?;
        }
        self.save_history(&mut draft)?;
        draft.seal()
    }

    /// This changes when a step removes a body, a force or a joint.
    fn structure(&self) -> [u64; 3] {
        let joints = self.rigid().map_or(0, |(world, store)| world.joints.living(store).count());
        [self.bodies.revision, self.forces.revision, joints as u64]
    }

    fn save_stepped_columns(&self, old_stars: &[PackedStar], draft: &mut Draft) -> Result<()> {
        let (mut rows, mut born) = (Vec::new(), Vec::new());
        let stars = self.bodies.stars.values().unwrap_or_default();
        for ((row, &new), &old) in (0_u32..).zip(stars).zip(old_stars) {
            if bytemuck::cast::<_, u64>(new) != bytemuck::cast::<_, u64>(old) {
                push(&mut rows, row)?;
                push(&mut born, new)?;
            }
        }
        draft.section(BIRTHS, &mut |out| out.list(&rows).and_then(|()| out.list(&born)))?;
        let mut stepped =
            columns::plain(&self.bodies).into_iter().filter(|(tag, _)| STEPPED.contains(tag));
        stepped.try_for_each(|(tag, column)| column.save(tag, draft))
    }

    /// Becomes what the copy that made `update` is, but keeps its view and its unread events. The
    /// picture stays where it was, and lags by that many more steps.
    ///
    /// An update that is damaged, or made for another state, changes nothing. `motion`, which has
    /// `length` numbers, is checked as it is read, so one that is out of range leaves the bodies
    /// finite but partly updated.
    pub(crate) fn apply_update(
        &mut self,
        update: &[u8],
        (length, motion): (usize, Motion),
    ) -> Result<()> {
        let (sections, mut span) = (Sections::open(update)?, Span::zeroed());
        sections.read(SPAN, &mut |input| input.value().map(|read| span = read))?;
        let is_next = span.start == self.time && span.components as usize == self.count() * V::DIM;
        if !(is_next && span.steps > 0 && (span.start..=MAX_NUMBER).contains(&span.end)) {
            return Err(Error::invalid(": the update does not follow from this state"));
        }
        let lag = self.lag() + f64::from(span.steps);
        let reach = self.bounds.as_ref().map_or(V::splat(f64::INFINITY), |bounds| {
            (bounds.max.to::<V>() - bounds.min.to()) * 0.5
        });
        let blend = Blend { lag: self.lag(), share: 1.0 / lag, reach };
        let unread = if sections.find(SCENE).is_some() {
            self.take_snapshot(&sections, blend)?
        } else if length < 2 * span.components as usize {
            return Err(Error::invalid("must hold every position and velocity").at("motion"));
        } else {
            self.take_motion(motion, blend)?;
            self.take_stepped_columns(&sections, blend)?;
            self.take_history(&sections)?
        };
        let fresh = std::mem::replace(&mut self.events, unread);
        fresh.unread.into_iter().for_each(|event| self.events.push(event));
        // A queue that has overflowed is full, so its events have pushed out all the older ones.
        if let Some(overflow) = fresh.overflow {
            let count = overflow.count + self.events.overflow.map_or(0, |older| older.count);
            self.events.overflow = Some(Event { count, ..overflow });
        }
        self.time = span.end;
        self.set_lag(lag);
        Ok(())
    }

    /// Returns the events that were unread.
    fn take_snapshot(&mut self, sections: &Sections, blend: Blend<V>) -> Result<EventQueue<V>> {
        let mut loaded = Self::from_sections(sections, &scene_in(sections)?)?;
        let (count, old, new) = (loaded.count(), &self.bodies, &mut loaded.bodies);
        for row in 0..count {
            let was =
                old.ids.find(new.id(row)).filter(|&was| old.stars.get(was) == new.stars.get(row));
            let position = was.and_then(|was| {
                blend.position(old.positions[was], *old.previous.get(was), new.positions[row])
            });
            new.previous.set(row, position, count)?;
            let orientation = was.and_then(|was| {
                let previous = *old.previous_orientations.get(was);
                blend.orientation(*old.orientations.get(was), previous, *new.orientations.get(row))
            });
            new.previous_orientations.set(row, orientation, count)?;
        }
        loaded.view = std::mem::take(&mut self.view);
        let unread = std::mem::take(&mut self.events);
        self.replace_with(loaded);
        Ok(unread)
    }

    fn take_motion(&mut self, motion: Motion, blend: Blend<V>) -> Result<()> {
        self.query_index.note_motion();
        let (count, bodies) = (self.count(), &mut self.bodies);
        let mut block = [V::ZERO; BLOCK];
        let rows = bodies
            .positions
            .chunks_mut(BLOCK)
            .zip(bodies.previous.create(count)?.chunks_mut(BLOCK));
        for (first, (positions, previous)) in (0..).step_by(BLOCK).zip(rows) {
            let new = read_vectors(motion, first, &mut block[..positions.len()])?;
            for ((position, previous), &new) in positions.iter_mut().zip(previous).zip(new) {
                (*previous, *position) = (blend.position(*position, *previous, new), new);
            }
        }
        for (first, velocities) in (count..).step_by(BLOCK).zip(bodies.velocities.chunks_mut(BLOCK))
        {
            velocities.copy_from_slice(read_vectors(
                motion,
                first,
                &mut block[..velocities.len()],
            )?);
        }
        Ok(())
    }

    fn take_stepped_columns(&mut self, sections: &Sections, blend: Blend<V>) -> Result<()> {
        let (count, bodies) = (self.count(), &mut self.bodies);
        sections.read(BIRTHS, &mut |input| {
            for (row, star) in input.list::<u32>()?.into_iter().zip(input.list()?) {
                require((row as usize) < count)?;
                bodies.stars.set(row as usize, star, count)?;
                bodies.previous.set(row as usize, None, count)?;
            }
            Ok(())
        })?;
        let old = bodies.orientations.clone();
        for (tag, column) in columns::plain_mut(bodies) {
            if STEPPED.contains(&tag) {
                sections.read(tag, &mut |input| column.load(count, input))?;
            }
        }
        for (row, &new) in bodies.orientations.values().unwrap_or_default().iter().enumerate() {
            let previous =
                blend.orientation(*old.get(row), *bodies.previous_orientations.get(row), new);
            bodies.previous_orientations.set(row, previous, count)?;
        }
        bodies.review_stillness(0..count);
        Ok(())
    }

    /// Returns the events that were unread.
    fn take_history(&mut self, sections: &Sections) -> Result<EventQueue<V>> {
        let (bounds, collisions) = (self.bounds.clone(), self.collisions.clone());
        if let Some((world, store)) = self.rigid_mut() {
            let mut joints = std::mem::take(&mut world.joints);
            joints.drop_gone(store);
            *world = World::new(world.settings, bounds.as_ref(), collisions.as_ref());
            world.joints = joints;
        }
        let unread = std::mem::take(&mut self.events);
        self.restore_history(sections).map(|()| unread)
    }

    /// Brings the picture `steps` nearer to the present, and returns how many it still lags by.
    pub(crate) fn glide(&mut self, steps: f64) -> f64 {
        let lag = (self.lag() - steps).max(0.0);
        if self.remainder.is_some() {
            self.set_lag(lag);
        }
        lag
    }

    fn set_lag(&mut self, steps: f64) {
        self.remainder = Some((1.0 - steps) * self.dt);
    }
}

/// Fills `block` with the vectors from the `first` on, which must be in range.
fn read_vectors<'a, V: Vector>(
    motion: Motion,
    first: usize,
    block: &'a mut [V],
) -> Result<&'a [V]> {
    motion(first * V::DIM, cast_slice_mut(block))?;
    // With no early exit, the loop uses SIMD.
    let numbers: &[f64] = cast_slice(block);
    if numbers.iter().fold(true, |all, number| all & (number.abs() <= MAX_NUMBER)) {
        return Ok(block);
    }
    Err(Error::invalid("must hold only numbers from -1e60 to 1e60").at("motion"))
}
