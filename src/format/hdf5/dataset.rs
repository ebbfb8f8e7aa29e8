//! A dataset's header, as a lazy array.

use std::rc::Rc;

use hdf5_reader::messages::dataspace::{DataspaceMessage, DataspaceType};
use hdf5_reader::messages::layout::DataLayout;
use hdf5_reader::messages::{
    self, MSG_DATA_LAYOUT, MSG_DATASPACE, MSG_DATATYPE, MSG_EXTERNAL_FILES, MSG_FILL_VALUE,
    MSG_FILL_VALUE_OLD, MSG_FILTER_PIPELINE,
};

use super::chunk_index::Grid;
use super::chunks::Chunked;
use super::file::File;
use super::header::Header;
use super::{datatype, filters};
use crate::Result;
use crate::array::volume;
use crate::format::packed::{check_shape, contiguous};
use crate::source::{Backend, Source};
use crate::tree::Item;

const VIRTUAL: u8 = 3;
/// In a chunked layout's flags: chunks at the edges are stored without their filters.
const RAW_EDGES: u8 = 1;

pub fn open(file: &Rc<File>, header: &Header) -> Result<Item> {
    let required = |kind| {
        header.find(file, kind)?.ok_or_else(|| {
            error!(Corrupt, "The file is damaged: a dataset's header is incomplete.")
        })
    };
    let Some(space) = space(file, &required(MSG_DATASPACE)?)? else {
        return Ok(Item::Other("a dataset without a dataspace, which holds no values".into()));
    };
    let packed = datatype::parse(file, &required(MSG_DATATYPE)?)?;
    let layout = required(MSG_DATA_LAYOUT)?;
    ensure!(
        !matches!(layout[..], [4 | 5, VIRTUAL, ..]),
        Unsupported,
        "This is a virtual dataset, whose values are in other datasets. Open those."
    );
    ensure!(
        !header.has(MSG_EXTERNAL_FILES),
        Unsupported,
        "This dataset uses external storage: its values are in another file."
    );
    let has_raw_edges = matches!(layout[..], [4 | 5, _, flags, ..] if flags & RAW_EDGES != 0);
    let fill = fill_value(file, header)?.filter(|fill| fill.len() as u64 == packed.size());
    let len = volume(&space.dims).saturating_mul(packed.size());

    let stored = match file.parse(&layout, messages::layout::parse)?.layout {
        DataLayout::Compact { data } => Source::new(data),
        DataLayout::Contiguous { address, .. } if len > 0 && file.is_defined(address) => {
            file.source.slice(address, len)?
        }
        DataLayout::Contiguous { .. } => {
            Source::new(Unwritten { fill: fill.unwrap_or(vec![0]), len })
        }
        DataLayout::Chunked { address, dims, chunk_indexing, .. } => {
            let pipeline = header.find(file, MSG_FILTER_PIPELINE)?;
            let pipeline = pipeline
                .map(|body| file.parse(&body, messages::filter_pipeline::parse))
                .transpose()?;
            let pipeline = pipeline.map_or(Vec::new(), |pipeline| pipeline.filters);
            filters::check_supported(&pipeline)?;
            let grid =
                Grid::new(address, chunk_indexing, space, dims, packed.size(), has_raw_edges)?;
            return Ok(Item::Array(Chunked::array(file.clone(), grid, pipeline, packed, fill)?));
        }
    };
    Ok(Item::Array(contiguous(stored, packed, space.dims)?))
}

/// `None` for HDF5's null dataspace.
pub fn space(file: &File, message: &[u8]) -> Result<Option<DataspaceMessage>> {
    let space = file.parse(message, messages::dataspace::parse)?;
    check_shape(&space.dims)?;
    Ok((!matches!(space.dataspace_type, DataspaceType::Null)).then_some(space))
}

fn fill_value(file: &File, header: &Header) -> Result<Option<Vec<u8>>> {
    Ok(match (header.find(file, MSG_FILL_VALUE)?, header.find(file, MSG_FILL_VALUE_OLD)?) {
        (Some(body), _) => file.parse(&body, messages::fill_value::parse_new)?.value,
        (None, Some(body)) => file.parse(&body, messages::fill_value::parse_old)?.value,
        (None, None) => None,
    })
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
