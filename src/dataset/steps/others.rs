//! The tables that a step compares rows with.

use super::fields::{Fields, StepField};
use crate::Result;
use crate::array::Object;
use crate::dataset::View;
use crate::source::task::Pending;
use crate::table::Fingerprint;
use crate::tree::Path;

/// Where a table of the same open file starts.
pub(crate) struct Start {
    pub path: Path,
    pub declaration: Option<Object>,
    pub is_inventory: bool,
}

/// Opens a table of the file whose steps are being taken.
pub(crate) type Open<'a> = &'a dyn Fn(&Start) -> Pending<'static, View>;

pub enum Other {
    Hashed(String),
    Own { start: Start, steps: Vec<Object> },
}

impl Other {
    pub fn parse(table: Object) -> Result<Other> {
        let mut fields = Fields::of(table)?;
        let start = Start {
            path: fields.required("path")?,
            declaration: fields.optional("declaration")?,
            is_inventory: fields.optional("inventory")?.unwrap_or(false),
        };
        let steps = fields.optional("steps")?.unwrap_or_default();
        let other = match (fields.optional::<String>("hashes")?, fields.optional::<String>("file")?)
        {
            (Some(hashes), _) => Other::Hashed(hashes),
            (None, Some(file)) => bail!(
                Argument,
                "It compares with the file \"{file}\", which is not open. Open that file too."
            ),
            (None, None) => Other::Own { start, steps },
        };
        fields.finish()?;
        Ok(other)
    }

    pub fn fingerprint<'a>(
        &'a self,
        columns: &'a [String],
        open: Open<'a>,
    ) -> Pending<'a, Fingerprint> {
        Box::pin(async move {
            match self {
                Other::Hashed(hashes) => Fingerprint::parse(hashes),
                Other::Own { start, steps } => {
                    let steps = steps.iter().cloned().map(Ok).collect();
                    let view = open(start).await?.apply(steps, open).await?;
                    view.table().fingerprint_as_other(columns).await
                }
            }
        })
    }
}

impl StepField for Path {
    const EXPECTED: &'static str = "a path";

    fn from_object(value: Object) -> Option<Path> {
        match value {
            Object::Text(text) => Some(text.as_str().into()),
            segments => Some(Vec::<String>::from_object(segments)?.into_iter().collect()),
        }
    }
}
