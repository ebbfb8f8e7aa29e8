//! Splitting into training and validation rows, and sampling by label.

use std::ops::Range;

use serde::Deserialize;

use super::Table;
use super::codes::Codes;
use crate::array::{Keyed, Offsets, sort_keyed};
use crate::sample::{LabelSampler, Random};
use crate::slice::split_point;
use crate::source::pace::Pace;
use crate::{Result, limits};

/// How to split. With `validation` alone, this is Keras's rule.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct SplitOptions {
    /// The share of rows to validate on, 0.2 by default.
    pub validation: Option<f64>,
    /// The share of rows for a third part, which only [`Table::parts`] makes.
    pub(crate) test: Option<f64>,
    /// On by default when a seed is given.
    pub shuffle: Option<bool>,
    /// 0 by default.
    pub seed: Option<u64>,
    /// A column whose labels keep their shares on both sides.
    pub stratify: Option<String>,
    /// A column none of whose values is on both sides.
    pub groups: Option<String>,
}

/// How to draw an epoch.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SampleOptions {
    /// The rows in one draw, 2 by default.
    pub samples_per_label: Option<u64>,
    /// Whether a row may come back in a later draw. Off by default.
    pub with_replacement: Option<bool>,
    /// The number of rows to draw, in place of one epoch.
    pub(crate) size: Option<u64>,
    /// 0 by default.
    pub seed: Option<u64>,
}

impl Table {
    /// One epoch of draws by label. Rows without a label are left out.
    pub async fn sample_by_label(&self, column: &str, options: &SampleOptions) -> Result<Table> {
        let _call = self.enter();
        let Codes { of_row, labels, .. } = self.codes(column).await?;
        let (size, with_replacement) =
            (options.samples_per_label.unwrap_or(2), options.with_replacement.unwrap_or(false));
        let sampler = LabelSampler::from_codes(of_row, labels, size, with_replacement).await?;
        let (count, seed) = (options.size.unwrap_or(sampler.count()), options.seed.unwrap_or(0));
        let rows = sampler.into_sample(count, &mut Random::new(seed)).await?;
        Ok(self.take_listed(rows).await)
    }

    /// The training rows and the validation rows.
    pub async fn split(&self, options: &SplitOptions) -> Result<[Table; 2]> {
        let _call = self.enter();
        let len = self.count();
        let point = split_point(len, options.validation.unwrap_or(0.2))?;
        let shuffles = options.shuffle.unwrap_or(options.seed.is_some());
        let is_by_position = options.stratify.is_none() && options.groups.is_none();
        if is_by_position && !shuffles {
            return Ok([0..point, point..len].map(|side| self.take(&side.into())));
        }
        let mut order = match shuffles {
            true => self.shuffled_positions(options.seed.unwrap_or(0)).await?,
            false => self.positions().await?,
        };
        let validation = match is_by_position {
            true => order.split_off(point as usize),
            false => {
                let validates = self.validating(&order, len - point, options).await?;
                take_out(&mut order, &validates).await
            }
        };
        order.shrink_to_fit();
        Ok([self.take_listed(order).await, self.take_listed(validation).await])
    }

    /// Every position once, in the order that a seed gives in every release.
    pub(super) async fn shuffled_positions(&self, seed: u64) -> Result<Vec<u64>> {
        let mut order = self.positions().await?;
        Random::new(seed).shuffle_in_steps(&mut order, &mut Pace::default()).await;
        Ok(order)
    }

    async fn positions(&self) -> Result<Vec<u64>> {
        let mut order = Vec::with_capacity(limits::allocation(self.count(), 8)? / 8);
        let mut count = |rows: Range<usize>| order.extend(rows.map(|row| row as u64));
        Pace::default().over(0..self.count() as usize, &mut count).await;
        Ok(order)
    }

    /// Whether each of the rows in `order` validates, so that about `wanted` do.
    async fn validating(
        &self,
        order: &[u64],
        wanted: u64,
        options: &SplitOptions,
    ) -> Result<Vec<bool>> {
        let labels = match &options.stratify {
            Some(column) => self.codes(column).await?,
            None => Codes::uniform(self.count())?,
        };
        let sizes = Offsets::from_owners(&labels.of_row, labels.groups()).await;
        let sizes: Vec<u64> = sizes.sizes().collect();
        let quotas = apportion(&sizes, wanted).await;
        let Some(column) = &options.groups else {
            return Ok(by_rows(order, &labels.of_row, quotas).await);
        };
        by_groups(order, &labels.of_row, &sizes, &quotas, &self.codes(column).await?).await
    }
}

/// Shares `seats` out in proportion to `sizes`, giving what is left to the largest remainders.
async fn apportion(sizes: &[u64], seats: u64) -> Vec<u64> {
    let (total, pace) = (sizes.iter().sum::<u64>().max(1), &mut Pace::default());
    let mut quotas = Vec::with_capacity(sizes.len());
    let mut by_remainder = Vec::with_capacity(sizes.len());
    let mut divide = |labels: Range<usize>| {
        for label in labels {
            let share = sizes[label] * seats;
            quotas.push(share / total);
            by_remainder.push(Keyed { key: total - share % total, position: label as u32 });
        }
    };
    pace.over(0..sizes.len(), &mut divide).await;
    sort_keyed(&mut by_remainder, pace).await;
    let left = seats - quotas.iter().sum::<u64>();
    by_remainder[..left as usize].iter().for_each(|label| quotas[label.position as usize] += 1);
    quotas
}

/// The last rows of each label validate.
async fn by_rows(order: &[u64], labels: &[u32], mut quotas: Vec<u64>) -> Vec<bool> {
    let mut validates = vec![false; order.len()];
    let mut choose = |from_end: Range<usize>| {
        let piece = order.len() - from_end.end..order.len() - from_end.start;
        // In a loop of their own, these jumps about in memory do not wait for one another.
        let labels: Vec<u32> =
            order[piece.clone()].iter().map(|&row| labels[row as usize]).collect();
        for (validates, &label) in validates[piece].iter_mut().zip(&labels).rev() {
            let quota = &mut quotas[label as usize];
            *validates = *quota > 0;
            *quota = quota.saturating_sub(1);
        }
    };
    Pace::default().over(0..order.len(), &mut choose).await;
    validates
}

/// From the last group back, each validates if that brings the labels nearer to their quotas.
async fn by_groups(
    order: &[u64],
    labels: &[u32],
    sizes: &[u64],
    quotas: &[u64],
    groups: &Codes,
) -> Result<Vec<bool>> {
    let (count, pace) = (groups.groups(), &mut Pace::default());
    ensure!(count > 1, Argument, "All rows are in one group, so there is nothing to split.");
    let (offsets, members) = Offsets::group_in_steps(&groups.of_row, count).await;
    let mut wanted: Vec<f64> = quotas.iter().map(|&quota| quota as f64).collect();
    // Moves a group's rows, and tells how much the squared error grew. Rare labels weigh more.
    let mut shift = |group: usize, by: f64| -> f64 {
        let row = |&row: &u64| {
            let label = labels[row as usize] as usize;
            let before = wanted[label];
            wanted[label] -= by;
            (wanted[label].powi(2) - before.powi(2)) / sizes[label] as f64
        };
        members[offsets.span(group)].iter().map(row).sum()
    };

    let mut validates = vec![false; count];
    let (mut taken, mut least_bad) = (0, (f64::INFINITY, 0));
    for &row in order.iter().rev() {
        let group = groups.of_row[row as usize] as usize;
        // Each group's turn comes where its first row is, so that a shuffle favours no size.
        if members[offsets.span(group).start] != row {
            pace.after(1).await;
            continue;
        }
        let growth = shift(group, 1.0);
        if growth < 0.0 && taken + 1 < count {
            validates[group] = true;
            taken += 1;
        } else {
            shift(group, -1.0);
            least_bad = if growth < least_bad.0 { (growth, group) } else { least_bad };
        }
        pace.after(offsets.span(group).len()).await;
    }
    validates[least_bad.1] |= taken == 0;
    let of_row = |&row: &u64| validates[groups.of_row[row as usize] as usize];
    let mut in_order = Vec::with_capacity(order.len());
    pace.over(0..order.len(), &mut |piece| in_order.extend(order[piece].iter().map(of_row))).await;
    Ok(in_order)
}

/// Takes the rows that validate out of `order`. Both sides keep their order.
async fn take_out(order: &mut Vec<u64>, validates: &[bool]) -> Vec<u64> {
    let mut taken = Vec::with_capacity(validates.iter().filter(|&&flag| flag).count());
    let mut kept = 0;
    let mut divide = |piece: Range<usize>| {
        for at in piece {
            let row = order[at];
            if validates[at] {
                taken.push(row);
            } else {
                order[kept] = row;
                kept += 1;
            }
        }
    };
    Pace::default().over(0..validates.len(), &mut divide).await;
    order.truncate(kept);
    taken
}
