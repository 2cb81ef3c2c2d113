//! The sides of the bounds: those that bounce, wrap and remove.

use super::material::PairMaterial;
use super::rules::{Bounds, CombineRule, Edge};
use super::swept_body::{Flight, PathState, SweptBody};
use crate::bodies::{Bodies, BodyId, EditMark, Event, EventKind, EventQueue, Material};
use crate::error::{Result, push};
use crate::geometry::{Aabb, first_root};
use crate::math::Vector;

/// A side of the bounds. Snapshots store its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    MinX,
    MaxX,
    MinY,
    MaxY,
    MinZ,
    MaxZ,
}

impl Side {
    pub const ALL: [Self; 6] =
        [Self::MinX, Self::MaxX, Self::MinY, Self::MaxY, Self::MinZ, Self::MaxZ];

    /// The sides of a box in the space of `V`.
    pub fn all<V: Vector>() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().take(2 * V::DIM)
    }

    #[inline]
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// 0 for the lesser coordinate, and 1 for the greater.
    #[inline]
    pub fn end(self) -> usize {
        self as usize % 2
    }

    /// The unit vector from the interior into the side.
    #[inline]
    pub fn outward<V: Vector>(self) -> V {
        V::from_fn(|axis| if axis == self.axis() { [-1.0, 1.0][self.end()] } else { 0.0 })
    }
}

pub(super) struct Walls<V> {
    /// The space between the sides that bounce. It is endless toward the others.
    pub interior: Aabb<V>,
    /// Likewise between those that wrap or remove.
    domain: Aabb<V>,
    /// The width of each axis that wraps both ways, and 0 for the others.
    pub period: V,
    bounds: Option<Bounds>,
    pub restitution_combine: CombineRule,
}

impl<V: Vector> Walls<V> {
    pub fn new(bounds: Option<&Bounds>) -> Self {
        let endless = Aabb { min: V::splat(f64::NEG_INFINITY), max: V::splat(f64::INFINITY) };
        let mut walls = Self {
            interior: endless,
            domain: endless,
            period: V::ZERO,
            bounds: bounds.cloned(),
            restitution_combine: CombineRule::default(),
        };
        let Some(bounds) = bounds else { return walls };
        let (min, max) = (bounds.min.to::<V>(), bounds.max.to::<V>());
        walls.period = bounds.period();
        for axis in 0..V::DIM {
            let edges = [0, 1].map(|end| bounds.edge.side(axis, end));
            for (end, edge) in edges.into_iter().enumerate() {
                let limits = match edge {
                    Edge::Bounce => &mut walls.interior,
                    Edge::Wrap | Edge::Remove => &mut walls.domain,
                    Edge::Open => continue,
                };
                if end == 0 {
                    limits.min[axis] = min[axis];
                } else {
                    limits.max[axis] = max[axis];
                }
            }
        }
        walls
    }

    pub fn any_bounce(&self) -> bool {
        self.interior.min.abs().min(self.interior.max.abs()) != V::splat(f64::INFINITY)
    }

    /// The distance from a box to a side, negative if it sticks through.
    #[inline]
    pub fn distance(&self, aabb: &Aabb<V>, side: Side) -> f64 {
        [aabb.min - self.interior.min, self.interior.max - aabb.max][side.end()][side.axis()]
    }

    /// The nearest position at which `shape` is in the interior. If there is none, it is centred.
    pub fn confine(&self, position: V, shape: &Aabb<V>) -> V {
        let (least, most) = (self.interior.min - shape.min, self.interior.max - shape.max);
        let inside = position.max(least).min(most);
        V::from_fn(|axis| {
            if least[axis] > most[axis] { 0.5 * (least[axis] + most[axis]) } else { inside[axis] }
        })
    }

    /// Moves a path that starts in a wall into the interior, and stops it on any axis where the body
    /// does not fit.
    pub fn confine_start(&self, body: &mut SweptBody<V>, shape: &Aabb<V>) {
        let start = self.confine(body.start, shape);
        if start != body.start {
            body.start = start;
            body.mark_deflected();
        }
        let clearance = (self.interior.max - self.interior.min) - (shape.max - shape.min);
        for axis in (0..V::DIM).filter(|&axis| clearance[axis] <= 0.0) {
            (body.slope[axis], body.acceleration[axis], body.pseudo_velocity[axis]) =
                (0.0, 0.0, 0.0);
            body.mark_deflected();
        }
    }

    /// When a path next reaches a side, if it would go on to sink in by more than `tolerance`.
    pub fn time_of_impact(
        &self,
        body: &SweptBody<V>,
        shape: &Aabb<V>,
        side: Side,
        [now, end]: [f64; 2],
        tolerance: f64,
    ) -> Option<f64> {
        let gap = self.distance(&shape.shifted(body.position(now)), side);
        let gap = if gap > body.noise { gap } else { 0.0 };
        let inward = -side.outward::<V>();
        let (speed, acceleration) = (body.slope_at(now).dot(inward), body.acceleration.dot(inward));
        let sunk = now + first_root(gap + tolerance, speed, acceleration)?;
        (sunk <= end).then(|| now + first_root(gap, speed, acceleration).unwrap_or(0.0))
    }

    /// The first side that a path reaches within `times`, and when.
    pub fn first_impact(
        &self,
        body: &SweptBody<V>,
        shape: &Aabb<V>,
        times: [f64; 2],
    ) -> Option<(f64, Side)> {
        let impact =
            |side| Some((self.time_of_impact(body, shape, side, times, body.noise)?, side));
        let impacts = Side::all::<V>().filter_map(impact);
        impacts.reduce(|first, other| if other.0 < first.0 { other } else { first })
    }

    /// How a body's surface and the walls behave together.
    pub fn material(&self, bodies: &Bodies<V>, row: usize) -> PairMaterial {
        let (restitution, friction) =
            self.bounds.as_ref().map_or((0.0, 0.0), |all| (all.restitution, all.friction));
        let material = PairMaterial { restitution, friction }.combine(
            bodies.materials.get(row),
            &Material::default(),
            self.restitution_combine,
        );
        // A seeker that bounced would only turn round and hit the wall again.
        if bodies.seeks.get(row).is_some() {
            PairMaterial { restitution: 0.0, ..material }
        } else {
            material
        }
    }

    /// The event of a body's impact with a side, at `time` into the step.
    pub fn event(
        &self,
        body: &SweptBody<V>,
        side: Side,
        flight: &Flight<V>,
        time: f64,
        speed: f64,
    ) -> Event<V> {
        let mut point = body.position(time);
        point[side.axis()] = [self.interior.min, self.interior.max][side.end()][side.axis()];
        let event = Event::new(EventKind::Wall, flight.time + time, body.id, point);
        Event { normal: V::ZERO - side.outward::<V>(), speed, ..event }
    }

    /// Writes the end of a path to `bodies`, inside the walls, unless it is still the free flight.
    #[inline]
    pub fn store(&self, body: &SweptBody<V>, dt: f64, bodies: &mut Bodies<V>) {
        if matches!(body.state, PathState::Deflected | PathState::Halted) {
            let (shape, end) = (body.local_aabb(bodies), body.position(dt));
            let inside = self.interior.contains(&shape.shifted(end));
            bodies.positions[body.row()] = if inside { end } else { self.confine(end, &shape) };
            bodies.velocities[body.row()] = body.velocity(dt);
        }
    }

    /// Sets `rows` to the bodies whose centres have crossed a side that wraps or removes, in order.
    /// Of still bodies, it looks only at those edited since `mark`.
    pub fn find_outside(
        &self,
        bodies: &Bodies<V>,
        mark: EditMark,
        rows: &mut Vec<u32>,
    ) -> Result<()> {
        rows.clear();
        if self.domain.min.abs().min(self.domain.max.abs()) == V::splat(f64::INFINITY) {
            return Ok(());
        }
        for run in
            bodies.moving_runs().chain(bodies.edited_still_rows(mark).map(|row| row..row + 1))
        {
            for (row, &position) in run.clone().zip(&bodies.positions[run]) {
                if !self.domain.contains(&Aabb::at(position)) && position.is_in_range() {
                    push(rows, row as u32)?;
                }
            }
        }
        rows.sort_unstable();
        rows.dedup();
        Ok(())
    }

    /// Deals with those bodies.
    pub fn wrap_and_remove(
        &self,
        bodies: &mut Bodies<V>,
        rows: &[u32],
        time: f64,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let Some(bounds) = &self.bounds else { return Ok(()) };
        let (min, max) = (bounds.min.to::<V>(), bounds.max.to::<V>());
        for row in rows.iter().map(|&row| row as usize) {
            let (mut position, mut leaves) = (bodies.positions[row], false);
            for axis in 0..V::DIM {
                let at = position[axis];
                if at < self.domain.min[axis] || at > self.domain.max[axis] {
                    match bounds.edge.side(axis, usize::from(at > max[axis])) {
                        Edge::Wrap => {
                            position[axis] =
                                min[axis] + (at - min[axis]).rem_euclid(max[axis] - min[axis])
                        }
                        _ => leaves = true,
                    }
                }
            }
            bodies.place(row, position);
            if leaves {
                push(removed, bodies.id(row))?;
                events.push(Event::new(EventKind::Remove, time, bodies.id(row), position));
            }
        }
        Ok(())
    }
}
