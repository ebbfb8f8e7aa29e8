//! Writing npy and npz files.

use std::io::Write;

use super::pickler::{Pickler, object_shape};
use super::{LONE, Notes, elements};
use crate::Result;
use crate::array::Values;
use crate::format::packed::{Field, Packed};
use crate::format::python::{dtype, literal, npy::MAGIC};
use crate::format::zip;
use crate::tree::{Array, Container, Content, Node, Origin};

/// What the header is padded to a multiple of.
const ALIGNMENT: usize = 64;

/// A member for each child of a group, or for each field of a record.
pub async fn npz(root: &Node, out: &mut dyn Write, notes: &mut Notes<'_>) -> Result<()> {
    let has_fields = root.as_array().is_some_and(|array| !array.form().fields().is_empty());
    let members = if root.is_group() || has_fields {
        notes.enter(root).await?;
        notes.walk.children(root).await?
    } else {
        vec![(LONE.to_owned(), root.clone())]
    };
    let mut archive = zip::Writer::new(out);
    for (name, member) in members {
        let mut entry = archive.deflated(&format!("{name}.npy"))?;
        npy(&member, &mut entry, notes).await?;
        entry.finish()?;
    }
    archive.finish()
}

/// An array as itself, and anything else as the pickled object array that `numpy.save` makes of it.
pub async fn npy(node: &Node, out: &mut dyn Write, notes: &mut Notes<'_>) -> Result<()> {
    if let Some(array) = node.as_array()
        && is_plain(array, &node.origin).await?
    {
        notes.enter(node).await?;
        let packed = elements::plan(array, &node.origin, notes).await?;
        out.write_all(&header(&descr(&packed), &array.form().shape))?;
        return elements::write(array, &packed, out).await;
    }
    let node = match (&node.origin, node.as_array()) {
        (Origin::Sequence(Container::Objects(_), _), _) | (_, None) => node.clone(),
        (Origin::Sequence(_, rows), _) => {
            node.clone().with_origin(Origin::Sequence(Container::Objects(1), rows.clone()))
        }
        _ => node.clone(),
    };
    let shape = object_shape(&node).await?;
    out.write_all(&header("'|O'", shape.as_deref().unwrap_or_default()))?;
    let mut pickler = Pickler::new(out, notes, false);
    match shape {
        Some(_) => pickler.node(&node).await?,
        None => pickler.boxed(&node).await?,
    }
    pickler.finish().map(drop)
}

/// Whether NumPy would store an array's elements, rather than Python's objects.
async fn is_plain(array: &Array, origin: &Origin) -> Result<bool> {
    let mut innermost = origin.clone();
    while let Origin::Sequence(container, _) = innermost {
        if matches!(container, Container::Objects(_))
            || !matches!(array.form().content, Content::Dense(_))
        {
            return Ok(false);
        }
        innermost = innermost.rows();
    }
    if matches!(origin, Origin::Sequence(..) | Origin::Scalar | Origin::Bytes) {
        for part in array.forward().parts() {
            if let Values::Dense(dense) = part.load().await?
                && (dense.valid().is_some()
                    || dense.strings().is_some_and(|all| all.iter().any(|one| one.ends_with(&[0]))))
            {
                return Ok(false);
            }
        }
    }
    Ok(innermost != Origin::BigInt)
}

fn header(descr: &str, shape: &[u64]) -> Vec<u8> {
    let text = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {}, }}", tuple(shape));
    let (version, len_bytes) =
        if text.len() + ALIGNMENT <= u16::MAX.into() { (1, 2) } else { (2, 4) };
    let start = MAGIC.len() + 2 + len_bytes;
    let end = (start + text.len() + 1).next_multiple_of(ALIGNMENT);
    let len = ((end - start) as u32).to_le_bytes();
    let mut header = [MAGIC, &[version, 0], &len[..len_bytes], text.as_bytes()].concat();
    header.resize(end - 1, b' ');
    header.push(b'\n');
    header
}

fn tuple(shape: &[u64]) -> String {
    let lens: Vec<String> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", lens.join(", "), if lens.len() == 1 { "," } else { "" })
}

fn descr(packed: &Packed) -> String {
    match packed {
        Packed::Array { shape, element } => format!("{}, {}", descr(element), tuple(shape)),
        Packed::Record { fields, .. } => {
            let field = |field: &Field| {
                format!("({}, {})", literal::quote(&field.name), descr(&field.packed))
            };
            format!("[{}]", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        _ => {
            let unit = dtype::time_unit(packed).map(|unit| format!("[{unit}]"));
            format!("'{}{}{}'", dtype::order(packed), dtype::code(packed), unit.unwrap_or_default())
        }
    }
}
