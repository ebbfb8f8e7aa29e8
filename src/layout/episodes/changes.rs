//! A changed column, dealt out to the episodes.

use super::gather::{EpisodeMember, Gathered};
use crate::Result;
use crate::array::{Object, Offsets, Runs, Values};
use crate::layout::changes::as_dataset;
use crate::layout::columns::{changed, refilled};
use crate::layout::nodes::{find_below, with_attribute};
use crate::layout::rewrite::Rewrite;
use crate::source::task::step;
use crate::table::{Column, Table};
use crate::tree::{Array, Content, Node};

pub struct Dealt {
    member: EpisodeMember,
    /// Its items, or else the rows that are not missing.
    values: Array,
    offsets: Offsets,
    is_ragged: bool,
    /// One byte for each row, 0 where its episode has no such member.
    valid: Vec<u8>,
}

impl Dealt {
    /// `None` unless episodes can hold each changed column. Without `has_attributes`, the format has none.
    pub async fn all(
        table: &Table,
        gathered: &Gathered,
        has_attributes: bool,
    ) -> Result<Option<Vec<Dealt>>> {
        let mut all = Vec::new();
        for column in changed(table) {
            let is_ragged = matches!(column.array.form().content, Content::Ragged(_));
            let stored = gathered.columns.iter().find(|(_, name)| **name == column.name);
            let member = match stored {
                Some((EpisodeMember::Attribute(_), _)) if is_ragged => return Ok(None),
                Some((member, _)) => member.clone(),
                // That is the episodes' names, by which lists elsewhere in the file refer to them.
                None if gathered.table.find(&column.name).is_some() => return Ok(None),
                None if is_ragged || !has_attributes => EpisodeMember::Array(column.name.clone()),
                None => EpisodeMember::Attribute(column.name.clone()),
            };
            let Some(dealt) = Dealt::of(table, column, member, is_ragged).await? else {
                return Ok(None);
            };
            all.push(dealt);
        }
        Ok(Some(all))
    }

    async fn of(
        table: &Table,
        column: &Column,
        member: EpisodeMember,
        is_ragged: bool,
    ) -> Result<Option<Dealt>> {
        let rows = table.chosen(column);
        if rows.form().dtype().is_none() && !is_ragged {
            return Ok(None);
        }
        let cells =
            if is_ragged { rows.sizes() } else { rows.clone() }.load().await?.into_dense()?;
        let is_present = |row: usize| {
            let mut own = row * cells.width()..(row + 1) * cells.width();
            u8::from(own.is_empty() || own.any(|at| cells.is_valid(at)))
        };
        let valid: Vec<u8> = (0..cells.rows()).map(is_present).collect();
        let (offsets, values) = match is_ragged {
            true => rows.flatten().await?,
            false => {
                let present: Runs =
                    (0..rows.len()).filter(|&row| valid[row as usize] != 0).collect();
                (
                    Offsets::from_sizes(valid.iter().map(|&flag| flag.into())),
                    cells.take(&present)?.into(),
                )
            }
        };
        Ok(as_dataset(&values).await?.map(|values| Dealt {
            member,
            values,
            offsets,
            is_ragged,
            valid,
        }))
    }

    /// An episode with the value of the table's row at a position. `None` if it has no place for that.
    pub async fn put(&self, position: usize, episode: Node) -> Result<Option<Node>> {
        let span = self.offsets.span(position);
        let mut own = (self.valid[position] != 0)
            .then(|| self.values.take(&(span.start as u64..span.end as u64).into()));
        let mut value = None;
        if let Some(row) = own.as_ref().filter(|_| !self.is_ragged) {
            let row = row.load_dense().await?;
            let lone = row.clone().reshape(row.shape()[1..].to_vec())?;
            let is_text = lone.shape().is_empty() && lone.strings().is_some();
            value = Some(if is_text {
                lone.element(0)
            } else {
                Object::Array(Values::from(lone.clone()))
            });
            own = Some(lone.into());
        }
        let path = match &self.member {
            EpisodeMember::Attribute(name) => {
                return Ok(Some(with_attribute(&episode, name, value)));
            }
            EpisodeMember::Array(path) => path,
        };
        let (within, name) = path.rsplit_once('/').unwrap_or(("", path));
        let look = || {
            let group = if within.is_empty() {
                Some(episode.clone())
            } else {
                find_below(&episode, within)?
            };
            Ok((group.filter(Node::is_group), find_below(&episode, path)?))
        };
        let (group, stored) = step(look).await?;
        let mut rewrite = Rewrite::new(&episode, &episode);
        let is_put = match (own, group) {
            _ if stored.as_ref().is_some_and(Node::is_group) => false,
            (Some(own), Some(group)) => {
                rewrite.put(stored.as_ref(), &group, name, refilled(stored.as_ref(), &own)).await?
            }
            (Some(_), None) => false,
            (None, _) => {
                stored.inspect(|stored| rewrite.remove(stored));
                true
            }
        };
        if is_put { rewrite.finish(&mut Vec::new()).await.map(Some) } else { Ok(None) }
    }
}
