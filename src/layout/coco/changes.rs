//! The cells that a table has changed, put into the file's own text of an image or an annotation.

use foldhash::HashMap;

use super::ID;
use crate::Result;
use crate::array::Values;
use crate::format::JsonObject;
use crate::layout::columns::changed;
use crate::table::Table;
use crate::tree::Array;

/// A cell as JSON: what it is now, and what the file's text reads as.
pub struct Cell {
    pub new: Vec<u8>,
    pub old: Vec<u8>,
}

/// By a row's position in the table, its cells that differ from the file's, each with its column.
pub async fn changed_cells<'a>(
    table: &'a Table,
    stored: &Table,
) -> Result<HashMap<u64, Vec<(&'a str, Cell)>>> {
    let mut cells: HashMap<_, Vec<_>> = HashMap::default();
    for column in changed(table) {
        let old = stored.find(&column.name).map(|old| old.array.take(&table.source_rows()));
        let both = [table.chosen(column)].into_iter().chain(old).map(|own| (String::new(), own));
        let (mut parts, mut done) = (Array::record(table.count(), both.collect()).parts(), 0);
        while let Some(Values::Record(part)) = parts.next().await? {
            for row in 0..part.shape()[0] {
                let json = |at| {
                    part.fields()
                        .get(at)
                        .map_or(Ok(Vec::new()), |(_, own)| JsonObject::spelled(own, row))
                };
                let cell = Cell { new: json(0)?, old: json(1)? };
                if cell.new != cell.old {
                    cells.entry(done).or_default().push((&*column.name, cell));
                }
                done += 1;
            }
        }
    }
    Ok(cells)
}

/// An object with some entries set or added. `is_kept` tells of the others.
pub fn with_entries(
    object: &[u8],
    entries: &[(&str, &[u8])],
    is_kept: &dyn Fn(&str) -> bool,
) -> Vec<u8> {
    let (mut out, mut left) = (Vec::new(), entries.to_vec());
    JsonObject::rewrite(object, &mut out, &mut |key, own, out| {
        left.retain(|(name, _)| *name != key);
        let new = entries.iter().find(|(name, _)| *name == key);
        out.extend_from_slice(new.map_or(own, |(_, value)| value));
        new.is_some() || is_kept(key)
    });
    left.into_iter().for_each(|(name, value)| JsonObject::add(&mut out, name, value));
    out
}

/// An image's annotations as the table has them. Each comes with the position among `stored` of
/// the one that it replaces, whose text it keeps wherever it has the same values.
pub fn annotations(stored: &[&[u8]], cell: &Cell) -> Vec<(Option<usize>, Vec<u8>)> {
    let (new, old) = (JsonObject::items(&cell.new), JsonObject::items(&cell.old));
    let id = |annotation| {
        JsonObject::entries(annotation).into_iter().find(|(key, _)| key == ID).map(|own| own.1)
    };
    let (old_ids, mut is_taken): (Vec<_>, _) =
        (old.iter().copied().map(id).collect(), vec![false; old.len()]);
    let mut merged = Vec::new();
    for (position, &annotation) in new.iter().enumerate() {
        let own = id(annotation);
        let by_id = (0..old.len()).find(|&at| !is_taken[at] && old_ids[at] == own);
        let by_position = (new.len() == old.len() && !is_taken[position]).then_some(position);
        let Some(at) = by_id.or(by_position) else {
            // A field that only other annotations have reads as null, and is no part of this one.
            let entries = JsonObject::entries(annotation);
            let has =
                |key: &str| entries.iter().any(|(own, value)| own == key && *value != b"null");
            merged.push((None, with_entries(annotation, &[], &has)));
            continue;
        };
        is_taken[at] = true;
        let (now, before) = (JsonObject::entries(annotation), JsonObject::entries(old[at]));
        let differing = now.iter().filter(|entry| !before.contains(entry));
        let differing: Vec<_> = differing.map(|(key, value)| (&**key, *value)).collect();
        let is_kept = |key: &str| now.iter().any(|(own, _)| own == key);
        merged.push((Some(at), with_entries(stored[at], &differing, &is_kept)));
    }
    merged
}
