//! Finds a table's row of headings, its delimiter, and the column of each field.

use super::field::{Field, galactic_velocities, is_gravitational_parameter};
use super::number::Mark;
use super::records::Records;
use crate::error::{Error, Result, quoted, unknown_word};
use crate::limits::MAX_COLUMNS;

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// The headings lie within this many bytes of the start, below any titles.
const SEARCHED_BYTES: usize = 256 << 10;
/// Open quotes make rows overlap, so the bytes parsed in the search need a bound of their own.
const PARSED_BYTES: usize = 8 * SEARCHED_BYTES;

/// The way out of any fault in the headings.
const NAME_THE_COLUMNS: &str = "name the columns in order, with the option `columns` or --columns";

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
        header.assign_alternatives();
        header.refuse_slips(&row)?;
        Ok(header)
    }

    /// The header that the user gives, for a table with no headings or with others. The rows above
    /// the first row of numbers are passed over.
    pub fn given(text: &str, names: &[Option<String>]) -> Result<Self> {
        if names.len() > MAX_COLUMNS {
            return Err(Error::limit(format!("has more than {MAX_COLUMNS} names")).at("columns"));
        }
        let name = |name: &Option<String>| name.clone().filter(|name| name != "-");
        let headings: Vec<_> = names.iter().map(|each| name(each).unwrap_or_default()).collect();
        let mut columns = [None; Field::COUNT];
        for (column, heading) in headings.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let refuse = |error: Error| error.at_item("columns", column);
            let field = Field::named(heading).ok_or_else(|| {
                refuse(unknown_word("column", heading, &Field::ALL.map(Field::name)))
            })?;
            if columns[field as usize].replace(column).is_some() {
                return Err(refuse(Error::invalid(format!("gives the {} again", field.name()))));
            }
        }
        let (Some(x), Some(y)) = (columns[Field::X as usize], columns[Field::Y as usize]) else {
            return Err(Error::invalid("must name \"x\" and \"y\"").at("columns"));
        };
        let (end, delimiter) = locate_numbers(text, headings.len(), [x, y])?;
        Ok(Self { delimiter, headings, end, columns })
    }

    /// The field in a column.
    pub fn field_in(&self, column: usize) -> Option<Field> {
        Field::ALL.into_iter().find(|&field| self.column(field) == Some(column))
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
                    ": column {} gives the {} already; rename or delete one of the two, or {NAME_THE_COLUMNS}",
                    first + 1,
                    field.name()
                );
                return Err(Error::invalid(problem).at(&self.place(row, column)));
            }
        }
        Ok(())
    }

    fn assign_alternatives(&mut self) {
        for (column, heading) in self.headings.iter().enumerate() {
            if let Some(field) = Field::named_otherwise(heading) {
                self.columns[field as usize].get_or_insert(column);
            }
        }
        let velocities = Field::Vx as usize..=Field::Vz as usize;
        if self.columns[velocities.clone()] == [None; 3]
            && let Some(columns) = galactic_velocities(&self.headings)
        {
            self.columns[velocities].copy_from_slice(&columns.map(Some));
        }
    }

    /// An extra column is ignored, but not one that seems meant for a field that is missing.
    fn refuse_slips(&self, row: &Records) -> Result<()> {
        for (column, heading) in row.cells().enumerate() {
            if !self.columns.contains(&Some(column))
                && let Some(field) = Field::suggested_by(heading, &|field| self.has(field))
            {
                let hint = match field == Field::Mass && is_gravitational_parameter(heading) {
                    true => " GM serves as the mass where the constant of gravity is 1.",
                    false => "",
                };
                let problem = format!(
                    ": unknown column; did you mean \"{}\"?{hint} Rename it, to \"extra\" to leave \
                     it out, or {NAME_THE_COLUMNS}",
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
    let top = top_of(text);
    let mut readers = DELIMITERS.map(|delimiter| Records::new(top, delimiter));
    // The row's start, its reader, and the column of x.
    let mut found: Option<(usize, usize, usize)> = None;
    let (mut start, mut parsed) = (0, 0);
    while start < top.len() && parsed < PARSED_BYTES {
        // NumPy and gnuplot write their headings as a comment.
        start = top.len() - top[start..].trim_start_matches(['\r', '\n', '#']).len();
        let mut next = top[start..].find(['\r', '\n']).map_or(top.len(), |len| start + len);
        start += label_length(&top[start..next], top[..start].ends_with('#'));
        for (reader, row) in readers.iter_mut().enumerate() {
            row.seek(start);
            let is_row = row.advance() == Ok(true);
            parsed += row.end() - start;
            if !is_row {
                continue;
            }
            if let Some((start, _, x)) = found.filter(|found| found.1 == reader)
                && Mark::is_number(row.cell(x))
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

/// The part of a table in which its headings are looked for.
fn top_of(text: &str) -> &str {
    (0..=text.len().min(SEARCHED_BYTES)).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The length of a label before the headings, as in `# Format: x, y, z`, or else 0.
fn label_length(line: &str, is_comment: bool) -> usize {
    let Some((label, rest)) = line.split_once(':') else { return 0 };
    let is_words = label.chars().all(|symbol| symbol.is_alphabetic() || symbol == ' ');
    let says_so =
        ["format", "columns", "fields"].iter().any(|word| word.eq_ignore_ascii_case(label));
    let names_none = || label.split(' ').all(|word| Field::named(word).is_none());
    if says_so || (is_comment && is_words && names_none()) {
        line.len() - rest.trim_start().len()
    } else {
        0
    }
}

/// The start and delimiter of the first row of numbers, which must have `count` cells. `position`
/// holds the columns of x and y.
fn locate_numbers(text: &str, count: usize, position: [usize; 2]) -> Result<(usize, u8)> {
    let top = top_of(text);
    // A comma or a space may lie within a cell, so those come last.
    let mut readers = b";\t|, ".map(|delimiter| (delimiter, Records::new(top, delimiter)));
    let (mut start, mut parsed) = (0, 0);
    while start < top.len() && parsed < PARSED_BYTES {
        let mut misfit = None;
        for (delimiter, row) in readers.iter_mut().filter(|_| !top[start..].starts_with('#')) {
            row.seek(start);
            let is_row = row.advance() == Ok(true);
            parsed += row.end() - start;
            let numbers = row.cells().filter(|cell| is_row && Mark::is_number(cell)).count();
            let fits = is_row && row.len() >= count && row.cells().skip(count).all(str::is_empty);
            if fits && position.iter().any(|&column| Mark::is_number(row.cell(column))) {
                return Ok((start, *delimiter));
            }
            if misfit.is_none() && numbers >= 2 && 2 * numbers >= row.len() {
                let problem = format!(
                    "has {} cells, but {count} columns are named; name each, with null or - to skip one",
                    row.len()
                );
                misfit = Some(if fits {
                    row.refuse("has no numbers for x and y; check the order of the columns")
                } else {
                    row.refuse(&problem)
                });
            }
        }
        misfit.map_or(Ok(()), Err)?;
        let rest = top[start..].trim_start_matches(|symbol| !matches!(symbol, '\r' | '\n'));
        start = top.len() - rest.trim_start_matches(['\r', '\n']).len();
    }
    Err(Error::invalid(format!(": the table has no row of {count} cells with numbers for x and y")))
}

fn missing(text: &str) -> Error {
    let first_line = text.trim_start().split(['\r', '\n']).next().unwrap_or_default();
    let seen = match first_line {
        "" => "it is empty".into(),
        line => format!("it starts with {}", quoted(line)),
    };
    Error::invalid(format!(
        ": the table needs a row of headings that has the columns \"x\" and \"y\", such as \
         x,y,vx,vy,mass; {seen}. Add one, or {NAME_THE_COLUMNS}"
    ))
}
