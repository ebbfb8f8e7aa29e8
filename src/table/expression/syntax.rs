//! A parsed expression, and faults that point into its text.

use std::ops::Range;
use std::rc::Rc;

pub use deckle_kernels::arithmetic::Arithmetic;
pub use deckle_kernels::compare::Comparison;
pub use deckle_kernels::text::Search;

use crate::Error;
use crate::array::{Label, Object};

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Construct,
    /// In bytes of the expression's text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Construct {
    Literal(Object),
    List(Vec<Expression>),
    /// A long list of nothing but literals.
    Literals(Rc<Vec<Object>>),
    /// A column, and components within it.
    Name(String, Vec<Label>),
    /// An operator or a function.
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Or,
    And,
    Not,
    Compare(Comparison),
    In,
    Arithmetic(Arithmetic),
    Negate,
    Abs,
    IsNull,
    NotNull,
    Where,
    Row,
    Floor,
    Log,
    Sqrt,
    Round,
    Lower,
    Upper,
    Strip,
    Search(Search, Matching),
    Replace(Matching),
    Len,
    Reduce(Reduction),
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    Min,
    Max,
    Mean,
    Sum,
    Any,
    All,
    ArgMax,
    Norm,
}

/// How text is looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matching {
    pub is_regex: bool,
    pub ignores_case: bool,
}

/// An error, and where in the expression it is.
#[derive(Debug)]
pub struct Fault {
    pub error: Error,
    pub span: Range<usize>,
}

pub type Checked<T> = Result<T, Fault>;

impl Expression {
    pub fn calls(&self, function: Function) -> bool {
        match &self.kind {
            Construct::Call(own, _) if *own == function => true,
            Construct::Call(_, parts) | Construct::List(parts) => {
                parts.iter().any(|part| part.calls(function))
            }
            _ => false,
        }
    }

    pub fn fault(&self, error: Error) -> Fault {
        Fault { error, span: self.span.clone() }
    }
}

impl Fault {
    /// The error, followed by the text around its place and a line that points at it.
    pub fn explain(self, text: &str) -> Error {
        const CONTEXT: usize = 40;
        let chars = |end: usize| text[..end].chars().count();
        let (start, end) = (chars(self.span.start), chars(self.span.end));
        let skipped = start.saturating_sub(CONTEXT);
        let shown = text
            .chars()
            .skip(skipped)
            .take(2 * CONTEXT)
            .map(|char| if char.is_whitespace() { ' ' } else { char });
        let pointer = " ".repeat(start - skipped) + &"^".repeat((end - start).clamp(1, CONTEXT));
        let (message, shown) = (self.error.message(), shown.collect::<String>());
        Error::new(
            self.error.code(),
            format_args!("{message} (At character {}.)\n{shown}\n{pointer}", start + 1),
        )
    }
}
