//! A row of figures for each key, in one pass.

mod extremes;
mod figure;
mod leaves;
mod sums;
mod tally;

use deckle_kernels::hash::{self, Atom, Numbering};
use foldhash::HashSet;

use super::Table;
use super::expression::Formula;
use super::lineage::Lineage;
use crate::array::{Runs, Values};
use crate::tree::{Array, Form};
use crate::{Result, limits};
use figure::Figure;
use leaves::Argument;
use tally::Tally;

/// Narrow values grow as atoms and floats, so an aggregate reads less at a time than a scan.
const PARTS_PER_BLOCK: u64 = 2;
/// About what a group costs for each of its keys and figures.
const CELL_BYTES: u64 = 32;

/// One column of the result.
struct Output<'a> {
    name: &'a str,
    /// Among the arrays that are read. `count()` has none.
    argument: Option<usize>,
    tally: Box<dyn Tally>,
}

impl Table {
    /// A row for each value of the columns `by`, in order of first appearance. Each of `figures` is
    /// a name and a call such as `mean(score)`.
    pub(crate) async fn aggregate(
        &self,
        by: &[String],
        figures: &[(String, String)],
    ) -> Result<Table> {
        require_names(by, figures)?;
        let keys = self.extract(by)?;
        let mut inputs: Vec<(String, Array)> = by
            .iter()
            .cloned()
            .zip(keys.columns.iter().map(|key| key.array.clone().retaining()))
            .collect();
        let mut outputs = Vec::new();
        for (name, call) in figures {
            let output = self.output(name, call, &mut inputs, by.len()).await;
            outputs.push(output.map_err(|error| error.in_named(name))?);
        }

        let (mut numbering, mut found) = (Numbering::default(), None::<Vec<Values>>);
        let mut parts = self.records_of(inputs).parts().smaller(PARTS_PER_BLOCK);
        while let Some(part) = parts.next().await? {
            let Values::Record(record) = &part else { unreachable!("the inputs are a record") };
            let columns: Vec<&Values> = record.fields().iter().map(|field| &field.1).collect();
            let (groups, firsts) =
                number_groups(&mut numbering, &columns[..by.len()], part.rows())?;
            let count = numbering.atoms().len();
            limits::allocation(count as u64, CELL_BYTES * (by.len() + outputs.len()) as u64)?;
            keep_keys(&mut found, &columns[..by.len()], &firsts)?;
            let arguments: Vec<Argument> =
                columns.iter().map(|values| Argument::new(values, &groups)).collect();
            let whole_rows = Argument::new(&part, &groups);
            for Output { argument, tally, .. } in &mut outputs {
                tally.add(argument.map_or(&whole_rows, |at| &arguments[at]), count)?;
            }
        }

        let count = if by.is_empty() { 1 } else { numbering.atoms().len() };
        let mut arrays = Vec::new();
        let mut found = found.into_iter().flatten();
        for (name, key) in by.iter().zip(keys.columns.iter()) {
            let values = found.next().map_or_else(|| key.array.form().empty(), Ok)?;
            arrays.push((name.clone(), typed_like(values, key.array.form())));
        }
        for Output { name, tally, .. } in outputs {
            let finished = tally.finish(count);
            let array = finished.map_err(|error| error.in_named(name))?;
            arrays.push((name.to_owned(), array));
        }
        let table = Table::new(count as u64, arrays);
        Ok(Table { level: Lineage::Figures, home: self.home.clone(), ..table })
    }

    /// Adds the argument of a call to the `inputs` after the keys, unless it is among them.
    async fn output<'a>(
        &self,
        name: &'a str,
        call: &str,
        inputs: &mut Vec<(String, Array)>,
        keys: usize,
    ) -> Result<Output<'a>> {
        let (figure, text) = Figure::parse(call)?;
        let Some(text) = text else {
            return Ok(Output { name, argument: None, tally: tally::of_rows() });
        };
        let known = inputs[keys..].iter().position(|(own, _)| own == text);
        if known.is_none() {
            inputs
                .push((text.to_owned(), Formula::new(self, text).await?.into_array()?.retaining()));
        }
        let argument = known.map_or(inputs.len() - 1, |position| keys + position);
        let tally = tally::of(figure, inputs[argument].1.form())?;
        Ok(Output { name, argument: Some(argument), tally })
    }
}

fn require_names(by: &[String], figures: &[(String, String)]) -> Result<()> {
    let mut seen = HashSet::default();
    for name in by.iter().chain(figures.iter().map(|(name, _)| name)) {
        ensure!(seen.insert(name), Argument, "Two columns would be called \"{name}\".");
    }
    ensure!(!seen.is_empty(), Argument, "Give a key, or a figure such as {{ rows: \"count()\" }}.");
    Ok(())
}

/// The group of each row of a block, and the rows at which new groups begin.
fn number_groups(
    numbering: &mut Numbering,
    keys: &[&Values],
    rows: usize,
) -> Result<(Vec<u32>, Runs)> {
    let known = numbering.atoms().len() as u64;
    let groups = match keys {
        [] => numbering.number(&[0]).repeat(rows),
        [only] => numbering.number(&only.atoms()?),
        several => {
            let atoms = several.iter().map(|key| key.atoms()).collect::<Result<Vec<_>>>()?;
            let columns: Vec<&[Atom]> = atoms.iter().map(Vec::as_slice).collect();
            numbering.number(&hash::of_rows(&columns, rows))
        }
    };
    let mut firsts = Runs::default();
    for (row, &group) in (0..).zip(&groups) {
        if u64::from(group) == known + firsts.count() {
            firsts.push(row..row + 1);
        }
    }
    Ok((groups, firsts))
}

fn keep_keys(found: &mut Option<Vec<Values>>, keys: &[&Values], firsts: &Runs) -> Result<()> {
    let new = keys.iter().map(|key| key.take(firsts));
    match found {
        _ if firsts.count() == 0 => {}
        None => *found = Some(new.collect::<Result<_>>()?),
        Some(found) => {
            for (all, new) in found.iter_mut().zip(new) {
                all.append(&new?)?;
                limits::allocation(all.memory() as u64, 1)?;
            }
        }
    }
    Ok(())
}

/// Values of a column, with what its form says of them.
fn typed_like(values: Values, column: &Form) -> Array {
    let form = column.outline(values.rows() as u64);
    Array::from(values).with_form(form)
}
