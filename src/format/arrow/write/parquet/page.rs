//! A page as it goes into the file: its header, and its compressed body.

use deckle_kernels::parquet::hybrid;
use deckle_kernels::parquet::plain::push_string;
use parquet::basic::{Encoding, PageType};

use super::thrift::Struct;
use crate::Result;
use crate::format::arrow::parquet::hybrid::bit_width;
use crate::format::arrow::write::refusal::refused;

pub struct Page {
    pub kind: PageType,
    pub encoding: Encoding,
    /// How many `bytes` there would be without compression.
    pub size: u64,
    pub bytes: Vec<u8>,
}

/// A page whose body is still being compressed.
pub struct PageDraft {
    pub kind: PageType,
    pub encoding: Encoding,
    /// The number of slots or of entries.
    pub count: usize,
    /// The bytes of its body without compression.
    pub len: usize,
}

impl PageDraft {
    pub fn finish(self, stored: &[u8]) -> Result<Page> {
        let PageDraft { kind, encoding, count, len } = self;
        let small = |len: usize| i32::try_from(len).map_err(|_| refused("a page is over 2 GiB"));
        let (mut header, mut details) = (Struct::default(), Struct::default());
        header.int(1, kind as i32).int(2, small(len)?).int(3, small(stored.len())?);
        details.int(1, small(count)?).int(2, encoding as i32);
        if kind == PageType::DICTIONARY_PAGE {
            header.nested(7, &details);
        } else {
            let of_levels = Encoding::RLE as i32;
            header.nested(5, details.int(3, of_levels).int(4, of_levels));
        }
        let header = header.finish();
        let size = (header.len() + len) as u64;
        Ok(Page { kind, encoding, size, bytes: [&header, stored].concat() })
    }
}

/// Appends levels up to `highest`, led by their size. If they can only be 0, they are left out.
pub fn append_levels(levels: &[u8], highest: i16, body: &mut Vec<u8>) {
    if highest > 0 {
        let mut runs = Vec::new();
        hybrid::levels(levels, bit_width(highest as u32), &mut runs);
        push_string(&runs, body);
    }
}
