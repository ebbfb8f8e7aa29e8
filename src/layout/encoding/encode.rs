//! Any array as plain datasets, in AnnData's encodings. Ragged rows have one of our own.

use super::matrix::{self, Order};
use super::{
    COLUMN_ORDER, ENCODING, INDEX, ORDERED, OWN, VERSION, encoding_of, is_ordered, text_attribute,
};
use crate::Result;
use crate::array::{DType, Dense, Object, Offsets, Values};
use crate::layout::rewrite::like;
use crate::source::task::{Pending, step};
use crate::tree::{Array, Attributes, Content, Form, Node};

/// `stored` is where the rows came from, and gives its attributes and its choice of encoding.
pub fn encode<'a>(array: &'a Array, stored: Option<&'a Node>) -> Pending<'a, Node> {
    Box::pin(async move {
        let describe = || {
            let Some(node) = stored else { return Ok(Default::default()) };
            Ok((node.attributes()?, encoding_of(node).unwrap_or_default()))
        };
        let (mut kept, was) = step(describe).await?;
        kept.retain(|(name, _)| !OWN.contains(&name.as_str()));
        if !was.starts_with("nullable") && !has_missing(array).await? {
            return plain(array, stored, &was, kept).await;
        }
        if array.form().kind() == "dense" && array.form().dtype().is_some_and(DType::is_float) {
            return plain(&with_nans(array), None, "", kept).await;
        }
        let encoding = match array.form().dtype() {
            Some(DType::Bool) => "nullable-boolean",
            Some(DType::Str) => "nullable-string-array",
            Some(dtype) if dtype.is_integer() => "nullable-integer",
            _ => "nullable",
        };
        let values = plain(&without_mask(array), None, "", Vec::new()).await?;
        let mask = plain(&mask(array), None, "", Vec::new()).await?;
        Ok(encoded_as(encoding, "0.1.0", group([("values", values), ("mask", mask)]), kept))
    })
}

/// Encodes an array whose own rows are never missing. `was` is the encoding of `stored`.
async fn plain(array: &Array, stored: Option<&Node>, was: &str, kept: Attributes) -> Result<Node> {
    let stored_group = stored.filter(|node| node.is_group());
    match &array.form().content {
        Content::Dense(dtype) => {
            let encoding = if dtype.is_string() { "string-array" } else { "array" };
            Ok(encoded_as(encoding, "0.2.0", array.clone().into(), kept))
        }
        Content::Sparse(_) => sparse(array, stored_group, was, kept).await,
        Content::Categorical(_) => categorical(array, stored_group, kept).await,
        Content::Ragged(_) => {
            let (offsets, items) = array.flatten().await?;
            let pointers = pointers(&offsets, part(stored_group, "pointers").await?)?;
            let values = encode(&items, part(stored_group, "values").await?.as_ref()).await?;
            let parts = group([("pointers", pointers), ("values", values)]);
            Ok(encoded_as("ragged", "0.1.0", parts, kept))
        }
        Content::Record(_) => {
            let mut children = Vec::new();
            for (name, field) in array.fields() {
                let encoded = encode(&field, part(stored, &name).await?.as_ref()).await?;
                children.push((name, encoded));
            }
            let index = step(|| Ok(stored.and_then(|node| text_attribute(node, INDEX)))).await?;
            Ok(frame(children, index, kept))
        }
    }
}

async fn sparse(
    array: &Array,
    stored: Option<&Node>,
    was: &str,
    mut kept: Attributes,
) -> Result<Node> {
    let (order, encoding) = match Order::named(was) {
        Some(Order::Columns) => (Order::Columns, "csc_matrix"),
        _ => (Order::Rows, "csr_matrix"),
    };
    let (offsets, indices, data) = matrix::parts(array, order).await?;
    let indptr = pointers(&offsets, part(stored, "indptr").await?)?;
    let shape = array.form().shape.iter().map(|&len| Object::Int(len.into()));
    kept.push(("shape".into(), Object::List(shape.collect())));
    let parts = group([("data", data.into()), ("indices", indices.into()), ("indptr", indptr)]);
    Ok(encoded_as(encoding, "0.1.0", parts, kept))
}

async fn categorical(array: &Array, stored: Option<&Node>, mut kept: Attributes) -> Result<Node> {
    let values = match array.load().await? {
        Values::Categorical(values) => values,
        other => bail!(Corrupt, "Expected categories, not {} values.", other.kind()),
    };
    // AnnData takes a number for this flag, and the HDF5 writer has no boolean attributes.
    let ordered = step(|| Ok(stored.is_some_and(is_ordered))).await?;
    kept.retain(|(name, _)| name != ORDERED);
    kept.push((ORDERED.into(), Object::Int(ordered.into())));
    // With no rows, nothing that was read tells the categories.
    let stored = part(stored, "categories").await?;
    let categories = match stored.as_ref().and_then(Node::as_array) {
        Some(categories) => categories.clone(),
        None => values.categories().clone().into(),
    };
    let narrowest = [(DType::Int8, i8::MAX as u64), (DType::Int16, i16::MAX as u64)]
        .into_iter()
        .find(|(_, most)| categories.len() < *most);
    let codes = values.codes().cast(narrowest.map_or(DType::Int32, |(dtype, _)| dtype))?;
    let parts = group([
        ("codes", encoded_as("array", "0.2.0", codes.into(), Vec::new())),
        ("categories", encode(&categories, stored.as_ref()).await?),
    ]);
    Ok(encoded_as("categorical", "0.2.0", parts, kept))
}

async fn part(stored: Option<&Node>, name: &str) -> Result<Option<Node>> {
    step(|| stored.map_or(Ok(None), |node| node.find(name))).await
}

/// Pointers in the dtype of the stored ones, or else in int64.
fn pointers(offsets: &Offsets, stored: Option<Node>) -> Result<Node> {
    let pointers = match stored.as_ref().and_then(Node::as_array) {
        Some(stored) => like(stored, offsets.pointers()),
        None => Dense::from_numbers(offsets.pointers()).cast(DType::Int64),
    };
    pointers.map(Node::from)
}

/// A data frame of encoded columns, one of which may be its index.
pub fn frame(columns: Vec<(String, Node)>, index: Option<String>, mut kept: Attributes) -> Node {
    let index = index.filter(|index| columns.iter().any(|(name, _)| name == index));
    let others: Vec<&String> =
        columns.iter().map(|(name, _)| name).filter(|name| Some(*name) != index.as_ref()).collect();
    kept.retain(|(name, _)| !OWN.contains(&name.as_str()));
    kept.push((
        COLUMN_ORDER.into(),
        Object::List(others.into_iter().cloned().map(Object::Text).collect()),
    ));
    kept.extend(index.map(|index| (INDEX.into(), Object::Text(index))));
    encoded_as("dataframe", "0.2.0", Node::group(columns), kept)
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
    for part in array.forward().parts() {
        if valid(&part.load().await?).is_some() {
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

fn without_mask(array: &Array) -> Array {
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
