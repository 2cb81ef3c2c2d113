//! The shapes of dust clouds before they are sheared: fractal strands, as lists of points.

use crate::math::Random;
use glam::{Vec3, Vec4, vec3};
use wide::f32x4;

pub(super) const SHAPES: usize = 64;
/// Points in a shape. The first so many, of any number, are spread over all of it. It is no power
/// of two, so that the shapes' first points do not share a set of the cache.
const POINTS: usize = 1_996;
/// Segments of one strand.
const SEGMENTS: usize = 512;
/// How much smaller each octave of a strand's bends is. Brownian motion would have 0.71.
const ROUGHNESS: f32 = 0.68;

/// Four points: along the strand, from −1 to 1, across it, up, and their weights, whose mean is 1.
pub(super) type FourPoints = [f32x4; 4];

pub(super) struct Shapes {
    /// Every shape, one after another.
    points: Vec<FourPoints>,
    /// For each, the most that a point lies along its strand, across it and up, and the square of
    /// the first.
    pub extents: [Vec4; SHAPES],
}

impl Shapes {
    #[inline(never)]
    pub fn new() -> Self {
        let mut random = Random::new(1, 0);
        let points: Vec<FourPoints> = (0..SHAPES).flat_map(|_| cloud(&mut random)).collect();
        let mut extents = [Vec4::ZERO; SHAPES];
        for (extent, shape) in extents.iter_mut().zip(points.chunks(POINTS / 4)) {
            for point in shape.iter().flat_map(|&four| f32x4::transpose(four)) {
                let point = Vec4::from(point.to_array()).abs();
                *extent = extent.max(point.with_w(point.x * point.x));
            }
        }
        Self { points, extents }
    }

    #[inline]
    pub fn points(&self, shape: usize) -> &[FourPoints] {
        &self.points[shape * (POINTS / 4)..][..POINTS / 4]
    }
}

fn jitter(random: &mut Random) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0) as f32))
}

/// A curve between two ends, by midpoint displacement.
fn strand(from: Vec3, to: Vec3, random: &mut Random) -> [Vec3; SEGMENTS + 1] {
    let mut curve = [from; SEGMENTS + 1];
    curve[SEGMENTS] = to;
    let (mut half, mut size) = (SEGMENTS / 2, 0.35 * from.distance(to));
    while half > 0 {
        for middle in (half..SEGMENTS).step_by(2 * half) {
            curve[middle] = curve[middle - half].midpoint(curve[middle + half])
                + jitter(random) * size * vec3(0.4, 1.0, 1.0);
        }
        (half, size) = (half / 2, size * ROUGHNESS);
    }
    curve
}

/// A main strand and two branches. Each four points have two on the first and one on each branch, in
/// the order of van der Corput's sequence.
fn cloud(random: &mut Random) -> Vec<FourPoints> {
    let trunk = strand(Vec3::NEG_X, Vec3::X, random);
    let branches = [(); 2].map(|()| {
        let root = trunk[SEGMENTS / 4 + random.index(SEGMENTS / 2)];
        strand(root, root + jitter(random).normalize_or_zero() * vec3(0.6, 1.6, 1.0), random)
    });
    let four = |group: usize| {
        let at = (group + 1).reverse_bits() >> (usize::BITS - SEGMENTS.ilog2());
        let along = at as f32 / SEGMENTS as f32;
        let points = [
            (trunk[SEGMENTS / 2 - at / 2], 1.8 * (1.0 - along * along)),
            (trunk[SEGMENTS / 2 + at / 2], 1.8 * (1.0 - along * along)),
            (branches[0][at], 1.6 * (1.0 - along)),
            (branches[1][at], 1.6 * (1.0 - along)),
        ];
        f32x4::transpose(points.map(|(place, weight)| {
            // Most points keep to the strand, and some make a haze about it.
            let distance = random.uniform() as f32;
            let scatter = jitter(random) * vec3(0.5, 1.0, 1.0) * (distance * distance * 0.55);
            f32x4::new((place + scatter).extend(weight).to_array())
        }))
    };
    (0..POINTS / 4).map(four).collect()
}
