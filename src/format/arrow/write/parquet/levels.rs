//! Nested arrays as Parquet has them: a *slot* for each value, missing value and empty list of a leaf.
//!
//! A slot's repetition level tells in which list it is a further item, and is 0 where a row starts.
//! Its definition level counts the optional fields and list items that are there on the way to it.

use std::ops::Range;

use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field};
use deckle_kernels::parquet::plain::resize;

use crate::Result;
use crate::format::arrow::types;
use crate::format::arrow::write::refusal::refused;

/// A leaf's array, and those around it.
pub struct Leaf<'a> {
    /// The outermost first, and the leaf's own last.
    layers: Vec<Layer<'a>>,
    pub data: &'a ArrayData,
    /// If it is a dictionary, each value's position among the categories.
    pub keys: Vec<u32>,
}

#[derive(Clone)]
struct Layer<'a> {
    data: &'a ArrayData,
    nulls: Option<NullBuffer>,
    is_optional: bool,
    /// The level of each element but the first of the list that it is in.
    repetition: u8,
    /// The level of an element that is there.
    definition: u8,
}

/// The leaves of an array, depth first. Their levels must fit in a byte.
pub fn leaves<'a>(field: &Field, data: &'a ArrayData) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    descend(field, data, Vec::new(), &mut leaves);
    leaves
}

fn descend<'a>(
    field: &Field,
    data: &'a ArrayData,
    mut layers: Vec<Layer<'a>>,
    leaves: &mut Vec<Leaf<'a>>,
) {
    let (repetition, definition) = layers.last().map_or((0, 0), |outer| {
        let step = u8::from(!matches!(outer.data.data_type(), DataType::Struct(_)));
        (outer.repetition + step, outer.definition + step)
    });
    let (is_optional, keys) = (field.is_nullable(), keys(data));
    let definition = definition + u8::from(is_optional);
    layers.push(Layer { data, nulls: nulls(data, &keys), is_optional, repetition, definition });
    let inner = types::inner(data.data_type());
    if inner.is_empty() {
        return leaves.push(Leaf { layers, data, keys });
    }
    for (field, data) in inner.into_iter().zip(data.child_data()) {
        descend(field, data, layers.clone(), leaves);
    }
}

fn keys(data: &ArrayData) -> Vec<u32> {
    let DataType::Dictionary(key, _) = data.data_type() else { return Vec::new() };
    let width = key.primitive_width().unwrap_or(1);
    let keys = resize(data.buffers()[0].to_vec(), width, size_of::<u32>(), false);
    keys.as_chunks().0.iter().map(|key| u32::from_le_bytes(*key)).collect()
}

/// Arrow has no flags for the null type, nor for a value whose category is missing.
fn nulls(data: &ArrayData, keys: &[u32]) -> Option<NullBuffer> {
    match (data.data_type(), data.child_data()) {
        (DataType::Null, _) => Some(NullBuffer::new_null(data.len())),
        (DataType::Dictionary(..), [categories]) if categories.null_count() > 0 => {
            let is_valid = |at| data.is_valid(at) && categories.is_valid(keys[at] as usize);
            Some(BooleanBuffer::collect_bool(data.len(), is_valid).into())
        }
        _ => data.nulls().cloned(),
    }
}

impl Layer<'_> {
    /// The level of an element that is missing.
    fn missing(&self) -> Result<u8> {
        let level = self.is_optional.then(|| self.definition - 1);
        level.ok_or_else(|| refused("a value is missing in a field that requires one"))
    }

    /// The items of one list.
    fn span(&self, list: usize) -> Range<usize> {
        let small = |buffer, at| self.data.buffer::<i32>(buffer)[at] as usize;
        let large = |buffer, at| self.data.buffer::<i64>(buffer)[at] as usize;
        match *self.data.data_type() {
            DataType::FixedSizeList(_, len) => list * len as usize..(list + 1) * len as usize,
            DataType::LargeList(_) => large(0, list)..large(0, list + 1),
            DataType::ListView(_) => small(0, list)..small(0, list) + small(1, list),
            DataType::LargeListView(_) => large(0, list)..large(0, list) + large(1, list),
            _ => small(0, list)..small(0, list + 1),
        }
    }
}

/// The slots of one page.
#[derive(Default)]
pub struct Levels {
    pub repetitions: Vec<u8>,
    pub definitions: Vec<u8>,
    next_repetition: u8,
    positions: Vec<u32>,
}

impl Levels {
    /// Appends the slots of `rows`, and gives the positions of their values in the leaf.
    pub fn append(&mut self, leaf: &Leaf, rows: Range<usize>) -> Result<&[u32]> {
        self.positions.clear();
        self.visit(&leaf.layers, rows)?;
        Ok(&self.positions)
    }

    fn visit(&mut self, layers: &[Layer], elements: Range<usize>) -> Result<()> {
        let (layer, inner) = (&layers[0], &layers[1..]);
        let Some(nulls) = &layer.nulls else { return self.visit_present(layer, inner, elements) };
        if inner.is_empty() {
            return self.visit_values(layer, nulls, elements);
        }
        let mut start = elements.start;
        for missing in elements.clone().filter(|&at| nulls.is_null(at)) {
            self.visit_present(layer, inner, start..missing)?;
            self.push(layer, 1, layer.missing()?);
            start = missing + 1;
        }
        self.visit_present(layer, inner, start..elements.end)
    }

    fn visit_present(&mut self, layer: &Layer, inner: &[Layer], run: Range<usize>) -> Result<()> {
        if run.is_empty() {
            return Ok(());
        }
        if inner.is_empty() {
            self.push(layer, run.len(), layer.definition);
            self.positions.extend(run.start as u32..run.end as u32);
            return Ok(());
        }
        if let DataType::Struct(_) = layer.data.data_type() {
            return self.visit(inner, run);
        }
        for list in run {
            match layer.span(list) {
                items if items.is_empty() => self.push(layer, 1, layer.definition),
                items => self.visit(inner, items)?,
            }
            self.next_repetition = layer.repetition;
        }
        Ok(())
    }

    fn visit_values(&mut self, leaf: &Layer, nulls: &NullBuffer, run: Range<usize>) -> Result<()> {
        let first_slot = self.definitions.len();
        self.push(leaf, run.len(), leaf.definition);
        for (at, definition) in run.zip(&mut self.definitions[first_slot..]) {
            if nulls.is_valid(at) {
                self.positions.push(at as u32);
            } else {
                *definition = leaf.missing()?;
            }
        }
        Ok(())
    }

    /// Appends a slot for each of `count` elements of `layer`, which is at least one.
    fn push(&mut self, layer: &Layer, count: usize, definition: u8) {
        let slots = self.definitions.len() + count;
        self.definitions.resize(slots, definition);
        self.repetitions.push(self.next_repetition);
        self.repetitions.resize(slots, layer.repetition);
        self.next_repetition = layer.repetition;
    }
}
