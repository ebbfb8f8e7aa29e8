//! The option `dtypes`: finds the columns that it names, and checks every cell of theirs.

use foldhash::HashMap;

use super::column::Notation;
use super::lines::excerpt;
use super::pass::{Body, Pass, RowBlock};
use super::scan::Scan;
use crate::Result;
use crate::array::{DType, unknown_name};
use crate::tree::Path;

/// Gives columns the dtypes that the caller asks for. `unit` is what the body's lines are called.
pub async fn impose(
    body: &Body,
    notation: &Notation,
    names: &[String],
    unit: &str,
    scan: &mut Scan,
) -> Result<()> {
    if notation.dtypes.is_empty() {
        return Ok(());
    }
    let positions: HashMap<&String, usize> = names.iter().zip(0..).collect();
    for (name, dtype) in &notation.dtypes {
        let Some(&position) = positions.get(name) else {
            if notation.may_lack_columns {
                continue;
            }
            let unknown = unknown_name("column", name, &mut names.iter().cloned());
            bail!(Argument, "The option `dtypes` is not valid. {}", unknown.message());
        };
        scan.columns[position].shape.asked = Some(*dtype);
    }
    if notation.dtypes.iter().all(|(_, dtype)| *dtype == DType::Str) {
        return Ok(());
    }

    // This takes a pass of its own, because the scan has to settle the decimal mark first.
    let shapes = scan.columns.iter().map(|column| &column.shape);
    let readings: Vec<_> =
        shapes.map(|shape| shape.asked.map(|_| shape.reading(notation))).collect();
    let mut check = |block: &RowBlock| {
        for cell in (0..block.grid.rows()).flat_map(|row| block.grid.row(row)) {
            let (position, cell) = (cell.column as usize, cell.of(block.text));
            let Some(Some(reading)) = readings.get(position) else { continue };
            if !reading.holds(&body.syntax.text(cell)) {
                let advice = match reading.dtype.is_time() {
                    true => "Choose a finer unit, or set the option `dates` to \"dmy\" or \"mdy\"",
                    false => "Choose another dtype, or set the option `decimal` or `thousands`",
                };
                let error = error!(
                    Argument,
                    "The column \"{}\" cannot be read as {}, as the option `dtypes` asks: {unit} {} has `{}`. {advice}. If it stands for no value, list it in the option `missing`.",
                    names[position],
                    reading.dtype,
                    block.lines.of(cell),
                    excerpt(cell)
                );
                return Err(error.at(&Path::default().join(&names[position])));
            }
        }
        Ok(())
    };
    let mut pass = Pass::new(body);
    while !pass.is_over {
        pass.advance(&mut check).await?;
    }
    Ok(())
}
