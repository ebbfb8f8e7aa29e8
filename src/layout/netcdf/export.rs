//! The whole file with its stored values, cut wherever a variable has the dimension of the rows or
//! of their samples.

use foldhash::{HashMap, HashSet};

use super::Netcdf;
use super::variables::{Variable, Variables};
use crate::array::{Rows, Runs};
use crate::layout::nodes::is_new;
use crate::layout::rewrite::{Rewrite, like};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::{Array, Node};
use crate::{Finding, Result};

pub async fn export(own: &Netcdf, table: &Table, warnings: &mut Vec<Finding>) -> Result<Node> {
    let (decoded, mut rewrite) = (own.decoded().await?, Rewrite::new(&own.root, &own.root));
    let is_whole = table.rows().is_all(own.group.len_of(&own.rows));
    let mut cuts = HashMap::from_iter([(own.rows.clone(), table.rows().clone())]);
    let mut indices = Vec::new();
    for samples in decoded.samples.iter().filter(|_| !is_whole) {
        let (offsets, places) = samples.offsets.take(&table.rows().runs());
        let places = Rows::from(places);
        let places =
            samples.order.as_ref().map_or_else(|| places.clone(), |order| order.take(&places));
        if samples.order.is_some() {
            let stored = step(|| own.root.get(&samples.divider)).await?;
            let owners = like(&stored.array()?, &offsets.owners().collect::<Vec<_>>())?;
            indices.push((stored, owners));
        }
        cuts.insert(samples.dimension.clone(), places);
    }
    // A dimension is also that of the groups within its own.
    let (mut groups, mut seen) = (vec![own.root.clone()], HashSet::default());
    while let Some(group) = groups.pop() {
        if !is_new(&group, &mut seen) || is_whole {
            continue;
        }
        let Variables { all, groups: inner, .. } = step(|| Variables::of(&group)).await?;
        groups.extend(inner);
        let is_turned =
            |one: &Variable| one.dimensions.iter().skip(1).any(|its| cuts.contains_key(its));
        let has_turned = all.iter().any(is_turned);
        for variable in
            all.iter().filter(|one| one.dimensions.iter().any(|its| cuts.contains_key(its)))
        {
            let cut =
                cut(variable, &cuts, &own.group).map_err(|error| error.at(&variable.node.path));
            let cut = cut?;
            let is_compared = has_turned && !cut.form().axes.is_empty();
            rewrite.set(&variable.node, if is_compared { as_whole(cut) } else { cut });
        }
    }
    indices.into_iter().for_each(|(stored, owners)| rewrite.set(&stored, owners));
    // Coordinates and counts stay, since the other variables depend on them.
    let is_divider =
        |variable: &Variable| decoded.samples.iter().any(|own| own.divider == variable.node.path);
    for variable in own.group.with_values().filter(|one| !one.is_coordinate() && !is_divider(one)) {
        if decoded.table.find(&variable.name).is_some() && table.find(&variable.name).is_none() {
            rewrite.remove(&variable.node);
        }
    }
    rewrite.finish(warnings).await
}

fn cut(variable: &Variable, cuts: &HashMap<String, Rows>, table: &Variables) -> Result<Array> {
    let mut array = variable.padded(table.len_of(&variable.dimensions[0]))?;
    for (axis, dimension) in variable.dimensions.iter().enumerate() {
        let Some(positions) = cuts.get(dimension) else { continue };
        let (end, len) = (positions.runs().end(), array.form().shape[axis]);
        ensure!(
            end <= len,
            Corrupt,
            "This has {len} positions on {dimension}, of which {end} are needed."
        );
        array = array.take_axis(axis, positions)?;
    }
    Ok(array)
}

/// The same values as an array of their own. A writer of named axes warns where some arrays are
/// selections on a dimension and others are not, and sees no selection on a later axis.
fn as_whole(cut: Array) -> Array {
    let source = cut.clone();
    Array::made_of(cut.form().clone(), &cut, 1, move |rows: &Runs| source.read(rows))
}
