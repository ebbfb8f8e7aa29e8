//! Lazy ragged arrays: spans over an array of items.

use std::cell::OnceCell;
use std::rc::Rc;

use super::long_rows::AroundLongRows;
use super::weight::Weighed;
use super::{Array, Content, Form, Lazy};
use crate::array::{DType, Dense, Index, Offsets, Ragged, Rows, Runs, Values};
use crate::budget::{Cache, Share, Shelf};
use crate::source::task::{Stage, step};
use crate::{Result, limits};

/// Up to this many pointers are read and checked together, so that a fall anywhere is noticed.
const CHECKED_WHOLE: u64 = 1 << 16;
/// What reading a row's span holds: its pointers, its run, and their order.
const LOCATED_ROW_BYTES: u64 = 64;

/// Which items each row owns. Columns that share their spans have the same items in each row.
#[derive(Clone)]
pub struct Spans(Rc<Bounds>, Rc<Cache<Spanned>>);

/// The rows that were read last, with their sizes and their items.
type Spanned = (Runs, Offsets, Runs);

enum Bounds {
    Pointers(Array, OnceCell<Offsets>),
    /// A `[start, end)` pair for each row.
    Ranges(Array),
    Known(Offsets),
}

impl Spans {
    fn new(stored: Bounds) -> Spans {
        Spans(Rc::new(stored), Rc::new(Cache::new(Shelf::Rows)))
    }

    pub(crate) fn pointers(pointers: Array) -> Result<Spans> {
        let form = pointers.form();
        if !matches!(form.shape[..], [len] if len > 0)
            || !form.dtype().is_some_and(|dtype| dtype.is_real())
        {
            return Err(pointers
                .blame(error!(Corrupt, "Pointers must be one or more integers on one axis.")));
        }
        Ok(Spans::new(Bounds::Pointers(pointers, OnceCell::new())))
    }

    pub(crate) fn ranges(ranges: Array) -> Result<Spans> {
        if !matches!(ranges.form().shape[..], [_, 2]) {
            return Err(
                ranges.blame(error!(Corrupt, "Ranges must be a start and an end for each row."))
            );
        }
        Ok(Spans::new(Bounds::Ranges(ranges)))
    }

    pub(crate) fn known(offsets: Offsets) -> Spans {
        Spans::new(Bounds::Known(offsets))
    }

    /// The number of rows.
    pub(crate) fn len(&self) -> u64 {
        match &*self.0 {
            Bounds::Pointers(pointers, _) => pointers.len() - 1,
            Bounds::Ranges(ranges) => ranges.len(),
            Bounds::Known(offsets) => offsets.groups() as u64,
        }
    }

    pub(crate) fn is(&self, other: &Spans) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The sizes of some rows, in any order, and the items that they own.
    pub(crate) fn read(&self, rows: &Runs) -> Result<(Offsets, Runs)> {
        match self.1.get(0).filter(|last| last.0 == *rows) {
            Some(last) => Ok((last.1.clone(), last.2.clone())),
            None => self.read_stored(rows),
        }
    }

    /// The items that some rows own. The answer is kept for the `read` that follows a weighing.
    fn items(&self, rows: &Runs) -> Result<Runs> {
        let (offsets, items) = self.read(rows)?;
        let bytes = 8 * offsets.groups() + 2 * size_of_val(rows.ranges());
        self.1.insert(0, (rows.clone(), offsets, items.clone()), bytes);
        Ok(items)
    }

    fn read_stored(&self, rows: &Runs) -> Result<(Offsets, Runs)> {
        let (mut offsets, mut items) = (Offsets::default(), Runs::default());
        match &*self.0 {
            Bounds::Known(known) => return Ok(known.take(rows)),
            Bounds::Pointers(pointers, whole) if pointers.len() <= CHECKED_WHOLE => {
                if whole.get().is_none() {
                    let all = pointers.read_u64s(&(0..pointers.len()).into())?;
                    _ = whole.set(Offsets::new(all).map_err(|error| pointers.corrupt(error))?);
                }
                return Ok(whole.get().map(|whole| whole.take(rows)).unwrap_or_default());
            }
            Bounds::Pointers(pointers, _) => {
                let fences = rows.ranges().iter().map(|run| run.start..run.end + 1).collect();
                let mut rest = &pointers.read_u64s(&fences)?[..];
                for run in rows.ranges() {
                    let (own, after) = rest.split_at((run.end - run.start) as usize + 1);
                    rest = after;
                    Offsets::check_rising(own, run.start)
                        .map_err(|error| pointers.corrupt(error))?;
                    own.windows(2).for_each(|pair| offsets.push(pair[1] - pair[0]));
                    items.push(own[0]..own[own.len() - 1]);
                }
            }
            Bounds::Ranges(ranges) => {
                for (&[start, end], row) in
                    ranges.read_u64s(rows)?.as_chunks().0.iter().zip(rows.positions())
                {
                    if start > end {
                        return Err(ranges.blame(error!(
                            Corrupt,
                            "The range of row {row} falls from {start} to {end}."
                        )));
                    }
                    offsets.push(end - start);
                    items.push(start..end);
                }
            }
        }
        Ok((offsets, items))
    }

    /// As [`read`](Spans::read), for an item array that must hold what the rows own.
    pub(crate) fn read_within(&self, rows: &Runs, array: &Array) -> Result<(Offsets, Runs)> {
        let (offsets, items) = self.read(rows)?;
        check_within(&items, array)?;
        Ok((offsets, items))
    }
}

fn check_within(items: &Runs, array: &Array) -> Result<()> {
    let (end, len) = (items.end(), array.len());
    if end > len {
        return Err(array.blame(error!(
            Corrupt,
            "The pointers overrun: they reach item {end}, but there are only {len}."
        )));
    }
    Ok(())
}

/// Ragged rows as spans of items.
#[derive(Clone)]
pub struct Groups {
    pub spans: Spans,
    pub items: Array,
}

impl Lazy for Groups {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let (offsets, items) = self.spans.read_within(rows, &self.items)?;
        Ok(Ragged::new(offsets, self.items.read(&items)?)?.into())
    }

    fn row_bytes(&self) -> Option<u64> {
        Some(8 + self.items.row_bytes().saturating_mul(self.items.len()) / self.spans.len().max(1))
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        let items = self.spans.items(rows)?;
        check_within(&items, &self.items)?;
        Ok(self.items.weigh(&items, limit)?.saturating_add(8 * rows.count()))
    }

    fn page_bytes(&self) -> u64 {
        self.items.page_bytes()
    }

    fn is_scattered(&self) -> bool {
        self.items.is_scattered()
    }

    fn groups(&self) -> Option<Groups> {
        Some(self.clone())
    }
}

impl Array {
    /// Rows that each own a span of `items`.
    pub(crate) fn ragged(spans: &Spans, items: Array) -> Result<Array> {
        if items.form().shape.is_empty() {
            return Err(
                items.blame(error!(Corrupt, "A scalar cannot be the items of ragged rows."))
            );
        }
        let form = Form::new(vec![spans.len()], Content::Ragged(items.form().inside(1).into()));
        let stages = items.stages();
        Ok(Array::new(form, Groups { spans: spans.clone(), items }).with_stages(stages))
    }

    /// The spans and items under a ragged array, before any selection of its rows.
    pub(crate) fn groups(&self) -> Option<Groups> {
        let Groups { spans, items } = self.lazy.groups()?;
        let items = items.with_stages(self.stages());
        Some(match &self.form().content {
            Content::Ragged(item) if item.has_meaning() || items.form().has_meaning() => {
                Groups { spans, items: items.with_meanings_of(item) }
            }
            _ => Groups { spans, items },
        })
    }

    /// The item count of each row of a ragged array, as int64. Missing rows stay missing.
    pub(crate) fn sizes(&self) -> Array {
        let form = Form::dense(DType::Int64, vec![self.len()]);
        if let Some(sizes) = self.lazy.sizes() {
            return self.through(form, sizes);
        }
        let counts = |offsets: &Offsets| {
            Dense::from_numbers(&offsets.sizes().map(|size| size as i64).collect::<Vec<_>>())
        };
        match self.groups() {
            Some(groups) => {
                let read = move |rows: &Runs| {
                    Ok(counts(&groups.spans.read_within(rows, &groups.items)?.0).into())
                };
                self.through(form, Rc::new(read))
            }
            None => self.map(form, move |values| match values {
                Values::Ragged(rows) => {
                    Ok(counts(rows.offsets()).with_valid(rows.valid().map(<[u8]>::to_vec))?.into())
                }
                Values::Sparse(matrix) => Ok(counts(matrix.offsets()).into()),
                other => {
                    bail!(Argument, "Only ragged rows have sizes, and these are {}.", other.kind())
                }
            }),
        }
    }

    /// Applies an index within each row of a ragged array, reading no other items if it can.
    pub(super) fn select_within(&self, index: &Index) -> Array {
        let (index, form) = (index.clone(), self.form().clone());
        let Some(Groups { spans, items }) = self.groups() else {
            return self.map(form, move |values| match values {
                Values::Ragged(ragged) => Ok(ragged.take_within(&index)?.into()),
                other => Ok(other),
            });
        };
        let within = items.clone();
        let locate = move |rows: &Runs| {
            let (offsets, owned) = spans.read_within(rows, &within)?;
            offsets.take_within(&owned, &index)
        };
        let weigh = {
            let (locate, items) = (locate.clone(), items.clone());
            move |rows: &Runs, limit| {
                Ok(items.weigh(&locate(rows)?.1, limit)?.saturating_add(8 * rows.count()))
            }
        };
        let read = move |rows: &Runs| {
            let (offsets, chosen) = locate(rows)?;
            Ok(Ragged::new(offsets, items.read(&chosen)?)?.into())
        };
        self.through(form, Rc::new(Weighed::new(read, weigh)))
    }

    /// Where the items of a ragged array's rows are: their offsets, and their places under
    /// [`groups`](Array::groups) if it has any.
    pub(crate) async fn locate_items(&self) -> Result<(Offsets, Option<Rows>)> {
        limits::allocation(self.len(), 8)?;
        let (mut offsets, mut items) = (Offsets::default(), Runs::default());
        let Some(groups) = self.groups() else {
            let mut parts = self.sizes().parts();
            while let Some(sizes) = parts.next_dense().await? {
                sizes.to_i64s()?.into_iter().for_each(|size| offsets.push(size as u64));
            }
            return Ok((offsets, None));
        };
        let (stage, len) = (Stage::begin(), self.len());
        // Pointers that jump about are each a read of their own, or cost a pass for each part.
        let bytes =
            if self.rows.is_forward() { Share::Block.bytes() } else { Share::Output.bytes() };
        let count = (bytes / LOCATED_ROW_BYTES).max(1);
        for start in (0..len).step_by(count as usize) {
            stage.report(start, len);
            let rows = self.rows.runs_at(&(start..len.min(start + count)).into());
            let (sizes, owned) = step(|| groups.spans.read_within(&rows, &groups.items)).await?;
            offsets.append(&sizes);
            owned.ranges().iter().for_each(|run| items.push(run.clone()));
        }
        Ok((offsets, Some(items.into())))
    }

    /// The items of a ragged array's rows, end to end, and the offsets that divide them.
    pub(crate) async fn flatten(&self) -> Result<(Offsets, Array)> {
        let (offsets, places) = self.locate_items().await?;
        let items = self.items_at(&offsets, places.as_ref())?;
        Ok((offsets, items))
    }

    /// The items that [`locate_items`](Array::locate_items) found.
    pub(crate) fn items_at(&self, offsets: &Offsets, places: Option<&Rows>) -> Result<Array> {
        let Some(form) = self.form().items(offsets.items()) else {
            bail!(Argument, "Only ragged rows have items, and these are {}.", self.form().kind());
        };
        if let (Some(groups), Some(places)) = (self.groups(), places) {
            if places.runs().end() > groups.items.len() {
                return Err(groups
                    .items
                    .blame(error!(Corrupt, "The pointers overrun these items.")));
            }
            return Ok(groups.items.take(places));
        }
        let item_bytes = form.least_row_bytes();
        let items = ThroughRows { rows: self.clone(), offsets: offsets.clone(), item_bytes };
        let items = match self.len() > 0 && self.is_divisible(0) {
            true => Array::new(form, AroundLongRows(items)),
            false => Array::new(form, items),
        };
        Ok(items.with_stages(self.stages()))
    }
}

/// Items that have no address of their own, and are read by reading the rows that own them.
pub(super) struct ThroughRows {
    pub rows: Array,
    pub offsets: Offsets,
    item_bytes: u64,
}

impl ThroughRows {
    /// The rows that own some items, each once.
    fn owners(&self, items: &Runs) -> Runs {
        let (mut owners, mut end) = (Runs::default(), 0);
        for run in items.ranges() {
            let first = (self.offsets.owner(run.start) as u64).max(end);
            end = self.offsets.owner(run.end - 1) as u64 + 1;
            owners.push(first..end);
        }
        owners
    }
}

impl Lazy for ThroughRows {
    fn read(&self, items: &Runs) -> Result<Values> {
        let owners = self.owners(items);
        let (_, owned) = self.offsets.take(&owners);
        let (mut places, mut owned_runs, mut before) = (Runs::default(), owned.ranges(), 0);
        for run in items.ranges() {
            while owned_runs[0].end < run.end {
                before += owned_runs[0].end - owned_runs[0].start;
                owned_runs = &owned_runs[1..];
            }
            let start = before + run.start - owned_runs[0].start;
            places.push(start..start + (run.end - run.start));
        }
        match self.rows.read(&owners)? {
            Values::Ragged(ragged) if ragged.offsets().items() == owned.count() => {
                ragged.into_items().take(&places)
            }
            _ => bail!(Corrupt, "The rows changed while they were being read."),
        }
    }

    fn is_uneven(&self) -> bool {
        true
    }

    /// The first row has to be read for any of its items, so fewer would not make it smaller.
    fn weigh(&self, items: &Runs, limit: u64) -> Result<u64> {
        let owners = Rows::from(self.owners(items));
        let others = self.rows.weigh(&owners.runs_at(&(1..owners.count()).into()), limit)?;
        Ok(others.max(items.count().saturating_mul(self.item_bytes)))
    }

    fn is_scattered(&self) -> bool {
        self.rows.is_scattered()
    }
}
