//! Dates as people write them, and what a column of them shows of their order.

use time::{Date, Month, Time};

use crate::array::TimeUnit;
use crate::format::options::Dates;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SECOND: i64 = 1_000_000_000;

/// Which of the first two numbers of `01/02/2024` is the day.
#[derive(Clone, Copy, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A date, perhaps with a time of day and an offset.
pub struct Stamp {
    /// The date in each order. They are equal where the spelling leaves no choice.
    day_first: Option<Date>,
    month_first: Option<Date>,
    /// With the unit that its digits call for.
    clock: Option<(Time, TimeUnit)>,
    /// Minutes ahead of UTC.
    offset: Option<i32>,
}

impl Stamp {
    pub fn parse(text: &[u8]) -> Option<Stamp> {
        let mut rest = Cursor(text);
        let (day_first, month_first) = rest.date()?;
        day_first.or(month_first)?;
        let mut stamp = Stamp { day_first, month_first, clock: None, offset: None };
        if rest.accept(b"T") || rest.accept(b" ") || rest.accept(b", ") {
            stamp.clock = Some(rest.clock()?);
            if !rest.0.is_empty() {
                stamp.offset = Some(rest.offset()?);
            }
        }
        rest.0.is_empty().then_some(stamp)
    }

    /// The units since 1970, if that is a whole number and no order is needed but the one given.
    pub fn count(&self, order: Option<DateOrder>, unit: TimeUnit) -> Option<i64> {
        let date = match order {
            Some(DateOrder::DayFirst) => self.day_first?,
            Some(DateOrder::MonthFirst) => self.month_first?,
            None => self.day_first.filter(|_| self.day_first == self.month_first)?,
        };
        let time = date.with_time(self.clock.map_or(Time::MIDNIGHT, |(time, _)| time)).as_utc();
        let seconds = time.unix_timestamp() - 60 * i64::from(self.offset.unwrap_or(0));
        let (each, fraction) = (unit.nanoseconds()? as i64, i64::from(time.nanosecond()));
        let exactly = |amount: i64, size: i64| (amount % size == 0).then_some(amount / size);
        match each > SECOND {
            true => exactly(seconds, each / SECOND).filter(|_| fraction == 0),
            false => seconds.checked_mul(SECOND / each)?.checked_add(exactly(fraction, each)?),
        }
    }
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn accept(&mut self, word: &[u8]) -> bool {
        self.0.strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }

    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| bytes.contains(first))?;
        self.0 = rest;
        Some(first)
    }

    fn digits(&self) -> usize {
        self.0.iter().take_while(|byte| byte.is_ascii_digit()).count()
    }

    /// A number of `fewest` to `most` digits.
    fn number(&mut self, fewest: usize, most: usize) -> Option<u32> {
        let (digits, rest) = self.0.split_at(self.digits().min(most));
        self.0 = rest;
        let value = digits.iter().fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0'));
        (digits.len() >= fewest).then_some(value)
    }

    /// A month's English name, or at least three letters of it.
    fn month(&mut self) -> Option<u32> {
        let len = self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (word, rest) = self.0.split_at(len);
        self.0 = rest;
        let starts = |name: &&str| {
            name.as_bytes().get(..len.max(3)).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        MONTHS.iter().position(starts).map(|position| position as u32 + 1)
    }

    /// The date with the day first, and with the month first. A year needs all four digits.
    fn date(&mut self) -> Option<(Option<Date>, Option<Date>)> {
        let date = |year: u32, month: u32, day: u32| {
            let month = Month::try_from(month as u8).ok()?;
            Date::from_calendar_date(year as i32, month, day as u8).ok()
        };
        let certain = match self.digits() {
            0 => {
                let (month, _, day) = (self.month()?, self.one_of(b" ")?, self.number(1, 2)?);
                self.accept(b",");
                self.one_of(b" ")?;
                date(self.number(4, 4)?, month, day)
            }
            4 => {
                let (year, mark) = (self.number(4, 4)?, self.one_of(b"-/.")?);
                let (month, _) = (self.number(1, 2)?, self.one_of(&[mark])?);
                date(year, month, self.number(1, 2)?)
            }
            _ => {
                let (first, mark) = (self.number(1, 2)?, self.one_of(b"-/. ")?);
                let is_named = self.digits() == 0 || mark == b' ';
                let second = if is_named { self.month()? } else { self.number(1, 2)? };
                let (_, year) = (self.one_of(&[mark])?, self.number(4, 4)?);
                if !is_named {
                    return Some((date(year, second, first), date(year, first, second)));
                }
                date(year, second, first)
            }
        };
        Some((certain, certain))
    }

    fn clock(&mut self) -> Option<(Time, TimeUnit)> {
        let (mut hour, _, minute) = (self.number(1, 2)?, self.one_of(b":")?, self.number(2, 2)?);
        let (mut second, mut nanosecond, mut decimals) = (0, 0, 0);
        if self.accept(b":") {
            second = self.number(2, 2)?;
            if self.accept(b".") {
                decimals = self.digits().min(9);
                nanosecond = self.number(1, 9)? * 10u32.pow(9 - decimals as u32);
            }
        }
        let is_morning = self.accept(b" AM") || self.accept(b" am");
        if is_morning || self.accept(b" PM") || self.accept(b" pm") {
            hour = (1..=12).contains(&hour).then_some(hour % 12)? + if is_morning { 0 } else { 12 };
        }
        let units = [TimeUnit::Second, TimeUnit::Milli, TimeUnit::Micro, TimeUnit::Nano];
        let time = Time::from_hms_nano(hour as u8, minute as u8, second as u8, nanosecond).ok()?;
        Some((time, units[decimals.div_ceil(3)]))
    }

    fn offset(&mut self) -> Option<i32> {
        self.accept(b" ");
        if self.accept(b"Z") || self.accept(b"UTC") {
            return Some(0);
        }
        let (sign, hours) = (self.one_of(b"+-")?, self.number(2, 2)?);
        let has_minutes = self.accept(b":") || self.digits() > 0;
        let minutes = if has_minutes { self.number(2, 2)? } else { 0 };
        let ahead = (hours <= 14 && minutes < 60).then_some((60 * hours + minutes) as i32)?;
        Some(if sign == b'-' { -ahead } else { ahead })
    }
}

/// Why a column of nothing but dates cannot be read as such, with the first lines that show it.
pub enum Obstacle {
    /// Each date is one in either order.
    EitherOrder(u64),
    /// A date is none in the order that the caller gave.
    OtherOrder(u64),
    BothOrders {
        day_first: u64,
        month_first: u64,
    },
    SomeOffsets {
        with: u64,
        without: u64,
    },
    /// A year that 64 bits of nanoseconds do not reach, beside times that need them.
    TooFar(u64),
}

/// What the dates of a column have shown. The first six fields are each the first line of a kind.
#[derive(Default)]
pub struct Calendar {
    only_day_first: Option<u64>,
    only_month_first: Option<u64>,
    either_order: Option<u64>,
    with_offset: Option<u64>,
    without_offset: Option<u64>,
    far: Option<u64>,
    finest: Option<TimeUnit>,
    /// The least and the greatest.
    offsets: Option<(i32, i32)>,
}

impl Calendar {
    pub fn add(&mut self, stamp: &Stamp, line: impl Fn() -> u64) {
        let mark = |first: &mut Option<u64>| *first = first.or_else(|| Some(line()));
        match (stamp.day_first, stamp.month_first) {
            (Some(_), None) => mark(&mut self.only_day_first),
            (None, Some(_)) => mark(&mut self.only_month_first),
            (one, other) if one != other => mark(&mut self.either_order),
            _ => {}
        }
        match stamp.offset {
            Some(offset) => {
                mark(&mut self.with_offset);
                let (least, greatest) = self.offsets.unwrap_or((offset, offset));
                self.offsets = Some((least.min(offset), greatest.max(offset)));
            }
            None => mark(&mut self.without_offset),
        }
        let date = stamp.day_first.or(stamp.month_first);
        if date.is_some_and(|date| !(1678..2262).contains(&date.year())) {
            mark(&mut self.far);
        }
        self.finest = self.finest.max(stamp.clock.map(|(_, unit)| unit));
    }

    /// The order that the caller gave, or else the one that the dates show.
    pub fn order(&self, given: Dates) -> Option<DateOrder> {
        match (given, self.only_day_first, self.only_month_first) {
            (Dates::DayFirst, ..) | (Dates::Read(_), Some(_), None) => Some(DateOrder::DayFirst),
            (Dates::MonthFirst, ..) | (Dates::Read(_), None, Some(_)) => {
                Some(DateOrder::MonthFirst)
            }
            _ => None,
        }
    }

    /// The coarsest unit that holds every date exactly.
    pub fn unit(&self, given: Dates) -> Result<TimeUnit, Obstacle> {
        if let (Some(day_first), Some(month_first)) = (self.only_day_first, self.only_month_first) {
            return Err(Obstacle::BothOrders { day_first, month_first });
        }
        if let (Some(with), Some(without)) = (self.with_offset, self.without_offset) {
            return Err(Obstacle::SomeOffsets { with, without });
        }
        if let (Some(line), Some(TimeUnit::Nano)) = (self.far, self.finest) {
            return Err(Obstacle::TooFar(line));
        }
        let obstacle = match self.order(given) {
            Some(DateOrder::DayFirst) => self.only_month_first.map(Obstacle::OtherOrder),
            Some(DateOrder::MonthFirst) => self.only_day_first.map(Obstacle::OtherOrder),
            None => self.either_order.map(Obstacle::EitherOrder),
        };
        obstacle.map_or(Ok(self.finest.unwrap_or(TimeUnit::Day)), Err)
    }

    /// The zone as Arrow spells it: the offset that all share, or else UTC.
    pub fn zone(&self) -> Option<String> {
        let (least, greatest) = self.offsets?;
        let (sign, minutes) = (if least < 0 { '-' } else { '+' }, least.abs());
        Some(match least == greatest && least != 0 {
            true => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
            false => "UTC".to_owned(),
        })
    }
}
