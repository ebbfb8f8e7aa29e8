//! The whole file with its stored values, cut wherever a variable has the dimension of the rows or
//! of their samples.

use foldhash::{HashMap, HashSet};

use super::Netcdf;
use super::encode::{self, Naming};
use super::samples::Samples;
use super::variables::{Variable, Variables};
use crate::array::{Rows, Runs};
use crate::layout::columns::changed;
use crate::layout::nodes::is_new;
use crate::layout::rewrite::{Rewrite, like};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::{Array, Node};
use crate::{Finding, Result};

pub async fn export(
    own: &Netcdf,
    table: &Table,
    naming: Naming,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let (decoded, mut rewrite) = (own.decoded().await?, Rewrite::new(&own.root, &own.root));
    let (rows, has_changes) = (table.source_rows(), changed(table).next().is_some());
    // The samples of a changed column come instance by instance, so the others have to as well.
    let has_new_samples = changed(table).any(|column| column.array.form().kind() == "ragged");
    let is_whole = rows.is_all(own.group.len_of(&own.rows)) && !has_new_samples;
    let mut cuts = HashMap::from_iter([(own.rows.clone(), rows.clone())]);
    let mut indices = Vec::new();
    for samples in decoded.samples.iter().filter(|_| !is_whole) {
        let (offsets, places) = samples.offsets.take(&rows.runs());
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
            let is_compared = (has_turned || has_changes) && !cut.form().axes.is_empty();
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
    for column in changed(table) {
        let stored = own.group.with_values().find(|one| one.name == column.name);
        let is_column =
            |one: &Variable| !is_divider(one) && decoded.table.find(&one.name).is_some();
        let placed = placed(own, &table.chosen(column), &rows, stored).await?;
        let Some((values, dimensions)) = placed.filter(|_| stored.is_none_or(is_column)) else {
            return Ok(None);
        };
        let Some(node) =
            encode::variable(&as_whole(values), &dimensions, stored, naming, warnings).await?
        else {
            return Ok(None);
        };
        if !rewrite.put(stored.map(|one| &one.node), &own.node, &column.name, node).await? {
            return Ok(None);
        }
    }
    rewrite.finish(warnings).await.map(Some)
}

/// A changed column's rows or samples, with a dimension for each axis, if the file has such.
async fn placed(
    own: &Netcdf,
    column: &Array,
    rows: &Rows,
    stored: Option<&Variable>,
) -> Result<Option<(Array, Vec<String>)>> {
    let (mut values, mut dimensions) = (column.clone(), vec![own.rows.clone()]);
    if column.form().kind() == "ragged" {
        let (offsets, items) = column.flatten().await?;
        let fitting = own
            .decoded()
            .await?
            .samples
            .iter()
            .filter(|one| one.offsets.take(&rows.runs()).0 == offsets);
        let is_other =
            |one: &&Samples| stored.is_some_and(|old| old.dimensions[0] != one.dimension);
        let Some(samples) = fitting.min_by_key(is_other) else { return Ok(None) };
        (values, dimensions) = (items, vec![samples.dimension.clone()]);
    }
    let form = values.form();
    for (axis, &len) in form.shape.iter().enumerate().skip(1) {
        let named = form.axes.get(axis).and_then(|own| own.name.as_deref());
        let named = named.and_then(|name| own.group.dimension_named(name));
        let dimension = named.or_else(|| stored?.dimensions.get(axis).cloned());
        let Some(dimension) =
            dimension.filter(|one| own.group.len_of(one) == len && *one != own.rows)
        else {
            return Ok(None);
        };
        dimensions.push(dimension);
    }
    Ok(Some((values, dimensions)))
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
