//! The paths that released Rust programs may use. If one goes, this does not compile. Add to these
//! lists, and never take away.

#![allow(unused_imports)]

use starwheel::bodies::shape::{Capsule, Chain, Compound, Cuboid, Mask, Part, Polygon, Segment};
use starwheel::bodies::{self, Star};
use starwheel::collision::{CombineRule, Edge, Edges, RayHit, Response, Sides};
use starwheel::forces::{
    Attractor, Core, Damping, Drag, Electric, Gravity, Ground, Halo, Magnetic, MagneticField,
    Planet, Spring, Uniform, Wire,
};
use starwheel::galaxy::{
    GalaxyBulge, GalaxyChanges, GalaxyHalo, GalaxyState, LiveBodies, RotationCurve,
    RotationCurveOptions,
};
use starwheel::limits::{
    MAX_BODIES, MAX_COLLIDERS, MAX_COLUMNS, MAX_CONTACTS, MAX_DIRECT_PAIRS, MAX_EVENTS,
    MAX_GALAXIES, MAX_JOINTS, MAX_MASK_SIDE, MAX_NUMBER, MAX_PARTS, MAX_PICTURE_PIXELS,
    MAX_PICTURE_SIDE, MAX_POLYGON_POINTS, MAX_RIGID_PAIRS, MAX_RIGID_SUBSTEPS, MAX_SNAPSHOT_BYTES,
    MAX_STEPS, MAX_SUBSTEPS, MAX_TEXT_BYTES,
};
use starwheel::math::{
    Polar, Spherical, YAxis, degrees, distance, from_polar, from_spherical, radians, to_polar,
    to_spherical, velocity_toward,
};
use starwheel::render::{Camera, Picture, Renderer, Screen, Text};
use starwheel::rigid::{JointKind, JointSpring, Motor};
use starwheel::scene::{FileKind, Plummer, Population, Preset, SCENE_VERSION, Scatter};
use starwheel::simulation::{ContactForce, DEFAULT_MAX_STEPS, Toggle};
use starwheel::{
    AnySimulation, ArrowKind, Body, BodyChanges, BodyId, Bounds, Character, Collisions, Color,
    Contact, Coords, DVec2, DVec3, Diagnostics, DisplayUnit, Error, ErrorCode, Event, EventKind,
    FieldKind, FieldLineOptions, Force, ForceId, Galaxy, GalaxyPopulation, Integrator, Joint,
    JointId, NewBodies, PresetOptions, QueryFilter, QueryShape, Region, Result, Rigid, Scene, Seek,
    Setting, Shape, Simulation, Simulation2, Simulation3, Solver, Support, Vector, View, dvec2,
    dvec3, error, fields, galaxy, glam, presets, with_simulation,
};
