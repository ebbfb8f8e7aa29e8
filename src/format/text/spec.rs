//! The rows of the text formats in the table of formats.

use super::object::write_verbatim;
use super::open::open;
use super::write::write;
use crate::format::spec::OpenFile;
use crate::format::{Abilities, FormatSpec, Medium, Opener, Structure};

/// Text has no signatures. This is given any file that shows none, and tells the four formats apart.
pub const OPEN: OpenFile = |source, options| Box::pin(open(source, options));

const DELIMITED: Abilities = Abilities {
    structure: Structure::Records,
    suits_any_table: true,
    medium: Medium::Delimited,
    takes_bytes_for_text: false,
    kept_suffixes: &["csv", "tsv", "tab", "txt", "dat", "psv", "json", "jsonl", "ndjson"],
    ..Abilities::PLAIN
};

pub const CSV: FormatSpec = FormatSpec {
    name: "csv",
    title: "CSV",
    suffixes: &["csv"],
    opener: Opener::File { signatures: &[], open: OPEN },
    write: |format, root, sink| Box::pin(async move { write(format, &root.array()?, sink).await }),
    abilities: DELIMITED,
};

pub const TSV: FormatSpec = FormatSpec { name: "tsv", title: "TSV", suffixes: &["tsv"], ..CSV };

pub const JSONL: FormatSpec = FormatSpec {
    name: "jsonl",
    title: "JSON Lines",
    suffixes: &["jsonl", "ndjson"],
    abilities: Abilities { medium: Medium::Text, ..DELIMITED },
    ..CSV
};

pub const JSON: FormatSpec = FormatSpec {
    name: "json",
    title: "JSON",
    suffixes: &["json"],
    write: |format, root, sink| {
        Box::pin(async move {
            if write_verbatim(root, sink).await? {
                Ok(())
            } else {
                (CSV.write)(format, root, sink).await
            }
        })
    },
    abilities: Abilities { suits_any_table: false, ..JSONL.abilities },
    ..CSV
};
