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

mod annotations;
mod bodies;
mod camera;
mod canvas;
mod field_lines;
mod fit;
mod frame;
mod orbits;
mod point_splats;
mod projected;
mod reference_frame;
mod rigid;
mod scene_ref;
mod scenery;
mod screen;
mod shapes;
mod starfield;
mod style;
mod trails;
mod world;

pub use annotations::Text;
pub use camera::Camera;
pub use screen::{Picture, Screen};

use crate::bodies::{BodyId, BodyRef};
use crate::error::{Result, resize};
use crate::galaxy::{GalaxyLook, StarRanges};
use crate::math::Vector;
use crate::simulation::{AnySimulation, Simulation, Toggle, View};
use crate::with_simulation;
use annotations::Annotations;
use bodies::BodyPainter;
use camera::Projection;
use canvas::Canvas;
use field_lines::FieldLines;
use fit::Fit;
use frame::Frame;
use glam::{DVec3, dvec2};
use reference_frame::Tracker;
use scene_ref::SceneRef;
use starfield::{Sky, Starfield};
use style::Style;
use trails::{MAX_TRAILS, TrailPoint, Trails};

/// Seconds on screen for which a trail lasts, unless the view gives its length.
const TRAIL_SECONDS: f64 = 6.0;

/// Draws pictures of a simulation. It keeps its buffers, the fit and the trails between them.
#[derive(Default)]
pub struct Renderer {
    view: View,
    fit: Option<Fit>,
    camera: Option<Camera>,
    galaxies: Vec<GalaxyLook>,
    star_ranges: StarRanges,
    tracker: Tracker,
    annotations: Annotations,
    /// The body that glows, and the id that it last had.
    sun: Option<(BodyRef, Option<BodyId>)>,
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

    /// Forgets the fit, the trails and the scales. Call it before drawing another simulation.
    pub fn reset(&mut self) {
        (self.fit, self.camera, self.star_ranges) = (None, None, StarRanges::default());
        self.trails.clear();
        self.field_lines = FieldLines::default();
        (self.tracker, self.annotations, self.sun) = Default::default();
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
        if self.tracker.retarget(view) {
            self.trails.clear();
        }
        self.tracker.update(scene).map_err(|error| error.at("view"))?;

        let usual = || TRAIL_SECONDS * frame::time_scale(view, scene);
        let Some(duration) =
            view.trails.and_then(|toggle| toggle.setting(usual)).filter(|&duration| duration > 0.0)
        else {
            self.trails.clear();
            return Ok(());
        };
        let style = Style::new(view, 1.0);
        let rows = self.star_ranges.others.iter().cloned().flatten().take(MAX_TRAILS);
        let point = |row: usize| {
            let (position, velocity) = (scene.world.position(row), scene.world.velocity(row));
            let (id, local) =
                (scene.ids.as_slice()[row], self.tracker.shown.localize(position, velocity));
            TrailPoint {
                id,
                position,
                speed: velocity.length(),
                local,
                paint: style.paint_of(scene, row),
            }
        };
        let times = [scene.time, scene.world.shown_time()];
        self.trails.record(times, duration, rows.clone().count(), &mut rows.map(point))
    }

    fn draw_scene(&mut self, scene: &SceneRef, screen: Screen) -> Result<Picture<'_>> {
        screen.check()?;
        let view = self.view.over(scene.view);
        self.observe(scene, &view)?;
        let fit = self.fit.unwrap_or(Fit::EMPTY);
        let camera = aim(&view, scene, &fit, &self.tracker, screen);
        self.camera = Some(camera);

        let (width, height, shrink) = screen.picture_size();
        resize(&mut self.pixels, width * height, 0)?;
        if width * height > 0 {
            let projection = camera.projection.magnified(shrink);
            let style = Style::new(&view, screen.pixel_ratio * shrink);
            self.paint(scene, &view, (&projection, &style), [width, height])?;
        }
        let texts = if width * height > 0 { self.annotations.texts() } else { &[] };
        let rgba = bytemuck::cast_slice(&self.pixels);
        Ok(Picture { width: width as u32, height: height as u32, rgba, texts })
    }

    /// The row of the body that glows.
    fn find_sun(&mut self, scene: &SceneRef, view: &View) -> Result<Option<usize>> {
        let Some(body) = view.glow.as_ref().and_then(Toggle::given) else { return Ok(None) };
        self.sun.take_if(|(known, _)| known != body);
        let (_, id) = self.sun.get_or_insert_with(|| (body.clone(), None));
        reference_frame::find(scene, body, view.glow == scene.view.glow, id)
            .map_err(|error| error.at("glow").at("view"))
    }

    /// Draws the layers from back to front.
    fn paint(
        &mut self,
        scene: &SceneRef,
        view: &View,
        (projection, style): (&Projection, &Style),
        [width, height]: [usize; 2],
    ) -> Result<()> {
        let sun = self.find_sun(scene, view)?;
        let (fit, rows) = (&self.fit.unwrap_or(Fit::EMPTY), &self.star_ranges.others);
        let frame =
            &Frame { scene, view, projection, style, fit, tracker: &self.tracker, rows, sun };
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
        self.annotations.draw_behind(frame, canvas)?;
        scenery::walls(frame, canvas);
        let max_step = scene.corners().map_or(DVec3::INFINITY, |[min, max]| (max - min) / 2.0);
        self.trails.draw(
            &self.tracker.shown.projection(projection),
            1.4 * style.pixel,
            max_step,
            canvas,
        );
        scenery::springs_and_wires(frame, canvas);
        self.bodies.draw(frame, &self.star_ranges.others, canvas)?;
        rigid::joints(frame, canvas);
        self.annotations.draw_in_front(frame, canvas)?;
        if style.background.0[3] < 255 {
            style::unmultiply(canvas.pixels);
        }
        Ok(())
    }
}

/// The camera that a view asks for, with the fit for what it leaves out.
fn aim(view: &View, scene: &SceneRef, fit: &Fit, tracker: &Tracker, screen: Screen) -> Camera {
    let frame = tracker.shown;
    let offset = frame.is_following.then(|| view.follow_offset.unwrap_or_default().to());
    let camera =
        Camera::facing(view, scene.dimensions, scene.world.shown_time()).turned(frame.axes, offset);
    let fixed_center = view.center.map_or(fit.center, |center| center.to());
    let center = offset.map_or(fixed_center, |offset| frame.to_world(offset));
    // What is followed is framed where it was first seen, so that following does not zoom.
    let start = tracker.start.unwrap_or(center);
    let extent = match (view.width, view.height) {
        // Fitted as the scene itself looks at its start, so that orbiting does not zoom. A tilt
        // or a roll zooms out only if it would otherwise cut the subject off.
        (None, None) => {
            let turned = scene.view.clone().tilt(view.tilt).roll(view.roll);
            let extent =
                |view| fit.extent(&Camera::facing(view, scene.dimensions, 0.0).projection, start);
            extent(scene.view).max(extent(&turned))
        }
        (width, height) => dvec2(width.unwrap_or(0.0), height.unwrap_or(0.0)),
    };
    camera.framing(center, extent, dvec2(screen.width.max(1).into(), screen.height.max(1).into()))
}
