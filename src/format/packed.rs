//! Fixed-size elements as files store them, and the reader for arrays of them in C order.

use std::rc::Rc;

use crate::array::{DType, Dense, Offsets, Ragged, Record, Runs, Strings, Values, volume};
use crate::source::Source;
use crate::tree::{Array, Content, Form, Lazy, LogicalType};
use crate::{Result, limits};

/// Narrower rows are read whole, even when only some of their columns are wanted.
const WIDE_ROW_BYTES: u64 = 16 << 10;

/// How one element is laid out.
#[derive(Clone)]
pub enum Packed {
    Number {
        dtype: DType,
        big_endian: bool,
    },
    /// A byte string, which reads as text if it is valid UTF-8.
    Bytes {
        size: u64,
        padding: Padding,
    },
    /// Bytes without a meaning, all of which are kept.
    Opaque {
        size: u64,
    },
    /// NumPy's `U`, padded with zeros.
    Utf32 {
        chars: u64,
        big_endian: bool,
    },
    Array {
        shape: Vec<u64>,
        element: Box<Packed>,
    },
    Record {
        size: u64,
        fields: Vec<Field>,
    },
    /// Something that only its format can decode, such as a reference into a heap.
    Special(Rc<dyn Special>),
}

/// What follows a byte string that is shorter than its slot.
#[derive(Clone, Copy)]
pub enum Padding {
    Zeros,
    Spaces,
    /// A zero, and then anything.
    Terminator,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub packed: Packed,
}

pub trait Special {
    fn size(&self) -> u64;
    /// Either dense or ragged.
    fn content(&self) -> Content;
    fn logical_type(&self) -> Option<LogicalType> {
        None
    }
    /// Whether each element leads to values of any size.
    fn is_uneven(&self) -> bool {
        false
    }
    /// The bytes that elements lead to, or some number past `limit`.
    fn weigh(&self, _bytes: &[u8], _limit: u64) -> Result<u64> {
        Ok(0)
    }
    /// One row for each element.
    fn decode(&self, bytes: &[u8]) -> Result<Values>;
}

impl Packed {
    /// The bytes in one element.
    pub fn size(&self) -> u64 {
        match self {
            Packed::Number { dtype, .. } => dtype.size() as u64,
            Packed::Bytes { size, .. } | Packed::Opaque { size } | Packed::Record { size, .. } => {
                *size
            }
            Packed::Utf32 { chars, .. } => chars.saturating_mul(4),
            Packed::Array { shape, element } => volume(shape).saturating_mul(element.size()),
            Packed::Special(special) => special.size(),
        }
    }

    /// Whether elements lead to values of any size, which are stored elsewhere.
    pub fn is_uneven(&self) -> bool {
        match self {
            Packed::Special(special) => special.is_uneven(),
            Packed::Array { element, .. } => element.is_uneven(),
            Packed::Record { fields, .. } => fields.iter().any(|field| field.packed.is_uneven()),
            _ => false,
        }
    }

    /// What a row of `width` elements costs, where its form may not tell.
    pub fn row_bytes(&self, width: u64) -> Option<u64> {
        (!matches!(self, Packed::Special(_))).then(|| width.saturating_mul(self.size()))
    }

    /// The bytes of some elements and of what they lead to, or some number past `limit`.
    pub fn weigh(&self, bytes: &[u8], limit: u64) -> Result<u64> {
        let own = bytes.len() as u64;
        match self {
            Packed::Special(special) => Ok(special.weigh(bytes, limit)?.saturating_add(own)),
            Packed::Array { element, .. } => element.weigh(bytes, limit),
            Packed::Record { size, fields } => {
                let mut uneven = fields.iter().filter(|field| field.packed.is_uneven());
                uneven.try_fold(own, |sum, field| {
                    let elements = field.extract(bytes, *size as usize)?;
                    Ok(sum.saturating_add(field.packed.weigh(&elements, limit)?))
                })
            }
            _ => Ok(own),
        }
    }

    fn has_ragged(&self) -> bool {
        match self {
            Packed::Special(special) => matches!(special.content(), Content::Ragged(_)),
            Packed::Array { element, .. } => element.has_ragged(),
            Packed::Record { fields, .. } => fields.iter().any(|field| field.packed.has_ragged()),
            _ => false,
        }
    }

    /// The same storage with an element's own axes moved into the shape.
    ///
    /// Ragged values have exactly one axis, so a scalar that holds any becomes one row.
    pub fn peeled(self, mut shape: Vec<u64>) -> (Packed, Vec<u64>) {
        match self {
            Packed::Array { shape: inner, element } => element.peeled([shape, inner].concat()),
            packed => {
                shape.extend((shape.is_empty() && packed.has_ragged()).then_some(1));
                (packed, shape)
            }
        }
    }

    /// The form of an array of these elements.
    pub fn form(&self, shape: &[u64]) -> Form {
        let content = match self {
            Packed::Array { shape: inner, element } => {
                return element.form(&[shape, inner].concat());
            }
            _ if shape.len() > 1 && self.has_ragged() => {
                return Form::new(
                    vec![shape[0]],
                    Content::Ragged(self.form(&shape[1..]).inside(1).into()),
                );
            }
            Packed::Number { dtype, .. } => Content::Dense(*dtype),
            Packed::Bytes { .. } | Packed::Utf32 { .. } => Content::Dense(DType::Str),
            Packed::Opaque { .. } => Content::Dense(DType::Bytes),
            Packed::Special(special) => {
                let form = Form::new(shape.to_vec(), special.content());
                return Form { logical_type: special.logical_type(), ..form };
            }
            Packed::Record { fields, .. } => {
                let within =
                    |field: &Field| (field.name.clone(), field.packed.form(&[0]).inside(1));
                Content::Record(fields.iter().map(within).collect())
            }
        };
        Form::new(shape.to_vec(), content)
    }

    /// Decodes exactly the elements of `shape`, in C order.
    pub fn decode(&self, mut bytes: Vec<u8>, shape: &[usize]) -> Result<Values> {
        let count = shape.iter().fold(1u64, |count, &len| count.saturating_mul(len as u64));
        limits::allocation(count, self.size().max(1))?;
        ensure!(
            bytes.len() as u64 == count * self.size(),
            Corrupt,
            "{} bytes are not {count} values of {} bytes each.",
            bytes.len(),
            self.size()
        );
        let (count, size) = (count as usize, self.size() as usize);
        let slot = |position: usize| position * size..(position + 1) * size;
        let flat = match self {
            Packed::Array { shape: inner, element } => {
                let inner = inner.iter().map(|&len| usize::try_from(len).unwrap_or(usize::MAX));
                return element
                    .decode(bytes, &shape.iter().copied().chain(inner).collect::<Vec<_>>());
            }
            _ if shape.len() > 1 && self.has_ragged() => {
                limits::allocation(shape[0] as u64, 8 * (shape[1] as u64).max(1))?;
                let items = self.decode(bytes, &[&[shape[0] * shape[1]], &shape[2..]].concat())?;
                let offsets = Offsets::from_sizes((0..shape[0]).map(|_| shape[1] as u64));
                return Ok(Ragged::new(offsets, items)?.into());
            }
            Packed::Record { fields, .. } => {
                let decode = |field: &Field| {
                    Ok((
                        field.name.clone(),
                        field.packed.decode(field.extract(&bytes, size)?, shape)?,
                    ))
                };
                return Ok(Record::new(
                    shape.to_vec(),
                    fields.iter().map(decode).collect::<Result<_>>()?,
                )?
                .into());
            }
            Packed::Special(special) => match special.decode(&bytes)? {
                Values::Dense(dense) => dense,
                ragged => return Ok(ragged),
            },
            Packed::Number { dtype, big_endian } => {
                if *big_endian {
                    dtype.swap_bytes(&mut bytes);
                }
                Dense::from_bytes(*dtype, vec![count], bytes)?
            }
            Packed::Opaque { .. } => {
                Dense::from_binary((0..count).map(|at| &bytes[slot(at)]).collect())
            }
            Packed::Bytes { padding, .. } => {
                Dense::from_strings((0..count).map(|at| padding.strip(&bytes[slot(at)])).collect())
            }
            Packed::Utf32 { big_endian, .. } => {
                if *big_endian {
                    DType::UInt32.swap_bytes(&mut bytes);
                }
                Dense::from_strings(
                    (0..count)
                        .map(|at| from_utf32(&bytes[slot(at)]))
                        .collect::<Result<Strings>>()?,
                )
            }
        };
        Ok(flat.reshape(shape.to_vec())?.into())
    }
}

impl Field {
    /// This field's bytes from each record of `size` bytes.
    fn extract(&self, records: &[u8], size: usize) -> Result<Vec<u8>> {
        let end = self.offset.saturating_add(self.packed.size());
        ensure!(
            end <= size as u64,
            Corrupt,
            "The field \"{}\" reaches outside its record.",
            self.name
        );
        let mut bytes = Vec::new();
        for record in records.chunks_exact(size.max(1)) {
            bytes.extend_from_slice(&record[self.offset as usize..end as usize]);
        }
        Ok(bytes)
    }
}

impl Padding {
    fn strip(self, slot: &[u8]) -> &[u8] {
        let len = match self {
            Padding::Zeros => slot.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1),
            Padding::Spaces => {
                slot.iter().rposition(|&byte| byte != b' ' && byte != 0).map_or(0, |last| last + 1)
            }
            Padding::Terminator => slot.iter().position(|&byte| byte == 0).unwrap_or(slot.len()),
        };
        &slot[..len]
    }
}

fn from_utf32(slot: &[u8]) -> Result<String> {
    let units = slot.as_chunks::<4>().0;
    let len = units.iter().rposition(|unit| *unit != [0; 4]).map_or(0, |last| last + 1);
    let text: Option<String> =
        units[..len].iter().map(|unit| char::from_u32(u32::from_le_bytes(*unit))).collect();
    text.ok_or_else(|| {
        error!(Encoding, "The text holds a code point that is not a Unicode character.")
    })
}

/// Refuses a shape that no row number could address.
pub fn check_shape(shape: &[u64]) -> Result<()> {
    let addressable =
        shape.iter().fold(1u64, |count, &len| count.saturating_mul(len.max(1))) <= limits::ROWS;
    ensure!(addressable, Limit, "The shape {shape:?} is past the limit of 2^53 elements.");
    limits::nesting(shape.len())
}

/// The lazy array that `source` starts with. Fails if the source is too short for the shape.
pub fn contiguous(source: Source, packed: Packed, shape: Vec<u64>) -> Result<Array> {
    let (packed, shape) = packed.peeled(shape);
    check_shape(&shape)?;
    let source = source.slice(0, volume(&shape).saturating_mul(packed.size()))?;
    let stored = Form::dense(DType::UInt8, shape);
    Ok(Array::new(packed.form(&stored.shape), Contiguous { source, packed, stored }))
}

struct Contiguous {
    source: Source,
    packed: Packed,
    /// Only its shape matters. The array's own differs from it if the elements are ragged.
    stored: Form,
}

impl Contiguous {
    fn stored_row_bytes(&self) -> u64 {
        self.stored.width().saturating_mul(self.packed.size())
    }

    fn elements(&self, rows: &Runs) -> Result<Vec<u8>> {
        self.source.read_ranges(rows.scaled(self.stored_row_bytes(), 0).ranges())
    }
}

impl Lazy for Contiguous {
    fn read(&self, rows: &Runs) -> Result<Values> {
        self.packed.decode(self.elements(rows)?, &self.stored.shape_of(rows.count()))
    }

    fn read_columns(&self, rows: &Runs, columns: &Runs) -> Result<Values> {
        if self.column_bytes(columns).is_none() {
            return self.read(rows)?.take_axis(1, columns);
        }
        let (row_bytes, cell_bytes) =
            (self.stored_row_bytes(), self.stored_row_bytes() / self.stored.shape[1]);
        let ranges: Vec<_> = rows
            .positions()
            .flat_map(|row| columns.scaled(cell_bytes, row * row_bytes).ranges().to_vec())
            .collect();
        let mut shape = self.stored.shape_of(rows.count());
        shape[1] = columns.count() as usize;
        self.packed.decode(self.source.read_ranges(&ranges)?, &shape)
    }

    fn column_bytes(&self, columns: &Runs) -> Option<u64> {
        let is_wide = self.stored.shape.len() > 1 && self.stored_row_bytes() >= WIDE_ROW_BYTES;
        // Each row costs a read, however few of its bytes are kept.
        is_wide.then(|| {
            WIDE_ROW_BYTES.max(self.stored_row_bytes() / self.stored.shape[1] * columns.count())
        })
    }

    fn row_bytes(&self) -> Option<u64> {
        self.packed.row_bytes(self.stored.width())
    }

    fn is_uneven(&self) -> bool {
        self.packed.is_uneven()
    }

    fn weigh(&self, rows: &Runs, limit: u64) -> Result<u64> {
        self.packed.weigh(&self.elements(rows)?, limit)
    }
}
