//! A tensor as a small table of text.

use std::fmt;

use super::{LabelTensor, TensorAxis};
use crate::array::{DType, Number};

/// How many rows or columns are shown at each end of a long axis.
const EDGE: u64 = 4;
const GAP: &str = "...";

/// A heading, then a column for each label of the last axis and a row for each place on the others.
impl fmt::Display for LabelTensor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let describe = |axis: &TensorAxis| match &axis.name {
            Some(name) => format!("{name}: {}", axis.labels.count()),
            None => axis.labels.count().to_string(),
        };
        let lens: Vec<String> = self.axes.iter().map(describe).collect();
        write!(out, "LabelTensor {} [{}]", self.array.dtype(), lens.join(", "))?;
        let Some((last, outer)) = self.axes.split_last() else {
            return write!(out, " {}", self.cell(0));
        };
        if self.array.count() == 0 {
            return Ok(());
        }

        let width = last.labels.count();
        let line = |heading: String, cell: &dyn Fn(u64) -> String| {
            let cells = shown(width).map(|column| column.map_or(GAP.to_owned(), cell));
            [heading].into_iter().chain(cells).collect::<Vec<_>>()
        };
        let mut lines = vec![line(String::new(), &|column| last.labels.get(column).to_string())];
        lines.extend(shown(self.array.count() as u64 / width).map(|row| match row {
            Some(row) => line(row_heading(outer, row), &|column| self.cell(row * width + column)),
            None => line(GAP.to_owned(), &|_| GAP.to_owned()),
        }));
        for line in &lines {
            for (column, cell) in line.iter().enumerate() {
                let widest = lines.iter().map(|line| line[column].chars().count()).max();
                let padding = " ".repeat(widest.unwrap_or(0) - cell.chars().count());
                write!(out, "{}{padding}{cell}", if column == 0 { "\n" } else { "  " })?;
            }
        }
        Ok(())
    }
}

impl LabelTensor {
    fn cell(&self, position: u64) -> String {
        let dtype = self.array.dtype();
        let bytes = &self.array.bytes()[position as usize * dtype.size()..][..dtype.size()];
        let part = |bytes| match dtype.load(bytes) {
            Number::Int(int) => int.to_string(),
            Number::Float(float) if dtype.part() == DType::Float64 => format!("{float:?}"),
            Number::Float(float) => format!("{:?}", float as f32),
        };
        let parts: Vec<String> = bytes.chunks(dtype.part().size()).map(part).collect();
        if let [real, imaginary] = &parts[..] {
            format!("({real}, {imaginary})")
        } else {
            parts.concat()
        }
    }
}

/// The positions to show, with `None` for those left out.
fn shown(len: u64) -> impl Iterator<Item = Option<u64>> {
    let is_cut = len > 2 * EDGE + 1;
    let (head, tail) = if is_cut { (EDGE, len - EDGE) } else { (len, len) };
    (0..head).map(Some).chain(is_cut.then_some(None)).chain((tail..len).map(Some))
}

fn row_heading(axes: &[TensorAxis], mut row: u64) -> String {
    let mut labels = Vec::new();
    for axis in axes.iter().rev() {
        labels.insert(0, axis.labels.get(row % axis.labels.count()).to_string());
        row /= axis.labels.count();
    }
    labels.join(" ")
}
