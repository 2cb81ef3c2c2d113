//! Keeps still bodies out of a step until a path comes near one. It is then given a slot.

use super::images::for_each_image;
use crate::bodies::{Bodies, BodyId, EditMark, Runs};
use crate::collision::context::{ContactContext, Pair, seam_of};
use crate::collision::rules::{Collisions, Response};
use crate::collision::swept_body::{NOISE, NOISE_MARGIN, SLOP, SweptBody};
use crate::error::{Result, push, reserve, resize};
use crate::geometry::lanes::largest;
use crate::geometry::{Aabb, Collider, StillTree};
use crate::math::Vector;

#[derive(Default)]
pub(in crate::collision) struct StillBodies<V> {
    /// Whether they are kept out of this step. If not, they have slots as other bodies do.
    are_apart: bool,
    tree: StillTree<V>,
    seen: EditMark,
    /// Around all of them, and perhaps more.
    hull: Aabb<V>,
    /// The widest seam that one of them needs, and that body.
    widest: (f64, Option<BodyId>),
    /// By row, its slot. That counts only if the path there is this row's.
    slots: Vec<u32>,
    found: Vec<BodyId>,
}

impl<V: Vector> StillBodies<V> {
    /// Starts a step. Returns the rows that get slots at once, and the seam that the others need.
    pub fn begin(&mut self, bodies: &Bodies<V>, rules: &Collisions) -> Result<(Runs, f64)> {
        // A search of the tree for a moving body costs nearly as much as slots for two still ones.
        // In a merge, a fixed body grows part way through the step.
        let (still, moving) = (bodies.still_count(), bodies.len() - bodies.still_count());
        self.are_apart = still > 2 * moving && rules.response != Response::Merge;
        if !self.are_apart {
            return Ok((bodies.all_runs(), 0.0));
        }
        resize(&mut self.slots, bodies.len(), 0)?;
        if self.seen != bodies.edit_mark() {
            self.tree.refresh(bodies, &|row| aabb_of(bodies, row))?;
            self.measure(bodies);
        }
        Ok((bodies.moving_runs(), self.widest.0))
    }

    /// Brings `hull` and `widest` up to date.
    fn measure(&mut self, bodies: &Bodies<V>) {
        let seam = |row: usize| seam_of(bodies, row, bodies.positions[row]);
        let (width, id) = self.widest;
        let row = id.and_then(|id| bodies.ids.find(id));
        let still_holds = row.is_some_and(|row| bodies.is_still(row) && seam(row) >= width);
        if !still_holds || bodies.still_edits(self.seen).is_none() {
            (self.seen, self.hull, self.widest) = (EditMark::default(), Aabb::empty(), (0.0, None));
        }
        for row in bodies.edited_still_rows(self.seen).filter(|&row| bodies.is_still(row)) {
            self.hull = self.hull.union(&aabb_of(bodies, row));
            if self.widest.1.is_none() || seam(row) > self.widest.0 {
                self.widest = (seam(row), Some(bodies.id(row)));
            }
        }
        self.seen = bodies.edit_mark();
    }

    pub fn are_apart(&self) -> bool {
        self.are_apart
    }

    /// Makes room among the paths for `count` more slots.
    pub fn make_room(&self, paths: &mut Vec<SweptBody<V>>, count: usize) -> Result<()> {
        reserve(paths, if self.are_apart { count } else { 0 })
    }

    /// The slot of any body, unless it has been removed. There must be room for one more.
    pub fn slot_of(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        id: BodyId,
    ) -> Option<usize> {
        let row = context.bodies.ids.find(id)?;
        if let Some(slot) = context.order.slot(row) {
            return Some(slot);
        }
        if paths.get(self.slots[row] as usize).is_none_or(|path| path.row() != row) {
            self.slots[row] = paths.len() as u32;
            paths.push(SweptBody::new(context.bodies, &context.flight, row));
        }
        Some(self.slots[row] as usize)
    }

    /// Appends the pairs of a body with the still ones that it can meet within `aabb`.
    #[inline(never)]
    pub(super) fn query(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut Vec<SweptBody<V>>,
        slot: u32,
        aabb: &Aabb<V>,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let (body, hull) = (paths[slot as usize], self.hull);
        if body.is_fixed() || body.has_no_pixels(context.bodies) {
            return Ok(());
        }
        // The seam changes with other bodies, so the boxes in the tree leave it out.
        for_each_image(context, &hull, &aabb.grown(2.0 * context.seam), |image, aabb| {
            let mut outcome = Ok(());
            self.found.clear();
            self.tree.query(aabb, |id| {
                if outcome.is_ok() {
                    outcome = push(&mut self.found, id);
                }
            });
            outcome?;
            // The order of the visits depends on the tree's history.
            self.found.sort_unstable();
            self.make_room(paths, self.found.len())?;
            for place in 0..self.found.len() {
                let Some(found) = self.slot_of(context, paths, self.found[place]) else { continue };
                let other = &paths[found];
                if context.can_meet(&body, other)
                    && (body.size > 0.0 || other.size > 0.0)
                    && !other.has_no_pixels(context.bodies)
                {
                    push(pairs, Pair::new(paths, slot, found as u32, image))?;
                }
            }
            Ok(())
        })
    }
}

/// The box of a still body, with the margins that it would have among the others.
fn aabb_of<V: Vector>(bodies: &Bodies<V>, row: usize) -> Aabb<V> {
    let (collider, position) = (Collider::of(bodies, row), bodies.positions[row]);
    let margin = 2.0 * SLOP * collider.size(V::DIM) + NOISE_MARGIN * NOISE * largest(position);
    collider.aabb().shifted(position).grown(margin)
}
