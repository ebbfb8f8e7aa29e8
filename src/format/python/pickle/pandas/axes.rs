//! pandas' indexes, each of which is pickled as its class and a dictionary of its parts.

use std::rc::Rc;

use super::arrays::unknown;
use super::kept;
use crate::array::{DType, Dense, LabelRange, Labels, Object, Runs};
use crate::format::python::pandas::{Axis, Holder, Level, Series};
use crate::format::python::pickle::heap::Value;
use crate::format::python::pickle::nodes::Interpreted;
use crate::format::python::pickle::{Pickle, malformed};
use crate::tree::{Array, Form};
use crate::{Result, limits};

impl Pickle {
    pub(super) fn axis(self: &Rc<Pickle>, index: Value) -> Result<Axis> {
        let (heap, parts) = (&self.heap, self.index_parts(index)?);
        let listed = |keys| self.entry(parts, keys).and_then(|list| heap.items(list));
        let Some((levels, codes)) = listed(&["levels"]).zip(listed(&["codes", "labels"])) else {
            let name = self.literal(heap.get(parts, "name").unwrap_or(Value::None), 0)?;
            let series = kept(self.flat_index(index))?;
            let len = match &series {
                Ok(series) => series.array.len(),
                Err(error) => self.stored_len(parts).ok_or_else(|| error.clone())?,
            };
            return Ok(Axis { len, levels: vec![Level { name, series }] });
        };
        let names = listed(&["names"]).unwrap_or_default();
        let mut axis = Axis { len: 0, levels: Vec::new() };
        for (position, (&values, &codes)) in levels.iter().zip(codes).enumerate() {
            let codes = self.ndarray(codes)?;
            axis.len = codes.len();
            axis.levels.push(Level {
                name: self.literal(names.get(position).copied().unwrap_or(Value::None), 0)?,
                series: kept(self.flat_index(values).and_then(|all| Series::level(codes, all)))?,
            });
        }
        Ok(axis)
    }

    fn index_parts(&self, index: Value) -> Result<Value> {
        match self.heap.call(index) {
            Some((_, &[_, parts], _)) if self.heap.entries(parts).is_some() => Ok(parts),
            _ => Err(malformed("index")),
        }
    }

    /// The length of an index whose values cannot be read, such as periods.
    fn stored_len(self: &Rc<Pickle>, parts: Value) -> Option<u64> {
        let data = self.heap.get(parts, "data")?;
        let (_, _, state) = self.heap.call(data)?;
        let candidates = [&[data], self.heap.items(state).unwrap_or_default()].concat();
        candidates.into_iter().find_map(|value| match self.view_as_is(value).ok()? {
            Interpreted::Objects { items, .. } => Some(items.len() as u64),
            _ => self.ndarray(value).ok().map(|array| array.len()),
        })
    }

    /// The values of an index of one level.
    pub(super) fn flat_index(self: &Rc<Pickle>, index: Value) -> Result<Series> {
        // Categories are an index, which may in turn have categories.
        self.depth.update(|depth| depth + 1);
        let series = limits::nesting(self.depth.get()).and_then(|()| self.index_values(index));
        self.depth.update(|depth| depth - 1);
        series
    }

    fn index_values(self: &Rc<Pickle>, index: Value) -> Result<Series> {
        let (heap, parts) = (&self.heap, self.index_parts(index)?);
        let part = |key| heap.get(parts, key).filter(|part| !part.is_none());
        self.spend(1)?;
        if let [Some(Value::Int(start)), Some(Value::Int(stop)), Some(Value::Int(step))] =
            ["start", "stop", "step"].map(part)
        {
            return range(start, stop, step);
        }
        if let [Some(left), Some(right), Some(closed)] = ["left", "right", "closed"].map(part) {
            let ends = [self.flat_index(left)?.array, self.flat_index(right)?.array];
            return intervals(ends, heap.text(closed).unwrap_or_default());
        }
        let series = self.series(part("data").ok_or_else(|| unknown("pandas.MultiIndex"))?, 0)?;
        match part("tz") {
            Some(zone) => Ok(series.zoned(&self.zone(zone)?)),
            None => Ok(series),
        }
    }
}

fn range(start: i64, stop: i64, step: i64) -> Result<Series> {
    let len = Labels::from(LabelRange::new(start, stop, step)?).count();
    ensure!(len <= limits::ROWS, Limit, "This index claims more than 2^53 rows.");
    let array = Array::new(Form::dense(DType::Int64, vec![len]), move |rows: &Runs| {
        let label = |row: u64| start.wrapping_add(step.wrapping_mul(row as i64));
        Ok(Dense::from_numbers(&rows.positions().map(label).collect::<Vec<_>>()).into())
    });
    let holder = if (start, step) == (0, 1) { Holder::Counting } else { Holder::Ndarray };
    Ok(Series { array, holder })
}

/// As pandas prints them, which is how `cut` labels its bins.
fn intervals(ends: [Array; 2], closed: &str) -> Result<Series> {
    let is_real = |end: &Array| end.form().dtype().is_some_and(DType::is_real);
    if !ends.iter().all(is_real) {
        return Err(unknown("pandas.Interval"));
    }
    let opening = if matches!(closed, "left" | "both") { '[' } else { '(' };
    let closing = if matches!(closed, "right" | "both") { ']' } else { ')' };
    let [left, right] = ends.map(|end| end.read_all()?.to_list());
    let printed = |(left, right): (Object, Object)| {
        format!("{opening}{}, {}{closing}", left.printed(), right.printed())
    };
    let texts: Vec<_> =
        left?.into_list().into_iter().zip(right?.into_list()).map(printed).collect();
    Ok(Series { array: Dense::from_text(&texts).into(), holder: Holder::Intervals })
}
