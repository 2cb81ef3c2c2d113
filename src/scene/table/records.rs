//! Splits a table's text into rows of cells.

use crate::error::{Error, Result, out_of_memory, resize};
use crate::limits::MAX_COLUMNS;
use csv_core::{ReadRecordResult, ReaderBuilder};

/// A cursor over the rows of a text. Blank lines are passed over.
pub(super) struct Records<'a> {
    parser: csv_core::Reader,
    delimiter: u8,
    text: &'a str,
    /// The present row is `text[start..end]`.
    start: usize,
    end: usize,
    /// What the parser writes to.
    scratch: Vec<u8>,
    /// The present row's cells without their quotes, and where each ends.
    cells: String,
    ends: Vec<usize>,
    len: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        let (scratch, ends) = (vec![0; 256], vec![0; 16]);
        Self {
            parser,
            delimiter,
            text,
            start: 0,
            end: 0,
            scratch,
            cells: String::new(),
            ends,
            len: 0,
        }
    }

    /// Makes the row that starts at byte `offset` the next one.
    pub fn seek(&mut self, offset: usize) {
        self.parser.reset();
        self.end = offset;
    }

    /// Moves to the next row, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let bytes = self.text.as_bytes();
        let blanks = bytes[self.end..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        self.start = self.end + blanks.count();
        (self.end, self.len) = (self.start, 0);
        if self.start == bytes.len() {
            return Ok(false);
        }
        let mut written = 0;
        loop {
            // The parser forgives an open quote at the end of its input, which would swallow rows.
            // A line end in place of the end of input shows whether one is open.
            let at_end = self.end == bytes.len();
            let input = if at_end { b"\n" } else { &bytes[self.end..] };
            let (cells, ends) = (&mut self.scratch[written..], &mut self.ends[self.len..]);
            let (result, read, wrote, ended) = self.parser.read_record(input, cells, ends);
            self.end = bytes.len().min(self.end + read);
            written += wrote;
            self.len += ended;
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => break,
                ReadRecordResult::OutputFull => resize(&mut self.scratch, 2 * written, 0)?,
                ReadRecordResult::OutputEndsFull if self.len < MAX_COLUMNS => {
                    resize(&mut self.ends, 2 * self.len, 0)?;
                }
                ReadRecordResult::OutputEndsFull => {
                    let problem = format!("has more than {MAX_COLUMNS} cells");
                    return Err(Error::limit(problem).at(&self.place()));
                }
                ReadRecordResult::InputEmpty if at_end => {
                    return Err(self.refuse("opens a quote that never closes; close or remove it"));
                }
                ReadRecordResult::InputEmpty => {}
            }
        }
        self.cells.clear();
        self.cells.try_reserve(written).map_err(|_| out_of_memory())?;
        // The parser takes out only ASCII, which leaves UTF-8 whole.
        self.cells.push_str(str::from_utf8(&self.scratch[..written]).unwrap_or_default());
        if self.is_aligned() {
            self.drop_empty_cells();
        }
        Ok(true)
    }

    /// Whether runs of spaces part the cells, so that no cell can be empty.
    pub fn is_aligned(&self) -> bool {
        self.delimiter == b' '
    }

    fn drop_empty_cells(&mut self) {
        let (mut kept, mut previous) = (0, 0);
        for index in 0..self.len {
            let end = self.ends[index];
            self.ends[kept] = end;
            kept += usize::from(end != previous);
            previous = end;
        }
        self.len = kept;
    }

    /// The byte at which the present row ends.
    pub fn end(&self) -> usize {
        self.end
    }

    /// How many later rows have a digit and no `#` before it. It takes a small part of the time
    /// that parsing them does, so that too many bodies are refused at once.
    pub fn count_the_rest(&self) -> usize {
        let (mut count, mut quoted, mut decided) = (0, false, false);
        for byte in &self.text.as_bytes()[self.end..] {
            match byte {
                b'0'..=b'9' => count += usize::from(!std::mem::replace(&mut decided, true)),
                b'#' => decided = true,
                b'"' => quoted = !quoted,
                b'\r' | b'\n' => decided &= quoted,
                _ => {}
            }
        }
        count
    }

    /// The number of cells in the present row.
    pub fn len(&self) -> usize {
        self.len
    }

    /// A cell with the spaces around it. Past the end of the row, cells are empty.
    pub fn untrimmed(&self, column: usize) -> &str {
        if column >= self.len {
            return "";
        }
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.cells.get(start..self.ends[column]).unwrap_or_default()
    }

    #[inline(never)]
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.untrimmed(column);
        let is_tight = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        if is_tight(cell.as_bytes().first()) && is_tight(cell.as_bytes().last()) {
            cell
        } else {
            cell.trim()
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len).map(|column| self.cell(column))
    }

    /// Names the present row by its line, counted from 1. It costs a pass over the text.
    pub fn place(&self) -> String {
        let before = &self.text.as_bytes()[..self.start];
        let ends_line = |&(index, &byte): &(usize, &u8)| {
            byte == b'\n' || (byte == b'\r' && before.get(index + 1) != Some(&b'\n'))
        };
        format!("row {}", before.iter().enumerate().filter(ends_line).count() + 1)
    }

    /// An error in the present row.
    pub fn refuse(&self, problem: &str) -> Error {
        Error::invalid(problem).at(&self.place())
    }
}
