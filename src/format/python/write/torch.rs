//! Writing what `torch.save` does: a pickle that refers to storages, and then those.

use std::io::Write;

use super::instructions::Instructions;
use super::pickler::Pickler;
use super::{Notes, elements};
use crate::array::{DType, Label, LabelRange, Values, volume};
use crate::format::python::pickle::opcodes::*;
use crate::format::python::pickle::{LABEL_TENSOR, Mapping, STORAGE_CLASSES};
use crate::format::python::strided::c_strides;
use crate::format::zip;
use crate::tree::{Array, Content, Form, Node, Origin};
use crate::{Result, limits};

const STEM: &str = "archive";

pub async fn write(root: &Node, out: &mut (dyn Write + Send), notes: &mut Notes<'_>) -> Result<()> {
    let mut archive = zip::Writer::new(out);
    let mut entry = archive.stored(&format!("{STEM}/data.pkl"))?;
    let mut pickler = Pickler::new(&mut entry, notes, true);
    pickler.node(root).await?;
    let tensors = pickler.finish()?;
    entry.finish()?;

    for (key, array) in tensors.arrays.iter().enumerate() {
        notes.path = array.path();
        let mut entry = archive.stored(&format!("{STEM}/data/{key}"))?;
        elements::write(array, &elements::number(dtype(array)), &mut entry).await?;
        entry.finish()?;
    }
    for (name, content) in [("byteorder", "little"), ("version", "3\n")] {
        let mut entry = archive.stored(&format!("{STEM}/{name}"))?;
        entry.write_all(content.as_bytes())?;
        entry.finish()?;
    }
    archive.finish()
}

pub fn is_tensor(form: &Form, origin: &Origin) -> bool {
    matches!(origin, Origin::Plain | Origin::Tensor { .. })
        && matches!(form.content, Content::Dense(dtype) if !dtype.is_string() && !dtype.is_time())
}

fn is_parameter(origin: &Origin) -> bool {
    matches!(origin, Origin::Tensor { is_parameter: true, .. })
}

/// Torch refuses gradients for integers, which the values may have become.
fn requires_grad(tensor: &Array, origin: &Origin) -> bool {
    matches!(origin, Origin::Tensor { requires_grad: true, .. }) && dtype(tensor).part().is_float()
}

fn dtype(tensor: &Array) -> DType {
    tensor.form().dtype().unwrap_or(DType::UInt8)
}

/// The tensors in a pickle, each of which gets a storage of its own.
#[derive(Default)]
pub struct Tensors {
    arrays: Vec<Array>,
    held: u64,
}

impl Tensors {
    pub fn plain(&mut self, array: &Array, origin: &Origin, code: &mut Instructions) {
        let (is_parameter, requires_grad) = (is_parameter(origin), requires_grad(array, origin));
        if is_parameter {
            code.global("torch._utils._rebuild_parameter");
        }
        code.global(rebuilder(dtype(array)));
        self.arguments(array, requires_grad && !is_parameter, code).op(&[REDUCE]);
        if is_parameter {
            code.bool(requires_grad).begin_dict(Mapping::Ordered).op(&[TUPLE3, REDUCE]);
        }
    }

    /// A row of a list, which has to wait in memory for the pickle to end.
    pub fn in_memory(
        &mut self,
        values: &Values,
        origin: &Origin,
        code: &mut Instructions,
    ) -> Result<()> {
        self.held += values.memory() as u64;
        limits::allocation(self.held, 1)?;
        self.plain(&values.clone().into(), origin, code);
        Ok(())
    }

    /// PINA's LabelTensor, whose state gives a `name` and a `dof` for each axis.
    pub fn labelled(&mut self, array: &Array, origin: &Origin, code: &mut Instructions) {
        code.global("torch._tensor._rebuild_from_type_v2").op(&[MARK]);
        code.global(rebuilder(dtype(array))).global(LABEL_TENSOR);
        self.arguments(array, requires_grad(array, origin), code);
        code.op(&[EMPTY_DICT, MARK]).text("full").op(&[NEWTRUE]).text("_labels").op(&[EMPTY_DICT]);
        for (position, &len) in array.form().shape.iter().enumerate() {
            let axis = array.form().axes.get(position).cloned().unwrap_or_default();
            code.int(position as i128).op(&[EMPTY_DICT, MARK]).text("name");
            match &axis.name {
                Some(name) => code.text(name),
                None => code.int(position as i128),
            }
            .text("dof");
            let labels = axis.labels.unwrap_or_else(|| LabelRange::all(len).into());
            if let Some([start, stop, step]) = labels.range().map(LabelRange::bounds) {
                code.global("__builtin__.xrange").int(start.into()).int(stop.into());
                code.int(step.into()).op(&[TUPLE3, REDUCE, SETITEMS, SETITEM]);
                continue;
            }
            code.op(&[EMPTY_LIST, MARK]);
            for label in labels.as_slice() {
                match label {
                    Label::Int(int) => code.int((*int).into()),
                    Label::Text(text) => code.text(text),
                };
            }
            code.op(&[APPENDS, SETITEMS, SETITEM]);
        }
        code.op(&[SETITEMS, TUPLE, REDUCE]);
    }

    /// Storage, offset, shape, strides, whether it needs gradients, hooks, and perhaps a dtype.
    fn arguments<'c>(
        &mut self,
        array: &Array,
        requires_grad: bool,
        code: &'c mut Instructions,
    ) -> &'c mut Instructions {
        let (dtype, shape) = (dtype(array), &array.form().shape);
        let (class, len) = match storage_class(dtype) {
            Some(class) => (format!("torch.{class}Storage"), volume(shape)),
            None => {
                ("torch.storage.UntypedStorage".to_owned(), volume(shape) * dtype.size() as u64)
            }
        };
        code.op(&[MARK, MARK]).text("storage").global(&class).text(&self.arrays.len().to_string());
        code.text("cpu").int(len.into()).op(&[TUPLE, BINPERSID]);
        code.int(0).counts(shape).counts(&c_strides(shape)).bool(requires_grad);
        code.begin_dict(Mapping::Ordered);
        if storage_class(dtype).is_none() {
            code.global(&format!("torch.{dtype}"));
        }
        self.arrays.push(array.clone());
        code.op(&[TUPLE])
    }
}

/// Torch's newer dtypes have none.
fn storage_class(dtype: DType) -> Option<&'static str> {
    STORAGE_CLASSES.iter().find(|row| row.1 == dtype).map(|row| row.0)
}

fn rebuilder(dtype: DType) -> &'static str {
    match storage_class(dtype) {
        Some(_) => "torch._utils._rebuild_tensor_v2",
        None => "torch._utils._rebuild_tensor_v3",
    }
}
