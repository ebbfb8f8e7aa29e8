//! A sparse matrix and its parts, under SciPy's names.

use crate::Result;
use crate::array::{DType, Offsets};
use crate::tree::{Array, Node, Spans};

/// How a matrix's entries are ordered.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryOrder {
    Rows,
    Columns,
    Any,
}

impl EntryOrder {
    /// From a name that starts with `csr`, `csc` or `coo`.
    pub fn named(name: &str) -> Option<EntryOrder> {
        [("csr", EntryOrder::Rows), ("csc", EntryOrder::Columns), ("coo", EntryOrder::Any)]
            .iter()
            .find(|row| name.starts_with(row.0))
            .map(|row| row.1)
    }
}

pub fn stored_shape(array: &Array) -> Result<[u64; 2]> {
    let shape = (array.form().shape == [2]).then(|| array.read_u64s(&(0..2).into())).transpose()?;
    shape
        .and_then(|shape| shape.try_into().ok())
        .ok_or_else(|| array.blame(error!(Unsupported, "A sparse matrix must have two axes.")))
}

/// The matrix whose parts a group holds under SciPy's names.
pub fn open(node: &Node, order: EntryOrder, [rows, columns]: [u64; 2]) -> Result<Array> {
    let part = |name| node.child(name)?.array();
    let compressed = |count: u64, width| {
        let spans = Spans::pointers(part("indptr")?)?;
        ensure!(
            spans.len() == count,
            Corrupt,
            "The matrix has pointers for {} rows or columns, but its shape says {count}.",
            spans.len()
        );
        Array::by_rows(&spans, part("indices")?, part("data")?, width)
    };
    let matrix = match order {
        EntryOrder::Rows => compressed(rows, columns),
        EntryOrder::Columns => Array::by_columns(compressed(columns, rows)?),
        EntryOrder::Any if node.find("row")?.is_some() => {
            Array::by_entries([rows, columns], part("row")?, part("col")?, part("data")?)
        }
        EntryOrder::Any => {
            bail!(Unsupported, "Sparse arrays that do not have two axes are not supported.")
        }
    };
    Ok(matrix.map_err(|error| error.at(&node.path))?.at(&node.path))
}

/// A matrix's offsets, indices and data, by columns or else by rows.
pub async fn parts(matrix: &Array, order: EntryOrder) -> Result<(Offsets, Array, Array)> {
    let matrix = match order {
        EntryOrder::Columns => matrix.transposed().await?,
        _ => matrix.clone(),
    };
    let (offsets, entries) = matrix.entries()?.flatten().await?;
    // Indices that were transposed are uint32, and SciPy's are signed.
    let dtype = if matrix.form().width() <= i32::MAX as u64 { DType::Int32 } else { DType::Int64 };
    let indices =
        if matrix.groups().is_some() { entries.field(0) } else { entries.field(0).cast(dtype) };
    Ok((offsets, indices, entries.field(1)))
}
