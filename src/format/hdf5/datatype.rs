//! Datatypes, as a file states them.

use std::rc::Rc;

use hdf5_reader::io::Cursor;

use crate::array::{DType, TimeUnit, volume};
use crate::format::packed::Padding;
use crate::{Error, Result, limits};

/// The numbers of the classes of datatypes.
pub mod class {
    pub const INTEGER: u8 = 0;
    pub const FLOAT: u8 = 1;
    pub const TIME: u8 = 2;
    pub const STRING: u8 = 3;
    pub const BITFIELD: u8 = 4;
    pub const OPAQUE: u8 = 5;
    pub const COMPOUND: u8 = 6;
    pub const REFERENCE: u8 = 7;
    pub const ENUM: u8 = 8;
    pub const VARIABLE: u8 = 9;
    pub const ARRAY: u8 = 10;
    pub const COMPLEX: u8 = 11;
}

/// Each float's dtype, and the bits of its exponent and mantissa.
pub const FLOATS: [(DType, u8, u8); 4] = [
    (DType::Float16, 5, 10),
    (DType::BFloat16, 8, 7),
    (DType::Float32, 8, 23),
    (DType::Float64, 11, 52),
];

#[derive(Clone)]
pub struct Datatype {
    /// The bytes in one element.
    pub size: u64,
    pub class: Class,
}

#[derive(Clone)]
pub enum Class {
    /// One value in place. Its message is kept, so that it is written as it was in every detail.
    Atom {
        atom: Atom,
        message: Rc<[u8]>,
    },
    Enum {
        base: Box<Datatype>,
        names: Rc<[String]>,
        /// The members' numbers, each stored as `base` has it.
        numbers: Rc<[u8]>,
        message: Rc<[u8]>,
    },
    /// A variable-length string. The flags tell its padding and character set.
    Text {
        flags: u32,
    },
    Sequence(Box<Datatype>),
    Reference {
        is_region: bool,
    },
    Array {
        shape: Vec<u64>,
        element: Box<Datatype>,
    },
    Compound(Vec<CompoundMember>),
}

#[derive(Clone)]
pub enum Atom {
    /// Also h5py's booleans, complex numbers and times.
    Number {
        dtype: DType,
        big_endian: bool,
    },
    Bits(Bits),
    FixedText(Padding),
    Opaque,
    Unsupported(Error),
}

/// An integer that uses only some of its bits, or has an odd number of bytes.
#[derive(Clone, Copy)]
pub struct Bits {
    pub dtype: DType,
    pub big_endian: bool,
    pub offset: u32,
    pub count: u32,
}

#[derive(Clone)]
pub struct CompoundMember {
    pub name: String,
    pub offset: u64,
    pub datatype: Datatype,
}

impl Datatype {
    pub fn parse(message: &[u8]) -> Result<Datatype> {
        Parser { cursor: Cursor::new(message) }.datatype(0)
    }

    pub fn atom(&self) -> Option<&Atom> {
        match &self.class {
            Class::Atom { atom, .. } => Some(atom),
            Class::Enum { base, .. } => base.atom(),
            _ => None,
        }
    }

    /// An array of this type, or the type itself if `shape` has no axes.
    pub fn repeated(self, shape: &[u64]) -> Datatype {
        if shape.is_empty() {
            return self;
        }
        let size = volume(shape).saturating_mul(self.size);
        Datatype { size, class: Class::Array { shape: shape.to_vec(), element: self.into() } }
    }

    /// An array type's axes and its element. Any other type is its own element.
    pub fn peeled(&self) -> (Vec<u64>, &Datatype) {
        let Class::Array { shape, element } = &self.class else { return (Vec::new(), self) };
        let (inner, element) = element.peeled();
        ([&shape[..], &inner].concat(), element)
    }

    /// This type and all those within it, in the order of [`Form::nested`](crate::tree::Form::nested).
    pub fn nested(&self) -> Vec<&Datatype> {
        let mut all = vec![self];
        match &self.class {
            Class::Sequence(inner) | Class::Array { element: inner, .. } => {
                all.extend(inner.nested())
            }
            Class::Compound(members) => {
                members.iter().for_each(|member| all.extend(member.datatype.nested()))
            }
            _ => {}
        }
        all
    }

    /// Whether it reads as one value of a dtype, rather than as several.
    pub fn is_leaf(&self) -> bool {
        !matches!(self.class, Class::Sequence(_) | Class::Array { .. } | Class::Compound(_))
    }

    pub fn has_sequences(&self) -> bool {
        self.has(|class| matches!(class, Class::Sequence(_)))
    }

    pub fn has_references(&self) -> bool {
        self.has(|class| matches!(class, Class::Reference { .. }))
    }

    /// Whether its elements hold no address, and so mean the same in any file.
    pub fn is_self_contained(&self) -> bool {
        !self.has(|class| {
            matches!(class, Class::Text { .. } | Class::Sequence(_) | Class::Reference { .. })
        })
    }

    fn has(&self, is_wanted: fn(&Class) -> bool) -> bool {
        self.nested().iter().any(|datatype| is_wanted(&datatype.class))
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
}

/// What every datatype starts with.
#[derive(Clone, Copy)]
struct Head {
    start: u64,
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
    fn datatype(&mut self, depth: usize) -> Result<Datatype> {
        limits::nesting(depth)?;
        let (start, word) = (self.cursor.position(), self.cursor.read_u32_le()?);
        let size = self.cursor.read_u32_le()?.into();
        let head = Head { start, version: word >> 4 & 0xf, flags: word >> 8, size, depth };
        let variety = head.flags & 0xf;
        let class = match word as u8 & 0xf {
            class::COMPOUND => self.compound(head)?,
            class::REFERENCE if variety <= 1 => Class::Reference { is_region: variety == 1 },
            class::REFERENCE => {
                bail!(Unsupported, "The references that HDF5 1.12 introduced are not supported.")
            }
            class::ENUM => self.enumeration(head)?,
            class::VARIABLE => match self.datatype(depth + 1)? {
                _ if variety == 1 => Class::Text { flags: head.flags },
                item => Class::Sequence(item.into()),
            },
            class::ARRAY => self.array(head)?,
            other => Class::Atom { atom: self.atom(other, head)?, message: self.message(head) },
        };
        Ok(Datatype { size, class })
    }

    fn atom(&mut self, class: u8, head: Head) -> Result<Atom> {
        Ok(match class {
            class::INTEGER => self.integer(head, head.flags & 0x08 != 0)?,
            class::FLOAT => self.float(head)?,
            class::TIME => {
                self.cursor.skip(2)?;
                Atom::Unsupported(error!(Unsupported, "HDF5's time type is not supported."))
            }
            class::STRING => {
                let paddings = [Padding::Terminator, Padding::Zeros, Padding::Spaces];
                Atom::FixedText(paddings[(head.flags & 0xf).min(2) as usize])
            }
            class::BITFIELD => self.integer(head, false)?,
            class::OPAQUE => self.opaque(head)?,
            class::COMPLEX => complex(&self.datatype(head.depth + 1)?).unwrap_or_else(|| {
                Atom::Unsupported(error!(Unsupported, "This complex type is not supported."))
            }),
            _ => bail!(Corrupt, "The file is damaged: there is no datatype class {class}."),
        })
    }

    /// The bytes of the datatype that has just been parsed.
    fn message(&self, head: Head) -> Rc<[u8]> {
        let parsed = self.cursor.data().iter().take(self.cursor.position() as usize);
        parsed.skip(head.start as usize).copied().collect()
    }

    fn integer(&mut self, head: Head, signed: bool) -> Result<Atom> {
        let (offset, count) =
            (self.cursor.read_u16_le()?.into(), self.cursor.read_u16_le()?.into());
        let (size, big_endian) = (head.size as usize, head.is_big_endian());
        let dtype = DType::number(if signed { 'i' } else { 'u' }, size.min(16).next_power_of_two());
        let Some(dtype) = dtype else {
            let error = error!(Unsupported, "Integers of {size} bytes are not supported.");
            return Ok(Atom::Unsupported(error));
        };
        ensure!(
            count > 0 && offset + count <= 8 * size as u32,
            Corrupt,
            "The file is damaged: an integer's bits do not fit it."
        );
        Ok(match count as usize == 8 * dtype.size() {
            true => Atom::Number { dtype, big_endian },
            false => Atom::Bits(Bits { dtype, big_endian, offset, count }),
        })
    }

    fn float(&mut self, head: Head) -> Result<Atom> {
        let (offset, bits) = (self.cursor.read_u16_le()?, self.cursor.read_u16_le()?);
        let (fields, bias) = (self.cursor.read_bytes(4)?, self.cursor.read_u32_le()?);
        let is_vax = head.flags & 0x40 != 0;
        let matches = |&&(dtype, exponent, mantissa): &&(DType, u8, u8)| {
            (offset, usize::from(bits), is_vax) == (0, 8 * dtype.size(), false)
                && fields == [mantissa, exponent, 0, mantissa]
                && bias == (1 << (exponent - 1)) - 1
        };
        Ok(match FLOATS.iter().find(matches) {
            Some(&(dtype, ..)) => Atom::Number { dtype, big_endian: head.is_big_endian() },
            None => Atom::Unsupported(error!(
                Unsupported,
                "Floats of {bits} bits in this layout (such as long double) are not supported."
            )),
        })
    }

    /// h5py stores datetimes, and strings on request, as opaque data, with NumPy's type in the tag.
    fn opaque(&mut self, head: Head) -> Result<Atom> {
        let tag = String::from_utf8_lossy(self.cursor.read_bytes((head.flags & 0xff) as usize)?);
        let spelling = tag.trim_end_matches('\0').strip_prefix("NUMPY:").unwrap_or_default();
        if spelling.starts_with("|S") {
            return Ok(Atom::FixedText(Padding::Zeros));
        }
        let time = spelling.strip_suffix(']').and_then(|spelling| {
            let (kind, unit) = spelling.split_once("8[")?;
            let make = if kind.ends_with('M') { DType::Datetime } else { DType::Timedelta };
            let dtype = make(TimeUnit::named(unit)?);
            Some(Atom::Number { dtype, big_endian: kind.starts_with('>') })
        });
        Ok(time.unwrap_or(Atom::Opaque))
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

    fn compound(&mut self, head: Head) -> Result<Class> {
        let offset_size = if head.version < 3 { 4 } else { bytes_to_hold(head.size) };
        let mut members = Vec::new();
        for _ in 0..head.members() {
            let (name, offset) = (self.name(head)?, self.cursor.read_uvar(offset_size)?);
            let mut shape = Vec::new();
            if head.version == 1 {
                let rank = self.cursor.read_bytes(12)?[0];
                shape = self.lens(4)?;
                shape.truncate(rank.into());
            }
            let datatype = self.datatype(head.depth + 1)?.repeated(&shape);
            members.push(CompoundMember { name, offset, datatype });
        }
        // h5py's spelling of complex numbers.
        if let [real, imaginary] = &members[..]
            && (real.name.as_str(), real.offset, imaginary.name.as_str(), 2 * imaginary.offset)
                == ("r", 0, "i", head.size)
            && members.iter().all(|part| 2 * part.datatype.size == head.size)
            && let (Some(atom), Some(_)) = (complex(&real.datatype), complex(&imaginary.datatype))
        {
            return Ok(Class::Atom { atom, message: self.message(head) });
        }
        Ok(Class::Compound(members))
    }

    /// As in h5py, members read as their numbers, and `FALSE` and `TRUE` as booleans.
    fn enumeration(&mut self, head: Head) -> Result<Class> {
        let base = self.datatype(head.depth + 1)?;
        ensure!(base.atom().is_some(), Corrupt, "The file is damaged: an enum has no numbers.");
        let names = (0..head.members()).map(|_| self.name(head)).collect::<Result<Vec<_>>>()?;
        let values = self.cursor.read_bytes(limits::allocation(names.len() as u64, base.size)?)?;
        let is_bool = (names == ["FALSE", "TRUE"] && values == [0, 1])
            || (names == ["TRUE", "FALSE"] && values == [1, 0]);
        let message = self.message(head);
        Ok(match is_bool {
            true => Class::Atom {
                atom: Atom::Number { dtype: DType::Bool, big_endian: false },
                message,
            },
            false => Class::Enum {
                base: base.into(),
                names: names.into(),
                numbers: values.into(),
                message,
            },
        })
    }

    fn array(&mut self, head: Head) -> Result<Class> {
        let rank = self.cursor.read_u8()?;
        let is_old = usize::from(head.version < 3);
        self.cursor.skip(3 * is_old)?;
        let shape = self.lens(rank)?;
        self.cursor.skip(4 * usize::from(rank) * is_old)?;
        Ok(Class::Array { shape, element: self.datatype(head.depth + 1)?.into() })
    }
}

fn complex(part: &Datatype) -> Option<Atom> {
    match *part.atom()? {
        Atom::Number { dtype, big_endian } if dtype.is_float() => {
            Some(Atom::Number { dtype: DType::number('c', 2 * dtype.size())?, big_endian })
        }
        _ => None,
    }
}

/// The width of a field that HDF5 makes just wide enough for its greatest value.
pub fn bytes_to_hold(greatest: u64) -> usize {
    greatest.max(1).ilog2() as usize / 8 + 1
}
