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

/// Each field with its spellings, the usual one first, in lower case and without separators.
const SPELLINGS: [(Field, &str); Field::COUNT] = [
    (X, "x posx xpos positionx xposition xcoordinate"),
    (Y, "y posy ypos positiony yposition ycoordinate"),
    (Z, "z posz zpos positionz zposition zcoordinate"),
    (Vx, "vx velx xvel velocityx xvelocity geschwindigkeitx"),
    (Vy, "vy vely yvel velocityy yvelocity geschwindigkeity"),
    (Vz, "vz velz zvel velocityz zvelocity geschwindigkeitz"),
    (Mass, "mass masses masse"),
    (Radius, "radius radii"),
    (Charge, "charge charges ladung"),
    (Time, "time zeit"),
    (Id, "id"),
    (Name, "name names"),
    (Color, "color colour farbe"),
];

/// The words that units are made of. Units are the user's own, so they are never converted.
const UNITS: &str = "m km cm mm nm au ae pc kpc mpc ly px ft mi s ms sec min h d day days yr myr \
    year years kg g t lb c e kms mps msun sun solar earth earths meter meters metre metres \
    second seconds kilograms coulombs per unit units hex rgb";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `text` in lower case, up to any bracket or slash that brings in a unit.
fn words(text: &str) -> Vec<String> {
    let name = text.split(['(', '（', '[', '{', '/']).next().unwrap_or_default();
    let is_gap = |symbol: char| symbol.is_ascii_punctuation() || symbol.is_whitespace();
    name.split(is_gap).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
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
fn stem(heading: &str) -> String {
    let mut words = words(heading);
    let unit = words.iter().skip(1).position(|word| word == "in" || lists(UNITS, word));
    words.truncate(unit.map_or(words.len(), |index| index + 1));
    words.concat()
}

impl Field {
    pub const COUNT: usize = 13;
    pub const NUMBERS: [Self; 10] = [X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Time];

    fn spellings(self) -> impl Iterator<Item = &'static str> {
        SPELLINGS[self as usize].1.split(' ')
    }

    pub fn name(self) -> &'static str {
        self.spellings().next().unwrap_or_default()
    }

    /// The field that `heading` names.
    pub fn named(heading: &str) -> Option<Self> {
        let stem = (heading.len() <= LONGEST_HEADING).then(|| stem(heading))?;
        SPELLINGS.iter().find(|(_, spellings)| lists(spellings, &stem)).map(|&(field, _)| field)
    }

    /// The field that an unknown `heading` may be meant for, among those that the table lacks.
    pub fn suggested_by(heading: &str, has: &dyn Fn(Self) -> bool) -> Option<Self> {
        let stem = (heading.len() <= LONGEST_HEADING).then(|| stem(heading))?;
        let words = words(heading);
        let one_slip_from = |name: &str| {
            stem.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&stem, name) == 1
        };
        let leads = |field: Self| words.first().is_some_and(|word| word == field.name());
        let resembles = |&field: &Self| {
            let is_misspelt = field.spellings().any(|name| name.len() >= 4 && one_slip_from(name));
            let hints = match field {
                Vz if !has(Z) => return false,
                // One letter is all that parts `vx` from `ax` or `vr`, which are other things.
                Vx | Vy | Vz => {
                    let letters = field.name();
                    let has_sibling = has(Vx) || has(Vy);
                    let jumbled = stem.len() > 1 && stem.chars().all(|c| letters.contains(c));
                    let mistyped = has_sibling && stem.starts_with('v') && stem.len() > 1;
                    leads(field) || (one_slip_from(letters) && (jumbled || mistyped))
                }
                Z => has(Vz) && (leads(Z) || one_slip_from("z") && stem.contains('z')),
                Mass => {
                    lists("m gm weight gewicht", &stem)
                        || words.iter().any(|word| word.starts_with("mass"))
                }
                Radius => lists("r rad meanradius bodyradius", &stem) || leads(Radius),
                Charge => lists("q chg chrg", &stem) || leads(Charge),
                // A capital T is a temperature or a period.
                Time => stem == "t" && !heading.contains('T'),
                X | Y | Id | Name | Color => false,
            };
            hints || is_misspelt
        };
        SPELLINGS.iter().map(|&(field, _)| field).filter(|&field| !has(field)).find(resembles)
    }
}

/// In bytes. Anything longer is prose.
const LONGEST_HEADING: usize = 100;
