//! Shards of text are each read by their own content. Where that disagrees, some are read again.

use foldhash::HashSet;

use super::shard::{Shard, ShardColumn, ShardReader};
use crate::Result;
use crate::array::DType;
use crate::format::{Format, Header, Medium, Note, OpenOptions, Orient, is_padded_digits};

impl ShardReader<'_> {
    /// Makes texts read as they would if they were one file.
    pub async fn agree(&self, shards: &mut [Shard], is_certain: bool) -> Result<Option<Note>> {
        let medium = shards[0].contents.format.spec().abilities.medium;
        let note = match medium {
            Medium::Binary => return Ok(None),
            Medium::Text => self.agree_on_lines(shards).await.map(|()| None)?,
            Medium::Delimited if is_certain && shards[0].options.header.is_none() => {
                self.agree_on_header(shards).await?
            }
            Medium::Delimited => None,
        };
        self.agree_on_codes(shards).await?;
        Ok(note)
    }

    /// Among JSON Lines, a shard of one line is one row, though it is JSON too.
    async fn agree_on_lines(&self, shards: &mut [Shard]) -> Result<()> {
        let has_lines = shards.iter().any(|shard| shard.contents.format == Format::Jsonl);
        let is_misread = |shard: &&mut Shard| {
            has_lines && shard.contents.format == Format::Json && shard.options.orient.is_none()
        };
        for shard in shards.iter_mut().filter(is_misread) {
            *shard = self.again(shard, &|options| options.orient = Some(Orient::Records)).await?;
        }
        Ok(())
    }

    /// Shards of one width whose first rows differ have no header, or only the first has, unless
    /// those rows are words above numbers.
    async fn agree_on_header(&self, shards: &mut [Shard]) -> Result<Option<Note>> {
        let names: Vec<String> =
            shards[0].columns.iter().map(|column| column.name.clone()).collect();
        let known: HashSet<&String> = names.iter().collect();
        let differs = |shard: &Shard| {
            let shared = shard.columns.iter().filter(|column| known.contains(&column.name));
            shard.columns.len() == names.len() && 2 * shared.count() <= names.len()
        };
        if !shards.iter().any(differs) {
            return Ok(None);
        }
        let mut bare = Vec::with_capacity(shards.len());
        for shard in shards.iter() {
            let own =
                self.again(shard, &|options| options.header = Some(Header::Present(false))).await?;
            let is_header = turns_to_text(shard, &own);
            if is_header && differs(shard) {
                return Ok(None);
            }
            bare.push((!is_header).then_some(own));
        }
        let has_header = bare[0].is_none();
        for (shard, bare) in shards.iter_mut().zip(bare) {
            let Some(mut bare) = bare.filter(|_| !has_header || differs(shard)) else { continue };
            if has_header {
                bare.columns
                    .iter_mut()
                    .zip(&names)
                    .for_each(|(column, name)| column.name.clone_from(name));
            }
            *shard = bare;
        }
        let message = match has_header {
            true => {
                "The shards' first rows differ, so the first shard's header names the columns of those that have none."
            }
            false => {
                "The shards' first rows differ, so they are read as values rather than as a header."
            }
        };
        let other_way = OpenOptions {
            header: Some(Header::Present(true)),
            ..OpenOptions::clone(&self.opening.options)
        };
        Ok(Some(Note {
            options: Some(other_way),
            ..Note::new("ambiguous-dialect", &"/", message.into())
        }))
    }

    /// A column of codes such as `01234` is text, also in a shard where none starts with a zero.
    async fn agree_on_codes(&self, shards: &mut [Shard]) -> Result<()> {
        let columns = shards.iter().flat_map(|shard| &shard.columns);
        let codes: HashSet<String> = columns
            .filter(|own| is_padded_digits(&own.value))
            .map(|own| own.name.clone())
            .collect();
        let is_misread = |own: &&ShardColumn| {
            codes.contains(&own.name) && own.value.dtype().is_some_and(DType::is_integer)
        };
        for shard in shards {
            let misread: Vec<&ShardColumn> = shard.columns.iter().filter(is_misread).collect();
            if misread.is_empty() {
                continue;
            }
            let as_text = || misread.iter().map(|own| (own.own_name.clone(), "str".to_owned()));
            let mut again = self
                .again(shard, &|options| options.dtypes.get_or_insert_default().extend(as_text()))
                .await?;
            again
                .columns
                .iter_mut()
                .zip(&shard.columns)
                .for_each(|(new, old)| new.name.clone_from(&old.name));
            *shard = again;
        }
        Ok(())
    }
}

/// Whether a column of other values becomes text once the first row is among them.
fn turns_to_text(with_header: &Shard, without: &Shard) -> bool {
    let is_text = |column: &ShardColumn| column.value.dtype() == Some(DType::Str);
    let mut pairs = with_header.columns.iter().zip(&without.columns);
    with_header.len() > 0
        && pairs
            .any(|(before, after)| !is_text(before) && !before.value.is_untyped() && is_text(after))
}
