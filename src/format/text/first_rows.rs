//! Opens the first rows of a text, without scanning the rest.

use super::open::open;
use crate::Result;
use crate::format::{OpenOptions, Opened};
use crate::source::Source;

/// The starts that are tried in turn, until one has the rows.
const START_BYTES: [u64; 4] = [128 << 10, 1 << 20, 8 << 20, 64 << 20];

/// `start` gives so many of the text's first bytes. `None` if the text has to be opened whole: it
/// is short, or one JSON object, or has a fault, of which only that gives the true account.
pub async fn open_first_rows(
    start: impl AsyncFn(u64) -> Result<Vec<u8>>,
    rows: u64,
    options: &OpenOptions,
) -> Result<Option<Opened>> {
    for len in START_BYTES {
        let mut text = start(len).await?;
        if (text.len() as u64) < len {
            break;
        }
        // No character is cut in two at a line's end, which has a second byte in UTF-16.
        if let Some(last) = memchr::memrchr(b'\n', &text[..text.len() - 1]) {
            text.truncate(last + 1 + usize::from(last % 2 == 0 && text[last + 1] == 0));
        }
        let options = OpenOptions { is_cut_short: true, ..options.clone() };
        let opened = open(Source::new(text), &options).await.ok();
        let has_rows =
            |opened: &Opened| opened.root.as_array().is_some_and(|own| own.len() == rows);
        if opened.as_ref().is_some_and(has_rows) {
            return Ok(opened);
        }
    }
    Ok(None)
}
