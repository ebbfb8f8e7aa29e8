//! That pointers divide their attributes, and that edges stay within their graphs.

use super::{EDGES, Graphs, NODE_COUNT, is_ragged};
use crate::array::Values;
use crate::layout::checks::{self, Offenders};
use crate::{Finding, Result};

pub async fn check(graphs: &Graphs, findings: &mut Vec<Finding>) -> Result<()> {
    let mut are_sound = true;
    for attribute in &graphs.attributes.all {
        if let Some(pointers) = attribute.pointers.as_ref().filter(|_| !attribute.is_listed) {
            let items = std::slice::from_ref(&attribute.items);
            are_sound &= checks::pointers(&pointers.array()?, items, findings).await?;
        }
    }
    let table = graphs.columns().await?;
    let Some(edges) = table.find(EDGES).filter(|edges| are_sound && is_ragged(&edges.array)) else {
        return Ok(());
    };
    let nodes = table.array(if table.find(NODE_COUNT).is_some() { NODE_COUNT } else { "size" })?;
    let nodes = nodes.load_dense().await?.to_f64s()?;
    let (mut parts, mut strays, mut row) = (edges.array.parts(), Offenders::default(), 0);
    while let Some(Values::Ragged(part)) = parts.next().await? {
        let offsets = part.offsets().clone();
        let pairs = part.into_items().into_dense()?;
        let (width, ends) = (pairs.width(), pairs.to_f64s()?);
        for own in offsets.spans() {
            let is_stray = |&end: &f64| end < 0.0 || end >= nodes[row];
            if ends[own.start * width..own.end * width].iter().any(is_stray) {
                strays.add(row as u64);
            }
            row += 1;
        }
    }
    let path = graphs.data.path.join(EDGES);
    strays.report("index-range", &path, "An edge names a node that its graph lacks", findings);
    Ok(())
}
