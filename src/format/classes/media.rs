//! The kinds of pictures and sounds, by their names and by their first bytes.

use crate::format::file_names::{is_picture, is_sound};

/// A suffix, and the bytes that such a file has at an offset.
const MAGICS: &[(&str, usize, &[u8])] = &[
    ("png", 0, b"\x89PNG"),
    ("jpg", 0, b"\xff\xd8\xff"),
    ("gif", 0, b"GIF8"),
    ("webp", 8, b"WEBP"),
    ("tif", 0, b"II*\0"),
    ("tif", 0, b"MM\0*"),
    ("avif", 4, b"ftypavif"),
    ("heic", 4, b"ftypheic"),
    ("bmp", 0, b"BM"),
    ("pgm", 0, b"P5"),
    ("ppm", 0, b"P6"),
    ("wav", 8, b"WAVE"),
    ("aiff", 8, b"AIFF"),
    ("flac", 0, b"fLaC"),
    ("ogg", 0, b"OggS"),
    ("m4a", 4, b"ftypM4A"),
    ("mp3", 0, b"ID3"),
    ("mp3", 0, b"\xff\xfb"),
    ("mp3", 0, b"\xff\xf3"),
    ("mp3", 0, b"\xff\xe3"),
];

pub const IMAGE: &str = "image";
pub const AUDIO: &str = "audio";

/// The column that a file belongs in, if its name is that of a picture or a sound.
pub fn column_for(key: &str) -> Option<&'static str> {
    is_picture(key).then_some(IMAGE).or_else(|| is_sound(key).then_some(AUDIO))
}

/// The suffix that a file's bytes ask for.
pub fn suffix_for(bytes: &[u8]) -> Option<&'static str> {
    let has = |offset: usize, magic| bytes.get(offset..).is_some_and(|own| own.starts_with(magic));
    MAGICS.iter().find(|(_, offset, magic)| has(*offset, magic)).map(|(suffix, ..)| *suffix)
}
