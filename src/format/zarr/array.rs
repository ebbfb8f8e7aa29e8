//! An array's metadata, as a lazy array.

use std::rc::Rc;

use super::element::Element;
use super::files::ChunkFiles;
use super::json::JsonField;
use super::strings::StringChunks;
use crate::Result;
use crate::array::{Axis, Runs};
use crate::format::chunked::Chunked;
use crate::tree::{Array, Form, Stored};

/// The attribute in which xarray names the axes of an array of version 2.
pub const DIMENSIONS: &str = "_ARRAY_DIMENSIONS";

/// `names` are those of the axes, if it is a list with one for each.
pub fn open(files: ChunkFiles, names: JsonField) -> Result<Array> {
    let files = Rc::new(files);
    let metadata = &files.metadata;
    let axis = |name: JsonField| Axis { name: name.text().ok().map(str::to_owned), labels: None };
    let mut axes: Vec<_> = names.items().unwrap_or_default().into_iter().map(axis).collect();
    if axes.len() != metadata.shape.len() || axes.iter().all(|axis| axis.name.is_none()) {
        axes.clear();
    }
    let described = |form: Form| Form { axes, stored: Stored::new(files.clone()), ..form };
    let packed = match &metadata.element {
        Element::Fixed(packed) => packed,
        &Element::Strings(dtype) => {
            let form = described(Form::dense(dtype, metadata.shape.clone()));
            return Ok(Array::new(form, StringChunks::new(files.clone(), dtype)));
        }
    };
    let chunked = Chunked {
        last_rows: Default::default(),
        store: Box::new(files.clone()),
        cache: Rc::default(),
        id: 0,
        packed: packed.clone(),
        fill: metadata.fill.clone(),
        shape: files.extent.clone(),
        chunk_shape: metadata.unit().shape.clone(),
    };
    let form = described(packed.form(&metadata.shape));
    if !metadata.shape.is_empty() {
        return chunked.array(form);
    }
    let read =
        move |row: &Runs| chunked.packed.decode(chunked.elements(std::slice::from_ref(row))?, &[]);
    Ok(Array::new(form, read))
}
