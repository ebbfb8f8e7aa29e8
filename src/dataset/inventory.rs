//! The arrays below a path, in a file or in all the files of a folder.

use std::rc::Rc;

use super::{Dataset, View};
use crate::Result;
use crate::layout::{self, Found, Inventory, Layout};
use crate::source::task::{Pending, step};
use crate::tree::{Array, Path};

impl Dataset {
    /// A row for each array below a path, whose figures are worked out when they are read.
    pub(crate) async fn inventory(&self, path: &Path) -> Result<View> {
        self.within(path, async |file, path| {
            let mut arrays = Vec::new();
            file.gather(&path, "", &mut arrays).await?;
            let layout = Rc::new(Inventory(arrays));
            let table = layout.table().await?;
            Ok(View::new(file, Found { path, layout }, table))
        })
        .await
    }

    /// The paths of the checkpoints, each of which is best seen as its inventory.
    pub(crate) fn checkpoints(&self) -> &[Path] {
        &self.0.checkpoints
    }

    fn gather<'a>(
        &'a self,
        path: &'a Path,
        prefix: &'a str,
        arrays: &'a mut Vec<(String, Option<Array>)>,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            for (name, part) in self.all_parts().await {
                let name = [prefix, name].concat();
                match part {
                    Ok(part) => part.gather(path, &format!("{name}/"), arrays).await?,
                    Err(_) => arrays.push((name, None)),
                }
            }
            let walked = layout::walk(&step(|| self.root().get(path)).await?, usize::MAX).await?;
            let base = path.to_string();
            let name = |own: &str| {
                let below =
                    own.strip_prefix(&base).filter(|rest| !rest.is_empty()).unwrap_or(path.name());
                [prefix, below.trim_start_matches('/')].concat().trim_end_matches('/').to_owned()
            };
            arrays.extend(
                walked
                    .arrays
                    .into_iter()
                    .map(|array| (name(&array.path().to_string()), Some(array))),
            );
            arrays.extend(
                walked.faults.iter().map(|fault| (name(fault.path().unwrap_or(&base)), None)),
            );
            Ok(())
        })
    }
}
