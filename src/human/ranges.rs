//! Which instances each frame has.

use std::ops::Range;

use crate::array::{Dense, Offsets, Runs, Values};
use crate::{Result, limits};

/// A `[start, end)` of instances for each frame. Unlike pointers, they may leave gaps or overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameRanges(Vec<Range<u64>>);

impl FrameRanges {
    /// From an array of shape `[frames, 2]`.
    pub fn new(pairs: Values) -> Result<FrameRanges> {
        let shape = pairs.shape();
        ensure!(
            matches!(shape[..], [_, 2] | [0]),
            Argument,
            "The frame ranges must be a start and an end for each frame, not of shape {shape:?}."
        );
        let bounds = pairs.into_dense()?.to_u64s()?;
        let ranges: Vec<_> = bounds.as_chunks().0.iter().map(|&[start, end]| start..end).collect();
        if let Some(frame) = ranges.iter().position(|range| range.start > range.end) {
            let Range { start, end } = ranges[frame];
            bail!(Argument, "The range of frame {frame} falls from {start} to {end}.");
        }
        Ok(FrameRanges(ranges))
    }

    /// One instance in each frame.
    pub(crate) fn singles(frames: u64) -> Result<FrameRanges> {
        limits::allocation(frames, 16)?;
        Ok(FrameRanges((0..frames).map(|frame| frame..frame + 1).collect()))
    }

    /// Each frame's instances.
    pub fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    /// An int64 array of shape `[frames, 2]`.
    pub fn to_dense(&self) -> Result<Dense> {
        let bounds = self.0.iter().flat_map(|range| [range.start as i64, range.end as i64]);
        Dense::from_numbers(&bounds.collect::<Vec<_>>()).reshape(vec![self.0.len(), 2])
    }

    pub(crate) fn frames(&self) -> u64 {
        self.0.len() as u64
    }

    /// The sum of the ranges' lengths.
    pub(crate) fn instances(&self) -> u64 {
        self.0.iter().fold(0, |sum, range| sum.saturating_add(range.end - range.start))
    }

    /// The chosen frames' ranges, restarted at 0, and their instances, of which there are `count`.
    pub(crate) fn take(&self, frames: &Runs, count: u64) -> Result<(FrameRanges, Runs)> {
        limits::allocation(frames.count(), 16)?;
        let chosen = || frames.slices().flat_map(|run| &self.0[run]);
        let instances: Runs = chosen().cloned().collect();
        ensure!(
            instances.end() <= count,
            Corrupt,
            "The frame ranges overrun: they reach instance {}, but there are only {count}.",
            instances.end()
        );
        let offsets = Offsets::from_sizes(chosen().map(|range| range.end - range.start));
        let restarted = offsets.pointers().windows(2).map(|pair| pair[0]..pair[1]);
        Ok((FrameRanges(restarted.collect()), instances))
    }
}
