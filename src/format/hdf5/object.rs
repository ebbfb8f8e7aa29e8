//! A file's objects, as nodes.

use std::rc::Rc;

use hdf5_reader::messages::{
    self, MSG_DATA_LAYOUT, MSG_DATASPACE, MSG_DATATYPE, MSG_LINK_INFO, MSG_SYMBOL_TABLE,
};

use super::attributes::{self, Attribute};
use super::chunks::Caches;
use super::dataset;
use super::datatype::Datatype;
use super::elements::ElementDecoder;
use super::file::File;
use super::header::ObjectHeader;
use super::storage::Fill;
use crate::Result;
use crate::source::Source;
use crate::tree::{Array, Form, Group, Item, Node, Stored};

/// The root group.
pub fn open(source: &Source) -> Result<Node> {
    let file = File::open(source)?;
    let root =
        Place { address: file.root, decoder: ElementDecoder::new(file), chunks: Rc::default() };
    let root = root.node(None)?;
    root.names()?;
    Ok(root)
}

/// Where an object is, with what all those of its file share.
#[derive(Clone)]
struct Place {
    address: u64,
    decoder: Rc<ElementDecoder>,
    chunks: Rc<Caches>,
}

/// The object that a node was read from: what the reader leaves on a node, for the writer.
pub struct Original {
    place: Place,
    header: Rc<ObjectHeader>,
    pub kind: ObjectKind,
    /// The path in the link that led here, if that is a soft one.
    pub soft_path: Option<String>,
}

pub enum ObjectKind {
    Group,
    Dataset(Array),
    /// A dataset with HDF5's null dataspace.
    Null(Fill),
    NamedType,
}

impl Place {
    fn node(self, soft_path: Option<String>) -> Result<Node> {
        let header = Rc::new(ObjectHeader::read(&self.decoder.file, self.address)?);
        // A header that fits no kind is opened as a dataset's, which fails: it is no empty group.
        let kind = if header.has(MSG_SYMBOL_TABLE) || header.has(MSG_LINK_INFO) {
            ObjectKind::Group
        } else if header.has(MSG_DATATYPE)
            && !header.has(MSG_DATASPACE)
            && !header.has(MSG_DATA_LAYOUT)
        {
            ObjectKind::NamedType
        } else {
            match dataset::open(&self.decoder, &self.chunks, &header)? {
                Some(array) => ObjectKind::Dataset(array),
                None => ObjectKind::Null(dataset::fill_settings(&self.decoder.file, &header)?.0),
            }
        };
        let mut node = Node::new(match &kind {
            ObjectKind::Group => Item::Group(Rc::new(self.clone())),
            ObjectKind::Dataset(array) => Item::Array(array.clone()),
            ObjectKind::Null(_) => {
                Item::Other("a dataset without a dataspace, which holds no values".into())
            }
            ObjectKind::NamedType => Item::Other("a named datatype".into()),
        });
        let decoder = self.decoder.clone();
        node.stored =
            Stored::new(Original { place: self, header: header.clone(), kind, soft_path });
        Ok(node.with_lazy_attributes(move || {
            let attributes = attributes::read(&decoder, &header)?.into_iter();
            Ok(attributes.map(|attribute| (attribute.name, attribute.value)).collect())
        }))
    }
}

impl Group for Place {
    fn names(&self) -> Result<Vec<String>> {
        Ok(self.decoder.directory.links(self.address)?.names.clone())
    }

    fn child(&self, name: &str) -> Result<Option<Node>> {
        let directory = &self.decoder.directory;
        let soft_path = directory.links(self.address)?.soft_path(name).map(str::to_owned);
        let address = directory.follow(self.address, name)?;
        address.map(|address| Place { address, ..self.clone() }.node(soft_path)).transpose()
    }

    fn identity(&self) -> Option<u64> {
        Some(self.address)
    }
}

impl Original {
    pub fn of(node: &Node) -> Option<&Original> {
        node.stored.get()
    }

    pub fn address(&self) -> u64 {
        self.place.address
    }

    pub fn file(&self) -> &File {
        &self.place.decoder.file
    }

    /// What a reference to this object reads as.
    pub fn path(&self) -> Result<Option<&str>> {
        self.place.decoder.directory.path_of(self.address())
    }

    pub fn attributes(&self) -> Result<Vec<Attribute>> {
        attributes::read(&self.place.decoder, &self.header)
    }

    pub fn datatype(&self) -> Result<Datatype> {
        dataset::datatype(self.file(), &self.header)
    }

    /// The address of the named datatype that a dataset shares.
    pub fn named_type(&self) -> Result<Option<u64>> {
        self.header.owner(self.file(), MSG_DATATYPE)
    }

    pub fn tracks_link_order(&self) -> Result<bool> {
        let Some(info) = self.header.find(self.file(), MSG_LINK_INFO)? else { return Ok(false) };
        Ok(self.file().parse(&info, messages::link_info::parse)?.creation_order_tracked)
    }

    pub fn tracks_attribute_order(&self) -> bool {
        self.header.tracks_attribute_order
    }
}

/// The forms of a node's attributes, which tell more than their values do, if it comes from HDF5.
pub fn attribute_forms(node: &Node) -> Result<Option<Vec<(String, Form)>>> {
    let form = |Attribute { name, stored, .. }| Some((name, stored.ok()?.array?.form().clone()));
    let attributes = Original::of(node).map(Original::attributes).transpose()?;
    Ok(attributes.map(|attributes| attributes.into_iter().filter_map(form).collect()))
}
