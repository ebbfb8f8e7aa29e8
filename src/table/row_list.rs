//! Rows as people type them: numbers and slices, such as `17, 204, 10:50:2`.

use std::num::IntErrorKind;
use std::ops::Range;

use super::Table;
use super::lineage::Lineage;
use crate::array::{Index, Keyed, Rows, Runs, Slice, sorted_keys};
use crate::source::pace::Pace;
use crate::{Result, limits};

/// Python's brackets count as separators, so that a list can be pasted whole.
const SEPARATORS: [char; 6] = [',', ';', '[', ']', '(', ')'];

/// Numbers and slices, in the order that they were typed.
#[derive(Debug, PartialEq)]
pub(crate) struct RowList(Vec<Part>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    One(i64),
    Slice(Slice),
}

impl RowList {
    pub fn parse(text: &str) -> Result<RowList> {
        let tight = text.split(':').map(str::trim).collect::<Vec<_>>().join(":");
        let parts = tight.split(|mark: char| mark.is_whitespace() || SEPARATORS.contains(&mark));
        parts.filter(|part| !part.is_empty()).map(Part::parse).collect::<Result<_>>().map(RowList)
    }

    /// The positions that this chooses among `len` rows.
    pub async fn positions(&self, len: u64) -> Result<Rows> {
        self.joined(async |part| part.resolve(len)).await
    }

    /// The parts' rows, end to end. A lone slice stays one, and so takes no memory.
    async fn joined(&self, rows_of: impl AsyncFn(Part) -> Result<Rows>) -> Result<Rows> {
        if let [only] = self.0[..] {
            return rows_of(only).await;
        }
        let (mut joined, mut pace) = (Runs::default(), Pace::default());
        for &part in &self.0 {
            let rows = rows_of(part).await?;
            let most_runs = if part.is_run() { 1 } else { rows.count() };
            limits::allocation(joined.ranges().len() as u64 + most_runs, 16)?;
            rows.runs().ranges().iter().for_each(|run| joined.push(run.clone()));
            pace.after(most_runs as usize).await;
        }
        Ok(joined.into())
    }
}

impl Part {
    fn parse(text: &str) -> Result<Part> {
        let unreadable = || {
            error!(
                Argument,
                "\"{text}\" is not a row. Write numbers such as 17, 204, 900 or 10:50:2."
            )
        };
        if !text.contains(':') {
            return integer(text).map(Part::One).ok_or_else(unreadable);
        }
        let mut bounds = [None; 3];
        for (place, bound) in text.split(':').enumerate() {
            let slot = bounds.get_mut(place).ok_or_else(unreadable)?;
            if !bound.is_empty() {
                *slot = Some(integer(bound).ok_or_else(unreadable)?);
            }
        }
        let [start, stop, step] = bounds;
        ensure!(
            step != Some(0),
            Argument,
            "The step of \"{text}\" is zero. Leave it out to take every row."
        );
        Ok(Part::Slice(Slice { start, stop, step }))
    }

    fn is_run(self) -> bool {
        matches!(self, Part::One(_) | Part::Slice(Slice { step: None | Some(1), .. }))
    }

    fn resolve(self, len: u64) -> Result<Rows> {
        match self {
            Part::One(position) => Index::At(position).resolve(len),
            Part::Slice(slice) => slice.resolve(len),
        }
    }
}

/// Digits with an optional minus. Too many of them clamp, so that they serve as a slice's ends.
fn integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    text.parse::<i64>().map_or_else(
        |fault| match fault.kind() {
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(-i64::MAX),
            _ => None,
        },
        Some,
    )
}

impl Table {
    /// The rows at these positions.
    pub(crate) async fn at_positions(&self, list: &RowList) -> Result<Table> {
        Ok(self.take(&list.positions(self.count()).await?))
    }

    /// The rows with these [`indices`](Table::indices). Groups have none, and go by position.
    pub(crate) async fn with_numbers(&self, list: &RowList) -> Result<Table> {
        let numbers = self.numbers().await?;
        if matches!(self.level, Lineage::Groups(_) | Lineage::Figures)
            || numbers.is_all(self.count())
        {
            return self.at_positions(list).await;
        }
        let numbered = Numbered::new(numbers).await?;
        Ok(self.take(&list.joined(async |part| numbered.find(part).await).await?))
    }
}

/// A table's row numbers, ready to be searched.
struct Numbered {
    numbers: Rows,
    /// The numbers in order, each with its position, unless they are in order already.
    sorted: Option<Vec<Keyed>>,
}

impl Numbered {
    async fn new(numbers: Rows) -> Result<Numbered> {
        limits::allocation(numbers.count(), size_of::<Keyed>() as u64)?;
        let sorted = match numbers.iter().is_sorted() {
            true => None,
            false => Some(sorted_keys(numbers.iter(), &mut Pace::default()).await),
        };
        Ok(Numbered { numbers, sorted })
    }

    /// A number must be there, and a slice takes whichever of its rows are, in the table's order.
    async fn find(&self, part: Part) -> Result<Rows> {
        match part {
            Part::One(..0) => part.resolve(self.numbers.count()),
            Part::One(number) => {
                let rank = self.ranks(number as u64..number as u64 + 1).next();
                let (_, position) = rank
                    .map(|rank| self.ranked(rank))
                    .ok_or_else(|| error!(Index, "Row {number} is not among the rows shown."))?;
                Ok((position..position + 1).into())
            }
            Part::Slice(slice) => self.find_slice(slice).await,
        }
    }

    async fn find_slice(&self, slice: Slice) -> Result<Rows> {
        let last_rank = (self.numbers.count() as usize).checked_sub(1);
        let wanted = slice.resolve(last_rank.map_or(0, |last| self.ranked(last).0 + 1))?;
        if wanted.count() == 0 {
            return Ok(wanted);
        }
        let (first, last) = (wanted.get(0), wanted.get(wanted.count() - 1));
        let (step, mut found) = (slice.step.unwrap_or(1), Vec::new());
        let mut search = |ranks: Range<usize>| {
            for (number, position) in ranks.map(|rank| self.ranked(rank)) {
                if number.abs_diff(first).is_multiple_of(step.unsigned_abs()) {
                    found.push(position);
                }
            }
        };
        Pace::default().over(self.ranks(first.min(last)..first.max(last) + 1), &mut search).await;
        let found = Rows::from(found).forward().await;
        Ok(match found.count() {
            count @ 1.. if step < 0 => found.take(&Rows::stride(count - 1, -1, count)),
            _ => found,
        })
    }

    /// The number that has so many before it once they are in order, and its position.
    fn ranked(&self, rank: usize) -> (u64, u64) {
        match &self.sorted {
            Some(sorted) => (sorted[rank].key, sorted[rank].position.into()),
            None => (self.numbers.get(rank as u64), rank as u64),
        }
    }

    /// The ranks of the numbers within a range.
    fn ranks(&self, numbers: Range<u64>) -> Range<usize> {
        let count_below = |number: u64| match &self.sorted {
            Some(sorted) => sorted.partition_point(|entry| entry.key < number),
            None => self.numbers.position_of(number) as usize,
        };
        count_below(numbers.start)..count_below(numbers.end)
    }
}
