//! Datetimes as ISO 8601 text.

use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Timestamp};

use super::TimeUnit;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const SECOND: i128 = 1_000_000_000;

impl TimeUnit {
    /// `None` for years and months, whose lengths vary.
    pub(crate) fn nanoseconds(self) -> Option<i128> {
        Some(match self {
            TimeUnit::Year | TimeUnit::Month => return None,
            TimeUnit::Week => 604_800 * SECOND,
            TimeUnit::Day => 86_400 * SECOND,
            TimeUnit::Hour => 3_600 * SECOND,
            TimeUnit::Minute => 60 * SECOND,
            TimeUnit::Second => SECOND,
            TimeUnit::Milli => 1_000_000,
            TimeUnit::Micro => 1_000,
            TimeUnit::Nano => 1,
        })
    }
}

/// A count of units since 1970 as text. `None` for `NaT`, and outside the years -9999 to 9999.
pub fn format_time(count: i64, unit: TimeUnit) -> Option<String> {
    if count == i64::MIN {
        return None;
    }
    let Some(nanoseconds) = unit.nanoseconds() else {
        return Some(match unit {
            TimeUnit::Year => format!("{:04}", count.checked_add(1970)?),
            _ => format!("{:04}-{:02}", 1970 + count.div_euclid(12), 1 + count.rem_euclid(12)),
        });
    };
    let elapsed = SignedDuration::try_from_nanos_i128(i128::from(count) * nanoseconds)?;
    let time = EPOCH.checked_add(elapsed).ok()?;
    Some(if unit <= TimeUnit::Day { time.date().to_string() } else { time.to_string() })
}

/// Nanoseconds since 1970, of a date or a date and time. Text without an offset is taken as UTC.
pub fn parse_time(text: &str) -> Option<i128> {
    let with_offset = text.parse().ok().map(Timestamp::as_nanosecond);
    with_offset.or_else(|| Some(text.parse::<DateTime>().ok()?.duration_since(EPOCH).as_nanos()))
}
