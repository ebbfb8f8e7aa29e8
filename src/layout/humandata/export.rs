//! Some frames of a record, as the tree of a file that the originals load.

use super::record::{RecordField, StoredRecord};
use crate::array::Rows;
use crate::human::header::{Cut, FLAGS};
use crate::human::rules::{self, FRAME_RANGE};
use crate::human::{FrameRanges, Header};
use crate::layout::changes::Change;
use crate::layout::columns::{holding, refilled};
use crate::layout::rewrite::like;
use crate::table::Table;
use crate::tree::Node;
use crate::{Finding, Result, limits};

/// Every flag, the table's columns, and all that a slice copies. Also gives the warnings.
/// `None` if the record has no place for one of the changes.
pub fn tree(
    record: &StoredRecord,
    table: &Table,
    changes: &[Change],
) -> Result<Option<(Node, Vec<Finding>)>> {
    let mut selection = Selection::new(record, table, changes)?;
    if !changes.iter().all(|change| selection.can_hold(change)) {
        return Ok(None);
    }
    let is_new = |change: &&Change| record.fields.iter().all(|field| field.name() != change.name);
    let added = || changes.iter().filter(is_new);
    let (frames, instances) = (table.count(), selection.instances.count());
    let header = Header { frames: Some(frames), instances: Some(instances), ..record.header };
    let mut children = Vec::new();
    for (name, flag) in header.flags() {
        children.push((name, Node::from_object(&flag)?));
    }
    for siblings in record.fields.chunk_by(|one, other| one.key == other.key) {
        let (key, mut entries) = (siblings[0].key.clone(), Vec::new());
        for field in siblings {
            match (selection.cut(field)?, &field.entry) {
                (Some(node), Some((name, _))) => entries.push((name.clone(), node)),
                (node, _) => children.extend(node.map(|node| (key.clone(), node))),
            }
        }
        for change in added() {
            let name = change.name.split_once('/').filter(|(outer, _)| *outer == key);
            entries
                .extend(name.map(|(_, name)| (name.to_owned(), selection.changed(change, None))));
        }
        if let Some((_, dictionary)) = siblings[0].entry.as_ref().filter(|_| !entries.is_empty()) {
            children.push((key, dictionary.replaced(Node::group(entries))));
        }
    }

    for change in added().filter(|change| !change.name.contains('/')) {
        children.push((change.name.to_owned(), selection.changed(change, None)));
    }
    let mut warnings = selection.warnings;
    if table.source_rows().is_all(record.header.frames.unwrap_or(0))
        && Some(instances) < record.header.instances
    {
        let message = "The instances that are in no frame's range were left out.".to_owned();
        warnings.push(Finding::new("dropped", &"/", message));
    }
    Ok(Some((Node::group(children), warnings)))
}

struct Selection<'a> {
    record: &'a StoredRecord,
    table: &'a Table,
    changes: &'a [Change<'a>],
    /// Restarted at 0.
    ranges: Option<FrameRanges>,
    instances: Rows,
    warnings: Vec<Finding>,
}

impl<'a> Selection<'a> {
    fn new(record: &'a StoredRecord, table: &'a Table, changes: &'a [Change]) -> Result<Self> {
        let (mut ranges, mut instances) = (None, table.source_rows());
        if let Some(stored) = &record.ranges {
            let (restarted, owned) =
                stored.take(&instances.runs(), record.header.instances.unwrap_or(0))?;
            (ranges, instances) = (Some(restarted), owned.into());
        }
        Ok(Selection { record, table, changes, ranges, instances, warnings: Vec::new() })
    }

    /// A ragged column needs an item for each of a frame's instances, and a new one needs a key that
    /// the loaders take and cut.
    fn can_hold(&self, change: &Change) -> bool {
        let Selection { record, ranges, .. } = self;
        let sizes =
            ranges.as_ref().map(|own| own.as_slice().iter().map(|range| range.end - range.start));
        let has_sizes = change
            .offsets
            .as_ref()
            .is_none_or(|own| sizes.is_some_and(|sizes| own.sizes().eq(sizes)));
        let (key, entry) = change
            .name
            .split_once('/')
            .map_or((change.name, None), |(key, entry)| (key, Some(entry)));
        let has_key = match (record.fields.iter().find(|field| field.name() == change.name), entry)
        {
            (Some(field), _) => record.cut(field) != Cut::Copy,
            (None, Some(entry)) => {
                let is_in_it = |field: &RecordField| field.key == key && field.entry.is_some();
                !rules::is_never_cut(entry)
                    && entry != FRAME_RANGE
                    && record.fields.iter().any(is_in_it)
            }
            (None, None) => {
                let is_known = !record.header.key_strict || rules::holds(key).is_some();
                let is_own = rules::is_never_cut(key) || key == FRAME_RANGE || FLAGS.contains(&key);
                is_known && !is_own && record.fields.iter().all(|field| field.key != key)
            }
        };
        has_sizes && has_key
    }

    fn changed(&mut self, change: &Change, stored: Option<&Node>) -> Node {
        let mut node = refilled(stored, &change.values);
        node.path = change.name.into();
        if change.offsets.is_none() {
            self.note_frames(&node);
        }
        node
    }

    fn note_frames(&mut self, node: &Node) {
        if self.is_ambiguous() {
            let message = "This has a row for each frame, but the selection has as many \
                instances as frames, so loaders will take it to have a row for each instance.";
            self.warnings.push(Finding::new("ambiguous", &node.path, message.into()));
        }
    }

    /// `None` for a column that the table leaves out.
    fn cut(&mut self, field: &RecordField) -> Result<Option<Node>> {
        if let Some(change) = self.changes.iter().find(|change| change.name == field.name()) {
            return Ok(Some(self.changed(change, Some(&field.node))));
        }
        let column = self.table.find(&field.name());
        let stored = &column.map_or_else(|| field.node.clone(), |own| holding(&field.node, own));
        Ok(Some(match (self.record.cut(field), stored.as_array(), &self.ranges) {
            (_, Some(pairs), Some(ranges)) if field.is_ranges() => {
                let bounds = like(pairs, &ranges.to_dense()?.to_u64s()?)?;
                stored.replaced(bounds.reshape(vec![ranges.as_slice().len(), 2])?)
            }
            (Cut::Copy, ..) => stored.clone(),
            (_, Some(_), _) if column.is_none() => return Ok(None),
            (Cut::ByInstance, ..) => take(stored, &self.instances)?,
            (Cut::ByFrame, ..) => {
                self.note_frames(stored);
                take(stored, &self.table.source_rows())?
            }
        }))
    }

    /// Loaders tell how a field is cut from its length alone.
    fn is_ambiguous(&self) -> bool {
        let mut ranges = self.ranges.iter().flat_map(FrameRanges::as_slice);
        self.instances.count() == self.table.count() && ranges.any(|range| range.is_empty())
    }
}

/// Some rows of an array, or some items of a list that is no array.
fn take(stored: &Node, rows: &Rows) -> Result<Node> {
    if let Some(array) = stored.as_array() {
        return Ok(stored.replaced(array.take(rows)));
    }
    limits::allocation(rows.count(), size_of::<Node>() as u64)?;
    let items = stored.children()?;
    let item = |(at, row): (usize, u64)| (at.to_string(), items[row as usize].1.clone());
    Ok(stored.replaced(Node::group(rows.iter().enumerate().map(item).collect())))
}
