//! The table of formats.

use super::FormatSpec;
use crate::Result;

/// Makes the enum and the table from one list, so that they cannot disagree.
macro_rules! formats {
    ($($variant:ident => $spec:path,)*) => {
        /// A file format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $($variant,)*
        }

        const FORMATS: &[(Format, &FormatSpec)] = &[$((Format::$variant, &$spec),)*];
    };
}

formats! {
    Hdf5 => super::hdf5::HDF5,
    Npy => super::python::NPY,
    Npz => super::python::NPZ,
    Pickle => super::python::PICKLE,
    Torch => super::python::TORCH,
    Safetensors => super::python::SAFETENSORS,
    Csv => super::text::CSV,
    Tsv => super::text::TSV,
    Jsonl => super::text::JSONL,
    Json => super::text::JSON,
    Parquet => super::arrow::PARQUET,
    Arrow => super::arrow::ARROW,
    Zarr => super::zarr::ZARR,
    WebDataset => super::webdataset::WEBDATASET,
    Mtx => super::mtx::MTX,
    Classes => super::classes::CLASSES,
    Datasets => super::folders::DATASETS,
    Folder => super::folders::FOLDER,
}

impl Format {
    pub(crate) fn all() -> impl Iterator<Item = Format> {
        FORMATS.iter().map(|(format, _)| *format)
    }

    pub(crate) fn spec(self) -> &'static FormatSpec {
        FORMATS[self as usize].1
    }

    /// The name, as JavaScript sees it.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The usual file suffix, without the dot. It is empty for a folder that has none.
    pub fn suffix(self) -> &'static str {
        self.spec().suffixes.first().copied().unwrap_or_default()
    }

    /// The format with this name or suffix.
    pub fn named(name: &str) -> Result<Format> {
        let wanted = name.trim_start_matches('.').to_ascii_lowercase();
        let is_it = |format: &Format| {
            format.name() == wanted || format.spec().suffixes.contains(&wanted.as_str())
        };
        Format::all().find(is_it).ok_or_else(|| {
            let names: Vec<&str> = Format::all().map(Format::name).collect();
            error!(Argument, "\"{name}\" is not a format. Use one of: {}.", names.join(", "))
        })
    }
}
