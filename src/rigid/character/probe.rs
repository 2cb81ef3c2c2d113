//! Casts a character's shape, or a ray, at the colliders near it.

use super::Gait;
use crate::geometry::planar::{Convex, Pose, Sweep, separation, time_of_impact};
use crate::rigid::body::{Collider, RigidBody, WALLS};
use crate::rigid::contact::{MARGIN, ONE_WAY_COSINE};
use glam::DVec2;

/// Newton's method needs this many only where a round shape grazes a corner.
const MAX_ADVANCES: usize = 16;
/// A path that closes on a surface by less than this share of its length runs along it.
const PARALLEL: f64 = 1e-6;

/// Where a cast is stopped.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub collider: usize,
    pub distance: f64,
    /// Toward the character.
    pub normal: DVec2,
    pub point: DVec2,
    /// Whether the part of the character that is stopped is round.
    pub is_round: bool,
}

/// A character's surroundings, at the start or at the end of the step.
pub(super) struct Probe<'a> {
    pub gait: Gait,
    pub body: &'a RigidBody,
    pub bodies: &'a [RigidBody],
    pub colliders: &'a [Collider],
    pub obstacles: &'a [u64],
    pub is_at_end: bool,
}

impl Probe<'_> {
    pub fn owner(&self, collider: usize) -> &RigidBody {
        &self.bodies[self.colliders[collider].body]
    }

    pub fn frame(&self, collider: usize) -> Pose {
        let owner = self.owner(collider);
        if self.is_at_end { owner.sweep(Convex::POINT).pose(1.0) } else { owner.pose() }
    }

    /// The distance from a collider to a `shape` at `pose`, the normal toward it, and the point.
    pub fn separation(&self, collider: usize, shape: &Convex, pose: Pose) -> (f64, DVec2, DVec2) {
        let (own, frame) = (&self.colliders[collider].shape, self.frame(collider));
        if collider >= WALLS {
            let gap = separation(own, shape, frame.relative(pose));
            return (gap.distance, frame.rotate(gap.normal), frame.transform(gap.point));
        }
        let normal = own.vertices[0].normal;
        let points = shape.vertices.iter().map(|vertex| pose.transform(vertex.point));
        let lowest = points.reduce(|a, b| if normal.dot(b - a) < 0.0 { b } else { a });
        let lowest = lowest.unwrap_or_default();
        let height = normal.dot(lowest - frame.position);
        (height - shape.radius, normal, lowest - normal * height)
    }

    /// Whether a one-way body lets the character pass a surface with this normal.
    fn passes(&self, collider: usize, normal: DVec2, is_inside: bool) -> bool {
        let sides = [(self.owner(collider), normal), (self.body, -normal)];
        sides.into_iter().any(|(body, outward)| {
            let side = body.traits.one_way.map(|side| side.to::<DVec2>().normalize_or_zero());
            let is_open =
                |side| is_inside || body.pose().rotate(side).dot(outward) < ONE_WAY_COSINE;
            collider >= WALLS && side.is_some_and(is_open)
        })
    }

    /// All that stops the character within `reach`, if its centre goes from `from` along a unit
    /// vector.
    pub fn hits(&self, from: DVec2, direction: DVec2, reach: f64) -> impl Iterator<Item = Hit> {
        self.pairs().filter_map(move |(at, part)| self.hit(at, part, from, direction, reach))
    }

    /// All that it nearly touches at the start, each with the gap as its distance.
    pub fn close_by(&self) -> impl Iterator<Item = Hit> {
        self.pairs().filter_map(|(collider, part)| {
            let (distance, normal, point) = self.separation(collider, part, self.body.pose());
            (distance.abs() < self.gait.depth() && !self.passes(collider, normal, false))
                .then_some(Hit { collider, distance, normal, point, is_round: part.radius > 0.0 })
        })
    }

    /// Each obstacle with each part of the character.
    fn pairs(&self) -> impl Iterator<Item = (usize, &Convex)> {
        let parts = &self.colliders[self.body.colliders.clone()];
        self.obstacles
            .iter()
            .flat_map(move |&at| parts.iter().map(move |it| (at as usize, &it.shape)))
    }

    /// The first thing that stops it.
    pub fn cast(&self, from: DVec2, direction: DVec2, reach: f64) -> Option<Hit> {
        self.hits(from, direction, reach).reduce(nearer)
    }

    /// How much of `reach` the character can go.
    pub fn room(&self, from: DVec2, direction: DVec2, reach: f64) -> f64 {
        self.cast(from, direction, reach).map_or(reach, |hit| hit.distance)
    }

    /// The signed distance between convex shapes is convex along a line, so Newton's method comes to
    /// a given depth from one side, or finds that the line never gets there.
    fn hit(
        &self,
        collider: usize,
        part: &Convex,
        from: DVec2,
        direction: DVec2,
        reach: f64,
    ) -> Option<Hit> {
        let pose =
            |distance: f64| Pose { position: from + direction * distance, ..self.body.pose() };
        let measure = |distance: f64| {
            let (gap, normal, point) = self.separation(collider, part, pose(distance));
            let closing = -normal.dot(direction);
            (closing > PARALLEL).then_some((
                gap,
                closing,
                Hit { collider, distance, normal, point, is_round: part.radius > 0.0 },
            ))
        };
        let (depth, (mut gap, mut closing, mut hit)) = (self.gait.depth(), measure(0.0)?);
        let is_inside = gap < -MARGIN * self.gait.size;
        if gap > reach * closing {
            return None;
        }
        for _ in 0..MAX_ADVANCES {
            if gap <= -0.9 * depth {
                break;
            }
            (gap, closing, hit) = measure(hit.distance + (gap + depth) / closing)?;
        }
        // Back at the surface, flat faces keep the normal of that depth, which no seam disturbs.
        let (deep, is_curved) = (hit, hit.is_round || self.colliders[collider].shape.radius > 0.0);
        for _ in 0..MAX_ADVANCES {
            let Some(next) = measure((hit.distance + gap / closing).max(0.0)) else { break };
            (gap, closing, hit) = next;
            if gap <= 1e-6 * depth {
                break;
            }
        }
        hit.normal = if is_curved { hit.normal } else { deep.normal };
        hit.distance = (hit.distance + gap / closing).max(0.0);
        // Between two parallel faces the point may be any corner of either.
        let (min, max) = part.extent(pose(hit.distance));
        hit.point = hit.point.max(min - depth).min(max + depth);
        (hit.distance <= reach && !self.passes(collider, hit.normal, is_inside)).then_some(hit)
    }

    /// What a ray meets first.
    pub fn ray(&self, from: DVec2, direction: DVec2, reach: f64) -> Option<Hit> {
        let path = Sweep::straight(Convex::POINT, Pose::at(from), direction * reach);
        let hit =
            |collider: usize| {
                let (distance, normal) = if collider < WALLS {
                    let (height, normal, _) = self.separation(collider, Convex::POINT, path.start);
                    let closing = Some(-normal.dot(direction)).filter(|&rate| rate > PARALLEL)?;
                    (height / closing, normal)
                } else {
                    let shape = &self.colliders[collider].shape;
                    let still = Sweep::straight(shape, self.frame(collider), DVec2::ZERO);
                    let hit = time_of_impact(&still, &path, 1e-3 * self.gait.depth())?;
                    (hit.time * reach, hit.separation.normal)
                };
                let point = from + direction * distance;
                (distance <= reach && !self.passes(collider, normal, distance <= 0.0))
                    .then_some(Hit { collider, distance, normal, point, is_round: false })
            };
        self.obstacles.iter().filter_map(|&at| hit(at as usize)).reduce(nearer)
    }
}

fn nearer(a: Hit, b: Hit) -> Hit {
    if b.distance < a.distance { b } else { a }
}
