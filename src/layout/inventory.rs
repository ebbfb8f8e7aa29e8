//! A table of a file's arrays themselves, which is how a checkpoint is seen.

use super::nodes::set_aside;
use super::{Destination, Layout, LayoutSpec};
use crate::array::{DType, Dense, Number, Offsets, Ragged, Values, volume};
use crate::source::task::{Pending, step};
use crate::table::{Table, lazy_figures};
use crate::tree::{Array, Content, Form, Node};
use crate::{Finding, Result};

pub const INVENTORY: LayoutSpec =
    LayoutSpec { row: "array", is_plain: true, ..LayoutSpec::new("inventory", "Inventory") };

/// The keys under which training loops keep a model's parameters.
const HOLDERS: &[&str] =
    &["state_dict", "model_state_dict", "model", "module", "net", "params", "ema"];
/// How the names of parameters end.
const PARAMETERS: &[&str] =
    &["weight", "bias", "kernel", "gamma", "beta", "running_mean", "running_var"];

/// Whether most of the arrays at a file's root, or under a usual key, are named as parameters are.
pub async fn is_checkpoint(root: &Node) -> Result<bool> {
    let has_parameters = |names: &[String]| {
        let is_parameter = |name: &&String| {
            name.rsplit_once(['.', '/'])
                .is_some_and(|(_, last)| PARAMETERS.iter().any(|end| last.contains(end)))
        };
        2 * names.iter().filter(is_parameter).count() > names.len()
    };
    let look = || {
        let names = if root.is_group() { root.names()? } else { Vec::new() };
        let mut holders = names.iter().filter(|name| HOLDERS.contains(&name.as_str()));
        holders.try_fold(has_parameters(&names), |is_one, name| {
            Ok(is_one || has_parameters(&root.child(name)?.names()?))
        })
    };
    // What cannot be read is a finding of `check`.
    Ok(set_aside(step(look).await, &mut Vec::new())?.unwrap_or(false))
}

/// Named arrays. One that cannot be read has only its name.
pub struct Inventory(pub Vec<(String, Option<Array>)>);

impl Inventory {
    fn columns(&self) -> Result<Vec<(String, Array)>> {
        let forms = || self.0.iter().map(|(_, array)| array.as_ref().map(Array::form));
        let valid = |has: &dyn Fn(&Form) -> bool| {
            Some(forms().map(|form| form.is_some_and(has).into()).collect())
        };
        let counts = |count: &dyn Fn(&Form) -> Option<u64>| {
            let number =
                |form: Option<&Form>| Number::Int(form.and_then(count).unwrap_or(0).into());
            Dense::collect(DType::Int64, &mut forms().map(number))?
                .with_valid(valid(&|form| count(form).is_some()))
        };
        let bytes = |form: &Form| match form.content {
            Content::Dense(dtype) if !dtype.is_string() => {
                Some(volume(&form.shape).saturating_mul(dtype.size() as u64))
            }
            _ => None,
        };
        let dtype = |form: Option<&Form>| {
            form.and_then(Form::dtype).map_or("object".to_owned(), |own| own.to_string())
        };

        let names: Vec<&String> = self.0.iter().map(|(name, _)| name).collect();
        let dtypes = Dense::from_text(&forms().map(dtype).collect::<Vec<_>>())
            .with_valid(valid(&|_| true))?;
        let axes =
            Offsets::from_sizes(forms().map(|form| form.map_or(0, |own| own.shape.len() as u64)));
        let lens: Vec<i64> =
            forms().flatten().flat_map(|form| &form.shape).map(|&len| len as i64).collect();
        let shapes =
            Ragged::new(axes, Dense::from_numbers(&lens).into())?.with_valid(valid(&|_| true))?;
        let mut columns: Vec<(String, Array)> = vec![
            ("name".into(), Dense::from_text(&names).into()),
            ("dtype".into(), dtypes.into()),
            ("shape".into(), Values::from(shapes).into()),
            ("count".into(), counts(&|form| Some(volume(&form.shape)))?.into()),
            ("bytes".into(), counts(&bytes)?.into()),
        ];
        columns.extend(lazy_figures(self.0.iter().map(|(_, array)| array.clone()).collect()));
        Ok(columns)
    }
}

impl Layout for Inventory {
    fn spec(&self) -> &'static LayoutSpec {
        &INVENTORY
    }

    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn table(&self) -> Pending<'_, Table> {
        Box::pin(async { Ok(Table::new(self.count(), self.columns()?).of_arrays()) })
    }

    fn export<'a>(
        &'a self,
        _: &'a Table,
        _: Destination,
        _: &'a mut Vec<Finding>,
    ) -> Pending<'a, Option<Node>> {
        Box::pin(async { Ok(None) })
    }
}
