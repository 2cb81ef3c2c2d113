//! The shapes of bodies that are not circles or spheres.

use super::figure::Figure;
pub use super::figure::{Capsule, Chain, Compound, Part, Polygon};
use crate::describe::{description, one, settable_from, tagged};
use crate::error::{Error, Result, quoted, resize};
use crate::limits::MAX_MASK_SIDE;
use crate::math::{Coords, check};
use glam::{DVec2, DVec3};
use std::ops::Range;

tagged! {
    /// A body's outline, about its position. Shapes turn only in a rigid scene.
    ///
    /// ```
    /// use starwheel::{Body, Shape};
    ///
    /// let paddle = Body::new().shape(Shape::cuboid([5.0, 0.4])).fixed(true);
    /// let ship = Body::new().shape(Shape::mask(["###", ".#."], 0.1));
    /// ```
    pub enum Shape {
        /// A box along the axes.
        Box(Cuboid) = "box",
        /// A line with no thickness, for fixed bodies in 2D.
        Segment(Segment) = "segment",
        /// A grid of solid and empty pixels, in 2D.
        Mask(Mask) = "mask",
        /// A polygon, convex or not, in a rigid scene.
        Polygon(Polygon) = "polygon",
        /// A line with a thickness and round ends, in a rigid scene.
        Capsule(Capsule) = "capsule",
        /// A line through several points, for fixed bodies in a rigid scene.
        Chain(Chain) = "chain",
        /// Several shapes that move as one, in a rigid scene.
        Compound(Compound) = "compound",
    }
}

settable_from!(Shape: Cuboid, Segment, Mask, Polygon, Capsule, Chain, Compound);

description! {
    /// A box along the axes.
    pub struct Cuboid {
        /// The whole length of each side.
        pub size: Coords,
    }
}

description! {
    /// A line with no thickness.
    pub struct Segment {
        /// One end, relative to the body's position.
        pub from: Coords,
        /// The other end.
        pub to: Coords,
    }
}

description! {
    /// A grid of solid and empty pixels.
    pub struct Mask {
        /// Rows of `#` (solid) and `.` (empty). The first has the least y.
        pub rows: Vec<String>,
        /// The side of one pixel.
        #[serde(default = "one")]
        pub pixel_size: f64,
    }
}

impl Shape {
    /// A box whose sides have the lengths in `size`.
    pub fn cuboid(size: impl Into<Coords>) -> Self {
        Self::Box(Cuboid { size: size.into() })
    }

    /// A line between two points that are relative to the body's position.
    pub fn segment(from: impl Into<Coords>, to: impl Into<Coords>) -> Self {
        Self::Segment(Segment { from: from.into(), to: to.into() })
    }

    /// Rows of `#` (solid) and `.` (empty) pixels. The first row has the least y.
    pub fn mask(rows: impl IntoIterator<Item = impl Into<String>>, pixel_size: f64) -> Self {
        Self::Mask(Mask { rows: rows.into_iter().map(Into::into).collect(), pixel_size })
    }

    pub(crate) fn check(&self, dimensions: usize, fixed: bool) -> Result<()> {
        match self {
            Self::Box(Cuboid { size }) => {
                size.check("size", dimensions)?;
                check::each("size", size.as_slice(), check::not_negative)
            }
            _ if dimensions != 2 => {
                Err(Error::invalid("must be a box in a 3D scene; the other shapes are 2D"))
            }
            Self::Segment(_) if !fixed => {
                Err(Error::invalid("is a segment, which needs a fixed body; set fixed to true"))
            }
            Self::Segment(Segment { from, to }) => {
                from.check("from", dimensions)?;
                to.check("to", dimensions)
            }
            Self::Mask(mask) => mask.check(),
            Self::Polygon(polygon) => polygon.check(),
            Self::Capsule(capsule) => capsule.check(),
            Self::Chain(chain) => chain.check(fixed),
            Self::Compound(compound) => compound.check(fixed),
        }
    }
}

/// Refuses the keys `radius` and `shape` of something that may be `fixed`.
pub(crate) fn check_outline(
    radius: f64,
    shape: Option<&Shape>,
    dimensions: usize,
    fixed: bool,
) -> Result<()> {
    check::not_negative("radius", radius)?;
    let Some(shape) = shape else { return Ok(()) };
    if radius != 0.0 {
        return Err(Error::invalid("cannot be given with a shape; keep one of them").at("radius"));
    }
    shape.check(dimensions, fixed).map_err(|error| error.at("shape"))
}

impl Mask {
    fn check(&self) -> Result<()> {
        check::positive("pixelSize", self.pixel_size)?;
        let width = self.rows.first().map_or(0, |row| row.chars().count());
        let longest = width.max(self.rows.len());
        if longest > MAX_MASK_SIDE {
            let problem = format!("must span at most {MAX_MASK_SIDE} pixels a side, got {longest}");
            return Err(Error::limit(problem).at("rows"));
        }
        if width == 0 {
            return Err(Error::invalid("must hold at least one pixel").at("rows"));
        }
        for (index, row) in self.rows.iter().enumerate() {
            let problem = match row.bytes().position(|pixel| pixel != b'#' && pixel != b'.') {
                Some(at) => format!("must hold only \"#\" and \".\", got {}", quoted(&row[at..])),
                None if row.len() == width => continue,
                None => format!("must have {width} pixels like the first row, got {}", row.len()),
            };
            return Err(Error::invalid(problem).at_item("rows", index));
        }
        Ok(())
    }
}

/// A shape in the form that contacts and the renderer work on, relative to the body's position.
#[derive(Clone, PartialEq)]
pub(crate) enum Solid {
    /// The whole length of each side.
    Box(Coords),
    /// The two ends.
    Segment(DVec2, DVec2),
    Mask(Bitmap),
    /// Only a rigid scene has these.
    Figure(Box<Figure>),
}

impl Solid {
    /// `shape` must have passed its check.
    pub fn new(shape: &Shape) -> Result<Self> {
        Ok(match shape {
            Shape::Box(cuboid) => Self::Box(cuboid.size),
            Shape::Segment(segment) => Self::Segment(segment.from.to(), segment.to.to()),
            Shape::Mask(mask) => Self::Mask(Bitmap::new(mask)?),
            _ => Self::Figure(Box::new(Figure::new(shape)?)),
        })
    }

    pub fn describe(&self) -> Shape {
        match self {
            Self::Box(size) => Shape::cuboid(*size),
            Self::Segment(from, to) => Shape::segment(*from, *to),
            Self::Mask(bitmap) => Shape::Mask(bitmap.describe()),
            Self::Figure(figure) => figure.shape.clone(),
        }
    }

    /// The least and greatest corners of the box around what is solid. In 2D their z is 0.
    #[inline(never)]
    pub fn extent(&self) -> (DVec3, DVec3) {
        let (min, max) = match self {
            Self::Box(size) => return (size.to::<DVec3>() * -0.5, size.to::<DVec3>() * 0.5),
            Self::Segment(from, to) => (from.min(*to), from.max(*to)),
            Self::Figure(figure) => figure.extent,
            Self::Mask(bitmap) => {
                let [columns, rows] = &bitmap.filled;
                (bitmap.corner(columns.start, rows.start), bitmap.corner(columns.end, rows.end))
            }
        };
        (min.extend(0.0), max.extend(0.0))
    }
}

/// A mask's pixels, one bit each. Column 0 has the least x, and row 0 the least y.
#[derive(Clone, PartialEq)]
pub(crate) struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub pixel_size: f64,
    /// The number of solid pixels.
    pub count: u32,
    /// The columns and the rows that hold solid pixels.
    filled: [Range<usize>; 2],
    /// Each row starts a new word.
    words: Vec<u64>,
}

impl Bitmap {
    fn new(mask: &Mask) -> Result<Self> {
        let (width, height) = (mask.rows[0].len(), mask.rows.len());
        let mut words = Vec::new();
        resize(&mut words, width.div_ceil(64) * height, 0)?;
        let (mut count, mut least, mut most) = (0, [width, height], [0, 0]);
        for (y, row) in mask.rows.iter().enumerate() {
            for (x, _) in row.bytes().enumerate().filter(|&(_, pixel)| pixel == b'#') {
                words[y * width.div_ceil(64) + x / 64] |= 1 << (x % 64);
                count += 1;
                least = [least[0].min(x), least[1].min(y)];
                most = [most[0].max(x + 1), y + 1];
            }
        }
        let filled = [least[0].min(most[0])..most[0], least[1].min(most[1])..most[1]];
        Ok(Self { width, height, pixel_size: mask.pixel_size, count, filled, words })
    }

    fn describe(&self) -> Mask {
        let row =
            |y| (0..self.width).map(|x| if self.is_solid(x, y) { '#' } else { '.' }).collect();
        Mask { rows: (0..self.height).map(row).collect(), pixel_size: self.pixel_size }
    }

    #[inline]
    fn word(&self, x: usize, y: usize) -> u64 {
        self.words[y * self.width.div_ceil(64) + x / 64]
    }

    /// Whether a pixel is solid. Those outside the mask are not.
    #[inline]
    pub fn is_solid(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.word(x, y) >> (x % 64) & 1 == 1
    }

    /// The least corner of a pixel, relative to the body's position.
    #[inline]
    pub fn corner(&self, x: usize, y: usize) -> DVec2 {
        let middle = DVec2::new(self.width as f64, self.height as f64) * 0.5;
        (DVec2::new(x as f64, y as f64) - middle) * self.pixel_size
    }

    /// The first unbroken run of solid pixels among `columns` of row `y`.
    pub fn run(&self, y: usize, columns: Range<usize>) -> Option<Range<usize>> {
        let next = |mut x: usize, flip: u64| {
            while x < columns.end {
                match (self.word(x, y) ^ flip) >> (x % 64) {
                    0 => x = (x / 64 + 1) * 64,
                    ahead => return columns.end.min(x + ahead.trailing_zeros() as usize),
                }
            }
            columns.end
        };
        let start = next(columns.start, 0);
        (start < columns.end).then(|| start..next(start, u64::MAX))
    }
}
