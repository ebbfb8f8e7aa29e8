//! Likely layouts, which are only ever offered.

use super::checks;
use super::declared::{Declaration, Divider};
use super::nodes::{readable, rows_of};
use crate::Result;
use crate::array::{Offsets, Runs};
use crate::source::task::step;
use crate::tree::{Array, Node};

/// No longer an array than this is added up to see whether it holds sizes.
const SUMMED: u64 = 1 << 22;

/// Each integer array in a group that divides exactly the rows of one of its siblings.
pub async fn suggest(node: &Node) -> Result<Vec<Declaration>> {
    let siblings = step(|| readable(node)).await?;
    let mut suggestions = Vec::new();
    for candidate in &siblings {
        let Some(array) = candidate
            .as_array()
            .filter(|array| array.form().dtype().is_some_and(|dtype| dtype.is_integer()))
        else {
            continue;
        };
        let Ok(Some((kind, items))) = likely_divider(array, &siblings).await else { continue };
        let groups = array.len() - u64::from(kind == Divider::Pointers);
        // Any column would then fit, and none could be told from the items.
        if items == groups {
            continue;
        }
        let path = Some(vec![candidate.path.name().to_owned()]);
        let fits = |other: &&Node| {
            other.path != candidate.path && [items, groups].map(Some).contains(&rows_of(other))
        };
        suggestions.push(Declaration {
            pointers: path.clone().filter(|_| kind == Divider::Pointers),
            ranges: path.clone().filter(|_| kind == Divider::Ranges),
            sizes: path.filter(|_| kind == Divider::Sizes),
            columns: Some(
                siblings
                    .iter()
                    .filter(fits)
                    .map(|other| vec![other.path.name().to_owned()])
                    .collect(),
            ),
            ..Declaration::default()
        });
    }
    Ok(suggestions)
}

async fn likely_divider(array: &Array, siblings: &[Node]) -> Result<Option<(Divider, u64)>> {
    let len = array.len();
    let is_sibling = |items: u64| {
        items > 0 && items != len && siblings.iter().any(|other| rows_of(other) == Some(items))
    };
    let kind = match array.form().shape[..] {
        [len] if len > 1 => Divider::Pointers,
        [len, 2] if len > 0 => Divider::Ranges,
        _ => return Ok(None),
    };
    let ends = step(|| array.read_u64s(&[0, len - 1].into_iter().collect::<Runs>())).await?;
    let items = ends[ends.len() - 1];
    if ends[0] == 0 && is_sibling(items) {
        let mut last = 0.0;
        let falls =
            checks::offenders(array, &mut |value| std::mem::replace(&mut last, value) > value)
                .await?;
        if falls.is_empty() {
            return Ok(Some((kind, items)));
        }
    }
    if kind == Divider::Pointers && len <= SUMMED {
        let total = Offsets::from_sizes(array.load_u64s().await?).items();
        return Ok(is_sibling(total).then_some((Divider::Sizes, total)));
    }
    Ok(None)
}
