//! A simulation whose number of dimensions is known only once its scene is read.

use super::{Simulation2, Simulation3};

/// A simulation in two or in three dimensions.
///
/// ```
/// use starwheel::{AnySimulation, with_simulation};
///
/// let mut any = AnySimulation::from_json(r#"{ "dimensions": 3, "bodies": [{}] }"#)?;
/// with_simulation!(&mut any, sim => sim.step())?;
/// assert_eq!(with_simulation!(&any, sim => sim.dimensions()), 3);
/// # Ok::<(), starwheel::Error>(())
/// ```
#[derive(Debug)]
pub enum AnySimulation {
    /// In the plane.
    Two(Box<Simulation2>),
    /// In space.
    Three(Box<Simulation3>),
}

/// Evaluates an expression for whichever [`Simulation`](crate::Simulation) an
/// [`AnySimulation`] holds.
#[macro_export]
macro_rules! with_simulation {
    ($any:expr, $sim:ident => $body:expr) => {
        match $any {
            $crate::AnySimulation::Two($sim) => $body,
            $crate::AnySimulation::Three($sim) => $body,
        }
    };
}

impl From<Simulation2> for AnySimulation {
    fn from(sim: Simulation2) -> Self {
        Self::Two(Box::new(sim))
    }
}

impl From<Simulation3> for AnySimulation {
    fn from(sim: Simulation3) -> Self {
        Self::Three(Box::new(sim))
    }
}
