//! Numbers as spreadsheets write them, with either decimal mark.

/// What parts the whole of a number from its fraction. The other mark may part its thousands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Point { "point" } else { "comma" }
    }

    pub fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The mark that `cell` must use to be a number, if only one will do.
    pub fn shown_by(cell: &str) -> Option<Self> {
        if !cell.bytes().any(|byte| matches!(byte, b'.' | b',')) {
            return None;
        }
        match (Self::Point.read(cell), Self::Comma.read(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// Whether `cell` is a number with either mark.
    pub fn is_number(cell: &str) -> bool {
        Self::Point.read(cell).or_else(|| Self::Comma.read(cell)).is_some()
    }

    /// The value of `cell`, rounded correctly, if it is a number with this decimal mark.
    pub fn read(self, cell: &str) -> Option<f64> {
        let is_plain = |byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'e' | b'E');
        if cell.bytes().all(|byte| is_plain(byte) || (byte == b'.' && self == Self::Point)) {
            return cell.parse().ok();
        }
        self.respell(cell)?.parse().ok()
    }

    /// Rewrites a number as Rust reads it.
    fn respell(self, cell: &str) -> Option<String> {
        let mut plain = String::new();
        let rest = copy_sign(cell, &mut plain);
        let mut after_first = copy_digits(rest, &mut plain);
        let first_group = rest.len() - after_first.len();

        let parts_thousands = |&symbol: &char| {
            symbol == self.other().symbol()
                || matches!(symbol, ' ' | '\'' | '’' | '\u{a0}' | '\u{2009}' | '\u{202f}')
        };
        let separator = after_first.chars().next().filter(parts_thousands);
        let mut grouped = false;
        while let Some(group) = separator.and_then(|symbol| after_first.strip_prefix(symbol))
            && group.starts_with(|symbol: char| symbol.is_ascii_digit())
        {
            after_first = copy_digits(group, &mut plain);
            let starts_well = (1..=3).contains(&first_group) && !rest.starts_with('0');
            (starts_well && group.len() - after_first.len() == 3).then_some(())?;
            grouped = true;
        }

        let mut rest = after_first;
        if let Some(fraction) = rest.strip_prefix(self.symbol()) {
            plain.push('.');
            rest = copy_digits(fraction, &mut plain);
        }
        // Nobody groups thousands before an exponent, so 1,989E+30 has a decimal comma.
        if !grouped && let Some(exponent) = strip_exponent_sign(rest) {
            plain.push('e');
            rest = copy_digits(copy_sign(exponent, &mut plain), &mut plain);
        }
        rest.is_empty().then_some(plain)
    }
}

fn copy_sign<'a>(text: &'a str, plain: &mut String) -> &'a str {
    match text.strip_prefix(['-', '−', '–']) {
        Some(rest) => {
            plain.push('-');
            rest
        }
        None => text.strip_prefix('+').unwrap_or(text),
    }
}

fn copy_digits<'a>(text: &'a str, plain: &mut String) -> &'a str {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    plain.push_str(digits);
    rest
}

/// What follows `e`, Fortran's `D` or `× 10^`.
fn strip_exponent_sign(text: &str) -> Option<&str> {
    text.strip_prefix(['e', 'E', 'd', 'D']).or_else(|| {
        text.trim_start().strip_prefix(['×', 'x', '*', '·'])?.trim_start().strip_prefix("10^")
    })
}
