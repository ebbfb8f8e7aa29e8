//! The main tables of some files, end to end.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::columns::{by_name, column, in_one_order, is_ordered, share_items};
use super::partitions;
use super::shard::{Shard, Sharding};
use crate::Result;
use crate::dataset::contents::Contents;
use crate::format::file_names::listed;
use crate::format::{self, Note, OpenOptions, Opened};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::table::Table;
use crate::tree::{Array, Form, Node, Path, Shards};

/// There must be a shard, and each must have a table.
pub async fn join(shards: Vec<Shard>, options: &OpenOptions, place: &Path) -> Result<Contents> {
    let names = shards.iter().map(|shard| shard.name.clone()).collect();
    let rows = Rc::new(Shards::new(names, shards.iter().map(Shard::len))?);
    let mut sharding = Sharding::new(rows.clone(), Path::default());
    let mut notes = shared_notes(&shards);
    let (mut columns, mut absent, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    for (name, pieces) in by_name(&shards)? {
        pace.after(HEAVY_ITEM * shards.len()).await;
        let path = Path::default().join(name);
        let mut column = column(&rows, &pieces).map_err(|error| error.at(&path))?;
        if is_ordered(&column) {
            column = in_one_order(&column, &pieces).await?.unwrap_or_else(|| {
                let message =
                    "The shards order this column's categories differently, so it has no order.";
                notes.push(Note::new("lost-order", &path, message.into()));
                let form = Form {
                    logical_type: None,
                    stored: Default::default(),
                    ..column.form().clone()
                };
                column.clone().with_form(form)
            });
        }
        if pieces[0].is_none_or(|first| first.value != column.form().inside(1)) {
            sharding.changed.insert(name.to_owned());
        }
        let lacking =
            (0..shards.len()).find(|&shard| pieces[shard].is_none() && rows.len_of(shard) > 0);
        absent.extend(lacking.map(|shard| (name, shard)));
        columns.push((name.to_owned(), column.at(&path)));
    }
    if let Some(&(name, shard)) = absent.first() {
        let message = format!(
            "Some shards lack columns that others have, whose values are then missing: {}. \"{}\" is the first without \"{name}\".",
            listed(&absent.iter().map(|own| own.0).collect::<Vec<_>>()),
            shards[shard].name
        );
        notes.push(Note::new("absent-columns", &"/", message));
    }
    check_class_names(&shards).await?;
    share_items(&shards, &mut columns).await?;
    let stored = columns.len();
    for partition in partitions::of(rows.names()) {
        if columns[..stored].iter().all(|(name, _)| *name != partition.name) {
            notes.extend(partition.note(options)?);
            sharding.changed.insert(partition.name.clone());
            columns.push((
                partition.name.clone(),
                rows.constant(partition.values(shards.len(), options)?),
            ));
        }
    }

    let first = &shards[0];
    let array = match columns.len() {
        1 if !first.has_named_columns() => columns.remove(0).1,
        _ => Array::record(rows.rows(), columns),
    };
    let mut root = Node::from(array);
    if !first.contents.root.is_group() {
        root = root.with_attributes(first.contents.root.attributes()?);
        root.stored = format::joined_storage(&first.contents.root);
    }
    let format = first.contents.format;
    sharding.main_column = first.table.as_ref().and_then(Table::main_column).map(str::to_owned);
    sharding.lost_layout =
        first.found().map(|found| found.layout.spec()).filter(|spec| !spec.is_plain);
    sharding.members = shards.into_iter().map(|shard| shard.contents.into()).collect();
    let contents = Contents::of(Opened { format, root, notes }, place).await?;
    Ok(Contents { sharding: Some(sharding), ..contents })
}

/// Fails if a column's numbers stand for other classes in one shard than in another.
async fn check_class_names(shards: &[Shard]) -> Result<()> {
    let (mut first_stated, mut pace) = (HashMap::default(), Pace::default());
    for shard in shards {
        for (column, names) in format::class_names(&shard.contents.root)? {
            let (first, known) =
                first_stated.entry(column.clone()).or_insert((&shard.name, names.clone()));
            ensure!(
                *known == names,
                Corrupt,
                "The shards \"{first}\" and \"{}\" give the column \"{column}\" different class names.",
                shard.name
            );
        }
        pace.after(HEAVY_ITEM * 16).await;
    }
    Ok(())
}

/// Each kind of doubt once, under the name of the first shard that has it.
fn shared_notes(shards: &[Shard]) -> Vec<Note> {
    let (mut notes, mut seen) = (Vec::new(), HashSet::default());
    for Shard { name, contents, .. } in shards {
        for note in contents.notes.iter().filter(|note| seen.insert((note.code, &note.path))) {
            notes.push(note.in_named(name));
        }
    }
    if let Some(Shard { name, contents, .. }) =
        shards.iter().find(|shard| shard.contents.tables.len() > 1)
    {
        let paths: Vec<String> =
            contents.tables[1..].iter().map(|table| table.path.to_string()).collect();
        let others = listed(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let message = format!(
            "Only the main table of each shard is joined. \"{name}\" also has {others}. Open it alone to see them."
        );
        notes.push(Note::new("skipped-tables", &"/", message));
    }
    notes
}
