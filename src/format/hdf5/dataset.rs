//! A dataset's header, as a lazy array.

use std::rc::Rc;

use hdf5_reader::io::Cursor;
use hdf5_reader::messages::dataspace::{DataspaceMessage, DataspaceType, UNLIMITED};
use hdf5_reader::messages::filter_pipeline::FilterDescription;
use hdf5_reader::messages::layout::DataLayout;
use hdf5_reader::messages::{
    self, MSG_DATA_LAYOUT, MSG_DATASPACE, MSG_DATATYPE, MSG_EXTERNAL_FILES, MSG_FILL_VALUE,
    MSG_FILL_VALUE_OLD, MSG_FILTER_PIPELINE,
};

use super::chunk_index::Grid;
use super::chunks::{Caches, Chunks};
use super::datatype::Datatype;
use super::elements::ElementDecoder;
use super::file::File;
use super::filters;
use super::header::ObjectHeader;
use super::storage::{Backing, Fill, Inline, Placement, Storage};
use crate::Result;
use crate::array::volume;
use crate::format::packed::{Packed, check_shape, contiguous};
use crate::source::{Backend, Source};
use crate::tree::Array;

// The classes of layouts.
pub const COMPACT: u8 = 0;
pub const CONTIGUOUS: u8 = 1;
pub const CHUNKED: u8 = 2;
const VIRTUAL: u8 = 3;

/// In a chunked layout's flags: chunks at the edges are stored without their filters.
const RAW_EDGES: u8 = 1;
/// In a fill value's flags.
pub const FILL_UNDEFINED: u8 = 0x10;

/// `None` for HDF5's null dataspace.
pub fn open(
    decoder: &Rc<ElementDecoder>,
    caches: &Rc<Caches>,
    header: &ObjectHeader,
) -> Result<Option<Array>> {
    let file = &decoder.file;
    let message = required(file, header, MSG_DATA_LAYOUT)?;
    let Some(space) = space(file, &required(file, header, MSG_DATASPACE)?)? else {
        return Ok(None);
    };
    let datatype = datatype(file, header)?;
    let packed = decoder.packed(&datatype)?;
    ensure!(
        !matches!(message[..], [4 | 5, VIRTUAL, ..]),
        Unsupported,
        "This is a virtual dataset, whose values are in other datasets. Open those."
    );
    ensure!(
        !header.has(MSG_EXTERNAL_FILES),
        Unsupported,
        "This dataset uses external storage: its values are in another file."
    );
    let fill = fill(file, header, &datatype, &packed)?;
    let fill_bytes = fill.value.as_ref().map(|value| value.bytes.to_vec());
    let shape = space.dims.clone();
    let len = volume(&shape).saturating_mul(packed.size());

    let (array, placement, backing) = match layout(file, &message)? {
        DataLayout::Compact { data } => {
            (contiguous(Source::new(data), packed, space.dims)?, Placement::Compact, Backing::All)
        }
        DataLayout::Contiguous { address, .. } => {
            let (source, backing) = match len > 0 && file.is_defined(address) {
                true => (file.source.slice(address, len)?, Backing::All),
                false => {
                    let fill = fill_bytes.unwrap_or(vec![0]);
                    (Source::new(Unwritten { fill, len }), Backing::None)
                }
            };
            (contiguous(source, packed, space.dims)?, Placement::Contiguous, backing)
        }
        DataLayout::Chunked { address, dims, chunk_indexing, .. } => {
            let has_raw_edges =
                matches!(message[..], [4 | 5, _, flags, ..] if flags & RAW_EDGES != 0);
            let pipeline = pipeline(file, header)?;
            let grid =
                Grid::new(address, chunk_indexing, space, dims, packed.size(), has_raw_edges)?;
            let placement = Placement::Chunked {
                chunk_shape: grid.chunk_shape.clone(),
                max_shape: grid.max_shape.clone(),
                pipeline: pipeline.clone(),
            };
            let backing = match file.is_defined(address) {
                true => Backing::Chunks { file_bytes: file.source.size() },
                false => Backing::None,
            };
            let chunks = Chunks { file: file.clone(), caches: caches.clone(), grid, pipeline };
            (chunks.array(packed, fill_bytes)?, placement, backing)
        }
    };
    Ok(Some(Storage { datatype, shape: Some(shape), placement, fill, backing }.describe(array)))
}

fn required(file: &File, header: &ObjectHeader, kind: u16) -> Result<Vec<u8>> {
    let message = header.find(file, kind)?;
    message.ok_or_else(|| error!(Corrupt, "The file is damaged: an object's header is incomplete."))
}

pub fn datatype(file: &File, header: &ObjectHeader) -> Result<Datatype> {
    Datatype::parse(&required(file, header, MSG_DATATYPE)?)
}

/// `None` for HDF5's null dataspace.
pub fn space(file: &File, message: &[u8]) -> Result<Option<DataspaceMessage>> {
    let mut space = file.parse(message, messages::dataspace::parse)?;
    // An axis without a limit has all bits set, however many the file's lengths have.
    for most in space.max_dims.iter_mut().flatten() {
        if Cursor::is_undefined_offset(*most, file.length_size) {
            *most = UNLIMITED;
        }
    }
    check_shape(&space.dims)?;
    Ok((!matches!(space.dataspace_type, DataspaceType::Null)).then_some(space))
}

fn layout(file: &File, message: &[u8]) -> Result<DataLayout> {
    // The library misreads the first two versions: their padding, and their compact data.
    let &[1 | 2, rank, class, _, _, _, _, _, ref rest @ ..] = message else {
        return Ok(file.parse(message, messages::layout::parse)?.layout);
    };
    let mut cursor = Cursor::new(rest);
    let address = if class == COMPACT { 0 } else { cursor.read_offset(file.offset_size)? };
    let dims = (0..rank).map(|_| Ok(cursor.read_u32_le()?)).collect::<Result<_>>()?;
    Ok(match class {
        COMPACT => {
            let len = cursor.read_u32_le()? as usize;
            DataLayout::Compact { data: cursor.read_bytes(len)?.to_vec() }
        }
        CONTIGUOUS => DataLayout::Contiguous { address, size: 0 },
        CHUNKED => DataLayout::Chunked { address, dims, element_size: 0, chunk_indexing: None },
        _ => bail!(Corrupt, "The file is damaged: there is no layout class {class}."),
    })
}

fn pipeline(file: &File, header: &ObjectHeader) -> Result<Vec<FilterDescription>> {
    let Some(message) = header.find(file, MSG_FILTER_PIPELINE)? else { return Ok(Vec::new()) };
    let pipeline = file.parse(&message, messages::filter_pipeline::parse)?.filters;
    filters::check_supported(&pipeline)?;
    Ok(pipeline)
}

/// When and whether a dataset is filled, and apart from that the bytes of the value.
pub fn fill_settings(file: &File, header: &ObjectHeader) -> Result<(Fill, Option<Vec<u8>>)> {
    let mut fill = Fill::default();
    let bytes = match (header.find(file, MSG_FILL_VALUE)?, header.find(file, MSG_FILL_VALUE_OLD)?) {
        (Some(body), _) => {
            (fill.time, fill.is_undefined) = match body[..] {
                [1 | 2, _, time, is_defined, ..] => (time & 3, is_defined == 0),
                [_, flags, ..] => (flags >> 2 & 3, flags & FILL_UNDEFINED != 0),
                _ => (fill.time, false),
            };
            file.parse(&body, messages::fill_value::parse_new)?.value
        }
        (None, Some(body)) => file.parse(&body, messages::fill_value::parse_old)?.value,
        (None, None) => None,
    };
    Ok((fill, bytes))
}

fn fill(file: &File, header: &ObjectHeader, datatype: &Datatype, packed: &Packed) -> Result<Fill> {
    let (mut fill, bytes) = fill_settings(file, header)?;
    let Some(bytes) = bytes else { return Ok(fill) };
    ensure!(
        bytes.len() as u64 == datatype.size,
        Corrupt,
        "The file is damaged: a fill value does not have the size of its datatype."
    );
    fill.value = Some(Inline {
        datatype: datatype.clone(),
        shape: Some(Vec::new()),
        bytes: bytes[..].into(),
        array: Some(contiguous(Source::new(bytes), packed.clone(), vec![1])?),
    });
    Ok(fill)
}

/// Storage that was never allocated, which reads as the fill value throughout.
struct Unwritten {
    fill: Vec<u8>,
    len: u64,
}

impl Backend for Unwritten {
    fn size(&self) -> u64 {
        self.len
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let pattern = self.fill.iter().cycle().skip((offset % self.fill.len() as u64) as usize);
        into.iter_mut().zip(pattern).for_each(|(byte, fill)| *byte = *fill);
        Ok(())
    }
}
