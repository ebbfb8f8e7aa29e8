//! Sampling by label, as in sentence-transformers' `SentenceLabelDataset`.

mod random;

pub use random::Random;

use crate::Result;
use crate::array::{Dictionary, Offsets, Values};

/// Draws rows so that several of one label come out together, as a triplet loss needs.
///
/// ```
/// use deckle::array::Dense;
/// use deckle::sample::{LabelSampler, Random};
///
/// let labels = Dense::from_text(&["a", "b", "a", "c", "b"]).into();
/// let sampler = LabelSampler::new(&labels, 2, false)?;
/// assert_eq!(sampler.order(), [0, 2, 1, 4]); // "c" has too few rows
/// assert_eq!(sampler.epoch(&mut Random::new(7)).len(), 4);
/// # Ok::<(), deckle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LabelSampler {
    labels: Offsets,
    order: Vec<u64>,
    samples_per_label: usize,
    with_replacement: bool,
}

impl LabelSampler {
    /// From one number or text for each row. Rows whose label is missing are left out.
    pub fn new(labels: &Values, samples_per_label: u64, with_replacement: bool) -> Result<Self> {
        let codes = Dictionary::default().encode(labels)?;
        ensure!(
            codes.len() == labels.rows() && !labels.shape().is_empty(),
            Argument,
            "Each row needs one label, but the labels have the shape {:?}.",
            labels.shape()
        );
        LabelSampler::from_codes(&codes, samples_per_label, with_replacement)
    }

    /// From a [`Dictionary`]'s codes, which number labels by first appearance. -1 is left out.
    pub(crate) fn from_codes(
        codes: &[i32],
        samples_per_label: u64,
        with_replacement: bool,
    ) -> Result<Self> {
        ensure!(samples_per_label > 0, Argument, "The samples per label must be at least 1.");
        let samples_per_label = usize::try_from(samples_per_label).unwrap_or(usize::MAX);
        // Group 0 collects the rows without a label.
        let groups: Vec<u32> = codes.iter().map(|&code| (code + 1) as u32).collect();
        let count = groups.iter().max().map_or(0, |&last| last as usize + 1);
        let (all, rows) = Offsets::group(&groups, count);

        let (mut labels, mut order) = (Offsets::default(), Vec::new());
        for span in all.spans().skip(1).filter(|span| span.len() >= samples_per_label) {
            labels.push(span.len() as u64);
            order.extend_from_slice(&rows[span]);
        }
        Ok(LabelSampler { labels, order, samples_per_label, with_replacement })
    }

    /// From what [`order`](LabelSampler::order) and [`borders`](LabelSampler::borders) gave.
    pub(crate) fn from_parts(
        labels: Offsets,
        order: Vec<u64>,
        samples_per_label: u64,
        with_replacement: bool,
    ) -> Result<Self> {
        ensure!(
            labels.items() == order.len() as u64
                && labels.sizes().all(|size| size >= samples_per_label),
            Argument,
            "The sampler's order and borders do not fit each other."
        );
        Ok(LabelSampler {
            labels,
            order,
            ..Self::from_codes(&[], samples_per_label, with_replacement)?
        })
    }

    /// The rows of the labels that have enough of them, label by label.
    pub fn order(&self) -> &[u64] {
        &self.order
    }

    /// Where each label ends in [`order`](LabelSampler::order).
    pub fn borders(&self) -> &[u64] {
        &self.labels.pointers()[1..]
    }

    /// The number of rows in every epoch.
    pub fn count(&self) -> u64 {
        let whole_draws = |rows: u64| rows - rows % self.samples_per_label as u64;
        match self.with_replacement {
            true => whole_draws(self.labels.items()),
            false => self.labels.sizes().map(whole_draws).sum(),
        }
    }

    /// The rows of one epoch: rounds that visit the labels in random order and draw from each.
    pub fn epoch(&self, random: &mut Random) -> Vec<u64> {
        let (size, count) = (self.samples_per_label, self.count() as usize);
        let mut rows = self.order.clone();
        let mut pools: Vec<_> = self.labels.spans().collect();
        let mut epoch = Vec::with_capacity(count);
        while epoch.len() < count {
            random.shuffle(&mut pools);
            for pool in pools.iter_mut().take((count - epoch.len()) / size) {
                random.draw(&mut rows[pool.clone()], size);
                epoch.extend_from_slice(&rows[pool.start..][..size]);
                if !self.with_replacement {
                    pool.start += size;
                }
            }
            // Dropping spent labels keeps the time linear when one label outlasts the rest.
            pools.retain(|pool| pool.len() >= size);
        }
        epoch
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
