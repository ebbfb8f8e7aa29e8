//! CF's ragged arrays, in which each instance, such as a station, has its own number of samples.

use super::decode::decoded;
use super::variables::{Variable, Variables};
use crate::array::{Offsets, Rows};
use crate::layout::checks::{LENGTH, Offenders};
use crate::tree::{Array, Path, Spans};
use crate::{Finding, Result, limits};

/// On the counts of a contiguous array: the dimension of the samples.
const SAMPLES: &str = "sample_dimension";
/// On the index of an indexed array: the dimension of the instances.
const INSTANCES: &str = "instance_dimension";

/// The dimension of the instances, if a group has ragged arrays. Where there are two levels, such
/// as profiles at stations, it is the inner one.
pub fn instances(group: &Variables) -> Option<String> {
    let counted = marked(group, SAMPLES).next().map(|(counts, _)| counts.dimensions[0].clone());
    counted.or_else(|| marked(group, INSTANCES).next().map(|(_, instances)| instances))
}

/// The variables of one axis whose attribute names another dimension, each with that.
fn marked<'a>(group: &'a Variables, mark: &'a str) -> impl Iterator<Item = (&'a Variable, String)> {
    group.with_values().filter_map(move |variable| {
        let named = group.dimension_named(variable.text(mark)?)?;
        matches!(&variable.dimensions[..], [own] if *own != named).then_some((variable, named))
    })
}

/// Which positions on one dimension each instance has.
pub struct Samples {
    pub dimension: String,
    /// The variable of counts, or the index.
    pub divider: Path,
    pub offsets: Offsets,
    spans: Spans,
    /// In an indexed array, the positions of each instance in turn.
    pub order: Option<Rows>,
    pub findings: Vec<Finding>,
}

impl Samples {
    pub async fn all(group: &Variables, instances: &str) -> Result<Vec<Samples>> {
        let mut all = Vec::new();
        for (counts, dimension) in marked(group, SAMPLES) {
            if counts.dimensions[0] == instances {
                all.push(Samples::counted(counts, dimension, group).await?);
            }
        }
        for (index, _) in marked(group, INSTANCES).filter(|(_, named)| named == instances) {
            all.push(Samples::indexed(index, group.len_of(instances), group).await?);
        }
        Ok(all)
    }

    fn new(dimension: String, divider: &Variable, offsets: Offsets) -> Samples {
        let (divider, spans) = (divider.node.path.clone(), Spans::known(offsets.clone()));
        Samples { dimension, divider, offsets, spans, order: None, findings: Vec::new() }
    }

    async fn counted(counts: &Variable, dimension: String, group: &Variables) -> Result<Samples> {
        let (sizes, len) = (numbers(counts, group).await?, group.len_of(&dimension));
        let is_count = |size: f64| size.is_nan() || size.fract() == 0.0 && size >= 0.0;
        // A missing count is an instance that has no samples yet.
        let total: f64 = sizes.iter().filter(|size| !size.is_nan()).sum();
        if !sizes.iter().all(|&size| is_count(size)) || total > limits::ROWS as f64 {
            return Err(error!(Corrupt, "These are no counts of samples.").at(&counts.node.path));
        }
        let offsets = Offsets::from_sizes(sizes.iter().map(|&size| size as u64));
        let mut samples = Samples::new(dimension, counts, offsets);
        if total > len as f64 {
            let message = format!("The counts add up to {total}, but there are {len} samples.");
            samples.findings.push(Finding::new(LENGTH, &counts.node.path, message));
        }
        Ok(samples)
    }

    async fn indexed(index: &Variable, count: u64, group: &Variables) -> Result<Samples> {
        limits::allocation(count, 16)?;
        // Samples without an instance make one more group, which is no row.
        let (mut owners, mut strays) = (Vec::new(), Offenders::default());
        for (position, owner) in (0..).zip(numbers(index, group).await?) {
            let is_instance = (0.0..count as f64).contains(&owner) && owner.fract() == 0.0;
            owners.push(if is_instance { owner as u32 } else { count as u32 });
            if !is_instance && !owner.is_nan() {
                strays.add(position);
            }
        }
        let (offsets, order) = Offsets::group_in_steps(&owners, count as usize + 1).await;
        let offsets = Offsets::from_sizes(offsets.sizes().take(count as usize));
        let mut samples = Samples::new(index.dimensions[0].clone(), index, offsets);
        let fault = format!("An index is out of range for {count} instances");
        strays.report("index-range", &index.node.path, &fault, &mut samples.findings);
        Ok(Samples { order: Some(order.into()), ..samples })
    }

    /// Whether a variable only says which row each sample is in.
    pub fn is_index(&self, variable: &Variable) -> bool {
        self.order.is_some() && variable.node.path == self.divider
    }

    pub fn divide(&self, samples: Array) -> Result<Array> {
        let ordered =
            self.order.as_ref().map_or_else(|| samples.clone(), |order| samples.take(order));
        Array::ragged(&self.spans, ordered)
    }
}

/// Missing ones are NaN.
async fn numbers(variable: &Variable, group: &Variables) -> Result<Vec<f64>> {
    let array = decoded(variable, group)?;
    array.load_dense().await?.to_f64s().map_err(|error| array.corrupt(error))
}
