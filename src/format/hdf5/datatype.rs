//! Datatype messages, as descriptions of packed elements.

use std::rc::Rc;

use hdf5_reader::io::Cursor;

use super::file::File;
use super::heap::{Reference, Variable};
use crate::array::{DType, Dense, Number, TimeUnit, Values};
use crate::format::packed::{Field, Packed, Padding, Special};
use crate::tree::{Content, Form, Meaning};
use crate::{Result, limits};

/// Each float's dtype, and the bits of its exponent and mantissa.
pub const FLOATS: [(DType, u8, u8); 4] = [
    (DType::Float16, 5, 10),
    (DType::BFloat16, 8, 7),
    (DType::Float32, 8, 23),
    (DType::Float64, 11, 52),
];

pub fn parse(file: &Rc<File>, message: &[u8]) -> Result<Packed> {
    Parser { file, cursor: Cursor::new(message) }.datatype(0)
}

struct Parser<'a> {
    file: &'a Rc<File>,
    cursor: Cursor<'a>,
}

/// What every datatype starts with.
#[derive(Clone, Copy)]
struct Head {
    version: u32,
    flags: u32,
    size: u64,
    depth: usize,
}

impl Head {
    fn is_big_endian(self) -> bool {
        self.flags & 1 == 1
    }

    fn members(self) -> u32 {
        self.flags & 0xffff
    }
}

impl Parser<'_> {
    fn datatype(&mut self, depth: usize) -> Result<Packed> {
        limits::nesting(depth)?;
        let word = self.cursor.read_u32_le()?;
        let head = Head {
            version: word >> 4 & 0xf,
            flags: word >> 8,
            size: self.cursor.read_u32_le()?.into(),
            depth,
        };
        let size = head.size;
        let packed = match word & 0xf {
            0 => self.integer(head, head.flags & 0x08 != 0)?,
            1 => self.float(head)?,
            3 => {
                let paddings = [Padding::Terminator, Padding::Zeros, Padding::Spaces];
                Packed::Bytes { size, padding: paddings[(head.flags & 0xf).min(2) as usize] }
            }
            4 => self.integer(head, false)?,
            5 => self.opaque(head)?,
            6 => self.compound(head)?,
            7 if head.flags & 0xf <= 1 => Packed::Special(Rc::new(Reference {
                file: self.file.clone(),
                is_region: head.flags & 0xf == 1,
            })),
            7 => bail!(Unsupported, "The references that HDF5 1.12 introduced are not supported."),
            8 => self.enumeration(head)?,
            9 => {
                let items = self.datatype(depth + 1)?;
                Packed::Special(Rc::new(Variable {
                    file: self.file.clone(),
                    items: (head.flags & 0xf != 1).then_some(items),
                }))
            }
            10 => self.array(head)?,
            11 => complex(&self.datatype(depth + 1)?)
                .ok_or_else(|| error!(Unsupported, "This complex type is not supported."))?,
            2 => bail!(Unsupported, "HDF5's time type is not supported."),
            class => bail!(Corrupt, "The file is damaged: there is no datatype class {class}."),
        };
        ensure!(
            size > 0 && packed.size() == size,
            Corrupt,
            "The file is damaged: a datatype has the wrong size."
        );
        Ok(packed)
    }

    fn integer(&mut self, head: Head, signed: bool) -> Result<Packed> {
        let (offset, bits) = (self.cursor.read_u16_le()?.into(), self.cursor.read_u16_le()?.into());
        let (size, big_endian) = (head.size as usize, head.is_big_endian());
        let dtype = DType::number(if signed { 'i' } else { 'u' }, size.min(16).next_power_of_two());
        let dtype = dtype
            .ok_or_else(|| error!(Unsupported, "Integers of {size} bytes are not supported."))?;
        ensure!(
            bits > 0 && offset + bits <= 8 * size as u32,
            Corrupt,
            "The file is damaged: an integer's bits do not fit it."
        );
        Ok(match bits as usize == 8 * dtype.size() {
            true => Packed::Number { dtype, big_endian },
            false => Packed::Special(Rc::new(OddInteger { dtype, size, big_endian, offset, bits })),
        })
    }

    fn float(&mut self, head: Head) -> Result<Packed> {
        let (offset, bits) = (self.cursor.read_u16_le()?, self.cursor.read_u16_le()?);
        let (fields, bias) = (self.cursor.read_bytes(4)?, self.cursor.read_u32_le()?);
        let is_vax = head.flags & 0x40 != 0;
        let matches = |&&(dtype, exponent, mantissa): &&(DType, u8, u8)| {
            (offset, usize::from(bits), is_vax) == (0, 8 * dtype.size(), false)
                && fields == [mantissa, exponent, 0, mantissa]
                && bias == (1 << (exponent - 1)) - 1
        };
        match FLOATS.iter().find(matches) {
            Some(&(dtype, ..)) => Ok(Packed::Number { dtype, big_endian: head.is_big_endian() }),
            None => Err(error!(
                Unsupported,
                "Floats of {bits} bits in this layout (such as long double) are not supported."
            )),
        }
    }

    /// h5py stores datetimes, and strings on request, as opaque data, with NumPy's type in the tag.
    fn opaque(&mut self, head: Head) -> Result<Packed> {
        let tag = String::from_utf8_lossy(self.cursor.read_bytes((head.flags & 0xff) as usize)?);
        let spelling = tag.trim_end_matches('\0').strip_prefix("NUMPY:").unwrap_or_default();
        if spelling.starts_with("|S") {
            return Ok(Packed::Bytes { size: head.size, padding: Padding::Zeros });
        }
        let time = spelling.strip_suffix(']').and_then(|spelling| {
            let (kind, unit) = spelling.split_once("8[")?;
            let make = if kind.ends_with('M') { DType::Datetime } else { DType::Timedelta };
            let dtype = make(TimeUnit::named(unit)?);
            Some(Packed::Number { dtype, big_endian: kind.starts_with('>') })
        });
        Ok(time.unwrap_or(Packed::Opaque { size: head.size }))
    }

    fn name(&mut self, head: Head) -> Result<String> {
        let start = self.cursor.position();
        let name = self.cursor.read_null_terminated_string()?;
        if head.version < 3 {
            self.cursor.set_position(start + (self.cursor.position() - start).next_multiple_of(8));
        }
        Ok(name)
    }

    fn lens(&mut self, count: u8) -> Result<Vec<u64>> {
        (0..count).map(|_| Ok(self.cursor.read_u32_le()?.into())).collect()
    }

    fn compound(&mut self, head: Head) -> Result<Packed> {
        let offset_size =
            if head.version < 3 { 4 } else { head.size.max(1).ilog2() as usize / 8 + 1 };
        let mut fields = Vec::new();
        for _ in 0..head.members() {
            let (name, offset) = (self.name(head)?, self.cursor.read_uvar(offset_size)?);
            let mut shape = Vec::new();
            if head.version == 1 {
                let rank = self.cursor.read_bytes(12)?[0];
                shape = self.lens(4)?;
                shape.truncate(rank.into());
            }
            let element = self.datatype(head.depth + 1)?;
            let packed = if shape.is_empty() {
                element
            } else {
                Packed::Array { shape, element: element.into() }
            };
            fields.push(Field { name, offset, packed });
        }
        // h5py's spelling of complex numbers.
        if let [real, imaginary] = &fields[..]
            && (real.name.as_str(), real.offset, imaginary.name.as_str(), 2 * imaginary.offset)
                == ("r", 0, "i", head.size)
            && let (Some(packed), Some(other)) = (complex(&real.packed), complex(&imaginary.packed))
            && (packed.size(), other.size()) == (head.size, head.size)
        {
            return Ok(packed);
        }
        Ok(Packed::Record { size: head.size, fields })
    }

    /// As in h5py, members read as their numbers, and `FALSE` and `TRUE` as booleans.
    fn enumeration(&mut self, head: Head) -> Result<Packed> {
        let base = self.datatype(head.depth + 1)?;
        let names = (0..head.members()).map(|_| self.name(head)).collect::<Result<Vec<_>>>()?;
        let values =
            self.cursor.read_bytes(limits::allocation(names.len() as u64, base.size())?)?;
        let is_bool = (names == ["FALSE", "TRUE"] && values == [0, 1])
            || (names == ["TRUE", "FALSE"] && values == [1, 0]);
        Ok(match base.form(&[]) {
            _ if is_bool => Packed::Number { dtype: DType::Bool, big_endian: false },
            Form { shape, content: Content::Dense(dtype), .. } if shape.is_empty() => {
                Packed::Special(Rc::new(Enumeration { base, dtype }))
            }
            _ => base,
        })
    }

    fn array(&mut self, head: Head) -> Result<Packed> {
        let rank = self.cursor.read_u8()?;
        let is_old = usize::from(head.version < 3);
        self.cursor.skip(3 * is_old)?;
        let shape = self.lens(rank)?;
        self.cursor.skip(4 * usize::from(rank) * is_old)?;
        Ok(Packed::Array { shape, element: self.datatype(head.depth + 1)?.into() })
    }
}

fn complex(part: &Packed) -> Option<Packed> {
    match *part {
        Packed::Number { dtype, big_endian } if dtype.is_float() => {
            Some(Packed::Number { dtype: DType::number('c', 2 * dtype.size())?, big_endian })
        }
        _ => None,
    }
}

/// An enum's numbers.
struct Enumeration {
    base: Packed,
    dtype: DType,
}

impl Special for Enumeration {
    fn size(&self) -> u64 {
        self.base.size()
    }

    fn content(&self) -> Content {
        Content::Dense(self.dtype)
    }

    fn meaning(&self) -> Option<Meaning> {
        Some(Meaning::Enum)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        self.base.decode(bytes.to_vec(), &[bytes.len() / self.size() as usize])
    }
}

/// An integer that uses only some of its bits, or has an odd number of bytes.
struct OddInteger {
    dtype: DType,
    size: usize,
    big_endian: bool,
    offset: u32,
    bits: u32,
}

impl Special for OddInteger {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn content(&self) -> Content {
        Content::Dense(self.dtype)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let decode = |element: &[u8]| {
            let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
            let word = if self.big_endian {
                element.iter().fold(0, append)
            } else {
                element.iter().rev().fold(0, append)
            };
            let (at_top, unused) = (word << (64 - self.offset - self.bits), 64 - self.bits);
            Number::Int(if self.dtype.kind() == 'i' {
                (at_top as i64 >> unused).into()
            } else {
                (at_top >> unused).into()
            })
        };
        Ok(Dense::collect(self.dtype, &mut bytes.chunks_exact(self.size).map(decode))?.into())
    }
}
