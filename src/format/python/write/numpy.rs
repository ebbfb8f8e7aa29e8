//! Writing npy and npz files.

use std::io::Write;

use super::pickler::{Pickler, object_shape};
use super::{LONE, Notes, elements, fortran};
use crate::Result;
use crate::array::Values;
use crate::format::packed::Packed;
use crate::format::python::npz::Uncompressed;
use crate::format::python::pickle::{Original, Spelt, Wrapping};
use crate::format::python::{dtype, literal, npy::MAGIC};
use crate::format::zip;
use crate::tree::{Array, Container, Content, Node, Origin};

/// What the header is padded to a multiple of.
const ALIGNMENT: usize = 64;

/// A member for each child of a group, or for each field of a record.
pub async fn npz(root: &Node, out: &mut (dyn Write + Send), notes: &mut Notes<'_>) -> Result<()> {
    let has_fields = root.as_array().is_some_and(|array| !array.form().fields().is_empty());
    let members = if root.is_group() || has_fields {
        notes.enter(root).await?;
        notes.walk.children(root).await?
    } else {
        vec![(LONE.to_owned(), root.clone())]
    };
    let mut archive = zip::Writer::new(out);
    for (name, member) in members {
        let name = format!("{name}.npy");
        let was_stored = root.stored.get().is_some_and(|Uncompressed(names)| names.contains(&name));
        let mut entry = if was_stored { archive.stored(&name) } else { archive.deflated(&name) }?;
        one(&member, &mut entry, notes).await?;
        entry.settle().await?;
    }
    archive.finish()
}

/// One array, or several in turn if the source had them so.
pub async fn npy(root: &Node, out: &mut dyn Write, notes: &mut Notes<'_>) -> Result<()> {
    if !root.is_group() || !matches!(root.origin, Origin::Sequence(Container::File, _)) {
        return one(root, out, notes).await;
    }
    for (_, child) in notes.walk.children(root).await? {
        one(&child, out, notes).await?;
    }
    Ok(())
}

/// An array as itself, and anything else as the pickled object array that `numpy.save` makes of it.
async fn one(node: &Node, out: &mut dyn Write, notes: &mut Notes<'_>) -> Result<()> {
    if Original::of(node).is_some_and(|original| original.wrapping != Wrapping::None) {
        return pickled(node, "'|O'", None, out, notes).await;
    }
    if let Some(array) = node.as_array() {
        let shape = &array.form().shape;
        if let Some(record) = object_record(node, array)? {
            return pickled(node, &descr(&record), Some(shape), out, notes).await;
        }
        if is_plain(array, &node.origin).await? {
            notes.enter(node).await?;
            let packed = elements::plan(array, &node.origin, notes).await?;
            let is_fortran = fortran::is_kept(array.form(), &packed, notes);
            out.write_all(&header(&descr(&packed), shape, is_fortran))?;
            return match is_fortran {
                true => fortran::write(array, &packed, out).await,
                false => elements::write(array, &packed, out).await,
            };
        }
    }
    let node = match (&node.origin, node.as_array()) {
        (Origin::Sequence(Container::Objects(_), _), _) | (_, None) => node.clone(),
        (Origin::Sequence(_, rows), _) => {
            node.clone().with_origin(Origin::Sequence(Container::Objects(1), rows.clone()))
        }
        _ => node.clone(),
    };
    pickled(&node, "'|O'", object_shape(&node).await?.as_deref(), out, notes).await
}

/// An array of objects with this shape, or else anything inside one that has no axes.
async fn pickled(
    node: &Node,
    descr: &str,
    shape: Option<&[u64]>,
    out: &mut dyn Write,
    notes: &mut Notes<'_>,
) -> Result<()> {
    out.write_all(&header(descr, shape.unwrap_or_default(), false))?;
    let mut pickler = Pickler::new(out, notes, false);
    match shape {
        Some(_) => pickler.node(node).await?,
        None => pickler.wrapped(node).await?,
    }
    pickler.finish().map(drop)
}

/// The element of a record array that was pickled because a field holds objects.
fn object_record(node: &Node, array: &Array) -> Result<Option<Packed>> {
    let original = Original::of(node).filter(|_| !array.form().fields().is_empty());
    let Some(selection) = original.and_then(|original| original.selection(array)) else {
        return Ok(None);
    };
    let Spelt::Sequence(sequence, _) = selection.spelt()? else { return Ok(None) };
    Ok(sequence.record)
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
        let mut parts = array.forward().parts();
        while let Some(part) = parts.next().await? {
            if let Values::Dense(dense) = part
                && (dense.valid().is_some()
                    || dense.strings().is_some_and(|all| all.iter().any(|one| one.ends_with(&[0]))))
            {
                return Ok(false);
            }
        }
    }
    Ok(!matches!(innermost, Origin::BigInt | Origin::Masked))
}

fn header(descr: &str, shape: &[u64], is_fortran: bool) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let text =
        format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {}, }}", tuple(shape));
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
        Packed::Record { size, fields } => {
            let gap = |len: u64| (len > 0).then(|| format!("('', '|V{len}')"));
            let (mut entries, mut end) = (Vec::new(), 0);
            for field in fields {
                entries.extend(gap(field.offset.saturating_sub(end)));
                entries.push(format!(
                    "({}, {})",
                    literal::quote(&field.name),
                    descr(&field.packed)
                ));
                end = field.offset + field.packed.size();
            }
            entries.extend(gap(size - end));
            format!("[{}]", entries.join(", "))
        }
        Packed::Special(_) => "'|O'".to_owned(),
        _ => {
            let unit = dtype::time_unit(packed).map(|unit| format!("[{unit}]"));
            format!("'{}{}{}'", dtype::order(packed), dtype::code(packed), unit.unwrap_or_default())
        }
    }
}
