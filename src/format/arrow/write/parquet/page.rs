//! A page as it goes into the file: its header, and its compressed body.

use deckle_kernels::parquet::hybrid;
use deckle_kernels::parquet::plain::push_string;
use parquet::basic::{Encoding, PageType};

use super::thrift::Struct;
use crate::Result;
use crate::format::arrow::codec::Codec;
use crate::format::arrow::parquet::hybrid::bit_width;
use crate::format::arrow::write::refusal::refused;
use crate::source::task::step;

pub struct Page {
    pub kind: PageType,
    pub encoding: Encoding,
    /// How many `bytes` there would be without compression.
    pub size: u64,
    pub bytes: Vec<u8>,
}

impl Page {
    /// `count` is the number of slots or of entries.
    pub async fn new(
        kind: PageType,
        encoding: Encoding,
        count: usize,
        body: &[u8],
        codec: Option<Codec>,
    ) -> Result<Page> {
        let failure = || refused("a page cannot be compressed");
        let compress = |codec: Codec| codec.compress(body).ok_or_else(failure);
        let compressed = step(|| codec.map(compress).transpose()).await?;
        let stored = compressed.as_deref().unwrap_or(body);
        let small = |len: usize| i32::try_from(len).map_err(|_| refused("a page is over 2 GiB"));
        let (mut header, mut details) = (Struct::default(), Struct::default());
        header.int(1, kind as i32).int(2, small(body.len())?).int(3, small(stored.len())?);
        details.int(1, small(count)?).int(2, encoding as i32);
        if kind == PageType::DICTIONARY_PAGE {
            header.nested(7, &details);
        } else {
            let of_levels = Encoding::RLE as i32;
            header.nested(5, details.int(3, of_levels).int(4, of_levels));
        }
        let header = header.finish();
        let size = (header.len() + body.len()) as u64;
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
