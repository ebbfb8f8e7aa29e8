//! The files of one suffix as a column.

use std::ops::Range;

use crate::Result;
use crate::array::{DType, Dense, Offsets, Runs, Strings, Values};
use crate::format::python::npy::{self, NpyBody};
use crate::format::text::{Documents, changed};
use crate::source::Source;
use crate::tree::{Array, Form, Lazy};

/// How many times larger than its JSON a value may be in memory: `0,` takes 8 bytes.
const JSON_GROWTH: u64 = 4;
/// An npy header that is longer describes records, which stay bytes.
const NPY_HEADER_BYTES: u64 = 1024;

/// What the `webdataset` library decodes a file as.
#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Integer,
    Text,
    Json,
    Npy,
    Bytes,
}

impl Coding {
    /// Only the end of a suffix counts: `caption.txt` is text.
    pub fn of(suffix: &str) -> Coding {
        match suffix.rsplit('.').next().unwrap_or(suffix) {
            "cls" | "cls2" | "index" | "inx" | "id" => Coding::Integer,
            "txt" | "text" | "transcript" => Coding::Text,
            "json" | "jsn" => Coding::Json,
            "npy" => Coding::Npy,
            _ => Coding::Bytes,
        }
    }
}

/// Some of a tar's members, each with its row. Both ascend.
pub struct Files {
    pub source: Source,
    pub places: Vec<(u64, Range<u64>)>,
}

impl Files {
    /// Each file's own bytes, which are missing in the rows that have no file.
    pub fn into_array(self, rows: u64) -> Array {
        Array::new(Form::dense(DType::Bytes, vec![rows]), self)
    }

    fn within(&self, rows: &Range<u64>) -> &[(u64, Range<u64>)] {
        let before = |row: u64| self.places.partition_point(|place| place.0 < row);
        &self.places[before(rows.start)..before(rows.end)]
    }
}

impl Lazy for Files {
    fn read(&self, rows: &Runs) -> Result<Values> {
        let (mut ranges, mut offsets, mut valid) = (Vec::new(), Offsets::default(), Vec::new());
        for run in rows.ranges() {
            let mut places = self.within(run).iter().peekable();
            for row in run.clone() {
                let range = places.next_if(|place| place.0 == row).map(|place| &place.1);
                offsets.push(range.map_or(0, |range| range.end - range.start));
                valid.push(u8::from(range.is_some()));
                ranges.extend(range.cloned());
            }
        }
        let strings = Strings::from_parts(offsets, self.source.read_ranges(&ranges)?);
        Ok(Dense::from_binary(strings).with_valid(Some(valid))?.into())
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, _: u64) -> Result<u64> {
        let places = rows.ranges().iter().flat_map(|run| self.within(run));
        Ok(8 * rows.count() + places.map(|(_, range)| range.end - range.start).sum::<u64>())
    }

    /// A slow or compressed source also goes through the other suffixes' files in between.
    fn reach(&self, row: u64, bytes: u64) -> u64 {
        let later = self.within(&(row..u64::MAX));
        let near = later.partition_point(|place| place.1.end - later[0].1.start <= bytes);
        later.get(near.max(1)).map_or(u64::MAX, |place| place.0)
    }
}

/// How a column's files are read, as far as those that have been inspected allow.
pub enum MemberDecoder {
    Integer,
    Text,
    Json(Box<Documents>),
    /// With the header and the size that every file has.
    Npy {
        header: Vec<u8>,
        size: u64,
        form: Form,
    },
    Bytes,
}

impl MemberDecoder {
    /// The decoder that a suffix asks for, given its first file. It belongs within a step.
    pub fn new(coding: Coding, first: &Source) -> Result<MemberDecoder> {
        Ok(match coding {
            Coding::Integer => MemberDecoder::Integer,
            Coding::Text => MemberDecoder::Text,
            Coding::Json => MemberDecoder::Json(Documents::new()?.into()),
            Coding::Npy => MemberDecoder::for_npy(first)?,
            Coding::Bytes => MemberDecoder::Bytes,
        })
    }

    fn for_npy(first: &Source) -> Result<MemberDecoder> {
        let mut header = first.read_up_to(0, NPY_HEADER_BYTES)?;
        // The length of the header comes before its text, and may itself be a line feed.
        let end = header.iter().skip(12).position(|&byte| byte == b'\n');
        let array = array_in(first).ok().filter(|array| array.form().dtype().is_some());
        let Some((end, array)) = end.zip(array) else { return Ok(MemberDecoder::Bytes) };
        header.truncate(12 + end);
        Ok(MemberDecoder::Npy { header, size: first.size(), form: array.form().clone() })
    }

    /// How many of a file's first bytes [`fits`](Decoder::fits) has to see.
    pub fn inspected_bytes(&self) -> u64 {
        match self {
            MemberDecoder::Bytes => 0,
            MemberDecoder::Npy { header, .. } => header.len() as u64,
            _ => u64::MAX,
        }
    }

    /// Takes in one file, and tells whether it can be read in this way.
    pub fn fits(&mut self, head: &[u8], file_size: u64) -> bool {
        match self {
            MemberDecoder::Integer => integer(head).is_some(),
            MemberDecoder::Text => simdutf8::basic::from_utf8(head).is_ok(),
            MemberDecoder::Json(documents) => documents.note(head),
            MemberDecoder::Npy { header, size, .. } => head == header && file_size == *size,
            MemberDecoder::Bytes => true,
        }
    }

    /// What is left after a file that does not fit. Integers and JSON were text too, so a name under
    /// `id` can still be read.
    pub fn fallback(&self, misfit: &[u8]) -> MemberDecoder {
        match self {
            MemberDecoder::Integer | MemberDecoder::Json(_) if str::from_utf8(misfit).is_ok() => {
                MemberDecoder::Text
            }
            _ => MemberDecoder::Bytes,
        }
    }

    /// The values of a column of files, all of which fit.
    pub fn decode(self, files: &Array) -> Array {
        let (value, growth) = match &self {
            MemberDecoder::Bytes => return files.clone(),
            MemberDecoder::Integer => (Form::dense(DType::Int64, vec![]), 2),
            MemberDecoder::Text => (Form::dense(DType::Str, vec![]), 2),
            MemberDecoder::Json(documents) => (documents.form(), JSON_GROWTH),
            MemberDecoder::Npy { form, .. } => (form.clone(), 2),
        };
        let form = value.repeated(&[files.len()]);
        let fixed_bytes = form.least_row_bytes();
        Array::new(form, Decoded { files: files.clone(), decoder: self, fixed_bytes, growth })
    }

    fn values(&self, files: &Dense) -> Result<Values> {
        let strings = files.strings().ok_or_else(changed)?;
        let present =
            || strings.iter().zip(0..).map(|(file, at)| files.is_valid(at).then_some(file));
        let dense = match self {
            MemberDecoder::Json(documents) => return documents.values(&mut strings.iter()),
            MemberDecoder::Text | MemberDecoder::Bytes => Dense::from_strings(strings.clone()),
            MemberDecoder::Integer => {
                let numbers = present().map(|file| file.map_or(Some(0), integer));
                Dense::from_numbers(&numbers.collect::<Option<Vec<_>>>().ok_or_else(changed)?)
            }
            MemberDecoder::Npy { form, .. } => {
                let (dtype, shape) = (form.dtype(), form.repeated(&[1]).shape_of(1));
                let read = |file: Option<&[u8]>| match file {
                    Some(file) => {
                        let values = array_in(&Source::new(file.to_vec()))?.read_all()?;
                        Ok(values.into_dense()?.reshape(shape.clone())?.into())
                    }
                    None => Ok(Dense::zeros(dtype.ok_or_else(changed)?, shape.clone())?.into()),
                };
                Values::joined(present().map(read).collect())?.into_dense()?
            }
        };
        match files.valid() {
            Some(valid) => Values::from(dense).masked(valid),
            None => Ok(dense.into()),
        }
    }
}

struct Decoded {
    files: Array,
    decoder: MemberDecoder,
    /// What a row costs even if it has no file.
    fixed_bytes: u64,
    /// The most that a byte of a file becomes.
    growth: u64,
}

impl Lazy for Decoded {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.decoder.values(&self.files.read_dense(rows)?)
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        Ok(self.fixed_bytes * rows.count() + self.growth * self.files.weigh(rows, limit)?)
    }

    fn guide(&self) -> Option<&Array> {
        Some(&self.files)
    }
}

fn integer(file: &[u8]) -> Option<i64> {
    str::from_utf8(file).ok()?.trim().parse().ok()
}

fn array_in(file: &Source) -> Result<Array> {
    ensure!(file.read_up_to(0, 6)? == npy::MAGIC, Format, "This is not an npy file.");
    match npy::body(file)? {
        NpyBody::Array(node, 0) => node.array(),
        _ => bail!(Unsupported, "This npy file holds more than one plain array."),
    }
}
