//! The chosen episodes under their own names, with robomimic's count and lists to match.

use foldhash::HashSet;

use super::changes::Dealt;
use super::check::{numbers, stated_total};
use super::contents::Contents;
use super::gather::{EpisodeMember, Gathered};
use super::series::is_digit;
use super::{Episodes, TOTAL};
use crate::array::{Object, Runs};
use crate::layout::nodes::{set_aside, with_attribute};
use crate::layout::rewrite::Rewrite;
use crate::source::task::step;
use crate::table::Table;
use crate::tree::Node;
use crate::{Finding, Result};

pub async fn export(
    episodes: &Episodes,
    table: &Table,
    has_attributes: bool,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Node>> {
    let Episodes { root, node: group, series, .. } = episodes;
    let gathered = episodes.gathered().await?;
    let Some(changes) = Dealt::all(table, gathered, has_attributes).await? else { return Ok(None) };
    let (mut rewrite, rows) = (Rewrite::new(root, group), table.source_rows());
    let main = gathered.table.main_column().and_then(|name| table.find(name));
    let changed_steps =
        match main.filter(|own| own.is_changed() && own.array.form().kind() == "ragged") {
            Some(main) => Some(numbers(&table.chosen(main).sizes()).await?),
            None => None,
        };
    series.names.iter().for_each(|name| rewrite.remove_at(&group.path.join(name)));
    let (mut kept, mut unused) = (HashSet::default(), UnusedNames::after(&series.names));
    for (position, row) in rows.iter().enumerate() {
        let name = &series.names[row as usize];
        // One that cannot be read is among the table's faults, and is warned of with them.
        let copy = || set_aside(cut(&group.child(name)?, gathered, table), &mut Vec::new());
        let Some(mut copy) = step(copy).await? else { continue };
        if let Some(steps) = &changed_steps
            && step(|| copy.attribute(super::STEPS)).await?.is_some()
        {
            copy = with_attribute(&copy, super::STEPS, Some(Object::Int(steps[position] as i128)));
        }
        for change in &changes {
            let Some(changed) = change.put(position, copy).await? else { return Ok(None) };
            copy = changed;
        }
        if kept.insert(name.as_str()) {
            rewrite.replace(&copy.clone(), copy);
            continue;
        }
        let other = unused.like(name);
        let message = format!("This episode was chosen again, and that copy is \"{other}\".");
        warnings.push(Finding::new("renamed", &copy.path, message));
        rewrite.add(group.path.join(&other), copy);
    }
    if !rows.iter().is_sorted() {
        let message = "Episodes keep their names, and so open in the order of those.".to_owned();
        warnings.push(Finding::new("reordered", &group.path, message));
    }
    for key in step(|| episodes.filter_keys()).await? {
        let names = key.array()?.load_dense().await?.to_text()?;
        let rows = (0..).zip(&names).filter(|(_, name)| kept.contains(name.as_str()));
        let rows: Runs = rows.map(|(row, _)| row).collect();
        rewrite.set(&key, key.array()?.take(&rows.into()));
    }
    if stated_total(episodes).await?.is_some() {
        let steps = match changed_steps {
            Some(steps) => steps,
            None => numbers(&gathered.table.take(&rows).sizes(None)?).await?,
        };
        let total = steps.iter().map(|&steps| steps as i128).sum();
        rewrite.reframe(with_attribute(group, TOTAL, Some(Object::Int(total))));
    }
    rewrite.finish(warnings).await.map(Some)
}

/// An episode with only the table's columns.
fn cut(episode: &Node, gathered: &Gathered, table: &Table) -> Result<Node> {
    let is_kept = |member| gathered.columns.get(&member).map(|name| table.find(name).is_some());
    let is_wanted = |name: &str| is_kept(EpisodeMember::Array(name.into())) == Some(true);
    let mut copy = Contents::of(episode, &is_wanted)?.copy;
    for (name, _) in episode.attributes()? {
        // robomimic's loader needs the count of steps, whichever arrays it is given.
        if is_kept(EpisodeMember::Attribute(name.clone())) == Some(false) && name != super::STEPS {
            copy = with_attribute(&copy, &name, None);
        }
    }
    Ok(copy)
}

/// Numbers that no episode's name ends in.
struct UnusedNames(u128);

impl UnusedNames {
    fn after(names: &[String]) -> UnusedNames {
        let number = |name: &String| name[name.trim_end_matches(is_digit).len()..].parse::<u64>();
        UnusedNames(names.iter().flat_map(number).max().map_or(0, u128::from))
    }

    fn like(&mut self, name: &str) -> String {
        self.0 += 1;
        format!("{}{}", name.trim_end_matches(is_digit), self.0)
    }
}
