//! JSON values that another format holds one by one, typed and spelled as those of JSON Lines are.

use super::column::{Notation, Place};
use super::json;
use super::lines::LineCounter;
use super::shape::Shape;
use crate::Result;
use crate::array::Values;
use crate::format::OpenOptions;
use crate::tree::Form;

/// The type of some JSON documents, each of which is one value of a column.
pub struct Documents {
    shape: Shape,
    notation: Notation,
}

impl Documents {
    pub fn new() -> Result<Documents> {
        Ok(Documents { shape: Shape::default(), notation: Notation::new(&OpenOptions::default())? })
    }

    /// Widens the type to hold a document, and tells whether that is well formed.
    pub fn note(&mut self, document: &[u8]) -> bool {
        let cell = value_in(document);
        // A number is only known to have ended once something follows it.
        let is_sound = json::value_len(&[cell, b"\n"].concat()) == Ok(cell.len())
            && simdutf8::basic::from_utf8(cell).is_ok();
        if is_sound {
            let lines = &LineCounter::new(cell, 1, b'\n');
            self.shape.note(&self.notation, Place { cell, lines });
        }
        is_sound
    }

    /// The form of one value.
    pub fn form(&self) -> Form {
        self.shape.form(&self.notation)
    }

    /// The values of documents that were noted. An empty one is missing.
    pub fn values(&self, documents: &mut dyn Iterator<Item = &[u8]>) -> Result<Values> {
        self.shape.values(&self.notation, &documents.map(value_in).collect::<Vec<_>>())
    }
}

fn value_in(document: &[u8]) -> &[u8] {
    document.strip_prefix(super::original::BYTE_ORDER_MARK).unwrap_or(document).trim_ascii()
}
