//! A frame as the objects that pandas pickles. Of the states that pandas loads, these are the ones
//! that hold no checksum of one of its versions.

use super::{Axis, Coded, Frame, Holder, Labels, Level, Place, Series, StringType, logical_type};
use crate::array::{DType, Dense, Object};
use crate::format::python::instances::{call, class, dict, instance, list, tuple};
use crate::tree::{Array, Container, Form, LogicalType, Node, Origin};
use crate::{Finding, Result};

impl Frame {
    /// Whether a column can be added. A series has one, and labels that are times or of unlike types
    /// could not be written again beside a new one.
    pub fn takes_columns(&self) -> bool {
        let is_plain = |level: &Level| {
            level.series.as_ref().is_ok_and(|own| {
                !own.is_mixed() && own.array.form().dtype().is_some_and(|dtype| !dtype.is_time())
            })
        };
        matches!(&self.labels, Labels::Columns(axis) if axis.levels.iter().all(is_plain))
    }

    /// This frame with another index and other columns. Warnings are given the path of the node `at`.
    pub fn pickled(
        &self,
        index: &Axis,
        columns: &[(Place, Series)],
        at: &Node,
        warnings: &mut Vec<Finding>,
    ) -> Result<Node> {
        let mut writer = Writer { at, warnings };
        for extra in &self.extras {
            writer.warn("dropped", format!("This frame's {extra} was left out."));
        }
        let mut blocks = Vec::new();
        for (place, (_, series)) in (0i64..).zip(columns) {
            let values = writer.values(series)?;
            let places = match self.labels {
                Labels::Columns(_) => vec![place, place + 1],
                Labels::Name(_) => vec![0, index.len as i64],
            };
            let bound = |bound: i64| Node::from_object(&Object::Int(bound.into()));
            let places = places.into_iter().map(bound).collect::<Result<_>>()?;
            blocks
                .push(dict(vec![("values", values), ("mgr_locs", call("builtins.slice", places))]));
        }
        let index = writer.axis(index)?;
        Ok(match &self.labels {
            Labels::Columns(labels) => {
                let axes = vec![writer.labels(labels, columns)?, index];
                let manager = manager("pandas.core.internals.managers.BlockManager", axes, blocks);
                let state = vec![("_mgr", manager), ("_typ", text("dataframe")?)];
                instance("pandas.core.frame.DataFrame", dict(state))
            }
            Labels::Name(name) => {
                let class = "pandas.core.internals.managers.SingleBlockManager";
                let state = vec![
                    ("_mgr", manager(class, vec![index], blocks)),
                    ("_typ", text("series")?),
                    ("_name", label(name)?),
                ];
                instance("pandas.core.series.Series", dict(state))
            }
        })
    }
}

fn manager(class: &'static str, axes: Vec<Node>, blocks: Vec<Node>) -> Node {
    let state = dict(vec![("0.14.1", dict(vec![("axes", list(axes)), ("blocks", list(blocks))]))]);
    let unread = || list(Vec::new());
    instance(class, tuple(vec![unread(), unread(), unread(), state]))
}

struct Writer<'a> {
    at: &'a Node,
    warnings: &'a mut Vec<Finding>,
}

impl Writer<'_> {
    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Finding::new(code, &self.at.path, message));
    }

    fn labels(&mut self, all: &Axis, columns: &[(Place, Series)]) -> Result<Node> {
        let stored = |(place, _): &(Place, Series)| {
            if let Place::Stored(at) = place { Some(*at) } else { None }
        };
        if let Some(places) = columns.iter().map(stored).collect::<Option<Vec<u64>>>() {
            return self.axis(&all.take(&places.into()));
        }
        let (mut names, mut levels, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        for (number, level) in all.levels.iter().enumerate() {
            let stored = level.series.clone()?.array.read_all()?.to_list()?.into_list();
            // pandas pads a new label with empty text.
            let part = |(place, _): &(Place, Series)| match place {
                Place::Stored(at) => stored[*at as usize].clone(),
                Place::Added(name) => if number == 0 { name.as_str() } else { "" }.into(),
            };
            let parts: Vec<Object> = columns.iter().map(part).collect();
            if all.levels.len() == 1 {
                return index(object_array(&parts)?, &level.name);
            }
            let (mut distinct, mut own) = (Vec::new(), Vec::new());
            for part in parts {
                let code =
                    distinct.iter().position(|known| *known == part).unwrap_or(distinct.len());
                distinct.extend((code == distinct.len()).then_some(part));
                own.push(code as i64);
            }
            names.push(label(&level.name)?);
            levels.push(index(object_array(&distinct)?, &Object::None)?);
            codes.push(ndarray(Dense::from_numbers(&own).into()));
        }
        Ok(multi_index(levels, codes, names))
    }

    fn axis(&mut self, axis: &Axis) -> Result<Node> {
        let (mut names, mut levels, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        for level in &axis.levels {
            // One that cannot be read is among the table's faults, and is warned of with them.
            let Ok(series) = &level.series else { return counting(&Object::None, axis.len) };
            match &series.holder {
                Holder::MultiIndexLevel(coded) => {
                    names.push(label(&level.name)?);
                    levels.push(self.categories(coded)?);
                    codes.push(ndarray(coded.codes.clone()));
                }
                Holder::Counting => return counting(&level.name, axis.len),
                _ => return index(self.values(series)?, &level.name),
            }
        }
        Ok(multi_index(levels, codes, names))
    }

    fn categories(&mut self, Coded { categories, .. }: &Coded) -> Result<Node> {
        index(self.values(categories)?, &Object::None)
    }

    fn values(&mut self, Series { array, holder }: &Series) -> Result<Node> {
        let (form, chosen) = (array.form(), array.clone());
        Ok(match holder {
            Holder::Objects(node) | Holder::Mixed(node) => node.replaced(chosen),
            Holder::Intervals => {
                self.warn("dtype-changed", "Intervals are written as text.".to_owned());
                objects(chosen)
            }
            Holder::Strings(kind) => call("pandas.array", vec![objects(chosen), strings(*kind)?]),
            Holder::Masked(data) => {
                let class = match form.dtype().map(DType::kind) {
                    Some('b') => "pandas.arrays.BooleanArray",
                    Some('f') => "pandas.arrays.FloatingArray",
                    _ => "pandas.arrays.IntegerArray",
                };
                let (data, mask) = (ndarray(data.clone()), ndarray(mask_of(&chosen)));
                let mut state = vec![("_data", data), ("_mask", mask)];
                if form.dtype() == Some(DType::Bool) {
                    state.push(("_dtype", call("pandas.BooleanDtype", Vec::new())));
                }
                instance(class, dict(state))
            }
            Holder::Categorical(coded) | Holder::MultiIndexLevel(coded) => {
                let is_ordered = Object::Bool(form.logical_type == Some(LogicalType::Ordered));
                let parts = vec![self.categories(coded)?, Node::from_object(&is_ordered)?];
                let dtype = call("pandas.CategoricalDtype", parts);
                let codes = ndarray(coded.codes.clone());
                instance("pandas.Categorical", dict(vec![("_dtype", dtype), ("_codes", codes)]))
            }
            Holder::Ndarray | Holder::Counting => match (&form.logical_type, form.dtype()) {
                (Some(LogicalType::Zoned(zone)), Some(DType::Datetime(unit))) => {
                    let dtype =
                        call("pandas.DatetimeTZDtype", vec![text(unit.name())?, text(zone)?]);
                    let times = ndarray(logical_type(chosen, None));
                    let rest = dict(vec![("_freq", Node::from_object(&Object::None)?)]);
                    instance("pandas.arrays.DatetimeArray", tuple(vec![dtype, times, rest]))
                }
                _ => ndarray(chosen),
            },
        })
    }
}

fn new_index(kind: &'static str, parts: Vec<(&str, Node)>) -> Node {
    call("pandas.core.indexes.base._new_Index", vec![class(kind), dict(parts)])
}

fn index(values: Node, name: &Object) -> Result<Node> {
    Ok(new_index("pandas.Index", vec![("data", values), ("name", label(name)?)]))
}

fn multi_index(levels: Vec<Node>, codes: Vec<Node>, names: Vec<Node>) -> Node {
    let parts = vec![("levels", list(levels)), ("codes", list(codes)), ("names", list(names))];
    new_index("pandas.MultiIndex", parts)
}

fn object_array(labels: &[Object]) -> Result<Node> {
    let items = list(labels.iter().map(label).collect::<Result<_>>()?);
    Ok(items.with_origin(Origin::Sequence(Container::Objects(1), Origin::Plain.into())))
}

fn counting(name: &Object, len: u64) -> Result<Node> {
    let [start, stop, step] =
        [0, len, 1].map(|bound| Node::from_object(&Object::Int(bound.into())));
    let parts = vec![("name", label(name)?), ("start", start?), ("stop", stop?), ("step", step?)];
    Ok(new_index("pandas.RangeIndex", parts))
}

/// A name must be hashable, so a list in one was a tuple.
fn label(name: &Object) -> Result<Node> {
    match name {
        Object::List(parts) => Ok(tuple(parts.iter().map(label).collect::<Result<_>>()?)),
        other => Node::from_object(other),
    }
}

fn text(text: &str) -> Result<Node> {
    Node::from_object(&text.into())
}

fn strings(StringType { is_arrow, has_nan }: StringType) -> Result<Node> {
    let mut parts = vec![text(if is_arrow { "pyarrow" } else { "python" })?];
    if has_nan {
        parts.push(Node::from_object(&Object::Float(f64::NAN))?);
    }
    Ok(call("pandas.StringDtype", parts))
}

fn ndarray(array: Array) -> Node {
    Node::from(array).with_origin(Origin::Ndarray)
}

fn objects(texts: Array) -> Node {
    Node::from(texts).with_origin(Origin::Sequence(Container::Objects(1), Origin::Scalar.into()))
}

/// True where a value is missing.
fn mask_of(array: &Array) -> Array {
    array.map(Form::dense(DType::Bool, vec![array.len()]), |values| {
        let values = values.into_dense()?;
        let flags = (0..values.count()).map(|at| u8::from(!values.is_valid(at)));
        Ok(Dense::from_bytes(DType::Bool, vec![values.count()], flags.collect())?.into())
    })
}
