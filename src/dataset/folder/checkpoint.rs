//! A model whose tensors are spread over several files, which an index lists.

use foldhash::HashSet;

use super::{Opening, saved};
use crate::Result;
use crate::array::sort_by;
use crate::dataset::contents::Contents;
use crate::format::file_names::natural;
use crate::format::{Inflater, Opened};
use crate::source::task::{Pending, step};
use crate::source::{Subfolder, side_by_side};
use crate::tree::Node;

/// The key of a folder's index. Where a model is there in both formats, it is safetensors'.
pub fn index(folder: &Subfolder) -> Option<String> {
    let ending_in =
        |end| folder.listed().map(|own| own.1).find(|key| key.ends_with(end) && !key.contains('/'));
    ending_in(".safetensors.index.json").or_else(|| ending_in(".bin.index.json")).map(str::to_owned)
}

impl Opening {
    /// All the tensors in one group, as if they were one file.
    pub(super) async fn checkpoint(&self, folder: &Subfolder, index: &str) -> Result<Contents> {
        let listed = saved::read(folder, index).await?;
        let places = listed["weight_map"].as_object().filter(|places| !places.is_empty());
        let places = places.ok_or_else(|| {
            error!(Corrupt, "It lists no tensors under \"weight_map\".").in_named(index)
        })?;
        let keys: HashSet<&str> =
            places.values().map(|key| key.as_str().unwrap_or_default()).collect();
        let mut keys = Vec::from_iter(keys);
        sort_by(&mut keys, |one, other| natural(one, other));

        let open = |key| -> Pending<'_, Contents> {
            Box::pin(self.file(folder, key, Inflater::default()))
        };
        let files = side_by_side(&mut keys.iter().copied().map(open)).await?;
        let (mut tensors, mut names, mut notes) = (Vec::new(), HashSet::default(), Vec::new());
        for (file, key) in files.iter().zip(&keys) {
            for (name, tensor) in
                step(|| file.root.children()).await.map_err(|error| error.in_named(key))?
            {
                ensure!(
                    names.insert(name.clone()),
                    Corrupt,
                    "The tensor \"{name}\" is in \"{key}\" and in an earlier shard too."
                );
                tensors.push((name, tensor));
            }
            notes.extend(
                file.notes
                    .iter()
                    .filter(|note| note.code != "guessed-table")
                    .map(|note| note.in_named(key)),
            );
        }
        if let Some((name, key)) = places.iter().find(|(name, _)| !names.contains(*name)) {
            bail!(
                NotFound,
                "\"{index}\" puts the tensor \"{name}\" in {key}, which lacks it. Download the model again."
            );
        }
        let root = files[0].root.replaced(Node::group(tensors));
        let contents =
            Contents::of(Opened { format: files[0].format, root, notes }, &self.place).await?;
        Ok(Contents { checkpoints: vec![Default::default()], ..contents })
    }
}
