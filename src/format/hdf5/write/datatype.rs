//! The datatypes that h5py writes, and the message of any datatype.

use super::block::ByteBlock;
use super::heap;
use crate::array::DType;
use crate::format::hdf5::datatype::{
    Atom, Class, CompoundMember, Datatype, FLOATS, bytes_to_hold, class,
};
use crate::format::packed::Padding;

const BIG_ENDIAN: u32 = 1;
const SIGNED: u32 = 0x08;
/// In a float's flags: the mantissa's leading 1 is not stored.
const IMPLIED_BIT: u32 = 0x20;
const PADDED_WITH_ZEROS: u32 = 1;
const FIXED_UTF8: u32 = 0x10;
const VARIABLE_STRING: u32 = 1;
const VARIABLE_UTF8: u32 = 0x100;
/// The version from which names and offsets are not padded.
const PACKED: u8 = 3;

fn head(class: u8, version: u8, flags: u32, size: u64) -> ByteBlock {
    ByteBlock::default().u8(version << 4 | class).uint(flags.into(), 3).u32(size)
}

fn atom(atom: Atom, size: u64, message: ByteBlock) -> Datatype {
    Datatype { size, class: Class::Atom { atom, message: message.0.into() } }
}

/// The type that h5py reads as `dtype`, which is neither a string nor a float of 8 bits.
pub fn number(dtype: DType, big_endian: bool) -> Datatype {
    let (size, order) = (dtype.size() as u64, if big_endian { BIG_ENDIAN } else { 0 });
    let float = FLOATS.iter().find(|float| float.0 == dtype);
    let message = match (dtype, float) {
        (_, Some(&(_, exponent, mantissa))) => {
            let sign_position = u32::from(exponent + mantissa);
            head(class::FLOAT, 1, order | IMPLIED_BIT | sign_position << 8, size)
                .list(&[0, 8 * size], 2)
                .bytes(&[mantissa, exponent, 0, mantissa])
                .u32((1 << (exponent - 1)) - 1)
        }
        (DType::Bool, _) => head(class::ENUM, PACKED, 2, size)
            .bytes(&message(&number(DType::Int8, false)).0)
            .bytes(b"FALSE\0TRUE\0")
            .bytes(&[0, 1]),
        (DType::Complex64 | DType::Complex128, _) => {
            let part = |name: &str| (name.to_owned(), number(dtype.part(), big_endian));
            message(&compound(vec![part("r"), part("i")]))
        }
        (DType::Datetime(unit) | DType::Timedelta(unit), _) => {
            let order = if big_endian { '>' } else { '<' };
            tagged(size, format!("NUMPY:{order}{}8[{}]", dtype.kind(), unit.name()).as_bytes())
        }
        _ => {
            let sign = if dtype.kind() == 'i' { SIGNED } else { 0 };
            head(class::INTEGER, 1, order | sign, size).list(&[0, 8 * size], 2)
        }
    };
    atom(Atom::Number { dtype, big_endian }, size, message)
}

/// One byte, in which PyTables keeps a boolean.
pub fn bit_field() -> Datatype {
    let message = head(class::BITFIELD, 1, 0, 1).list(&[0, 8], 2);
    atom(Atom::Number { dtype: DType::UInt8, big_endian: false }, 1, message)
}

/// A type of strings of one width with a greater width, and with its padding and character set.
pub fn widened(text: &Datatype, size: u64) -> Option<Datatype> {
    let Class::Atom { atom: kind @ Atom::FixedText(_), message } = &text.class else { return None };
    let size = size.max(text.size);
    Some(atom(kind.clone(), size, ByteBlock::of(message.get(..4)?).u32(size)))
}

pub fn opaque(size: u64) -> Datatype {
    atom(Atom::Opaque, size, tagged(size, b""))
}

/// An opaque type's message. HDF5 refuses a tag that is not padded to a multiple of 8 bytes.
fn tagged(size: u64, tag: &[u8]) -> ByteBlock {
    let len = (tag.len() as u64).next_multiple_of(8).min(248);
    head(class::OPAQUE, 1, len as u32, size).bytes(tag).padded_to(8 + len)
}

pub fn fixed_text(size: u64, is_utf8: bool) -> Datatype {
    let flags = PADDED_WITH_ZEROS | if is_utf8 { FIXED_UTF8 } else { 0 };
    atom(Atom::FixedText(Padding::Zeros), size, head(class::STRING, 1, flags, size))
}

pub fn text() -> Datatype {
    variable(Class::Text { flags: VARIABLE_STRING | VARIABLE_UTF8 })
}

pub fn is_called_ascii(datatype: &Datatype) -> bool {
    match &datatype.class {
        Class::Text { flags } => flags & VARIABLE_UTF8 == 0,
        Class::Atom { message, .. } => {
            message[0] & 0xf == class::STRING && u32::from(message[1]) & FIXED_UTF8 == 0
        }
        _ => false,
    }
}

/// A string or a sequence in the heap.
pub fn variable(class: Class) -> Datatype {
    Datatype { size: heap::ELEMENT_BYTES, class }
}

pub fn reference() -> Datatype {
    Datatype { size: 8, class: Class::Reference { is_region: false } }
}

/// With no room between its members.
pub fn compound(members: Vec<(String, Datatype)>) -> Datatype {
    let mut size = 0u64;
    let place = |(name, datatype): (String, Datatype)| {
        let offset = size;
        size = size.saturating_add(datatype.size);
        CompoundMember { name, offset, datatype }
    };
    let class = Class::Compound(members.into_iter().map(place).collect());
    Datatype { size, class }
}

/// Whether an element of a stored type can be copied, byte for byte, to one of another.
pub fn has_same_bytes(stored: &Datatype, other: &Datatype) -> bool {
    stored.is_self_contained() && message(stored).0 == message(other).0
}

pub fn message(datatype: &Datatype) -> ByteBlock {
    let size = datatype.size;
    // A type may not be of an earlier version than those within it.
    let version = |inner: &ByteBlock| inner.0[0] >> 4;
    match &datatype.class {
        Class::Atom { message, .. } if message[0] & 0xf == class::OPAQUE => {
            tagged(size, &message[8..])
        }
        Class::Atom { message, .. } | Class::Enum { message, .. } => ByteBlock::of(message),
        Class::Text { flags } => {
            head(class::VARIABLE, 1, *flags, size).bytes(&message(&number(DType::UInt8, false)).0)
        }
        Class::Sequence(item) => {
            let item = message(item);
            head(class::VARIABLE, version(&item), 0, size).bytes(&item.0)
        }
        Class::Reference { is_region } => head(class::REFERENCE, 1, (*is_region).into(), size),
        Class::Array { shape, element } => {
            let element = message(element);
            head(class::ARRAY, version(&element).max(PACKED), 0, size)
                .u8(shape.len() as u8)
                .list(shape, 4)
                .bytes(&element.0)
        }
        Class::Compound(members) => {
            let (mut body, mut latest) = (ByteBlock::default(), PACKED);
            for CompoundMember { name, offset, datatype } in members {
                let inner = message(datatype);
                latest = latest.max(version(&inner));
                let named = body.bytes(name.as_bytes()).u8(0);
                body = named.uint(*offset, bytes_to_hold(size)).bytes(&inner.0);
            }
            head(class::COMPOUND, latest, members.len() as u32, size).bytes(&body.0)
        }
    }
}
