//! The values that nodes were made of, for an export to copy.
//!
//! A list reads as one array, which forgets how each item was spelt: `1` among floats, a key that
//! only some dictionaries have, a tuple among lists. So an export takes the items themselves.

use std::rc::Rc;

use foldhash::HashMap;

use super::Pickle;
use super::heap::{Mapping, StringClass, Thing, Value};
use super::machine::KEPT_BYTES;
use super::ndarray::{MASKED_ARRAY, NUMPY_SCALAR, RECONSTRUCT};
use super::nodes::{Interpreted, Wrapping};
use crate::array::{Object, Rows, volume};
use crate::format::packed::Packed;
use crate::format::python::dtype;
use crate::format::python::ndarray::Class;
use crate::tree::{Array, Container, Node, Stored};
use crate::{Result, limits};

/// What the reader leaves on each of a pickle's nodes.
pub struct Original {
    pub(super) pickle: Rc<Pickle>,
    pub(super) value: Value,
    pub wrapping: Wrapping,
    /// The array that the value reads as, if its rows are the value's items.
    array: Option<Array>,
    /// Those items, if they are only some of the value's, as one column of a block is.
    pub(super) cells: Option<Cells>,
}

/// An array of objects, in C order.
pub(super) struct Cells {
    pub shape: Vec<u64>,
    pub items: Vec<Value>,
}

/// A value that can be copied: it is finite, and made only of types whose names we know.
#[derive(Clone, Copy)]
pub struct Pickled<'a> {
    pickle: &'a Rc<Pickle>,
    value: Value,
    /// For a row of a record array, the fields that are kept, unless all are.
    fields: Option<&'a [KeptField]>,
}

/// A field's name, and its position among those that were read.
type KeptField = (String, usize);

type Each<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// One level of a [`Pickled`] value.
pub enum Spelt<'a> {
    /// `None`, or a real number.
    Scalar(Object),
    BigInt(&'a str),
    Complex([f64; 2]),
    String(StringClass, Vec<u8>),
    NumpyScalar(Packed, Vec<u8>),
    Sequence(Sequence, Each<'a, Pickled<'a>>),
    Dict(Dict<'a>, Each<'a, [Pickled<'a>; 2]>),
    /// An array or a tensor.
    Node(Box<Node>),
}

/// A sequence without its items.
pub struct Sequence {
    pub container: Container,
    pub shape: Vec<u64>,
    /// The element of a NumPy array of records that hold objects.
    pub record: Option<Packed>,
    pub is_recarray: bool,
}

impl Sequence {
    pub fn new(container: Container, shape: Vec<u64>) -> Sequence {
        Sequence { container, shape, record: None, is_recarray: false }
    }
}

/// A dictionary without its entries.
#[derive(Clone, Copy, Default)]
pub struct Dict<'a> {
    pub mapping: Mapping,
    /// An `OrderedDict`'s own, in which torch keeps the versions of a model's layers.
    pub attributes: Option<Pickled<'a>>,
}

/// Some rows and fields of a value that reads as an array.
pub struct Selection<'a> {
    whole: Pickled<'a>,
    rows: Rows,
    fields: Option<Vec<KeptField>>,
    cells: Option<&'a Cells>,
}

impl Pickle {
    /// Leaves on a node the value that it was made of.
    pub(super) fn remembered(
        self: &Rc<Pickle>,
        node: Node,
        value: Value,
        wrapping: Wrapping,
    ) -> Node {
        let is_copied = match self.heap.call(value) {
            None => !matches!(self.heap.thing(value), Some(Thing::Persistent(_))),
            Some((RECONSTRUCT, _, state)) => {
                let data = self.heap.items(state).and_then(<[Value]>::last);
                data.is_some_and(|&data| self.heap.items(data).is_some())
            }
            Some((name, ..)) => matches!(name, "builtins.complex" | NUMPY_SCALAR),
        };
        let array = node.as_array().filter(|_| is_copied).cloned();
        let mut node = node;
        node.stored =
            Stored::new(Original { pickle: self.clone(), value, wrapping, array, cells: None });
        node
    }

    /// Leaves on an array's node the items of `block` that its rows were made of.
    pub(super) fn of_cells(self: &Rc<Pickle>, mut node: Node, block: Value, cells: Cells) -> Node {
        let (pickle, array) = (self.clone(), node.as_array().cloned());
        let (wrapping, cells) = (Wrapping::None, Some(cells));
        node.stored = Stored::new(Original { pickle, value: block, wrapping, array, cells });
        node
    }

    /// Whether a value that no node has vouched for is plain data.
    fn can_copy(&self, value: Value, depth: usize) -> bool {
        let all = |values: &[Value]| {
            depth < limits::DEPTH
                && self.spend(values.len()).is_ok()
                && values.iter().all(|&inner| self.can_copy(inner, depth + 1))
        };
        match self.view_as_is(value) {
            Ok(Interpreted::Sequence(_, items)) => all(items),
            Ok(Interpreted::Dict(entries)) => {
                all(entries.as_flattened()) && all(self.heap.extra(value).as_slice())
            }
            Ok(Interpreted::Objects { .. } | Interpreted::Inert) | Err(_) => false,
            Ok(_) => true,
        }
    }
}

impl Original {
    pub fn of(node: &Node) -> Option<&Original> {
        node.stored.get()
    }

    pub fn value(&self) -> Pickled<'_> {
        Pickled { pickle: &self.pickle, value: self.value, fields: None }
    }

    /// Which of the value's rows and fields `array` has, unless it was changed in some other way.
    pub fn selection(&self, array: &Array) -> Option<Selection<'_>> {
        let (whole, read) = (self.value(), self.array.as_ref()?);
        let rows = array.selection().clone();
        let cells = self.cells.as_ref();
        if array.is(read) {
            return Some(Selection { whole, rows, fields: None, cells });
        }
        // A table builds its records anew, from the fields.
        let stored: HashMap<String, (Array, usize)> =
            read.fields().into_iter().zip(0..).map(|((name, own), at)| (name, (own, at))).collect();
        let mut kept = Vec::new();
        for (name, field) in array.fields() {
            let (own, position) = stored.get(&name)?;
            let has_the_rows = field.selection().iter().eq(rows.iter());
            (field.is(own) && has_the_rows).then(|| kept.push((name, *position)))?;
        }
        let is_all = kept.iter().map(|field| field.1).eq(0..stored.len());
        (!kept.is_empty()).then(|| Selection {
            whole,
            rows,
            fields: (!is_all).then_some(kept),
            cells,
        })
    }

    /// A dictionary's keys by the names of its children, with `None` for one that cannot be copied.
    pub fn keys(&self) -> Result<HashMap<String, Option<Pickled<'_>>>> {
        let keys = self.pickle.unmetered(|| self.pickle.named_keys(self.value))?;
        let key =
            |(name, key)| (name, self.pickle.can_copy(key, 0).then(|| self.value().other(key)));
        Ok(self.pickle.within_one_pass(|| keys.into_iter().map(key).collect()))
    }

    /// What a masked array fills its gaps with, unless that is the default.
    pub fn fill_value(&self) -> Option<Pickled<'_>> {
        let fill = *self.pickle.heap.items(self.pickle.heap.call(self.value)?.2)?.get(6)?;
        // Anything but a plain array or scalar could lead back here.
        let can_copy = self.pickle.heap.call(fill).is_some_and(|call| call.0 != MASKED_ARRAY)
            && self.pickle.within_one_pass(|| self.pickle.can_copy(fill, 0));
        can_copy.then(|| self.value().other(fill))
    }
}

impl Selection<'_> {
    pub fn spelt(&self) -> Result<Spelt<'_>> {
        let Selection { whole, rows, fields, cells } = self;
        let column = cells.map(|Cells { shape, items }| {
            (Sequence::new(Container::Objects(shape.len() as u8), shape.clone()), &items[..])
        });
        let Some((mut sequence, items)) = column.or(whole.sequence()?) else {
            return whole.spelt();
        };
        let width = volume(&sequence.shape[1..]) as usize;
        sequence.shape[0] = rows.count();
        if let (Some(Packed::Record { fields: all, .. }), Some(kept)) = (&sequence.record, fields) {
            let field = |(name, at): &KeptField| (name.clone(), all[*at].packed.clone());
            sequence.record = Some(dtype::dense_record(kept.iter().map(field)));
        }
        let items = rows.iter().flat_map(move |row| &items[row as usize * width..][..width]);
        let item = |&value| Pickled { value, fields: fields.as_deref(), ..*whole };
        Ok(Spelt::Sequence(sequence, Box::new(items.map(item))))
    }
}

impl<'a> Pickled<'a> {
    /// Whether this value, or the array that it is, has long bytes or any in the file.
    pub fn needs_steps(self) -> bool {
        let heap = &self.pickle.heap;
        let is_long = |&value: &Value| match (value, heap.thing(value)) {
            (Value::String(span, _), _) => span.range().len() as u64 > KEPT_BYTES,
            (_, thing) => matches!(thing, Some(Thing::Stored(..) | Thing::Persistent(_))),
        };
        match heap.call(self.value) {
            Some((name, args, state)) => {
                let mut parts = args.iter().chain(heap.items(state).unwrap_or_default());
                name.starts_with("torch.") || parts.any(is_long)
            }
            None => is_long(&self.value),
        }
    }

    pub fn spelt(self) -> Result<Spelt<'a>> {
        let (pickle, heap) = (self.pickle, &self.pickle.heap);
        if let Value::Digits(span) = self.value {
            return Ok(Spelt::BigInt(heap.spelt(span)));
        }
        if let Some(parts) = heap.complex(self.value) {
            return Ok(Spelt::Complex(parts));
        }
        if let Some((NUMPY_SCALAR, &[dtype, data], _)) = heap.call(self.value) {
            let element = pickle.unmetered(|| pickle.dtype(dtype, 0))?;
            return Ok(Spelt::NumpyScalar(element, pickle.bytes(data)?.into_owned()));
        }
        Ok(match pickle.unmetered(|| pickle.view_as_is(self.value))? {
            Interpreted::None => Spelt::Scalar(Object::None),
            Interpreted::Number(number) => Spelt::Scalar(number),
            Interpreted::String(string, spelling) => {
                Spelt::String(spelling.class, pickle.bytes(string)?.into_owned())
            }
            Interpreted::Array(node) => {
                Spelt::Node(pickle.remembered(node, self.value, Wrapping::None).into())
            }
            Interpreted::Dict(entries) => Spelt::Dict(self.dict(), self.entries(entries)),
            view => {
                let (sequence, items) =
                    self.sequence_in(view)?.ok_or_else(|| super::malformed("value"))?;
                let items: Each<Value> = match self.fields {
                    Some(kept) => {
                        Box::new(kept.iter().filter_map(|(_, at)| items.get(*at).copied()))
                    }
                    None => Box::new(items.iter().copied()),
                };
                Spelt::Sequence(sequence, Box::new(items.map(move |item| self.other(item))))
            }
        })
    }

    /// The class and attributes, if this is a dictionary.
    pub fn dict(self) -> Dict<'a> {
        let pickle = self.pickle;
        let Some(&Thing::Dict(mapping, _)) = pickle.heap.thing(self.value) else {
            return Dict::default();
        };
        let can_copy = |&attributes: &Value| {
            mapping == Mapping::Ordered
                && pickle.heap.entries(attributes).is_some()
                && pickle.within_one_pass(|| pickle.can_copy(attributes, 0))
        };
        let attributes = pickle.heap.extra(self.value).filter(can_copy);
        Dict { mapping, attributes: attributes.map(|attributes| self.other(attributes)) }
    }

    /// What of the value itself no export keeps.
    pub fn loss(self) -> Option<&'static str> {
        let heap = &self.pickle.heap;
        let has_entries = |state| heap.entries(state).is_some_and(|all| !all.is_empty());
        let data = |state| heap.items(*heap.items(state)?.get(4)?);
        Some(match (heap.thing(self.value)?, heap.call(self.value)) {
            (Thing::Dict(..) | Thing::Sequence(..), _) => {
                heap.extra(self.value).filter(|_| self.dict().attributes.is_none())?;
                "This container's attributes, default or greatest length were left out."
            }
            (Thing::Persistent(_), _) => "This was a bare storage, and was written as a tensor.",
            (_, Some((MASKED_ARRAY, _, state))) if data(state).is_some() => {
                "The mask of this array of objects was left out, and its masked items are None."
            }
            (_, Some((RECONSTRUCT, _, state))) if data(state).is_some() => {
                match (self.array_class()?, heap.call(*heap.items(state)?.get(2)?)?.0) {
                    (Class::Ndarray | Class::Recarray, "numpy.dtype") => return None,
                    (_, "numpy.dtype") => "This array of objects was written as a plain ndarray.",
                    _ => "This array's dtype, such as StringDType, was written as object.",
                }
            }
            (_, Some((name, &[.., state], _)))
                if name.starts_with("torch.") && has_entries(state) =>
            {
                "The Python attributes of this tensor were left out."
            }
            _ => return None,
        })
    }

    fn array_class(self) -> Option<Class> {
        let heap = &self.pickle.heap;
        let (RECONSTRUCT, &[class, ..], _) = heap.call(self.value)? else { return None };
        Some(Class::named(heap.global(class)))
    }

    fn other(self, value: Value) -> Pickled<'a> {
        Pickled { value, fields: None, ..self }
    }

    fn entries(self, entries: &'a [[Value; 2]]) -> Each<'a, [Pickled<'a>; 2]> {
        let pair = move |entry: &[Value; 2]| entry.map(|value| self.other(value));
        let Some(kept) = self.fields else { return Box::new(entries.iter().map(pair)) };
        let find = move |(name, position): &KeptField| {
            let mut likeliest_first = entries.get(*position).into_iter().chain(entries);
            likeliest_first.find(|entry| self.pickle.heap.text(entry[0]) == Some(name))
        };
        Box::new(kept.iter().filter_map(find).map(pair))
    }

    fn sequence(self) -> Result<Option<(Sequence, &'a [Value])>> {
        self.sequence_in(self.pickle.unmetered(|| self.pickle.view_as_is(self.value))?)
    }

    fn sequence_in(self, view: Interpreted<'a>) -> Result<Option<(Sequence, &'a [Value])>> {
        Ok(match view {
            Interpreted::Sequence(container, items) => {
                Some((Sequence::new(container, vec![items.len() as u64]), items))
            }
            Interpreted::Objects { shape, dtype, names, items } => {
                let record = names.map(|_| self.pickle.unmetered(|| self.pickle.dtype(dtype, 0)));
                let container = Container::Objects(shape.len() as u8);
                let is_recarray = self.array_class() == Some(Class::Recarray);
                Some((
                    Sequence { container, shape, record: record.transpose()?, is_recarray },
                    items,
                ))
            }
            _ => None,
        })
    }
}
