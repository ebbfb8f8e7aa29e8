//! Text in the caller's encoding, as a source of UTF-8.

use std::ops::Range;

use super::{count_lines, excerpt};
use crate::Result;
use crate::source::task::{Stage, step};
use crate::source::{Backend, Source};
use decoder::Decoder;

/// Pieces of about this size are decoded alone.
const PIECE_BYTES: u64 = 256 << 10;

/// Fails unless `text`, which starts on `first_line`, is UTF-8.
pub fn check_utf8(text: &[u8], first_line: u64) -> Result<()> {
    if simdutf8::basic::from_utf8(text).is_ok() {
        return Ok(());
    }
    let valid = &text[..str::from_utf8(text).map_or_else(|error| error.valid_up_to(), str::len)];
    let word = valid.iter().rposition(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    bail!(
        Encoding,
        "Line {} is not valid UTF-8: `{}`. Set the option `encoding` to the file's, such as \"windows-1252\" or \"utf-16le\".",
        first_line + count_lines(valid),
        excerpt(&text[word.map_or(0, |before| before + 1)..])
    )
}

/// The source as UTF-8, and the encoding's own name.
pub async fn decoded(source: Source, label: &str) -> Result<(Source, String)> {
    let name = Decoder::new(label).map(|decoder| decoder.name()).ok_or_else(|| {
        error!(
            Argument,
            "The option `encoding` is \"{label}\", which is not known. Use a WHATWG label such as \"windows-1252\"."
        )
    })?;
    if name == "utf-8" {
        return Ok((source, name));
    }
    let mut text = Decoded { source, name: name.clone(), starts: vec![(0, 0)] };
    let (mut stored, mut size) = (0, 0);
    let stage = Stage::begin();
    while stored < text.source.size() {
        let mut piece = step(|| text.source.read_up_to(stored, PIECE_BYTES)).await?;
        if stored + (piece.len() as u64) < text.source.size() {
            piece.truncate(border(&piece, &name));
        }
        size += text.decode(&piece, stored)?.len() as u64;
        stored += piece.len() as u64;
        text.starts.push((stored, size));
        stage.report(stored, text.source.size());
    }
    Ok((Source::new(text), name))
}

/// A place after a line break or, failing that, after punctuation. Neither is part of a character.
fn border(piece: &[u8], encoding: &str) -> usize {
    let after_last = |is_wanted: fn(u8) -> bool| match encoding {
        "utf-16le" => piece.chunks(2).rposition(|unit| unit[1] == 0).map(|at| 2 * at + 2),
        "utf-16be" => piece.chunks(2).rposition(|unit| unit[0] == 0).map(|at| 2 * at + 2),
        _ => piece.iter().rposition(|&byte| is_wanted(byte)).map(|at| at + 1),
    };
    after_last(|byte| byte == b'\n')
        .or_else(|| after_last(|byte| byte < b'0'))
        .unwrap_or(piece.len())
}

struct Decoded {
    source: Source,
    name: String,
    /// Where each piece starts, as stored and as decoded, and then where the last ends.
    starts: Vec<(u64, u64)>,
}

impl Decoded {
    fn decode(&self, bytes: &[u8], offset: u64) -> Result<String> {
        Decoder::new(&self.name).and_then(|decoder| decoder.decode(bytes)).ok_or_else(|| {
            error!(
                Encoding,
                "The bytes from {offset} to {} are not valid {}. Set the option `encoding` to the file's.",
                offset + bytes.len() as u64,
                self.name
            )
        })
    }

    /// The stored bytes that hold a range of the text, and where their own text starts.
    fn stored(&self, range: &Range<u64>) -> (Range<u64>, u64) {
        let first = self.starts[self.starts.partition_point(|start| start.1 <= range.start) - 1];
        let end = self.starts[self.starts.partition_point(|start| start.1 < range.end)];
        (first.0..end.0.max(first.0), first.1)
    }
}

impl Backend for Decoded {
    fn size(&self) -> u64 {
        self.starts[self.starts.len() - 1].1
    }

    fn gap(&self) -> u64 {
        PIECE_BYTES
    }

    fn prepare(&self, ranges: &[Range<u64>]) -> Result<()> {
        self.source.announce(&ranges.iter().map(|range| self.stored(range).0).collect::<Vec<_>>())
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let (stored, start) = self.stored(&(offset..offset + into.len() as u64));
        let text =
            self.decode(&self.source.read(stored.start, stored.end - stored.start)?, stored.start)?;
        let wanted = text
            .as_bytes()
            .get((offset - start) as usize..)
            .and_then(|rest| rest.get(..into.len()));
        into.copy_from_slice(wanted.ok_or_else(super::changed)?);
        Ok(())
    }
}

/// The host's decoder, which costs the binary nothing.
#[cfg(target_arch = "wasm32")]
mod decoder {
    use js_sys::{Object, Reflect};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        type TextDecoder;

        #[wasm_bindgen(constructor, catch)]
        fn new(label: &str, options: &Object) -> Result<TextDecoder, JsValue>;

        #[wasm_bindgen(method, getter)]
        fn encoding(this: &TextDecoder) -> String;

        #[wasm_bindgen(method, catch)]
        fn decode(this: &TextDecoder, bytes: &[u8], options: &Object) -> Result<String, JsValue>;
    }

    pub struct Decoder(TextDecoder);

    impl Decoder {
        pub fn new(label: &str) -> Option<Decoder> {
            TextDecoder::new(label, &enabled(&["fatal", "ignoreBOM"])).ok().map(Decoder)
        }

        pub fn name(&self) -> String {
            self.0.encoding()
        }

        /// As a stream, because Node otherwise takes windows-1252 for Latin-1, and loses the euro.
        pub fn decode(&self, bytes: &[u8]) -> Option<String> {
            let text = self.0.decode(bytes, &enabled(&["stream"])).ok()?;
            Some(text + &self.0.decode(&[], &enabled(&[])).ok()?)
        }
    }

    fn enabled(names: &[&str]) -> Object {
        let options = Object::new();
        for &name in names {
            Reflect::set(&options, &name.into(), &JsValue::TRUE).unwrap_throw();
        }
        options
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod decoder {
    pub struct Decoder(&'static encoding_rs::Encoding);

    impl Decoder {
        pub fn new(label: &str) -> Option<Decoder> {
            encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Decoder)
        }

        pub fn name(&self) -> String {
            self.0.name().to_ascii_lowercase()
        }

        pub fn decode(&self, bytes: &[u8]) -> Option<String> {
            self.0.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
        }
    }
}
