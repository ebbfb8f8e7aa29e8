//! pandas' `DataFrame` and `Series`, from the state that it has pickled since version 0.15.

mod arrays;
mod arrow;
mod axes;
mod cells;
mod literals;

use std::rc::Rc;

use super::heap::Value;
use super::{Original, Pickle, malformed};
use crate::array::Object;
use crate::format::python::pandas::{Frame, Labels, Series};
use crate::source::task;
use crate::{Code, Result, limits};
pub use cells::{object_block, object_columns};
pub use literals::unpickled;

/// What describing one column may visit, beside its cells.
const COLUMN_VISITS: u64 = 16;

/// Some columns of one type, and their places among the frame's.
struct Block {
    values: Value,
    places: Value,
}

impl Original {
    /// The frame that this value is, if it is one.
    pub fn frame(&self) -> Result<Option<Frame>> {
        let (pickle, heap) = (&self.pickle, &self.pickle.heap);
        let Some((class, _, state)) = heap.call(self.value) else { return Ok(None) };
        let kind = heap.get(state, "_typ").and_then(|kind| heap.text(kind));
        let manager = pickle.entry(state, &["_mgr", "_data"]).filter(|_| kind.is_some());
        let Some((axes, blocks)) = manager.and_then(|manager| pickle.blocks(manager)) else {
            return Ok(None);
        };
        let has_attrs = heap.get(state, "attrs").and_then(|attrs| heap.entries(attrs));
        let extras = [
            has_attrs.is_some_and(|attrs| !attrs.is_empty()).then_some("dictionary `attrs`"),
            (!class.starts_with("pandas.")).then_some("own class"),
        ];
        let extras = extras.into_iter().flatten().collect();
        let frame = pickle.within_allowance(|| match (kind, axes, &blocks[..]) {
            (Some("dataframe"), &[labels, index], _) => {
                let labels = pickle.axis(labels)?;
                let columns = pickle.placed(&blocks, labels.len)?;
                let (index, labels) = (pickle.axis(index)?, Labels::Columns(labels));
                Ok(Frame { index, labels, columns, extras })
            }
            (Some("series"), &[index], [only]) => {
                let name = pickle.entry(state, &["_name", "name"]);
                let name = name.map_or(Ok(Object::None), |name| pickle.literal(name, 0))?;
                let columns = vec![kept(pickle.series(only.values, 0))?];
                Ok(Frame {
                    index: pickle.axis(index)?,
                    labels: Labels::Name(name),
                    columns,
                    extras,
                })
            }
            _ => Err(malformed("frame")),
        });
        frame.map(Some)
    }
}

impl Pickle {
    /// The first of some keys that a small dictionary has.
    fn entry(&self, dict: Value, keys: &[&str]) -> Option<Value> {
        keys.iter().find_map(|key| self.heap.get(dict, key))
    }

    /// A manager's axes and blocks, which are its arguments since pandas 1.3, and else its state.
    fn blocks(&self, manager: Value) -> Option<(&[Value], Vec<Block>)> {
        let heap = &self.heap;
        let (class, args, state) = heap.call(manager)?;
        class.ends_with("BlockManager").then_some(())?;
        let (blocks, axes) = match args {
            &[blocks, axes, ..] => (blocks, axes),
            _ => {
                let parts = heap.get(*heap.items(state)?.get(3)?, "0.14.1")?;
                (heap.get(parts, "blocks")?, heap.get(parts, "axes")?)
            }
        };
        let block = |&block: &Value| match heap.call(block) {
            Some((_, &[values, places, ..], _)) => Some(Block { values, places }),
            _ => Some(Block {
                values: heap.get(block, "values")?,
                places: heap.get(block, "mgr_locs")?,
            }),
        };
        Some((heap.items(axes)?, heap.items(blocks)?.iter().map(block).collect::<Option<_>>()?))
    }

    fn placed(self: &Rc<Pickle>, blocks: &[Block], count: u64) -> Result<Vec<Result<Series>>> {
        ensure!(
            count <= limits::COLUMNS as u64,
            Limit,
            "This frame has {count} columns, and the limit is {}.",
            limits::COLUMNS
        );
        self.allowance.update(|left| left + COLUMN_VISITS * count);
        let mut columns: Vec<Option<Result<Series>>> = vec![None; count as usize];
        for block in blocks {
            for (position, place) in (0..).zip(self.places(block.places, count)?) {
                let slot = usize::try_from(place).ok().and_then(|place| columns.get_mut(place));
                let slot = slot.filter(|slot| slot.is_none()).ok_or_else(|| malformed("frame"))?;
                *slot = Some(kept(self.series(block.values, position))?);
            }
        }
        columns.into_iter().map(|column| column.ok_or_else(|| malformed("frame"))).collect()
    }

    /// A slice or an array of places among `count` columns.
    fn places(&self, places: Value, count: u64) -> Result<Vec<i64>> {
        let Some(("builtins.slice", bounds, _)) = self.heap.call(places) else {
            return self.ndarray(places)?.read_all()?.into_dense()?.to_i64s();
        };
        let bound = |at: usize, default: i64| match bounds.get(at) {
            Some(&Value::Int(bound)) => bound,
            _ => default,
        };
        let (start, stop, step) = (bound(0, 0), bound(1, -1), bound(2, 1));
        let all = std::iter::successors(Some(start), |place| place.checked_add(step));
        let is_within = |&place: &i64| if step > 0 { place < stop } else { place > stop };
        Ok(all.take_while(is_within).take(count as usize + 1).collect())
    }
}

/// A column that cannot be read hides no other, unless its bytes have only not arrived.
fn kept(series: Result<Series>) -> Result<Result<Series>> {
    match series {
        Err(error) if task::is_interrupted() || error.code() == Code::Io => Err(error),
        series => Ok(series),
    }
}
