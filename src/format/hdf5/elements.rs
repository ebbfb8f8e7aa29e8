//! How the elements of each datatype become values.

use std::rc::Rc;

use hdf5_reader::io::Cursor;

use super::datatype::{Atom, Bits, Class, CompoundMember, Datatype};
use super::file::File;
use super::heap::{Heap, unsigned};
use super::links::Directory;
use crate::array::{DType, Dense, Number, Offsets, Ragged, Strings, Values, sort_by_key};
use crate::format::packed::{Field, Packed, Special, contiguous};
use crate::source::Source;
use crate::tree::{Content, Form, LogicalType, Members};
use crate::{Result, limits};

/// All that an element can lead to: the heap for its values, or an object for a reference.
pub struct ElementDecoder {
    pub file: Rc<File>,
    pub directory: Directory,
    heap: Heap,
}

impl ElementDecoder {
    pub fn new(file: Rc<File>) -> Rc<ElementDecoder> {
        let (directory, heap) = (Directory::new(file.clone()), Heap::new(file.clone()));
        Rc::new(ElementDecoder { file, directory, heap })
    }

    pub fn packed(self: &Rc<Self>, datatype: &Datatype) -> Result<Packed> {
        let (size, decoder) = (datatype.size, self.clone());
        let packed = match &datatype.class {
            Class::Atom { atom, .. } => match *atom {
                Atom::Number { dtype, big_endian } => Packed::Number { dtype, big_endian },
                Atom::Bits(bits) => special(OddInteger { size: size as usize, bits }),
                Atom::FixedText(padding) => Packed::Bytes { size, padding },
                Atom::Opaque => Packed::Opaque { size },
                Atom::Unsupported(ref error) => return Err(error.clone()),
            },
            Class::Enum { base, names, numbers, .. } => {
                let base = self.packed(base)?;
                match base.form(&[]) {
                    Form { shape, content: Content::Dense(dtype), .. } if shape.is_empty() => {
                        special(Enumeration::new(base, dtype, names, numbers)?)
                    }
                    _ => base,
                }
            }
            Class::Text { .. } => special(Variable { decoder, items: None }),
            Class::Sequence(item) => special(Variable { decoder, items: Some(self.packed(item)?) }),
            &Class::Reference { is_region } => special(Reference { decoder, is_region }),
            Class::Array { shape, element } => {
                Packed::Array { shape: shape.clone(), element: self.packed(element)?.into() }
            }
            Class::Compound(members) => {
                let field = |CompoundMember { name, offset, datatype }: &CompoundMember| {
                    Ok(Field {
                        name: name.clone(),
                        offset: *offset,
                        packed: self.packed(datatype)?,
                    })
                };
                Packed::Record { size, fields: members.iter().map(field).collect::<Result<_>>()? }
            }
        };
        ensure!(
            size > 0 && packed.size() == size,
            Corrupt,
            "The file is damaged: a datatype has the wrong size."
        );
        Ok(packed)
    }
}

fn special(element: impl Special + 'static) -> Packed {
    Packed::Special(Rc::new(element))
}

/// Text, or a sequence of `items`.
struct Variable {
    decoder: Rc<ElementDecoder>,
    items: Option<Packed>,
}

/// Where the heap has a value, and how many items that has.
#[derive(Clone, Copy)]
struct Place {
    count: u64,
    address: u64,
    number: u32,
}

impl Variable {
    fn item_size(&self) -> u64 {
        self.items.as_ref().map_or(1, Packed::size)
    }

    fn places(&self, elements: &[u8]) -> Vec<Place> {
        let file = &self.decoder.file;
        let place = |element: &[u8]| {
            let (count, rest) = element.split_at(4);
            let (address, number) = rest.split_at(file.offset_size.into());
            let address = unsigned(address);
            let count = if address == 0 || !file.is_defined(address) { 0 } else { unsigned(count) };
            Place { count, address, number: unsigned(number) as u32 }
        };
        elements.chunks_exact(self.size() as usize).map(place).collect()
    }

    /// The items at some places, end to end, and the offsets that count them.
    fn fetch(&self, places: &[Place]) -> Result<(Offsets, Vec<u8>)> {
        let (offsets, size) =
            (Offsets::from_sizes(places.iter().map(|place| place.count)), self.item_size());
        let len = limits::allocation(offsets.items(), size)?;
        let filled: Vec<usize> = (0..places.len()).filter(|&at| places[at].count > 0).collect();
        let address = |&at: &usize| places[at].address;
        let mut runs: Vec<_> = filled.chunk_by(|one, next| address(one) == address(next)).collect();
        sort_by_key(&mut runs, |run| address(&run[0]));
        // One collection is held at a time, since each may be far larger than what is wanted of it.
        // All are tried before any fails, so that a slow source fetches them together.
        let (mut items, mut outcome) = (vec![0; len], Ok(()));
        for sharing in runs.chunk_by(|one, next| address(&one[0]) == address(&next[0])) {
            let collection = self.decoder.heap.collection(address(&sharing[0][0]));
            outcome = outcome.and(collection.and_then(|collection| {
                sharing.iter().copied().flatten().try_for_each(|&at| {
                    let object = collection.object(places[at].number, places[at].count * size)?;
                    let start = (offsets.pointers()[at] * size) as usize;
                    items[start..][..object.len()].copy_from_slice(object);
                    Ok(())
                })
            }));
        }
        outcome.map(|()| (offsets, items))
    }
}

impl Special for Variable {
    fn size(&self) -> u64 {
        8 + u64::from(self.decoder.file.offset_size)
    }

    fn content(&self) -> Content {
        match &self.items {
            None => Content::Dense(DType::Str),
            Some(items) => Content::Ragged(items.form(&[0]).inside(1).into()),
        }
    }

    fn is_uneven(&self) -> bool {
        true
    }

    fn weigh(&self, bytes: &[u8], limit: u64) -> Result<u64> {
        let places = self.places(bytes);
        let count: u64 = places.iter().map(|place| place.count).sum();
        match (&self.items, count.saturating_mul(self.item_size())) {
            (Some(items), own) if items.is_uneven() && own <= limit => {
                items.weigh(&self.fetch(&places)?.1, limit)
            }
            (_, own) => Ok(own),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let (offsets, bytes) = self.fetch(&self.places(bytes))?;
        Ok(match &self.items {
            None => Dense::from_strings(Strings::from_parts(offsets, bytes)).into(),
            Some(items) => {
                let items = items.decode(bytes, &[offsets.items() as usize])?;
                Ragged::new(offsets, items)?.into()
            }
        })
    }
}

/// A reference, which reads as the path of its object. A region's bounds are left out.
struct Reference {
    decoder: Rc<ElementDecoder>,
    is_region: bool,
}

impl Reference {
    fn target(&self, element: &[u8]) -> Result<u64> {
        let (mut cursor, size) = (Cursor::new(element), self.decoder.file.offset_size);
        let address = cursor.read_offset(size)?;
        if !self.is_region || address == 0 || !self.decoder.file.is_defined(address) {
            return Ok(address);
        }
        let collection = self.decoder.heap.collection(address)?;
        Ok(Cursor::new(collection.object(cursor.read_u32_le()?, size.into())?).read_offset(size)?)
    }
}

impl Special for Reference {
    fn size(&self) -> u64 {
        u64::from(self.decoder.file.offset_size) + if self.is_region { 4 } else { 0 }
    }

    fn content(&self) -> Content {
        Content::Dense(DType::Str)
    }

    fn logical_type(&self) -> Option<LogicalType> {
        Some(LogicalType::Reference)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let (mut strings, mut valid) = (Strings::default(), Vec::new());
        for element in bytes.chunks_exact(self.size() as usize) {
            let path = self.decoder.directory.path_of(self.target(element)?)?;
            strings.push(path.map_or(&[], str::as_bytes));
            valid.push(path.is_some().into());
        }
        Ok(Dense::from_strings(strings).with_valid(Some(valid))?.into())
    }
}

/// An enum's numbers.
struct Enumeration {
    base: Packed,
    dtype: DType,
    members: Members,
}

impl Enumeration {
    fn new(base: Packed, dtype: DType, names: &[String], numbers: &[u8]) -> Result<Enumeration> {
        let shape = vec![names.len() as u64];
        let numbers = contiguous(Source::new(numbers.to_vec()), base.clone(), shape)?;
        let numbers = numbers.read_all()?.into_dense()?;
        let whole = numbers.numbers().map(|number| match number {
            Number::Int(int) => int,
            Number::Float(float) => float as i128,
        });
        Ok(Enumeration { base, dtype, members: names.iter().cloned().zip(whole).collect() })
    }
}

impl Special for Enumeration {
    fn size(&self) -> u64 {
        self.base.size()
    }

    fn content(&self) -> Content {
        Content::Dense(self.dtype)
    }

    fn logical_type(&self) -> Option<LogicalType> {
        Some(LogicalType::Enum(self.members.clone()))
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        self.base.decode(bytes.to_vec(), &[bytes.len() / self.size() as usize])
    }
}

struct OddInteger {
    size: usize,
    bits: Bits,
}

impl Special for OddInteger {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn content(&self) -> Content {
        Content::Dense(self.bits.dtype)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let Bits { dtype, big_endian, offset, count } = self.bits;
        let decode = |element: &[u8]| {
            let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
            let word = if big_endian {
                element.iter().fold(0, append)
            } else {
                element.iter().rev().fold(0, append)
            };
            let (at_top, unused) = (word << (64 - offset - count), 64 - count);
            Number::Int(if dtype.kind() == 'i' {
                (at_top as i64 >> unused).into()
            } else {
                (at_top >> unused).into()
            })
        };
        Ok(Dense::collect(dtype, &mut bytes.chunks_exact(self.size).map(decode))?.into())
    }
}
