//! An expression whose names are resolved and whose types are known.

use std::ops::Range;
use std::rc::Rc;

use super::operators::{Math, Set, TextChange};
use super::pattern::Pattern;
use super::syntax::{Arithmetic, Comparison, Fault, Reduction, Search};
use crate::Error;
use crate::array::{DType, Object, TimeUnit};
use crate::tree::{Content, Form, LogicalType, Meaning};

pub struct Typed {
    pub operation: Operation,
    pub type_: Type,
    pub reach: Reach,
    /// The name of each number, if its values are classes.
    pub classes: Option<Rc<[String]>>,
    /// In bytes of the expression's text.
    pub span: Range<usize>,
}

pub enum Operation {
    Constant(Object),
    /// A position among the columns that are read.
    Input(usize),
    /// Whether each row of such a column is missing as a whole.
    MissingRows(usize),
    Unary(Unary, Box<Typed>),
    /// Folded from the left, so that a long chain of `or` needs no deep tree.
    Chain(Binary, Vec<Typed>),
    /// A test, the value where it holds, and the value elsewhere.
    Where(Box<[Typed; 3]>),
    /// Whether the point of two coordinates lies in the polygon with these corners.
    Inside(Box<[Typed; 2]>, Vec<[f64; 2]>),
}

pub enum Unary {
    Not,
    Abs,
    IsNull,
    Among(Set),
    Math(Math),
    Text(TextChange),
    Matches(Box<Pattern>),
    CountCharacters,
    CountItems,
    Reduce(Reduction),
}

#[derive(Clone, Copy)]
pub enum Binary {
    And,
    Or,
    Compare(Comparison),
    Compute(Arithmetic),
    Search(Search),
    Join,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    /// With the dtype that holds it. Arithmetic gives int64.
    Integer(DType),
    /// With the dtype that NumPy would compute in.
    Float(DType),
    Text(DType),
    /// Text whose order may not be the alphabet's.
    Category(DType),
    Time {
        unit: TimeUnit,
        zone: Option<Rc<str>>,
    },
    /// A number of its unit, which also meets text such as `"90 min"`.
    Duration(TimeUnit),
    /// The literal `None`.
    Nothing,
    /// Records and complex numbers, which can be named but not computed with.
    Opaque,
}

/// What an expression has a value for. Two operands reach as far as the further one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Constant,
    Rows,
    Items,
}

impl Typed {
    pub fn new(operation: Operation, type_: Type, reach: Reach, span: Range<usize>) -> Typed {
        Typed { operation, type_, reach, classes: None, span }
    }

    /// The form of a result with one of its values at each position of a shape.
    pub fn form(&self, shape: Vec<u64>) -> Form {
        let mut form = match self.type_ {
            Type::Category(dtype) => Form::new(shape, Content::Categorical(dtype)),
            _ => Form::dense(self.type_.dtype(), shape),
        };
        if let Type::Time { zone, .. } = &self.type_ {
            form.logical_type = zone.clone().map(LogicalType::Zoned);
        }
        form.meaning = self.classes.clone().map(Meaning::Class);
        form
    }

    pub fn fault(&self, error: Error) -> Fault {
        Fault { error, span: self.span.clone() }
    }

    /// This and all that it is made of.
    pub fn parts(&self) -> Vec<&Typed> {
        std::iter::once(self).chain(self.operands().iter().flat_map(Typed::parts)).collect()
    }

    fn operands(&self) -> &[Typed] {
        match &self.operation {
            Operation::Constant(_) | Operation::Input(_) | Operation::MissingRows(_) => &[],
            Operation::Unary(_, operand) => std::slice::from_ref(operand),
            Operation::Chain(_, operands) => operands,
            Operation::Inside(point, _) => &point[..],
            Operation::Where(operands) => &operands[..],
        }
    }

    /// The inputs that have a cell for each of this one's, each once.
    pub fn sources(&self) -> Vec<usize> {
        if let Operation::Input(position) = self.operation {
            return vec![position];
        }
        let alike = self.operands().iter().filter(|operand| operand.reach == self.reach);
        let mut sources: Vec<usize> = alike.flat_map(Typed::sources).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// Whether no part of it has one value for each row.
    pub fn is_item_by_item(&self) -> bool {
        self.parts().iter().all(|part| part.reach != Reach::Rows)
    }

    pub fn constant(value: Object, span: Range<usize>) -> Typed {
        let type_ = match value {
            Object::Bool(_) => Type::Bool,
            Object::Int(int) if int > i64::MAX.into() => Type::Integer(DType::UInt64),
            Object::Int(_) => Type::INT64,
            Object::Float(_) => Type::Float(DType::Float64),
            Object::Text(_) => Type::Text(DType::Str),
            _ => Type::Nothing,
        };
        Typed::new(Operation::Constant(value), type_, Reach::Constant, span)
    }
}

impl Type {
    pub const INT64: Type = Type::Integer(DType::Int64);

    /// The type of a column's innermost values.
    pub fn of(form: &Form) -> Type {
        let zone = match &form.logical_type {
            Some(LogicalType::Zoned(zone)) => Some(zone.clone()),
            _ => None,
        };
        match (&form.content, form.dtype()) {
            (Content::Ragged(item), _) => Type::of(item),
            (_, None | Some(DType::Complex64 | DType::Complex128)) => Type::Opaque,
            (Content::Categorical(_), Some(dtype)) if dtype.is_string() => Type::Category(dtype),
            (_, Some(dtype)) if dtype.is_string() => Type::Text(dtype),
            (_, Some(dtype)) if dtype.is_float() => Type::Float(dtype),
            (_, Some(DType::Datetime(unit))) => Type::Time { unit, zone },
            (_, Some(DType::Timedelta(unit))) => Type::Duration(unit),
            (_, Some(DType::Bool)) => Type::Bool,
            (_, Some(dtype)) => Type::Integer(dtype),
        }
    }

    /// The dtype in which a result of this type is held.
    pub fn dtype(&self) -> DType {
        match *self {
            Type::Bool => DType::Bool,
            Type::Integer(dtype)
            | Type::Float(dtype)
            | Type::Text(dtype)
            | Type::Category(dtype) => dtype,
            Type::Time { unit, .. } => DType::Datetime(unit.max(TimeUnit::Day)),
            Type::Duration(unit) => DType::Timedelta(unit),
            Type::Nothing | Type::Opaque => DType::Float64,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Type::Bool | Type::Integer(_) | Type::Float(_) | Type::Duration(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Type::Text(_) | Type::Category(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Type::Bool => "a condition",
            Type::Integer(_) | Type::Float(_) => "a number",
            Type::Text(_) | Type::Category(_) => "text",
            Type::Time { .. } => "a time",
            Type::Duration(_) => "a duration",
            Type::Nothing => "None",
            Type::Opaque => "a record or a complex number",
        }
    }
}
