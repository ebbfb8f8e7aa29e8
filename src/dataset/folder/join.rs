//! The main tables of some files, end to end.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::partitions;
use super::plan::listed;
use crate::array::Dense;
use crate::dataset::Dataset;
use crate::dataset::contents::Contents;
use crate::format::{self, Note, OpenOptions, Opened};
use crate::layout::{Found, LayoutSpec};
use crate::source::pace::{HEAVY_ITEM, Pace};
use crate::table::Table;
use crate::tree::{Array, Content, Form, Node, Path, Shards, Spans, unify};
use crate::{Error, Result};

/// An open file, with its main table.
pub struct Shard {
    pub name: String,
    pub contents: Contents,
    pub table: Option<Table>,
    pub columns: Vec<ShardColumn>,
}

pub struct ShardColumn {
    pub name: String,
    array: Array,
    /// The form of one of its values.
    pub value: Form,
}

/// What a table knows of the files that it is made of.
pub struct Sharding {
    pub shards: Rc<Shards>,
    /// Where the table is.
    pub path: Path,
    /// The files themselves, unless the dataset is the one file.
    pub members: Vec<Dataset>,
    /// The columns that the first shard lacks or has in another type, so that what it says of them does not hold.
    pub changed: HashSet<String>,
    /// The layout that each shard has, if that is more than its columns.
    pub lost_layout: Option<&'static LayoutSpec>,
    /// The content of `dataset_info.json`, if `save_to_disk` wrote the shards.
    pub saved_info: Value,
    main_column: Option<String>,
}

impl Shard {
    pub async fn of(name: String, contents: Contents) -> Result<Shard> {
        if let Some((_, fault)) = contents.discovery.broken.first() {
            return Err(fault.clone());
        }
        let Some(found) = contents.discovery.tables.first() else {
            return Ok(Shard { name, contents, table: None, columns: Vec::new() });
        };
        let table = found.layout.table().await?;
        let mut stated: HashMap<String, Form> =
            format::stated_forms(&contents.root).into_iter().flatten().collect();
        let column = |own: &crate::table::Column| {
            let value = stated.remove(&own.name).unwrap_or_else(|| own.array.form().inside(1));
            ShardColumn { name: own.name.clone(), array: own.array.take(table.rows()), value }
        };
        let columns = table.columns().iter().map(column).collect();
        Ok(Shard { name, contents, table: Some(table), columns })
    }

    /// Whether it is more than one bare array.
    pub fn has_named_columns(&self) -> bool {
        self.contents.root.as_array().is_none_or(|array| !array.form().fields().is_empty())
    }

    fn len(&self) -> u64 {
        self.table.as_ref().map_or(0, Table::count)
    }

    fn found(&self) -> Option<&Found> {
        self.contents.discovery.tables.first()
    }
}

impl Sharding {
    fn new(shards: Rc<Shards>, path: Path) -> Sharding {
        let (members, changed, saved_info) = Default::default();
        Sharding {
            shards,
            path,
            members,
            changed,
            lost_layout: None,
            saved_info,
            main_column: None,
        }
    }

    /// The only shard of its table, which keeps its layout and its tree.
    pub fn alone(shard: Shard) -> Result<Contents> {
        let (len, path) = (shard.len(), shard.found().map(|found| found.path.clone()));
        let mut contents = shard.contents;
        if let Some(path) = path.filter(|_| contents.sharding.is_none()) {
            let shards = Shards::new(vec![shard.name], [len].into_iter())?;
            contents.sharding = Some(Sharding::new(shards.into(), path));
        }
        Ok(contents)
    }

    /// Lets the table's rows tell their `file`.
    pub fn complete(&self, table: Table) -> Result<Table> {
        let names = partitions::categories(Dense::from_text(self.shards.names()))?;
        let table = table.with_files(self.shards.constant(names));
        Ok(self.main_column.iter().fold(table, |table, name| table.with_main(name)))
    }
}

/// There must be a shard, and each must have a table.
pub async fn join(shards: Vec<Shard>, options: &OpenOptions, place: &Path) -> Result<Contents> {
    let names = shards.iter().map(|shard| shard.name.clone()).collect();
    let rows = Rc::new(Shards::new(names, shards.iter().map(Shard::len))?);
    let mut sharding = Sharding::new(rows.clone(), Path::default());
    let mut notes = shared_notes(&shards);
    let (mut columns, mut absent, mut pace) = (Vec::new(), Vec::new(), Pace::default());
    for (name, pieces) in by_name(&shards) {
        pace.after(HEAVY_ITEM * shards.len()).await;
        let path = Path::default().join(name);
        let column = column(&rows, &pieces).map_err(|error| error.at(&path))?;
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
    for shard in &shards[1..] {
        let clash = format::metadata_clash(&shards[0].contents.root, &shard.contents.root)?;
        if let Some(column) = clash {
            let (first, other) = (&shards[0].name, &shard.name);
            bail!(
                Corrupt,
                "The shards \"{first}\" and \"{other}\" give the column \"{column}\" different class names."
            );
        }
        pace.after(HEAVY_ITEM).await;
    }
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

/// Each column that any shard has, in order of first appearance, with its piece in each.
fn by_name(shards: &[Shard]) -> Vec<(&str, Vec<Option<&ShardColumn>>)> {
    let (mut columns, mut positions) = (Vec::new(), HashMap::default());
    for (number, shard) in shards.iter().enumerate() {
        for column in &shard.columns {
            let position = *positions.entry(&column.name).or_insert_with(|| {
                columns.push((column.name.as_str(), vec![None; shards.len()]));
                columns.len() - 1
            });
            columns[position].1[number] = Some(column);
        }
    }
    columns
}

fn column(rows: &Rc<Shards>, pieces: &[Option<&ShardColumn>]) -> Result<Array> {
    let all = || pieces.iter().copied().enumerate();
    let fault = all().find_map(|(shard, piece)| Some(rows.blame(shard, piece?.array.fault()?)));
    if let Some(fault) = fault {
        return Ok(Array::unreadable(rows.rows(), fault));
    }
    // A shard without rows has a say only if no other has the column.
    let filled = || all().filter(|(shard, _)| rows.len_of(*shard) > 0);
    let present =
        |(shard, piece): (usize, Option<&ShardColumn>)| Some((shard, piece?.value.clone()));
    let (first, mut value) =
        filled().chain(all()).find_map(present).expect("a shard has the column");
    for (shard, piece) in filled().filter(|(shard, _)| *shard != first) {
        let unified = unify(&value, piece.map(|piece| &piece.value), format::common_storage);
        value = unified.ok_or_else(|| mismatch(rows, pieces, first, shard))?;
    }
    Ok(rows.column(
        &value,
        pieces.iter().map(|piece| piece.map(|piece| piece.array.clone())).collect(),
    ))
}

/// Names the shard that does not fit, and an earlier one that it does not fit with.
fn mismatch(rows: &Shards, pieces: &[Option<&ShardColumn>], first: usize, shard: usize) -> Error {
    let value = |shard: usize| pieces[shard].map(|piece| &piece.value);
    let clashes = |&earlier: &usize| {
        let own = value(earlier).filter(|_| rows.len_of(earlier) > 0);
        own.is_some_and(|own| unify(own, value(shard), format::common_storage).is_none())
    };
    let earlier = (0..shard).find(clashes).unwrap_or(first);
    let [one, other] =
        [earlier, shard].map(|own| value(own).map_or("absent".to_owned(), Form::type_name));
    let name = pieces[earlier].map_or("", |piece| &piece.name);
    let (first, second) = (&rows.names()[earlier], &rows.names()[shard]);
    match one == other {
        true => error!(
            Corrupt,
            "The column \"{name}\" has other labels or names in \"{first}\" than in \"{second}\", so they cannot be joined."
        ),
        false => error!(
            Corrupt,
            "The column \"{name}\" is {one} in \"{first}\" but {other} in \"{second}\", and no type holds both. Save them alike or, for text, set `dtypes`."
        ),
    }
}

/// Ragged columns that have the same items in every shard keep them, so that `items` gives them all.
async fn share_items(shards: &[Shard], columns: &mut [(String, Array)]) -> Result<()> {
    let spans = |shard: &Shard, name: &str| {
        let array = &shard.table.as_ref()?.find(name)?.array;
        Some(array.groups().filter(|_| matches!(array.form().content, Content::Ragged(_)))?.spans)
    };
    let share = |one: &str, other: &str| {
        shards.iter().all(|shard| {
            spans(shard, one).zip(spans(shard, other)).is_some_and(|(one, other)| one.is(&other))
        })
    };
    let mut left: Vec<usize> =
        (0..columns.len()).filter(|&at| spans(&shards[0], &columns[at].0).is_some()).collect();
    while let Some(&lead) = left.first() {
        let sharing: Vec<usize>;
        (sharing, left) =
            left.iter().partition(|&&at| at == lead || share(&columns[lead].0, &columns[at].0));
        if sharing.len() > 1 {
            let (offsets, _) = columns[lead].1.locate_items().await?;
            let common = Spans::known(offsets.clone());
            for at in sharing {
                columns[at].1 = Array::ragged(&common, columns[at].1.items_at(&offsets, None)?)?;
            }
        }
    }
    Ok(())
}

/// Each kind of doubt once, under the name of the first shard that has it.
fn shared_notes(shards: &[Shard]) -> Vec<Note> {
    let (mut notes, mut seen) = (Vec::new(), HashSet::default());
    for Shard { name, contents, .. } in shards {
        for note in contents.notes.iter().filter(|note| seen.insert((note.code, &note.path))) {
            notes
                .push(Note { message: format!("In \"{name}\": {}", note.message), ..note.clone() });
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
