//! The values of a chunk's pages: codes of a dictionary until that is too large, and then plain.

use std::mem::take;

use arrow_data::ArrayData;
use deckle_kernels::parquet::{Dictionary, hybrid};

use super::levels::Leaf;
use super::physical::Physical;
use super::statistics::Statistics;
use crate::format::arrow::parquet::hybrid::bit_width;

/// A dictionary of this size takes no more entries, unless they are categories.
const DICTIONARY_BYTES: usize = 1 << 20;
/// In place of the code of a category that is no entry.
const UNLISTED: u32 = u32::MAX;

pub struct PageValues {
    physical: Physical,
    pub dictionary: Dictionary,
    /// Whether the page has `codes` rather than `plain` values.
    pub is_coded: bool,
    codes: Vec<u32>,
    plain: Vec<u8>,
    /// The code of each category so far.
    category_codes: Vec<u32>,
}

impl PageValues {
    pub fn new(physical: Physical) -> PageValues {
        PageValues {
            physical,
            dictionary: Dictionary::new(physical.width),
            is_coded: !physical.is_boolean,
            codes: Vec::new(),
            plain: Vec::new(),
            category_codes: Vec::new(),
        }
    }

    /// Makes entries of a leaf's new categories, in their order and whether they are used or not.
    /// The dictionary is the only place where pandas and pyarrow look for them.
    pub fn list_categories(&mut self, leaf: &Leaf) {
        let [categories] = leaf.data.child_data() else { return };
        let new = self.category_codes.len() as u32..categories.len() as u32;
        let new: Vec<u32> = new.filter(|&key| categories.is_valid(key as usize)).collect();
        self.list(categories, &new);
    }

    pub fn append(&mut self, leaf: &Leaf, positions: &[u32]) {
        let [categories] = leaf.data.child_data() else {
            return self.append_plain(self.physical.plain(leaf.data, positions));
        };
        let keys: Vec<u32> = positions.iter().map(|&at| leaf.keys[at as usize]).collect();
        if !self.is_coded {
            return self.append_plain(self.physical.plain(categories, &keys));
        }
        self.list(categories, &keys);
        self.codes.extend(keys.iter().map(|&key| self.category_codes[key as usize]));
    }

    /// Whether the page has to end, since the dictionary is full or the values take `most` bytes.
    pub fn is_full(&self, most: usize) -> bool {
        self.has_overflowed() || self.plain.len() >= most
    }

    /// Appends the values to a page that has `nulls` besides, and starts the next page.
    pub fn end_page(&mut self, nulls: usize, page: &mut Vec<u8>, statistics: &mut Statistics) {
        let (plain, codes) = (take(&mut self.plain), take(&mut self.codes));
        if self.is_coded {
            statistics.add_page(&self.dictionary.used(&codes), nulls);
            let width = bit_width(self.dictionary.count().saturating_sub(1).max(1) as u32);
            page.push(width);
            hybrid::codes(&codes, width, page);
            self.is_coded = !self.has_overflowed();
        } else {
            statistics.add_page(&plain, nulls);
            match self.physical.is_boolean {
                true => hybrid::flags(&plain, page),
                false => page.extend_from_slice(&plain),
            }
        }
    }

    fn has_overflowed(&self) -> bool {
        let is_categorical = !self.category_codes.is_empty();
        self.is_coded && !is_categorical && self.dictionary.plain().len() >= DICTIONARY_BYTES
    }

    fn append_plain(&mut self, plain: Vec<u8>) {
        if self.is_coded {
            self.dictionary.encode(&plain, &mut self.codes);
        } else if self.plain.is_empty() {
            self.plain = plain;
        } else {
            self.plain.extend_from_slice(&plain);
        }
    }

    /// Gives a code to each category at `keys` that has none.
    fn list(&mut self, categories: &ArrayData, keys: &[u32]) {
        self.category_codes.resize(categories.len(), UNLISTED);
        let mut code = Vec::new();
        for &key in keys {
            if self.category_codes[key as usize] == UNLISTED {
                code.clear();
                self.dictionary.encode(&self.physical.plain(categories, &[key]), &mut code);
                self.category_codes[key as usize] = code[0];
            }
        }
    }
}
