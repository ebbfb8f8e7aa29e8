//! Chooses an array's metadata: its source's if the values still fit that, or else a new one.

use super::document::{counts, dict, named, set};
use super::{codecs, types};
use crate::array::{DType, Object, volume};
use crate::format::packed::{Packed, Padding};
use crate::format::python::{dtype, plan_elements, put_elements};
use crate::format::zarr::element::Element;
use crate::format::zarr::files::ChunkFiles;
use crate::format::zarr::json::Version;
use crate::format::zarr::metadata::Metadata;
use crate::tree::{Array, Content, Form, Node, Origin, warn_of_logical_types};
use crate::{Finding, Result};

/// A new array's chunks hold about this much.
const CHUNK_BYTES: u64 = 1 << 20;

pub async fn metadata(
    node: &Node,
    version: Version,
    warnings: &mut Vec<Finding>,
) -> Result<Metadata> {
    let array = node.array()?;
    let form = array.form();
    warn_of_logical_types(&form.nested(), &node.path, warnings);
    let stored = ChunkFiles::of(form).map(|files| &files.metadata);
    let is_alike = |own: &&Metadata| own.version == version && own.shape.len() == form.shape.len();
    if let Some(stored) = stored.filter(is_alike)
        && let Some(mut document) = fitting(node, stored, warnings).await?
    {
        set(&mut document, "shape", counts(&form.shape));
        let changed = codecs::keep_writable(&mut document, stored)?;
        if !changed.is_empty() {
            let message = format!(
                "The values are the same, but are written without these codecs: {}.",
                changed.join(", ")
            );
            warnings.push(Finding::new("compression-changed", &node.path, message));
        }
        return Metadata::parse(version, document);
    }
    let element = match form.content {
        Content::Dense(DType::Str) if is_text(&array).await? => Element::Strings(DType::Str),
        Content::Dense(dtype) if dtype.is_string() => Element::Strings(DType::Bytes),
        _ => Element::Fixed(plain(plan_elements(node, warnings).await?)),
    };
    let chunk_shape = chunk_shape(&form.shape, &array, &element);
    Metadata::parse(version, new_document(version, form, &element, &chunk_shape)?)
}

/// The stored metadata if the values fit it, or do once its strings are wider.
async fn fitting(
    node: &Node,
    stored: &Metadata,
    warnings: &mut Vec<Finding>,
) -> Result<Option<Object>> {
    let (array, mut document) = (node.array()?, stored.document.clone());
    if fits(&array, &stored.element).await? {
        return Ok(Some(document));
    }
    let origin = match stored.element {
        _ if array.form().content != Content::Dense(DType::Str) => return Ok(None),
        Element::Fixed(Packed::Utf32 { .. }) => Origin::Plain,
        Element::Fixed(Packed::Bytes { .. }) => Origin::NumpyBytes,
        _ => return Ok(None),
    };
    let wider = plain(plan_elements(&node.clone().with_origin(origin), warnings).await?);
    match stored.version {
        Version::Two => set(&mut document, "dtype", types::numpy(&wider)),
        Version::Three => set(&mut document, "data_type", types::data_type(&wider)?),
    }
    Ok(Some(document))
}

/// Whether all values can be stored as these elements.
async fn fits(array: &Array, element: &Element) -> Result<bool> {
    let form = array.form();
    let packed = match element {
        Element::Strings(dtype) => return Ok(form.content == Content::Dense(*dtype)),
        Element::Fixed(packed) if packed.form(&form.shape).content == form.content => packed,
        Element::Fixed(_) => return Ok(false),
    };
    if form.nested().iter().any(|form| form.dtype().is_some_and(DType::is_string)) {
        let mut parts = array.forward().parts();
        while let Some(part) = parts.next().await? {
            if put_elements(&part, packed, &mut std::io::sink()).is_err() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Some readers call byte strings text until they meet one that is not.
async fn is_text(array: &Array) -> Result<bool> {
    let mut parts = array.forward().parts();
    while let Some(part) = parts.next_dense().await? {
        if part.dtype() != DType::Str {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The same element without gaps, and in little-endian order.
fn plain(packed: Packed) -> Packed {
    match packed {
        Packed::Number { dtype, .. } => Packed::Number { dtype, big_endian: false },
        Packed::Utf32 { chars, .. } => Packed::Utf32 { chars, big_endian: false },
        Packed::Bytes { size, .. } => Packed::Bytes { size, padding: Padding::Zeros },
        Packed::Array { shape, element } => {
            Packed::Array { shape, element: plain(*element).into() }
        }
        Packed::Record { fields, .. } => {
            dtype::dense_record(fields.into_iter().map(|field| (field.name, plain(field.packed))))
        }
        other => other,
    }
}

/// Whole rows, unless one row is too large. Then the first axes are cut first.
fn chunk_shape(shape: &[u64], array: &Array, element: &Element) -> Vec<u64> {
    let size = element.size().max(array.row_bytes() / array.form().width().max(1));
    let along = |axis: usize| {
        let each = volume(&shape[axis + 1..]).saturating_mul(size).max(1);
        (CHUNK_BYTES / each).min(shape[axis]).max(1)
    };
    (0..shape.len()).map(along).collect()
}

fn new_document(
    version: Version,
    form: &Form,
    element: &Element,
    chunks: &[u64],
) -> Result<Object> {
    let mut document = match version {
        Version::Two => dict(&[
            ("chunks", counts(chunks)),
            (
                "dtype",
                if let Element::Fixed(own) = element { types::numpy(own) } else { "|O".into() },
            ),
            // xarray would take any fill value for a missing one.
            ("fill_value", Object::None),
            ("order", "C".into()),
        ]),
        Version::Three => {
            let data_type = match element {
                Element::Fixed(packed) => types::data_type(packed)?,
                Element::Strings(DType::Str) => "string".into(),
                Element::Strings(_) => "variable_length_bytes".into(),
            };
            dict(&[
                ("node_type", "array".into()),
                ("data_type", data_type),
                ("chunk_grid", named("regular", &[("chunk_shape", counts(chunks))])),
                ("chunk_key_encoding", named("default", &[("separator", "/".into())])),
                ("fill_value", types::zero(element)),
            ])
        }
    };
    set(&mut document, "zarr_format", Object::Int(version as i128));
    set(&mut document, "shape", counts(&form.shape));
    codecs::set_usual(&mut document, version, element);
    Ok(document)
}
