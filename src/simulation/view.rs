//! How a scene asks to be shown. The simulation only keeps this for the renderer.

use super::toggle::Toggle;
use crate::bodies::{BodyId, BodyRef, Color};
use crate::describe::{description, settable_from};
use crate::error::{Error, Result};
use crate::forces::FieldKind;
use crate::math::{Coords, check};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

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
        /// The body that stays at the middle of the picture, or `"centerOfMass"`. It takes the place of
        /// `center`. If the body goes, the camera stays.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub follow: Option<Toggle<BodyRef>>,
        /// From what is followed to the middle of the picture, along axes that turn with `corotate`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub follow_offset: Option<Coords>,
        /// Two bodies. The line from the first to the second stays along the picture's +x.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub corotate: Option<Toggle<[BodyRef; 2]>>,
        /// Whether bodies' names are drawn.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub labels: Option<bool>,
        /// The kinds of arrow that are drawn on each body that can move.
        #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "one_or_many")]
        pub arrows: Option<Vec<ArrowKind>>,
        /// Whether the time is shown, or the unit that it is shown in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub clock: Option<Toggle<DisplayUnit>>,
        /// Whether a scale bar is shown, or the unit that it is shown in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub scale_bar: Option<Toggle<DisplayUnit>>,
        /// Whether equipotentials are drawn, or the field whose are. With `corotate`, those of gravity
        /// include the centrifugal term.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub equipotentials: Option<Toggle<FieldKind>>,
        /// Whether each body's present ellipse is drawn, about the body that rules it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ellipses: Option<bool>,
        /// The body that is drawn as a sun: brighter, with a halo, and at least twice the least radius.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub glow: Option<Toggle<BodyRef>>,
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
        if let Some(offset) = self.follow_offset {
            offset.check("followOffset", offset.as_slice().len())?;
        }
        if self.follow == Some(Toggle::Switch(true)) {
            return Err(Error::invalid("must be a body, \"centerOfMass\" or false").at("follow"));
        }
        if self.glow == Some(Toggle::Switch(true)) {
            return Err(Error::invalid("must be a body, or false").at("glow"));
        }
        if matches!(&self.corotate, Some(Toggle::Switch(true)))
            || matches!(&self.corotate, Some(Toggle::With([a, b])) if a == b)
        {
            return Err(Error::invalid("must be two different bodies, or false").at("corotate"));
        }
        for (key, unit) in [("clock", &self.clock), ("scaleBar", &self.scale_bar)] {
            let per = unit.as_ref().and_then(Toggle::given).map_or(1.0, |unit| unit.per);
            check::positive("per", per).map_err(|error| error.at(key))?;
        }
        if self.equipotentials == Some(Toggle::With(FieldKind::Magnetic)) {
            let problem = "must be \"gravity\" or \"electric\"; a magnetic field has no potential";
            return Err(Error::invalid(problem).at("equipotentials"));
        }
        check::not_negative("minPixelRadius", self.min_pixel_radius.unwrap_or(0.0))?;
        check::positive("timeScale", self.time_scale.unwrap_or(1.0))
    }

    /// Refuses a key that would have no effect in a scene of so many dimensions.
    pub(crate) fn check_applies(&self, dimensions: usize) -> Result<()> {
        if dimensions == 3 && self.tilt.is_some_and(|tilt| tilt != 0.0) {
            return Err(Error::invalid("needs a 2D scene; in 3D, use elevation").at("tilt"));
        }
        if let Some(offset) = self.follow_offset.filter(|offset| !offset.is_zero()) {
            offset.check("followOffset", dimensions)?;
            if self.follow.is_none() {
                return Err(
                    Error::invalid("needs follow; without it, use center").at("followOffset")
                );
            }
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
            follow: self.follow.clone().or_else(|| base.follow.clone()),
            follow_offset: self.follow_offset.or(base.follow_offset),
            corotate: self.corotate.clone().or_else(|| base.corotate.clone()),
            labels: self.labels.or(base.labels),
            arrows: self.arrows.clone().or_else(|| base.arrows.clone()),
            clock: self.clock.clone().or_else(|| base.clock.clone()),
            scale_bar: self.scale_bar.clone().or_else(|| base.scale_bar.clone()),
            equipotentials: self.equipotentials.or(base.equipotentials),
            ellipses: self.ellipses.or(base.ellipses),
            glow: self.glow.clone().or_else(|| base.glow.clone()),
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

/// What an arrow on a body shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ArrowKind {
    /// Its velocity.
    Velocity,
    /// Its acceleration, with contacts.
    Acceleration,
    /// A free-body diagram: one arrow for each force, contact and joint.
    Forces,
}

description! {
    /// The unit of a clock or a scale bar.
    #[serde(default, expecting = "an object")]
    pub struct DisplayUnit {
        /// The name that is shown after the number.
        pub unit: String,
        /// How many of the scene's units make one.
        pub per: f64,
    }
}

impl DisplayUnit {
    /// The unit of this name, of which one is `per` of the scene's.
    pub fn new(unit: &str, per: f64) -> Self {
        Self { unit: unit.into(), per }
    }
}

impl Default for DisplayUnit {
    fn default() -> Self {
        Self::new("", 1.0)
    }
}

impl From<DisplayUnit> for Toggle<DisplayUnit> {
    fn from(unit: DisplayUnit) -> Self {
        Self::With(unit)
    }
}

impl From<&str> for Toggle<BodyRef> {
    fn from(name: &str) -> Self {
        Self::With(name.into())
    }
}

impl From<BodyId> for Toggle<BodyRef> {
    fn from(id: BodyId) -> Self {
        Self::With(id.into())
    }
}

impl<T: Into<BodyRef>> From<[T; 2]> for Toggle<[BodyRef; 2]> {
    fn from(pair: [T; 2]) -> Self {
        Self::With(pair.map(Into::into))
    }
}

settable_from!(Toggle<DisplayUnit>: bool, DisplayUnit);
settable_from!(Toggle<BodyRef>: bool, &str, BodyId);
settable_from!(Toggle<[BodyRef; 2]>: bool, [&str; 2], [BodyId; 2]);

/// Reads a list of kinds, or one by itself.
fn one_or_many<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<ArrowKind>>, D::Error> {
    struct Kinds;

    impl<'de> Visitor<'de> for Kinds {
        type Value = Option<Vec<ArrowKind>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list of \"velocity\", \"acceleration\" and \"forces\"")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
            ArrowKind::deserialize(word.into_deserializer()).map(|kind| Some(vec![kind]))
        }

        fn visit_seq<A: SeqAccess<'de>>(self, kinds: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(kinds)).map(Some)
        }
    }

    deserializer.deserialize_any(Kinds)
}
