//! Tables of bodies, as spreadsheets and programs save them.

mod field;
mod header;
mod label;
mod number;
mod read;
mod records;
mod write;

use super::{json, text};
use crate::bodies::{BodyId, check_count};
use crate::bytes::Writer;
use crate::error::Result;
use crate::math::Vector;
use crate::simulation::{AnySimulation, Simulation, Simulation2, Simulation3};
use read::Table;
use std::ops::Range;
use write::Layout;

impl<V: Vector> Simulation<V> {
    /// Adds the bodies of a table, or none of them if it has a fault, and returns their ids.
    ///
    /// The columns are `x, y, z, vx, vy, vz, mass, radius, charge, name, color`, of which only
    /// `x` and `y` are required. Of a table with a `time` column, the latest time is read.
    ///
    /// ```
    /// let mut sim = starwheel::Simulation2::default();
    /// sim.add_bodies_from_csv("Name;X;Y;Mass (kg)\nEarth;1,5;0;5,97E+24")?;
    /// assert_eq!((sim.positions()[0].x, sim.masses()[0]), (1.5, 5.97e24));
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn add_bodies_from_csv(&mut self, table: impl AsRef<[u8]>) -> Result<Range<BodyId>> {
        let text = text::decode_table(table.as_ref())?;
        self.add_table(&Table::new(&text)?, false)
    }

    fn add_table(&mut self, table: &Table, keep_ids: bool) -> Result<Range<BodyId>> {
        check_count(self.count() as u64 + table.count as u64)?;
        self.bodies.all_or_none(|bodies| {
            let first = bodies.ids.next();
            table.for_each_body(V::DIM, &mut |mut body| {
                body.id = body.id.filter(|_| keep_ids);
                bodies.push(&body).map(drop)
            })?;
            Ok(first..bodies.ids.next())
        })
    }

    fn from_table(table: &Table) -> Result<Self> {
        let mut sim = Self::default();
        // Ids that repeat are some other program's, and the bodies get new ones.
        sim.add_table(table, true).or_else(|_| sim.add_table(table, false))?;
        sim.time = table.time.unwrap_or(0.0);
        Ok(sim)
    }

    /// The bodies as a table: the columns of [`Self::csv_headings`], then `name` and `color` if
    /// bodies have them. It reads back exactly, and no name in it can run as a formula.
    pub fn to_csv(&self) -> Result<String> {
        let (names, colors) = (&self.bodies.names, &self.bodies.colors);
        let layout = Layout {
            names: names.values().is_some(),
            colors: colors.values().is_some(),
            ..Self::NUMBERS
        };
        self.append_rows(layout.headings(), layout)
    }

    const NUMBERS: Layout = Layout { dimensions: V::DIM, names: false, colors: false };

    /// The line `time,id,x,y[,z],vx,vy[,vz],mass,radius,charge`.
    pub fn csv_headings(&self) -> String {
        Self::NUMBERS.headings()
    }

    /// A line for each body, to go under [`Self::csv_headings`] or under an earlier time's rows.
    pub fn csv_rows(&self) -> Result<String> {
        self.append_rows(String::new(), Self::NUMBERS)
    }

    fn append_rows(&self, text: String, layout: Layout) -> Result<String> {
        let mut out = Writer { bytes: text.into_bytes() };
        for row in 0..self.count() {
            layout.write_row(self.time, &self.bodies.describe(row), &mut out)?;
        }
        Ok(json::into_text(out))
    }
}

impl AnySimulation {
    /// Starts a simulation, with no forces, of a table's bodies. It is in 3D if the table has `z`
    /// or `vz`, and it takes the table's last `time` and its `id`s if it has them.
    pub fn from_csv(table: impl AsRef<[u8]>) -> Result<Self> {
        let text = text::decode_table(table.as_ref())?;
        let table = Table::new(&text)?;
        match table.dimensions {
            3 => Simulation3::from_table(&table).map(Self::from),
            _ => Simulation2::from_table(&table).map(Self::from),
        }
    }
}
