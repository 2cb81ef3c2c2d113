//! Draws a simulation as RGBA pixels, with no browser and no GPU.
//!
//! ```
//! use starwheel::render::{Renderer, Screen};
//! use starwheel::{PresetOptions, Simulation2};
//!
//! let sim = Simulation2::preset("galaxy", &PresetOptions::new().count(5_000))?;
//! let mut renderer = Renderer::new();
//! let picture = renderer.draw(&sim, Screen::new(320, 200))?;
//! assert_eq!(picture.rgba.len(), 320 * 200 * 4);
//! let middle = 4 * (100 * 320 + 160);
//! assert!(picture.rgba[middle] > 200, "the bulge is bright");
//! # Ok::<(), starwheel::Error>(())
//! ```

mod bodies;
mod camera;
mod canvas;
mod field_lines;
mod fit;
mod frame;
mod orbits;
mod point_splats;
mod rigid;
mod scene_ref;
mod scenery;
mod screen;
mod shapes;
mod starfield;
mod style;
mod trails;
mod world;

pub use camera::Camera;
pub use screen::{Picture, Screen};

use crate::error::{Result, resize};
use crate::galaxy::{GalaxyLook, StarRanges};
use crate::math::Vector;
use crate::simulation::{AnySimulation, Simulation, View};
use crate::with_simulation;
use bodies::BodyPainter;
use canvas::Canvas;
use field_lines::FieldLines;
use fit::Fit;
use frame::Frame;
use glam::{DVec3, dvec2};
use scene_ref::SceneRef;
use starfield::{SPARE_PIXELS, Sky, Starfield};
use style::Style;
use trails::{MAX_TRAILS, TrailPoint, Trails};

/// Seconds on screen for which a trail lasts, unless the view gives its length.
const TRAIL_SECONDS: f64 = 6.0;
/// Seconds on screen for one step, unless the view gives a `timeScale`.
const TICK: f64 = 0.025;

/// Draws pictures of a simulation. It keeps its buffers, the fit and the trails between them.
#[derive(Default)]
pub struct Renderer {
    view: View,
    fit: Option<Fit>,
    camera: Option<Camera>,
    galaxies: Vec<GalaxyLook>,
    star_ranges: StarRanges,
    trails: Trails,
    field_lines: FieldLines,
    starfield: Starfield,
    bodies: BodyPainter,
    pixels: Vec<u32>,
}

impl Renderer {
    /// A renderer that shows each scene as its own view asks.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys that override the scene's view.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Overrides the scene's view, key by key. It replaces all earlier overrides.
    pub fn set_view(&mut self, view: View) -> Result<()> {
        let dimensions = view.center.map_or(0, |center| center.as_slice().len());
        view.check_values(dimensions).map_err(|error| error.at("view"))?;
        self.view = view;
        Ok(())
    }

    /// Changes the overrides that `patch` gives, and keeps the others.
    pub fn patch_view(&mut self, patch: &View) -> Result<()> {
        self.set_view(patch.or(&self.view))
    }

    /// The camera of the last picture.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    /// Forgets the fit and the trails. Call it before drawing another simulation.
    pub fn reset(&mut self) {
        (self.fit, self.camera, self.star_ranges) = (None, None, StarRanges::default());
        self.trails.clear();
        self.field_lines = FieldLines::default();
    }

    /// Draws a picture.
    pub fn draw<V: Vector>(&mut self, sim: &Simulation<V>, screen: Screen) -> Result<Picture<'_>> {
        self.draw_scene(&SceneRef::of(sim), screen)
    }

    /// [`Self::draw`], for a simulation of either dimension.
    pub fn draw_any(&mut self, sim: &AnySimulation, screen: Screen) -> Result<Picture<'_>> {
        with_simulation!(sim, sim => self.draw(sim, screen))
    }

    /// Does what a picture would do for later ones, but draws nothing: fits the view if that has
    /// not been done, and extends the trails.
    pub fn track<V: Vector>(&mut self, sim: &Simulation<V>) -> Result<()> {
        self.observe(&SceneRef::of(sim), &self.view.over(sim.view()))
    }

    /// [`Self::track`], for a simulation of either dimension.
    pub fn track_any(&mut self, sim: &AnySimulation) -> Result<()> {
        with_simulation!(sim, sim => self.track(sim))
    }

    fn observe(&mut self, scene: &SceneRef, view: &View) -> Result<()> {
        view.check_applies(scene.dimensions).map_err(|error| error.at("view"))?;
        scene.world.galaxy_looks(&mut self.star_ranges, &mut self.galaxies)?;
        self.fit = self.fit.or_else(|| Fit::of(scene, &self.star_ranges, &self.galaxies));

        let usual = || TRAIL_SECONDS * view.time_scale.unwrap_or(scene.dt / TICK);
        let Some(duration) =
            view.trails.and_then(|toggle| toggle.setting(usual)).filter(|&duration| duration > 0.0)
        else {
            self.trails.clear();
            return Ok(());
        };
        let style = Style::new(view, 1.0);
        let rows = self.star_ranges.others.iter().cloned().flatten().take(MAX_TRAILS);
        self.trails.record(
            scene.time,
            duration,
            rows.clone().count(),
            &mut rows.map(|row| TrailPoint {
                id: scene.ids.as_slice()[row],
                position: scene.world.position(row),
                speed: scene.world.velocity(row).length(),
                paint: style.paint_of(scene, row),
            }),
        )
    }

    fn draw_scene(&mut self, scene: &SceneRef, screen: Screen) -> Result<Picture<'_>> {
        screen.check()?;
        let view = self.view.over(scene.view);
        self.observe(scene, &view)?;
        let fit = self.fit.unwrap_or(Fit::EMPTY);
        let camera = aim(&view, scene, &fit, screen);
        self.camera = Some(camera);

        let (width, height, shrink) = screen.picture_size();
        resize(&mut self.pixels, width * height + SPARE_PIXELS, 0)?;
        if width * height > 0 {
            let (projection, style) = (
                camera.projection.magnified(shrink),
                Style::new(&view, screen.pixel_ratio * shrink),
            );
            self.paint(
                &Frame { scene, view: &view, projection: &projection, style: &style, fit: &fit },
                width,
                height,
            )?;
        }
        let rgba = bytemuck::cast_slice(&self.pixels[..width * height]);
        Ok(Picture { width: width as u32, height: height as u32, rgba })
    }

    /// Draws the layers from back to front.
    fn paint(&mut self, frame: &Frame, width: usize, height: usize) -> Result<()> {
        let Frame { scene, projection, style, .. } = frame;
        let canvas = &mut Canvas::new(&mut self.pixels, width, height);
        let stars = scene.stars.unwrap_or_default();
        let sky = Sky {
            galaxies: &self.galaxies,
            members: &self.star_ranges.galaxies,
            stars,
            masses: scene.masses,
            world: scene.world,
            shows_dark_matter: frame.view.dark_matter == Some(true),
            is_flat: scene.dimensions == 2,
        };
        if !self.starfield.draw(&sky, projection, style.background, canvas)? {
            canvas.pixels.fill(style::premultiplied(style.background));
        }
        self.field_lines.draw(frame, canvas);
        scenery::walls(frame, canvas);
        let max_step = scene.corners().map_or(DVec3::INFINITY, |[min, max]| (max - min) / 2.0);
        self.trails.draw(projection, 1.4 * style.pixel, max_step, canvas);
        scenery::springs_and_wires(frame, canvas);
        self.bodies.draw(frame, &self.star_ranges.others, canvas)?;
        rigid::joints(frame, canvas);
        if style.background.0[3] < 255 {
            style::unmultiply(canvas.pixels);
        }
        Ok(())
    }
}

/// The camera that a view asks for, with the fit for what it leaves out.
fn aim(view: &View, scene: &SceneRef, fit: &Fit, screen: Screen) -> Camera {
    let camera = Camera::facing(view, scene.dimensions, scene.time);
    let center = view.center.map_or(fit.center, |center| center.to());
    let extent = match (view.width, view.height) {
        // Fitted as the scene itself looks at its start, so that orbiting does not zoom. A tilt
        // or a roll zooms out only if it would otherwise cut the subject off.
        (None, None) => {
            let turned = scene.view.clone().tilt(view.tilt).roll(view.roll);
            let extent =
                |view| fit.extent(&Camera::facing(view, scene.dimensions, 0.0).projection, center);
            extent(scene.view).max(extent(&turned))
        }
        (width, height) => dvec2(width.unwrap_or(0.0), height.unwrap_or(0.0)),
    };
    camera.framing(center, extent, dvec2(screen.width.max(1).into(), screen.height.max(1).into()))
}
