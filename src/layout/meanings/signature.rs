//! Pictures and sounds, told by the first bytes of their files.

use crate::Result;
use crate::array::Values;
use crate::layout::nodes::set_aside;
use crate::source::task::step;
use crate::tree::{Array, Meaning};

/// The first cell that is not empty is looked for among this many rows.
const ROWS: u64 = 8;
/// A larger cell is not read only to see what it is.
const CELL_BYTES: u64 = 32 << 20;

/// The offset and the bytes that each kind of file has.
const IMAGES: &[(usize, &[u8])] = &[
    (0, b"\x89PNG\r\n"),
    (0, b"\xff\xd8\xff"),
    (0, b"GIF87a"),
    (0, b"GIF89a"),
    (8, b"WEBPVP8"),
    (4, b"ftypavif"),
    (0, b"II*\0"),
    (0, b"MM\0*"),
    (0, b"<svg"),
];
const SOUNDS: &[(usize, &[u8])] = &[
    (8, b"WAVE"),
    (0, b"fLaC"),
    (0, b"OggS"),
    (0, b"ID3\x03"),
    (0, b"ID3\x04"),
    (0, b"\xff\xfb\x90"),
    (4, b"ftypM4A"),
];

/// A cell that cannot be read tells nothing here, and fails when it is asked for.
pub async fn of_first_cell(column: &Array) -> Result<Option<Meaning>> {
    let files = match column.form().field_position("bytes") {
        Some(position) => column.field(position),
        None => column.clone(),
    };
    for row in (0..files.len().min(ROWS)).map(|row| (row..row + 1).into()) {
        let read =
            || (files.weigh(&row, CELL_BYTES)? <= CELL_BYTES).then(|| files.read(&row)).transpose();
        let cell = match set_aside(step(read).await, &mut Vec::new())?.flatten() {
            Some(Values::Ragged(list)) => list.into_items(),
            Some(cell) => cell,
            None => break,
        };
        if let Values::Dense(cell) = cell
            && !cell.bytes().is_empty()
        {
            return Ok(of(cell.bytes()));
        }
    }
    Ok(None)
}

fn of(file: &[u8]) -> Option<Meaning> {
    let has = |&(offset, magic): &(usize, &[u8])| {
        file.get(offset..).is_some_and(|rest| rest.starts_with(magic))
    };
    let is_bitmap = matches!(file, [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]);
    let is_drawing = has(&(0, b"<?xml"))
        && memchr::memmem::find(&file[..file.len().min(1024)], b"<svg").is_some();
    if IMAGES.iter().any(has) || is_bitmap || is_drawing {
        return Some(Meaning::Image(None));
    }
    SOUNDS.iter().any(has).then_some(Meaning::Audio)
}
