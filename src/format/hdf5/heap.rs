//! The global heap, which holds variable-length values.

use std::ops::Range;
use std::rc::Rc;

use super::file::File;
use crate::Result;
use crate::budget::{Cache, Shelf};

pub struct Heap {
    file: Rc<File>,
    collections: Cache<Collection>,
}

/// One block of the global heap.
pub struct Collection {
    bytes: Vec<u8>,
    /// By the objects' numbers.
    objects: Vec<Option<Range<usize>>>,
}

impl Heap {
    pub fn new(file: Rc<File>) -> Heap {
        Heap { file, collections: Cache::new(Shelf::Chunks) }
    }

    pub fn collection(&self, address: u64) -> Result<Rc<Collection>> {
        let file = &self.file;
        self.collections.get_or(address, || {
            let prefix_len = (8 + usize::from(file.length_size)).next_multiple_of(8);
            let prefix = file.read(address, prefix_len as u64)?;
            ensure!(
                prefix.starts_with(b"GCOL"),
                Corrupt,
                "The file is damaged: a heap is not where it should be."
            );
            let length_in = |prefix: &[u8]| unsigned(&prefix[8..][..file.length_size.into()]);
            let bytes = file.read(address, length_in(&prefix))?;
            let (mut objects, mut start) = (Vec::new(), prefix_len);
            while let Some(head) = bytes.get(start..start + prefix_len) {
                start += prefix_len;
                let (number, len) = (unsigned(&head[..2]) as usize, length_in(head));
                if number == 0 || len > (bytes.len() - start) as u64 {
                    break;
                }
                objects.resize(objects.len().max(number + 1), None);
                objects[number] = Some(start..start + len as usize);
                start += (len as usize).next_multiple_of(8);
            }
            let memory = bytes.len() + size_of_val(&objects[..]);
            Ok((Collection { bytes, objects }, memory))
        })
    }
}

/// A little-endian number. The library's cursor would allocate for each, of which a heap has thousands.
pub fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

impl Collection {
    pub fn object(&self, number: u32, len: u64) -> Result<&[u8]> {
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
