//! Expressions in the style of pandas' `query`, as lazy arrays with a dtype.
//!
//! ```text
//! text --parse--> Expression --bind--> Typed --evaluate--> Block --output--> Values
//! ```
//!
//! Binding happens once. It finds every fault of type, and works out all that no row affects.
//! Evaluating happens for each block of rows, one whole column at a time.

mod bind;
mod block;
mod cells;
mod evaluate;
mod functions;
mod input;
mod lists;
mod operators;
mod output;
mod parse;
mod pattern;
mod program;
mod shape;
mod shared_items;
mod skipping;
mod syntax;
mod texts;
mod tokens;
mod typed;
mod typing;

use super::Table;
use crate::Result;
use crate::array::{Rows, Runs};
use crate::tree::Array;
use program::Program;
use shared_items::SharedItems;
use syntax::Function;
use typed::{Operation, Reach};

/// An expression that is bound to a table's columns.
pub struct Formula {
    program: Program,
    /// The columns that it reads, each with `len` rows.
    inputs: Vec<Array>,
    len: u64,
    shared_items: Option<SharedItems>,
}

impl Formula {
    pub async fn new(table: &Table, text: &str) -> Result<Formula> {
        let expression = parse::parse(text, &|name| table.lookup(name).is_some()).await?;
        let any_column = table.columns.first().or(table.main.as_ref());
        let len = any_column.map_or_else(|| table.rows.runs().end(), |column| column.array.len());
        let numbers = match expression.calls(Function::Row) {
            true => Some(Table { rows: Rows::all(len), ..table.clone() }.number_column().await?),
            false => None,
        };
        let bound = bind::bind(table, numbers, &expression);
        let (root, inputs) = bound.map_err(|fault| fault.explain(text))?;
        let shared_items = SharedItems::of(&root, &inputs).await?;
        let len = inputs.first().map_or(len, Array::len);
        Ok(Formula { program: Program { text: text.to_owned(), root }, inputs, len, shared_items })
    }

    /// This as a test of rows, which does not hold where it would be missing.
    pub fn condition(self) -> Result<Formula> {
        let Program { text, root } = self.program;
        let root = typing::condition(root).map_err(|fault| fault.explain(&text))?;
        let program = Program { text, root };
        if program.root.reach == Reach::Items {
            return Err(program.explain(error!(
                Argument,
                "This gives several answers for each row. \
                 Put it in any(...) or all(...), or name a component."
            )));
        }
        Ok(Formula { program, ..self })
    }

    /// Some of the columns' rows for which this condition cannot hold, ascending. Nothing is read.
    pub fn ruled_out(&self) -> Result<Runs> {
        let mut rows = Vec::new();
        skipping::rule_out(&self.program.root, &self.inputs, &mut rows)?;
        Ok(Runs::from_iter(rows).ascending().0)
    }

    /// Its value for each of the columns' rows, whether the table has chosen them or not.
    ///
    /// A bare name gives its column as it is. What works item by item gives ragged rows, a tensor
    /// or a matrix like the one that it reads.
    pub fn into_array(self) -> Result<Array> {
        let Formula { program, mut inputs, len, shared_items } = self;
        match (&program.root.operation, shared_items) {
            (&Operation::Input(position), _) => Ok(inputs.swap_remove(position)),
            (_, Some(shared)) => shared.column(program, inputs),
            (_, None) => program.over(inputs, len),
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
