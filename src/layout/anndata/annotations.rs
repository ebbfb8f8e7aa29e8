//! `obs` and `var` as tables of their own. An export is the whole file, cut to their rows.

use std::rc::Rc;

use super::choice::{Choice, is_matrix};
use super::{ANNDATA, Cells, Frame, export, open_anndata, ten_x};
use crate::layout::columns::{are_whole, changed};
use crate::layout::nodes::set_aside;
use crate::layout::records::RECORDS;
use crate::layout::{Destination, Found, Layout, LayoutSpec, unreadable};
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::Node;
use crate::{Error, Finding, Result};

/// They pass for records, but for the suffix of their export.
const ANNOTATIONS: LayoutSpec = LayoutSpec { suffix: ANNDATA.suffix, ..RECORDS };

/// What a frame has a row for.
#[derive(Clone, Copy)]
enum Subject {
    Cells,
    Genes,
    RawGenes,
}

struct Annotations {
    cells: Cells,
    subject: Subject,
    frame: Frame,
    /// The node as plain arrays, which is how it reads when it is opened by its path.
    stored: Option<Rc<dyn Layout>>,
}

/// `stored`, the table at a node, with the export of annotations if that is what it holds.
pub fn recognise(root: &Node, node: &Node, stored: Rc<dyn Layout>) -> Result<Rc<dyn Layout>> {
    let parent = node.path.parent();
    let (holder, subject) = match (parent.name(), node.path.name()) {
        ("raw", "var") => (parent.parent(), Subject::RawGenes),
        (_, "raw.var") => (parent, Subject::RawGenes),
        (_, "var" | "features") => (parent, Subject::Genes),
        (_, "obs") => (parent, Subject::Cells),
        _ => return Ok(stored),
    };
    let open = if node.path.name() == "features" { ten_x::open } else { open_anndata };
    // The frame is still worth a look if the rest is damaged, which `check` reports.
    let cells = set_aside(open(root, &root.get(&holder)?), &mut Vec::new())?.flatten();
    let annotations = cells
        .and_then(|cells| Annotations::of(cells, subject))
        .filter(|annotations| annotations.count() == stored.count());
    Ok(match annotations {
        Some(annotations) => Rc::new(Annotations { stored: Some(stored), ..annotations }),
        None => stored,
    })
}

/// The table of the genes that label a matrix.
pub fn genes_of(cells: &Cells, matrix: &str) -> Option<Found> {
    cells.matrices.iter().find(|own| own.name == matrix)?.var.as_ref()?;
    let subject = if matrix == "raw/X" { Subject::RawGenes } else { Subject::Genes };
    let annotations = Annotations::of(cells.clone(), subject)?;
    let path = annotations.frame.columns[0].1.path.parent();
    Some(Found { path, layout: Rc::new(annotations) })
}

impl Annotations {
    fn of(cells: Cells, subject: Subject) -> Option<Annotations> {
        let frame = match subject {
            Subject::Cells => cells.obs.clone(),
            Subject::Genes => cells.var.clone(),
            Subject::RawGenes => {
                cells.matrices.iter().find(|matrix| matrix.name == "raw/X")?.var.clone()?
            }
        };
        Some(Annotations { cells, subject, frame, stored: None })
    }

    /// `None` if anndata has no place for a changed column.
    fn choice(&self, table: &Table) -> Option<Choice> {
        let mut choice = Choice::default();
        let (chosen, frame, matrices) = match self.subject {
            Subject::Cells => (&mut choice.cells, "obs", Some("obsm")),
            Subject::Genes => (&mut choice.genes, "var", Some("varm")),
            Subject::RawGenes => (&mut choice.raw_genes, "raw/var", None),
        };
        *chosen = Some(table.source_rows());
        // Cell Ranger's columns have other names in h5ad.
        let is_renamed = self.cells.is_10x && self.stored.is_some();
        let names = self
            .frame
            .columns
            .iter()
            .map(|(name, node, _)| (if is_renamed { node.path.name() } else { name }, &**name));
        let names: Vec<(&str, &str)> = names.collect();
        let left_out = names.iter().filter(|(own, _)| table.find(own).is_none());
        choice.left_out = left_out.map(|(_, name)| format!("{frame}/{name}")).collect();
        for column in changed(table) {
            let stored = names.iter().find(|(own, _)| *own == column.name).map(|(_, name)| *name);
            let values = table.chosen(column);
            let group = match values.form().shape.len() == 1 && values.form().dtype().is_some() {
                true => frame,
                false => matrices.filter(|_| stored.is_none() && is_matrix(&values))?,
            };
            choice.add(format!("{group}/{}", stored.unwrap_or(&column.name)), values)?;
        }
        Some(choice)
    }
}

impl Layout for Annotations {
    fn spec(&self) -> &'static LayoutSpec {
        &ANNOTATIONS
    }

    fn count(&self) -> u64 {
        self.frame.index().len()
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            if let Some(stored) = &self.stored {
                return stored.table().await;
            }
            let columns = self.frame.columns.iter();
            let fitting =
                columns.filter(|(.., array)| array.form().shape.first() == Some(&self.count()));
            let arrays = fitting.map(|(name, _, array)| (name.clone(), array.clone()));
            Ok(Table::new(self.count(), arrays.collect()))
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.frame.faults.clone()) })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let Some(choice) = self.choice(table).filter(|_| are_whole(table)) else {
                return Ok(None);
            };
            warnings.extend(self.cells.faults().await?.iter().map(unreadable));
            export::export(&self.cells, &choice, warnings).await.map(Some)
        })
    }
}
