//! CIFAR's pickled batches, whose pictures are rows of 3,072 bytes.

use serde_json::json;

use super::Features;
use crate::Result;
use crate::layout::nodes::{has_all, set_aside};
use crate::source::task::step;
use crate::tree::Node;

/// CIFAR-10's, for a batch that comes without its `batches.meta`.
const CLASSES: [&str; 10] =
    ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"];

pub fn is_batch(root: &Node) -> Result<bool> {
    let is_listed = root.is_group() && root.names()?.iter().any(|name| name == "batch_label");
    Ok(is_listed && has_all(root, &["data", "filenames"]))
}

pub fn features(root: &Node) -> Result<Features> {
    let mut features = Features::new();
    if set_aside(is_batch(root), &mut Vec::new())? == Some(true) {
        features.insert(
            "data".into(),
            json!({ "_type": "Image", "shape": [3, 32, 32], "order": "chw" }),
        );
        // CIFAR-100 calls its columns otherwise.
        features.insert("labels".into(), json!({ "_type": "ClassLabel", "names": CLASSES }));
    }
    Ok(features)
}

/// The classes that the file `batches.meta` or `meta` gives the batches beside it.
pub async fn class_names(meta: &Node) -> Result<Features> {
    let mut features = Features::new();
    for kind in ["label", "fine_label", "coarse_label"] {
        let Some(names) = step(|| meta.find(&format!("{kind}_names"))).await? else { continue };
        let names = names.array()?.load_dense().await?.to_text()?;
        features.insert(format!("{kind}s"), json!({ "_type": "ClassLabel", "names": names }));
    }
    Ok(features)
}
