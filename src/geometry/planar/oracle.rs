//! Holds distances, manifolds, casts and masses to those of the library Parry, on seeded shapes.

use super::{Convex, Pose, Sweep, manifold, separation, time_of_impact};
use crate::bodies::Shape;
use crate::bodies::figure::{Figure, MassProperties};
use glam::{DVec2, dvec2};
use parry2d_f64::math as theirs;
use parry2d_f64::query::{self, ShapeCastOptions};
use parry2d_f64::shape::SharedShape;
use rand_core::RngCore;
use rand_pcg::Pcg32;
use std::f64::consts::TAU;

const TRIALS: u64 = 3_000;

struct Dice(Pcg32);

fn vector(vector: DVec2) -> theirs::Vector {
    theirs::Vector::new(vector.x, vector.y)
}

fn pose(pose: Pose) -> theirs::Pose {
    theirs::Pose::new(vector(pose.position), pose.rotation.to_angle())
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 2_f64.powi(32)
    }

    fn point(&mut self, most: f64) -> DVec2 {
        dvec2(self.between(-most, most), self.between(-most, most))
    }

    fn pose(&mut self, most: f64) -> Pose {
        Pose::new(self.point(most), self.between(0.0, TAU))
    }

    /// The directions of `count` corners, in order round the origin.
    fn directions(&mut self, count: u32) -> Vec<DVec2> {
        let angle = |at| (f64::from(at) + self.between(0.0, 0.45)) * TAU / f64::from(count);
        (0..count).map(angle).map(DVec2::from_angle).collect()
    }

    /// A circle, a capsule, a segment or a convex polygon, in both libraries.
    fn shape(&mut self) -> (Convex, SharedShape) {
        let (from, to, radius) = (self.point(1.0), self.point(1.0), self.between(0.1, 0.8));
        match self.0.next_u32() % 8 {
            0 => (Convex::circle(DVec2::ZERO, radius), SharedShape::ball(radius)),
            1 => (
                Convex::new(&[from, to], radius),
                SharedShape::capsule(vector(from), vector(to), radius),
            ),
            2 => (Convex::new(&[from, to], 0.0), SharedShape::segment(vector(from), vector(to))),
            count => {
                let points: Vec<_> =
                    self.directions(count).iter().map(|way| way * dvec2(1.0, radius)).collect();
                let hull =
                    SharedShape::convex_polyline(points.iter().copied().map(vector).collect());
                (Convex::new(&points, 0.0), hull.unwrap())
            }
        }
    }
}

/// Parry's signed distance.
fn distance(a: &SharedShape, pose_a: Pose, b: &SharedShape, pose_b: Pose) -> f64 {
    query::contact(&pose(pose_a), &**a, &pose(pose_b), &**b, 100.0).unwrap().unwrap().dist
}

#[test]
fn gaps_and_overlaps_are_as_deep_as_parry_finds() {
    let mut overlaps = 0;
    for seed in 0..TRIALS {
        let mut dice = Dice::new(seed);
        let ((a, their_a), (b, their_b), at) = (dice.shape(), dice.shape(), dice.pose(1.5));
        let (ours, expected) =
            (separation(&a, &b, at), distance(&their_a, Pose::IDENTITY, &their_b, at));
        // Parry only approaches the depth of an overlap of round shapes.
        let within = if expected < 0.0 { 1e-3 } else { 1e-6 };
        assert!((ours.distance - expected).abs() < within, "seed {seed}: {ours:?}, not {expected}");
        // Moving `b` along the normal by the overlap, and a little more, parts them by that little.
        let parted = Pose { position: at.position + ours.normal * (0.01 - ours.distance), ..at };
        let left = distance(&their_a, Pose::IDENTITY, &their_b, parted);
        assert!((left - 0.01).abs() < 1e-5, "seed {seed}: {left}");
        overlaps += u64::from(expected < 0.0);
    }
    assert!(overlaps > TRIALS / 5);
}

#[test]
fn a_manifold_lies_on_both_surfaces_and_is_as_near_as_they_are() {
    let (mut pairs, dot) = (0, SharedShape::ball(1e-9));
    for seed in 0..TRIALS {
        let mut dice = Dice::new(seed);
        let ((a, their_a), (b, their_b), mut at) = (dice.shape(), dice.shape(), dice.pose(9.0));
        let apart = separation(&a, &b, at);
        if apart.distance < 0.1 {
            continue;
        }
        at.position += apart.normal * (dice.between(-0.01, 0.1) - apart.distance);
        let expected = distance(&their_a, Pose::IDENTITY, &their_b, at);
        let Some(found) = manifold(&a, &b, at, 0.05, 1e-5) else {
            assert!(expected > 0.05 - 1e-4, "seed {seed}: none at {expected}");
            continue;
        };
        let deepest = found.deepest();
        assert!(
            (deepest.separation - expected).abs() < 1e-3,
            "seed {seed}: {found:?}, not {expected}"
        );
        let on_b = deepest.point + found.normal * deepest.separation;
        // Parry's depth of a point is not reliable on the surface itself, so each is just outside.
        let outward = found.normal * 1e-4;
        let off_a = distance(&their_a, Pose::IDENTITY, &dot, Pose::at(deepest.point + outward));
        let off_b = distance(&their_b, at, &dot, Pose::at(on_b - outward));
        assert!(off_a.abs().max(off_b.abs()) < 1e-3, "seed {seed}: {off_a}, {off_b}");
        pairs += u64::from(found.count == 2);
    }
    assert!(pairs > TRIALS / 10);
}

#[test]
fn a_straight_cast_hits_when_parrys_does() {
    let mut hits = 0;
    for seed in 0..TRIALS {
        let mut dice = Dice::new(seed);
        let ((a, their_a), (b, their_b)) = (dice.shape(), dice.shape());
        let (from, to) = (dice.pose(1.0), dice.pose(6.0));
        let travel = (dice.point(2.0) - to.position) * 1.2;
        let (still, moving) =
            (Sweep::straight(&a, from, DVec2::ZERO), Sweep::straight(&b, to, travel));
        let ours = time_of_impact(&still, &moving, 1e-9).map(|hit| hit.time);
        let (zero, options) = (vector(DVec2::ZERO), ShapeCastOptions::with_max_time_of_impact(1.0));
        let cast = query::cast_shapes(
            &pose(from),
            zero,
            &*their_a,
            &pose(to),
            vector(travel),
            &*their_b,
            options,
        );
        let expected = cast.unwrap().map(|hit| hit.time_of_impact);
        assert!(
            (ours.unwrap_or(2.0) - expected.unwrap_or(2.0)).abs() < 1e-4,
            "seed {seed}: {ours:?}, not {expected:?}"
        );
        hits += u64::from(ours.is_some());
    }
    assert!(hits > TRIALS / 4);
}

#[test]
fn shapes_that_turn_are_apart_until_their_time_of_impact() {
    let mut hits = 0;
    for seed in 0..TRIALS / 10 {
        let mut dice = Dice::new(seed);
        let shapes = [dice.shape(), dice.shape()];
        let [a, b] = shapes.each_ref().map(|(shape, _)| {
            let start = dice.pose(4.0);
            Sweep {
                shape,
                start,
                travel: dice.point(1.5) - start.position,
                turn: dice.between(-3.0, 3.0),
            }
        });
        let apart = |time| distance(&shapes[0].1, a.pose(time), &shapes[1].1, b.pose(time));
        let hit = time_of_impact(&a, &b, 1e-3).map(|hit| hit.time);
        let end = hit.unwrap_or(1.0);
        assert!(
            end == 0.0 || (0..=50).all(|at| apart(end * f64::from(at) / 50.0) > 0.0),
            "seed {seed}"
        );
        hits += u64::from(hit.is_some_and(|time| apart(time) < 1.01e-3));
        assert!(hit.is_none_or(|time| apart(time) < 0.1), "seed {seed}");
    }
    assert!(hits > TRIALS / 40);
}

#[test]
fn the_parts_of_a_concave_polygon_have_its_mass_and_inertia() {
    for seed in 0..TRIALS / 10 {
        let mut dice = Dice::new(seed);
        let directions = dice.directions(4 + seed as u32 % 90);
        let points: Vec<_> = directions.iter().map(|way| way * dice.between(0.3, 1.0)).collect();
        let corners = points.iter().zip(points.iter().cycle().skip(1));
        let fan = corners.map(|(&a, &b)| {
            let corners = [DVec2::ZERO, a, b].map(vector);
            SharedShape::convex_polyline(corners.to_vec()).unwrap().mass_properties(1.0)
        });
        let expected = fan.reduce(|a, b| a + b).unwrap();
        let figure = Figure::new(&Shape::polygon(points.iter().copied())).unwrap();
        let MassProperties { area, centroid, unit_inertia } = figure.mass;
        assert!((area - expected.mass()).abs() < 1e-9, "seed {seed}");
        assert!((vector(centroid) - expected.local_com).length() < 1e-9, "seed {seed}");
        assert!((area * unit_inertia - expected.principal_inertia()).abs() < 1e-9, "seed {seed}");
        for part in &figure.parts {
            let is_behind = |face: usize, point: DVec2| {
                part.vertices[face].normal.dot(point - part.face(face)[0]) < 1e-9
            };
            assert!(
                (0..part.vertices.len())
                    .all(|face| part.vertices.iter().all(|vertex| is_behind(face, vertex.point)))
            );
        }
    }
}
