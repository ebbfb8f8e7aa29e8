//! AnnData's encodings, new and old, as the values that they encode.

use std::cell::OnceCell;
use std::rc::Rc;

use super::matrix::{self, EntryOrder, stored_shape};
use super::{
    COLUMN_ORDER, ENCODING, INDEX, array_attribute, column_order, encoding_of, is_ordered,
    text_attribute,
};
use crate::array::{Categorical, DType, Dense, Object, Runs, Values};
use crate::layout::nodes::{attribute_faults, find_below, has_all, sifted};
use crate::tree::{Array, Content, Form, Lazy, LogicalType, Node, Spans};
use crate::{Error, Result, limits};

/// The array that a node is, or that it encodes.
pub fn decode(root: &Node, node: &Node) -> Result<Option<Array>> {
    if let Some(array) = node.as_array() {
        let is_codes = array.form().dtype().is_some_and(DType::is_integer);
        return match is_codes.then(|| old_categories(root, node)).transpose()?.flatten() {
            Some(categories) => {
                categorical(&categories, array.clone(), categories.array()?).map(Some)
            }
            None => Ok(Some(array.clone())),
        };
    }
    let Some(encoding) = encoding_of(node) else {
        return Ok(None);
    };
    let part = |name| decoded(root, &node.child(name)?);
    let array = match (encoding.as_str(), EntryOrder::named(&encoding)) {
        (_, Some(order)) => {
            let shape = node
                .attribute("shape")?
                .or(node.attribute("h5sparse_shape")?)
                .unwrap_or(Object::None);
            let shape = Array::from(Values::from_object(&shape)?).at(&node.path);
            matrix::open(node, order, stored_shape(&shape)?)?
        }
        ("categorical", _) => categorical(node, part("codes")?, part("categories")?)?,
        ("nullable-integer" | "nullable-boolean" | "nullable-string-array" | "nullable", _) => {
            nullable(part("values")?, part("mask")?)
        }
        ("ragged", _) => Array::ragged(&Spans::pointers(part("pointers")?)?, part("values")?)?,
        ("dataframe", _) => {
            let columns = Frame::open(root, node)?.unwrap_or_default().columns;
            let len = columns.first().map_or(0, |(_, _, index)| index.len());
            if let Some((.., odd)) =
                columns.iter().find(|(.., array)| array.form().shape.first() != Some(&len))
            {
                return Err(odd.blame(error!(
                    Corrupt,
                    "This column does not have the {len} rows of its frame."
                )));
            }
            Array::record(len, columns.into_iter().map(|(name, _, array)| (name, array)).collect())
        }
        _ => return Ok(None),
    };
    Ok(Some(array.at(&node.path)))
}

/// As [`decode`], for a node that has to be an array.
pub fn decoded(root: &Node, node: &Node) -> Result<Array> {
    match decode(root, node)? {
        Some(array) => Ok(array),
        None if encoding_of(node).is_some_and(|encoding| encoding == "awkward-array") => {
            let fault =
                error!(Unsupported, "Awkward arrays are not supported. List this for its buffers.");
            Err(fault.at(&node.path))
        }
        None => node.array(),
    }
}

/// A data frame, whose index is its first column. The oldest frames are record arrays.
#[derive(Clone, Default)]
pub struct Frame {
    pub columns: Vec<(String, Node, Array)>,
    /// Why the other columns cannot be read.
    pub faults: Vec<Error>,
}

impl Frame {
    pub fn open(root: &Node, node: &Node) -> Result<Option<Frame>> {
        let names = match (node.as_array(), text_attribute(node, INDEX)) {
            (Some(records), _) if records.form().shape.len() == 1 => node.names()?,
            (None, Some(index)) => [vec![index], column_order(node)].concat(),
            (None, None) if is_frame(node) => column_order(node),
            _ => return Ok(None),
        };
        let column = |name: &String| {
            // h5py takes the slashes in a column's name for groups.
            let child = node.find(name)?.map_or_else(|| node.get(&name.as_str().into()), Ok)?;
            let array = decoded(root, &child).map_err(|error| error.at(&child.path))?;
            Ok((name.clone(), child, array))
        };
        // If these were lost to damage, columns would vanish or pass for the index.
        let is_lost = |name| node.is_group() && array_attribute(node, name).is_none();
        if [INDEX, COLUMN_ORDER].into_iter().any(is_lost)
            && let Some(fault) = attribute_faults(node)?.pop()
        {
            return Err(fault);
        }
        let mut frame = Frame::default();
        if let Some((index, others)) = names.split_first() {
            let others = others.iter().filter(|name| *name != index).map(column);
            frame.columns = sifted(others, &mut frame.faults)?;
            frame.columns.insert(0, column(index)?);
        }
        Ok(Some(frame))
    }

    /// The first column, of a frame that has any.
    pub fn index(&self) -> &Array {
        &self.columns[0].2
    }
}

fn is_frame(node: &Node) -> bool {
    node.is_group() && text_attribute(node, ENCODING).as_deref() == Some("dataframe")
}

/// Why the records that a data frame [decodes](decode) to lack some of its columns.
pub fn frame_faults(root: &Node, node: &Node) -> Result<Vec<Error>> {
    let frame = if is_frame(node) { Frame::open(root, node)? } else { None };
    Ok(frame.unwrap_or_default().faults)
}

/// Before 0.8 the codes had a reference to their categories. Before 0.7 they were a field of a
/// record array, and their categories were in `uns`, or in `raw.cat` for the raw genes.
fn old_categories(root: &Node, codes: &Node) -> Result<Option<Node>> {
    if let Some(reference) = text_attribute(codes, "categories") {
        let is_old = reference.contains("/__categories/");
        return is_old.then(|| root.get(&reference.as_str().into())).transpose();
    }
    let (name, frame) = (codes.path.name(), codes.path.parent());
    let (holder, rival) = match frame.name() {
        "obs" => ("uns", Some("var")),
        "var" => ("uns", Some("obs")),
        "raw.var" => ("raw.cat", None),
        _ => return Ok(None),
    };
    if root.get(&frame)?.is_group() {
        return Ok(None);
    }
    let file = root.get(&frame.parent())?;
    let categories = find_below(&file, &format!("{holder}/{name}_categories"))?;
    let Some(categories) = categories.filter(|node| node.as_array().is_some()) else {
        return Ok(None);
    };
    // If both frames had a column of this name, only one kept its categories. Like anndata, we
    // give them to any column whose numbers they fit.
    if rival.is_some_and(|rival| has_all(&file, &[&format!("{rival}/{name}")])) {
        let (codes, count) = (codes.array()?.read_all()?.into_dense()?, categories.array()?.len());
        return Ok(codes.to_f64s()?.iter().all(|&code| code < count as f64).then_some(categories));
    }
    Ok(Some(categories))
}

/// `node` is the one that says whether the categories are ordered.
fn categorical(node: &Node, codes: Array, categories: Array) -> Result<Array> {
    let Some(dtype) = categories.form().dtype() else {
        return Err(categories.blame(error!(Unsupported, "Categories must be numbers or text.")));
    };
    limits::allocation(categories.len(), 8)?;
    let path = codes.path();
    let form = Form::new(codes.form().shape.clone(), Content::Categorical(dtype));
    let form = Form { logical_type: is_ordered(node).then_some(LogicalType::Ordered), ..form };
    Ok(Array::new(form, Coded { codes, categories, known: OnceCell::new() }).at(&path))
}

/// Categories up to this long are all taken for that long, which spares reading the codes twice.
const SHORT_CATEGORY: u64 = 64;

struct Coded {
    codes: Array,
    categories: Array,
    /// The categories, and the bytes of the longest.
    known: OnceCell<(Rc<Dense>, u64)>,
}

impl Coded {
    fn categories(&self) -> Result<&(Rc<Dense>, u64)> {
        if let Some(known) = self.known.get() {
            return Ok(known);
        }
        // A lone category may be stored without an axis.
        let all = self.categories.read_dense(&(0..self.categories.len()).into())?;
        let all = if all.shape().is_empty() { all.reshape(vec![1])? } else { all };
        let longest = all.strings().and_then(|strings| strings.offsets().sizes().max());
        Ok(self.known.get_or_init(|| (all.into(), longest.unwrap_or(0))))
    }
}

impl Lazy for Coded {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let (codes, categories) = (self.codes.read_dense(rows), self.categories()?.0.clone());
        Ok(Categorical::new(&codes?, categories).map_err(|error| self.codes.corrupt(error))?.into())
    }

    fn is_uneven(&self) -> bool {
        self.categories.form().dtype().is_some_and(DType::is_string)
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        let cells = rows.count().saturating_mul(self.codes.form().width());
        match self.categories().map(|(_, longest)| *longest) {
            Ok(longest @ ..=SHORT_CATEGORY) => Ok(cells.saturating_mul(4 + longest)),
            // Where the categories have not arrived, this asks for the codes in the same round.
            _ => Ok(self.read(rows)?.weigh(&(0..rows.count()).into())),
        }
    }

    fn page_bytes(&self) -> u64 {
        self.codes.page_bytes()
    }
}

/// AnnData's mask is true where a value is missing.
fn nullable(values: Array, mask: Array) -> Array {
    Array::made_of(values.form().clone(), &values.clone(), 1, move |rows: &Runs| {
        let (read, missing) = (values.read(rows), mask.read_dense(rows)?.cast(DType::Bool)?);
        let valid: Vec<u8> = missing.bytes().iter().map(|flag| 1 - flag).collect();
        match read? {
            Values::Dense(dense) => {
                Ok(dense.with_valid(Some(valid)).map_err(|error| mask.corrupt(error))?.into())
            }
            other if other.rows() == valid.len() => other.masked(&valid),
            _ => Err(mask.blame(error!(Corrupt, "The mask does not have one flag for each row."))),
        }
    })
}
