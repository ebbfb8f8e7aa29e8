//! Rows as JSON Lines, or as one JSON array.

use super::cells::JsonText;
use super::{Speller, warn, warn_of_labels};
use crate::Finding;
use crate::array::Values;
use crate::format::Sink;
use crate::tree::Form;

pub struct Writer {
    is_array: bool,
    has_rows: bool,
    /// Each column's name, and whether it has held a NaN or an infinity.
    columns: Vec<(String, bool)>,
}

impl Writer {
    pub fn begin(
        is_array: bool,
        fields: &[(String, Form)],
        sink: &mut Sink,
        out: &mut Vec<u8>,
    ) -> Self {
        fields.iter().for_each(|(name, form)| warn_of_labels(&mut sink.warnings, name, form));
        out.extend(is_array.then_some(b'['));
        let columns = fields.iter().map(|(name, _)| (name.clone(), false)).collect();
        Writer { is_array, has_rows: false, columns }
    }
}

impl Speller for Writer {
    fn rows(&mut self, columns: &[(String, Values)], rows: usize, out: &mut Vec<u8>) {
        let mut json = JsonText { out, is_beyond_json: false };
        for row in 0..rows {
            if self.is_array {
                json.out.extend_from_slice(if self.has_rows { b",\n" } else { b"\n" });
            }
            self.has_rows = true;
            json.out.push(b'{');
            for (position, (name, values)) in columns.iter().enumerate() {
                json.key(position, name);
                json.value(values, 1, row);
                self.columns[position].1 |= std::mem::take(&mut json.is_beyond_json);
            }
            json.out.extend_from_slice(if self.is_array { b"}" } else { b"}\n" });
        }
    }

    fn finish(&mut self, out: &mut Vec<u8>, warnings: &mut Vec<Finding>) {
        if self.is_array {
            out.extend_from_slice(b"\n]\n");
        }
        for (name, _) in self.columns.iter().filter(|(_, is_beyond_json)| *is_beyond_json) {
            let message = "NaN and Infinity are written as Python writes them, which a strict JSON parser refuses.";
            warn(warnings, "not-finite", name, message.into());
        }
    }
}
