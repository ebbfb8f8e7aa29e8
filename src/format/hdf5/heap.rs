//! Elements that lead elsewhere: variable-length values in the global heap, and references.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use hdf5_reader::io::Cursor;

use super::file::File;
use super::links;
use crate::array::{DType, Dense, Offsets, Ragged, Strings, Values};
use crate::format::packed::{Packed, Special};
use crate::tree::{Content, Meaning};
use crate::{Result, limits};

/// One block of the global heap.
pub struct Collection {
    bytes: Vec<u8>,
    /// By the objects' numbers.
    objects: Vec<Option<Range<usize>>>,
}

impl Collection {
    fn read(file: &File, address: u64) -> Result<Rc<Collection>> {
        file.collections.get_or(address, || {
            let prefix_len = (8 + usize::from(file.length_size)).next_multiple_of(8);
            let prefix = file.read(address, prefix_len as u64)?;
            ensure!(
                prefix.starts_with(b"GCOL"),
                Corrupt,
                "The file is damaged: a heap is not where it should be."
            );
            let bytes =
                file.read(address, Cursor::new(&prefix[8..]).read_length(file.length_size)?)?;
            let mut cursor = Cursor::new(&bytes);
            cursor.skip(prefix_len)?;
            let mut objects = Vec::new();
            while let Ok(head) = cursor.read_bytes(prefix_len) {
                let number = usize::from(u16::from_le_bytes([head[0], head[1]]));
                let len = Cursor::new(&head[8..]).read_length(file.length_size)?;
                if number == 0 || len > cursor.remaining() {
                    break;
                }
                let start = cursor.position();
                objects.resize(objects.len().max(number + 1), None);
                objects[number] = Some(start as usize..(start + len) as usize);
                cursor.set_position((start + len.next_multiple_of(8)).min(cursor.len()));
            }
            let memory = bytes.len() + size_of_val(&objects[..]);
            Ok((Collection { bytes, objects }, memory))
        })
    }

    fn object(&self, number: u32, len: u64) -> Result<&[u8]> {
        let place = self
            .objects
            .get(number as usize)
            .cloned()
            .flatten()
            .filter(|place| len <= place.len() as u64);
        let place = place.ok_or_else(|| {
            error!(Corrupt, "The file is damaged: a value is missing from its heap.")
        })?;
        Ok(&self.bytes[place.start..][..len as usize])
    }
}

/// Text, or a sequence of `items`.
pub struct Variable {
    pub file: Rc<File>,
    pub items: Option<Packed>,
}

impl Special for Variable {
    fn size(&self) -> u64 {
        8 + u64::from(self.file.offset_size)
    }

    fn content(&self) -> Content {
        match &self.items {
            None => Content::Dense(DType::Str),
            Some(items) => Content::Ragged(items.form(&[0]).inside(1).into()),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let item_size = self.items.as_ref().map_or(1, Packed::size);
        let mut places = Vec::new();
        let mut collections = HashMap::default();
        let mut cursor = Cursor::new(bytes);
        while cursor.remaining() > 0 {
            let (count, address, number) = (
                cursor.read_u32_le()?,
                cursor.read_offset(self.file.offset_size)?,
                cursor.read_u32_le()?,
            );
            let count =
                if address == 0 || !self.file.is_defined(address) { 0 } else { u64::from(count) };
            if count > 0 {
                // All are tried before any fails, so that a slow source fetches them together.
                collections.entry(address).or_insert_with(|| Collection::read(&self.file, address));
            }
            places.push((count, address, number));
        }
        let offsets = Offsets::from_sizes(places.iter().map(|place| place.0));
        limits::allocation(offsets.items(), item_size)?;

        let mut strings = Strings::default();
        for (count, address, number) in places {
            strings.push(match collections.get(&address).filter(|_| count > 0) {
                Some(collection) => {
                    collection.as_ref().map_err(Clone::clone)?.object(number, count * item_size)?
                }
                None => &[],
            });
        }
        Ok(match &self.items {
            None => Dense::from_strings(strings).into(),
            Some(items) => {
                let items = items.decode(strings.bytes().to_vec(), &[offsets.items() as usize])?;
                Ragged::new(offsets, items)?.into()
            }
        })
    }
}

/// A reference, which reads as the path of its object. A region's bounds are left out.
pub struct Reference {
    pub file: Rc<File>,
    pub is_region: bool,
}

impl Reference {
    fn target(&self, element: &[u8]) -> Result<u64> {
        let (mut cursor, size) = (Cursor::new(element), self.file.offset_size);
        let address = cursor.read_offset(size)?;
        if !self.is_region || address == 0 || !self.file.is_defined(address) {
            return Ok(address);
        }
        let collection = Collection::read(&self.file, address)?;
        Ok(Cursor::new(collection.object(cursor.read_u32_le()?, size.into())?).read_offset(size)?)
    }
}

impl Special for Reference {
    fn size(&self) -> u64 {
        u64::from(self.file.offset_size) + if self.is_region { 4 } else { 0 }
    }

    fn content(&self) -> Content {
        Content::Dense(DType::Str)
    }

    fn meaning(&self) -> Option<Meaning> {
        Some(Meaning::Reference)
    }

    fn decode(&self, bytes: &[u8]) -> Result<Values> {
        let paths = links::paths(&self.file)?;
        let (mut strings, mut valid) = (Strings::default(), Vec::new());
        for element in bytes.chunks_exact(self.size() as usize) {
            let path = paths.get(&self.target(element)?);
            strings.push(path.map_or(&[], String::as_bytes));
            valid.push(path.is_some().into());
        }
        Ok(Dense::from_strings(strings).with_valid(Some(valid))?.into())
    }
}
