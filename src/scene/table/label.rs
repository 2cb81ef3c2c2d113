//! Names in cells. A leading apostrophe, as in spreadsheets, marks one that is only text.

/// Whether a row that starts with `label` sums up the rows above it.
pub(super) fn is_summary(label: &str) -> bool {
    let label = label.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "average", "summe", "gesamt", "gesamtergebnis"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(label))
}

/// Whether a spreadsheet would run `name` as a formula, or the reader would not give it back.
pub(super) fn needs_apostrophe(name: &str) -> bool {
    let name = name.trim_start_matches('\'');
    name.is_empty()
        || name.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || name.trim() != name
        || is_summary(name)
}

/// The name in a cell, if there is one.
pub(super) fn read(cell: &str) -> Option<&str> {
    let marked = cell.strip_prefix('\'').filter(|name| needs_apostrophe(name));
    marked.or(Some(cell.trim()).filter(|name| !name.is_empty()))
}
