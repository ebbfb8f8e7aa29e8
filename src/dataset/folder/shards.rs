//! Opens files that may be shards, and tells whether they are.

use super::join::join;
use super::likeness::{Unlike, unlike};
use super::plan::{Evidence, FolderLevel};
use super::shard::{Shard, ShardReader, Sharding};
use super::{Opening, partitions, series, tree};
use crate::dataset::contents::Contents;
use crate::format::file_names::listed;
use crate::format::{Note, OpenOptions};
use crate::source::{Subfolder, side_by_side};
use crate::{Error, Result, limits};

/// These many are opened first, to see whether the rest are worth it.
const TRIED: usize = 2;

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

        let reader = ShardReader::new(self, files, &names);
        let (mut shards, mut empty) = (Vec::<Shard>::new(), Vec::new());
        for batch in <[_; 2]>::from(keys.split_at(TRIED.min(keys.len()))) {
            let width = shards.first().map_or(0, |shard| shard.columns.len());
            limits::shard_columns(keys.len(), width)?;
            let mut jobs = batch.iter().map(|key| reader.open(key));
            for (shard, key) in
                side_by_side(&mut jobs).await.map_err(with_advice)?.into_iter().zip(batch)
            {
                match shard {
                    Some(shard) => shards.push(shard),
                    None => empty.push(*key),
                }
            }
            if let Some(reason) = unlike(&shards, is_certain)? {
                let mut contents = self.plan(tree::of(files, FolderLevel::Split)).await?;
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
        notes.extend(reader.agree(&mut shards, is_certain).await?);
        let differs =
            |shard: &Shard| !shard.has_named_columns() || !shard.names().eq(shards[0].names());
        if evidence == Evidence::Alike && !is_certain && shards[1..].iter().any(differs) {
            let message = "These files are taken for the shards of one table, only because their rows are much alike.";
            notes.push(self.offering(false, "guessed-shards", message));
        }
        let mut contents = match (shards.len(), partitions::of(&names).is_empty()) {
            (1, true) => Sharding::alone(shards.remove(0))?,
            _ => join(shards, &self.options, &self.place).await.map_err(with_advice)?,
        };
        contents.notes.splice(..0, notes);
        Ok(contents)
    }

    fn tree_note(&self) -> Note {
        let message = "These files have few columns in common, so each is a dataset of its own rather than a shard.";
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
