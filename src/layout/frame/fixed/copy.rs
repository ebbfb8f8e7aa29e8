//! Some rows and columns of a frame in the fixed format, in that format again.

use foldhash::HashSet;

use super::objects::{objects_of, pickled};
use super::{Block, Fixed, changed, holds_objects, is_placeholder, levels, values};
use crate::Result;
use crate::array::{DType, Dense, Object, Rows};
use crate::format::python::pandas::{Holder, Place, Series};
use crate::format::python::pickle::object_block;
use crate::layout::columns::are_alike;
use crate::layout::frame::choice::{Choice, Chosen};
use crate::layout::frame::hdf_store::{is_own, narrowed};
use crate::layout::nodes::with_attribute;
use crate::layout::rewrite::Rewrite;
use crate::source::task::step;
use crate::tree::{Array, Attributes, Node};

impl Fixed {
    /// Tells whether the format can hold the columns. The stored ones have been read.
    pub async fn cut(&self, choice: &Choice, rewrite: &mut Rewrite) -> Result<bool> {
        let (group, rows) = (&self.group, &choice.rows);
        let attributes = step(|| group.attributes()).await?;
        let mut copy = Draft { group, attributes, children: Vec::new(), labels: None };
        let is_held = match &choice.columns[..] {
            [Chosen { place: Place::Stored(_), changed, is_alike }] if self.is_series => {
                copy.axis("index", "index", rows).await?;
                let stored = step(|| group.child("values")).await?;
                match changed {
                    Some(own) => copy.children.push((
                        "values".into(),
                        changed::values(own, is_alike.then_some(&stored), true).await?,
                    )),
                    None => copy.array("values", "values", rows).await?,
                }
                true
            }
            _ => !self.is_series && self.copy_frame(choice, &mut copy).await?,
        };
        if !is_held || !self.put_index(choice, &mut copy).await? {
            return Ok(false);
        }
        for name in step(|| group.names()).await?.iter().filter(|name| is_own(name)) {
            rewrite.remove_at(&group.path.join(name));
        }
        for (name, child) in copy.children {
            rewrite.add(group.path.join(&name), child);
        }
        rewrite.reframe(group.clone().with_attributes(copy.attributes));
        Ok(true)
    }

    /// Each changed column gets a block of its own.
    async fn copy_frame(&self, choice: &Choice, copy: &mut Draft<'_>) -> Result<bool> {
        let Some(places) = copy.places(choice).await? else { return Ok(false) };
        copy.axis("axis0", "axis0", &places.clone().into()).await?;
        copy.axis("axis1", "axis1", &choice.rows).await?;
        let columns = || choice.columns.iter().zip(places.iter().copied());
        let kept =
            columns().filter(|(own, _)| own.changed.is_none()).map(|(_, place)| place).collect();
        let (blocks, mut count) = (self.blocks.get().map_or(&[][..], Vec::as_slice), 0);
        copy.attributes.retain(|(name, _)| !name.starts_with("block"));
        for block in blocks {
            copy.block(block, &choice.rows, &kept, &mut count).await?;
        }
        for (column, place) in columns() {
            let Some(values) = &column.changed else { continue };
            let block = blocks.iter().find(|own| {
                column.is_alike && own.columns.iter().any(|(at, _)| *at == Some(place))
            });
            let model = step(|| {
                block
                    .map(|own| self.group.child(&format!("block{}_values", own.number)))
                    .transpose()
            })
            .await?;
            copy.children.push((
                format!("block{count}_values"),
                changed::values(values, model.as_ref(), false).await?,
            ));
            copy.axis("axis0", &format!("block{count}_items"), &(place..place + 1).into()).await?;
            count += 1;
        }
        copy.set("nblocks", Object::Int(count.into()));
        Ok(true)
    }

    /// A changed index has a place if it has one level, and that keeps its type.
    async fn put_index(&self, choice: &Choice, copy: &mut Draft<'_>) -> Result<bool> {
        let [(_, values), ..] = &choice.levels[..] else { return Ok(true) };
        let key = if self.is_series { "index" } else { "axis1" };
        let old = self.index.levels[0]
            .series
            .as_ref()
            .ok()
            .filter(|old| are_alike(old.array.form(), values.form()));
        let Some((_, node)) =
            copy.children.iter_mut().find(|(name, _)| name == key && old.is_some())
        else {
            return Ok(false);
        };
        Ok(changed::index(values, node).await?.map(|index| *node = index).is_some())
    }
}

/// The attributes and arrays of the frame that is written.
struct Draft<'a> {
    group: &'a Node,
    attributes: Attributes,
    children: Vec<(String, Node)>,
    /// The labels of all columns, if there are new ones.
    labels: Option<Node>,
}

impl Draft<'_> {
    fn set(&mut self, name: &str, value: Object) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
    }

    /// The position of each column's label. New ones follow the others, if those are all text.
    async fn places(&mut self, choice: &Choice) -> Result<Option<Vec<u64>>> {
        let (mut places, mut labels) = (Vec::new(), Vec::new());
        let stored = step(|| self.group.find("axis0")).await?;
        let texts = stored
            .as_ref()
            .and_then(Node::as_array)
            .filter(|own| own.form().dtype() == Some(DType::Str));
        if let Some(texts) = texts.filter(|_| choice.has_added()) {
            labels = texts.load_dense().await?.to_text()?;
        }
        for column in &choice.columns {
            match &column.place {
                Place::Stored(place) => places.push(*place),
                Place::Added(_) if texts.is_none() => return Ok(None),
                Place::Added(name) => {
                    places.push(labels.len() as u64);
                    labels.push(name.clone());
                }
            }
        }
        self.labels = stored
            .filter(|_| choice.has_added())
            .map(|own| own.replaced(Dense::from_text(&labels)));
        Ok(Some(places))
    }

    async fn axis(&mut self, from: &str, to: &str, rows: &Rows) -> Result<()> {
        let Some(count) = step(|| levels(self.group, from)).await? else {
            self.set(&format!("{to}_variety"), "regular".into());
            return self.array(from, to, rows).await;
        };
        self.set(&format!("{to}_variety"), "multi".into());
        self.set(&format!("{to}_nlevels"), Object::Int(count.into()));
        for number in 0..count {
            let level = step(|| self.group.child(&format!("{from}_level{number}"))).await?;
            self.children.push((format!("{to}_level{number}"), level));
            self.array(&format!("{from}_label{number}"), &format!("{to}_label{number}"), rows)
                .await?;
        }
        Ok(())
    }

    /// Some rows of an array of one axis.
    async fn array(&mut self, from: &str, to: &str, rows: &Rows) -> Result<()> {
        let extended = self.labels.clone().filter(|_| from == "axis0");
        let node = step(|| extended.clone().map_or_else(|| self.group.child(from), Ok)).await?;
        let cut = match step(|| holds_objects(&node)).await? {
            true => {
                let series = step(|| values(self.group, from, 1)).await?.swap_remove(0)?;
                pickled(&node, &objects_of(&series, rows)).await?
            }
            false => step(|| taken(&node, &node.array()?, rows)).await?,
        };
        self.children.push((to.to_owned(), cut));
        Ok(())
    }

    /// A column of dates leaves its block of objects for one of its own.
    async fn block(
        &mut self,
        Block { number, columns }: &Block,
        rows: &Rows,
        kept: &HashSet<u64>,
        count: &mut u64,
    ) -> Result<()> {
        let is_kept = |at: &u64| columns[*at as usize].0.is_some_and(|place| kept.contains(&place));
        let positions: Vec<u64> = (0..columns.len() as u64).filter(is_kept).collect();
        if positions.is_empty() {
            return Ok(());
        }
        let node = step(|| self.group.child(&format!("block{number}_values"))).await?;
        let mut parts = Vec::new();
        if step(|| holds_objects(&node)).await? {
            let (mut objects, mut places) = (Vec::new(), Vec::new());
            for at in positions {
                match columns[at as usize].1.clone()? {
                    dates @ Series { holder: Holder::Ndarray, .. } => {
                        parts.push((vec![at], pickled(&node, &objects_of(&dates, rows)).await?))
                    }
                    own => {
                        objects.push(own);
                        places.push(at);
                    }
                }
            }
            if let Some(block) = object_block(&objects, rows)? {
                parts.push((places, pickled(&node, &block).await?));
            }
        } else if step(|| is_placeholder(&node)).await? {
            parts.push((positions.clone(), placeholder(&node, positions.len())));
        } else {
            let values =
                step(|| taken(&node, &narrowed(&node.array()?, &positions)?, rows)).await?;
            parts.push((positions, values));
        }
        for (own, values) in parts {
            self.children.push((format!("block{count}_values"), values));
            let (from, to) = (format!("block{number}_items"), format!("block{count}_items"));
            self.axis(&from, &to, &own.into()).await?;
            *count += 1;
        }
        Ok(())
    }
}

fn placeholder(node: &Node, width: usize) -> Node {
    let shape = format!("(I{width}\nI0\nt.");
    with_attribute(node, "shape", Some(Object::Text(shape)))
}

fn taken(node: &Node, array: &Array, rows: &Rows) -> Result<Node> {
    if rows.is_all(array.len()) || is_placeholder(node)? {
        return Ok(node.replaced(array.clone()));
    }
    // pandas takes the frequency of an index on trust.
    Ok(with_attribute(&node.replaced(array.take(rows)), "freq", None))
}
