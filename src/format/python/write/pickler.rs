//! Writing a tree as the Python objects that its nodes were.
//!
//! Only names of our own choosing are written, never one that came from a file.

use std::io::Write;

use super::instructions::Instructions;
use super::torch::{Tensors, is_tensor};
use super::{Notes, elements};
use crate::Result;
use crate::array::{Object, Values, volume};
use crate::format::python::literal;
use crate::format::python::objects::{spell, spell_rows};
use crate::format::python::pickle::LABEL_TENSOR;
use crate::format::python::pickle::opcodes::*;
use crate::source::task::{Pending, step};
use crate::tree::{Array, Container, Content, Form, Item, Node, Origin};

/// How many bytes of instructions are written out together.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Pickler<'a, 'n> {
    code: Instructions,
    out: &'a mut dyn Write,
    notes: &'a mut Notes<'n>,
    /// For `torch.save`'s format, the tensors that have been referred to.
    tensors: Option<Tensors>,
}

impl<'a, 'n> Pickler<'a, 'n> {
    pub fn new(out: &'a mut dyn Write, notes: &'a mut Notes<'n>, for_torch: bool) -> Self {
        let mut code = Instructions::default();
        code.op(&[PROTO, if for_torch { 2 } else { 3 }]);
        Pickler { code, out, notes, tensors: for_torch.then(Tensors::default) }
    }

    pub fn finish(mut self) -> Result<Tensors> {
        self.code.op(&[STOP]);
        self.flush(0)?;
        Ok(self.tensors.unwrap_or_default())
    }

    /// A node inside an object array without axes.
    pub async fn boxed(&mut self, node: &Node) -> Result<()> {
        self.code.begin_array(&[], None);
        self.node(node).await?;
        self.code.op(&[APPEND]).end_state();
        Ok(())
    }

    pub fn node<'s>(&'s mut self, node: &'s Node) -> Pending<'s, ()> {
        Box::pin(async move {
            self.flush(BUFFER_BYTES)?;
            if let (Some(tensors), Some(array)) = (&mut self.tensors, node.as_array())
                && is_tensor(array.form(), &node.origin)
                && step(|| node.attribute("class")).await? == Some(LABEL_TENSOR.into())
            {
                tensors.labelled(array, &mut self.code);
                return Ok(());
            }
            self.notes.enter(node).await?;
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
        })
    }

    async fn group(&mut self, node: &Node) -> Result<()> {
        let children = self.notes.walk.children(node).await?;
        if let Origin::Sequence(container, _) = node.origin {
            self.begin(container, &[children.len() as u64]);
            for (_, child) in &children {
                self.node(child).await?;
            }
            self.end(container);
            return Ok(());
        }
        if node.origin == Origin::OtherKeys {
            self.notes.warn("keys", "This dictionary's keys were written as text.");
        }
        self.code.op(&[EMPTY_DICT]);
        for (name, child) in &children {
            match name.parse() {
                Ok(int) if node.origin == Origin::IntKeys => self.code.int(int),
                _ => self.code.text(name),
            };
            self.node(child).await?;
            self.code.op(&[SETITEM]);
        }
        Ok(())
    }

    async fn array(&mut self, node: &Node, array: &Array) -> Result<()> {
        let form = array.form();
        let mut origin = node.origin.clone();
        if let Some(tensors) = &mut self.tensors {
            if is_tensor(form, &origin) {
                tensors.plain(array, &mut self.code);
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
            Origin::Plain | Origin::NumpyBytes | Origin::Ndarray | Origin::Tensor => {
                let packed = elements::plan(array, &origin, self.notes).await?;
                self.warn_of_array(&origin);
                let len = volume(&form.shape).saturating_mul(packed.size());
                self.code.begin_array(&form.shape, Some(&packed)).bytes_of(len);
                self.flush(0)?;
                elements::write(array, &packed, self.out).await?;
                self.code.end_state();
            }
            Origin::Sequence(container, _) if !form.shape.is_empty() => {
                let shape = object_shape(node).await?.unwrap_or_default();
                self.begin(container, &shape);
                let rows = origin.rows();
                for part in array.parts() {
                    for row in spell_rows(&part.load().await?, &rows)? {
                        self.flattened(&row, &rows, shape.len().saturating_sub(1))?;
                    }
                }
                self.end(container);
            }
            _ => self.object(&spell(array.load().await?, &origin)?, &origin)?,
        }
        Ok(())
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

    fn object(&mut self, object: &Object, origin: &Origin) -> Result<()> {
        let code = &mut self.code;
        match object {
            Object::None => _ = code.op(&[NONE]),
            Object::Bool(flag) => _ = code.op(&[if *flag { NEWTRUE } else { NEWFALSE }]),
            Object::Int(int) => _ = code.int(*int),
            Object::Float(float) => _ = code.op(&[BINFLOAT]).op(&float.to_be_bytes()),
            Object::Text(digits) if *origin == Origin::BigInt => {
                _ = code.op(&[LONG]).op(digits.as_bytes()).op(b"L\n")
            }
            Object::Text(text) => _ = code.text(text),
            Object::Bytes(bytes) if self.tensors.is_some() => {
                code.global("_codecs.encode").text(&literal::from_latin1(bytes));
                code.text("latin1").op(&[TUPLE2, REDUCE]);
            }
            Object::Bytes(bytes) => _ = code.bytes_of(bytes.len() as u64).op(bytes),
            Object::List(items) => {
                let container =
                    if let Origin::Sequence(own, _) = origin { *own } else { Container::List };
                self.begin(container, &[items.len() as u64]);
                let rows = origin.rows();
                items.iter().try_for_each(|item| self.object(item, &rows))?;
                self.end(container);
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
        self.flush(BUFFER_BYTES)
    }

    fn values(&mut self, values: &Values, origin: &Origin) -> Result<()> {
        let form = Form::of(values);
        if let Some(tensors) = self.tensors.as_mut().filter(|_| is_tensor(&form, origin)) {
            return tensors.in_memory(values, &mut self.code);
        }
        let is_scalar =
            form.shape.is_empty() && matches!(origin, Origin::NumpyScalar | Origin::Scalar);
        if is_scalar && form.dtype().is_some_and(|dtype| dtype.is_string()) {
            return self.object(&values.to_list()?, origin);
        }
        let packed = elements::plan_values(values, origin, self.notes)?;
        self.warn_of_array(origin);
        match is_scalar {
            true => self.code.global("numpy.core.multiarray.scalar").dtype(&packed),
            false => self.code.begin_array(&form.shape, Some(&packed)),
        };
        self.code.bytes_of(volume(&form.shape).saturating_mul(packed.size()));
        elements::put(values, &packed, &mut self.code.bytes)?;
        self.code.op(if is_scalar { &[TUPLE2, REDUCE] } else { &[TUPLE, BUILD] });
        Ok(())
    }

    fn warn_of_array(&mut self, origin: &Origin) {
        if self.tensors.is_some() {
            self.notes
                .warn("object", "This is NumPy's, so `torch.load` needs `weights_only=False`.");
        } else if *origin == Origin::Tensor {
            self.notes.warn("object", "This tensor was written as a NumPy array.");
        }
    }

    /// Starts a sequence, whose items follow.
    fn begin(&mut self, container: Container, shape: &[u64]) {
        match container {
            Container::List => self.code.op(&[EMPTY_LIST]),
            Container::Tuple => &mut self.code,
            Container::Set => self.code.global("builtins.set").op(&[EMPTY_LIST]),
            Container::Objects(_) => self.code.begin_array(shape, None),
        }
        .op(&[MARK]);
    }

    fn end(&mut self, container: Container) {
        match container {
            Container::List => self.code.op(&[APPENDS]),
            Container::Tuple => self.code.op(&[TUPLE]),
            Container::Set => self.code.op(&[APPENDS, TUPLE1, REDUCE]),
            Container::Objects(_) => self.code.op(&[APPENDS]).end_state(),
        };
    }

    /// Writes the instructions out, if there are at least so many bytes of them.
    fn flush(&mut self, least: usize) -> Result<()> {
        if self.code.bytes.len() >= least {
            self.out.write_all(&self.code.bytes)?;
            self.code.bytes.clear();
        }
        Ok(())
    }
}

/// The shape of a node that was an object array.
pub async fn object_shape(node: &Node) -> Result<Option<Vec<u64>>> {
    let Origin::Sequence(Container::Objects(rank), _) = node.origin else { return Ok(None) };
    let Some(array) = node.as_array() else {
        return Ok(Some(vec![step(|| node.names()).await?.len() as u64]));
    };
    let mut shape = array.form().shape.clone();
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
