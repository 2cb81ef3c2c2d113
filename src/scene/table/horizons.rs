//! JPL Horizons' vector tables, with or without their CSV setting.
//!
//! Each table in a file gives one body, at its last epoch. They are written again as plain CSV, in
//! which a body keeps its line, so that an error names the right row.

use super::field::Field;
use crate::error::{Error, Result, quoted};

const TARGET: &str = "Target body name";
/// More than a record or its headings ever has.
const MOST_WORDS: usize = 256;

/// One epoch of one body.
struct Record<'a> {
    line: usize,
    epoch: f64,
    cells: Vec<(&'a str, &'a str)>,
}

/// The tables in `text` as CSV, or `None` if it is not from Horizons.
pub(super) fn to_csv(text: &str) -> Result<Option<String>> {
    if !text.contains("$$SOE") {
        return Ok(None);
    }
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.split(line_end).map(str::trim));
    let (mut csv, mut written) = (String::new(), 1);
    let mut first: Option<Record> = None;
    let (mut name, mut headings, mut after_rule) = ("", Vec::new(), false);
    while let Some((_, line)) = lines.next() {
        if let Some(target) = line.strip_prefix(TARGET) {
            name = target.trim_start_matches(':').split('{').next().unwrap_or_default().trim();
        } else if line.starts_with("***") {
            after_rule = true;
        } else if line.starts_with("$$SOE") {
            let record = last_record(&mut lines, &headings)?;
            let keys = || record.cells.iter().map(|cell| cell.0);
            match &first {
                None => csv.extend(keys().flat_map(|key| [key, ","]).chain([TARGET])),
                Some(first)
                    if first.epoch == record.epoch
                        && keys().eq(first.cells.iter().map(|cell| cell.0)) => {}
                Some(_) => {
                    return Err(at_row(
                        record.line,
                        "has another date or other quantities than the first body; ask Horizons for the same of each",
                    ));
                }
            }
            csv.extend(std::iter::repeat_n('\n', record.line - written));
            written = record.line;
            csv.extend(record.cells.iter().flat_map(|cell| [cell.1, ","]));
            csv.extend(["\"", &name.replace('"', "\"\""), "\""]);
            first.get_or_insert(record);
        } else if !line.is_empty() {
            // The headings are the lines between the last two rules.
            if std::mem::take(&mut after_rule) {
                headings.clear();
            }
            headings.extend(words(line).take(MOST_WORDS - headings.len()));
        }
    }
    Ok(first.map(|_| csv))
}

/// The cells of a line: between commas if it has any, and otherwise between spaces and `=`.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_csv = line.contains(',');
    let is_gap = move |c: char| if is_csv { c == ',' } else { c == '=' || c.is_whitespace() };
    line.split(is_gap).map(str::trim).filter(|word| !word.is_empty())
}

/// Reads up to `$$EOE`, and returns the record with the latest epoch.
fn last_record<'a>(
    lines: &mut dyn Iterator<Item = (usize, &'a str)>,
    headings: &[&'a str],
) -> Result<Record<'a>> {
    let mut latest: Option<Record> = None;
    let mut is_latest = false;
    for (number, line) in lines {
        if line.starts_with("$$EOE") {
            let has = |record: &Record, field| {
                record.cells.iter().any(|cell| Field::named(cell.0) == Some(field))
            };
            let problem = ": this Horizons table has no positions; ask for a Vector Table";
            return latest.filter(|record| has(record, Field::X)).ok_or(Error::invalid(problem));
        }
        let mut cells = words(line).take(MOST_WORDS);
        let is_csv = line.contains(',');
        if is_csv || line.contains("A.D.") || line.contains("B.C.") {
            let Some(date) = cells.next() else { continue };
            let epoch = date.parse().map_err(|_| {
                let problem = format!(
                    "starts with {}, not a Julian day; ask for a Vector Table",
                    quoted(date)
                );
                at_row(number, &problem)
            })?;
            is_latest = latest.as_ref().is_none_or(|latest| epoch > latest.epoch);
            if is_latest {
                let key = headings.first().copied().filter(|key| key.starts_with("JD"));
                let mut record =
                    Record { line: number, epoch, cells: vec![(key.unwrap_or("JD"), date)] };
                if is_csv {
                    record.cells.extend(headings.iter().copied().skip(1).zip(cells));
                }
                latest = Some(record);
            }
        } else if let Some(record) =
            latest.as_mut().filter(|record| is_latest && record.cells.len() < MOST_WORDS)
        {
            // Values follow their labels, or with labels off, the order of the headings.
            while let Some(word) = cells.next() {
                let cell = match line.contains('=') {
                    true => (word, cells.next().unwrap_or_default()),
                    false => (headings.get(record.cells.len()).copied().unwrap_or_default(), word),
                };
                record.cells.push(cell);
            }
        }
    }
    Err(Error::invalid(": the Horizons table is cut off before its $$EOE; save it again"))
}

fn at_row(line: usize, problem: &str) -> Error {
    Error::invalid(problem).at(&format!("row {line}"))
}
