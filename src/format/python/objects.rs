//! Nodes as Python-like objects and back, by their [`Origin`].

use std::rc::Rc;

use super::walk::Walk;
use crate::array::{DType, Dense, Object, Record, Runs, Values};
use crate::source::task::Pending;
use crate::tree::{Array, Container, Item, Node, Origin};
use crate::{Result, limits};

impl Node {
    /// The tree of an object, which Python's formats write as that object.
    pub(crate) fn from_object(object: &Object) -> Result<Node> {
        node(object, 0)
    }

    /// Reads a whole tree as Python would hold it.
    ///
    /// Lists, tuples and sets are lists, NumPy's real and text scalars are Python's, arrays stay
    /// arrays even without axes, and whatever has no values is `None`.
    pub(crate) async fn to_object(&self) -> Result<Object> {
        object(self, &mut Walk::default(), &mut 0).await
    }
}

impl Object {
    /// A label as text, much as Python prints it.
    pub(crate) fn printed(&self) -> String {
        match self {
            Object::Text(text) => text.clone(),
            Object::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            Object::Int(int) => int.to_string(),
            Object::Float(float) => format!("{float:?}"),
            Object::Bool(flag) => (if *flag { "True" } else { "False" }).to_owned(),
            Object::None => "None".to_owned(),
            _ => "<object>".to_owned(),
        }
    }
}

fn node(object: &Object, depth: usize) -> Result<Node> {
    limits::nesting(depth)?;
    let child = |name: String, object: &Object| Ok((name, node(object, depth + 1)?));
    let array = origin_of(&[object], depth).and_then(|origin| {
        let values = Values::from_object(object).ok()?;
        Some(Node::from(Array::from(values)).with_origin(origin))
    });
    Ok(match (object, array) {
        (Object::None, _) => {
            Node::new(Item::Other("Python's None".to_owned())).with_origin(Origin::None)
        }
        (Object::Array(_), Some(array)) => array.with_origin(Origin::Plain),
        (_, Some(array)) => array,
        (Object::Int(int), _) => big_integer(&int.to_string())?,
        (Object::Dict(entries), _) => Node::group(
            entries
                .iter()
                .map(|(name, value)| child(name.clone(), value))
                .collect::<Result<_>>()?,
        ),
        (Object::List(items), _) => {
            let children = items.iter().enumerate().map(|(at, item)| child(at.to_string(), item));
            Node::group(children.collect::<Result<_>>()?).with_origin(Origin::list(Origin::Plain))
        }
        _ => bail!(Argument, "This object cannot be stored."),
    })
}

/// What some objects were, if they could be the rows of an array.
fn origin_of(objects: &[&Object], depth: usize) -> Option<Origin> {
    limits::nesting(depth).ok()?;
    Some(match objects.iter().find(|object| !matches!(object, Object::None)) {
        Some(Object::Dict(_)) => return None,
        Some(Object::List(_)) => {
            let items = objects.iter().flat_map(|object| match object {
                Object::List(items) => &items[..],
                _ => &[],
            });
            Origin::list(origin_of(&items.collect::<Vec<_>>(), depth + 1)?)
        }
        Some(Object::Array(values)) if values.shape().is_empty() => Origin::NumpyScalar,
        Some(Object::Array(_)) => Origin::Plain,
        Some(Object::Bytes(_)) => Origin::Bytes,
        _ => Origin::Scalar,
    })
}

pub fn big_integer(digits: &str) -> Result<Node> {
    Ok(Node::from(Dense::from_text(&[digits]).reshape(Vec::new())?).with_origin(Origin::BigInt))
}

fn object<'a>(node: &'a Node, walk: &'a mut Walk, held: &'a mut u64) -> Pending<'a, Object> {
    Box::pin(async move {
        if let Some(array) = node.as_array() {
            let values = array.load().await?;
            *held += values.memory() as u64;
            limits::allocation(*held, 1)?;
            return match node.origin {
                Origin::Sequence(Container::Objects(_), _) => Ok(Object::Array(values)),
                _ => Ok(plain(spell(values, &node.origin)?, &node.origin)),
            };
        }
        if !node.is_group() {
            return Ok(Object::None);
        }
        let mut entries = Vec::new();
        for (name, child) in walk.children(node).await? {
            entries.push((name, object(&child, walk, held).await?));
        }
        Ok(match node.origin {
            Origin::Sequence(..) => {
                Object::List(entries.into_iter().map(|entry| entry.1).collect())
            }
            _ => Object::Dict(entries),
        })
    })
}

/// Turns NumPy's scalars and the digits of integers into Python's, where nothing is lost.
fn plain(object: Object, origin: &Origin) -> Object {
    match (object, origin) {
        (Object::Array(Values::Dense(one)), Origin::NumpyScalar)
            if one.shape().is_empty() && is_python(one.dtype()) =>
        {
            one.element(0)
        }
        (Object::Text(digits), Origin::BigInt) => {
            digits.parse().map_or(Object::Text(digits), Object::Int)
        }
        (Object::List(items), _) => {
            Object::List(items.into_iter().map(|item| plain(item, &origin.rows())).collect())
        }
        (Object::Dict(entries), _) => {
            let field = |(at, (name, value)): (usize, (String, Object))| {
                let value = plain(value, origin.field(at, &name));
                (name, value)
            };
            Object::Dict(entries.into_iter().enumerate().map(field).collect())
        }
        (other, _) => other,
    }
}

fn is_python(dtype: DType) -> bool {
    dtype.is_real() || dtype.is_string()
}

impl Origin {
    /// What each row of a sequence was.
    pub(super) fn rows(&self) -> Origin {
        match self {
            Origin::Sequence(Container::Objects(rank @ 2..), each) => {
                Origin::Sequence(Container::Objects(rank - 1), Rc::clone(each))
            }
            Origin::Sequence(_, each) => Origin::clone(each),
            _ => Origin::Plain,
        }
    }

    /// What the items were, inside all sequences.
    pub(super) fn innermost(&self) -> &Origin {
        if let Origin::Sequence(_, each) = self { each.innermost() } else { self }
    }

    /// What a record's field was. It is at `position`, unless fields were left out or reordered.
    pub(super) fn field(&self, position: usize, name: &str) -> &Origin {
        let Some(fields) = self.fields() else { return &Origin::Plain };
        let found =
            fields.get(position).into_iter().chain(fields.iter()).find(|field| field.0 == name);
        found.map_or(&Origin::Plain, |field| &field.1)
    }
}

/// The object that values were. NumPy's scalars are arrays without axes.
pub fn spell(values: Values, origin: &Origin) -> Result<Object> {
    Ok(match (values, origin) {
        (values, Origin::Sequence(..)) if !values.shape().is_empty() => {
            Object::List(spell_rows(&values, &origin.rows())?)
        }
        (Values::Dense(one), _) if one.shape().is_empty() && is_scalar(&one, origin) => {
            scalar(&one, 0, origin)
        }
        (values, _) => Object::Array(values),
    })
}

fn is_scalar(dense: &Dense, origin: &Origin) -> bool {
    matches!(origin, Origin::Scalar | Origin::Bytes | Origin::BigInt) && is_python(dense.dtype())
}

fn scalar(dense: &Dense, position: usize, origin: &Origin) -> Object {
    match (dense.element(position), origin) {
        (Object::Text(text), Origin::Bytes) => Object::Bytes(text.into_bytes()),
        (element, _) => element,
    }
}

/// The object that each row was.
pub fn spell_rows(values: &Values, each: &Origin) -> Result<Vec<Object>> {
    let count = values.rows();
    limits::allocation(count as u64, size_of::<Object>() as u64)?;
    let only = |row: usize| Runs::from(row as u64..row as u64 + 1);
    let is_missing = |valid: Option<&[u8]>, row: usize| valid.is_some_and(|valid| valid[row] == 0);
    let mut columns = Vec::new();
    if let (Values::Record(record), Some(_)) = (values, each.fields()) {
        for (position, (name, field)) in record.fields().iter().enumerate() {
            columns.push((name, spell_rows(field, each.field(position, name))?.into_iter()));
        }
    }
    let spell_row = |row: usize| match values {
        Values::Dense(dense)
            if dense.shape().len() == 1 && (is_scalar(dense, each) || !dense.is_valid(row)) =>
        {
            Ok(scalar(dense, row, each))
        }
        Values::Ragged(ragged) if is_missing(ragged.valid(), row) => Ok(Object::None),
        Values::Ragged(ragged) => spell(ragged.take(&only(row))?.into_items(), each),
        Values::Record(record) if each.fields().is_some() => {
            let cells = columns
                .iter_mut()
                .map(|(name, cells)| ((*name).clone(), cells.next().unwrap_or(Object::None)));
            let cells = Object::Dict(cells.collect());
            Ok(if is_missing(record.valid(), row) { Object::None } else { cells })
        }
        _ => spell(without_first_axis(values.take(&only(row))?)?, each),
    };
    (0..count).map(spell_row).collect()
}

fn without_first_axis(row: Values) -> Result<Values> {
    let shape = row.shape()[1..].to_vec();
    Ok(match row {
        Values::Record(record) => {
            let inner = |(name, field)| Ok((name, without_first_axis(field)?));
            Record::new(shape, record.into_fields().into_iter().map(inner).collect::<Result<_>>()?)?
                .into()
        }
        other => other.into_dense()?.reshape(shape)?.into(),
    })
}
