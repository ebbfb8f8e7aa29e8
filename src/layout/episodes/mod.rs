//! Sibling groups of like arrays, such as robomimic's `data/demo_7/actions`: a row for each group.

mod changes;
mod check;
mod contents;
mod export;
mod gather;
mod series;

use std::cell::OnceCell;
use std::rc::Rc;

use super::columns::are_whole;
use super::{Destination, Layout, LayoutSpec};
use crate::format::Structure;
use crate::source::task::Pending;
use crate::table::Table;
use crate::tree::Node;
use crate::{Error, Finding, Result};
use gather::Gathered;
use series::Series;

pub const EPISODES: LayoutSpec = LayoutSpec {
    row: "episode",
    item: "step",
    recognise: Some(recognise),
    ..LayoutSpec::new("episodes", "Episodes")
};

/// robomimic's attribute of the group of episodes, which describes their environment.
const ENVIRONMENT: &str = "env_args";
/// robomimic's attribute for the steps of all episodes.
const TOTAL: &str = "total";
/// robomimic's attribute for the steps of one episode.
const STEPS: &str = "num_samples";
/// The array whose items are an episode's steps, if there is one.
const ACTIONS: &str = "actions";

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    let Some(series) = Series::of(root, node)? else { return Ok(None) };
    let (root, node) = (root.clone(), node.clone());
    Ok(Some(Rc::new(Episodes { root, node, series, gathered: OnceCell::new() })))
}

struct Episodes {
    root: Node,
    node: Node,
    series: Series,
    /// Opening the file looks at a few episodes. The others wait until the table is asked for.
    gathered: OnceCell<Gathered>,
}

impl Episodes {
    async fn gathered(&self) -> Result<&Gathered> {
        if let Some(gathered) = self.gathered.get() {
            return Ok(gathered);
        }
        let gathered = Gathered::of(&self.node, &self.series.names).await?;
        Ok(self.gathered.get_or_init(|| gathered))
    }

    /// robomimic's filter keys, which are lists of the names of episodes.
    fn filter_keys(&self) -> Result<Vec<Node>> {
        if !series::is_robomimic(&self.node) {
            return Ok(Vec::new());
        }
        let parent = self.root.get(&self.node.path.parent())?;
        let mut keys = super::nodes::members(&parent, "mask", &mut Vec::new())?;
        keys.retain(|key| {
            key.as_array().map(|names| names.form()).is_some_and(|form| {
                form.shape.len() == 1 && form.dtype().is_some_and(|dtype| dtype.is_string())
            })
        });
        Ok(keys)
    }
}

impl Layout for Episodes {
    fn spec(&self) -> &'static LayoutSpec {
        &EPISODES
    }

    fn count(&self) -> u64 {
        self.series.names.len() as u64
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { Ok(self.gathered().await?.table.clone()) })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.gathered().await?.faults.clone()) })
    }

    fn index_columns(&self) -> Vec<String> {
        vec!["name".into()]
    }

    fn unsearched(&self) -> &[Node] {
        &self.series.others
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(check::check(self, findings))
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let has_attributes = to.format.spec().abilities.structure == Structure::Groups;
            match are_whole(table) {
                true => export::export(self, table, has_attributes, warnings).await,
                false => Ok(None),
            }
        })
    }
}
