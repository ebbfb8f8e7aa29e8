//! Opens JSON Lines, a JSON array, or one JSON object that holds a table.

use super::input::{Opening, Outcome};
use crate::array::Object;
use crate::format::Format;
use crate::format::options::Orient;
use crate::format::text::column::Notation;
use crate::format::text::document::{self, Document, DocumentTable, Rearranged};
use crate::format::text::dtypes::impose;
use crate::format::text::grid::Syntax;
use crate::format::text::json::{self, Json, LONE_COLUMN};
use crate::format::text::lines::check_utf8;
use crate::format::text::notes::{Notes, note_columns};
use crate::format::text::original::Framing;
use crate::format::text::pass::Body;
use crate::format::text::read::Scanned;
use crate::format::text::scan::Scan;
use crate::source::Source;
use crate::source::pace::Pace;
use crate::source::task::step;
use crate::tree::Attributes;
use crate::{Result, limits};

/// Where the rows are, before they are scanned.
struct Located {
    body: Body,
    frame: Framing,
    attributes: Attributes,
}

/// `start` is where the first value is.
pub async fn open(
    input: &Opening<'_>,
    format: Format,
    start: usize,
    notation: Notation,
) -> Result<Outcome> {
    // JSON has one way to write a number.
    let notation = Notation { decimal: b'.', thousands: None, ..notation };
    let mut notes = Notes::new(input.options);
    let Located { mut body, frame, attributes } = locate(input, format, start, &mut notes).await?;
    let mut scan = Box::pin(scan_closed(input, &mut body, &notation)).await?;
    if input.options.orient.is_none() && is_mixed_matrix(&body, &scan, &notation) {
        body.syntax = Syntax::Json(Json::positional());
        scan = Box::pin(scan_closed(input, &mut body, &notation)).await?;
    }
    let names = syntax(&body).keys.borrow().names.clone();
    scan.widen(names.len());
    impose(&body, &notation, &names, notes.unit, &mut scan).await?;

    let table = Scanned::new(body, notation, scan);
    note_columns(&table, &names, &mut notes).await;
    let hidden = matches!(&frame, Framing::Rearranged(arrangement) if !arrangement.shows_labels);
    Ok(Outcome {
        format: if let Framing::Lines = frame { Format::Jsonl } else { Format::Json },
        table,
        columns: names.into_iter().zip(0..).skip(hidden.into()).collect(),
        frame,
        attributes,
        notes: notes.finish(),
    })
}

async fn locate(
    input: &Opening<'_>,
    format: Format,
    start: usize,
    notes: &mut Notes<'_>,
) -> Result<Located> {
    let options = input.options;
    let array = || {
        if options.orient == Some(Orient::Values) { Json::positional() } else { Json::new(true) }
    };
    let may_be_document = input.head.text[start] == b'{' && document::is_wanted(options);
    let text = if may_be_document { lone_value(input, start).await? } else { None };
    let mut pace = Pace::default();
    let size = text.as_ref().map_or(0, Vec::len) / 16;
    pace.after(size).await;
    let table = match &text {
        Some(text) => Document::new(text, start).table(notes)?,
        None => None,
    };
    pace.after(size).await;
    match (table, text.as_deref()) {
        (Some(DocumentTable::Wrapped { keys, rows, others, has_schema }), Some(text)) => {
            let body = input.body(Syntax::Json(array()), &text[..rows.start + 1])?;
            let others = others.into_iter().map(|(key, value)| (key, Object::Text(value)));
            let key = match &keys[..] {
                [only] => Object::Text(only.clone()),
                _ => Object::List(keys.into_iter().map(Object::Text).collect()),
            };
            Ok(Located {
                body: Body { source: input.text.slice(0, rows.end as u64)?, ..body },
                frame: Framing::Array { is_wrapped: true, has_schema },
                attributes: vec![
                    ("rowsKey".into(), key),
                    ("wrapper".into(), Object::Dict(others.collect())),
                ],
            })
        }
        (Some(DocumentTable::Rearranged(Rearranged { arrangement, names, rows })), _) => {
            let json = Json::new(false);
            names.iter().for_each(|name| _ = json.keys.borrow_mut().add(name.as_bytes()));
            let body = input.body(Syntax::Json(json), b"")?;
            notes.unit = "row";
            Ok(Located {
                body: Body {
                    source: Source::new(rows),
                    first_line: 0,
                    line_end: document::ROW_END,
                    ..body
                },
                attributes: vec![("orient".into(), arrangement.name().into())],
                frame: Framing::Rearranged(arrangement),
            })
        }
        _ => {
            document::refuse_unmet(options, format == Format::Json)?;
            let (json, frame) = match format {
                Format::Json => (array(), Framing::Array { is_wrapped: false, has_schema: false }),
                _ => (Json::new(false), Framing::Lines),
            };
            let above = &input.head.text[..start + usize::from(format == Format::Json)];
            Ok(Located {
                body: input.body(Syntax::Json(json), above)?,
                frame,
                attributes: Vec::new(),
            })
        }
    }
}

/// All of the text, if it holds just one well-formed value, which is at `start`.
async fn lone_value(input: &Opening<'_>, start: usize) -> Result<Option<Vec<u8>>> {
    let mut text = input.head.text.clone();
    loop {
        let (len, is_whole) = (text.len() as u64, text.len() as u64 == input.text.size());
        match json::value_len(&text[start..]) {
            Ok(value) if !text[start + value..].trim_ascii().is_empty() => return Ok(None),
            Ok(_) if is_whole => return check_utf8(&text, 1).map(|()| Some(text)),
            // The scan names a fault with its line.
            Err(is_cut_short) if !is_cut_short || is_whole => return Ok(None),
            _ if len >= limits::ROW_BYTES => bail!(
                Limit,
                "The file starts with one JSON object that is longer than the limit of {} MiB. Save its rows as JSON Lines, or as a JSON array.",
                limits::ROW_BYTES >> 20
            ),
            _ => {}
        }
        let end = input.text.size().min(4 * len).min(limits::ROW_BYTES);
        text.reserve_exact((end - len) as usize);
        while (text.len() as u64) < end {
            let at = text.len() as u64;
            text.extend(step(|| input.text.read(at, input.sizes.step.min(end - at))).await?);
        }
    }
}

fn syntax(body: &Body) -> &Json {
    match &body.syntax {
        Syntax::Json(json) => json,
        Syntax::Delimited(_) => unreachable!("this body was made for JSON"),
    }
}

async fn scan_closed(input: &Opening<'_>, body: &mut Body, notation: &Notation) -> Result<Scan> {
    let size = body.source.size();
    let scan = input.scan(body, notation).await?;
    ensure!(
        !syntax(body).is_open.get() || body.source.size() < size,
        Truncated,
        "The file is truncated: its JSON array is never closed. Copy or download it again."
    );
    Ok(scan)
}

/// Whether the rows are an array's lists of one length, whose numbers one column would turn to text.
fn is_mixed_matrix(body: &Body, scan: &Scan, notation: &Notation) -> bool {
    let ([column], json) = (&scan.columns[..], syntax(body)) else { return false };
    json.is_array
        && json.keys.borrow().names == [LONE_COLUMN]
        && !json.has_records.get()
        && column.shape.has_lists_of_one_length()
        && column.shape.has_values_as_text(notation)
}
