//! What was read of a table, and what was not.

use super::field::Field;
use super::latest::Latest;
use crate::error::{Result, quoted};

/// How a table is read.
///
/// ```
/// use starwheel::scene::{TableOptions, inspect_csv};
///
/// let report = inspect_csv("X (km),Y (km),heft\n1,2,3", &TableOptions::new())?;
/// assert_eq!((report.rows, &report.ignored[..]), (1, &["heft".to_string()][..]));
/// assert!(report.warning.is_some(), "the mass is 1, which may not be what was meant");
/// # Ok::<(), starwheel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TableReport {
    /// The number of bodies that it gives.
    pub rows: usize,
    /// Each heading that is used, with the key that it gives.
    pub columns: Vec<(String, &'static str)>,
    /// The other headings.
    pub ignored: Vec<String>,
    /// A message for the user, if a column of numbers is ignored while the mass or the velocity
    /// takes its default, or if the same body seems to be read at several dates.
    pub warning: Option<String>,
}

impl TableReport {
    pub(super) fn of(rows: &Latest) -> Result<Self> {
        let table = &rows.table;
        let mut report = Self { rows: 0, columns: Vec::new(), ignored: Vec::new(), warning: None };
        rows.for_each_body(table.dimensions, &mut |_| {
            report.rows += 1;
            Ok(())
        })?;
        let mut numeric = Vec::new();
        for (column, heading) in table.header.headings.iter().enumerate() {
            match rows.field_in(column) {
                Some(field) => report.columns.push((heading.clone(), field.name())),
                None if heading.is_empty() => {}
                None => {
                    report.ignored.push(heading.clone());
                    // A message names only the first few.
                    if numeric.len() < 5 && table.holds_numbers(column)? {
                        numeric.push(quoted(heading));
                    }
                }
            }
        }
        if rows.has_uneven_dates {
            let warning = "a name stands at several dates, but the dates do not all list the same \
                names, so each row is a body; name the column of dates time to read only the last";
            return Ok(Self { warning: Some(warning.into()), ..report });
        }
        let lacks_velocity =
            [Field::Vx, Field::Vy, Field::Vz][..table.dimensions].iter().any(|&v| !table.gives(v));
        let defaults = match (!table.gives(Field::Mass), lacks_velocity) {
            (true, true) => "every mass is 1, and missing velocities are 0",
            (true, false) => "every mass is 1",
            (false, true) => "missing velocities are 0",
            (false, false) => return Ok(report),
        };
        report.warning = (!numeric.is_empty()).then(|| {
            let columns = numeric.join(", ");
            format!("the numbers under {columns} are ignored, so {defaults}; to use a column, name it mass, vx, vy or vz")
        });
        Ok(report)
    }
}
