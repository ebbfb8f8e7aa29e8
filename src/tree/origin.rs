//! What a node was in Python, which its values alone do not tell.

use std::rc::Rc;

use super::{Content, Form};

/// The Python type that a node is written back as. Only Python's own formats set it.
///
/// Layouts may read or change it. What only a writer needs is [`Stored`](super::Stored) instead.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// The format's usual array, or a dictionary.
    #[default]
    Plain,
    None,
    /// A `bool`, `int`, `float` or `str`.
    Scalar,
    /// An `int` that no dtype holds. The node has its digits, as text.
    BigInt,
    /// A `bytes` object, which may read as text.
    Bytes,
    /// Such as `numpy.float32(1)`.
    NumpyScalar,
    /// An array of NumPy's `S`, which may read as text.
    NumpyBytes,
    /// A NumPy array where tensors are usual.
    Ndarray,
    /// NumPy's `MaskedArray`, which is masked where values are missing.
    Masked,
    Tensor {
        is_parameter: bool,
        requires_grad: bool,
    },
    /// With what each row was. A group's children tell that themselves.
    Sequence(Container, Rc<Origin>),
    /// A record that was a dictionary, with what each field was.
    Dict(Rc<[(String, Origin)]>),
    /// A record that was a tuple or a list, whose items are its fields.
    Tuple(Container, Rc<[(String, Origin)]>),
}

/// What held the rows of a sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    List,
    Tuple,
    Set,
    FrozenSet,
    Deque,
    /// `torch.Size`.
    Size,
    /// The file itself, to which they were saved one after another.
    File,
    /// A NumPy array of dtype `object`, with its number of axes.
    Objects(u8),
}

impl Origin {
    /// What Python would most likely hold one value of a form in.
    pub fn of_value(form: &Form) -> Origin {
        let field = |(name, form): &(String, Form)| (name.clone(), Origin::of_value(form));
        match &form.content {
            _ if !form.shape.is_empty() => Origin::Plain,
            Content::Ragged(item) => Origin::list(Origin::of_value(item)),
            Content::Record(fields) => Origin::Dict(fields.iter().map(field).collect()),
            _ => Origin::Scalar,
        }
    }

    /// What each of a record's fields was, if it was a dictionary or a tuple.
    pub fn fields(&self) -> Option<&[(String, Origin)]> {
        match self {
            Origin::Dict(fields) | Origin::Tuple(_, fields) => Some(fields),
            _ => None,
        }
    }

    /// A record of the same kind, in which some fields are new or of another type.
    pub fn with_fields(&self, mut changed: Vec<(String, Origin)>) -> Origin {
        let mut fields = self.fields().unwrap_or_default().to_vec();
        fields.retain(|(name, _)| changed.iter().all(|(own, _)| own != name));
        fields.append(&mut changed);
        match self {
            Origin::Tuple(container, _) => Origin::Tuple(*container, fields.into()),
            _ => Origin::Dict(fields.into()),
        }
    }

    /// A Python list of `rows`.
    pub fn list(rows: Origin) -> Origin {
        Origin::Sequence(Container::List, rows.into())
    }
}
