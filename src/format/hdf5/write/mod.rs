//! Writes a tree with `hdf5-pure`, which needs all of it in memory.

mod attribute;
mod dataset;

use std::fmt::Display;

use hdf5_pure::{AttrValue, DatasetBuilder, FileBuilder, FinishedGroup, GroupBuilder};

use crate::array::Values;
use crate::format::Sink;
use crate::source::task::{Pending, step};
use crate::tree::{Item, Node, warn_of_meanings};
use crate::{Error, Finding, Result, limits};
use attribute::{attribute, written_as};
use dataset::fill;

pub async fn write(root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let mut file = FileBuilder::new();
    let mut writer = Writer { warnings: &mut sink.warnings, bytes: 0 };
    writer.group(root, &mut file).await?;
    file.finish_to(&mut *sink.out).map_err(refused)
}

fn refused(error: impl Display) -> Error {
    error!(Unsupported, "This cannot be written as HDF5: {error}.")
}

/// What the library's builders of a file and of a group both do.
trait Container {
    fn dataset(&mut self, name: &str) -> &mut DatasetBuilder;
    fn begin(&mut self, name: &str) -> GroupBuilder;
    fn add(&mut self, group: FinishedGroup);
    fn attribute(&mut self, name: &str, value: AttrValue);
}

macro_rules! containers {
    ($($builder:ty),*) => {$(
        impl Container for $builder {
            fn dataset(&mut self, name: &str) -> &mut DatasetBuilder {
                self.create_dataset(name)
            }
            fn begin(&mut self, name: &str) -> GroupBuilder {
                self.create_group(name)
            }
            fn add(&mut self, group: FinishedGroup) {
                self.add_group(group);
            }
            fn attribute(&mut self, name: &str, value: AttrValue) {
                self.set_attr(name, value);
            }
        }
    )*};
}

containers!(FileBuilder, GroupBuilder);

struct Writer<'a> {
    warnings: &'a mut Vec<Finding>,
    bytes: u64,
}

impl Writer<'_> {
    fn group<'a>(
        &'a mut self,
        node: &'a Node,
        container: &'a mut dyn Container,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            for (name, value) in self.attributes(node).await? {
                container.attribute(&name, value);
            }
            for (name, child) in step(|| node.children()).await? {
                ensure!(
                    !matches!(&*name, "" | ".") && !name.contains('/'),
                    Unsupported,
                    "HDF5 cannot hold the name \"{name}\"."
                );
                match &child.item {
                    Item::Group(_) => {
                        let mut group = container.begin(&name);
                        self.group(&child, &mut group).await?;
                        container.add(group.finish());
                    }
                    Item::Array(array) => {
                        warn_of_meanings(&array.form().nested(), &child.path, self.warnings);
                        let values = array.load().await?;
                        self.bytes += values.memory() as u64;
                        limits::in_memory_export(self.bytes)?;
                        let dataset = container.dataset(&name);
                        fill(dataset, &values).map_err(|error| error.at(&child.path))?;
                        for (name, value) in self.attributes(&child).await? {
                            dataset.set_attr(&name, value);
                        }
                    }
                    Item::Other(what) => {
                        self.warn(&child, format!("It is {what}, and was left out."))
                    }
                }
            }
            Ok(())
        })
    }

    async fn attributes(&mut self, node: &Node) -> Result<Vec<(String, AttrValue)>> {
        let mut kept = Vec::new();
        for (name, value) in step(|| node.attributes()).await? {
            let dense = Values::from_object(&value).and_then(Values::into_dense).ok();
            let Some((dtype, value)) = dense.and_then(|all| Some((all.dtype(), attribute(&all)?)))
            else {
                self.warn(node, format!("The attribute \"{name}\" has a type or shape that cannot be written, and was left out."));
                continue;
            };
            let written = written_as(dtype);
            if written != dtype {
                let message = format!("The attribute \"{name}\" became {written}.");
                self.warnings.push(Finding::new("dtype-changed", &node.path, message));
            }
            kept.push((name, value));
        }
        Ok(kept)
    }

    fn warn(&mut self, node: &Node, message: String) {
        self.warnings.push(Finding::new("dropped", &node.path, message));
    }
}
