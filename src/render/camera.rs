//! The map between the world and the screen.

use crate::math::Coords;
use crate::simulation::{Toggle, View};
use glam::{DMat3, DVec2, DVec3, dvec2, dvec3};

/// The cosine of a tilt below which a plane counts as edge on.
const EDGE_ON: f64 = 1e-6;

/// A parallel projection onto some grid of pixels or cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Projection {
    pub center: DVec3,
    /// Where the centre falls.
    pub middle: DVec2,
    /// Unit vectors of the world.
    pub right: DVec3,
    pub down: DVec3,
    /// Pixels in a unit of length.
    pub scale: f64,
}

impl Projection {
    /// The screen's step for a step in the world.
    #[inline]
    pub fn project_vector(&self, offset: DVec3) -> DVec2 {
        dvec2(offset.dot(self.right), offset.dot(self.down)) * self.scale
    }

    #[inline]
    pub fn project(&self, point: DVec3) -> DVec2 {
        self.project_vector(point - self.center) + self.middle
    }

    /// The unit vector that points at the viewer.
    pub fn toward_viewer(&self) -> DVec3 {
        self.down.cross(self.right)
    }

    /// The same view, on pixels `factor` times as fine.
    pub fn magnified(self, factor: f64) -> Self {
        Self { middle: self.middle * factor, scale: self.scale * factor, ..self }
    }
}

/// How a picture looked at the world. Screen points are in the pixels of the
/// [`Screen`](super::Screen) that was asked for, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(super) projection: Projection,
    dimensions: usize,
    y_down: bool,
    azimuth: f64,
    elevation: f64,
    tilt: f64,
    roll: f64,
    /// The axes of the frame of reference, as columns.
    frame_axes: DMat3,
    follow_offset: Option<DVec3>,
}

impl Camera {
    /// A camera at the origin, turned as `view` says at `time`.
    pub(super) fn facing(view: &View, dimensions: usize, time: f64) -> Self {
        let y_down = view.y_down.unwrap_or(false);
        let turned = libm::remainder(view.orbit.unwrap_or(0.0) * time, std::f64::consts::TAU);
        let is_corotating = matches!(view.corotate, Some(Toggle::With(_)));
        let azimuth = if is_corotating { 0.0 } else { view.azimuth.unwrap_or(-0.5) + turned };
        let elevation = view.elevation.unwrap_or(0.5);
        let (tilt, roll) = (view.tilt.unwrap_or(0.0), view.roll.unwrap_or(0.0));
        let (right, up) = if dimensions == 3 {
            let ((east, north), (rise, run)) = (libm::sincos(azimuth), libm::sincos(elevation));
            (dvec3(north, -east, 0.0), dvec3(east * rise, north * rise, run))
        } else {
            let (sin, cos) = libm::sincos(tilt);
            (DVec3::X, dvec3(0.0, cos, sin))
        };
        debug_assert!(right.is_normalized() && up.is_normalized() && right.dot(up).abs() < 1e-9);
        let down = if y_down { up } else { -up };
        let (sin, cos) = libm::sincos(roll);
        let (right, down) = (right * cos + down * sin, down * cos - right * sin);
        let projection =
            Projection { center: DVec3::ZERO, middle: DVec2::ZERO, right, down, scale: 1.0 };
        Self {
            projection,
            dimensions,
            y_down,
            azimuth,
            elevation,
            tilt,
            roll,
            frame_axes: DMat3::IDENTITY,
            follow_offset: None,
        }
    }

    /// The same camera, carried by a frame of reference with these axes.
    pub(super) fn turned(self, frame_axes: DMat3, follow_offset: Option<DVec3>) -> Self {
        let (right, down) = (frame_axes * self.projection.right, frame_axes * self.projection.down);
        Self {
            projection: Projection { right, down, ..self.projection },
            frame_axes,
            follow_offset,
            ..self
        }
    }

    /// Centres a screen of `size` on `center`, as close as shows all of `extent`.
    pub(super) fn framing(mut self, center: DVec3, extent: DVec2, size: DVec2) -> Self {
        // Within these limits the square of any distance on screen is finite.
        let scale = (size / extent).min_element().clamp(1e-80, 1e80);
        self.projection = Projection { center, middle: size / 2.0, scale, ..self.projection };
        self
    }

    /// The point of the world under a pixel. In 3D it is as far away as the view's centre, and in
    /// 2D it lies in the scene's plane.
    #[inline(never)]
    pub fn to_world(&self, x: f64, y: f64) -> Coords {
        let Projection { center, middle, scale, .. } = self.projection;
        let offset = (dvec2(x, y) - middle) / scale;
        let [right, down] = self.unprojected_axes();
        Coords::from_3d(center + right * offset.x + down * offset.y, self.dimensions)
    }

    /// The steps in the world that are drawn as unit steps to the right and down.
    fn unprojected_axes(&self) -> [DVec3; 2] {
        let axes = [self.projection.right, self.projection.down];
        let sight = self.projection.toward_viewer();
        // Seen edge on, a plane has no point off its line, and the nearest one on it must serve.
        if self.dimensions == 3 || sight.z.abs() < EDGE_ON {
            return axes;
        }
        axes.map(|axis| axis - sight * (axis.z / sight.z))
    }

    /// Where a point of the world is drawn.
    pub fn to_screen(&self, point: impl Into<Coords>) -> DVec2 {
        self.projection.project(point.into().to())
    }

    /// The gradients of a point's x and y on the screen.
    #[cfg(all(target_arch = "wasm32", feature = "bindings"))]
    pub(crate) fn gradients(&self) -> [DVec3; 2] {
        [self.projection.right, self.projection.down].map(|axis| axis * self.projection.scale)
    }

    /// The axes that `followOffset` is given along.
    #[cfg(all(target_arch = "wasm32", feature = "bindings"))]
    pub(crate) fn frame_axes(&self) -> [DVec3; 3] {
        [0, 1, 2].map(|axis| self.frame_axes.col(axis))
    }

    /// The view that gives this camera, with its `center`, `width`, `yDown` and `roll`, in 2D its
    /// `tilt`, and in 3D its `azimuth` and `elevation`, and while it follows, its `followOffset`.
    /// Change it and set it to pan, zoom or orbit.
    pub fn view(&self) -> View {
        let in_3d = |angle| (self.dimensions == 3).then_some(angle);
        View::default()
            .center(Coords::from_3d(self.projection.center, self.dimensions))
            .width(2.0 * self.projection.middle.x / self.projection.scale)
            .y_down(self.y_down)
            .azimuth(in_3d(self.azimuth))
            .elevation(in_3d(self.elevation))
            .tilt((self.dimensions == 2).then_some(self.tilt))
            .roll(self.roll)
            .follow_offset(
                self.follow_offset.map(|offset| Coords::from_3d(offset, self.dimensions)),
            )
    }
}
