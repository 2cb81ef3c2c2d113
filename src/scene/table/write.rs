//! Bodies as rows of a table. Every number reads back exactly.

use super::field::Field;
use super::label;
use crate::bodies::Body;
use crate::bytes::Writer;
use crate::error::Result;
use crate::scene::json;

/// The columns that a table has besides those of every table.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub dimensions: usize,
    pub names: bool,
    pub colors: bool,
}

impl Layout {
    pub fn headings(self) -> String {
        use Field::*;
        let fields = [Time, Id, X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Name, Color];
        let mut line = String::new();
        for field in fields {
            let wanted = match field {
                Z | Vz => self.dimensions == 3,
                Name => self.names,
                Color => self.colors,
                _ => true,
            };
            if wanted {
                line.extend([if line.is_empty() { "" } else { "," }, field.name()]);
            }
        }
        line + "\n"
    }

    pub fn write_row(self, time: f64, body: &Body, out: &mut Writer) -> Result<()> {
        let id = f64::from(body.id.unwrap_or_default());
        let (position, velocity) = (body.position.as_slice(), body.velocity.as_slice());
        write_number(time, out)?;
        // Adding 0 drops the sign of a zero, which an optional column does not always keep.
        let traits = [body.mass, body.radius + 0.0, body.charge + 0.0];
        for numbers in [&[id], position, velocity, &traits] {
            for &number in numbers {
                out.raw(b",")?;
                write_number(number, out)?;
            }
        }
        if self.names {
            out.raw(b",")?;
            body.name.as_deref().map_or(Ok(()), |name| write_name(name, out))?;
        }
        if self.colors {
            out.raw(b",")?;
            body.color.map_or(Ok(()), |color| out.raw(color.to_string().as_bytes()))?;
        }
        out.raw(b"\n")
    }
}

fn write_number(number: f64, out: &mut Writer) -> Result<()> {
    json::write(&number, out)?;
    if out.bytes.ends_with(b".0") {
        out.bytes.truncate(out.bytes.len() - 2);
    }
    Ok(())
}

/// Always in quotes, since a spreadsheet may split at semicolons or spaces too.
fn write_name(name: &str, out: &mut Writer) -> Result<()> {
    out.raw(if label::needs_apostrophe(name) { b"\"'" } else { b"\"" })?;
    for (index, piece) in name.split('"').enumerate() {
        out.raw(if index == 0 { b"" } else { b"\"\"" })?;
        out.raw(piece.as_bytes())?;
    }
    out.raw(b"\"")
}
