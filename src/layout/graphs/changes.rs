//! Attributes that a table has changed or added, with their pointers.

use super::Graphs;
use super::attributes::{Attribute, GLOBAL, is_by_columns, transposed};
use crate::Result;
use crate::array::{DType, Dense, Offsets};
use crate::layout::changes::Change;
use crate::layout::columns::{are_alike, refilled};
use crate::layout::rewrite::{Rewrite, pointers_like};
use crate::source::task::step;
use crate::table::{Column, Table};
use crate::tree::{Array, Node, Origin};

/// Tells whether the graphs have a place for the column. `stored` is the attribute that it replaces.
pub async fn put(
    graphs: &Graphs,
    table: &Table,
    column: &Column,
    stored: Option<&Attribute>,
    rewrite: &mut Rewrite,
) -> Result<bool> {
    let (rows, key) =
        (table.chosen(column), stored.map_or(&*column.name, |own| own.node.path.name()));
    let one_each = Offsets::from_sizes((0..rows.len()).map(|_| 1));
    let list = stored.filter(|own| own.is_listed && are_alike(own.items.form(), rows.form()));
    let is_numbers = |change: &Change| change.values.form().dtype().is_some_and(DType::is_real);
    let change =
        if list.is_some() { None } else { Change::of(table, column).await?.filter(is_numbers) };
    let (node, offsets) = match change {
        Some(Change { values, offsets, .. }) => {
            let is_turned = is_by_columns(key) && values.form().shape.len() == 2;
            let values = if is_turned { turned(&values).await? } else { values };
            let tensor = stored.filter(|own| !own.is_listed).map(|own| &own.node);
            (refilled(tensor, &values), offsets.unwrap_or(one_each))
        }
        // A lone graph has its values themselves, and no lists of them.
        None if !graphs.slices.is_group() => return Ok(false),
        None => {
            let each = Origin::of_value(&rows.form().inside(1));
            let anew = || Node::from(rows.clone()).with_origin(Origin::list(each));
            (list.map_or_else(anew, |own| own.node.replaced(rows.clone())), one_each)
        }
    };
    let global = step(|| graphs.data.find(GLOBAL)).await?;
    let group = global.as_ref().unwrap_or(&graphs.data);
    let is_put = rewrite.put(stored.map(|own| &own.node), group, key, node).await?;
    if !is_put || !graphs.slices.is_group() {
        return Ok(is_put);
    }
    let old = stored.and_then(|own| own.pointers.as_ref());
    let pointers = match old {
        Some(old) => old.replaced(pointers_like(old, &offsets)?),
        None => Dense::from_numbers(offsets.pointers()).cast(DType::Int64)?.into(),
    };
    rewrite.put(old, &graphs.slices, key, pointers).await
}

/// `[edges, 2]` as `[2, edges]`.
async fn turned(items: &Array) -> Result<Array> {
    Ok(transposed(items.load().await?.into()))
}
