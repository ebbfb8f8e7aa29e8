//! A table as a file: in its own layout where the format keeps that, and as plain columns elsewhere.

use std::io::Write;

use foldhash::HashSet;
use serde::Deserialize;

use super::{Dataset, View};
use crate::format::file_names::{is_compressed, suffix};
use crate::format::{self, AttributeRole, Directory, Format, Medium, Sink, Structure};
use crate::layout::{
    Destination, as_datasets, generic_tree, guess_warning, lost_attributes, unreadable,
    with_bytes_declared,
};
use crate::source::task::step;
use crate::table::Column;
use crate::tree::Node;
use crate::{Error, Finding, Result};

/// How to export.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExportOptions {
    /// A format's name or suffix. The default is the format that was opened.
    pub format: Option<String>,
    /// In CSV and TSV, puts `'` before text that a spreadsheet would take for a formula.
    pub escape_formulas: Option<bool>,
    /// In the format that was opened, also keeps the source's spelling, such as its CSV dialect.
    pub as_source: Option<bool>,
    /// Writes a folder of shards, each with this many rows but the last.
    pub shard_rows: Option<u64>,
}

/// Where an export goes, if that is more than a stream.
#[derive(Default)]
pub(crate) struct Target<'a> {
    /// Its suffix tells the format, unless the options do. It is empty for a folder that exists.
    pub name: String,
    /// Makes real files of a folder, unless the name is a zip's.
    pub directory: Option<&'a dyn Directory>,
}

/// What an export came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    pub format: Format,
    /// Whatever the format could not hold.
    pub warnings: Vec<Finding>,
}

impl View {
    /// The formats that this exports to, the default first, each with its usual file suffix.
    pub fn formats(&self) -> Vec<(Format, &'static str)> {
        let (own, opened) = (self.own_formats(), self.dataset.format());
        let suits = |format: &Format| format.spec().abilities.suits_any_table;
        let default = Some(opened).filter(|opened| own.is_empty() && suits(opened));
        // Binary formats keep more, so they come first.
        let (binary, text): (Vec<_>, Vec<_>) = Format::all()
            .filter(suits)
            .partition(|format| format.spec().abilities.medium == Medium::Binary);
        let mut formats = Vec::new();
        for format in own.iter().copied().chain(default).chain(binary).chain(text) {
            let entry = (format, self.suffix_in(format));
            if !formats.contains(&entry) {
                formats.push(entry);
            }
        }
        formats
    }

    pub(super) fn suffix_in(&self, format: Format) -> &'static str {
        let own = self.found.layout.spec().suffix_in(format);
        own.filter(|_| self.own_formats().contains(&format)).unwrap_or(format.suffix())
    }

    fn own_formats(&self) -> Vec<Format> {
        // Shards that were groups of arrays are now one array of records.
        let is_reshaped = self.first_shard().is_some_and(|first| first.root().is_group());
        if self.table.has_source_rows() && !is_reshaped {
            self.found.layout.spec().formats_from(self.dataset.format())
        } else {
            Vec::new()
        }
    }

    /// If the table is joined of several files, the first of them.
    pub(super) fn first_shard(&self) -> Option<&Dataset> {
        self.dataset.sharding_of(&self.found)?.members.first()
    }

    /// The format that some options ask for, or else a target's name.
    fn export_format(&self, options: &ExportOptions, name: &str) -> Result<Format> {
        ensure!(
            !is_compressed(name),
            Argument,
            "An export is not compressed as a whole, so it cannot be called \"{name}\"."
        );
        if let Some(format) = &options.format {
            return Format::named(format);
        }
        let named = Format::named(&suffix(name.trim_end_matches(".zip")));
        Ok(named.unwrap_or_else(|_| self.formats()[0].0))
    }

    /// Writes these rows as a file. A format that is a folder, or shards, are written as a zip.
    pub async fn export(
        &self,
        options: &ExportOptions,
        out: &mut (dyn Write + Send),
    ) -> Result<Exported> {
        self.export_to(Target::default(), options, out).await
    }

    pub(crate) async fn export_to(
        &self,
        target: Target<'_>,
        options: &ExportOptions,
        out: &mut (dyn Write + Send),
    ) -> Result<Exported> {
        let _call = self.table.enter();
        let name = target.name;
        let format = self.export_format(options, &name)?;
        let directory = target.directory.filter(|_| suffix(&name) != "zip");
        let mut sink = Sink { directory, ..Sink::new(out) };
        let has_shards = options.shard_rows.is_some() || format == Format::Datasets;
        let is_one_file = !has_shards && !format.spec().abilities.is_folder;
        ensure!(
            !is_one_file || suffix(&name) != "zip" || matches!(format, Format::Npz | Format::Torch),
            Argument,
            "One {} file is no zip, so it cannot be called \"{name}\". Give `shardRows`, or another name.",
            format.spec().title
        );
        if let Some(directory) = directory.filter(|_| name.is_empty() && is_one_file) {
            directory.begin_file(&format!("data.{}", self.suffix_in(format)));
        }
        match has_shards {
            true => self.export_shards(format, options, &mut sink).await?,
            false => self.write(format, options, &mut sink).await?,
        }
        Ok(Exported { format, warnings: sink.warnings })
    }

    pub(super) async fn write(
        &self,
        format: Format,
        options: &ExportOptions,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        sink.escape_formulas = options.escape_formulas.unwrap_or(false);
        sink.as_source = options.as_source.unwrap_or(false) && format == self.dataset.format();
        sink.provenance = Some(self.provenance().await?);
        let root = self.tree(format, sink.as_source, &mut sink.warnings).await?;
        format::write(format, &root, sink).await
    }

    /// What `format`'s writer is given.
    async fn tree(
        &self,
        format: Format,
        as_source: bool,
        warnings: &mut Vec<Finding>,
    ) -> Result<Node> {
        let mut faults = self.found.layout.faults().await?;
        let view = self.without_unreadable(&mut faults)?;
        let mut own_warnings = Vec::new();
        let own = match self.own_formats().contains(&format) {
            true => {
                self.found
                    .layout
                    .export(&view.table, Destination { format, as_source }, &mut own_warnings)
                    .await?
            }
            false => None,
        };
        // A layout may find late that it cannot hold a column, and its warnings are then void.
        warnings.extend(own_warnings.into_iter().filter(|_| own.is_some()));
        let foreign = self.dataset.discovery().foreign_around(&self.found.path);
        let guessed = guess_warning(self.dataset.root(), &self.found, foreign, own.is_some());
        warnings.extend(guessed.await?);

        // A layout's own export has met most of them already.
        let dropped = warnings.iter().filter(|warning| warning.code == "dropped");
        let mut reported: HashSet<String> = dropped.map(|warning| warning.path.clone()).collect();
        warnings.extend(
            faults.iter().map(unreadable).filter(|lost| reported.insert(lost.path.clone())),
        );
        let keeps_layout = own.is_some();
        let root = match own {
            Some(root) if format.spec().abilities.structure == Structure::Groups => {
                as_datasets(&root, warnings).await?
            }
            Some(root) => root,
            None => view.plain_tree(format, warnings).await?,
        };
        view.with_meanings_kept(root, format, keeps_layout, warnings).await
    }

    /// The view without the columns of which no row can be read, unless it has no others.
    fn without_unreadable(&self, faults: &mut Vec<Error>) -> Result<View> {
        let (sound, faulty): (Vec<_>, Vec<_>) =
            self.table.columns().iter().partition(|column| column.array.fault().is_none());
        if sound.is_empty() || faulty.is_empty() {
            return Ok(self.clone());
        }
        faults.extend(faulty.iter().filter_map(|column| column.array.fault()));
        let names: Vec<String> = sound.iter().map(|column| column.name.clone()).collect();
        Ok(View { table: self.table.extract(&names)?, ..self.clone() })
    }

    /// The columns alone, for a format that does not keep the layout.
    async fn plain_tree(&self, format: Format, warnings: &mut Vec<Finding>) -> Result<Node> {
        let has_changes = self.table.columns().iter().any(Column::is_changed);
        if self.own_formats().contains(&format)
            && (has_changes || !self.found.layout.spec().is_plain)
        {
            let message = format!(
                "The {} layout cannot hold just these columns, so they are plain arrays.",
                self.layout()
            );
            warnings.push(Finding::new("layout", &self.found.path, message));
        }
        if let Some(layout) = self.dataset.sharding_of(&self.found).and_then(|own| own.lost_layout)
        {
            let message = format!(
                "The shards' {} layout cannot hold rows of several files, so these are plain arrays.",
                layout.name
            );
            warnings.push(Finding::new("layout", &self.found.path, message));
        }
        if self.table.has_source_rows() {
            let message = "This is not a column of the table, so it was left out.";
            let lost = step(|| self.found.layout.beside_table(&self.table)).await?;
            warnings.extend(lost.iter().map(|path| Finding::new("dropped", path, message.into())));
        }
        let (source, target) = (&self.dataset.format().spec().abilities, &format.spec().abilities);
        if source.attributes == AttributeRole::Authored {
            let node = || self.dataset.node_and_place(&self.found.path);
            let lost = || lost_attributes(&node()?.0, &self.table);
            warnings.extend(step(lost).await?);
        }
        let mut root = generic_tree(&self.table, target.structure, warnings).await?;
        if target.attributes == AttributeRole::Schema && source.takes_bytes_for_text {
            root = with_bytes_declared(root).await?;
        }
        if (source.attributes, target.attributes) != (AttributeRole::Schema, AttributeRole::Schema)
        {
            return Ok(root);
        }
        // Metadata such as pandas' describes the columns as they were, which grouping changes.
        let mut attributes = self.dataset.root().attributes()?;
        attributes.retain(|(_, value)| self.table.has_source_rows() || value.as_text().is_none());
        Ok(root.with_attributes(attributes))
    }
}
