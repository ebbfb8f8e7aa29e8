//! Any array as plain datasets, in AnnData's encodings. Ragged rows have one of our own.

use super::text_attribute;
use crate::Result;
use crate::array::{DType, Dense, Object, Values};
use crate::layout::rewrite::like;
use crate::layout::scipy::{Order, parts};
use crate::source::task::{Pending, step};
use crate::tree::{Array, Attributes, Content, Form, Node};

/// Attributes that describe an encoding, and so do not carry over to another.
const OWN: [&str; 8] = [
    "encoding-type",
    "encoding-version",
    "shape",
    "h5sparse_format",
    "h5sparse_shape",
    "categories",
    "_index",
    "column-order",
];

/// `stored` is where the rows came from, and gives its attributes and its choice of encoding.
pub fn encode<'a>(array: &'a Array, stored: Option<&'a Node>) -> Pending<'a, Node> {
    Box::pin(async move {
        let describe = || {
            Ok((
                stored.map_or(Ok(Vec::new()), Node::attributes)?,
                stored.and_then(|node| {
                    text_attribute(node, "encoding-type")
                        .or_else(|| text_attribute(node, "h5sparse_format"))
                }),
            ))
        };
        let (mut kept, was) = step(describe).await?;
        let was = was.unwrap_or_default();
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

/// Encodes an array whose own rows are never missing.
async fn plain(
    array: &Array,
    stored: Option<&Node>,
    was: &str,
    mut kept: Attributes,
) -> Result<Node> {
    let part = async |name| {
        step(|| stored.filter(|node| node.is_group()).map_or(Ok(None), |node| node.find(name)))
            .await
    };
    let or_int64 = |stored: Option<Node>| {
        stored
            .and_then(|node| node.as_array().cloned())
            .unwrap_or_else(|| Dense::from_numbers::<i64>(&[]).into())
    };
    Ok(match &array.form().content {
        Content::Dense(dtype) => encoded_as(
            if dtype.is_string() { "string-array" } else { "array" },
            "0.2.0",
            array.clone().into(),
            kept,
        ),
        Content::Sparse(_) => {
            let order =
                Order::named(was).filter(|&order| order == Order::Columns).unwrap_or(Order::Rows);
            let (offsets, indices, data) = parts(array, order).await?;
            let indptr = like(&or_int64(part("indptr").await?), offsets.pointers())?;
            kept.push((
                "shape".into(),
                Object::List(
                    array.form().shape.iter().map(|&len| Object::Int(len.into())).collect(),
                ),
            ));
            let parts = group([
                ("data", data.into()),
                ("indices", indices.into()),
                ("indptr", indptr.into()),
            ]);
            encoded_as(
                if order == Order::Columns { "csc_matrix" } else { "csr_matrix" },
                "0.1.0",
                parts,
                kept,
            )
        }
        Content::Categorical(_) => {
            let (mut codes, mut categories) = match array.load().await? {
                Values::Categorical(values) => {
                    (values.codes().clone(), Array::from(values.categories().clone()))
                }
                other => bail!(Corrupt, "Expected categories, not {} values.", other.kind()),
            };
            let stored_categories = part("categories").await?;
            // With no rows, nothing that was read tells the categories.
            categories =
                stored_categories.as_ref().and_then(Node::as_array).cloned().unwrap_or(categories);
            let narrowest = [(DType::Int8, i8::MAX as u64), (DType::Int16, i16::MAX as u64)]
                .into_iter()
                .find(|(_, most)| categories.len() < *most);
            codes = codes.cast(narrowest.map_or(DType::Int32, |(dtype, _)| dtype))?;
            if !kept.iter().any(|(name, _)| name == "ordered") {
                kept.push(("ordered".into(), Object::Bool(false)));
            }
            let categories = encode(&categories, stored_categories.as_ref()).await?;
            encoded_as(
                "categorical",
                "0.2.0",
                group([
                    ("codes", encoded_as("array", "0.2.0", codes.into(), Vec::new())),
                    ("categories", categories),
                ]),
                kept,
            )
        }
        Content::Ragged(_) => {
            let (offsets, items) = array.flatten().await?;
            let pointers = like(&or_int64(part("pointers").await?), offsets.pointers())?;
            let values = encode(&items, part("values").await?.as_ref()).await?;
            encoded_as(
                "ragged",
                "0.1.0",
                group([("pointers", pointers.into()), ("values", values)]),
                kept,
            )
        }
        Content::Record(_) => {
            let mut children = Vec::new();
            for (name, field) in array.fields() {
                let stored = step(|| stored.map_or(Ok(None), |node| node.find(&name))).await?;
                children.push((name, encode(&field, stored.as_ref()).await?));
            }
            let index = step(|| Ok(stored.and_then(|node| text_attribute(node, "_index")))).await?;
            frame(children, index, kept)
        }
    })
}

/// A data frame of encoded columns, one of which may be its index.
pub fn frame(columns: Vec<(String, Node)>, index: Option<String>, mut kept: Attributes) -> Node {
    let index = index.filter(|index| columns.iter().any(|(name, _)| name == index));
    let others: Vec<&String> =
        columns.iter().map(|(name, _)| name).filter(|name| Some(*name) != index.as_ref()).collect();
    kept.retain(|(name, _)| !OWN.contains(&name.as_str()));
    kept.push((
        "column-order".into(),
        Object::List(others.into_iter().cloned().map(Object::Text).collect()),
    ));
    kept.extend(index.map(|index| ("_index".into(), Object::Text(index))));
    encoded_as("dataframe", "0.2.0", Node::group(columns), kept)
}

pub fn encoded_as(encoding: &str, version: &str, node: Node, mut attributes: Attributes) -> Node {
    attributes.retain(|(name, _)| !OWN[..2].contains(&name.as_str()));
    attributes.extend([(OWN[0].into(), encoding.into()), (OWN[1].into(), version.into())]);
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
async fn has_missing(array: &Array) -> Result<bool> {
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
