//! Turns the rows of a table into bodies.

use super::field::{Field, is_date, is_unit};
use super::header::Header;
use super::label;
use super::number::Mark;
use super::records::Records;
use crate::bodies::{Body, check_count};
use crate::error::{Error, Result, quoted};
use crate::math::{Coords, check};
use glam::DVec3;

/// A table that has been looked over, so that each cell can have only one meaning.
pub(super) struct Table<'a> {
    text: &'a str,
    pub header: Header,
    /// The decimal mark, and the first cell that could have no other.
    mark: Option<(Mark, String)>,
    /// The optional columns that have no values at all, and so count as absent.
    blank: [bool; Field::COUNT],
    /// The number of bodies, as far as it is known before they are read.
    pub count: usize,
    /// 3 if there is a column for z or vz, and otherwise 2.
    pub dimensions: usize,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str, header: Header) -> Result<Self> {
        let dimensions = if header.has(Field::Z) || header.has(Field::Vz) { 3 } else { 2 };
        let mut table = Self { text, header, mark: None, blank: [false; _], count: 0, dimensions };
        table.scan()?;
        Ok(table)
    }

    /// The decimal mark, if a cell has settled it.
    pub fn mark(&self) -> Option<Mark> {
        self.mark.as_ref().map(|(mark, _)| *mark)
    }

    /// Whether a field has a column with values in it.
    pub fn gives(&self, field: Field) -> bool {
        self.header.has(field) && !self.blank[field as usize]
    }

    /// Whether most of a column's values near the top are numbers.
    pub fn holds_numbers(&self, column: usize) -> Result<bool> {
        let (mut row, mut rows, mut lead) = (self.rows(), 0, 0);
        while rows < 20 && self.next_row(&mut row, rows == 0)? {
            rows += 1;
            if !row.cell(column).is_empty() {
                lead += if Mark::is_number(row.cell(column)) { 1 } else { -1 };
            }
        }
        Ok(lead > 0)
    }

    /// Counts the rows, learns the decimal mark, and finds the blank columns.
    fn scan(&mut self) -> Result<()> {
        let mut row = self.rows();
        let mut more = self.next_row(&mut row, true)?;
        self.count = if more { 1 + row.count_the_rest() } else { 0 };
        if !self.header.has(Field::Time) && !self.header.headings.iter().any(|text| is_date(text)) {
            check_count(self.count as u64)?;
        }
        for field in &Field::NUMBERS[Field::Z as usize..] {
            self.blank[*field as usize] = self.header.has(*field);
        }
        while more && (self.mark.is_none() || self.blank.contains(&true)) {
            for field in Field::NUMBERS {
                let cell = self.cell(&row, field);
                self.blank[field as usize] &= cell.is_empty();
                if self.mark.is_none() {
                    self.mark = Mark::shown_by(cell).map(|mark| (mark, quoted(cell)));
                }
            }
            more = self.next_row(&mut row, false)?;
        }
        Ok(())
    }

    /// Visits the rows that hold bodies.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(&Records) -> Result<()>) -> Result<()> {
        let (mut row, mut is_first) = (self.rows(), true);
        while self.next_row(&mut row, std::mem::take(&mut is_first))? {
            visit(&row)?;
        }
        Ok(())
    }

    /// A cursor just under the headings.
    fn rows(&self) -> Records<'a> {
        let mut row = Records::new(self.text, self.header.delimiter);
        row.seek(self.header.end);
        row
    }

    /// Moves to the next row that holds a body, and says whether there is one.
    fn next_row(&self, row: &mut Records, under_headings: bool) -> Result<bool> {
        while row.advance()? {
            if !self.is_filler(row, under_headings) {
                return self.check_shape(row).map(|()| true);
            }
        }
        Ok(false)
    }

    fn cell<'r>(&self, row: &'r Records, field: Field) -> &'r str {
        self.header.column(field).map_or("", |column| row.cell(column))
    }

    /// Whether a row is blank, a comment, a code fence, the headings again, or their units.
    fn is_filler(&self, row: &Records, under_headings: bool) -> bool {
        let x = self.cell(row, Field::X);
        let first = row.cell(0);
        let is_comment = first == "#" || first.starts_with("# ") || first.starts_with("```");
        if x.bytes().any(|byte| byte.is_ascii_digit()) {
            // In the column of names, such a start may be a name.
            let is_comment = is_comment && self.header.column(Field::Name) != Some(0);
            if is_comment || !under_headings {
                return is_comment;
            }
        } else if is_comment {
            return true;
        }
        let holds_units = || {
            let numbers = Field::NUMBERS.map(|field| self.cell(row, field));
            let spells_one = numbers.iter().any(|cell| cell.contains(char::is_alphabetic));
            // With a name, a row of dashes is a body that lacks its numbers.
            let is_rule =
                !x.is_empty() && !self.cell(row, Field::Name).contains(char::is_alphanumeric);
            (spells_one || is_rule) && numbers.into_iter().all(is_unit)
        };
        row.cells().all(str::is_empty)
            || row.cells().eq(&self.header.headings)
            || (under_headings && holds_units())
    }

    /// Refuses a row whose cells may have slipped out from under their headings, or a total.
    fn check_shape(&self, row: &Records) -> Result<()> {
        let headings = &self.header.headings;
        if row.len() != headings.len() {
            let named = headings.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0) + 1;
            let numbers = Field::NUMBERS.into_iter().filter_map(|field| self.header.column(field));
            let lacks_number = numbers.max() >= Some(row.len());
            let spills =
                row.len() > headings.len() && row.cells().skip(named).any(|cell| !cell.is_empty());
            if lacks_number || spills || row.is_aligned() {
                let cure = match spills {
                    true => "put quotes around a cell that holds the separator, as in \"1,5\"",
                    false => "fill it in, or delete it if it is no body",
                };
                let (cells, columns) = (row.len(), headings.len());
                return Err(
                    row.refuse(&format!("has {cells} cells under {columns} headings; {cure}"))
                );
            }
        }
        if label::is_summary(row.cell(0)) || label::is_summary(self.cell(row, Field::Name)) {
            return Err(row.refuse("seems to hold totals, not a body; delete it or rename it"));
        }
        Ok(())
    }

    /// The body in a row. It has an id if the row has one.
    pub fn body(&self, row: &Records, dimensions: usize) -> Result<Body> {
        let vector = |[x, y, z]: [Field; 3]| {
            let vector =
                DVec3::new(self.number(row, x)?, self.number(row, y)?, self.number(row, z)?);
            if dimensions == 2 && vector.z != 0.0 {
                let problem = "must be 0 in a 2D simulation; give the scene \"dimensions\": 3";
                return Err(self.in_cell(row, z, Error::invalid(problem)));
            }
            Ok(Coords::from_3d(vector, dimensions))
        };
        let color = Some(self.cell(row, Field::Color)).filter(|cell| !cell.is_empty());
        let name = self.header.column(Field::Name).map(|column| row.untrimmed(column));
        Ok(Body {
            id: self.cell(row, Field::Id).parse().ok(),
            name: name.and_then(label::read).map(String::from),
            position: vector([Field::X, Field::Y, Field::Z])?,
            velocity: vector([Field::Vx, Field::Vy, Field::Vz])?,
            mass: self.number(row, Field::Mass)?,
            radius: self.number(row, Field::Radius)?,
            charge: self.number(row, Field::Charge)?,
            color: (color.map(str::parse).transpose())
                .map_err(|error| self.in_cell(row, Field::Color, error))?,
            ..Body::default()
        })
    }

    /// A field's number, or its default if the table has no such column.
    pub fn number(&self, row: &Records, field: Field) -> Result<f64> {
        let Some(column) = self.header.column(field).filter(|_| self.gives(field)) else {
            return Ok(if field == Field::Mass { 1.0 } else { 0.0 });
        };
        let value = match (row.cell(column), field) {
            ("", Field::X | Field::Y | Field::Z | Field::Mass | Field::Time) => {
                Err(Error::invalid("is empty; give it a number, or delete the row"))
            }
            ("", _) => Ok(0.0),
            (cell, _) => self.parse(cell),
        };
        let rule = match field {
            Field::Mass | Field::Radius => check::not_negative,
            _ => check::finite,
        };
        (value.and_then(|value| rule("", value).map(|()| value)))
            .map_err(|error| self.in_cell(row, field, error))
    }

    fn parse(&self, cell: &str) -> Result<f64> {
        let known = self.mark();
        let mark = known.unwrap_or(Mark::Point);
        let Some(value) = mark.read(cell) else {
            return Err(self.unreadable(cell, mark));
        };
        // Semicolons are what spreadsheets use where the comma is the decimal mark, so with them
        // a point proves nothing about a comma, and a point alone is not taken for granted.
        let semicolons = self.header.delimiter == b';';
        let has = |symbol| cell.as_bytes().contains(&symbol);
        let doubtful = match known {
            None => has(b',') || (semicolons && has(b'.')),
            Some(mark) => mark == Mark::Point && semicolons && has(b','),
        };
        if doubtful && Mark::Comma.read(cell).is_some() {
            let spelt = |mark| -> String {
                cell.chars()
                    .flat_map(|c| if matches!(c, '.' | ',') { mark } else { Some(c) })
                    .collect()
            };
            let (whole, fraction) = (spelt(None), spelt(Some('.')));
            return Err(Error::invalid(format!(
                "is ambiguous: {} could mean {whole} or {fraction}; write {whole} or {cell}0",
                quoted(cell)
            )));
        }
        Ok(value)
    }

    fn unreadable(&self, cell: &str, mark: Mark) -> Error {
        Error::invalid(match &self.mark {
            Some((_, example)) if mark.other().read(cell).is_some() => format!(
                "is ambiguous: {} needs a decimal {}, but {example} a decimal {}; use one throughout",
                quoted(cell),
                mark.other().name(),
                mark.name()
            ),
            _ => format!("must be a number such as -1.5 or 6e24, got {}", quoted(cell)),
        })
    }

    fn in_cell(&self, row: &Records, field: Field, error: Error) -> Error {
        error.at(&self.header.place(row, self.header.column(field).unwrap_or_default()))
    }
}
