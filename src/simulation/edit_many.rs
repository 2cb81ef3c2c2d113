//! Adding, changing and removing many bodies at once, from arrays.

use super::Simulation;
use super::edit_bodies::check_id;
use crate::bodies::{Bodies, Body, BodyId, Color, Column, check_count, needs_mass};
use crate::error::{Error, Result};
use crate::math::{Vector, check};
use std::ops::Range;

/// Declares a set of optional arrays, with a chainable setter for each.
macro_rules! arrays {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default)]
        #[non_exhaustive]
        pub struct $name<'a, V> {
            $($(#[$doc])* pub $field: Option<&'a $type>,)*
        }

        impl<'a, V> $name<'a, V> {
            $(
                $(#[$doc])*
                #[must_use]
                pub fn $field(self, $field: &'a $type) -> Self {
                    Self { $field: Some($field), ..self }
                }
            )*
        }
    };
}

arrays! {
    /// The arrays of [`Simulation::add_bodies`], each with one item for each new body.
    NewBodies {
        /// Where the bodies are. This array is required.
        positions: [V],
        /// Their velocities; zero without it.
        velocities: [V],
        /// Their masses; 1 without it.
        masses: [f64],
        /// Their charges; 0 without it.
        charges: [f64],
        /// Their radii; 0 without it.
        radii: [f64],
        /// Their colours.
        colors: [Color],
        /// The keys that they all share, such as a shape. Each array takes the place of its key.
        body: Body,
    }
}

arrays! {
    /// The arrays of [`Simulation::set_bodies`], each with one item for each body to change.
    BodyChanges {
        /// The bodies to change. Without it, every body in the buffers' order.
        ids: [BodyId],
        /// Their new positions.
        positions: [V],
        /// Their new velocities.
        velocities: [V],
        /// Their new thrusts, which is how to add a force of your own.
        thrusts: [V],
    }
}

fn check_length(key: &str, length: Option<usize>, count: usize) -> Result<()> {
    match length {
        Some(length) if length != count => {
            Err(Error::invalid(format!("must have values for {count} bodies, got {length}"))
                .at(key))
        }
        _ => Ok(()),
    }
}

fn check_vectors<V: Vector>(key: &str, vectors: Option<&[V]>, count: usize) -> Result<()> {
    check_length(key, vectors.map(<[V]>::len), count)?;
    check::all_finite(key, bytemuck::cast_slice(vectors.unwrap_or_default()))
}

fn check_numbers(
    key: &str,
    numbers: Option<&[f64]>,
    count: usize,
    rule: fn(&str, f64) -> Result<()>,
) -> Result<()> {
    check_length(key, numbers.map(<[f64]>::len), count)?;
    check::each(key, numbers.unwrap_or_default(), rule)
}

impl<V: Vector> NewBodies<'_, V> {
    /// Returns the number of bodies.
    fn check(&self) -> Result<usize> {
        let count =
            self.positions.ok_or_else(|| Error::invalid("is required").at("positions"))?.len();
        check_count(count as u64)?;
        check_vectors("positions", self.positions, count)?;
        check_vectors("velocities", self.velocities, count)?;
        check_numbers("masses", self.masses, count, check::not_negative)?;
        check_numbers("charges", self.charges, count, check::finite)?;
        check_numbers("radii", self.radii, count, check::not_negative)?;
        check_length("colors", self.colors.map(<[Color]>::len), count)?;
        Ok(count)
    }

    /// Refuses arrays that contradict each other or the `shared` keys.
    fn check_against(&self, shared: &Body, count: usize) -> Result<()> {
        let rivals = [
            ("radii", "shape", self.radii.is_some() && shared.shape.is_some()),
            ("masses", "density", self.masses.is_some() && shared.density.is_some()),
        ];
        if let Some((array, key, _)) = rivals.into_iter().find(|rival| rival.2) {
            let problem = format!("cannot be given with body.{key}; keep one of them");
            return Err(Error::invalid(problem).at(array));
        }
        let needs_own_mass = !shared.thrust.is_zero()
            || shared.torque != 0.0
            || (self.charges.is_none() && shared.charge != 0.0);
        for at in (0..count).filter(|&at| self.masses.map_or(shared.mass, |it| it[at]) == 0.0) {
            if self.charges.is_some_and(|charges| charges[at] != 0.0) {
                return Err(needs_mass("").at_item("charges", at));
            }
            if needs_own_mass {
                let problem = "must be more than 0 for a body with a charge, a thrust or a torque";
                return Err(Error::invalid(problem).at_item("masses", at));
            }
        }
        Ok(())
    }

    /// Writes the `shared` keys. A density or a character depends on each body's own radius.
    fn write_shared(
        &self,
        shared: &Body,
        bodies: &mut Bodies<V>,
        rows: Range<usize>,
    ) -> Result<()> {
        let needs_radius = shared.density.is_some() || shared.character.is_some();
        let Some(radii) = self.radii.filter(|_| needs_radius) else {
            return bodies.fill(rows, shared).map_err(|error| error.at("body"));
        };
        rows.zip(radii).enumerate().try_for_each(|(at, (row, &radius))| {
            bodies.write(row, &Body { radius, ..shared.clone() }).map_err(|error| {
                Error::invalid(format!("gives a body whose {error}")).at_item("radii", at)
            })
        })
    }

    fn write(&self, bodies: &mut Bodies<V>, rows: Range<usize>) -> Result<()> {
        fn copy<T: Copy>(column: &mut [T], values: Option<&[T]>) {
            values.inspect(|values| column.copy_from_slice(values));
        }
        let fill = |column: &mut Column<f64>, values: Option<&[f64]>| {
            let mut values = rows.clone().zip(values.unwrap_or_default());
            values.try_for_each(|(row, &value)| column.set(row, value, rows.end))
        };
        copy(&mut bodies.positions[rows.clone()], self.positions);
        copy(&mut bodies.velocities[rows.clone()], self.velocities);
        copy(&mut bodies.masses[rows.clone()], self.masses);
        fill(&mut bodies.charges, self.charges)?;
        fill(&mut bodies.radii, self.radii)?;
        let mut colors = rows.clone().zip(self.colors.unwrap_or_default());
        colors.try_for_each(|(row, &color)| bodies.colors.set(row, Some(color), rows.end))
    }
}

impl<V: Vector> Simulation<V> {
    /// Adds a body for each position, and returns their ids.
    ///
    /// ```
    /// use starwheel::{NewBodies, Simulation2, dvec2};
    ///
    /// let mut sim = Simulation2::default();
    /// let positions = [dvec2(0.0, 0.0), dvec2(1.0, 0.0)];
    /// let ids = sim.add_bodies(NewBodies::default().positions(&positions).masses(&[2.0, 3.0]))?;
    /// assert_eq!(ids, 0..2);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn add_bodies(&mut self, new: NewBodies<V>) -> Result<Range<BodyId>> {
        let count = new.check()?;
        if let Some(shared) = new.body {
            let checked = check_id(shared.id, None).and_then(|()| shared.check(V::DIM));
            let checked = checked.and_then(|()| self.bodies.check_ignored(&shared.ignore));
            checked.map_err(|error| error.at("body"))?;
        }
        new.check_against(new.body.unwrap_or(&Body::new()), count)?;
        let first = self.bodies.ids.next();
        self.bodies.all_or_none(|bodies| {
            let rows = bodies.extend(count)?;
            if let Some(shared) = new.body {
                new.write_shared(shared, bodies, rows.clone())?;
            }
            new.write(bodies, rows)
        })?;
        Ok(first..self.bodies.ids.next())
    }

    /// Removes many bodies, as [`Self::remove_body`] would in turn. An id may come more than once.
    pub fn remove_bodies(&mut self, ids: &[BodyId]) -> Result<()> {
        for (at, &id) in ids.iter().enumerate() {
            self.bodies.ids.index_of(id).map_err(|error| error.at_item("ids", at))?;
        }
        ids.iter().try_for_each(|&id| if self.has_body(id) { self.remove_body(id) } else { Ok(()) })
    }

    /// Sets the positions, velocities or thrusts of many bodies.
    pub fn set_bodies(&mut self, changes: BodyChanges<V>) -> Result<()> {
        let bodies = &mut self.bodies;
        let count = changes.ids.map_or(bodies.len(), <[BodyId]>::len);
        let row_of = |bodies: &Bodies<V>, at: usize| match changes.ids {
            Some(ids) => bodies.ids.index_of(ids[at]).map_err(|error| error.at_item("ids", at)),
            None => Ok(at),
        };
        check_vectors("positions", changes.positions, count)?;
        check_vectors("velocities", changes.velocities, count)?;
        check_vectors("thrusts", changes.thrusts, count)?;
        for at in 0..count {
            let is_tracer = bodies.masses[row_of(bodies, at)?] == 0.0;
            if is_tracer && changes.thrusts.is_some_and(|thrusts| thrusts[at] != V::ZERO) {
                return Err(needs_mass("").at_item("thrusts", at * V::DIM));
            }
        }
        if changes.thrusts.is_some() {
            bodies.thrusts.create(bodies.positions.len())?;
        }
        for at in 0..count {
            let row = row_of(bodies, at)?;
            self.query_index.note_edit(bodies.id(row));
            if let Some(positions) = changes.positions {
                bodies.place(row, positions[at]);
            }
            if let Some(velocities) = changes.velocities {
                bodies.velocities[row] = velocities[at];
                bodies.review_stillness(row..row + 1);
            }
            if let Some((column, thrusts)) = bodies.thrusts.values_mut().zip(changes.thrusts) {
                column[row] = thrusts[at];
            }
        }
        Ok(())
    }
}
