//! The file's own text, without the images that are not chosen and without their annotations.

use super::lists::{Lists, NOBODY};
use super::{ANNOTATIONS, ID, IMAGES};
use crate::format::JsonObject;
use crate::layout::rewrite::left_out;
use crate::table::Table;
use crate::tree::{Node, Path};
use crate::{Finding, Result};

pub fn export(
    object: &JsonObject,
    lists: &Lists,
    table: &Table,
    warnings: &mut Vec<Finding>,
) -> Result<Node> {
    let mut chosen = foldhash::HashSet::default();
    let rows: Vec<u64> = table.rows().iter().filter(|&row| chosen.insert(row)).collect();
    if (rows.len() as u64) < table.count() {
        let message = "Ids must differ, so an image that was chosen again is written once.";
        warnings.push(Finding::new("dropped", &Path::from(IMAGES), message.to_owned()));
    }
    if let Some(row) = lists.owners.iter().position(|&owner| owner == NOBODY) {
        let path = Path::from(ANNOTATIONS).join(&row.to_string());
        warnings.push(left_out(&path, "no image has its id, and so was each annotation like it"));
    }
    let has_annotations = table.find(&lists.column).is_some();
    let is_kept = |owner: u32| has_annotations && chosen.contains(&u64::from(owner));
    let mut out = Vec::new();
    JsonObject::rewrite(object.text(), &mut out, &mut |key, value, out| {
        let items = if [IMAGES, ANNOTATIONS].contains(&key) {
            JsonObject::items(value)
        } else {
            Vec::new()
        };
        if items.is_empty() {
            out.extend_from_slice(value);
        } else if key == IMAGES {
            let mut images = rows.iter().filter_map(|&row| items.get(row as usize).copied());
            list(&mut images, out, &|image, out| with_columns(image, table, out));
        } else {
            let own = items.into_iter().zip(&lists.owners).filter(|(_, owner)| is_kept(**owner));
            list(&mut own.map(|(item, _)| item), out, &|item, out| out.extend_from_slice(item));
        }
        true
    });
    JsonObject::verbatim(out)
}

fn list(
    items: &mut dyn Iterator<Item = &[u8]>,
    out: &mut Vec<u8>,
    put: &dyn Fn(&[u8], &mut Vec<u8>),
) {
    out.push(b'[');
    for (position, item) in items.enumerate() {
        out.extend((position > 0).then_some(b','));
        put(item, out);
    }
    out.push(b']');
}

/// An image with the table's fields, and with its id whether or not the table has that.
fn with_columns(image: &[u8], table: &Table, out: &mut Vec<u8>) {
    if !image.starts_with(b"{") {
        return out.extend_from_slice(image);
    }
    JsonObject::rewrite(image, out, &mut |key, value, out| {
        out.extend_from_slice(value);
        key == ID || table.find(key).is_some()
    });
}
