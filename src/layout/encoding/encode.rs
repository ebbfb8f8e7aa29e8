//! Any array as plain datasets, in AnnData's encodings. Ragged rows have one of our own.

use std::collections::BTreeMap;

use super::matrix::{self, EntryOrder};
use super::{
    COLUMN_ORDER, ENCODING, INDEX, ORDERED, OWN, VERSION, encoding_of, text_attribute, texts,
};
use crate::array::{DType, Dense, Object, Offsets, Values};
use crate::format::check_filled;
use crate::layout::nodes::find_below;
use crate::layout::rewrite::like;
use crate::source::task::{Pending, step};
use crate::tree::{Array, Attributes, Content, Form, LogicalType, Node};
use crate::{Result, limits};

/// `stored` is where the rows came from. It gives its attributes, its choice of encoding, and the
/// way in which each part was stored.
pub fn encode<'a>(array: &'a Array, stored: Option<&'a Node>) -> Pending<'a, Node> {
    Box::pin(async move {
        let describe = || {
            let Some(node) = stored else { return Ok(Default::default()) };
            Ok((node.attributes()?, encoding_of(node).unwrap_or_default()))
        };
        let (attributes, was) = step(describe).await?;
        let is_float =
            array.form().kind() == "dense" && array.form().dtype().is_some_and(DType::is_float);
        let is_masked = match was.as_str() {
            "array" | "string-array" if !array.is_changed() => false,
            _ => was.starts_with("nullable") || has_missing(array).await?,
        };
        let node = match (is_masked, is_float) {
            (false, _) => plain(array, stored, &was, attributes).await?,
            (true, true) => plain(&with_nans(array), None, "", attributes).await?,
            (true, false) => {
                nullable(array, stored.filter(|_| was.starts_with("nullable")), attributes).await?
            }
        };
        Ok(stored_as(node, stored))
    })
}

/// `node`, to be stored as `stored` was if both are arrays or both are groups.
pub fn stored_as(node: Node, stored: Option<&Node>) -> Node {
    match stored.filter(|stored| stored.is_group() == node.is_group()) {
        Some(stored) => {
            stored.replaced(node.clone()).with_lazy_attributes(move || node.attributes())
        }
        None => node,
    }
}

/// The attributes that carry over to any encoding.
fn authored(mut attributes: Attributes) -> Attributes {
    attributes.retain(|(name, _)| !OWN.contains(&name.as_str()));
    attributes
}

async fn nullable(array: &Array, stored: Option<&Node>, attributes: Attributes) -> Result<Node> {
    let encoding = match array.form().dtype() {
        Some(DType::Bool) => "nullable-boolean",
        Some(DType::Str) => "nullable-string-array",
        Some(dtype) if dtype.is_integer() => "nullable-integer",
        _ => "nullable",
    };
    let mut parts = Vec::new();
    for (name, array) in [("values", without_mask(array)), ("mask", mask(array))] {
        let node = plain(&array, None, "", Vec::new()).await?;
        parts.push((name.to_owned(), stored_as(node, part(stored, name).await?.as_ref())));
    }
    Ok(encoded_as(encoding, "0.1.0", Node::group(parts), authored(attributes)))
}

/// Encodes an array whose own rows are never missing. `was` is the encoding of `stored`.
async fn plain(
    array: &Array,
    stored: Option<&Node>,
    was: &str,
    attributes: Attributes,
) -> Result<Node> {
    let stored_group = stored.filter(|node| node.is_group());
    let has_lists =
        array.form().nested().iter().any(|form| matches!(form.content, Content::Ragged(_)));
    let kept = authored(attributes.clone());
    match &array.form().content {
        Content::Dense(dtype) => {
            let encoding = if dtype.is_string() { "string-array" } else { "array" };
            Ok(encoded_as(encoding, "0.2.0", array.clone().into(), kept))
        }
        Content::Sparse(_) => sparse(array, stored_group, was, kept).await,
        Content::Categorical(_) => categorical(array, stored, kept).await,
        Content::Ragged(_) => {
            let (offsets, items) = array.flatten().await?;
            let pointers = pointers(&offsets, part(stored_group, "pointers").await?)?;
            let values = encode(&items, part(stored_group, "values").await?.as_ref()).await?;
            let parts = group([("pointers", pointers), ("values", values)]);
            Ok(encoded_as("ragged", "0.1.0", parts, kept))
        }
        Content::Record(_) if stored.is_some_and(|node| !node.is_group()) && !has_lists => {
            Ok(encoded_as("rec-array", "0.2.0", array.clone().into(), kept))
        }
        Content::Record(_) => {
            let mut children = Vec::new();
            for (name, field) in array.fields() {
                let encoded = encode(&field, part(stored, &name).await?.as_ref()).await?;
                children.push((name, encoded));
            }
            let index = step(|| Ok(stored.and_then(|node| text_attribute(node, INDEX)))).await?;
            frame(children, index, attributes)
        }
    }
}

async fn sparse(
    array: &Array,
    stored: Option<&Node>,
    was: &str,
    mut kept: Attributes,
) -> Result<Node> {
    let (order, encoding) = match EntryOrder::named(was) {
        // A changed matrix could only be transposed in memory.
        Some(EntryOrder::Columns) if !array.is_changed() => (EntryOrder::Columns, "csc_matrix"),
        _ => (EntryOrder::Rows, "csr_matrix"),
    };
    let (offsets, indices, data) = matrix::parts(array, order).await?;
    let parts = group([
        ("data", in_place_of(part(stored, "data").await?, data)),
        ("indices", in_place_of(part(stored, "indices").await?, indices)),
        ("indptr", pointers(&offsets, part(stored, "indptr").await?)?),
    ]);
    let shape = array.form().shape.iter().map(|&len| Object::Int(len.into()));
    kept.push(("shape".into(), Object::List(shape.collect())));
    Ok(encoded_as(encoding, "0.1.0", parts, kept))
}

/// Unused categories stay, so that whatever goes by their positions, such as colours, still fits.
async fn categorical(array: &Array, stored: Option<&Node>, mut kept: Attributes) -> Result<Node> {
    let values = match array.load().await? {
        Values::Categorical(values) => values,
        other => bail!(Corrupt, "Expected categories, not {} values.", other.kind()),
    };
    let is_ordered = stored.is_some() && array.form().logical_type == Some(LogicalType::Ordered);
    kept.retain(|(name, _)| name != ORDERED);
    kept.push((ORDERED.into(), Object::Bool(is_ordered)));
    // With no rows, nothing that was read tells the categories.
    let categories = match part(stored, "categories").await? {
        Some(stored) if !array.is_changed() || array.len() == 0 => stored,
        stored => encode(&values.categories().clone().into(), stored.as_ref()).await?,
    };
    let count = categories.as_array().map_or(values.categories().count() as u64, Array::len);
    let narrowest = [(DType::Int8, i8::MAX as u64), (DType::Int16, i16::MAX as u64)]
        .into_iter()
        .find(|(_, most)| count < *most);
    let codes = values.codes().cast(narrowest.map_or(DType::Int32, |(dtype, _)| dtype))?;
    let codes = encoded_as("array", "0.2.0", codes.into(), Vec::new());
    // Before 0.8 the codes were the column itself.
    let codes = stored_as(codes, part(stored, "codes").await?.as_ref().or(stored));
    Ok(encoded_as(
        "categorical",
        "0.2.0",
        group([("codes", codes), ("categories", categories)]),
        kept,
    ))
}

fn in_place_of(stored: Option<Node>, values: impl Into<Node>) -> Node {
    match stored {
        Some(stored) => stored.replaced(values),
        None => values.into(),
    }
}

async fn part(stored: Option<&Node>, name: &str) -> Result<Option<Node>> {
    step(|| stored.map_or(Ok(None), |node| find_below(node, name))).await
}

/// Pointers in the dtype of the stored ones, or else in int64.
fn pointers(offsets: &Offsets, stored: Option<Node>) -> Result<Node> {
    let pointers = match stored.as_ref().and_then(Node::as_array) {
        Some(stored) => like(stored, offsets.pointers())?,
        None => Dense::from_numbers(offsets.pointers()).cast(DType::Int64)?,
    };
    Ok(in_place_of(stored, pointers))
}

/// A data frame of encoded columns, one of which may be its index. `stored` are its old attributes.
pub fn frame(
    columns: Vec<(String, Node)>,
    index: Option<String>,
    stored: Attributes,
) -> Result<Node> {
    let index = index.filter(|index| columns.iter().any(|(name, _)| name == index));
    let mut order: Vec<String> = columns.iter().map(|(name, _)| name.clone()).collect();
    order.retain(|name| Some(name) != index.as_ref());
    // A column that has the index's name and values is stored once, for both.
    let listed =
        stored.iter().find(|(name, _)| name == COLUMN_ORDER).map(|(_, names)| texts(names));
    let place = listed.unwrap_or_default().iter().position(|name| Some(name) == index.as_ref());
    if let (Some(place), Some(index)) = (place, &index) {
        order.insert(place.min(order.len()), index.clone());
    }
    let mut kept = authored(stored);
    kept.push((COLUMN_ORDER.into(), Object::List(order.into_iter().map(Object::Text).collect())));
    kept.extend(index.map(|index| (INDEX.into(), Object::Text(index))));
    Ok(encoded_as("dataframe", "0.2.0", nested(columns)?, kept))
}

/// A group in which `CD4/CD8` is the child `CD8` of a group `CD4`, as h5py stores such a name.
fn nested(columns: Vec<(String, Node)>) -> Result<Node> {
    let (mut children, mut groups) = (Vec::new(), BTreeMap::<String, Vec<_>>::new());
    for (name, node) in columns {
        limits::nesting(name.matches('/').count())?;
        match name.trim_matches('/').split_once('/') {
            Some((outer, rest)) => {
                groups.entry(outer.into()).or_default().push((rest.into(), node))
            }
            None => children.push((name.trim_matches('/').to_owned(), node)),
        }
    }
    if let Some((name, _)) = children.iter().find(|(name, _)| groups.contains_key(name)) {
        bail!(
            Unsupported,
            "HDF5 cannot hold both \"{name}\" and names that start with \"{name}/\"."
        );
    }
    for (name, columns) in groups {
        children.push((name, nested(columns)?));
    }
    Ok(Node::group(children))
}

pub fn encoded_as(encoding: &str, version: &str, node: Node, mut attributes: Attributes) -> Node {
    attributes.retain(|(name, _)| name != ENCODING && name != VERSION);
    attributes.extend([(ENCODING.into(), encoding.into()), (VERSION.into(), version.into())]);
    node.with_attributes(attributes)
}

fn group<const N: usize>(parts: [(&str, Node); N]) -> Node {
    Node::group(parts.map(|(name, node)| (name.to_owned(), node)).into())
}

fn valid(values: &Values) -> Option<&[u8]> {
    match values {
        Values::Dense(dense) => dense.valid(),
        Values::Ragged(ragged) => ragged.valid(),
        Values::Record(record) => record.valid(),
        _ => None,
    }
}

/// No form says whether values are missing, so this has to look.
pub async fn has_missing(array: &Array) -> Result<bool> {
    if matches!(array.form().content, Content::Sparse(_) | Content::Categorical(_))
        || array.groups().is_some()
    {
        return Ok(false);
    }
    // The writer would refuse it too, but only after this look at every value.
    let bytes = array.len().saturating_mul(array.form().least_row_bytes());
    check_filled(array.form(), bytes).map_err(|error| array.blame(error))?;
    let mut parts = array.forward().parts();
    while let Some(part) = parts.next().await? {
        if valid(&part).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn mask(array: &Array) -> Array {
    array.map(Form::dense(DType::Bool, array.form().shape.clone()), |values| {
        let count = values.shape().iter().product();
        let missing = valid(&values).map_or_else(
            || vec![0; count],
            |valid| valid.iter().map(|&flag| u8::from(flag == 0)).collect(),
        );
        Ok(Dense::from_bytes(DType::Bool, values.shape(), missing)?.into())
    })
}

pub fn without_mask(array: &Array) -> Array {
    array.map(array.form().clone(), |values| match values {
        Values::Dense(dense) => Ok(dense.with_valid(None)?.into()),
        Values::Ragged(ragged) => Ok(ragged.with_valid(None)?.into()),
        Values::Record(record) => Ok(record.with_valid(None)?.into()),
        other => Ok(other),
    })
}

fn with_nans(array: &Array) -> Array {
    array.map(array.form().clone(), |values| {
        let dense = values.into_dense()?;
        Ok(Dense::from_numbers(&dense.to_f64s()?)
            .cast(dense.dtype())?
            .reshape(dense.shape().to_vec())?
            .into())
    })
}
