//! What a column's heading means.

/// A column that tables may have. Those up to `Time` hold numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Vx,
    Vy,
    Vz,
    Mass,
    Radius,
    Charge,
    Time,
    Id,
    Name,
    Color,
}

use Field::*;

/// Each field with its spellings, the usual one first, and then the headings that may or may not
/// mean it. All are in lower case, without separators.
const NAMES: [(Field, &str, &str); Field::COUNT] = [
    (X, "x posx xpos positionx xposition xcoordinate", ""),
    (Y, "y posy ypos positiony yposition ycoordinate", ""),
    (Z, "z posz zpos positionz zposition zcoordinate", "zz z0"),
    (Vx, "vx velx xvel velocityx xvelocity geschwindigkeitx", "xv vvx xdot speedx xspeed"),
    (Vy, "vy vely yvel velocityy yvelocity geschwindigkeity", "yv vvy ydot speedy yspeed"),
    (Vz, "vz velz zvel velocityz zvelocity geschwindigkeitz", "zv vvz zdot speedz zspeed"),
    (Mass, "mass masses masse", "m weight gewicht"),
    (Radius, "radius radii", "r rad meanradius bodyradius"),
    (Charge, "charge charges ladung", "q chg chrg"),
    (Time, "time zeit", "t"),
    (Id, "id", ""),
    (Name, "name names", ""),
    (Color, "color colour farbe", ""),
];

/// Headings that give a field only in a table that has no usual heading for it.
const ALTERNATIVES: [(Field, &str); 4] =
    [(Vx, "dxdt"), (Vy, "dydt"), (Vz, "dzdt"), (Name, "targetbodyname")];

/// Headings of dates, which may be the time.
const DATES: &str = "date jd jdtdb jdtt jdut mjd epoch datetimejd datum";

/// Headings that tell bodies apart in a table with no names.
const IDENTITIES: &str = "body object planet target targetname";

/// The words that units are made of. Units are the user's own, so they are never converted.
const UNITS: &str = "m km cm mm nm au ae pc kpc mpc ly px ft mi s ms sec h d day days yr myr \
    year years kg g t lb c e kms mps msun sun solar earth earths meter meters metre metres \
    second seconds kilograms coulombs per unit units hex rgb";

#[inline(never)]
fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `text` in lower case, up to any bracket or slash that brings in a unit.
fn words(text: &str) -> Vec<String> {
    let text = text.to_ascii_lowercase().replace("/dt", "dt").replace("/ dt", "dt");
    let name = text.split(['(', '（', '[', '{', '/']).next().unwrap_or_default();
    let is_gap = |symbol: char| symbol.is_ascii_punctuation() || symbol.is_whitespace();
    name.split(is_gap).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether a cell under the headings holds a unit, a rule or nothing.
pub(super) fn is_unit(cell: &str) -> bool {
    // Digits belong to a unit such as `10^24 kg` or `km s-1`, but not to `5 kg`.
    let is_amount = |word: &str| word.starts_with(|symbol: char| symbol.is_ascii_digit());
    let unit = cell.trim_start_matches(['(', '[']);
    let mut parts =
        unit.split(|symbol: char| !symbol.is_alphanumeric()).filter(|part| !part.is_empty());
    let is_known = |part: &str| is_amount(part) || lists(UNITS, &part.to_ascii_lowercase());
    let names_one = parts.clone().any(|part| !is_amount(part));
    match parts.clone().next() {
        None => true,
        Some(first) if is_amount(first) && !unit.starts_with("10^") => false,
        Some(_) => names_one && (unit.len() < cell.len() || parts.all(is_known)),
    }
}

/// A heading without its unit, its case and its separators: `Pos_X (km)` gives `posx`.
/// A blank has none, and nor has prose.
fn stem(heading: &str) -> Option<String> {
    let mut words = Some(heading).filter(|heading| heading.len() <= 100).map(words)?;
    let unit = words.iter().skip(1).position(|word| word == "in" || lists(UNITS, word));
    words.truncate(unit.map_or(words.len(), |index| index + 1));
    Some(words.concat()).filter(|stem| !stem.is_empty())
}

pub(super) fn is_date(heading: &str) -> bool {
    stem(heading).is_some_and(|stem| lists(DATES, &stem))
}

pub(super) fn is_identity(heading: &str) -> bool {
    stem(heading).is_some_and(|stem| lists(IDENTITIES, &stem))
}

/// The columns of the galactic velocities U, V and W, if all three are among `headings`. U and V
/// alone are more often magnitudes.
pub(super) fn galactic_velocities(headings: &[String]) -> Option<[usize; 3]> {
    let column =
        |letter| headings.iter().position(|heading| stem(heading).as_deref() == Some(letter));
    Some([column("u")?, column("v")?, column("w")?])
}

/// Whether a heading is that of a mass times the constant of gravity.
pub(super) fn is_gravitational_parameter(heading: &str) -> bool {
    heading.len() <= 100 && words(heading).iter().any(|word| word == "gm")
}

impl Field {
    pub const COUNT: usize = 13;
    pub const ALL: [Self; Self::COUNT] =
        [X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Time, Id, Name, Color];
    pub const NUMBERS: [Self; 10] = [X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Time];

    fn spellings(self) -> impl Iterator<Item = &'static str> {
        NAMES[self as usize].1.split(' ')
    }

    #[inline(never)]
    pub fn name(self) -> &'static str {
        self.spellings().next().unwrap_or_default()
    }

    /// The field that `heading` names.
    pub fn named(heading: &str) -> Option<Self> {
        let stem = stem(heading)?;
        NAMES.iter().find(|names| lists(names.1, &stem)).map(|names| names.0)
    }

    /// The field that `heading` names if no other does.
    pub fn named_otherwise(heading: &str) -> Option<Self> {
        let stem = stem(heading)?;
        ALTERNATIVES.iter().find(|names| names.1 == stem).map(|names| names.0)
    }

    /// The field that an unknown `heading` may be meant for, among those that the table lacks.
    pub fn suggested_by(heading: &str, has: &dyn Fn(Self) -> bool) -> Option<Self> {
        // A capital T is a temperature or a period, and not the time.
        let stem =
            stem(heading).filter(|stem| stem != "t" || !heading.as_bytes().contains(&b'T'))?;
        let words = words(heading);
        let one_slip_from = |name: &str| {
            stem.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&stem, name) == 1
        };
        let resembles = |&field: &Self| {
            let name = field.name();
            let hints = match field {
                Z => has(Vz) && stem.starts_with(name),
                Vz if !has(Z) => return false,
                // One letter is all that parts `vx` from `ax` or `vr`, which are other things.
                Vx | Vy | Vz => {
                    let mistyped = (has(Vx) || has(Vy)) && stem.starts_with('v') && stem.len() > 1;
                    stem.starts_with(name) || (mistyped && one_slip_from(name))
                }
                Mass => {
                    is_gravitational_parameter(heading)
                        || words.iter().any(|word| word.starts_with(name))
                }
                Radius | Charge => stem.starts_with(name),
                X | Y | Time | Id | Name | Color => false,
            };
            hints
                || lists(NAMES[field as usize].2, &stem)
                || field.spellings().any(|spelling| spelling.len() >= 4 && one_slip_from(spelling))
        };
        Self::ALL.into_iter().filter(|&field| !has(field)).find(resembles)
    }
}
