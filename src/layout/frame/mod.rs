//! pandas' frames and series: pickled, or in an HDFStore in its fixed or its table format.

mod choice;
mod fixed;
mod hdf_store;
mod named;
mod pickled;
mod queryable;
mod stored_values;

use std::cell::OnceCell;
use std::rc::Rc;

use super::columns::are_whole;
use super::encoding::text_attribute;
use super::nodes::sifted;
use super::rewrite::Rewrite;
use super::{Destination, Layout, LayoutSpec};
use crate::format::Note;
use crate::format::python::pandas;
use crate::format::python::pickle::Original;
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Content, LogicalType, Node, warn_of_logical_types};
use crate::{Error, Finding, Result};
use choice::Choice;
use fixed::Fixed;
use named::Named;
use queryable::Queryable;

pub const FRAME: LayoutSpec =
    LayoutSpec { recognise: Some(recognise), ..LayoutSpec::new("frame", "pandas frame") };

enum Storage {
    Pickled(pandas::Frame),
    Fixed(Fixed),
    Queryable(Box<Queryable>),
}

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !node.is_group() {
        return Ok(None);
    }
    let storage = match (Original::of(node), text_attribute(node, "pandas_type").as_deref()) {
        (Some(original), _) => original.frame()?.map(Storage::Pickled),
        (_, Some("frame")) => Some(Storage::Fixed(Fixed::open(node, false)?)),
        (_, Some("series")) => Some(Storage::Fixed(Fixed::open(node, true)?)),
        (_, Some("frame_table" | "series_table")) => {
            Some(Storage::Queryable(Queryable::open(node)?.into()))
        }
        _ => None,
    };
    let Some(storage) = storage else { return Ok(None) };
    // A key such as "prices/2024" lies within the group of the key "prices".
    let mut inner = Vec::new();
    if !matches!(storage, Storage::Pickled(_)) {
        let names = node.names()?.into_iter().filter(|name| !hdf_store::is_own(name));
        inner = sifted(names.map(|name| node.child(&name)), &mut Vec::new())?;
    }
    let (root, node) = (root.clone(), node.clone());
    Ok(Some(Rc::new(Frame { root, node, storage, inner, named: OnceCell::new() })))
}

struct Frame {
    root: Node,
    node: Node,
    storage: Storage,
    inner: Vec<Node>,
    named: OnceCell<Named>,
}

impl Frame {
    async fn named(&self) -> Result<&Named> {
        if let Some(named) = self.named.get() {
            return Ok(named);
        }
        let (index, columns) = match &self.storage {
            Storage::Pickled(frame) => {
                let names = step(|| named::names(&frame.labels)).await?;
                (&frame.index, names.into_iter().zip(frame.columns.clone()).collect())
            }
            Storage::Fixed(fixed) => (&fixed.index, fixed.columns().await?),
            Storage::Queryable(stored) => (&stored.index, step(|| stored.columns()).await?),
        };
        Ok(self.named.get_or_init(|| Named::new(&self.node.path, index, columns)))
    }
}

impl Layout for Frame {
    fn spec(&self) -> &'static LayoutSpec {
        &FRAME
    }

    fn count(&self) -> u64 {
        match &self.storage {
            Storage::Pickled(frame) => frame.index.len,
            Storage::Fixed(fixed) => fixed.index.len,
            Storage::Queryable(stored) => stored.index.len,
        }
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { Ok(self.named().await?.table.clone()) })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.named().await?.faults.clone()) })
    }

    fn notes(&self) -> Pending<'_, Vec<Note>> {
        Box::pin(async { Ok(self.named().await?.notes.clone()) })
    }

    fn index_columns(&self) -> Vec<String> {
        self.named.get().map(Named::index_columns).unwrap_or_default()
    }

    fn unsearched(&self) -> &[Node] {
        &self.inner
    }

    /// Lengths are checked when the table is made, and codes whenever they are read.
    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async {
            if let Storage::Queryable(stored) = &self.storage {
                findings.extend(step(|| stored.miscount()).await?);
            }
            for column in self.named().await?.table.columns() {
                if let Content::Categorical(_) = column.array.form().content {
                    let mut parts = column.array.parts();
                    while parts.next().await?.is_some() {}
                }
            }
            Ok(())
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let choice = Choice::of(self.named().await?, table);
            if !are_whole(table) || choice.columns.is_empty() {
                return Ok(None);
            }
            let mut rewrite = Rewrite::new(&self.root, &self.node);
            let is_held = match &self.storage {
                Storage::Pickled(frame) => {
                    let copy = pickled::copy(frame, &choice, &self.node, warnings).await?;
                    copy.map(|copy| rewrite.replace(&self.node, copy)).is_some()
                }
                Storage::Fixed(fixed) => {
                    // Dates are pickled objects there, and are not written as such. It has no categories.
                    let forms = table.columns().iter().map(|column| column.array.form());
                    let lost: Vec<_> = forms
                        .filter(|form| {
                            matches!(
                                form.logical_type,
                                Some(LogicalType::Date | LogicalType::Ordered)
                            )
                        })
                        .collect();
                    warn_of_logical_types(&lost, &self.node.path, warnings);
                    fixed.cut(&choice, &mut rewrite).await?
                }
                Storage::Queryable(stored) => stored.cut(&choice, &mut rewrite, warnings).await?,
            };
            if is_held { rewrite.finish(warnings).await.map(Some) } else { Ok(None) }
        })
    }
}
