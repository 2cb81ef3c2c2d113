//! Which bodies a query sees.

use crate::bodies::{BodyId, Filter};
use crate::describe::description;

description! {
    /// Which bodies a query sees. By default it sees them all.
    ///
    /// ```
    /// use starwheel::QueryFilter;
    ///
    /// let solid_ground = QueryFilter::new().collides_with(0b10).sensors(false);
    /// ```
    #[serde(default)]
    pub struct QueryFilter {
        /// The layers that it sees, as 32 bits.
        pub collides_with: Option<u32>,
        /// Whether it sees sensors.
        pub sensors: bool,
        /// Bodies that it does not see. They need not exist any longer.
        pub ignore: Vec<BodyId>,
    }
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self::new()
    }
}

impl QueryFilter {
    /// A filter that sees every body.
    pub const fn new() -> Self {
        Self { collides_with: None, sensors: true, ignore: Vec::new() }
    }

    pub(super) fn sees(&self, id: BodyId, body: &Filter) -> bool {
        self.collides_with.is_none_or(|layers| layers & body.layer != 0)
            && (self.sensors || !body.sensor)
            && !self.ignore.contains(&id)
    }
}
