//! That an episode's arrays agree on its steps, and that robomimic's counts and lists are true.

use foldhash::HashSet;

use super::{Episodes, STEPS, TOTAL};
use crate::layout::checks::{LENGTH, Offenders};
use crate::layout::encoding::array_attribute;
use crate::source::task::step;
use crate::tree::{Array, Content};
use crate::{Finding, Result};

pub async fn check(episodes: &Episodes, findings: &mut Vec<Finding>) -> Result<()> {
    let table = &episodes.gathered().await?.table;
    let Some(main) = table.main_column() else { return Ok(()) };
    let steps = numbers(&table.sizes(None)?).await?;
    for column in table.columns() {
        let (form, is_stated) = (column.array.form(), column.name == STEPS);
        let own = match form.content {
            Content::Ragged(_) => numbers(&column.array.sizes()).await?,
            Content::Dense(dtype) if is_stated && dtype.is_integer() && form.width() == 1 => {
                numbers(&column.array).await?
            }
            _ => continue,
        };
        if is_stated || follows(&own, &steps) {
            let mut odd = Offenders::default();
            let differences = (0..).zip(own.iter().zip(&steps));
            differences
                .filter(|(_, (own, steps))| (*own - *steps).abs() > 0.0)
                .for_each(|(row, _)| odd.add(row));
            let fault = format!("\"{}\" does not agree with the length of \"{main}\"", column.name);
            odd.report(LENGTH, &column.array.path(), &fault, findings);
        }
    }
    let all: f64 = steps.iter().filter(|steps| !steps.is_nan()).sum();
    if let Some(stated) = stated_total(episodes).await?.filter(|&stated| stated != all) {
        let message = format!("The attribute \"{TOTAL}\" is {stated}, but there are {all} steps.");
        findings.push(Finding::new(LENGTH, &episodes.node.path, message));
    }
    filter_keys(episodes, findings).await
}

/// Missing ones are NaN.
pub async fn numbers(array: &Array) -> Result<Vec<f64>> {
    array.load_dense().await?.to_f64s()
}

/// Whether an array has an item for each step in most episodes, rather than a length of its own.
fn follows(sizes: &[f64], steps: &[f64]) -> bool {
    let equal = sizes.iter().zip(steps).filter(|(size, steps)| size == steps).count();
    let is_constant = sizes.iter().all(|&size| size == sizes[0]);
    2 * equal > steps.len() && !is_constant
}

/// robomimic's count of all steps.
pub async fn stated_total(episodes: &Episodes) -> Result<Option<f64>> {
    let is_own = || super::series::is_robomimic(&episodes.node);
    let total = step(|| Ok(array_attribute(&episodes.node, TOTAL).filter(|_| is_own()))).await?;
    Ok(total.and_then(|total| total.to_f64s().ok()?.first().copied()))
}

async fn filter_keys(episodes: &Episodes, findings: &mut Vec<Finding>) -> Result<()> {
    let known: HashSet<&str> = episodes.series.names.iter().map(String::as_str).collect();
    for key in step(|| episodes.filter_keys()).await? {
        let (names, mut unknown) =
            (key.array()?.load_dense().await?.to_text()?, Offenders::default());
        let rows = (0..).zip(&names).filter(|(_, name)| !known.contains(name.as_str()));
        rows.for_each(|(row, _)| unknown.add(row));
        unknown.report("unknown-id", &key.path, "No episode has the name", findings);
    }
    Ok(())
}
