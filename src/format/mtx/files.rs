//! What the three files are called.

use crate::Result;
use crate::array::sort_by;
use crate::format::file_names::{base_name, is_skipped, natural};
use crate::format::inflate::{self, Codec, Inflater};
use crate::source::task::step;
use crate::source::{Source, Store, StoreKind};

const MATRIX: &str = "matrix.mtx";
const FEATURES: &str = "features.tsv";
/// Before version 3, Cell Ranger wrote this in its place, and compressed nothing.
const GENES: &str = "genes.tsv";
const BARCODES: &str = "barcodes.tsv";
pub const GZIP: &str = ".gz";

/// The names of one matrix's files, without the prefix that they share. The reader leaves them on
/// the matrix, so that an export has the same.
#[derive(Clone)]
pub struct FileNames {
    pub matrix: String,
    pub features: String,
    pub barcodes: String,
}

impl FileNames {
    /// As Cell Ranger has them, for features with or without types.
    pub fn usual(has_types: bool) -> FileNames {
        let (features, end) = if has_types { (FEATURES, GZIP) } else { (GENES, "") };
        let [matrix, features, barcodes] =
            [MATRIX, features, BARCODES].map(|own| [own, end].concat());
        FileNames { matrix, features, barcodes }
    }

    pub fn find(store: &dyn Store, prefix: &str) -> Result<FileNames> {
        let find = |names: &[&str]| {
            let mut spellings =
                names.iter().flat_map(|name| [[name, GZIP].concat(), name.to_string()]);
            spellings.find(|name| store.has(&[prefix, name].concat())).ok_or_else(|| {
                error!(
                    NotFound,
                    "The file \"{prefix}{}\" is missing, with or without \"{GZIP}\". A 10x matrix needs its features and its barcodes beside it.",
                    names[0]
                )
            })
        };
        let (matrix, features) = (find(&[MATRIX])?, find(&[FEATURES, GENES])?);
        Ok(FileNames { matrix, features, barcodes: find(&[BARCODES])? })
    }
}

/// What stands before the names of each matrix's files, such as GEO's `GSM123_`. Two lists without
/// their matrix count too, so that its absence is an error.
pub fn prefixes(store: &dyn Store) -> Vec<&str> {
    let has =
        |prefix: &str, name| [GZIP, ""].iter().any(|end| store.has(&[prefix, name, end].concat()));
    let mut prefixes = Vec::new();
    for key in store.keys() {
        let name = key.strip_suffix(GZIP).unwrap_or(key);
        let has_genes = |prefix: &&str| has(prefix, FEATURES) || has(prefix, GENES);
        let prefix =
            name.strip_suffix(MATRIX).or_else(|| name.strip_suffix(BARCODES).filter(has_genes));
        let is_here = || !key.contains('/') || store.kind() == StoreKind::List;
        prefixes.extend(prefix.filter(|_| is_here() && !is_skipped(base_name(key))));
    }
    sort_by(&mut prefixes, |one, other| natural(one, other));
    prefixes.dedup();
    prefixes
}

/// A file's text. Its bytes tell whether it is gzipped, since a download may have undone that.
pub async fn text_of(store: &dyn Store, key: &str, inflater: &Inflater) -> Result<Source> {
    let source = step(|| store.required(key)).await?;
    match &step(|| source.read_up_to(0, 2)).await?[..] {
        b"\x1f\x8b" => inflate::unpack(source, Codec::Gzip, inflater.clone()).await,
        _ => Ok(source),
    }
}
