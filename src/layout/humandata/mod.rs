//! HumanData: a table of frames, whose per-instance columns are ragged by the frame ranges.

mod check;
mod export;
mod record;

use std::rc::Rc;

use super::changes::Change;
use super::{Destination, Layout, LayoutSpec};
use crate::format::Format;
use crate::human::FrameRanges;
use crate::human::header::{Cut, FLAGS};
use crate::human::rules::{self, FRAME_RANGE, Holds, OPTIONAL};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node, Spans};
use crate::{Error, Finding, Result};
use record::StoredRecord;

pub const HUMANDATA: LayoutSpec = LayoutSpec {
    row: "frame",
    item: "instance",
    recognise: Some(recognise),
    formats: &[Format::Npz, Format::Pickle],
    ..LayoutSpec::new("humandata", "HumanData")
};

/// A record has a flag or, failing that, people beside their frames' ranges or images.
fn recognise(_: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !node.is_group() || !node.path.segments().is_empty() {
        return Ok(None);
    }
    let names = node.names()?;
    let has = |key: &str| names.iter().any(|name| name == key);
    let has_people = rules::counted_keys().any(|(key, _)| has(key));
    let has_frames = [FRAME_RANGE, OPTIONAL, "image_path"].into_iter().any(has);
    if !(FLAGS.into_iter().any(has) || (has_people && has_frames)) {
        return Ok(None);
    }
    Ok(record::count_frames(node)?
        .map(|count| Rc::new(Frames { root: node.clone(), count }) as Rc<dyn Layout>))
}

/// A record without its dictionaries of body parameters, and their names. Their keys are columns,
/// and cannot be known without inflating all their values.
pub fn without_bodies(root: &Node) -> Result<Option<(Node, Vec<String>)>> {
    let is_body = |name: &String| matches!(rules::holds(name), Some(Holds::Body));
    let (bodies, others): (Vec<_>, Vec<_>) = root.names()?.into_iter().partition(is_body);
    // The bodies may be all that tells how many instances there are.
    let is_counted = rules::counted_keys().any(|(key, _)| others.iter().any(|own| own == key));
    if bodies.is_empty() || !is_counted || recognise(root, root)?.is_none() {
        return Ok(None);
    }
    let children = others.into_iter().map(|name| Ok((name.clone(), root.child(&name)?)));
    Ok(Some((root.replaced(Node::group(children.collect::<Result<_>>()?)), bodies)))
}

/// Opening a pickled dictionary inflates it, so the record is opened only when it is used.
struct Frames {
    root: Node,
    count: u64,
}

impl Layout for Frames {
    fn spec(&self) -> &'static LayoutSpec {
        &HUMANDATA
    }

    fn count(&self) -> u64 {
        self.count
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let record = StoredRecord::open(&self.root).await?;
            let pairs = record.ranges.as_ref().map(FrameRanges::to_dense).transpose()?;
            let spans = pairs.map(|pairs| Spans::ranges(pairs.into())).transpose()?;
            let mut columns = Vec::new();
            for field in &record.fields {
                let column = match (field.node.as_array(), record.cut(field), &spans) {
                    (None, ..) | (_, Cut::Copy, _) => continue,
                    (Some(array), Cut::ByInstance, Some(spans)) => {
                        Array::ragged(spans, array.clone())?
                    }
                    (Some(array), ..) => array.clone(),
                };
                columns.push((field.name(), column));
            }
            Ok(Table::new(self.count, columns))
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(StoredRecord::open(&self.root).await?.unreadable) })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(check::all(&self.root, findings))
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let Some(changes) = Change::all(table).await? else { return Ok(None) };
            let record = StoredRecord::open(&self.root).await?;
            // What does not fit the counts is copied whole, which the caller has to know.
            check::fields(&record, warnings).await?;
            let tree = step(|| export::tree(&record, table, &changes)).await?;
            let Some((mut root, mut more)) = tree else { return Ok(None) };
            root.stored = self.root.stored.clone();
            warnings.append(&mut more);
            Ok(Some(root))
        })
    }
}
