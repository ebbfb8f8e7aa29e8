//! Some rows and columns of a frame in the fixed format, in that format again.

use foldhash::HashSet;

use super::{Block, Fixed, holds_objects, is_placeholder, levels, values};
use crate::Result;
use crate::array::{DType, Dense, Object, Offsets, Ragged, Rows, Values};
use crate::format::python::pandas::{Holder, Series};
use crate::format::python::pickle::object_block;
use crate::format::{self, Format, Sink};
use crate::layout::frame::hdf_store::{is_own, narrowed};
use crate::layout::nodes::with_attribute;
use crate::layout::rewrite::Rewrite;
use crate::source::task::step;
use crate::tree::{Array, Attributes, Node};

impl Fixed {
    /// `kept` are places among the [`columns`](Fixed::columns), which have been read.
    pub async fn cut(&self, rows: &Rows, kept: &[u64], rewrite: &mut Rewrite) -> Result<()> {
        let (group, children) = (&self.group, Vec::new());
        let mut copy = Draft { group, attributes: step(|| group.attributes()).await?, children };
        if self.is_series {
            copy.axis("index", "index", rows).await?;
            copy.array("values", "values", rows).await?;
        } else {
            copy.axis("axis0", "axis0", &kept.to_vec().into()).await?;
            copy.axis("axis1", "axis1", rows).await?;
            let (kept, mut count) = (kept.iter().copied().collect(), 0);
            copy.attributes.retain(|(name, _)| !name.starts_with("block"));
            for block in self.blocks.get().into_iter().flatten() {
                copy.block(block, rows, &kept, &mut count).await?;
            }
            copy.set("nblocks", Object::Int(count.into()));
        }
        for name in step(|| group.names()).await?.iter().filter(|name| is_own(name)) {
            rewrite.remove_at(&group.path.join(name));
        }
        for (name, child) in copy.children {
            rewrite.add(group.path.join(&name), child);
        }
        rewrite.reframe(group.clone().with_attributes(copy.attributes));
        Ok(())
    }
}

/// The attributes and arrays of the frame that is written.
struct Draft<'a> {
    group: &'a Node,
    attributes: Attributes,
    children: Vec<(String, Node)>,
}

impl Draft<'_> {
    fn set(&mut self, name: &str, value: Object) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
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
        let node = step(|| self.group.child(from)).await?;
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

fn objects_of(series: &Series, rows: &Rows) -> Node {
    match &series.holder {
        Holder::Objects(node) | Holder::Mixed(node) => node.replaced(series.array.take(rows)),
        _ => series.array.take(rows).into(),
    }
}

/// Some objects as the one pickle that PyTables keeps of them.
async fn pickled(stored: &Node, objects: &Node) -> Result<Node> {
    let mut bytes = Vec::new();
    format::write(Format::Pickle, objects, &mut Sink::new(&mut bytes)).await?;
    let offsets = Offsets::from_sizes([bytes.len() as u64]);
    let items = Dense::from_bytes(DType::UInt8, vec![bytes.len()], bytes)?;
    Ok(stored.replaced(Array::from(Values::from(Ragged::new(offsets, items.into())?))))
}
