//! The file's own text, without the images that are not chosen and without their annotations.

use std::borrow::Cow;

use foldhash::HashSet;

use super::changes::{self, changed_cells, with_entries};
use super::lists::{Lists, NOBODY};
use super::{ANNOTATIONS, ID, IMAGE_ID, IMAGES};
use crate::array::Offsets;
use crate::format::JsonObject;
use crate::layout::rewrite::left_out;
use crate::table::Table;
use crate::tree::{Node, Path};
use crate::{Finding, Result};

type Text<'a> = Cow<'a, [u8]>;

pub async fn export(
    object: &JsonObject,
    lists: &Lists,
    table: &Table,
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let (source_rows, mut chosen) = (table.source_rows(), HashSet::default());
    let rows: Vec<(u64, u64)> =
        (0..).zip(source_rows.iter()).filter(|&(_, row)| chosen.insert(row)).collect();
    if (rows.len() as u64) < table.count() {
        let message = "Ids must differ, so an image that was chosen again is written once.";
        warnings.push(Finding::new("dropped", &Path::from(IMAGES), message.to_owned()));
    }
    if let Some(row) = lists.owners.iter().position(|&owner| owner == NOBODY) {
        let path = Path::from(ANNOTATIONS).join(&row.to_string());
        warnings.push(left_out(&path, "no image has its id, and so was each annotation like it"));
    }
    let entries = JsonObject::entries(object.text());
    let items = |key| {
        entries
            .iter()
            .rfind(|(own, _)| own == key)
            .map_or(Vec::new(), |(_, list)| JsonObject::items(list))
    };
    let (stored_images, stored_annotations) = (items(IMAGES), items(ANNOTATIONS));
    let owners: Vec<u32> =
        lists.owners.iter().map(|&row| row.min(stored_images.len() as u32)).collect();
    let (spans, order) = Offsets::group(&owners, stored_images.len() + 1);

    // Annotations keep their places in the file, and new ones follow them.
    let mut annotations: Vec<Option<Text>> = vec![None; stored_annotations.len()];
    let (mut images, mut cells) = (Vec::new(), changed_cells(table, &lists.table()?).await?);
    for (position, row) in rows {
        let mut cells = cells.remove(&position).unwrap_or_default();
        let edited =
            cells.iter().position(|(name, _)| *name == lists.column).map(|at| cells.remove(at).1);
        let fields: Vec<_> = cells.iter().map(|(name, cell)| (*name, &cell.new[..])).collect();
        images.push(image(stored_images[row as usize], &fields, table));
        if table.find(&lists.column).is_none() {
            continue;
        }
        let places = &order[spans.span(row as usize)];
        let stored: Vec<&[u8]> = places.iter().map(|&at| stored_annotations[at as usize]).collect();
        let own: Vec<(Option<usize>, Text)> = match edited {
            Some(cell) => changes::annotations(&stored, &cell)
                .into_iter()
                .map(|(at, text)| (at, text.into()))
                .collect(),
            None => (0..).zip(stored).map(|(at, text)| (Some(at), text.into())).collect(),
        };
        let has_new_id = fields.iter().any(|(name, _)| *name == ID);
        for (at, text) in own {
            let text = if has_new_id || at.is_none() {
                of_image(&text, &images[images.len() - 1])
            } else {
                text
            };
            match at {
                Some(at) => annotations[places[at] as usize] = Some(text),
                None => annotations.push(Some(text)),
            }
        }
    }
    let (images, annotations) = (list(images), list(annotations.into_iter().flatten().collect()));
    let has_annotations = entries.iter().any(|(key, _)| key == ANNOTATIONS) || annotations != b"[]";
    let lists = [(IMAGES, &images[..]), (ANNOTATIONS, &annotations[..])];
    JsonObject::verbatim(with_entries(
        object.text(),
        &lists[..1 + usize::from(has_annotations)],
        &|_| true,
    ))
}

/// An annotation that names an image by its id.
fn of_image(annotation: &[u8], image: &[u8]) -> Text<'static> {
    let id = JsonObject::entries(image).into_iter().find(|(key, _)| key == ID);
    with_entries(annotation, id.map(|(_, id)| (IMAGE_ID, id)).as_slice(), &|_| true).into()
}

fn list(items: Vec<Text>) -> Vec<u8> {
    [&b"["[..], &items.join(&b','), b"]"].concat()
}

/// An image with the table's fields, and with its id whether or not the table has that.
fn image<'a>(stored: &'a [u8], changed: &[(&str, &[u8])], table: &Table) -> Text<'a> {
    match stored.starts_with(b"{") {
        true => with_entries(stored, changed, &|key| key == ID || table.find(key).is_some()).into(),
        false => stored.into(),
    }
}
