//! The columns of a table without a convention, each in the plainest way that its format has.

use super::{LoneArray, Siblings};
use crate::array::Object;
use crate::format::{Format, Structure};
use crate::layout::changes::as_dataset;
use crate::layout::columns::{are_alike, are_whole, changed, described_like, holding, refilled};
use crate::layout::encoding::{COLUMN_ORDER, column_order, encode, is_column};
use crate::layout::labels;
use crate::layout::nodes::{readable, with_attribute};
use crate::layout::rewrite::Rewrite;
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::source::task::step;
use crate::table::{Column, Table};
use crate::tree::{Array, Content, Form, Node, Origin};
use crate::{Finding, Result};

pub async fn lone(
    own: &LoneArray,
    table: &Table,
    format: Format,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    // A record's field cannot be cut apart from its siblings.
    let path = &own.node.path;
    if *path != path.parent() && !step(|| own.root.get(&path.parent())).await?.is_group() {
        return Ok(None);
    }
    let node = match table.columns() {
        _ if own.is_records() => records(own, table, format, warnings).await?,
        [only] if only.name == super::LONE && are_whole(table) => {
            column(table, only, Some((&own.node, own.array.form())), format).await?
        }
        _ => None,
    };
    let Some(node) = node else { return Ok(None) };
    let mut rewrite = Rewrite::new(&own.root, &own.node);
    rewrite.replace(&own.node, node);
    rewrite.finish(warnings).await.map(Some)
}

/// Any columns as the records of a node, in its encoding.
async fn records(
    own: &LoneArray,
    table: &Table,
    format: Format,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let (node, stored) = (&own.node, own.array.form());
    // How a column was held says nothing of one of another type that has replaced it.
    let is_as_stored = |name: &str| match (table.find(name), stored.field_position(name)) {
        (Some(column), Some(at)) => {
            are_alike(column.array.form(), &stored.fields()[at].1.repeated(&[0]))
        }
        (column, _) => column.is_none(),
    };
    if node.is_group() {
        let still_stored = || {
            let mut children = readable(node, &mut Vec::new())?;
            children.retain(|child| is_as_stored(child.path.name()));
            Ok(children.into_iter().map(|child| (child.path.name().to_owned(), child)).collect())
        };
        let stored = node.replaced(Node::group(step(still_stored).await?));
        return encode(&table.records(), Some(&stored)).await.map(Some);
    }
    let holds_any =
        format.spec().abilities.structure == Structure::Records || node.origin == Origin::Masked;
    if holds_any || changed(table).next().is_none() {
        return Ok(Some(node.replaced(table.records())));
    }
    if let Origin::Sequence(container, each) = &node.origin
        && each.fields().is_some()
    {
        let others = changed(table).filter(|column| !is_as_stored(&column.name));
        let others =
            others.map(|own| (own.name.clone(), Origin::of_value(&own.array.form().inside(1))));
        if matches!(**each, Origin::Tuple(..)) {
            let added =
                changed(table).filter(|column| stored.field_position(&column.name).is_none());
            warnings.extend(added.map(|column| nameless(node, &column.name)));
        }
        let origin = Origin::Sequence(*container, each.with_fields(others.collect()).into());
        return Ok(Some(node.replaced(table.records()).with_origin(origin)));
    }
    let mut fields = Vec::new();
    for column in table.columns() {
        let values = table.chosen(column);
        let values = if column.is_changed() { as_dataset(&values).await? } else { Some(values) };
        let Some(values) = values else { return Ok(None) };
        fields.push((column.name.clone(), values));
    }
    Ok(Some(node.replaced(Array::record(table.count(), fields))))
}

fn nameless(tuple: &Node, column: &str) -> Finding {
    let message = "The items of a tuple have no names, so this is known by its position.";
    Finding::new("renamed", &tuple.path.join(column), message.to_owned())
}

/// The chosen rows of a column as a node. `stored` is the one that it had, with what that decodes to.
async fn column(
    table: &Table,
    column: &Column,
    stored: Option<(&Node, &Form)>,
    format: Format,
) -> Result<Option<Node>> {
    let (values, node) = (table.chosen(column), stored.map(|(node, _)| node));
    if let Some(stored) = node.filter(|_| !column.is_changed()) {
        let node = holding(stored, column);
        return Ok(Some(match stored.is_group() {
            true => encode(&values, Some(&node)).await?,
            false => node.replaced(node.array()?.take(&table.source_rows())),
        }));
    }
    let structure = format.spec().abilities.structure;
    let as_it_is = refilled(node, &values);
    if structure == Structure::Records
        || matches!(as_it_is.origin, Origin::Sequence(..) | Origin::Masked)
    {
        return Ok(Some(as_it_is));
    }
    let is_encoded = structure == Structure::Groups
        && (matches!(values.form().content, Content::Categorical(_))
            || step(|| Ok(node.is_some_and(is_column))).await?);
    if !is_encoded && let Some(plain) = as_dataset(&values).await? {
        return Ok(Some(refilled(node, &plain)));
    }
    if structure == Structure::Groups {
        let alike = stored.filter(|(_, old)| are_alike(old, values.form()));
        let model = alike
            .map_or_else(|| described_like(node, values.clone().into()), |(node, _)| node.clone());
        let encoded = encode(&values, Some(&model)).await?;
        return Ok(Some(labels::attributed(encoded, values.form())));
    }
    let each = Origin::of_value(&values.form().inside(1));
    let is_pickled =
        matches!(format, Format::Pickle | Format::Torch) && values.form().kind() != "sparse";
    Ok(is_pickled.then(|| as_it_is.with_origin(Origin::list(each))))
}

pub async fn siblings(
    own: &Siblings,
    table: &Table,
    format: Format,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    if !are_whole(table) {
        return Ok(None);
    }
    let mut rewrite = Rewrite::new(&own.root, &own.node);
    // Another split may happen to be as long, and is rightly kept whole.
    if !own.neighbours.is_empty() {
        rewrite.note_cut(&table.source_rows(), own.len, &[]);
    }
    let mut pace = Pace::default();
    for (name, stored, array) in &own.columns {
        pace.after(HEAVY_ITEM).await;
        let Some(kept) = table.find(name) else {
            rewrite.remove(stored);
            continue;
        };
        let Some(node) = column(table, kept, Some((stored, array.form())), format).await? else {
            return Ok(None);
        };
        rewrite.replace(stored, node);
    }
    let mut added = Vec::new();
    for new in changed(table).filter(|new| own.columns.iter().all(|(name, ..)| *name != new.name)) {
        let (name, node) = (own.stored_name(&new.name), column(table, new, None, format).await?);
        let Some(node) = node else { return Ok(None) };
        if !rewrite.put(None, &own.node, &name, node).await? {
            return Ok(None);
        }
        added.push(name);
    }
    if matches!(own.node.origin, Origin::Sequence(..)) {
        warnings.extend(added.iter().map(|name| nameless(&own.node, name)));
    }
    let order = step(|| Ok(column_order(&own.node))).await?;
    if !added.is_empty() && !order.is_empty() {
        let order = Object::List([order, added].concat().into_iter().map(Object::Text).collect());
        rewrite.reframe(with_attribute(&own.node, COLUMN_ORDER, Some(order)));
    }
    rewrite.finish(warnings).await.map(Some)
}

impl Siblings {
    /// A new column of a split is named as the others are: `weight_train` beside `x_train`.
    fn stored_name(&self, column: &str) -> String {
        let (Some(split), [(first, node, _), ..]) = (self.split, &self.columns[..]) else {
            return column.to_owned();
        };
        match node.path.name().starts_with(first) {
            true => format!("{column}_{split}"),
            false => format!("{split}_{column}"),
        }
    }
}
