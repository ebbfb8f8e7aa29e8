//! An object's attributes.

use std::rc::Rc;

use hdf5_reader::io::Cursor;
use hdf5_reader::messages::{self, MSG_ATTRIBUTE, MSG_ATTRIBUTE_INFO, MSG_DATASPACE, MSG_DATATYPE};

use super::file::File;
use super::header::{Header, SHARED, resolve};
use super::{dataset, datatype};
use crate::array::Object;
use crate::format::packed::{Packed, contiguous};
use crate::source::Source;
use crate::tree::Attributes;
use crate::{Code, Result};

pub fn read(file: &Rc<File>, header: &Header) -> Result<Attributes> {
    let mut bodies = header.all(file, MSG_ATTRIBUTE).collect::<Result<Vec<_>>>()?;
    if let Some(info) = header.find(file, MSG_ATTRIBUTE_INFO)? {
        let info = file.parse(&info, messages::attribute_info::parse)?;
        for (flags, body) in
            file.dense_messages(info.fractal_heap_address, info.btree_name_index_address)?
        {
            bodies.push(resolve(file, MSG_ATTRIBUTE, flags & SHARED != 0, &body)?);
        }
    }
    bodies.iter().map(|body| parse(file, body)).collect()
}

fn parse(file: &Rc<File>, body: &[u8]) -> Result<(String, Object)> {
    let mut cursor = Cursor::new(body);
    let (version, flags) = (cursor.read_u8()?, cursor.read_u8()?);
    let lens = [cursor.read_u16_le()?, cursor.read_u16_le()?, cursor.read_u16_le()?];
    cursor.skip(usize::from(version >= 3))?;
    let mut parts = [&body[..0]; 3];
    for (part, len) in parts.iter_mut().zip(lens) {
        *part = cursor.read_bytes(len.into())?;
        cursor.align(if version == 1 { 8 } else { 1 })?;
    }
    let [name, datatype, dataspace] = parts;
    let name = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
    let is_shared = |bit: u8| version > 1 && flags & bit != 0;

    let Some(space) =
        dataset::space(file, &resolve(file, MSG_DATASPACE, is_shared(2), dataspace)?)?
    else {
        return Ok((name, Object::None));
    };
    let value = match datatype::parse(file, &resolve(file, MSG_DATATYPE, is_shared(1), datatype)?) {
        // One odd type should not hide the other attributes.
        Err(error) if error.code() == Code::Unsupported => {
            Object::Dict(vec![("error".into(), error.message().into())])
        }
        packed => {
            let data = Source::new(body[cursor.position() as usize..].to_vec());
            let (packed, is_scalar) = (packed?, space.dims.is_empty());
            let is_wrapped = is_scalar && !matches!(packed, Packed::Array { .. });
            let values = contiguous(data, packed, space.dims)?.read_all()?;
            match is_wrapped && values.shape() == [1] {
                true => values.to_list()?.into_list().swap_remove(0),
                false => Object::Array(values),
            }
        }
    };
    Ok((name, value))
}
