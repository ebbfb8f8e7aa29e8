//! Tables without a convention: a lone array, a record array, or a group's arrays of equal length.

mod export;

use std::rc::Rc;

use foldhash::HashMap;

use super::encoding::{column_order, decode, frame_faults, is_column};
use super::nodes::{BATCH, commonest, sifted};
use super::scipy::SPARSE;
use super::{Destination, Found, Layout, LayoutSpec, checks, labels, splits, tuples};
use crate::array::sort_by_key;
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Content, Node};
use crate::{Error, Finding, Result};

pub const RECORDS: LayoutSpec = LayoutSpec {
    recognise: Some(tuples::recognise),
    is_plain: true,
    ..LayoutSpec::new("records", "Records")
};
pub const ARRAY: LayoutSpec = LayoutSpec { is_plain: true, ..LayoutSpec::new("array", "Array") };

/// The column of an array that has no fields.
const LONE: &str = "values";

/// What a look at one node comes to.
#[derive(Default)]
pub struct NodeSurvey {
    pub layout: Option<Rc<dyn Layout>>,
    /// The tables of the splits that its arrays are named after, which say more than `layout` does.
    pub splits: Vec<Found>,
    /// The children that are not in the table.
    pub rest: Vec<Node>,
    /// How many children were opened.
    pub opened: usize,
}

impl NodeSurvey {
    pub async fn of(root: &Node, node: &Node) -> Result<NodeSurvey> {
        let has_rows = |array: &Array| !array.form().shape.is_empty();
        let mut survey = NodeSurvey::default();
        let look = || match decode(root, node)? {
            None => Ok((None, node.names()?)),
            array => Ok((array, Vec::new())),
        };
        let (array, names) = step(look).await?;
        if let Some(array) = array {
            if has_rows(&array) {
                survey.layout =
                    Some(Rc::new(LoneArray { root: root.clone(), node: node.clone(), array }));
            }
            return Ok(survey);
        }
        let with_array = |child: Node| {
            let array = decode(root, &child).map_err(|error| error.at(&child.path))?;
            Ok((child, array.filter(has_rows)))
        };
        let (mut children, mut faults) = (Vec::with_capacity(names.len()), Vec::new());
        for batch in names.chunks(BATCH) {
            let open = || {
                let mut faults = Vec::new();
                let opened = sifted(batch.iter().map(|name| node.child(name)), &mut faults)?;
                Ok((sifted(opened.into_iter().map(with_array), &mut faults)?, faults))
            };
            let (opened, more_faults) = step(open).await?;
            children.extend(opened);
            faults.extend(more_faults);
        }
        survey.opened = names.len();
        // A record array is a table of its own, unless it has the length of the other columns.
        let sets_length = |(child, array): &(Node, Option<Array>)| {
            let array = array.as_ref()?;
            let is_record = matches!(array.form().content, Content::Record(_));
            (!is_record || is_column(child)).then(|| array.len())
        };
        let len = commonest(children.iter().filter_map(sets_length));
        let mut columns = Vec::new();
        for (child, array) in children {
            match array.filter(|array| Some(array.len()) == len) {
                Some(array) => columns.push((child, array)),
                None => survey.rest.push(child),
            }
        }
        if let Some(len) = len {
            let order = step(|| Ok(column_order(node))).await?;
            let places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
            let place = |(child, _): &(Node, Array)| {
                places.get(child.path.name()).copied().unwrap_or(order.len())
            };
            if !columns.is_sorted_by_key(place) {
                sort_by_key(&mut columns, place);
            }
            for batch in columns.chunks(BATCH) {
                let of_all =
                    || batch.iter().map(|(column, _)| frame_faults(root, column)).collect();
                let of_each: Vec<_> = step(of_all).await?;
                faults.extend(of_each.into_iter().flatten());
            }
            survey.splits =
                step(|| splits::tables(root, node, &columns, &survey.rest, &faults)).await?;
            let named =
                |(child, array): (Node, Array)| (child.path.name().to_owned(), child, array);
            let columns = columns.into_iter().map(named).collect();
            let (root, node, neighbours) = (root.clone(), node.clone(), survey.rest.clone());
            if let Some(split) = survey.splits.first() {
                survey.rest = split.layout.neighbours().to_vec();
            }
            survey.layout = Some(Rc::new(Siblings {
                root,
                node,
                len,
                columns,
                neighbours,
                faults,
                split: None,
            }));
        }
        Ok(survey)
    }
}

pub struct LoneArray {
    pub root: Node,
    pub node: Node,
    pub array: Array,
}

impl LoneArray {
    fn is_records(&self) -> bool {
        matches!(self.array.form().content, Content::Record(_))
            && self.array.form().shape.len() == 1
    }
}

impl Layout for LoneArray {
    fn spec(&self) -> &'static LayoutSpec {
        match self.array.form().content {
            _ if self.is_records() => &RECORDS,
            Content::Sparse(_) => &SPARSE,
            _ => &ARRAY,
        }
    }

    fn count(&self) -> u64 {
        self.array.len()
    }

    fn table(&self) -> Pending<'_, Table> {
        let place = |(name, field): (String, Array)| {
            let field = field.at(&self.node.path.join(&name));
            (name, field)
        };
        let columns = match self.is_records() {
            true => self.array.fields().into_iter().map(place).collect(),
            false => vec![(LONE.to_owned(), self.array.clone())],
        };
        Box::pin(async { Ok(Table::new(self.count(), columns)) })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(step(|| frame_faults(&self.root, &self.node)))
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(checks::encoded(&self.node, &self.array, findings))
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(export::lone(self, table, to.format, warnings))
    }
}

pub struct Siblings {
    pub root: Node,
    pub node: Node,
    pub len: u64,
    /// Each under its name in the table.
    pub columns: Vec<(String, Node, Array)>,
    pub neighbours: Vec<Node>,
    pub faults: Vec<Error>,
    /// The split that the arrays' names tell, if they do.
    pub split: Option<&'static str>,
}

impl Layout for Siblings {
    fn spec(&self) -> &'static LayoutSpec {
        &RECORDS
    }

    fn count(&self) -> u64 {
        self.len
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async {
            let column = |(name, node, array): &(String, Node, Array)| {
                Ok((name.clone(), labels::restored(node, array)?))
            };
            let mut columns = Vec::with_capacity(self.columns.len());
            for batch in self.columns.chunks(BATCH) {
                columns.append(&mut step(|| batch.iter().map(column).collect()).await?);
            }
            Ok(Table::new(self.len, columns))
        })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.faults.clone()) })
    }

    fn holder(&self) -> Option<&Node> {
        Some(&self.node)
    }

    fn neighbours(&self) -> &[Node] {
        &self.neighbours
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async move {
            for (_, node, array) in &self.columns {
                checks::encoded(node, array, findings).await?;
            }
            Ok(())
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(export::siblings(self, table, to.format, warnings))
    }
}
