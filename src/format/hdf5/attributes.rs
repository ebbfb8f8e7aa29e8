//! An object's attributes.

use std::rc::Rc;

use hdf5_reader::io::Cursor;
use hdf5_reader::messages::{self, MSG_ATTRIBUTE, MSG_ATTRIBUTE_INFO, MSG_DATASPACE, MSG_DATATYPE};

use super::dataset;
use super::datatype::Datatype;
use super::elements::ElementDecoder;
use super::file::contained;
use super::header::{HeaderEntry, ObjectHeader, dense_entries, resolve};
use super::storage::Inline;
use crate::array::{Object, sort_by, volume};
use crate::format::packed::contiguous;
use crate::source::Source;
use crate::{Code, Error, Result};

const SHARED_DATATYPE: u8 = 1;
const SHARED_DATASPACE: u8 = 2;

pub struct Attribute {
    pub name: String,
    /// One that cannot be read is `{ error }`, so that it hides none of the others.
    pub value: Object,
    pub stored: Result<Inline>,
}

/// In the order of their creation if that was tracked, and else in the header's or by name.
pub fn read(decoder: &Rc<ElementDecoder>, header: &ObjectHeader) -> Result<Vec<Attribute>> {
    let file = &decoder.file;
    let mut entries = header.entries(file, MSG_ATTRIBUTE)?;
    let (mut is_dense, mut is_ordered) = (false, false);
    if let Some(info) = header.find(file, MSG_ATTRIBUTE_INFO)? {
        let info = file.parse(&info, messages::attribute_info::parse)?;
        let (heap, index) = (info.fractal_heap_address, info.btree_name_index_address);
        entries.extend(dense_entries(file, MSG_ATTRIBUTE, heap, index)?);
        (is_dense, is_ordered) = (file.is_defined(heap), info.creation_order_tracked);
    }
    if is_ordered {
        sort_by(&mut entries, |left, right| left.creation_order.cmp(&right.creation_order));
    }
    let attributes = (1..).zip(entries).map(|(number, entry)| attribute(decoder, number, entry));
    let mut attributes = attributes.collect::<Result<Vec<_>>>()?;
    if is_dense && !is_ordered {
        sort_by(&mut attributes, |left, right| left.name.cmp(&right.name));
    }
    Ok(attributes)
}

fn attribute(decoder: &Rc<ElementDecoder>, number: usize, entry: HeaderEntry) -> Result<Attribute> {
    let body = entry.body.as_deref().map_err(Error::clone);
    let (name, read) = match body.and_then(Message::parse) {
        Ok(message) => (message.name.clone(), contained(message.read(decoder))?),
        Err(fault) => (format!("(damaged attribute {number})"), Err(fault)),
    };
    Ok(match read {
        Ok((value, stored)) => Attribute { name, value, stored: Ok(stored) },
        Err(fault) => Attribute { name, value: Object::unreadable(&fault), stored: Err(fault) },
    })
}

struct Message<'a> {
    name: String,
    flags: u8,
    datatype: &'a [u8],
    dataspace: &'a [u8],
    data: &'a [u8],
}

impl Message<'_> {
    fn parse(body: &[u8]) -> Result<Message<'_>> {
        let mut cursor = Cursor::new(body);
        let (version, flags) = (cursor.read_u8()?, cursor.read_u8()?);
        ensure!(
            matches!(version, 1..=3),
            Corrupt,
            "The file is damaged: there is no version {version} of attributes."
        );
        let lens = [cursor.read_u16_le()?, cursor.read_u16_le()?, cursor.read_u16_le()?];
        cursor.skip(usize::from(version == 3))?;
        let mut parts = [&body[..0]; 3];
        for (part, len) in parts.iter_mut().zip(lens) {
            *part = cursor.read_bytes(len.into())?;
            cursor.align(if version == 1 { 8 } else { 1 })?;
        }
        let [name, datatype, dataspace] = parts;
        Ok(Message {
            name: String::from_utf8_lossy(name).trim_end_matches('\0').to_owned(),
            flags: if version == 1 { 0 } else { flags },
            datatype,
            dataspace,
            data: &body[cursor.position() as usize..],
        })
    }

    fn read(&self, decoder: &Rc<ElementDecoder>) -> Result<(Object, Inline)> {
        let part = |kind, flag, bytes| resolve(&decoder.file, kind, self.flags & flag != 0, bytes);
        let datatype = Datatype::parse(&part(MSG_DATATYPE, SHARED_DATATYPE, self.datatype)?)?;
        let space = part(MSG_DATASPACE, SHARED_DATASPACE, self.dataspace)?;
        let Some(shape) = dataset::space(&decoder.file, &space)?.map(|space| space.dims) else {
            let stored = Inline { datatype, shape: None, bytes: Rc::default(), array: None };
            return Ok((Object::None, stored));
        };
        let len = volume(&shape).saturating_mul(datatype.size);
        ensure!(
            len <= self.data.len() as u64,
            Corrupt,
            "The file is damaged: an attribute has fewer values than its shape says."
        );
        let bytes = &self.data[..len as usize];
        let (value, array) = match decoder.packed(&datatype) {
            Err(error) if error.code() == Code::Unsupported => (Object::unreadable(&error), None),
            packed => {
                let array = contiguous(Source::new(bytes.to_vec()), packed?, shape.clone())?;
                let values = array.read_all()?;
                // A scalar that holds a sequence is read as one row.
                let is_wrapped = shape.is_empty() && datatype.peeled().0.is_empty();
                let value = match is_wrapped && values.shape() == [1] {
                    true => values.to_list()?.into_list().swap_remove(0),
                    false => Object::Array(values),
                };
                (value, Some(array))
            }
        };
        Ok((value, Inline { datatype, shape: Some(shape), bytes: bytes.into(), array }))
    }
}
