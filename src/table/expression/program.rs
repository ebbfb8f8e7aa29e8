//! A typed expression as a lazy array, which runs it on each block of the columns that it reads.

use super::block::Extent;
use super::evaluate::evaluate;
use super::input::InputColumn;
use super::output::{self, Outline};
use super::shape::Shape;
use super::typed::Typed;
use crate::array::Values;
use crate::tree::Array;
use crate::{Error, Result};

pub struct Program {
    pub text: String,
    pub root: Typed,
}

impl Program {
    /// An error that is about the whole expression.
    pub fn explain(&self, error: Error) -> Error {
        self.root.fault(error).explain(&self.text)
    }

    /// Its value for each of the `len` rows of `inputs`.
    pub fn over(self, inputs: Vec<Array>, len: u64) -> Result<Array> {
        let shape = Shape::of(&self.root, &inputs, len).map_err(|error| self.explain(error))?;
        let fields =
            inputs.into_iter().enumerate().map(|(at, input)| (at.to_string(), input.retaining()));
        let (form, growth) = (shape.form.clone(), shape.growth);
        Ok(Array::record(len, fields.collect())
            .map_growing(form, growth, move |values| self.run(&shape, values)))
    }

    fn run(&self, shape: &Shape, values: Values) -> Result<Values> {
        let rows = values.rows();
        let Values::Record(record) = values else { unreachable!("the inputs are a record") };
        let outline = match shape.model {
            Some(model) => Outline::of(&record.fields()[model].1),
            None => Outline::Cells(vec![rows]),
        };
        let input = |(position, (_, values)): (usize, (String, Values))| {
            let is_filled = shape.filled.contains(&position);
            InputColumn::new(if is_filled { values.into_dense()?.into() } else { values })
        };
        let inputs = record.into_fields().into_iter().enumerate().map(input);
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let block = evaluate(&self.root, &inputs).map_err(|fault| fault.explain(&self.text))?;
        let values = match &block.extent {
            Extent::Items(items) if items.zeros.is_some() => {
                output::sparse(&block, items, &shape.form)
            }
            _ => output::shaped(block.for_rows(rows), &self.root.type_, outline),
        };
        values.map_err(|error| self.explain(error))
    }
}
