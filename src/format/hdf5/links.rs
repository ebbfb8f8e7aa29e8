//! Groups, and the links that lead from them to objects.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;
use hdf5_reader::btree_v1::collect_btree_v1_leaves_storage;
use hdf5_reader::io::Cursor;
use hdf5_reader::local_heap::LocalHeap;
use hdf5_reader::messages::link::LinkTarget;
use hdf5_reader::messages::{
    self, MSG_DATA_LAYOUT, MSG_DATATYPE, MSG_LINK, MSG_LINK_INFO, MSG_SYMBOL_TABLE,
};
use hdf5_reader::symbol_table::SymbolTableNode;

use super::file::File;
use super::header::Header;
use super::{attributes, dataset};
use crate::array::sort_by;
use crate::source::task;
use crate::tree::{Group, Item, Node};
use crate::{Error, Result};

/// As many soft links as the C library follows for one name.
const SOFT_LINKS: u32 = 16;
const CACHES_SOFT_LINK: u32 = 2;

/// A group's links, in the order that h5py lists them.
pub struct Links {
    names: Vec<String>,
    targets: HashMap<String, LinkTarget>,
}

/// The object at an address.
pub fn node(file: &Rc<File>, address: u64) -> Result<Node> {
    let header = Header::read(file, address)?;
    let item = if header.has(MSG_DATA_LAYOUT) {
        dataset::open(file, &header)?
    } else if header.has(MSG_DATATYPE) {
        Item::Other("a named datatype".into())
    } else {
        Item::Group(Rc::new(Stored { file: file.clone(), address }))
    };
    let file = file.clone();
    Ok(Node::new(item).with_lazy_attributes(move || attributes::read(&file, &header)))
}

struct Stored {
    file: Rc<File>,
    address: u64,
}

impl Group for Stored {
    fn names(&self) -> Result<Vec<String>> {
        Ok(links(&self.file, self.address)?.names.clone())
    }

    fn child(&self, name: &str) -> Result<Option<Node>> {
        let address = follow(&self.file, self.address, name, &mut { SOFT_LINKS })?;
        address.map(|address| node(&self.file, address)).transpose()
    }

    fn identity(&self) -> Option<u64> {
        Some(self.address)
    }
}

fn follow(file: &File, group: u64, name: &str, hops_left: &mut u32) -> Result<Option<u64>> {
    match links(file, group)?.targets.get(name) {
        None => Ok(None),
        Some(LinkTarget::Hard { address }) => Ok(Some(*address)),
        Some(LinkTarget::External { filename, path }) => {
            bail!(
                Unsupported,
                "This is an external link to {path} in \"{filename}\". Open that file."
            )
        }
        Some(LinkTarget::Soft { path }) => {
            ensure!(*hops_left > 0, Corrupt, "This soft link to {path} is circular.");
            *hops_left -= 1;
            let mut address = if path.starts_with('/') { file.root } else { group };
            for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
                let next = follow(file, address, name, hops_left)?;
                address = next.ok_or_else(|| {
                    error!(NotFound, "This soft link is dangling: there is no {path}.")
                })?;
            }
            Ok(Some(address))
        }
    }
}

fn links(file: &File, address: u64) -> Result<Rc<Links>> {
    file.links.get_or(address, || {
        let header = Header::read(file, address)?;
        let links = match header.find(file, MSG_SYMBOL_TABLE)? {
            Some(table) => from_symbol_table(file, &table)?,
            None => from_messages(file, &header)?,
        };
        let names: Vec<String> = links.iter().map(|link| link.0.clone()).collect();
        let memory = 128 * names.len();
        Ok((Links { names, targets: links.into_iter().collect() }, memory))
    })
}

fn from_messages(file: &File, header: &Header) -> Result<Vec<(String, LinkTarget)>> {
    let mut bodies = header.all(file, MSG_LINK).collect::<Result<Vec<_>>>()?;
    if let Some(info) = header.find(file, MSG_LINK_INFO)? {
        let info = file.parse(&info, messages::link_info::parse)?;
        let dense =
            file.dense_messages(info.fractal_heap_address, info.btree_name_index_address)?;
        bodies.extend(dense.into_iter().map(|(_, body)| body));
    }
    let mut links = bodies
        .iter()
        .map(|body| file.parse(body, messages::link::parse))
        .collect::<Result<Vec<_>>>()?;
    sort_by(&mut links, |left, right| {
        (left.creation_order, &left.name).cmp(&(right.creation_order, &right.name))
    });
    Ok(links.into_iter().map(|link| (link.name, link.target)).collect())
}

fn from_symbol_table(file: &File, message: &[u8]) -> Result<Vec<(String, LinkTarget)>> {
    let (source, offsets, lengths) = (&file.source, file.offset_size, file.length_size);
    let table = file.parse(message, messages::symbol_table_msg::parse)?;
    let heap = LocalHeap::parse_at_storage(source, table.heap_address, offsets, lengths)?;
    let heap = file.read(heap.data_segment_address, heap.data_segment_size)?;
    let text = |offset: u64| {
        let rest = usize::try_from(offset).ok().and_then(|offset| heap.get(offset..));
        let name = rest.and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
        let name = name
            .ok_or_else(|| error!(Corrupt, "The file is damaged: a name lies outside its heap."))?;
        Ok::<_, Error>(name.to_string_lossy().into_owned())
    };

    let mut links = Vec::new();
    for (_, leaf) in collect_btree_v1_leaves_storage(
        source,
        table.btree_address,
        offsets,
        lengths,
        None,
        &[],
        None,
    )? {
        let count = Cursor::new(&file.read(leaf.saturating_add(6), 2)?).read_u16_le()?;
        let bytes = file.read(leaf, 8 + u64::from(count) * (2 * u64::from(offsets) + 24))?;
        for entry in SymbolTableNode::parse(&mut Cursor::new(&bytes), offsets, lengths)?.entries {
            let target = match entry.cache_type {
                CACHES_SOFT_LINK => LinkTarget::Soft {
                    path: text(Cursor::new(&entry.scratch).read_u32_le()?.into())?,
                },
                _ => LinkTarget::Hard { address: entry.object_header_address },
            };
            links.push((text(entry.link_name_offset)?, target));
        }
    }
    Ok(links)
}

/// The shortest path to each object.
pub fn paths(file: &File) -> Result<&HashMap<u64, String>> {
    if let Some(paths) = file.paths.get() {
        return Ok(paths);
    }
    let mut paths = HashMap::from_iter([(file.root, "/".to_owned())]);
    let mut queue = VecDeque::from([(file.root, String::new())]);
    while let Some((group, prefix)) = queue.pop_front() {
        let links = match links(file, group) {
            Ok(links) => links,
            Err(error) if task::is_interrupted() => return Err(error),
            Err(_) => continue,
        };
        for name in &links.names {
            if let LinkTarget::Hard { address } = links.targets[name]
                && !paths.contains_key(&address)
            {
                let path = format!("{prefix}/{name}");
                paths.insert(address, path.clone());
                queue.push_back((address, path));
            }
        }
    }
    Ok(file.paths.get_or_init(|| paths))
}
