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

/// The last segment of a key.
pub fn base_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

/// A file's suffix in lower case, but for that of its compression. A number is no suffix.
pub fn suffix(key: &str) -> String {
    let name = base_name(key).to_ascii_lowercase();
    let mut suffixes = name.split('.').skip(1).collect::<Vec<_>>().into_iter().rev();
    let last = suffixes.find(|suffix| !COMPRESSIONS.contains(suffix));
    let is_suffix = |last: &&str| !last.starts_with(|first: char| first.is_ascii_digit());
    last.filter(is_suffix).unwrap_or_default().to_owned()
}

/// Whether its name says that a file is compressed as a whole.
pub fn is_compressed(key: &str) -> bool {
    let last = key.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    COMPRESSIONS.contains(&last.as_str()) || last == "tgz"
}

/// Whether a file is plainly no data: it is hidden, a README, a checksum or a writer's marker.
pub fn is_skipped(key: &str) -> bool {
    let (name, suffix) = (base_name(key).to_ascii_lowercase(), suffix(key));
    let is_hidden = |segment: &str| segment.starts_with('.') && !matches!(segment, "." | "..");
    // Spark and pyarrow keep their own things under such names: `_SUCCESS`, `_temporary/`.
    let is_private = |segment: &str| segment.starts_with('_') && !segment.contains(['.', '=']);
    let is_prose = matches!(&*suffix, "" | "md" | "txt" | "rst" | "html" | "pdf" | "cff" | "bib");
    // `LICENSE-MIT` is about the data, and `license_plates.txt` is data.
    let stem = if name.starts_with("readme") {
        "readme"
    } else {
        name.split(['.', '-']).next().unwrap_or_default()
    };
    key.split('/').any(|segment| is_hidden(segment) || is_private(segment))
        || is_prose && ABOUT.contains(&stem)
        || CHECKSUMS.contains(&suffix.as_str())
        || LEFT_BESIDE.contains(&name.as_str())
}

/// The order of paths in which `2` comes before `10`.
pub fn natural(one: &str, other: &str) -> Ordering {
    let (mut own, mut theirs) = (pieces(one), pieces(other));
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
fn pieces(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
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
