//! Figures over a column, in bounded memory.

mod commonest;
mod histogram;
mod moments;
mod numbers;
mod running;

use super::Table;
use crate::Result;
use crate::array::{DType, Dense, Label, Object, Values};
use crate::tree::{Array, Content, Form};
use commonest::{Counter, innermost};
pub use histogram::Histogram;
pub(super) use moments::Moments;
pub use moments::Summary;
use numbers::Numbers;
pub use running::lazy_figures;

/// Components of an unlabelled axis get figures of their own up to this length.
const COMPONENTS: u64 = 64;

/// Figures over all of a column's values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    pub summary: Summary,
    /// For each label or component of the last axis.
    pub labels: Vec<(Label, Summary)>,
    pub histogram: Option<Histogram>,
    /// The commonest values with their counts, and the number of different values.
    pub top: Option<(Vec<(Object, u64)>, u64)>,
    /// The same figures over the item counts of a ragged column's rows.
    pub sizes: Option<Box<Sizes>>,
    /// Figures over the lengths of text, in characters.
    pub(crate) lengths: Option<Box<Stats>>,
}

/// The item counts of a ragged column's rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sizes {
    pub stats: Stats,
    /// The rows without items.
    pub empty: u64,
    /// The items in all rows.
    pub total: u64,
}

impl Table {
    /// Figures over a column. NaN and nulls count as missing, and a sparse column's zeros as values.
    pub async fn stats(&self, column: &str) -> Result<Stats> {
        let _call = self.enter();
        let mut array = self.asked(column)?.forward_in_steps().await;
        let mut sizes = None;
        if let Content::Ragged(_) = array.form().content {
            let (of_sizes, longest) = size_stats(&array).await?;
            sizes = Some(Box::new(of_sizes));
            if array.groups().is_some() || array.has_long_rows(longest) {
                array = array.flatten().await?.1.forward_in_steps().await;
            }
        }
        Ok(Stats { sizes, ..figures(&array).await? })
    }
}

async fn figures(array: &Array) -> Result<Stats> {
    let leaf = std::iter::successors(Some(array.form().clone()), |form| form.items(0)).last();
    let mut tally = Tally::new(leaf.as_ref().unwrap_or(array.form()), array.len())?;
    let mut parts = array.parts();
    while let Some(part) = parts.next().await? {
        tally.add(innermost(part))?;
    }
    tally.finish(array).await
}

/// Also gives the size of the longest row.
async fn size_stats(ragged: &Array) -> Result<(Sizes, u64)> {
    let mut longest = 0;
    let sizes = ragged.sizes();
    let (mut tally, mut empty, mut total) = (Tally::new(sizes.form(), sizes.len())?, 0, 0);
    let mut parts = sizes.parts();
    while let Some(sizes) = parts.next_dense().await? {
        for (row, size) in sizes.to_i64s()?.into_iter().enumerate() {
            empty += u64::from(size == 0 && sizes.is_valid(row));
            total += size as u64;
            longest = longest.max(size as u64);
        }
        tally.add(sizes.into())?;
    }
    Ok((Sizes { stats: tally.finish(&sizes).await?, empty, total }, longest))
}

fn lengths_of(texts: &Dense) -> Result<Dense> {
    let all: Vec<&[u8]> = texts.strings().iter().flat_map(|all| all.iter()).collect();
    let lengths = deckle_kernels::text::count_characters(&all);
    Dense::from_numbers(&lengths).with_valid(texts.valid().map(<[u8]>::to_vec))
}

/// The running figures. Numeric categories are both numbers and counted.
struct Tally {
    labels: Vec<Label>,
    numbers: Option<Numbers>,
    lengths: Option<Numbers>,
    counter: Option<Counter>,
    /// The count of values and of missing ones, where they are not numbers.
    others: Summary,
}

impl Tally {
    fn new(form: &Form, rows: u64) -> Result<Tally> {
        let last = form.shape.len().saturating_sub(1);
        let labels = match form.labels(last) {
            _ if last == 0 => Vec::new(),
            Some(labels) => labels.as_slice().to_vec(),
            None if (2..=COMPONENTS).contains(&form.shape[last]) => {
                (0..form.shape[last] as i64).map(Label::Int).collect()
            }
            None => Vec::new(),
        };
        let dtype = form.dtype().filter(|dtype| dtype.is_real() || dtype.is_time());
        let is_counted = matches!(form.content, Content::Categorical(_))
            || form.dtype().is_some_and(DType::is_string);
        Ok(Tally {
            numbers: dtype.map(|dtype| Numbers::new(dtype, labels.len().max(1))).transpose()?,
            lengths: (form.content == Content::Dense(DType::Str))
                .then(|| Numbers::new(DType::Int64, 1))
                .transpose()?,
            labels,
            counter: is_counted.then(|| Counter::new(rows)),
            others: Summary::default(),
        })
    }

    fn add(&mut self, values: Values) -> Result<()> {
        if let Some(counter) = &mut self.counter {
            counter.add(&values)?;
        }
        if let (Some(lengths), Values::Dense(texts)) = (&mut self.lengths, &values) {
            lengths.add(&lengths_of(texts)?)?;
        }
        let count = values.shape().iter().map(|&len| len as u64).product::<u64>();
        let zeros = |valid: Option<&[u8]>| {
            valid.map_or(0, |valid| valid.iter().filter(|&&flag| flag == 0).count())
        };
        let missing = match (&mut self.numbers, values) {
            (Some(numbers), Values::Sparse(matrix)) => {
                return numbers.add_sparse(&matrix.canonical()?);
            }
            (Some(numbers), values) => return numbers.add(&values.into_dense()?),
            (None, Values::Dense(dense)) => zeros(dense.valid()),
            (None, Values::Record(record)) => zeros(record.valid()),
            (None, Values::Categorical(values)) => {
                values.positions().filter(Option::is_none).count()
            }
            (None, _) => 0,
        } as u64;
        self.others.count += count - missing;
        self.others.missing += missing;
        Ok(())
    }

    /// `array` holds the values that were added.
    async fn finish(self, array: &Array) -> Result<Stats> {
        let lengths = self.lengths.map(|lengths| {
            let (summary, histogram) = (lengths.overall(), lengths.histogram());
            Box::new(Stats { summary, histogram, ..Stats::default() })
        });
        let mut stats = Stats { summary: self.others, lengths, ..Stats::default() };
        if let Some(mut numbers) = self.numbers {
            numbers.add_zeros();
            stats.summary = numbers.overall();
            stats.labels = self.labels.into_iter().zip(numbers.by_label()).collect();
            stats.histogram = numbers.histogram();
            let counted = numbers.whole_values();
            stats.top = counted.map(|(values, counts)| commonest::of_counts(&values, &counts));
        }
        if let Some(counter) = self.counter {
            stats.top = counter.finish(array).await?;
        }
        Ok(stats)
    }
}
