//! The array that holds one changed column of a frame in the fixed format.

use super::objects::{objects_of, pickled};
use super::{holds_objects, is_placeholder};
use crate::Result;
use crate::array::{DType, Dense, Object, Rows};
use crate::format::python::pandas::Series;
use crate::layout::frame::choice::objects;
use crate::layout::frame::stored_values::{StoredValues, as_block};
use crate::layout::nodes::with_attribute;
use crate::source::task::step;
use crate::tree::{Array, Attributes, LogicalType, Node};

/// `model` is the array that held the column, if that had the same type.
pub async fn values(column: &Array, model: Option<&Node>, is_series: bool) -> Result<Node> {
    let look = || {
        model.map_or(Ok((true, false)), |node| Ok((is_placeholder(node)?, holds_objects(node)?)))
    };
    let (is_unfit, had_objects) = step(look).await?;
    let model = model.filter(|_| !is_unfit);
    if let Some((model, old)) =
        model.filter(|_| !had_objects).and_then(|node| Some((node, node.as_array()?.form())))
        && let Some(StoredValues { array, .. }) = StoredValues::in_place(column).await?
    {
        return Ok(model.replaced(if old.shape.len() > 1 { as_block(&array) } else { array }));
    }
    let stored = StoredValues::new(column).await?.filter(|own| own.dtype != DType::Str);
    let Some(stored) = stored.filter(|own| !had_objects || own.dtype.is_time()) else {
        let series = Series { array: column.clone(), holder: objects(column) };
        let plain = || {
            new_node(
                Dense::from_numbers(&[0u8]).into(),
                &[("CLASS", "VLARRAY"), ("PSEUDOATOM", "object")],
            )
        };
        let node = model.filter(|_| had_objects).cloned().unwrap_or_else(plain);
        return pickled(&node, &objects_of(&series, &Rows::all(column.len()))).await;
    };
    let (kind, mut notes) = (stored.type_name(), vec![("CLASS", "ARRAY")]);
    notes.extend(stored.dtype.is_time().then_some(("value_type", &*kind)));
    if let Some(LogicalType::Zoned(zone)) = &column.form().logical_type {
        notes.push(("tz", zone));
    }
    Ok(new_node(if is_series { stored.array } else { as_block(&stored.array) }, &notes))
}

/// A level of the index in the place of the stored one, if it is still of that type.
pub async fn index(level: &Array, stored: &Node) -> Result<Option<Node>> {
    let own = StoredValues::in_place(level).await?.map(|own| own.array);
    let own = own.filter(|own| {
        stored.as_array().is_some_and(|old| old.form().content == own.form().content)
    });
    Ok(own.map(|own| with_attribute(&stored.replaced(own), "freq", None)))
}

fn new_node(array: Array, notes: &[(&str, &str)]) -> Node {
    let mut attributes: Attributes =
        notes.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    attributes.push(("transposed".to_owned(), Object::Int(1)));
    Node::from(array).with_attributes(attributes)
}
