//! The shapes that only rigid scenes have, and any 2D shape as a list of convex parts.

mod convex;
mod mass;
mod polygon;
mod shapes;

pub(crate) use convex::{Convex, Pose};
pub(crate) use mass::MassProperties;
pub use shapes::{Capsule, Chain, Compound, Part, Polygon};

use super::shape::{Bitmap, Shape, Solid};
use crate::error::{Error, Result};
use crate::limits::MAX_PARTS;
use glam::DVec2;
use std::borrow::Cow;
use std::ops::Range;

/// A polygon, a capsule, a chain or a compound.
#[derive(Clone, PartialEq)]
pub(crate) struct Figure {
    pub shape: Shape,
    pub parts: Vec<Convex>,
    pub mass: MassProperties,
    /// The least and greatest corners of the box around it.
    pub extent: (DVec2, DVec2),
}

impl Figure {
    /// `shape` must have passed its check.
    pub fn new(shape: &Shape) -> Result<Self> {
        let parts = parts_of(shape)?;
        let extents = parts.iter().map(|part| part.extent(Pose::IDENTITY));
        let extent = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Ok(Self { shape: shape.clone(), mass: MassProperties::of(&parts), extent, parts })
    }
}

impl Solid {
    /// The convex parts of a 2D shape.
    pub fn parts(&self) -> Result<Cow<'_, [Convex]>> {
        Ok(match self {
            Self::Box(size) => vec![Convex::rectangle(DVec2::ZERO, size.to())].into(),
            Self::Segment(from, to) => vec![Convex::new(&[*from, *to], 0.0)].into(),
            Self::Mask(bitmap) => rectangles(bitmap)?.into(),
            Self::Figure(figure) => figure.parts.as_slice().into(),
        })
    }
}

fn parts_of(shape: &Shape) -> Result<Vec<Convex>> {
    let mut parts = Vec::new();
    match shape {
        Shape::Polygon(Polygon { points }) => parts = polygon::split(&polygon::outline(points)),
        Shape::Capsule(Capsule { from, to, radius }) => {
            parts.push(Convex::new(&[from.to(), to.to()], *radius))
        }
        Shape::Chain(Chain { points, closed }) => {
            let next = points[1..].iter().chain(points.first().filter(|_| *closed));
            let links = points.iter().zip(next);
            parts.extend(links.map(|(from, to)| Convex::new(&[from.to(), to.to()], 0.0)));
        }
        Shape::Compound(compound) => {
            for Part { radius, shape, offset, orientation } in &compound.parts {
                let own = match shape {
                    Some(shape) => parts_of(shape)?,
                    None => vec![Convex::circle(DVec2::ZERO, *radius)],
                };
                let pose = Pose::new(offset.to(), *orientation);
                parts.extend(own.iter().map(|part| part.placed(pose)));
                check_part_count(parts.len())?;
            }
        }
        _ => parts = Solid::new(shape)?.parts()?.into_owned(),
    }
    Ok(parts)
}

fn check_part_count(count: usize) -> Result<()> {
    if count <= MAX_PARTS {
        return Ok(());
    }
    let problem = format!("has more than {MAX_PARTS} convex parts; simplify it, or split the body");
    Err(Error::limit(problem))
}

/// Covers a mask with rectangles: runs of pixels, joined to equal runs in the next rows.
fn rectangles(bitmap: &Bitmap) -> Result<Vec<Convex>> {
    let mut parts = Vec::new();
    // The columns of each rectangle that is still growing, and its first row.
    let mut open: Vec<(Range<usize>, usize)> = Vec::new();
    for y in 0..=bitmap.height {
        let mut runs: Vec<_> = bitmap.runs(y).map(|run| (run, y)).collect();
        for (columns, first) in open {
            match runs.binary_search_by_key(&columns.start, |(run, _)| run.start) {
                Ok(at) if runs[at].0 == columns => runs[at].1 = first,
                _ => {
                    let min = bitmap.corner(columns.start, first);
                    let max = bitmap.corner(columns.end, y);
                    parts.push(Convex::rectangle(min.midpoint(max), max - min));
                }
            }
        }
        check_part_count(parts.len())?;
        open = runs;
    }
    Ok(parts)
}

impl Bitmap {
    /// The unbroken runs of solid pixels in row `y`, which may lie past the last.
    fn runs(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let from = move |x| (y < self.height).then(|| self.run(y, x..self.width)).flatten();
        std::iter::successors(from(0), move |run| from(run.end))
    }
}
