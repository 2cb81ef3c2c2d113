//! How a scene asks to be shown. The simulation only keeps this for the renderer.

use crate::bodies::Color;
use crate::describe::{description, settable_from};
use crate::error::{Error, Result};
use crate::forces::FieldKind;
use crate::math::{Coords, check};
use serde::de::{self, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::marker::PhantomData;

description! {
    /// The camera and the look of a picture. Every key is optional. Without a `center`, or with
    /// neither `width` nor `height`, the first picture is fitted to the scene.
    #[derive(Default)]
    #[serde(default)]
    pub struct View {
        /// The point at the middle of the picture.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub center: Option<Coords>,
        /// The length that the picture spans from left to right; more, if `height` needs it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub width: Option<f64>,
        /// The length that it spans from top to bottom; more, if `width` needs it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub height: Option<f64>,
        /// Whether y grows down the screen; in 3D, z.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub y_down: Option<bool>,
        /// The bearing along which the camera looks in 3D, in radians from +y toward +x.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub azimuth: Option<f64>,
        /// The camera's angle above the xy plane in 3D, in radians.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub elevation: Option<f64>,
        /// How fast the azimuth grows, in radians per unit of simulated time.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub orbit: Option<f64>,
        /// How far a 2D scene leans away from the viewer, about the picture's horizontal, in
        /// radians. π/2 is edge on.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tilt: Option<f64>,
        /// How far the whole picture is turned counter-clockwise, in radians.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub roll: Option<f64>,
        /// The colour behind everything. It may be light, or clear.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub background: Option<Color>,
        /// Whether bodies leave trails, or the simulated time for which a trail lasts.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub trails: Option<Toggle<f64>>,
        /// Whether field lines are drawn, or the field whose lines are.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub field_lines: Option<Toggle<FieldKind>>,
        /// Whether the bodies of live galaxies' halos are drawn. It needs a 3D scene.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub dark_matter: Option<bool>,
        /// The least radius that a body is drawn with, in CSS pixels.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub min_pixel_radius: Option<f64>,
        /// The simulated time to a second on screen. The default is one step every 25 ms.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time_scale: Option<f64>,
    }
}

impl View {
    /// A view that leaves everything to the renderer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks the view of a scene.
    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.check_values(dimensions)?;
        self.check_applies(dimensions)
    }

    /// Checks each key by itself. `dimensions` is that of `center`.
    pub(crate) fn check_values(&self, dimensions: usize) -> Result<()> {
        check::finite("tilt", self.tilt.unwrap_or(0.0))?;
        check::finite("roll", self.roll.unwrap_or(0.0))?;
        self.center.unwrap_or_default().check("center", dimensions)?;
        check::positive("width", self.width.unwrap_or(1.0))?;
        check::positive("height", self.height.unwrap_or(1.0))?;
        check::finite("azimuth", self.azimuth.unwrap_or(0.0))?;
        check::finite("elevation", self.elevation.unwrap_or(0.0))?;
        check::finite("orbit", self.orbit.unwrap_or(0.0))?;
        if let Some(Toggle::With(duration)) = self.trails {
            check::not_negative("trails", duration)?;
        }
        check::not_negative("minPixelRadius", self.min_pixel_radius.unwrap_or(0.0))?;
        check::positive("timeScale", self.time_scale.unwrap_or(1.0))
    }

    /// Refuses a key that would have no effect in a scene of so many dimensions.
    pub(crate) fn check_applies(&self, dimensions: usize) -> Result<()> {
        if dimensions == 3 && self.tilt.is_some_and(|tilt| tilt != 0.0) {
            return Err(Error::invalid("needs a 2D scene; in 3D, use elevation").at("tilt"));
        }
        if dimensions == 2 && self.dark_matter == Some(true) {
            return Err(Error::invalid(
                "needs a 3D scene, since only a live galaxy's halo has bodies",
            )
            .at("darkMatter"));
        }
        Ok(())
    }

    /// This view, with `base` for each key that it leaves out.
    pub(crate) fn or(&self, base: &Self) -> Self {
        Self {
            center: self.center.or(base.center),
            width: self.width.or(base.width),
            height: self.height.or(base.height),
            y_down: self.y_down.or(base.y_down),
            azimuth: self.azimuth.or(base.azimuth),
            elevation: self.elevation.or(base.elevation),
            orbit: self.orbit.or(base.orbit),
            tilt: self.tilt.or(base.tilt),
            roll: self.roll.or(base.roll),
            background: self.background.or(base.background),
            trails: self.trails.or(base.trails),
            field_lines: self.field_lines.or(base.field_lines),
            dark_matter: self.dark_matter.or(base.dark_matter),
            min_pixel_radius: self.min_pixel_radius.or(base.min_pixel_radius),
            time_scale: self.time_scale.or(base.time_scale),
        }
    }

    /// This view over a scene's. A `width` or a `height` replaces both of those, and an `azimuth`
    /// stops the `orbit`, so that a camera goes just where it is put.
    pub(crate) fn over(&self, scene: &Self) -> Self {
        let sized = if self.width.or(self.height).is_some() { self } else { scene };
        Self {
            width: sized.width,
            height: sized.height,
            orbit: self.orbit.or(scene.orbit.filter(|_| self.azimuth.is_none())),
            ..self.or(scene)
        }
    }
}

/// A feature that is switched on or off, or is on with a setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Toggle<T> {
    /// Off, or on with the setting left to the renderer.
    Switch(bool),
    /// On, with this setting.
    With(T),
}

impl<T> Toggle<T> {
    /// The setting if it is on, which is `usual` unless one was given.
    pub(crate) fn setting(self, usual: impl FnOnce() -> T) -> Option<T> {
        match self {
            Self::Switch(is_on) => is_on.then(usual),
            Self::With(setting) => Some(setting),
        }
    }
}

impl<T> From<bool> for Toggle<T> {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<f64> for Toggle<f64> {
    fn from(setting: f64) -> Self {
        Self::With(setting)
    }
}

impl From<FieldKind> for Toggle<FieldKind> {
    fn from(setting: FieldKind) -> Self {
        Self::With(setting)
    }
}

settable_from!(Toggle<f64>: bool, f64);
settable_from!(Toggle<FieldKind>: bool, FieldKind);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Toggle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToggleVisitor(PhantomData))
    }
}

struct ToggleVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ToggleVisitor<T> {
    type Value = Toggle<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("true, false or a single setting")
    }

    fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Toggle<T>, E> {
        Ok(Toggle::Switch(is_on))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Toggle<T>, E> {
        T::deserialize(number.into_deserializer()).map(Toggle::With)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Toggle<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Toggle<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Toggle<T>, E> {
        T::deserialize(word.into_deserializer()).map(Toggle::With)
    }
}
