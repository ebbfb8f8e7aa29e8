//! CF's times, which are counts of a unit since a date, as in `hours since 1900-01-01`.

use super::variables::Variable;
use crate::Result;
use crate::array::{DType, Dense, Number, TimeUnit};
use crate::format::Note;

const SECOND: i128 = 1_000_000_000;
/// The Julian day number of 1970-01-01.
const EPOCH_DAY: i128 = 2_440_588;
/// A float this large is netCDF's mark of a value that was never written.
const UNWRITTEN: f64 = 9.9e36;

const UNITS: [(&[&str], TimeUnit); 7] = [
    (&["day", "d"], TimeUnit::Day),
    (&["hour", "hr", "h"], TimeUnit::Hour),
    (&["minute", "min"], TimeUnit::Minute),
    (&["second", "sec", "s"], TimeUnit::Second),
    (&["millisecond", "millisec", "msec", "ms"], TimeUnit::Milli),
    (&["microsecond", "microsec", "us"], TimeUnit::Micro),
    (&["nanosecond", "ns"], TimeUnit::Nano),
];

/// How counts become times. Both numbers are in the unit of `dtype`.
pub struct Clock {
    pub dtype: DType,
    each: i128,
    start: i128,
}

/// A unit as `units` names it.
pub fn word(unit: TimeUnit) -> Option<String> {
    UNITS.iter().find(|(_, own)| *own == unit).map(|(names, _)| format!("{}s", names[0]))
}

/// The note for times that stay the numbers that they are stored as.
pub fn note(variable: &Variable) -> Option<Note> {
    let reason = Clock::of(variable, DType::Int64)?.err()?;
    let message = format!("These times stay the numbers that are stored. {}", reason.message());
    Some(Note::new("undecoded-times", &variable.node.path, message))
}

impl Clock {
    /// `None` unless the variable says that its `counts` are times.
    pub fn of(variable: &Variable, counts: DType) -> Option<Result<Clock>> {
        let units = variable.text("units")?;
        match units.split_once(" since ") {
            Some((unit, date)) => {
                let calendar = variable.text("calendar").unwrap_or("standard").to_lowercase();
                let start = start(date.trim(), &calendar);
                Some(start.and_then(|start| Clock::new(unit, start, counts, DType::Datetime)))
            }
            // A number of days is a duration only if xarray noted that it was one.
            None if variable.text("dtype")?.starts_with("timedelta64") => {
                Some(Clock::new(units, 0, counts, DType::Timedelta))
            }
            None => None,
        }
    }

    /// `start` is in nanoseconds. The dtype has the coarsest unit from seconds on that loses nothing,
    /// and for floats at least microseconds.
    fn new(unit: &str, start: i128, counts: DType, dtype: fn(TimeUnit) -> DType) -> Result<Clock> {
        let name = unit.trim().to_lowercase();
        let is_named = |own: &&str| *own == name || name.strip_suffix('s') == Some(own);
        let known = UNITS.iter().find(|(names, _)| names.iter().any(is_named));
        let Some(each) = known.and_then(|(_, unit)| unit.nanoseconds()) else {
            bail!(Unsupported, "The unit \"{unit}\" has no fixed length.");
        };
        let coarsest = if counts.is_float() { TimeUnit::Micro } else { TimeUnit::Second };
        let mut sized = UNITS.iter().filter_map(|&(_, unit)| Some((unit, unit.nanoseconds()?)));
        let fitting =
            sized.find(|&(unit, size)| unit >= coarsest && each % size == 0 && start % size == 0);
        let (unit, size) = fitting.unwrap_or((TimeUnit::Nano, 1));
        Ok(Clock { dtype: dtype(unit), each: each / size, start: start / size })
    }

    /// The count for a time.
    pub fn count(&self, time: Number) -> Number {
        match time {
            Number::Int(time) if (time - self.start) % self.each == 0 => {
                Number::Int((time - self.start) / self.each)
            }
            _ => Number::Float((time.to_f64() - self.start as f64) / self.each as f64),
        }
    }

    pub fn times(&self, counts: &Dense) -> Result<Dense> {
        let time = |(count, present): (Number, u8)| {
            let (whole, rest) = match count {
                _ if present == 0 || count.to_f64() >= UNWRITTEN => return Ok(i64::MIN),
                Number::Int(count) => (count, 0),
                Number::Float(count) => {
                    (count as i128, (count.fract() * self.each as f64).round() as i128)
                }
            };
            let time = whole.saturating_mul(self.each).saturating_add(rest + self.start);
            i64::try_from(time).map_err(|_| {
                error!(Unsupported, "{} cannot hold a time as far off as one here.", self.dtype)
            })
        };
        let times =
            counts.numbers().zip(counts.present()).map(time).collect::<Result<Vec<i64>>>()?;
        Dense::from_bytes(
            self.dtype,
            counts.shape().to_vec(),
            Dense::from_numbers(&times).bytes().to_vec(),
        )
    }
}

/// The nanoseconds from 1970 to a reference date.
fn start(date: &str, calendar: &str) -> Result<i128> {
    let is_mixed = matches!(calendar, "standard" | "gregorian");
    ensure!(
        is_mixed || calendar == "proleptic_gregorian",
        Unsupported,
        "The dates of the calendar \"{calendar}\" are not those of the usual one."
    );
    instant(date, is_mixed).ok_or_else(|| error!(Unsupported, "\"{date}\" is no date."))
}

/// Reads `1900-1-1`, `1992-10-8 15:15:42.5 -6:00` and `2020-01-01T00:00Z`. A mixed calendar is the
/// Julian one until October 1582.
fn instant(text: &str, is_mixed: bool) -> Option<i128> {
    let text =
        text.trim_end_matches("UTC").trim_end_matches("GMT").trim_end_matches('Z').trim_end();
    let (date, rest) = text.split_once(['T', ' ']).unwrap_or((text, ""));
    let rest = rest.trim_start();
    let (clock, zone) = rest.split_at(rest.find(['+', '-', ' ']).unwrap_or(rest.len()));
    let [year @ ..=9999, month @ 1..=12, day @ 1..=31] = numbers(date, '-', 1)? else {
        return None;
    };
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let [hour, minute, second] = numbers(clock, ':', 0)?;
    let fraction: u32 = format!("{fraction:0<9}").get(..9)?.parse().ok()?;
    let zone = zone.trim_start();
    let ahead = match numbers(zone.trim_start_matches(['+', '-']), ':', 0)? {
        [packed, ..] if packed >= 100 => packed / 100 * 60 + packed % 100,
        [hours, minutes, _] => hours * 60 + minutes,
    };
    let ahead = if zone.starts_with('-') { -ahead } else { ahead };
    let is_julian = is_mixed && (year, month, day) < (1582, 10, 15);
    let days = day_number(year, month, day, is_julian) - EPOCH_DAY;
    let seconds = ((days * 24 + hour) * 60 + minute - ahead) * 60 + second;
    (year > 0 || !is_mixed).then_some(seconds * SECOND + i128::from(fraction))
}

/// Up to three numbers. Those that are not there are `default`.
fn numbers(text: &str, separator: char, default: i128) -> Option<[i128; 3]> {
    let mut numbers = [default; 3];
    for (position, part) in text.split_terminator(separator).enumerate() {
        *numbers.get_mut(position)? = part.parse::<u16>().ok()?.into();
    }
    Some(numbers)
}

/// The Julian day number. Years are counted from March, so that a leap day ends its year.
fn day_number(year: i128, month: i128, day: i128, is_julian: bool) -> i128 {
    let (year, month) = if month < 3 { (year + 4799, month + 9) } else { (year + 4800, month - 3) };
    let julian = day + (153 * month + 2) / 5 + 365 * year + year / 4 - 32_083;
    if is_julian { julian } else { julian - year / 100 + year / 400 + 38 }
}
