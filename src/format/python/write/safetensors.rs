//! Writing safetensors, which has one flat list of names and text for metadata.

use std::cmp::Reverse;
use std::io::Write;

use foldhash::HashSet;

use super::{LONE, Notes, elements};
use crate::Result;
use crate::array::{DType, sort_by_key, volume};
use crate::format::python::safetensors::{DTYPES, METADATA};
use crate::source::task::step;
use crate::tree::{Array, Content, Item, Node};

struct Tensor {
    name: String,
    array: Array,
    dtype: DType,
    spelling: &'static str,
}

pub async fn write(root: &Node, out: &mut dyn Write, notes: &mut Notes<'_>) -> Result<()> {
    let mut entries = Vec::from_iter(metadata(root, notes).await?);
    let tensors = tensors(&root.clone().with_attributes(Vec::new()), notes).await?;

    // With the widest elements first, every tensor is aligned and there are no gaps.
    let mut order: Vec<usize> = (0..tensors.len()).collect();
    sort_by_key(&mut order, |&at| (Reverse(tensors[at].dtype.size()), at));
    let (mut places, mut end) = (vec![[0; 2]; tensors.len()], 0u64);
    for &at in &order {
        let Tensor { array, dtype, .. } = &tensors[at];
        let size = volume(&array.form().shape).saturating_mul(dtype.size() as u64);
        places[at] = [end, end.saturating_add(size)];
        end = places[at][1];
    }
    for (Tensor { name, array, spelling, .. }, place) in tensors.iter().zip(places) {
        let (name, shape) = (json(name), &array.form().shape);
        entries.push(format!(
            r#"{name}:{{"dtype":"{spelling}","shape":{shape:?},"data_offsets":{place:?}}}"#
        ));
    }
    let mut header = format!("{{{}}}", entries.join(",")).into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    for at in order {
        let Tensor { array, dtype, .. } = &tensors[at];
        notes.path = array.path();
        elements::write(array, &elements::number(*dtype), out).await?;
    }
    Ok(())
}

fn json(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The header's entry for those of the root's attributes that are text.
async fn metadata(root: &Node, notes: &mut Notes<'_>) -> Result<Option<String>> {
    let (mut entries, mut others) = (Vec::new(), Vec::new());
    let attributes = step(|| root.attributes()).await?;
    for (name, value) in &attributes {
        match value.as_text() {
            Some(text) => entries.push(format!("{}:{}", json(name), json(text))),
            None => others.push(name.as_str()),
        }
    }
    notes.drop_attributes(others);
    Ok((!entries.is_empty()).then(|| format!(r#""{METADATA}":{{{}}}"#, entries.join(","))))
}

/// Every array in a tree, named by its path.
async fn tensors(root: &Node, notes: &mut Notes<'_>) -> Result<Vec<Tensor>> {
    let mut tensors = Vec::new();
    let mut taken = HashSet::from_iter([METADATA.to_owned()]);
    let mut waiting = vec![(None, root.clone())];
    while let Some((name, node)) = waiting.pop() {
        notes.enter(&node).await?;
        match &node.item {
            Item::Other(what) => {
                notes.warn("object", &format!("This is {what}, and was left out."))
            }
            Item::Array(array) if !matches!(array.form().content, Content::Record(_)) => {
                let (name, form) = (name.unwrap_or_else(|| LONE.to_owned()), array.form());
                let Some(&(spelling, dtype)) =
                    DTYPES.iter().find(|row| form.content == Content::Dense(row.1))
                else {
                    let what = match form.content {
                        Content::Dense(dtype) => dtype.to_string(),
                        _ => form.kind().to_owned(),
                    };
                    bail!(
                        Unsupported,
                        "safetensors cannot hold {what} values. Leave them out, or export to npz or HDF5."
                    );
                };
                ensure!(
                    taken.insert(name.clone()),
                    Unsupported,
                    "The name \"{name}\" is taken. Export to another format."
                );
                tensors.push(Tensor { name, array: array.clone(), dtype, spelling });
            }
            _ => {
                for (own, child) in notes.walk.children(&node).await?.into_iter().rev() {
                    waiting.push((
                        Some(name.as_ref().map_or(own.clone(), |name| format!("{name}/{own}"))),
                        child,
                    ));
                }
            }
        }
    }
    Ok(tensors)
}
