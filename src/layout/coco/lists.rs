//! COCO's lists as records, and the ids by which they refer to each other.

use foldhash::HashMap;

use super::{ANNOTATIONS, CATEGORIES, ID, IMAGE_ID, IMAGES};
use crate::array::{Offsets, Rows};
use crate::format::JsonObject;
use crate::layout::checks::{self, Offenders};
use crate::layout::nodes::{FreeNames, printed_values};
use crate::table::Table;
use crate::tree::{Array, Content, Meaning, Node, Path, Spans};
use crate::{Finding, Result};

/// The owner of an annotation whose id names nothing.
pub const NOBODY: u32 = u32::MAX;

pub struct Lists {
    images: Array,
    annotations: Option<Array>,
    categories: Option<Array>,
    /// The row of each annotation's image.
    pub owners: Vec<u32>,
    /// The column of annotations, which gives way if the images have a field of its name.
    pub column: String,
}

impl Lists {
    pub async fn read(root: &Node) -> Result<Lists> {
        let object = JsonObject::read(root).await?;
        let list = async |key| -> Result<Option<Array>> {
            let path = Path::from(key);
            let records = object.records(key).await.map_err(|error| error.at(&path))?;
            Ok(records.map(|records| records.at(&path)))
        };
        let Some(images) = list(IMAGES).await? else {
            bail!(Corrupt, "There is no list of images.")
        };
        let (annotations, categories) = (list(ANNOTATIONS).await?, list(CATEGORIES).await?);
        let owners = match &annotations {
            Some(annotations) => rows_named(&field(annotations, IMAGE_ID), &images).await?,
            None => Vec::new(),
        };
        let annotations = match (annotations, &categories) {
            (Some(annotations), Some(categories)) => {
                Some(with_classes(annotations, categories).await?)
            }
            (annotations, _) => annotations,
        };
        let mut free = FreeNames::default();
        images.form().fields().iter().for_each(|(name, _)| _ = free.take(name));
        Ok(Lists { images, annotations, categories, owners, column: free.take(ANNOTATIONS) })
    }

    pub fn table(&self) -> Result<Table> {
        let (mut columns, count) = (self.images.fields(), self.images.len() as usize);
        if let Some(annotations) = &self.annotations {
            // Those without an image make one more group, which is no row.
            let groups: Vec<u32> = self.owners.iter().map(|&row| row.min(count as u32)).collect();
            let (offsets, order) = Offsets::group(&groups, count + 1);
            let spans = Spans::known(Offsets::from_sizes(offsets.sizes().take(count)));
            let column = Array::ragged(&spans, annotations.take(&Rows::from(order)))?;
            columns.push((self.column.clone(), column));
        }
        Ok(Table::new(self.images.len(), columns).with_main(&self.column))
    }

    pub async fn check(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let lists = [Some(&self.images), self.annotations.as_ref(), self.categories.as_ref()];
        for ids in lists.into_iter().flatten().filter_map(|list| field(list, ID)) {
            checks::distinct(&ids, findings).await?;
        }
        let Some(annotations) = &self.annotations else { return Ok(()) };
        unknown(&self.owners, IMAGE_ID, "No image has the id", findings);
        if let Some(categories) = &self.categories {
            let rows = rows_named(&field(annotations, "category_id"), categories).await?;
            unknown(&rows, "category_id", "No category has the id", findings);
        }
        let is_list = |boxes: &Array| matches!(boxes.form().content, Content::Ragged(_));
        if let Some(boxes) = field(annotations, "bbox").filter(is_list) {
            let odd =
                checks::offenders(&boxes.sizes(), &mut |size| size != 4.0 && size != 0.0).await?;
            odd.report(checks::LENGTH, &boxes.path(), "A box does not have four numbers", findings);
        }
        Ok(())
    }
}

/// The annotations, whose `category_id` is a class if the categories have names and small numbers.
async fn with_classes(annotations: Array, categories: &Array) -> Result<Array> {
    let (mut ids, mut names) = (Vec::new(), Vec::new());
    each_id(&field(categories, ID), &mut |_, id| ids.push(id.parse().unwrap_or(-1))).await?;
    each_id(&field(categories, "name"), &mut |_, name| names.push(name)).await?;
    let Some(classes) = Meaning::of_numbered(&names.into_iter().zip(ids).collect::<Vec<_>>())
    else {
        return Ok(annotations);
    };
    let value = annotations.form().inside(1).with_inner(&mut |name, form| match name {
        Some("category_id") => {
            form.with_meaning(Some(classes.clone())).unwrap_or_else(|_| form.clone())
        }
        _ => form.clone(),
    });
    Ok(annotations.with_meanings_of(&value))
}

fn field(records: &Array, name: &str) -> Option<Array> {
    let position = records.form().field_position(name)?;
    Some(records.field(position).at(&records.path().join(name)))
}

/// For each id, the first of some records that has it.
async fn rows_named(ids: &Option<Array>, records: &Array) -> Result<Vec<u32>> {
    let mut rows = HashMap::default();
    each_id(&field(records, ID), &mut |row, id| _ = rows.entry(id).or_insert(row)).await?;
    let mut named = Vec::new();
    each_id(ids, &mut |_, id| named.push(rows.get(&id).copied().unwrap_or(NOBODY))).await?;
    Ok(named)
}

/// As text, since ids are numbers in some files and text in others. 7.0 is 7.
async fn each_id(ids: &Option<Array>, visit: &mut dyn FnMut(u32, String)) -> Result<()> {
    let Some(ids) = ids else { return Ok(()) };
    let is_float = ids.form().dtype().is_some_and(|dtype| dtype.is_float());
    let (mut parts, mut row) = (ids.parts(), 0);
    while let Some(part) = parts.next().await? {
        for mut id in printed_values(&part)? {
            if is_float && id.ends_with(".0") {
                id.truncate(id.len() - 2);
            }
            visit(row, id);
            row += 1;
        }
    }
    Ok(())
}

fn unknown(rows: &[u32], field: &str, fault: &str, findings: &mut Vec<Finding>) {
    let mut offenders = Offenders::default();
    (0..).zip(rows).filter(|(_, row)| **row == NOBODY).for_each(|(at, _)| offenders.add(at));
    offenders.report("unknown-id", &Path::from(ANNOTATIONS).join(field), fault, findings);
}
