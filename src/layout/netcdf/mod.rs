//! The CF conventions, in netCDF-4 and in xarray's Zarr: variables that name their dimensions.

mod decode;
mod encode;
mod export;
mod samples;
mod time;
mod variables;

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::columns::are_whole;
use super::nodes::{printed_values, set_aside};
use super::{Destination, Layout, LayoutSpec};
use crate::array::{Axis, Label, Labels, sort_by_key};
use crate::format::{Format, Note};
use crate::source::task::{Pending, step};
use crate::table::Table;
use crate::tree::{Array, Node, Path};
use crate::{Error, Finding, Result};
use decode::decoded;
use encode::Naming;
use samples::Samples;
use variables::{Variable, Variables};

pub const NETCDF: LayoutSpec = LayoutSpec {
    item: "sample",
    recognise: Some(recognise),
    suffix: Some((Format::Hdf5, "nc")),
    ..LayoutSpec::new("netcdf", "netCDF")
};

/// A longer coordinate is not read to label an axis.
const MOST_LABELS: u64 = 1 << 17;

fn recognise(root: &Node, node: &Node) -> Result<Option<Rc<dyn Layout>>> {
    if !node.is_group() || !variables::names_dimensions(root, node)? {
        return Ok(None);
    }
    let group = Variables::of(node)?;
    let Some(rows) = samples::instances(&group).or_else(|| group.first_dimension()) else {
        return Ok(None);
    };
    Ok(Some(Rc::new(Netcdf {
        root: root.clone(),
        node: node.clone(),
        group,
        rows,
        decoded: OnceCell::new(),
    })))
}

struct Netcdf {
    root: Node,
    node: Node,
    group: Variables,
    /// The dimension whose positions are the rows.
    rows: String,
    decoded: OnceCell<Decoded>,
}

struct Decoded {
    table: Table,
    samples: Vec<Samples>,
    faults: Vec<Error>,
}

impl Netcdf {
    async fn decoded(&self) -> Result<&Decoded> {
        if let Some(decoded) = self.decoded.get() {
            return Ok(decoded);
        }
        let samples = Samples::all(&self.group, &self.rows).await?;
        let (mut columns, mut faults) = (Vec::new(), self.group.faults.clone());
        let mut labels = HashMap::default();
        for variable in self.group.with_values() {
            let first = variable.dimensions.first();
            let own = samples.iter().find(|samples| Some(&samples.dimension) == first);
            let is_index = own.is_some_and(|own| own.is_index(variable));
            if first != Some(&self.rows) && own.is_none() || is_index {
                continue;
            }
            let column = self.labelled(variable, &mut labels).await.and_then(|array| match own {
                Some(samples) => samples.divide(array),
                None => Ok(array),
            });
            let column = column.map_err(|error| error.at(&variable.node.path));
            columns.extend(
                set_aside(column, &mut faults)?.map(|array| (variable.name.clone(), array)),
            );
        }
        let is_coordinate = |name: &String| Path::from(self.rows.as_str()).name() == name;
        sort_by_key(&mut columns, |(name, _)| !is_coordinate(name));
        let table = Table::new(self.count(), columns);
        Ok(self.decoded.get_or_init(|| Decoded { table, samples, faults }))
    }

    /// A variable's values, with the coordinates of its further dimensions as labels.
    async fn labelled(
        &self,
        variable: &Variable,
        known: &mut HashMap<String, Option<Labels>>,
    ) -> Result<Array> {
        let array = decoded(variable, &self.group)?;
        let rank = array.form().shape.len();
        if rank == 1 {
            return Ok(array);
        }
        let name_of = |dimension: &str| Some(Path::from(dimension).name().to_owned());
        let mut axes = vec![Axis { name: name_of(&variable.dimensions[0]), labels: None }];
        for dimension in &variable.dimensions[1..rank] {
            if !known.contains_key(dimension) {
                // A coordinate that cannot be read labels nothing, and is a finding of `check`.
                let labels = set_aside(self.coordinate(dimension).await, &mut Vec::new())?;
                known.insert(dimension.clone(), labels.flatten());
            }
            let fits = |labels: &Labels| labels.count() == array.form().shape[axes.len()];
            let labels = known[dimension].clone().filter(fits);
            axes.push(Axis { name: name_of(dimension), labels });
        }
        array.with_axes(axes)
    }

    async fn coordinate(&self, dimension: &str) -> Result<Option<Labels>> {
        let open = || Variable::of(self.root.get(&dimension.into())?);
        let Some(variable) = step(open).await?.filter(|variable| variable.has_values) else {
            return Ok(None);
        };
        let array = decoded(&variable, &self.group)?;
        if array.form().shape.len() != 1 || array.len() > MOST_LABELS {
            return Ok(None);
        }
        let is_integer = array.form().dtype().is_some_and(|dtype| dtype.is_integer());
        let label = |text: String| match text.parse() {
            Ok(int) if is_integer => Label::Int(int),
            _ => Label::Text(text),
        };
        Ok(Some(printed_values(&array.load().await?)?.into_iter().map(label).collect()))
    }
}

impl Layout for Netcdf {
    fn spec(&self) -> &'static LayoutSpec {
        &NETCDF
    }

    fn count(&self) -> u64 {
        self.group.len_of(&self.rows)
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { Ok(self.decoded().await?.table.clone()) })
    }

    fn faults(&self) -> Pending<'_, Vec<Error>> {
        Box::pin(async { Ok(self.decoded().await?.faults.clone()) })
    }

    fn notes(&self) -> Pending<'_, Vec<Note>> {
        Box::pin(async { Ok(self.group.with_values().filter_map(time::note).collect()) })
    }

    fn unsearched(&self) -> &[Node] {
        &self.group.groups
    }

    fn check<'a>(&'a self, findings: &'a mut Vec<Finding>) -> Pending<'a, ()> {
        Box::pin(async {
            let samples = &self.decoded().await?.samples;
            findings.extend(samples.iter().flat_map(|samples| samples.findings.iter().cloned()));
            Ok(())
        })
    }

    fn export<'a>(
        &'a self,
        table: &'a Table,
        to: Destination,
        warnings: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async move {
            let naming = if to.format == Format::Hdf5 { Naming::Scales } else { Naming::Axes };
            match are_whole(table) {
                true => export::export(self, table, naming, warnings).await,
                false => Ok(None),
            }
        })
    }
}
