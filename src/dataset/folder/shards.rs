//! Opens files that may be shards, and tells whether they are.

use std::rc::Rc;

use foldhash::HashSet;

use super::join::join;
use super::plan::{Evidence, Level, listed};
use super::shard::{Shard, Sharding};
use super::{Opening, partitions, series, tree};
use crate::dataset::contents::Contents;
use crate::format::file_names::suffix;
use crate::format::{Format, Inflater, Medium, Note, OpenOptions};
use crate::source::task::Pending;
use crate::source::{Subfolder, side_by_side};
use crate::{Code, Error, Result, limits};

/// These many are opened first, to see whether the rest are worth it.
const TRIED: usize = 2;
/// Spark writes a text of no bytes for a partition without rows.
const TEXTS: &[&str] = &["csv", "tsv", "json", "jsonl", "ndjson", "txt"];

/// Why some files are not one table.
enum Unlike {
    /// They are of different kinds, or hold several tables each.
    Kinds,
    Columns,
}

impl Opening {
    /// The table of some files, in their order, or else a tree of them.
    pub(super) async fn shards(
        &self,
        files: &Subfolder,
        keys: &[&str],
        evidence: Evidence,
    ) -> Result<Contents> {
        let names: Vec<String> = keys.iter().map(|key| files.whole_key(key)).collect();
        let mut notes = Vec::new();
        if evidence == Evidence::Named {
            series::check_counts(&names)?;
            notes.extend(series::first_gap(&names).map(gap_note));
        }
        let is_certain = matches!(evidence, Evidence::Named | Evidence::Declared)
            || series::is_series(&names)
            || self.options.shards == Some(true);
        let with_advice = |error: Error| match evidence {
            Evidence::Alike if !is_certain => error.advised(
                "If the files are not shards of one table, open the folder with `shards: false`.",
            ),
            _ => error,
        };

        let (opening, inflater) = (self.for_shards(&names), Inflater::default());
        let (mut shards, mut empty) = (Vec::<Shard>::new(), Vec::new());
        for batch in <[_; 2]>::from(keys.split_at(TRIED.min(keys.len()))) {
            let width = shards.first().map_or(0, |shard| shard.columns.len());
            ensure!(
                width.saturating_mul(keys.len()) <= limits::SHARD_COLUMNS,
                Limit,
                "{} shards of {width} columns each are past the limit of {} columns in all. Open some of the shards.",
                keys.len(),
                limits::SHARD_COLUMNS
            );
            let mut jobs = batch.iter().map(|key| opening.shard(files, key, inflater.clone()));
            for (shard, key) in
                side_by_side(&mut jobs).await.map_err(with_advice)?.into_iter().zip(batch)
            {
                match shard {
                    Some(shard) => shards.push(shard),
                    None => empty.push(*key),
                }
            }
            if let Some(reason) = unlike(&shards, is_certain)? {
                let mut contents = self.plan(tree::of(files, Level::Split)).await?;
                contents.notes.extend(matches!(reason, Unlike::Columns).then(|| self.tree_note()));
                return Ok(contents);
            }
        }
        ensure!(
            !shards.is_empty(),
            Empty,
            "There is no shard with any bytes. Copy or download the folder again."
        );
        if !empty.is_empty() {
            let message =
                format!("These shards have no bytes, and so give no rows: {}.", listed(&empty));
            notes.push(Note::new("empty-shards", &"/", message));
        }
        if evidence == Evidence::Alike && shards.len() > 1 && !shards[0].has_named_columns() {
            let message =
                "These arrays are taken for shards of one, only because their rows are alike.";
            notes.push(self.offering(false, "guessed-shards", message));
        }
        let mut contents = match (shards.len(), partitions::of(&names).is_empty()) {
            (1, true) => Sharding::alone(shards.remove(0))?,
            _ => join(shards, &self.options, &self.place).await.map_err(with_advice)?,
        };
        contents.notes.splice(..0, notes);
        Ok(contents)
    }

    /// The same, but for the dtypes that are meant for the columns of partitions.
    fn for_shards(&self, names: &[String]) -> Opening {
        let mut options = OpenOptions::clone(&self.options);
        if let Some(dtypes) = &mut options.dtypes {
            partitions::of(names).iter().for_each(|partition| _ = dtypes.remove(&partition.name));
        }
        options.dtypes.take_if(|dtypes| dtypes.is_empty());
        Opening { options: Rc::new(options), ..self.clone() }
    }

    /// `None` for a text without bytes.
    fn shard<'a>(
        &'a self,
        files: &'a Subfolder,
        key: &'a str,
        inflater: Inflater,
    ) -> Pending<'a, Option<Shard>> {
        Box::pin(async move {
            let name = files.whole_key(key);
            match self.file(files, key, inflater).await {
                Ok(contents) => Shard::of(name.clone(), contents)
                    .await
                    .map(Some)
                    .map_err(|error| error.in_file(&name)),
                Err(error)
                    if error.code() == Code::Empty && TEXTS.contains(&suffix(key).as_str()) =>
                {
                    Ok(None)
                }
                Err(error) => Err(error),
            }
        })
    }

    fn tree_note(&self) -> Note {
        let message = "These files have no column in common, so each is a dataset of its own rather than a shard.";
        self.offering(true, "unlike-files", message)
    }

    fn offering(&self, shards: bool, code: &'static str, message: &str) -> Note {
        let options = OpenOptions { shards: Some(shards), ..OpenOptions::clone(&self.options) };
        Note { options: Some(options), ..Note::new(code, &"/", message.to_owned()) }
    }
}

fn gap_note(absent: String) -> Note {
    let message =
        format!("The shards' numbers skip \"{absent}\". If it exists, its rows are not here.");
    Note::new("shard-gap", &"/", message)
}

/// Whether files hold too different things to be one table. If they are certain to be shards,
/// only what cannot be joined at all counts.
fn unlike(shards: &[Shard], is_certain: bool) -> Result<Option<Unlike>> {
    let [first, others @ ..] = shards else { return Ok(None) };
    if others.is_empty() {
        return Ok(None);
    }
    let format = first.contents.format;
    if let Some(other) = others.iter().find(|other| !are_akin(format, other.contents.format)) {
        ensure!(
            !is_certain,
            Corrupt,
            "The shard \"{}\" is {}, but \"{}\" is {}.",
            other.name,
            other.contents.format.spec().title,
            first.name,
            format.spec().title
        );
        return Ok(Some(Unlike::Kinds));
    }
    // Checkpoints are numbered as shards are, and have a table for every layer.
    let is_model = matches!(format, Format::Torch | Format::Safetensors);
    let has_several = |shard: &Shard| shard.contents.tables.len() > 1 && (!is_certain || is_model);
    if shards.iter().any(|shard| shard.table.is_none() || has_several(shard)) {
        return Ok(Some(Unlike::Kinds));
    }
    let names: HashSet<&str> = first.columns.iter().map(|column| column.name.as_str()).collect();
    let shares_column =
        |other: &Shard| other.columns.iter().any(|column| names.contains(column.name.as_str()));
    if !others.iter().all(shares_column) && (!is_certain || first.contents.root.is_group()) {
        return Ok(Some(if is_certain { Unlike::Kinds } else { Unlike::Columns }));
    }
    let has_like_rows = |other: &Shard| {
        other.columns.iter().map(|own| &own.value).eq(first.columns.iter().map(|own| &own.value))
    };
    let are_unlike_arrays =
        !is_certain && !first.has_named_columns() && !others.iter().all(has_like_rows);
    Ok(are_unlike_arrays.then_some(Unlike::Kinds))
}

/// A text's format is told from its content, in which one line of JSON Lines is also JSON.
fn are_akin(one: Format, other: Format) -> bool {
    let medium = |format: Format| format.spec().abilities.medium;
    one == other || medium(one) != Medium::Binary && medium(one) == medium(other)
}
