//! Files that deckle does not read, each with what it is and what to do about it.

use crate::Error;

/// A kind of file, told by any one of its marks.
struct Foreign {
    marks: &'static [Mark],
    what: &'static str,
    advice: &'static str,
}

enum Mark {
    Start(&'static [u8]),
    At(usize, &'static [u8]),
    Test(fn(&[u8]) -> bool),
}

use Mark::{At, Start, Test};

const fn kind(marks: &'static [Mark], what: &'static str, advice: &'static str) -> Foreign {
    Foreign { marks, what, advice }
}

const UNPACK: &str = "Unpack it, and open what it holds";
const UNPACK_OR_JOBLIB: &str = "Unpack it first. If `joblib.dump` wrote it, load it with joblib and save it with `pickle.dump`";
const PACK: &str = "Open the folder that holds such files";
const TO_PARQUET: &str = "Convert it to Parquet or CSV";
const TO_NUMPY: &str = "Load it in Python, and save its arrays with `numpy.savez`";
const CHECK: &str = "Check that this is the file you meant";

const FOREIGN: &[Foreign] = &[
    kind(
        &[Test(is_tfrecord)],
        "a TFRecord file",
        "Read it with TensorFlow, and save it as Parquet",
    ),
    kind(&[Test(is_idx)], "an idx file, as MNIST has", TO_NUMPY),
    kind(
        &[Start(b"PARE")],
        "an encrypted Parquet file",
        "Read it with its keys, and save it without",
    ),
    kind(&[Start(b"FEA1")], "a Feather file of version 1", "Save it again with pyarrow"),
    kind(&[Start(b"Obj\x01")], "an Avro file", TO_PARQUET),
    kind(&[Start(b"ORC")], "an ORC file", TO_PARQUET),
    kind(&[Start(b"SQLite format 3\0")], "a SQLite database", "Export a table as CSV or Parquet"),
    kind(&[At(8, b"DUCK")], "a DuckDB database", "Export a table as CSV or Parquet"),
    kind(&[At(16, b"\xde\xc0\xef\xbe")], "an LMDB database", TO_NUMPY),
    kind(&[Start(b"GGUF")], "a GGUF model", "Open the safetensors file that it was made from"),
    kind(
        &[Start(b"MATLAB 5.0")],
        "a MATLAB 5 MAT file",
        "Save it with `save -v7.3`, which is HDF5",
    ),
    kind(
        &[Start(b"CDF\x01"), Start(b"CDF\x02"), Start(b"CDF\x05")],
        "a classic netCDF-3 file",
        "Convert it with `nccopy -k netCDF-4`",
    ),
    kind(&[Start(b"\x0e\x03\x13\x01")], "an HDF4 file", "Convert it with `h4toh5`"),
    kind(&[Start(b"GRIB")], "a GRIB file", "Convert it to netCDF-4"),
    kind(&[Start(b"SIMPLE  =                    T")], "a FITS file", TO_NUMPY),
    kind(&[At(344, b"n+1\0"), At(4, b"n+2\0")], "a NIfTI image", TO_NUMPY),
    kind(&[At(128, b"DICM")], "a DICOM image", TO_NUMPY),
    kind(&[Start(b"LASF")], "a LAS point cloud", TO_NUMPY),
    kind(&[Start(b"ply\nformat binary"), Start(b"ply\r\nformat binary")], "a PLY mesh", TO_NUMPY),
    kind(&[Start(b"X\n\0\0\0"), Start(b"RDX2\n"), Start(b"RDX3\n")], "an R data file", TO_PARQUET),
    kind(&[Start(b"<stata_dta>")], "a Stata file", TO_PARQUET),
    kind(&[Start(b"$FL2"), Start(b"$FL3")], "an SPSS file", TO_PARQUET),
    kind(&[At(12, b"\xc2\xea\x81\x60\xb3\x14\x11\xcf")], "a SAS file", TO_PARQUET),
    kind(
        &[Start(b"\xd0\xcf\x11\xe0")],
        "an Office document, such as Excel's xls",
        "Save it as CSV",
    ),
    kind(&[Test(is_bzip2)], "compressed with bzip2", UNPACK_OR_JOBLIB),
    kind(&[Start(b"\xfd7zXZ\0")], "compressed with xz", UNPACK_OR_JOBLIB),
    kind(&[Start(b"]\0\0")], "compressed with lzma", UNPACK_OR_JOBLIB),
    kind(&[Start(b"\x04\x22\x4d\x18")], "compressed with lz4", UNPACK_OR_JOBLIB),
    kind(
        &[Start(b"x\x01"), Start(b"x^"), Start(b"x\x9c"), Start(b"x\xda"), Start(b"ZF0x")],
        "compressed with zlib, as joblib's files are",
        "Load it with joblib, and save it with `pickle.dump` or `numpy.savez`",
    ),
    kind(&[Start(b"\xff\x06\0\0sNaPpY")], "compressed with snappy", UNPACK),
    kind(&[Start(b"\x1f\x9d")], "compressed with Unix `compress`", UNPACK),
    kind(&[Start(b"7z\xbc\xaf\x27\x1c")], "a 7z archive", UNPACK),
    kind(&[Start(b"Rar!\x1a\x07")], "a RAR archive", UNPACK),
    kind(&[Start(b"\x89PNG")], "a PNG image", PACK),
    kind(&[Start(b"\xff\xd8\xff")], "a JPEG image", PACK),
    kind(&[Start(b"GIF8")], "a GIF image", PACK),
    kind(&[Start(b"II*\0"), Start(b"MM\0*"), Start(b"II+\0")], "a TIFF image", PACK),
    kind(&[Test(is_bmp)], "a BMP image", PACK),
    kind(&[At(8, b"WEBPVP8")], "a WebP image", PACK),
    kind(&[At(4, b"ftypavif"), At(4, b"ftypheic")], "an AVIF or HEIC image", PACK),
    kind(&[At(8, b"WAVE")], "a WAV sound", PACK),
    kind(&[Start(b"fLaC")], "a FLAC sound", PACK),
    kind(&[Start(b"OggS")], "an Ogg sound", PACK),
    kind(&[Start(b"ID3"), Start(b"\xff\xfb"), Start(b"\xff\xf3")], "an MP3 sound", PACK),
    kind(&[At(4, b"ftyp")], "an MP4 video or sound", PACK),
    kind(&[At(8, b"AVI LIST"), Start(b"\x1a\x45\xdf\xa3")], "a video", PACK),
    kind(&[Start(b"%PDF-")], "a PDF document", CHECK),
    kind(&[Start(b"\x7fELF"), Start(b"MZ\x90\0")], "a program", CHECK),
    kind(&[Start(b"\0\x05\x16\x07")], "macOS's note on another file", "Open the one without `._`"),
];

/// Zips of a known kind, by the path of a member.
const ZIPS: &[(&[&str], &str, &str)] = &[
    (&["xl/workbook.xml", "xl/workbook.bin"], "an Excel workbook", "Save the sheet as CSV"),
    (&["content.xml"], "an OpenDocument file", "Save the sheet as CSV"),
    (&["word/document.xml", "ppt/presentation.xml"], "a Word or PowerPoint document", CHECK),
    (&["model.weights.h5"], "a Keras model", "Unzip it, and open model.weights.h5"),
];

/// The refusal of a file that starts with `head`, if its kind is known.
pub fn file(head: &[u8]) -> Option<Error> {
    let found = FOREIGN.iter().find(|kind| kind.marks.iter().any(|mark| mark.is_in(head)));
    found.map(|kind| refusal(kind.what, kind.advice)).or_else(|| stand_in(head))
}

/// The refusal of a zip with these members, if it is a document rather than a folder.
pub fn zip(names: &[&str]) -> Option<Error> {
    let has = |marks: &[&str]| names.iter().any(|name| marks.contains(name));
    ZIPS.iter().find(|(marks, ..)| has(marks)).map(|(_, what, advice)| refusal(what, advice))
}

fn refusal(what: &str, advice: &str) -> Error {
    error!(Format, "This is not a dataset format that deckle reads: it is {what}. {advice}.")
}

/// Text that a download gave in place of the data.
fn stand_in(head: &[u8]) -> Option<Error> {
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let text = text.trim_ascii_start().to_ascii_lowercase();
    let starts = |any: &[&str]| any.iter().any(|start| text.starts_with(start.as_bytes()));
    let message = if starts(&["version https://git-lfs."]) {
        "This is a Git LFS pointer, not the data. Run `git lfs pull`, or download the file itself."
    } else if starts(&["/annex/objects/"]) {
        "This is a git-annex pointer, not the data. Run `git annex get` or `datalad get`."
    } else if starts(&["<!doctype html", "<html", "<head", "<?xml", "<!--"]) {
        "This is an HTML or XML page, not the data. The link probably led to a login, preview or error page."
    } else {
        return None;
    };
    Some(error!(Format, "{message}"))
}

impl Mark {
    fn is_in(&self, head: &[u8]) -> bool {
        match *self {
            Start(magic) => has_magic(head, 0, magic),
            At(offset, magic) => has_magic(head, offset, magic),
            Test(test) => test(head),
        }
    }
}

/// Whether `magic` stands at `offset`, and not as part of a word in text: a CSV may start with `ORCID`.
pub fn has_magic(head: &[u8], offset: usize, magic: &[u8]) -> bool {
    let could_be_word = magic.len() <= 6 && !magic.starts_with(b"%") && !is_binary(magic);
    let is_text = || head.contains(&b'\n') && !is_binary(head);
    head.get(offset..).is_some_and(|rest| rest.starts_with(magic)) && !(could_be_word && is_text())
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| matches!(byte, 0..=8 | 14..=25))
}

/// It has no magic, only a record's length and the masked CRC-32C of that.
pub fn is_tfrecord(head: &[u8]) -> bool {
    let Some((length, stated)) = head.get(..12).map(|start| start.split_at(8)) else {
        return false;
    };
    let shift = |crc: u32, _| (crc >> 1) ^ (0x82f6_3b78 * (crc & 1));
    let crc = !length.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    crc.rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes() == stated
}

/// Two zeros, the type of the elements, and the number of axes.
fn is_idx(head: &[u8]) -> bool {
    matches!(head, [0, 0, 0x08 | 0x09 | 0x0b..=0x0e, 1..=4, ..])
}

fn is_bzip2(head: &[u8]) -> bool {
    head.starts_with(b"BZh") && (has_magic(head, 4, b"1AY&SY") || has_magic(head, 4, b"\x17rE8P"))
}

fn is_bmp(head: &[u8]) -> bool {
    matches!(head, [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..])
}
