//! What an export keeps of a file, and where the columns go that a table has changed or added.

use foldhash::HashSet;

use super::Cells;
use crate::array::{Labels, Rows};
use crate::table::{Column, Derivation, Table};
use crate::tree::{Array, Content};

/// `None` stands for all of an axis.
#[derive(Default)]
pub struct Choice {
    pub cells: Option<Rows>,
    pub genes: Option<Rows>,
    pub raw_genes: Option<Rows>,
    /// Matrices and columns, by names such as `layers/counts` and `var/symbol`.
    pub left_out: HashSet<String>,
    /// By the same names, what the table holds otherwise than the file does, already cut.
    pub changed: Vec<(String, Array)>,
}

impl Choice {
    /// What a table of cells holds, unless h5ad cannot hold its columns. `stored` is the file's.
    pub fn of(cells: &Cells, table: &Table, stored: &Table) -> Option<Choice> {
        let mut choice = Choice { cells: Some(table.source_rows()), ..Choice::default() };
        let (mut extracted, mut changed) = (Vec::new(), Vec::new());
        for column in table.columns() {
            let (whole, kept) = column.uncut();
            match &whole.origin {
                _ if whole.is_changed() => changed.push(column),
                // A declaration may have labelled it. The other matrices have their genes for that.
                Derivation::Stored if column.name.starts_with("obsm/") => {
                    let is_labelled =
                        column.array.form().axes.iter().any(|axis| axis.labels.is_some());
                    changed.extend(is_labelled.then_some(column));
                }
                Derivation::Stored if kept.is_some() => {
                    *choice.genes_of(&column.name) = kept.cloned()
                }
                Derivation::Stored => {}
                Derivation::Within { column, axis: 1, position }
                    if column == "X" && *position < cells.var.index().len() =>
                {
                    extracted.push(*position)
                }
                _ => return None,
            }
        }
        let obs = cells.obs.columns.iter().map(|(name, ..)| format!("obs/{name}"));
        let names = obs.chain(cells.matrices.iter().map(|matrix| matrix.name.clone()));
        choice.left_out = names.filter(|name| table.find(name).is_none()).collect();

        // Genes that were extracted one by one make up `X`, unless it or its genes are given twice.
        if !extracted.is_empty() {
            let is_free = choice.left_out.remove("X") && choice.genes.is_none();
            choice.genes = Some(is_free.then_some(extracted)?.into());
        }
        for column in changed {
            choice.place(cells, table, stored, column)?;
        }
        Some(choice)
    }

    fn genes_of(&mut self, matrix: &str) -> &mut Option<Rows> {
        if matrix == "raw/X" { &mut self.raw_genes } else { &mut self.genes }
    }

    /// A name such as `layers/scaled` tells its place. Otherwise single values go to `obs`, a matrix
    /// of the genes to `layers`, and any other to `obsm`.
    fn place(
        &mut self,
        cells: &Cells,
        table: &Table,
        stored: &Table,
        column: &Column,
    ) -> Option<()> {
        let (name, values) = (&*column.name, table.chosen(column));
        let is_single = values.form().shape.len() == 1 && values.form().dtype().is_some();
        let path = match name.split_once('/') {
            Some(("obs", _)) => is_single.then(|| name.to_owned())?,
            Some(("obsm", _)) if is_edited(column) || is_matrix(&values) => name.to_owned(),
            Some(("obsm", _)) => return None,
            _ if name == "X" || name.starts_with("layers/") || stored.find(name).is_some() => {
                self.take_genes(cells, table, stored, column)?;
                name.to_owned()
            }
            _ if is_single => format!("obs/{name}"),
            _ if values.form().labels(1).is_some()
                && self.take_genes(cells, table, stored, column).is_some() =>
            {
                format!("layers/{name}")
            }
            _ => is_matrix(&values).then(|| format!("obsm/{name}"))?,
        };
        self.add(path, values)
    }

    /// Fails if two columns ask for one place, or if its name cannot be stored there.
    pub fn add(&mut self, path: String, values: Array) -> Option<()> {
        let (group, name) = path.split_once('/').unwrap_or(("", &path));
        let is_frame = ["obs", "var", "raw"].contains(&group);
        let is_valid = !matches!(name, "" | ".") && (is_frame || !name.contains('/'));
        (is_valid && self.changed(&path).is_none()).then_some(())?;
        self.left_out.remove(&path);
        self.changed.push((path, values));
        Some(())
    }

    pub fn changed(&self, path: &str) -> Option<&Array> {
        self.changed.iter().find(|(own, _)| own == path).map(|(_, values)| values)
    }

    /// Keeps the genes that a changed matrix has. Fails if other matrices have other ones.
    fn take_genes(
        &mut self,
        cells: &Cells,
        table: &Table,
        stored: &Table,
        column: &Column,
    ) -> Option<()> {
        let (form, is_raw) = (column.array.form(), column.name == "raw/X");
        let is_fellow = |name: &str| match is_raw {
            true => name == "raw/X",
            false => name == "X" || name.starts_with("layers/"),
        };
        let all = stored
            .columns()
            .iter()
            .find(|own| is_fellow(&own.name))
            .and_then(|own| own.array.form().labels(1));
        let every = Rows::all(all.map_or(cells.var.index().len(), Labels::count));
        let chosen = self.genes_of(&column.name).clone();
        let own = match (column.uncut(), form.labels(1).zip(all)) {
            ((whole, Some(kept)), Some((_, all))) if whole.array.form().labels(1) == Some(all) => {
                kept.clone()
            }
            (_, Some((own, all))) if own != all => positions(own, all)?,
            (_, Some(_)) => every.clone(),
            (_, None) => chosen.clone().unwrap_or(every.clone()),
        };
        let is_whole_fellow =
            |other: &Column| is_fellow(&other.name) && other.origin == Derivation::Stored;
        let agreed =
            chosen.or_else(|| table.columns().iter().any(is_whole_fellow).then_some(every));
        let fits = is_matrix(&column.array) && form.shape[1..] == [own.count()];
        (fits && agreed.is_none_or(|agreed| agreed.iter().eq(own.iter()))).then_some(())?;
        *self.genes_of(&column.name) = Some(own);
        Some(())
    }
}

fn is_edited(column: &Column) -> bool {
    column.uncut().0.unedited().origin == Derivation::Stored
}

/// Whether anndata reads it as an array of two or more axes.
pub fn is_matrix(values: &Array) -> bool {
    let form = values.form();
    form.shape.len() > 1 && matches!(form.content, Content::Dense(_) | Content::Sparse(_))
}

/// Where some labels stand among all, if each stands there once.
fn positions(some: &Labels, all: &Labels) -> Option<Rows> {
    let repeats = all.repeats();
    let position =
        |label| all.position(&label).filter(|at| !repeats.contains_key(at)).map(|at| at as u64);
    some.iter().map(position).collect::<Option<Vec<_>>>().map(Rows::from)
}
