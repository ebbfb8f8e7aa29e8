//! Superpoint hierarchies: a group for each level, finest first, in any of their four layouts.

mod check;
mod export;
mod level;
mod overlaps;

use std::rc::Rc;

use super::changes::Change;
use super::{Destination, Found, Layout, LayoutSpec, Toward};
use crate::array::{Rows, sort_by_key};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Node, Path};
use crate::{Error, Finding, Result};
use level::Level;

const SCENE: &str = "batch_item_";

pub const SUPERPOINT: LayoutSpec = LayoutSpec {
    row: "node",
    recognise: Some(recognise),
    ..LayoutSpec::new("superpoint", "Superpoint hierarchy")
};

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let Some(place) = Place::of(&node.path).filter(|_| node.is_group()) else { return Ok(None) };
    let names = node.names()?;
    // A level of a layout 2.0 batch only holds scenes, each of which is a table.
    let is_level = names
        .iter()
        .any(|name| ["pos", "super_index", "_cluster_", "_csr_"].contains(&name.as_str()));
    if !is_level {
        return Ok(None);
    }
    Ok(Some(Rc::new(Superpoint { root: root.clone(), level: Rc::new(Level::open(node)?), place })))
}

/// The levels among `tables` of the hierarchy that one belongs to, finest first.
pub fn levels(tables: &[Found], of: &Found) -> Vec<Path> {
    let place = |found: &Found| {
        (found.layout.spec().name == SUPERPOINT.name).then(|| Place::of(&found.path))?
    };
    let Some(own) = place(of) else { return Vec::new() };
    let is_kin = |other: &Place| {
        other.hierarchy == own.hierarchy && other.prefix == own.prefix && other.scene == own.scene
    };
    let numbered = |found: &Found| Some((place(found).filter(is_kin)?.number, found.path.clone()));
    let mut levels: Vec<_> = tables.iter().filter_map(numbered).collect();
    sort_by_key(&mut levels, |(number, _)| *number);
    levels.into_iter().map(|(_, path)| path).collect()
}

/// Where a level is among its file's: `level_2`, or `partition_2/batch_item_0`.
#[derive(Clone)]
struct Place {
    hierarchy: Path,
    prefix: &'static str,
    number: u64,
    scene: Option<String>,
}

impl Place {
    fn of(path: &Path) -> Option<Place> {
        let scene = path.name().starts_with(SCENE).then(|| path.name().to_owned());
        let level = if scene.is_some() { path.parent() } else { path.clone() };
        let numbered =
            |prefix| Some((prefix, level.name().strip_prefix(prefix)?.parse::<u32>().ok()?.into()));
        let (prefix, number) = numbered("level_").or_else(|| numbered("partition_"))?;
        Some(Place { hierarchy: level.parent(), prefix, number, scene })
    }

    fn name(&self) -> String {
        format!("{}{}", self.prefix, self.number)
    }
}

#[derive(Clone)]
struct Superpoint {
    root: Node,
    level: Rc<Level>,
    place: Place,
}

impl Superpoint {
    /// The next level, if the file has it.
    async fn next(&self, toward: Toward) -> Result<Option<Superpoint>> {
        let Some(number) =
            self.place.number.checked_add_signed(if toward == Toward::Parents { 1 } else { -1 })
        else {
            return Ok(None);
        };
        let place = Place { number, ..self.place.clone() };
        let open = || {
            let mut node = self.root.get(&place.hierarchy)?.find(&place.name())?;
            if let (Some(level), Some(scene)) = (&node, &place.scene) {
                node = level.find(scene)?;
            }
            node.map(|node| Level::open(&node)).transpose()
        };
        Ok(step(open).await?.map(|level| Superpoint {
            root: self.root.clone(),
            level: Rc::new(level),
            place,
        }))
    }

    /// The children of some nodes in the level below, node by node.
    async fn children(&self, nodes: &Rows, below: &Level) -> Result<Vec<u64>> {
        let Some(sub) = &self.level.sub else {
            let parents = below.field("super_index")?.load_u64s().await?;
            let mut wanted = nodes.to_vec()?;
            wanted.sort_unstable();
            return Ok((0..)
                .zip(parents)
                .filter(|(_, parent)| wanted.binary_search(parent).is_ok())
                .map(|(child, _)| child)
                .collect());
        };
        self.level.require_rows(sub.spans.len(), &sub.node)?;
        below.within(&sub.column(0)?.take(nodes).flatten().await?.1).await
    }

    /// The parents of some nodes in the level above, in ascending order and each once.
    async fn parents(&self, nodes: &Rows, above: &Level) -> Result<Vec<u64>> {
        let mut parents = above.within(&self.level.field("super_index")?.take(nodes)).await?;
        parents.sort_unstable();
        parents.dedup();
        Ok(parents)
    }
}

impl Layout for Superpoint {
    fn spec(&self) -> &'static LayoutSpec {
        &SUPERPOINT
    }

    fn count(&self) -> u64 {
        self.level.count
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { self.level.table() })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.level.faults.clone()) })
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(check::check(self, findings))
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        _: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            // A level without some of its columns has left its hierarchy.
            let stored = self.level.table()?;
            let is_whole = stored.columns().iter().all(|column| table.find(&column.name).is_some());
            match Change::all(table).await? {
                Some(changes)
                    if is_whole && changes.iter().all(|own| self.level.can_hold(own, &stored)) =>
                {
                    export::export(self, table, &changes, warnings).await
                }
                _ => Ok(None),
            }
        })
    }

    fn ancestors<'a>(&'a self, rows: &'a Rows, level: &'a Path) -> Pending<'a, Vec<u64>> {
        Box::pin(async move {
            let (mut here, mut nodes) = (self.clone(), rows.clone());
            while here.level.node.path != *level {
                let above = here.next(Toward::Parents).await?.ok_or_else(|| {
                    error!(NotFound, "{level} is not a level above {}.", self.level.node.path)
                })?;
                let parents = here.level.field("super_index")?.take(&nodes);
                nodes = above.level.within(&parents).await?.into();
                here = above;
            }
            nodes.to_vec()
        })
    }

    fn relatives<'a>(&'a self, table: &'a Table, toward: Toward) -> Pending<'a, (Found, Table)> {
        Box::pin(async move {
            let side = if toward == Toward::Parents { "above" } else { "below" };
            let next = self.next(toward).await?.ok_or_else(|| {
                error!(NotFound, "The file has no level {side} this one.").at(&self.level.node.path)
            })?;
            let rows = match toward {
                Toward::Children => self.children(&table.source_rows(), &next.level).await?,
                Toward::Parents => self.parents(&table.source_rows(), &next.level).await?,
            };
            let table = next.level.table()?.take(&rows.into());
            Ok((Found { path: next.level.node.path.clone(), layout: Rc::new(next) }, table))
        })
    }
}
