//! The largest loads that the engine accepts. `docs/limits.md` says what happens past each.

/// Bodies in one simulation.
pub const MAX_BODIES: usize = 10_000_000;
/// Bytes in the text of a scene or a table.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// Cells in one row of a table.
pub const MAX_COLUMNS: usize = 16_384;
/// Bytes in a snapshot.
pub const MAX_SNAPSHOT_BYTES: usize = 1 << 30;
/// The size of any number, given or computed. The product of five such numbers is still finite.
pub const MAX_NUMBER: f64 = 1e60;
/// Pairs in one direct sum.
pub const MAX_DIRECT_PAIRS: u64 = 1 << 34;
/// Pairs of bodies in contact at once.
pub const MAX_CONTACTS: usize = 8_000_000;
/// Sub-steps of the adaptive integrator in one `dt`. A large scene gets fewer.
pub const MAX_SUBSTEPS: usize = 100_000;
/// Steps in one call.
pub const MAX_STEPS: u32 = 1_000_000_000;
/// Events kept until they are read.
pub const MAX_EVENTS: usize = 262_144;
/// Pixels along one side of a mask.
pub const MAX_MASK_SIDE: usize = 4_096;
/// Pixels in one picture.
pub const MAX_PICTURE_PIXELS: usize = 16_000_000;
/// Pixels along one side of a picture.
pub const MAX_PICTURE_SIDE: usize = 16_384;
/// Galaxies in one simulation.
pub const MAX_GALAXIES: usize = 256;
/// Corners of one polygon.
pub const MAX_POLYGON_POINTS: usize = 1_024;
/// Convex parts of one shape in a rigid scene: the links of a chain, or the rectangles of a mask.
pub const MAX_PARTS: usize = 16_384;
/// Convex parts of all the bodies in a rigid scene.
pub const MAX_COLLIDERS: usize = 1_000_000;
/// Pairs of convex parts that are near each other at once in a rigid scene.
pub const MAX_RIGID_PAIRS: usize = 2_000_000;
/// Joints in one simulation.
pub const MAX_JOINTS: usize = 250_000;
/// Ids in one body's `ignore`.
pub const MAX_IGNORED: usize = 1_024;
/// The `substeps` of a rigid scene.
pub const MAX_RIGID_SUBSTEPS: u32 = 64;
