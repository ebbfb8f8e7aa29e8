//! Some nodes of one level, with their descendants and their ancestors, as a hierarchy of its own.

use foldhash::HashMap;

use super::Superpoint;
use super::level::BATCH_KEYS;
use super::overlaps::{Overlaps, SUMMED};
use crate::array::{Dense, Offsets, Rows, Runs};
use crate::layout::Toward;
use crate::layout::changes::Change;
use crate::layout::ragged::RaggedSet;
use crate::layout::rewrite::{Rewrite, left_out, like, pointers_like};
use crate::source::task::step;
use crate::table::Table;
use crate::tree::{Form, Node};
use crate::{Finding, Result};

/// A level, and the nodes that stay in it.
struct KeptLevel {
    source: Superpoint,
    rows: Rows,
    /// Each one's new number.
    numbers: HashMap<u64, u64>,
}

impl KeptLevel {
    fn new(source: Superpoint, nodes: Vec<u64>) -> Result<KeptLevel> {
        let numbers: HashMap<u64, u64> = nodes.iter().copied().zip(0..).collect();
        ensure!(
            numbers.len() == nodes.len(),
            Argument,
            "A hierarchy cannot hold a node twice. Select each once, or export as npz or Parquet."
        );
        let rows = nodes.into_iter().collect::<Runs>().into();
        Ok(KeptLevel { source, rows, numbers })
    }

    /// The new number of each node's parent.
    async fn parents(&self, above: &KeptLevel) -> Result<Vec<u64>> {
        let stored = self.source.level.field("super_index")?.take(&self.rows);
        let fault = || error!(Corrupt, "This disagrees with sub. Check the file to see where.");
        let number =
            |parent| above.numbers.get(&parent).copied().ok_or_else(|| stored.blame(fault()));
        let parents: Vec<u64> =
            stored.load_u64s().await?.into_iter().map(number).collect::<Result<_>>()?;
        if parents.len() as u64 == self.rows.count() {
            Ok(parents)
        } else {
            Err(stored.blame(fault()))
        }
    }

    fn overlaps(&self, name: &str) -> Option<&RaggedSet> {
        self.source.level.overlaps.iter().find(|set| set.node.path.name() == name)
    }
}

pub async fn export(
    own: &Superpoint,
    table: &Table,
    changes: &[Change<'_>],
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let mut levels = vec![KeptLevel::new(own.clone(), table.source_rows().to_vec()?)?];
    while let Some(below) = levels[0].source.next(Toward::Children).await? {
        let mut children = levels[0].source.children(&levels[0].rows, &below.level).await?;
        children.sort_unstable();
        levels.insert(0, KeptLevel::new(below, children)?);
    }
    let own_position = levels.len() - 1;
    while let Some(top) = levels.last()
        && let Some(above) = top.source.next(Toward::Parents).await?
    {
        let parents = top.source.parents(&top.rows, &above.level).await?;
        levels.push(KeptLevel::new(above, parents)?);
    }

    let is_whole = levels.iter().all(|kept| kept.rows.is_all(kept.source.level.count));
    let rewrite = |kept: &KeptLevel| Rewrite::new(&kept.source.level.node, &kept.source.level.node);
    let mut rewrites: Vec<Rewrite> = levels.iter().map(rewrite).collect();
    if !is_whole {
        for (position, (kept, rewrite)) in levels.iter().zip(&mut rewrites).enumerate() {
            let below = position.checked_sub(1).map(|below| &levels[below]);
            cut(kept, below, levels.get(position + 1), rewrite, warnings).await?;
        }
        // The sums go up through `super_index`, which a level below the chosen one may lack.
        let lacks_parents = |pair: &[KeptLevel]| pair[0].source.level.field("super_index").is_err();
        let first = levels.windows(2).rposition(lacks_parents).map_or(0, |last| last + 1);
        for name in SUMMED {
            sum_overlaps(name, &levels[first..], &mut rewrites[first..]).await?;
        }
    }
    // By now the parents have their new numbers, and `batch` may be gone.
    let rewrite = &mut rewrites[own_position];
    for stored in &own.level.fields {
        let name = stored.path.name();
        if name != "super_index" && table.find(name).is_some() && !rewrite.is_removed(&stored.path)
        {
            rewrite.set_column(stored, table, name)?;
        }
    }
    for change in changes {
        let stored = own.level.fields.iter().find(|field| field.path.name() == change.name);
        if !change.put(stored, &own.level.node, rewrite).await? {
            return Ok(None);
        }
    }
    let mut groups = Vec::new();
    for (kept, rewrite) in levels.iter().zip(rewrites) {
        groups.push((kept.source.place.name(), rewrite.finish(warnings).await?));
    }

    // The originals want the levels at the root, and nothing beside them.
    let holder = step(|| own.root.get(&own.place.hierarchy)).await?;
    let others = step(|| holder.names())
        .await?
        .into_iter()
        .filter(|name| !groups.iter().any(|(level, _)| level == name));
    warnings.extend(
        others
            .map(|name| left_out(&holder.path.join(&name), "it is not a level of this hierarchy")),
    );
    Ok(Some(holder.replaced(Node::group(groups))))
}

async fn cut(
    kept: &KeptLevel,
    below: Option<&KeptLevel>,
    above: Option<&KeptLevel>,
    rewrite: &mut Rewrite,
    warnings: &mut Vec<Finding>,
) -> Result<()> {
    let (level, rows) = (&kept.source.level, &kept.rows);
    for field in &level.fields {
        let array = level.field(field.path.name())?.take(rows);
        match above.filter(|_| field.path.name() == "super_index") {
            Some(above) => {
                let parents = like(&array, &kept.parents(above).await?)?;
                rewrite.set(field, parents.reshape(array.form().shape_of(rows.count()))?);
            }
            None => rewrite.set(field, array),
        }
    }
    for set in level.sets() {
        level.require_rows(set.spans.len(), &set.node)?;
        set.cut(rows, rewrite, warnings).await?;
        set.unbatch(rewrite, warnings).await?;
    }
    for (set, [_, width]) in &level.sparse {
        reshape_histogram(set, rows, *width, &level.node, rewrite).await?;
    }
    renumber_children(kept, below, rewrite).await?;
    cut_edges(kept, rewrite).await?;
    // The loaders take any level that has `batch` for a batch.
    for key in BATCH_KEYS.into_iter().chain(["batch"]) {
        if let Some(node) = step(|| level.node.find(key)).await? {
            warnings.push(left_out(&node.path, "a selection from a batch is a single scene"));
            rewrite.remove(&node);
        }
    }
    Ok(())
}

/// The loaders fail on a sparse histogram without entries, but also take a dense one.
async fn reshape_histogram(
    set: &RaggedSet,
    rows: &Rows,
    width: u64,
    level: &Node,
    rewrite: &mut Rewrite,
) -> Result<()> {
    let (offsets, counts) = set.column(1)?.take(rows).flatten().await?;
    if let Some(dtype) = counts.form().dtype().filter(|_| offsets.items() == 0) {
        let zeros = Dense::zeros(dtype, Form::dense(dtype, vec![0, width]).shape_of(rows.count()))?;
        rewrite.remove(&set.node);
        rewrite.add(level.path.join(set.node.path.name()), zeros.into());
        return Ok(());
    }
    let shape = step(|| set.node.child("shape")).await?;
    rewrite.set(&shape, like(&shape.array()?, &[rows.count(), width])?);
    Ok(())
}

/// An ancestor that has lost children must no longer count their points.
async fn sum_overlaps(name: &str, levels: &[KeptLevel], rewrites: &mut [Rewrite]) -> Result<()> {
    let Some(finest) = levels[0].overlaps(name) else { return Ok(()) };
    let mut overlaps = Overlaps::read(finest, &levels[0].rows).await?;
    for (pair, rewrite) in levels.windows(2).zip(&mut rewrites[1..]) {
        let (below, above) = (&pair[0], &pair[1]);
        overlaps.merge(&below.parents(above).await?);
        if let Some(set) = above.overlaps(name) {
            overlaps.write(set, above.rows.count(), rewrite)?;
        }
    }
    Ok(())
}

async fn renumber_children(
    kept: &KeptLevel,
    below: Option<&KeptLevel>,
    rewrite: &mut Rewrite,
) -> Result<()> {
    let Some(sub) = &kept.source.level.sub else { return Ok(()) };
    let (offsets, stored) = sub.column(0)?.take(&kept.rows).flatten().await?;
    let children = stored.load_u64s().await?;
    // Where the file starts above level 0, the children are not in it, and are numbered by rank.
    let mut ranked = if below.is_some() { Vec::new() } else { children.clone() };
    ranked.sort_unstable();
    let number = |child: &u64| match below {
        Some(below) => below.numbers.get(child).copied(),
        None => ranked.binary_search(child).ok().map(|rank| rank as u64),
    };
    let (mut new_offsets, mut new_children) = (Offsets::default(), Vec::new());
    for span in offsets.spans() {
        new_children.extend(children[span].iter().filter_map(number));
        new_offsets.push(new_children.len() as u64 - new_offsets.items());
    }
    rewrite.set(&sub.pointers, pointers_like(&sub.pointers, &new_offsets)?);
    rewrite.set(&sub.columns[0], like(&stored, &new_children)?);
    Ok(())
}

/// Keeps the edges that still have both ends.
async fn cut_edges(kept: &KeptLevel, rewrite: &mut Rewrite) -> Result<()> {
    let level = &kept.source.level;
    let Some(node) = &level.edge_index else { return Ok(()) };
    let stored = node.array()?;
    let &[2, count] = &stored.form().shape[..] else {
        return Err(stored.blame(error!(Corrupt, "The edges must be an array of 2 x E.")));
    };
    let ends = stored.load_u64s().await?;
    let (sources, targets) = ends.split_at(count as usize);
    let renumber = |(edge, (source, target))| {
        Some((edge, *kept.numbers.get(source)?, *kept.numbers.get(target)?))
    };
    let edges: Vec<(u64, u64, u64)> =
        (0..).zip(sources.iter().zip(targets)).filter_map(renumber).collect();
    let ends: Vec<u64> =
        edges.iter().map(|edge| edge.1).chain(edges.iter().map(|edge| edge.2)).collect();
    rewrite.set(node, like(&stored, &ends)?.reshape(vec![2, edges.len()])?);
    let rows = Rows::from(edges.iter().map(|edge| edge.0).collect::<Vec<_>>());
    for field in &level.edge_fields {
        let array = field.array()?;
        if array.len() != count {
            return Err(array.blame(error!(
                Corrupt,
                "This has {} rows, but there are {count} edges.",
                array.len()
            )));
        }
        rewrite.set(field, array.take(&rows));
    }
    Ok(())
}
