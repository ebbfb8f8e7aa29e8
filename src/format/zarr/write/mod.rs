//! Writes a tree as a store with consolidated metadata, in its source's version or else in version 3.

mod chunks;
mod codecs;
mod dimensions;
mod document;
mod plan;
mod tile;
mod types;

use super::array::DIMENSIONS;
use super::json::{self, ARRAY, ATTRIBUTES, CONSOLIDATED, GROUP, NODE, Version, key_in};
use crate::array::{DType, Dense, Object};
use crate::format::{FolderWriter, Sink};
use crate::source::task::{Pending, step};
use crate::tree::{Attributes, Item, Node, Path};
use crate::{Code, Finding, Result};
use document::{dict, set};

pub async fn write(root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let source = sink.provenance.as_ref().map_or(root, |provenance| &provenance.node);
    let version = source.stored.get().copied().unwrap_or(Version::Three);
    let mut writer = Writer { folder: FolderWriter::new(sink), version, documents: Vec::new() };
    writer.node(root, "").await?;
    writer.finish()
}

struct Writer<'a> {
    folder: FolderWriter<'a>,
    version: Version,
    /// By key, with the root's first. They are written last, when they can be consolidated.
    documents: Vec<(String, Object)>,
}

impl Writer<'_> {
    fn node<'a>(&'a mut self, node: &'a Node, path: &'a str) -> Pending<'a, ()> {
        Box::pin(async move {
            let place = Path::from(path);
            let attributes = self.attributes(node, &place).await?;
            let mut array = match &node.item {
                Item::Group(_) => return self.group(node, path, attributes).await,
                Item::Array(_) => node.clone(),
                // AnnData stores `None` in Zarr as a flag that nobody reads.
                Item::Other(_)
                    if attributes.iter().any(|(_, own)| own.as_text() == Some("null")) =>
                {
                    Dense::zeros(DType::Bool, Vec::new())?.into()
                }
                Item::Other(what) => {
                    self.warn_of_loss(&place, format!("It is {what}, and was left out."));
                    return Ok(());
                }
            };
            array.path = place.clone();
            self.array(&array, path, attributes).await.map_err(|error| error.at(&place))
        })
    }

    async fn group(&mut self, node: &Node, path: &str, attributes: Attributes) -> Result<()> {
        let mut document = dict(&[("zarr_format", Object::Int(self.version as i128))]);
        if self.version == Version::Three {
            set(&mut document, "node_type", "group".into());
        }
        self.describe(path, GROUP, document, attributes);
        let children = step(|| node.children()).await?;
        self.folder.warnings().extend(dimensions::clashes(&children, &Path::from(path)));
        for (name, child) in &children {
            let is_taken = [NODE, ARRAY, GROUP, ATTRIBUTES, CONSOLIDATED].contains(&name.as_str());
            ensure!(
                !is_taken && !name.is_empty(),
                Unsupported,
                "Zarr cannot hold the name \"{name}\". Export to another format."
            );
            self.node(child, &key_in(path, name)).await?;
        }
        Ok(())
    }

    async fn array(&mut self, node: &Node, path: &str, mut attributes: Attributes) -> Result<()> {
        let array = node.array()?;
        let metadata = plan::metadata(node, self.version, self.folder.warnings()).await?;
        chunks::write(&array, &metadata, path, &mut self.folder).await?;
        let mut document = metadata.document;
        let names = dimensions::names(array.form());
        match (self.version, names) {
            (Version::Three, Some(names)) => set(&mut document, "dimension_names", names),
            (Version::Two, Some(names)) if attributes.iter().all(|own| own.0 != DIMENSIONS) => {
                attributes.push((DIMENSIONS.to_owned(), names))
            }
            _ => {}
        }
        self.describe(path, ARRAY, document, attributes);
        Ok(())
    }

    /// Those of a node's attributes that JSON can hold.
    async fn attributes(&mut self, node: &Node, place: &Path) -> Result<Attributes> {
        let mut attributes = match step(|| node.attributes()).await {
            Err(fault) if fault.code() != Code::Io => {
                self.warn_of_loss(
                    place,
                    format!("The attributes were left out. {}", fault.message()),
                );
                Vec::new()
            }
            read => read?,
        };
        let is_own = node.stored.get::<Version>().is_some();
        attributes.retain(|(name, value)| {
            let spelt = json::spell(value, &mut Vec::new());
            let unread = value.fault().filter(|_| !is_own);
            let Some(reason) = unread.or(spelt.as_ref().err().map(|fault| fault.message())) else {
                return true;
            };
            self.warn_of_loss(place, format!("The attribute \"{name}\" was left out. {reason}"));
            false
        });
        Ok(attributes)
    }

    fn warn_of_loss(&mut self, place: &Path, message: String) {
        self.folder.warnings().push(Finding::new("dropped", place, message));
    }

    /// `name` is that of the document in version 2.
    fn describe(&mut self, path: &str, name: &str, mut document: Object, attributes: Attributes) {
        let attributes = Object::Dict(attributes);
        if self.version == Version::Three {
            set(&mut document, "attributes", attributes);
            self.documents.push((key_in(path, NODE), document));
        } else {
            self.documents.push((key_in(path, name), document));
            self.documents.push((key_in(path, ATTRIBUTES), attributes));
        }
    }

    fn finish(mut self) -> Result<()> {
        if self.version == Version::Two {
            let all = Object::Dict(self.documents.clone());
            let copy = dict(&[("metadata", all), ("zarr_consolidated_format", Object::Int(1))]);
            self.documents.push((CONSOLIDATED.to_owned(), copy));
        } else if let [(_, root), others @ ..] = &mut self.documents[..]
            && root.get("shape").is_none()
        {
            let by_path = |(key, document): &(String, Object)| {
                (key[..key.len() - NODE.len() - 1].to_owned(), document.clone())
            };
            let copy = dict(&[
                ("kind", "inline".into()),
                ("must_understand", Object::Bool(false)),
                ("metadata", Object::Dict(others.iter().map(by_path).collect())),
            ]);
            set(root, "consolidated_metadata", copy);
        }
        for (key, document) in &self.documents {
            let mut text = Vec::new();
            json::spell(document, &mut text)?;
            self.folder.put(key, &text)?;
        }
        self.folder.finish()
    }
}
