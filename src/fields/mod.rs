//! The gravitational, electric and magnetic fields at any point, and their lines.
//!
//! This works in three dimensions throughout; a 2D scene is the plane z = 0.

mod probe;
mod seeds;
mod trace;

pub(crate) use probe::Probe;

use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::Coords;
use glam::DVec3;
use trace::Tracer;

/// The most lines in one call.
const MAX_LINES: usize = 10_000;
/// The number of lines if the caller names none.
const DEFAULT_LINES: u32 = 24;

description! {
    /// Which field lines to trace.
    #[derive(Default)]
    #[serde(default)]
    pub struct FieldLineOptions {
        /// Points to trace one line through each. Without them, lines are spread over the sources.
        pub seeds: Option<Vec<Coords>>,
        /// How many lines to share among the masses, the currents, or the charges of the stronger
        /// sign, in proportion to each; 24 by default.
        pub count: Option<u32>,
        /// Where lines stop: by default the scene's bounds, or else a box around the sources.
        pub bounds: Option<Region>,
    }
}

description! {
    /// A box along the axes.
    #[derive(Copy)]
    pub struct Region {
        /// The corner with the least coordinates.
        pub min: Coords,
        /// The opposite corner.
        pub max: Coords,
    }
}

impl Region {
    /// The box between two corners.
    pub fn new(min: impl Into<Coords>, max: impl Into<Coords>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    fn check(&self, dimensions: usize) -> Result<()> {
        self.min.check("min", dimensions)?;
        self.max.check("max", dimensions)?;
        let size = self.max.to::<DVec3>() - self.min.to::<DVec3>();
        let shortest = (0..dimensions).fold(size.x, |least, axis| size[axis].min(least));
        if shortest > 0.0 {
            Ok(())
        } else {
            Err(Error::invalid("must be more than min on every axis").at("max"))
        }
    }
}

impl FieldLineOptions {
    /// Lines spread over the sources.
    pub fn new() -> Self {
        Self::default()
    }

    fn check(&self, dimensions: usize) -> Result<()> {
        let seeds = self.seeds.as_deref().unwrap_or_default();
        for (key, lines) in [("seeds", seeds.len()), ("count", self.count.unwrap_or(0) as usize)] {
            if lines > MAX_LINES {
                return Err(Error::limit(format!(
                    "asks for {lines} lines; the limit is {MAX_LINES}"
                ))
                .at(key));
            }
        }
        for (index, seed) in seeds.iter().enumerate() {
            seed.check("", dimensions).map_err(|error| error.at_item("seeds", index))?;
        }
        self.bounds
            .map_or(Ok(()), |bounds| bounds.check(dimensions).map_err(|error| error.at("bounds")))
    }
}

/// Traces the lines of a field. `walls` are the scene's bounds.
pub(crate) fn lines(
    probe: &Probe,
    options: &FieldLineOptions,
    walls: Option<Region>,
) -> Result<Vec<Vec<DVec3>>> {
    options.check(probe.dimensions)?;
    let points: Option<Vec<DVec3>> =
        options.seeds.as_ref().map(|seeds| seeds.iter().map(|seed| seed.to()).collect());
    let (min, max) = match options.bounds.or(walls) {
        Some(region) => (region.min.to(), region.max.to()),
        None => surroundings(probe, points.as_deref().unwrap_or_default()),
    };
    let mut tracer = Tracer::new(probe, min, max);
    match points {
        Some(points) => points.into_iter().map(|point| Ok(tracer.through(point)?.points)).collect(),
        None => seeds::spread(&mut tracer, options.count.unwrap_or(DEFAULT_LINES) as usize),
    }
}

/// A cube about the sources and the seeds, four times as wide as they lie apart.
fn surroundings(probe: &Probe, seeds: &[DVec3]) -> (DVec3, DVec3) {
    let points = probe.poles.iter().map(|pole| pole.position).chain(seeds.iter().copied());
    let corners = points
        .map(|point| (point, point))
        .reduce(|(min, max), (point, _)| (min.min(point), max.max(point)));
    let (min, max) = corners.unwrap_or_default();
    let spread = (max - min).max_element();
    let reach = if spread > 0.0 { 2.0 * spread } else { (1e-6 * max.abs().max_element()).max(1.0) };
    let half = Coords::from_3d(DVec3::splat(reach), probe.dimensions).to::<DVec3>();
    (min.midpoint(max) - half, min.midpoint(max) + half)
}
