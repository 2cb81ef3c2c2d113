//! Finds a table's row of headings, its delimiter, and the column of each field.

use super::field::Field;
use super::number::Mark;
use super::records::Records;
use crate::error::{Error, Result, quoted};

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// The headings lie within this many bytes of the start, below any titles.
const SEARCHED_BYTES: usize = 256 << 10;
/// Open quotes make rows overlap, so the bytes parsed in the search need a bound of their own.
const PARSED_BYTES: usize = 8 * SEARCHED_BYTES;

/// The row of headings.
pub(super) struct Header {
    pub delimiter: u8,
    pub headings: Vec<String>,
    /// The byte at which the rows under it start.
    pub end: usize,
    columns: [Option<usize>; Field::COUNT],
}

impl Header {
    pub fn find(text: &str) -> Result<Self> {
        let (start, delimiter) = locate(text).ok_or_else(|| missing(text))?;
        let mut row = Records::new(text, delimiter);
        row.seek(start);
        row.advance()?;
        let headings = row.cells().map(String::from).collect();
        let mut header =
            Self { delimiter, headings, end: row.end(), columns: [None; Field::COUNT] };
        header.assign(&row)?;
        header.refuse_slips(&row)?;
        Ok(header)
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.columns[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).is_some()
    }

    /// Names a cell of the present row.
    pub fn place(&self, row: &Records, column: usize) -> String {
        format!("{}, column {} ({})", row.place(), column + 1, quoted(&self.headings[column]))
    }

    fn assign(&mut self, row: &Records) -> Result<()> {
        for (column, heading) in row.cells().enumerate() {
            let Some(field) = Field::named(heading) else { continue };
            if let Some(first) = self.columns[field as usize].replace(column) {
                let problem = format!(
                    ": column {} gives the {} already; rename or delete one of the two",
                    first + 1,
                    field.name()
                );
                return Err(Error::invalid(problem).at(&self.place(row, column)));
            }
        }
        Ok(())
    }

    /// An extra column is ignored, but not one that seems meant for a field that is missing.
    fn refuse_slips(&self, row: &Records) -> Result<()> {
        for (column, heading) in row.cells().enumerate() {
            if !self.columns.contains(&Some(column))
                && let Some(field) = Field::suggested_by(heading, &|field| self.has(field))
            {
                let problem = format!(
                    ": unknown column; did you mean \"{}\"? If not, name it \"extra\" to leave it out",
                    field.name()
                );
                return Err(Error::invalid(problem).at(&self.place(row, column)));
            }
        }
        Ok(())
    }
}

/// The start and delimiter of the last row that names x and y before the numbers begin.
/// It is the last because a title can name them too.
fn locate(text: &str) -> Option<(usize, u8)> {
    let top = (0..=text.len().min(SEARCHED_BYTES)).rev().find_map(|end| text.get(..end))?;
    let mut readers = DELIMITERS.map(|delimiter| Records::new(top, delimiter));
    // The row's start, its reader, and the column of x.
    let mut found: Option<(usize, usize, usize)> = None;
    let (mut start, mut parsed) = (0, 0);
    while start < top.len() && parsed < PARSED_BYTES {
        // NumPy and gnuplot write their headings as a comment.
        start = top.len() - top[start..].trim_start_matches(['\r', '\n', '#']).len();
        let mut next = top[start..].find(['\r', '\n']).map_or(top.len(), |len| start + len);
        for (reader, row) in readers.iter_mut().enumerate() {
            row.seek(start);
            let is_row = row.advance() == Ok(true);
            parsed += row.end() - start;
            if !is_row {
                continue;
            }
            if let Some((start, _, x)) = found.filter(|found| found.1 == reader)
                && Mark::Point.read(row.cell(x)).or(Mark::Comma.read(row.cell(x))).is_some()
            {
                return Some((start, DELIMITERS[reader]));
            }
            let column = |field| row.cells().position(|cell| Field::named(cell) == Some(field));
            if let Some(x) = column(Field::X)
                && column(Field::Y).is_some()
            {
                found = Some((start, reader, x));
                next = row.end();
                break;
            }
        }
        start = next;
    }
    found.map(|(start, reader, _)| (start, DELIMITERS[reader]))
}

fn missing(text: &str) -> Error {
    let first_line = text.trim_start().split(['\r', '\n']).next().unwrap_or_default();
    let seen = match first_line {
        "" => "it is empty".into(),
        line => format!("it starts with {}", quoted(line)),
    };
    Error::invalid(format!(
        ": the table needs a row of headings that has the columns \"x\" and \"y\", such as \
         x,y,vx,vy,mass; {seen}"
    ))
}
