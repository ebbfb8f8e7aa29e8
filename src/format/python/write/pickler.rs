//! Writing a tree as the Python objects that its nodes were.
//!
//! Only names of our own choosing are written, never one that came from a file.

use std::io::Write;

use super::instructions::Instructions;
use super::torch::{Tensors, is_tensor};
use super::{Notes, elements, fortran};
use crate::Result;
use crate::array::{Object, Values, volume};
use crate::format::packed::Packed;
use crate::format::python::ndarray::{Class, Ndarray};
use crate::format::python::objects::{spell, spell_rows};
use crate::format::python::pickle::opcodes::*;
use crate::format::python::pickle::{
    Dict, LABEL_TENSOR, NUMPY_SCALAR, Original, Sequence, Spelt, StringClass, Wrapping,
};
use crate::format::python::{dtype, mask};
use crate::source::task::{Pending, step};
use crate::tree::{Array, Container, Content, Form, Item, Node, Origin};

/// How many bytes of instructions are written out together.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Pickler<'a, 'n> {
    pub(super) code: Instructions,
    out: &'a mut dyn Write,
    pub(super) notes: &'a mut Notes<'n>,
    /// For `torch.save`'s format, the tensors that have been referred to.
    tensors: Option<Tensors>,
    /// How much has been written since copying last let the host in.
    pub(super) step_bytes: usize,
}

impl<'a, 'n> Pickler<'a, 'n> {
    pub fn new(out: &'a mut dyn Write, notes: &'a mut Notes<'n>, for_torch: bool) -> Self {
        let (code, tensors) = (Instructions::new(for_torch), for_torch.then(Tensors::default));
        Pickler { code, out, notes, tensors, step_bytes: 0 }
    }

    pub fn finish(mut self) -> Result<Tensors> {
        self.code.op(&[STOP]);
        self.flush()?;
        Ok(self.tensors.unwrap_or_default())
    }

    pub fn node<'s>(&'s mut self, node: &'s Node) -> Pending<'s, ()> {
        Box::pin(async move {
            match Original::of(node).map(|original| original.wrapping) {
                Some(Wrapping::Own) => self.wrapped(node).await,
                _ => self.bare(node).await,
            }
        })
    }

    /// A node inside an object array without axes.
    pub async fn wrapped(&mut self, node: &Node) -> Result<()> {
        self.notes.path = node.path.clone();
        self.begin(&Sequence::new(Container::Objects(0), Vec::new()));
        self.bare(node).await?;
        self.code.end(Container::Objects(0));
        Ok(())
    }

    async fn bare(&mut self, node: &Node) -> Result<()> {
        self.flush_if_full()?;
        if let Some(named) = node.stored.get() {
            return self.named(node, named).await;
        }
        if let (Some(tensors), Some(array)) = (&mut self.tensors, node.as_array())
            && is_tensor(array.form(), &node.origin)
            && step(|| node.attribute("class")).await? == Some(LABEL_TENSOR.into())
        {
            tensors.labelled(array, &node.origin, &mut self.code);
            return Ok(());
        }
        self.notes.enter(node).await?;
        if let Some(loss) = Original::of(node).and_then(|original| original.value().loss()) {
            self.notes.warn("dropped", loss);
        }
        match (&node.item, &node.origin) {
            (Item::Array(array), _) => return self.array(node, array).await,
            (Item::Group(_), _) => return self.group(node).await,
            (Item::Other(_), Origin::None) => {}
            (Item::Other(what), _) => {
                self.notes.warn("object", &format!("This is {what}, and was written as None."))
            }
        }
        self.code.op(&[NONE]);
        Ok(())
    }

    async fn group(&mut self, node: &Node) -> Result<()> {
        let children = self.notes.walk.children(node).await?;
        let Origin::Sequence(container, _) = node.origin else {
            return self.dict(node, &children).await;
        };
        self.begin(&Sequence::new(container, vec![children.len() as u64]));
        for (position, (_, child)) in (0..).zip(&children) {
            self.code.before_item(container, position);
            self.node(child).await?;
        }
        self.code.end(container);
        Ok(())
    }

    async fn dict(&mut self, node: &Node, children: &[(String, Node)]) -> Result<()> {
        let (dict, keys) = match Original::of(node) {
            Some(original) => step(|| Ok((original.value().dict(), original.keys()?))).await?,
            None => (Dict::default(), Default::default()),
        };
        if keys.values().any(Option::is_none) {
            self.notes.warn("keys", "Keys of unknown classes were written as text.");
        }
        self.code.begin_dict(dict.mapping);
        for (name, child) in children {
            match keys.get(name) {
                Some(&Some(key)) => self.copy(key).await?,
                _ => _ = self.code.text(name),
            }
            self.node(child).await?;
            self.code.op(&[SETITEM]);
        }
        self.end_dict(dict).await
    }

    async fn array(&mut self, node: &Node, array: &Array) -> Result<()> {
        if let Some(selection) = Original::of(node).and_then(|original| original.selection(array)) {
            let mut spelt = step(|| selection.spelt()).await?;
            // An npy makes an object array of a list.
            if let (Spelt::Sequence(own, _), Origin::Sequence(wanted, _)) =
                (&mut spelt, &node.origin)
            {
                own.container = *wanted;
            }
            return self.spell(spelt).await;
        }
        let form = array.form();
        let mut origin = node.origin.clone();
        if let Some(tensors) = &mut self.tensors {
            if is_tensor(form, &origin) {
                tensors.plain(array, &origin, &mut self.code);
                return Ok(());
            }
            // Torch loads dictionaries and lists without being told to trust the file.
            match (&form.content, &origin) {
                (Content::Record(_), Origin::Plain) => return self.group(node).await,
                (Content::Dense(dtype), Origin::Plain) if dtype.is_string() => {
                    origin = form.shape.iter().fold(Origin::Scalar, |rows, _| Origin::list(rows));
                }
                _ => {}
            }
        }
        match origin {
            Origin::Sequence(container, _) if !form.shape.is_empty() => {
                let shape = object_shape(node).await?.unwrap_or_else(|| vec![array.len()]);
                let (rows, depth, mut position) = (origin.rows(), shape.len() - 1, 0);
                self.begin(&Sequence::new(container, shape));
                let mut parts = array.parts();
                while let Some(part) = parts.next().await? {
                    for row in spell_rows(&part, &rows)? {
                        self.code.before_item(container, position);
                        self.flattened(&row, &rows, depth)?;
                        position += 1;
                    }
                }
                self.code.end(container);
                Ok(())
            }
            Origin::Plain
            | Origin::NumpyBytes
            | Origin::Ndarray
            | Origin::Masked
            | Origin::Tensor { .. } => self.ndarray(node, array).await,
            _ => self.object(&spell(array.load().await?, &origin)?, &origin),
        }
    }

    async fn ndarray(&mut self, node: &Node, array: &Array) -> Result<()> {
        let form = array.form();
        let packed = elements::plan(array, &node.origin, self.notes).await?;
        let is_fortran = fortran::is_kept(form, &packed, self.notes);
        let class = Ndarray::of(form).map_or(Class::Ndarray, |stored| stored.class);
        self.warn_of_array(&node.origin);
        if class == Class::Other {
            self.notes.warn("dropped", "This array's class is not NumPy's, and was left out.");
        }
        if node.origin == Origin::Masked {
            let [data, flags] = mask::parts(array, &packed);
            self.code.new_masked_array(class.name(form)).begin_state(
                &form.shape,
                &packed,
                is_fortran,
            );
            self.elements(&data, &packed, is_fortran).await?;
            self.elements(&flags, &mask::element(&packed), is_fortran).await?;
            match Original::of(node).and_then(Original::fill_value) {
                Some(fill) => self.copy(fill).await?,
                None => _ = self.code.op(&[NONE]),
            }
        } else if class == Class::OverBuffer && dtype::order(&packed) == ">" {
            self.code.global("numpy.ndarray").op(&[MARK]).counts(&form.shape).dtype(&packed);
            self.code.global("builtins.bytearray");
            self.elements(array, &packed, is_fortran).await?;
            self.code.op(&[TUPLE1, REDUCE]).int(0).op(&[NONE]);
            self.code.text(if is_fortran { "F" } else { "C" }).op(&[TUPLE, REDUCE]);
            return Ok(());
        } else {
            self.code.new_array(class.name(form)).begin_state(&form.shape, &packed, is_fortran);
            self.elements(array, &packed, is_fortran).await?;
        }
        self.code.end_state();
        Ok(())
    }

    /// An array's elements as `bytes`.
    async fn elements(&mut self, array: &Array, packed: &Packed, is_fortran: bool) -> Result<()> {
        let len = volume(&array.form().shape).saturating_mul(packed.size());
        self.code.bytes_of(len);
        let out: &mut dyn Write = if len < BUFFER_BYTES as u64 {
            &mut self.code.bytes
        } else {
            self.flush()?;
            self.out
        };
        match is_fortran {
            true => fortran::write(array, packed, out).await,
            false => elements::write(array, packed, out).await,
        }
    }

    /// The objects that lie `depth` lists deep, since an object array lists all its own in one.
    fn flattened(&mut self, object: &Object, origin: &Origin, depth: usize) -> Result<()> {
        match object {
            Object::List(items) if depth > 0 => {
                let rows = origin.rows();
                items.iter().try_for_each(|item| self.flattened(item, &rows, depth - 1))
            }
            _ => self.object(object, origin),
        }
    }

    pub(super) fn object(&mut self, object: &Object, origin: &Origin) -> Result<()> {
        let code = &mut self.code;
        match object {
            Object::None => _ = code.op(&[NONE]),
            Object::Bool(flag) => _ = code.bool(*flag),
            Object::Int(int) => _ = code.int(*int),
            Object::Float(float) => _ = code.float(*float),
            Object::Text(digits) if *origin == Origin::BigInt => _ = code.big_int(digits),
            Object::Text(text) => _ = code.text(text),
            Object::Bytes(bytes) => _ = code.string(StringClass::Bytes, bytes),
            Object::List(items) => {
                let container =
                    if let Origin::Sequence(own, _) = origin { *own } else { Container::List };
                self.begin(&Sequence::new(container, vec![items.len() as u64]));
                let rows = origin.rows();
                items.iter().try_for_each(|item| self.object(item, &rows))?;
                self.code.end(container);
            }
            Object::Dict(entries) if let Origin::Tuple(container, _) = *origin => {
                self.begin(&Sequence::new(container, vec![entries.len() as u64]));
                for (position, (name, value)) in entries.iter().enumerate() {
                    self.object(value, origin.field(position, name))?;
                }
                self.code.end(container);
            }
            Object::Dict(entries) => {
                code.op(&[EMPTY_DICT, MARK]);
                for (position, (name, value)) in entries.iter().enumerate() {
                    self.code.text(name);
                    self.object(value, origin.field(position, name))?;
                }
                self.code.op(&[SETITEMS]);
            }
            Object::Array(values) => self.values(values, origin)?,
        }
        self.flush_if_full()
    }

    fn values(&mut self, values: &Values, origin: &Origin) -> Result<()> {
        let form = Form::of(values);
        if let Some(tensors) = self.tensors.as_mut().filter(|_| is_tensor(&form, origin)) {
            return tensors.in_memory(values, origin, &mut self.code);
        }
        let is_scalar =
            form.shape.is_empty() && matches!(origin, Origin::NumpyScalar | Origin::Scalar);
        if is_scalar && form.dtype().is_some_and(|dtype| dtype.is_string()) {
            return self.object(&values.to_list()?, origin);
        }
        let packed = elements::plan_values(values, origin, self.notes)?;
        self.warn_of_array(origin);
        match is_scalar {
            true => self.code.global(NUMPY_SCALAR).dtype(&packed),
            false => self.code.new_array("numpy.ndarray").begin_state(&form.shape, &packed, false),
        };
        self.code.bytes_of(volume(&form.shape).saturating_mul(packed.size()));
        elements::put(values, &packed, &mut self.code.bytes)?;
        self.code.op(if is_scalar { &[TUPLE2, REDUCE] } else { &[TUPLE, BUILD] });
        Ok(())
    }

    pub(super) fn warn_of_array(&mut self, origin: &Origin) {
        if self.tensors.is_some() {
            self.notes
                .warn("object", "This is NumPy's, so `torch.load` needs `weights_only=False`.");
        } else if matches!(origin, Origin::Tensor { .. }) {
            self.notes.warn("object", "This tensor was written as a NumPy array.");
        }
    }

    /// Starts a sequence, whose items follow.
    pub(super) fn begin(&mut self, sequence: &Sequence) {
        match sequence.container {
            Container::Objects(_) => self.warn_of_array(&Origin::Ndarray),
            Container::File if sequence.shape == [0] => {
                self.notes.warn("object", "No pickle is left, so the file holds an empty list.")
            }
            _ => {}
        }
        self.code.begin(sequence);
    }

    pub(super) fn flush_if_full(&mut self) -> Result<()> {
        if self.code.bytes.len() < BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        self.out.write_all(&self.code.bytes)?;
        self.step_bytes = self.step_bytes.saturating_add(self.code.bytes.len());
        self.code.bytes.clear();
        Ok(())
    }
}

/// The shape of a node that was an object array.
pub async fn object_shape(node: &Node) -> Result<Option<Vec<u64>>> {
    let Origin::Sequence(Container::Objects(rank), _) = node.origin else { return Ok(None) };
    let Some(array) = node.as_array() else {
        return Ok(Some(vec![step(|| node.names()).await?.len() as u64]));
    };
    let (mut shape, rank) = (array.form().shape.clone(), usize::from(rank));
    if shape.len() < rank && array.len() > 0 {
        // Further axes over ragged values are rows of equal length.
        let mut first = array.take(&(0..1).into()).load().await?;
        while let Values::Ragged(ragged) = first {
            shape.extend(ragged.offsets().sizes().next());
            first = ragged.into_items();
        }
    }
    shape.resize(rank, 0);
    Ok(Some(shape))
}
