//! A list of tuples as records, whose fields are the tuples' positions.

use std::rc::Rc;

use super::Original;
use super::heap::{Thing, Value};
use crate::Result;
use crate::source::task;
use crate::tree::{Container, Node, Origin};

/// Longer tuples are more likely sequences than records.
const MOST_FIELDS: usize = 64;

impl Original {
    /// `list`, which is this value's node, with records in place of its items. `None` unless those
    /// are sequences of one length, and like things stand at each of their positions.
    pub fn tuples_as_records(
        &self,
        list: &Node,
        name: fn(usize, usize) -> String,
    ) -> Result<Option<Node>> {
        let (pickle, heap) = (&self.pickle, &self.pickle.heap);
        let Some(Thing::Sequence(
            container @ (Container::List | Container::Deque | Container::File),
            rows,
        )) = heap.thing(self.value)
        else {
            return Ok(None);
        };
        let width_of = |row: &Value| heap.items(*row).map_or(0, <[Value]>::len);
        let width = rows.first().map_or(0, width_of);
        if !(2..=MOST_FIELDS).contains(&width) || rows.iter().any(|row| width_of(row) != width) {
            return Ok(None);
        }
        let stacked = pickle.within_allowance(|| {
            pickle.spend(rows.len().saturating_mul(width))?;
            let column = |position: usize| {
                let cells = rows.iter().filter_map(|&row| heap.items(row));
                (name(position, width), cells.map(|cells| cells[position]).collect())
            };
            pickle.columns((0..width).map(column).collect(), rows.len(), 0)
        });
        let (records, each) = match stacked {
            Err(error) if task::is_interrupted() => return Err(error),
            // Whatever kept them from being columns, each tuple can still be opened alone.
            Err(_) => return Ok(None),
            Ok(stacked) => stacked,
        };
        let row = match heap.thing(rows[0]) {
            Some(Thing::Sequence(Container::List, _)) => Container::List,
            _ => Container::Tuple,
        };
        let each = Origin::Tuple(row, each.fields().unwrap_or_default().into());
        let node = list.replaced(records.at(&list.path));
        let node = node.with_origin(Origin::Sequence(*container, Rc::new(each)));
        Ok(Some(pickle.remembered(node, self.value, self.wrapping)))
    }
}
