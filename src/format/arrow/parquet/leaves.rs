//! Chosen rows of some leaf columns, across row groups.

use std::ops::Range;
use std::rc::Rc;

use super::ahead::follow_scan;
use super::chunk::Chunk;
use super::file::ParquetFile;
use super::picked::{PickedLeaf, Scale};
use crate::Result;
use crate::array::Runs;
use crate::budget::Share;
use crate::format::arrow::segments::by_segment;
use crate::source::task;

/// The chosen rows of one chunk.
struct Wanted<'a> {
    /// Which of the leaves it belongs to, counted from the first.
    leaf: usize,
    chunk: Chunk<'a>,
    rows: Rc<Runs>,
}

/// Finds the pages that hold `rows`, row group by row group.
fn find<'a>(file: &'a ParquetFile, leaves: Range<usize>, rows: &Runs) -> Result<Vec<Wanted<'a>>> {
    let mut wanted = Vec::new();
    for (group, rows) in by_segment(rows, &file.starts) {
        let rows = Rc::new(rows);
        for leaf in leaves.clone() {
            let chunk = Chunk::new(file, group, leaf)?;
            wanted.push(Wanted { leaf: leaf - leaves.start, chunk, rows: rows.clone() });
        }
    }
    // Each stage tells a slow source of all that it needs, before any of them fails.
    let (mut asked, most) = (0, Share::Output.bytes());
    let ahead = wanted.iter().filter_map(|Wanted { chunk, rows, .. }| chunk.ahead(rows.last_end()));
    let ahead = ahead.take_while(|span| {
        asked += span.end - span.start;
        asked <= most
    });
    file.source.announce(&ahead.collect::<Vec<_>>())?;
    let found: Vec<_> =
        wanted.iter().map(|Wanted { chunk, rows, .. }| chunk.find(rows.last_end())).collect();
    found.into_iter().collect::<Result<()>>()?;
    Ok(wanted)
}

/// Picks `rows`, as far as the scale allows.
pub fn read_leaves(
    file: &ParquetFile,
    leaves: Range<usize>,
    rows: &Runs,
    scale: &mut Scale,
) -> Result<Vec<PickedLeaf>> {
    let wanted = find(file, leaves.clone(), rows)?;
    let (mut unread, mut errands, mut undecoded) = (Vec::new(), Vec::new(), vec![0; leaves.len()]);
    for Wanted { leaf, chunk, rows } in &wanted {
        let places = chunk.places(rows);
        errands.extend(places.iter().map(|place| chunk.errand(place)));
        undecoded[*leaf] += chunk.undecoded_bytes(&places);
        let whole = places.iter().filter(|place| place.is_within(rows));
        scale.weight += whole.map(|place| place.header.size).sum::<u64>();
        unread.extend(chunk.unread(chunk.dictionary_place(&places).into_iter().chain(places)));
    }
    // The headers alone may show that the rows are too much, and then no page need be fetched.
    if scale.is_over() {
        return Ok(Vec::new());
    }
    scale.weight = 0;
    file.source.announce(&unread)?;
    leaves
        .clone()
        .zip(undecoded)
        .try_for_each(|(leaf, bytes)| follow_scan(file, leaf, rows, bytes))?;
    if errands.into_iter().filter(|errand| errand.wait()).count() > 0 {
        return Err(task::pause());
    }
    let mut picked: Vec<_> = leaves.map(|_| PickedLeaf::default()).collect();
    for Wanted { leaf, chunk, rows } in wanted {
        chunk.pick(&rows, &mut picked[leaf], scale)?;
    }
    Ok(picked)
}

/// Picks some of the items of one row of a list column, as far as the scale allows.
pub fn read_items(
    file: &ParquetFile,
    leaves: Range<usize>,
    row: u64,
    items: &Runs,
    scale: &mut Scale,
) -> Result<Vec<PickedLeaf>> {
    let pick = |Wanted { chunk, rows, .. }| {
        let mut picked = PickedLeaf::default();
        chunk.pick_items(rows.end() - 1, items, &mut picked, scale).map(|()| picked)
    };
    find(file, leaves, &(row..row + 1).into())?.into_iter().map(pick).collect()
}

/// For each row of a list column, the definition level of its first slot, and its item count. A
/// row without items counts as having one.
pub fn read_outlines(file: &ParquetFile, leaf: usize, rows: &Runs) -> Result<(Vec<u8>, Vec<i64>)> {
    let wanted = find(file, leaf..leaf + 1, rows)?;
    let unread = wanted.iter().flat_map(|Wanted { chunk, rows, .. }| {
        chunk.unread(chunk.places(rows).into_iter().filter(|place| place.items_within.is_none()))
    });
    file.source.announce(&unread.collect::<Vec<_>>())?;
    let (mut definitions, mut counts) = (Vec::new(), Vec::new());
    for Wanted { chunk, rows, .. } in wanted {
        for place in chunk.places(&rows) {
            if let (Some(within), Some(count)) = (place.items_within, counts.last_mut()) {
                *count += within as i64;
                continue;
            }
            let levels = &chunk.page(&place)?.levels;
            for row in place.own_runs(&rows).flatten() {
                let slots = levels.slots_of(row..row + 1);
                let items =
                    (levels.items_before(slots.end)? - levels.items_before(slots.start)?) as i64;
                match (counts.last_mut(), &levels.definition) {
                    (Some(count), _) if row == 0 && levels.continues => *count += items,
                    (_, Some(definition)) => {
                        definition.copy(slots.start..slots.start + 1, &mut definitions)?;
                        counts.push(items);
                    }
                    (_, None) => unreachable!("a list has definition levels"),
                }
            }
        }
    }
    Ok((definitions, counts))
}
