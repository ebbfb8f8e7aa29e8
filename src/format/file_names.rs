//! What a file's name tells of it, before it is opened.

use std::cmp::Ordering;

/// A message names this many files.
const NAMED: usize = 5;
/// How the names of files about a dataset start, in lower case.
const ABOUT: &[&str] = &[
    "readme",
    "license",
    "licence",
    "copying",
    "citation",
    "changelog",
    "checksums",
    "md5sum",
    "md5sums",
    "sha1sums",
    "sha256sum",
    "sha256sums",
    "sha512sums",
];
const CHECKSUMS: &[&str] = &["crc", "md5", "sha1", "sha256", "sha512", "sig", "asc"];
/// What libraries and systems leave beside the data.
const LEFT_BESIDE: &[&str] =
    &["dataset_info.json", "dataset_infos.json", "thumbs.db", "desktop.ini"];
const COMPRESSIONS: &[&str] = &["gz", "gzip", "zst", "zstd"];
const PICTURES: &[&str] = &[
    "jpg", "jpeg", "png", "webp", "gif", "bmp", "tif", "tiff", "avif", "heic", "jfif", "jp2",
    "ppm", "pgm", "pbm", "pnm",
];
const SOUNDS: &[&str] =
    &["wav", "flac", "mp3", "ogg", "oga", "opus", "m4a", "aac", "aif", "aiff", "au"];
/// The folders in which macOS, Python, Spark, Delta Lake, Hive and Impala keep their own things.
const WRITERS_FOLDERS: &[&str] = &[
    "__MACOSX",
    "__pycache__",
    "_temporary",
    "_delta_log",
    "_change_data",
    "_spark_metadata",
    "_symlink_format_manifest",
    "_impala_insert_staging",
];

/// The last segment of a key.
pub fn base_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

/// A file's suffix in lower case, but for that of its compression. A number is no suffix.
pub fn suffix(key: &str) -> String {
    let suffixes = base_name(key).split_once('.').map_or("", |(_, suffixes)| suffixes);
    let last = suffixes.rsplit('.').find(|suffix| !is_among(COMPRESSIONS, suffix));
    let is_suffix = |last: &&str| !last.starts_with(|first: char| first.is_ascii_digit());
    last.filter(is_suffix).unwrap_or_default().to_ascii_lowercase()
}

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|own| own.len() == word.len() && own.eq_ignore_ascii_case(word))
}

fn ends_in(suffixes: &[&str], key: &str) -> bool {
    key.rsplit_once('.').is_some_and(|(_, last)| is_among(suffixes, last))
}

pub fn is_picture(key: &str) -> bool {
    ends_in(PICTURES, key)
}

pub fn is_sound(key: &str) -> bool {
    ends_in(SOUNDS, key)
}

pub fn is_picture_or_sound(key: &str) -> bool {
    is_picture(key) || is_sound(key)
}

/// Whether its name says that a file is compressed as a whole.
pub fn is_compressed(key: &str) -> bool {
    let last = key.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    COMPRESSIONS.contains(&last.as_str()) || last == "tgz"
}

/// Whether a file is plainly no data: it is hidden, a README, a checksum or a writer's marker.
pub fn is_skipped(key: &str) -> bool {
    is_hidden(key) || key.split('/').any(is_private) || is_about_data(key)
}

/// Whether a system or a writer keeps a file, or one of its folders, for itself.
pub fn is_hidden(key: &str) -> bool {
    let has_dot = |segment: &str| segment.starts_with('.') && !matches!(segment, "." | "..");
    key.split('/').any(|segment| has_dot(segment) || WRITERS_FOLDERS.contains(&segment))
}

/// Whether a file may hold a table, and is skipped only because its folder's name starts with `_`.
pub fn is_set_aside(key: &str) -> bool {
    key.split('/').any(is_private)
        && !(is_hidden(key) || is_skipped(base_name(key)) || is_picture_or_sound(key))
}

/// Spark and pyarrow pass over such names, as `_SUCCESS` is.
fn is_private(segment: &str) -> bool {
    segment.starts_with('_') && !segment.contains(['.', '='])
}

fn is_about_data(key: &str) -> bool {
    let (name, suffix) = (base_name(key).to_ascii_lowercase(), suffix(key));
    let is_prose = matches!(&*suffix, "" | "md" | "txt" | "rst" | "html" | "pdf" | "cff" | "bib");
    // `LICENSE-MIT` is about the data, and `license_plates.txt` is data.
    let stem = if name.starts_with("readme") {
        "readme"
    } else {
        name.split(['.', '-']).next().unwrap_or_default()
    };
    is_prose && ABOUT.contains(&stem)
        || CHECKSUMS.contains(&suffix.as_str())
        || LEFT_BESIDE.contains(&name.as_str())
}

/// The order of paths in which `2` comes before `10`.
pub fn natural(one: &str, other: &str) -> Ordering {
    // Paths share long starts, which need no ranking up to their last number.
    let shared = one.bytes().zip(other.bytes()).take_while(|(own, theirs)| own == theirs).count();
    let digits = one.as_bytes()[..shared].iter().rev().take_while(|byte| byte.is_ascii_digit());
    let start = shared - digits.count();
    let (mut own, mut theirs) =
        (pieces(&one.as_bytes()[start..]), pieces(&other.as_bytes()[start..]));
    loop {
        let order = match (own.next(), theirs.next()) {
            (None, None) => return one.cmp(other),
            (own, theirs) => own.map(rank).cmp(&theirs.map(rank)),
        };
        if order.is_ne() {
            return order;
        }
    }
}

/// Each number, and each byte between the numbers.
fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
}

/// Numbers stand where their digits would, and among themselves go by length and then by digits.
fn rank(piece: &[u8]) -> (u8, usize, &[u8]) {
    let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
    if piece[0].is_ascii_digit() { (b'0', digits.len(), digits) } else { (piece[0], 0, &[]) }
}

/// Some names in quotes, and a count of the rest.
pub fn listed(names: &[&str]) -> String {
    let quoted: Vec<String> = names.iter().take(NAMED).map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        ..=NAMED => quoted.join(", "),
        count => format!("{} and {} more", quoted.join(", "), count - NAMED),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_ordered_by_value_wherever_the_paths_part() {
        let ordered = ["a", "a/02x", "a/2y", "a/19", "a/100", "a/100.9", "a/100.10", "a/1000", "b"];
        for (at, one) in ordered.iter().enumerate() {
            for (other_at, other) in ordered.iter().enumerate() {
                assert_eq!(natural(one, other), at.cmp(&other_at), "{one} and {other}");
            }
        }
    }

    #[test]
    fn only_what_may_be_a_table_is_set_aside_for_an_underscore() {
        let fate = |key| (is_skipped(key), is_set_aside(key));
        assert_eq!(fate("_year=2020/_0.csv"), (false, false));
        assert_eq!(fate("a/_backup/0.parquet"), (true, true));
        for silent in
            ["_SUCCESS", "_temporary/0.csv", "_plots/1.PNG", "__pycache__/a.pyc", "_old/README.md"]
        {
            assert_eq!(fate(silent), (true, false), "{silent}");
        }
    }
}
