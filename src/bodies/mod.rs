//! Bodies: how one is described, how many are stored, and what can happen to them.

mod body;
mod by_row;
mod character;
mod color;
mod column;
mod events;
pub(crate) mod figure;
mod ids;
mod orbit;
mod reference;
pub mod shape;
mod star;
mod still;
mod store;
mod turning;

pub(crate) use body::needs_mass;
pub use body::{Body, Seek};
pub(crate) use by_row::ByRow;
pub use character::{Character, Support};
pub(crate) use character::{CharacterState, Footing};
pub use color::Color;
pub(crate) use column::Column;
pub(crate) use events::EventQueue;
pub use events::{Event, EventKind};
pub(crate) use ids::Ids;
pub use ids::{BodyId, JointId};
pub use orbit::Orbit;
pub use reference::BodyRef;
pub use shape::Shape;
pub(crate) use star::PackedStar;
pub use star::Star;
pub(crate) use still::{EditMark, Runs};
pub(crate) use store::{Bodies, Filter, Material, Resistance, check_count};
pub(crate) use turning::{Activity, RigidTraits, needs_rigid};
