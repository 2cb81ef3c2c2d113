//! The program of "The simplest physics engine", number for number.

use super::{Preset, PresetOptions};
use crate::bodies::Body;
use crate::error::Result;
use crate::forces::Gravity;
use crate::integrate::Integrator;
use crate::nbody::Solver;
use crate::scene::{Scatter, Scene};
use crate::simulation::View;

pub(super) const CLASSIC: Preset = Preset {
    name: "classic",
    about: "The simplest gravity engine: fifty stars start at rest, and slowly gather.",
    build: classic,
};

fn classic(options: &PresetOptions) -> Result<Scene> {
    let (width, height) = (options.width.unwrap_or(800.0), options.height.unwrap_or(600.0));
    let stars = Scatter::new(options.count.unwrap_or(50), [0.0, 0.0], [width, height]);
    // The article raises r² to 0.1 wherever it is less.
    let gravity = Gravity::new().min_distance(0.1_f64.sqrt()).solver(Solver::Direct);
    Ok(Scene::new()
        .dt(0.02)
        .integrator(Integrator::Euler)
        .force(gravity)
        .population(stars.body(Body::new().radius(2.0)))
        .view(
            View::new()
                .center([0.5 * width, 0.5 * height])
                .width(width)
                .height(height)
                .y_down(true),
        ))
}
