//! A tar of samples as one record array.

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::KEY;
use super::column::{Coding, Files, MemberDecoder};
use super::samples::{archive_of, divide};
use crate::array::{Dense, Strings};
use crate::format::file_names::{is_skipped, listed};
use crate::format::tar::{Archive, Body};
use crate::format::{Format, Note, Opened};
use crate::source::pace::Pace;
use crate::source::task::step;
use crate::source::{Source, Store};
use crate::tree::{Array, Node, Path, Stored};
use crate::{Result, limits};

/// What the reader leaves on the root: for each suffix, the bytes of its files.
pub struct Members(pub HashMap<String, Array>);

#[derive(Default)]
struct Samples<'a> {
    keys: Strings,
    columns: Vec<SuffixColumn>,
    /// Each file's column, name and bytes, in the archive's order.
    files: Vec<(usize, &'a str, Range<u64>)>,
    skipped: Vec<&'a str>,
}

struct SuffixColumn {
    suffix: String,
    places: Vec<(u64, Range<u64>)>,
}

pub async fn open(store: Rc<dyn Store>) -> Result<Opened> {
    let Some(archive) = archive_of(&*store) else { bail!(Format, "WebDataset is a tar.") };
    let (samples, mut notes) = (group(archive).await?, Vec::new());
    if !samples.skipped.is_empty() {
        let message = format!("These files are in no sample: {}.", listed(&samples.skipped));
        notes.push(Note::new("skipped-files", &"/", message));
    }
    let decoders = decoders(&archive.source, &samples, &mut notes).await?;

    let rows = samples.keys.count() as u64;
    let mut fields = vec![(KEY.to_owned(), Dense::from_strings(samples.keys).into())];
    let mut members = HashMap::default();
    for (SuffixColumn { suffix, places }, decoder) in samples.columns.into_iter().zip(decoders) {
        let files = Files { source: archive.source.clone(), places }.into_array(rows);
        fields.push((suffix.clone(), decoder.decode(&files)));
        members.insert(suffix, files);
    }
    let mut root = Node::from(Array::record(rows, fields));
    root.stored = Stored::new(Members(members));
    Ok(Opened { format: Format::WebDataset, root, notes })
}

/// As in the library, a sample ends where the key changes, and suffixes are in lower case.
async fn group(archive: &Archive) -> Result<Samples<'_>> {
    let (mut samples, mut positions) = (Samples::default(), HashMap::default());
    let (mut last_key, mut pace) = (None, Pace::default());
    for member in &archive.members {
        pace.after(4).await;
        let name = &*member.name;
        let (Some((key, suffix)), Body::Bytes(range)) = (divide(name), &member.body) else {
            samples.skipped.extend((!is_skipped(name)).then_some(name));
            continue;
        };
        if last_key.replace(key) != Some(key) {
            samples.keys.push(key.as_bytes());
        }
        let row = samples.keys.count() as u64 - 1;
        let position = *positions.entry(suffix.to_lowercase()).or_insert_with_key(|suffix| {
            samples.columns.push(SuffixColumn { suffix: suffix.clone(), places: Vec::new() });
            samples.columns.len() - 1
        });
        let column = &mut samples.columns[position];
        ensure!(
            column.suffix != KEY && column.places.last().is_none_or(|last| last.0 != row),
            Corrupt,
            "The sample \"{key}\" has two files of the suffix \"{suffix}\"."
        );
        column.places.push((row, range.clone()));
        samples.files.push((position, name, range.clone()));
        limits::columns(samples.columns.len())?;
    }
    Ok(samples)
}

/// Settles how each column is read, in one pass over the files that are to be decoded.
async fn decoders(
    source: &Source,
    samples: &Samples<'_>,
    notes: &mut Vec<Note>,
) -> Result<Vec<MemberDecoder>> {
    let mut given_up = HashSet::default();
    let mut give_up = |position: usize, name: &str| {
        let suffix = &samples.columns[position].suffix;
        let fault = match Coding::of(suffix) {
            Coding::Integer => "is no integer of 64 bits",
            Coding::Text => "is not UTF-8",
            Coding::Json => "is not valid JSON",
            _ => "is no plain array of the shape and dtype that the others have",
        };
        let message = format!("The column \"{suffix}\" is not decoded, since \"{name}\" {fault}.");
        if given_up.insert(position) {
            notes.push(Note::new("undecoded-files", &Path::default().join(suffix), message));
        }
    };
    let (mut decoders, mut inspected, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for file @ (position, name, range) in &samples.files {
        let size = range.end - range.start;
        if *position == decoders.len() {
            let coding = Coding::of(&samples.columns[*position].suffix);
            let decoder =
                step(|| MemberDecoder::new(coding, &source.slice(range.start, size)?)).await?;
            if coding != Coding::Bytes && matches!(decoder, MemberDecoder::Bytes) {
                give_up(*position, name);
            }
            decoders.push(decoder);
        }
        let wanted = decoders[*position].inspected_bytes();
        if wanted > 0 {
            places.push((inspected.len() as u64, range.start..range.start + wanted.min(size)));
            inspected.push(file);
        }
    }

    let heads = Files { source: source.clone(), places }.into_array(inspected.len() as u64);
    let (mut parts, mut inspected) = (heads.parts(), inspected.into_iter());
    while let Some(part) = parts.next_dense().await? {
        let heads = part.strings().into_iter().flat_map(Strings::iter);
        for (head, (position, name, range)) in heads.zip(&mut inspected) {
            let decoder = &mut decoders[*position];
            if !decoder.fits(head, range.end - range.start) {
                *decoder = decoder.fallback(head);
                give_up(*position, name);
            }
        }
    }
    Ok(decoders)
}
