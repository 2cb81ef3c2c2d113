//! Tables of bodies, as spreadsheets and programs save them.

mod dates;
mod field;
mod header;
mod horizons;
mod label;
mod latest;
mod number;
mod read;
mod records;
mod report;
mod write;

pub use report::TableReport;

use super::{json, text};
use crate::bodies::{BodyId, check_count};
use crate::bytes::Writer;
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::Vector;
use crate::simulation::{AnySimulation, Simulation, Simulation2, Simulation3};
use header::Header;
use latest::Latest;
use read::Table;
use std::ops::Range;
use write::Layout;

description! {
    /// How to read a table.
    #[derive(Default)]
    #[serde(default)]
    pub struct TableOptions {
        /// The name of each column in turn, such as `x` or `mass`, for a table with no headings or
        /// with others. `None` or `-` skips a column.
        pub columns: Option<Vec<Option<String>>>,
    }
}

impl TableOptions {
    /// The columns are those that the table's headings name.
    pub fn new() -> Self {
        Self::default()
    }
}

/// Gives `work` the rows of a file.
fn open<T>(
    file: &[u8],
    options: &TableOptions,
    work: impl FnOnce(&Latest) -> Result<T>,
) -> Result<T> {
    let text = text::decode_table(file)?;
    let from_horizons = horizons::to_csv(&text)?;
    let text = from_horizons.as_deref().unwrap_or(&text);
    let header = match &options.columns {
        None => Header::find(text)?,
        Some(names) if from_horizons.is_none() => Header::given(text, names)?,
        Some(_) => return Err(Error::invalid("cannot be given for a Horizons table").at("columns")),
    };
    work(&Latest::of(Table::new(text, header)?)?)
}

/// Says what would be read of a table, or refuses it as reading it would.
pub fn inspect_csv(table: impl AsRef<[u8]>, options: &TableOptions) -> Result<TableReport> {
    open(table.as_ref(), options, TableReport::of)
}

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
        self.add_bodies_from_csv_with(table, &TableOptions::new())
    }

    /// [`Self::add_bodies_from_csv`], with options.
    pub fn add_bodies_from_csv_with(
        &mut self,
        table: impl AsRef<[u8]>,
        options: &TableOptions,
    ) -> Result<Range<BodyId>> {
        open(table.as_ref(), options, |rows| self.add_table(rows, false))
    }

    fn add_table(&mut self, table: &Latest, keep_ids: bool) -> Result<Range<BodyId>> {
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

    fn from_table(table: &Latest) -> Result<Self> {
        let mut sim = Self::default();
        // Ids that repeat are some other program's, and the bodies get new ones.
        sim.add_table(table, true).or_else(|_| sim.add_table(table, false))?;
        sim.time = table.time();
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
        Self::from_csv_with(table, &TableOptions::new())
    }

    /// [`Self::from_csv`], with options.
    pub fn from_csv_with(table: impl AsRef<[u8]>, options: &TableOptions) -> Result<Self> {
        open(table.as_ref(), options, |rows| match rows.table.dimensions {
            3 => Simulation3::from_table(rows).map(Self::from),
            _ => Simulation2::from_table(rows).map(Self::from),
        })
    }
}
