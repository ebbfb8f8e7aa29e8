//! What a cell spells, and the one type that holds all of a column's cells.

use std::ops::{BitOr, BitOrAssign};

use deckle_kernels::text::parse_float;

use crate::Result;
use crate::array::{DType, Dense};

/// The words that mean a missing value among numbers, unless the caller gives others.
pub const MARKERS: [&str; 9] = ["NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None", "\\N"];

/// The kinds of cell met so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seen(u32);

impl Seen {
    pub const NOTHING: Seen = Seen(0);
    pub const BOOL: Seen = Seen(1);
    pub const INT: Seen = Seen(1 << 1);
    pub const NEGATIVE: Seen = Seen(1 << 2);
    /// An integer past int64.
    pub const UNSIGNED: Seen = Seen(1 << 3);
    /// An integer that float64 would round.
    pub const LONG: Seen = Seen(1 << 4);
    /// An integer past 64 bits.
    pub const HUGE: Seen = Seen(1 << 5);
    pub const FLOAT: Seen = Seen(1 << 6);
    pub const POINT: Seen = Seen(1 << 7);
    pub const COMMA: Seen = Seen(1 << 8);
    /// A point that could not be there to group thousands, as that of `1.234` could.
    pub const SURE_POINT: Seen = Seen(1 << 9);
    pub const SURE_COMMA: Seen = Seen(1 << 10);
    pub const NAN: Seen = Seen(1 << 11);
    /// A word that means a missing value.
    pub const MARKER: Seen = Seen(1 << 12);
    pub const EMPTY: Seen = Seen(1 << 13);
    pub const TEXT: Seen = Seen(1 << 14);
    pub const QUOTED: Seen = Seen(1 << 15);
    pub const QUOTED_EMPTY: Seen = Seen(1 << 16);
    pub const LIST: Seen = Seen(1 << 17);
    pub const RECORD: Seen = Seen(1 << 18);
    /// A number or a boolean that is no text, which sets it apart from those in disguise.
    pub const VALUE: Seen = Seen(1 << 19);

    // The rest tell what a text looks like, and come with `TEXT` or `QUOTED`.

    /// Neither a date nor a number of any sort.
    pub const WORD: Seen = Seen(1 << 20);
    pub const DATE: Seen = Seen(1 << 21);
    /// `"12"`.
    pub const IN_QUOTES: Seen = Seen(1 << 22);
    /// `007`.
    pub const ZERO_PADDED: Seen = Seen(1 << 23);
    /// `−3`, `(3)`, `3-` or `３`.
    pub const TYPESET: Seen = Seen(1 << 24);
    /// `$3`, `3%` or `3 kg`.
    pub const WITH_UNIT: Seen = Seen(1 << 25);
    pub const GROUPED_BY_COMMA: Seen = Seen(1 << 26);
    pub const GROUPED_BY_POINT: Seen = Seen(1 << 27);
    pub const GROUPED_BY_SPACE: Seen = Seen(1 << 28);
    pub const GROUPED_BY_APOSTROPHE: Seen = Seen(1 << 29);

    /// The kinds of a number with this decimal mark: any such number, and one that leaves no doubt.
    #[inline(always)]
    pub fn of_mark(mark: u8) -> (Seen, Seen) {
        if mark == b',' { (Seen::COMMA, Seen::SURE_COMMA) } else { (Seen::POINT, Seen::SURE_POINT) }
    }

    /// Whether all of `kinds` were met.
    #[inline(always)]
    pub fn has_all(self, kinds: Seen) -> bool {
        self.0 & kinds.0 == kinds.0
    }

    /// Whether every cell has been a missing value.
    pub fn is_blank(self) -> bool {
        let blanks = Seen::NAN | Seen::MARKER | Seen::EMPTY;
        self | blanks == blanks
    }

    /// Whether any of `kinds` was met.
    #[inline(always)]
    pub fn has(self, kinds: Seen) -> bool {
        self.0 & kinds.0 != 0
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.has(Seen::INT | Seen::FLOAT)
    }

    /// Whether these are numbers or booleans, as a name seldom is.
    #[inline(always)]
    pub fn is_value(self) -> bool {
        self.has(Seen::INT | Seen::FLOAT | Seen::BOOL) && !self.has(Seen::TEXT | Seen::QUOTED)
    }

    /// The kind of a cell that has neither quotes nor padding.
    #[inline(always)]
    pub fn of(cell: &[u8]) -> Seen {
        let (is_negative, unsigned) = sign(cell);
        let whole = digits(unsigned);
        if whole > 1 && unsigned[0] == b'0' {
            return Seen::TEXT;
        }
        match &unsigned[whole..] {
            [] if (1..=15).contains(&whole) && is_negative => Seen::INT | Seen::NEGATIVE,
            [] if (1..=15).contains(&whole) => Seen::INT,
            [] if whole > 0 => long_integer(cell),
            [mark @ (b'.' | b','), rest @ ..] => {
                let decimals = digits(rest);
                let exponent = &rest[decimals..];
                // ",5" and "5," are more likely pieces of a list.
                let has_digits = if *mark == b'.' { whole + decimals } else { whole.min(decimals) };
                if has_digits == 0 || !(exponent.is_empty() || is_exponent(exponent)) {
                    return Seen::TEXT;
                }
                let may_group = rest.len() == 3 && (1..=3).contains(&whole) && unsigned[0] != b'0';
                let (marked, sure) = Seen::of_mark(*mark);
                Seen::FLOAT | marked | if may_group { Seen::NOTHING } else { sure }
            }
            rest if whole > 0 && is_exponent(rest) => Seen::FLOAT,
            _ => word(cell),
        }
    }

    /// The narrowest type that holds every cell exactly. Text holds anything.
    pub fn dtype(self, decimal: u8) -> DType {
        let foreign_mark = if decimal == b',' { Seen::POINT } else { Seen::COMMA };
        let is_exact_as_float = !self.has(Seen::LONG);
        if self.has(Seen::TEXT | Seen::QUOTED | Seen::LIST | Seen::RECORD | foreign_mark) {
            DType::Str
        } else if self.has(Seen::BOOL) {
            if self.is_number() { DType::Str } else { DType::Bool }
        } else if !self.is_number() {
            if self.has(Seen::QUOTED_EMPTY) { DType::Str } else { DType::Float64 }
        } else if self.has(Seen::FLOAT) {
            if is_exact_as_float { DType::Float64 } else { DType::Str }
        } else if self.has(Seen::HUGE) || self.has(Seen::UNSIGNED) && self.has(Seen::NEGATIVE) {
            DType::Str
        } else if self.has(Seen::NAN) && is_exact_as_float {
            DType::Float64
        } else if self.has(Seen::UNSIGNED) {
            DType::UInt64
        } else {
            DType::Int64
        }
    }
}

impl BitOr for Seen {
    type Output = Seen;

    #[inline(always)]
    fn bitor(self, other: Seen) -> Seen {
        Seen(self.0 | other.0)
    }
}

impl BitOrAssign for Seen {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Seen) {
        self.0 |= other.0;
    }
}

#[inline(always)]
fn sign(cell: &[u8]) -> (bool, &[u8]) {
    match cell {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, cell),
    }
}

#[inline(always)]
fn digits(text: &[u8]) -> usize {
    let mut count = 0;
    while count < text.len() && text[count].is_ascii_digit() {
        count += 1;
    }
    count
}

fn is_exponent(text: &[u8]) -> bool {
    let [b'e' | b'E', rest @ ..] = text else { return false };
    let power = sign(rest).1;
    !power.is_empty() && digits(power) == power.len()
}

fn long_integer(cell: &[u8]) -> Seen {
    let Some(int) = str::from_utf8(cell).ok().and_then(|text| text.parse::<i128>().ok()) else {
        return Seen::INT | Seen::HUGE | Seen::LONG;
    };
    let range = match (i64::try_from(int), u64::try_from(int)) {
        (Ok(_), Ok(_)) => Seen::NOTHING,
        (Ok(_), Err(_)) => Seen::NEGATIVE,
        (Err(_), Ok(_)) => Seen::UNSIGNED,
        (Err(_), Err(_)) => Seen::HUGE,
    };
    let size = int.unsigned_abs();
    let is_exact = size.leading_zeros() + size.trailing_zeros() + f64::MANTISSA_DIGITS >= 128;
    Seen::INT | range | if is_exact { Seen::NOTHING } else { Seen::LONG }
}

/// The position of a cell among the [`MARKERS`].
#[inline(always)]
pub fn marker(cell: &[u8]) -> Option<usize> {
    let may_be = cell.len() <= 4 && matches!(cell, [b'N' | b'n' | b'#' | b'<' | b'\\', ..]);
    if may_be { MARKERS.iter().position(|word| word.as_bytes() == cell) } else { None }
}

fn word(cell: &[u8]) -> Seen {
    match (cell, sign(cell).1) {
        (b"", _) => Seen::NOTHING,
        (b"true" | b"True" | b"TRUE" | b"false" | b"False" | b"FALSE", _) => Seen::BOOL,
        _ if marker(cell).is_some() => Seen::MARKER,
        (_, b"nan" | b"NaN" | b"NAN") => Seen::NAN,
        (_, b"inf" | b"Inf" | b"INF" | b"Infinity" | b"infinity") => Seen::FLOAT,
        _ => Seen::TEXT,
    }
}

/// Cells that were found to fit `dtype`, which is not text. What does not parse is missing.
pub fn parse(dtype: DType, decimal: u8, quote: Option<u8>, cells: &[&[u8]]) -> Result<Dense> {
    let mut bytes = vec![0; cells.len() * dtype.size()];
    let mut valid = vec![0; cells.len()];
    let mut respelt = Vec::new();
    for (at, cell) in cells.iter().enumerate() {
        let cell = match cell.trim_ascii() {
            [first, inner @ .., _] if Some(*first) == quote => inner.trim_ascii(),
            bare => bare,
        };
        let bits = match dtype {
            DType::Bool => {
                valid[at] = u8::from(word(cell) == Seen::BOOL);
                bytes[at] = u8::from(matches!(cell, [b't' | b'T', ..]));
                continue;
            }
            DType::Float64 if decimal == b',' => {
                respelt.clear();
                respelt.extend(cell.iter().map(|&byte| if byte == b',' { b'.' } else { byte }));
                parse_float(&respelt).map(f64::to_bits)
            }
            DType::Float64 => parse_float(cell).map(f64::to_bits),
            _ => integer(cell),
        };
        if let Some(bits) = bits {
            bytes.as_chunks_mut().0[at] = bits.to_le_bytes();
            valid[at] = 1;
        }
    }
    Dense::from_bytes(dtype, vec![cells.len()], bytes)?.with_valid(Some(valid))
}

/// The bits of an int64 or a uint64 alike.
#[inline(always)]
fn integer(cell: &[u8]) -> Option<u64> {
    let (is_negative, unsigned) = sign(cell);
    unsigned.first().filter(|first| first.is_ascii_digit())?;
    let shifted = |sum: u64, digit: &u8| sum.wrapping_mul(10).wrapping_add(u64::from(digit & 15));
    let size = unsigned.iter().fold(0, shifted);
    Some(if is_negative { size.wrapping_neg() } else { size })
}
