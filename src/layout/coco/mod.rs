//! COCO's JSON: a row for each image, with the annotations that name it.

mod changes;
mod export;
mod lists;

use std::cell::OnceCell;
use std::rc::Rc;

use super::columns::are_whole;
use super::{Destination, Layout, LayoutSpec};
use crate::format::{Format, JsonObject};
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::{Form, Node};
use crate::{Finding, Result};
use lists::Lists;

pub const COCO: LayoutSpec = LayoutSpec {
    row: "image",
    item: "annotation",
    recognise: Some(recognise),
    formats: &[Format::Json],
    ..LayoutSpec::new("coco", "COCO")
};

const IMAGES: &str = "images";
const ANNOTATIONS: &str = "annotations";
const CATEGORIES: &str = "categories";
const ID: &str = "id";
const IMAGE_ID: &str = "image_id";

fn recognise(_: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !JsonObject::is_root(node) {
        return Ok(None);
    }
    // A list's length, if it is empty or its records have this field.
    let len = |list: &str, field: &str| -> Result<Option<u64>> {
        let Some(list) = node.find(list)?.map(|list| list.array()).transpose()? else {
            return Ok(None);
        };
        let Some(items) = list.form().items(0) else { return Ok(None) };
        let len = list.sizes().read_all()?.into_dense()?.to_u64s().ok().map(|sizes| sizes[0]);
        Ok(len.filter(|&len| len == 0 || items.field_position(field).is_some()))
    };
    let Some(count) = len(IMAGES, ID)? else { return Ok(None) };
    // The files of COCO's test images have categories, but no annotations.
    let companion = match node.find(ANNOTATIONS)? {
        Some(_) => len(ANNOTATIONS, IMAGE_ID)?,
        None => len(CATEGORIES, ID)?,
    };
    let coco = || Rc::new(Coco { root: node.clone(), count, lists: OnceCell::new() });
    Ok(companion.map(|_| coco() as Rc<dyn Layout>))
}

struct Coco {
    root: Node,
    count: u64,
    lists: OnceCell<Lists>,
}

impl Coco {
    async fn lists(&self) -> Result<&Lists> {
        if let Some(lists) = self.lists.get() {
            return Ok(lists);
        }
        let lists = Lists::read(&self.root).await?;
        Ok(self.lists.get_or_init(|| lists))
    }
}

impl Layout for Coco {
    fn spec(&self) -> &'static LayoutSpec {
        &COCO
    }

    fn count(&self) -> u64 {
        self.count
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { self.lists().await?.table() })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async { self.lists().await?.check(findings).await })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let lists = self.lists().await?;
            let items = table.find(&lists.column).map(|own| own.array.form().items(0));
            let are_records = |items: Option<Form>| items.is_some_and(|own| own.kind() == "record");
            if !are_whole(table) || !items.is_none_or(are_records) {
                return Ok(None);
            }
            let object = JsonObject::read(&self.root).await?;
            export::export(&object, lists, table, warnings).await.map(Some)
        })
    }
}
