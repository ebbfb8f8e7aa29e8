//! The like columns of all shards, each as one.

use std::rc::Rc;

use foldhash::HashMap;

use super::shard::{Shard, ShardColumn};
use crate::array::{Categorical, Dense, Dictionary, Values};
use crate::source::task::step;
use crate::tree::{Array, Content, Form, LogicalType, Shards, Spans, unify};
use crate::{Error, Result, format, limits};

/// A column's piece in each shard, or none where the shard lacks the column.
type Pieces<'s> = Vec<Option<&'s ShardColumn>>;

/// Each column that any shard has, in order of first appearance.
pub fn by_name(shards: &[Shard]) -> Result<Vec<(&str, Pieces<'_>)>> {
    let (mut columns, mut positions) = (Vec::new(), HashMap::default());
    for (number, shard) in shards.iter().enumerate() {
        for column in &shard.columns {
            let position = *positions.entry(&column.name).or_insert_with(|| {
                columns.push((column.name.as_str(), vec![None; shards.len()]));
                columns.len() - 1
            });
            columns[position].1[number] = Some(column);
            limits::shard_columns(shards.len(), columns.len())?;
        }
    }
    Ok(columns)
}

/// At least one shard must have a piece of it.
pub fn column(rows: &Rc<Shards>, pieces: &[Option<&ShardColumn>]) -> Result<Array> {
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
pub async fn share_items(shards: &[Shard], columns: &mut [(String, Array)]) -> Result<()> {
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

/// Ordered categories in one order for all rows: that of the shard which has the most. `None` if
/// another shard has a category that this lacks, or has them in another order.
pub async fn in_one_order(
    column: &Array,
    pieces: &[Option<&ShardColumn>],
) -> Result<Option<Array>> {
    let mut lists: Vec<Dense> = Vec::new();
    for piece in pieces.iter().flatten().filter(|piece| piece.array.len() > 0) {
        if let Values::Categorical(first) = step(|| piece.array.read(&(0..1).into())).await?
            && lists.last() != Some(first.categories())
        {
            lists.push(first.categories().clone());
        }
    }
    let Some(longest) = lists.iter().max_by_key(|list| list.count()).filter(|_| lists.len() > 1)
    else {
        return Ok(Some(column.clone()));
    };
    let mut dictionary = Dictionary::default();
    dictionary.encode_categories(longest)?;
    for list in &lists {
        if list.dtype() != longest.dtype()
            || !dictionary.encode_categories(list)?.is_sorted()
            || dictionary.count() > longest.count()
        {
            return Ok(None);
        }
    }
    let no_rows: Values =
        Categorical::new(&Dense::from_numbers::<i32>(&[]), longest.clone().into())?.into();
    Ok(Some(
        column.map(column.form().clone(), move |own| {
            Values::joined(vec![Ok(no_rows.clone()), Ok(own)])
        }),
    ))
}

pub fn is_ordered(column: &Array) -> bool {
    let Form { logical_type, shape, .. } = column.form();
    *logical_type == Some(LogicalType::Ordered) && shape.len() == 1
}
