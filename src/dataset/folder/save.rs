//! An export as a folder of shards: bare ones, or with the files that `load_from_disk` needs.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{saved, splits};
use crate::dataset::{ExportOptions, View};
use crate::format::{FolderWriter, Format, Sink};
use crate::source::task::Stage;
use crate::{Finding, Result, limits};

/// `save_to_disk` starts a new shard at 500 MB.
const SAVED_SHARD_BYTES: u64 = 500_000_000;
/// What `dataset_info.json` says that still holds of some of the rows.
const KEPT_INFO: [&str; 4] = ["citation", "description", "homepage", "license"];

impl View {
    /// Writes shards of `shard_rows` rows each, of which the last may have fewer.
    pub(in crate::dataset) async fn export_shards(
        &self,
        format: Format,
        options: &ExportOptions,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let is_saved = format == Format::Datasets;
        ensure!(
            is_saved || !format.spec().abilities.is_folder,
            Argument,
            "{} is a folder already, so it takes no `shardRows`.",
            format.spec().title
        );
        let usual = || (SAVED_SHARD_BYTES / self.table.records().row_bytes()).max(1);
        let (len, each) = (self.table.count(), options.shard_rows.unwrap_or_else(usual));
        ensure!(each > 0, Argument, "`shardRows` must be at least 1.");
        let count = len.div_ceil(each).max(1);
        limits::files(usize::try_from(count).unwrap_or(usize::MAX))?;

        let format = if is_saved { Format::Arrow } else { format };
        let stem =
            splits::named_in(self.dataset.0.place.name()).filter(|_| !is_saved).unwrap_or("data");
        let suffix = self.suffix_in(format);
        let names: Vec<String> =
            (0..count).map(|shard| format!("{stem}-{shard:05}-of-{count:05}.{suffix}")).collect();
        let (mut folder, mut digest) = (FolderWriter::new(sink), 0);
        // A lone shard reports its own progress.
        let stage = (count > 1).then(Stage::begin);
        for (name, start) in names.iter().zip((0..).map(|shard| shard * each)) {
            stage.iter().for_each(|stage| stage.report(start, len));
            let shard = View {
                table: self.table.take(&(start..len.min(start + each)).into()),
                ..self.clone()
            };
            let write = async |out: &mut (dyn Write + Send)| {
                let mut out = Digesting { out, crc: &mut digest };
                let mut sink = Sink { as_stream: is_saved, ..Sink::new(&mut out) };
                shard.write(format, options, &mut sink).await.map(|()| sink.warnings)
            };
            for warning in folder.file(name, write).await? {
                let is_known =
                    |known: &Finding| (known.code, &known.path) == (warning.code, &warning.path);
                if !folder.warnings().iter().any(is_known) {
                    folder.warnings().push(warning);
                }
            }
        }
        if is_saved {
            folder.put(saved::STATE, &pretty(&state(&names, digest, len)))?;
            folder.put(saved::INFO, &pretty(&self.saved_info()))?;
        }
        folder.finish()
    }

    /// Without `features`, which `datasets` then takes from the shards' own metadata.
    fn saved_info(&self) -> Value {
        let source = self.dataset.0.sharding.as_ref().map_or(&Value::Null, |own| &own.saved_info);
        let kept = |key: &str| (key.to_owned(), source[key].as_str().unwrap_or_default().into());
        KEPT_INFO.map(kept).into_iter().collect::<Map<_, _>>().into()
    }
}

/// `datasets` takes datasets of one fingerprint for the same, so it has to follow the content.
fn state(shards: &[String], digest: u32, rows: u64) -> Value {
    let files: Vec<Value> = shards.iter().map(|name| json!({ "filename": name })).collect();
    json!({
        "_data_files": files,
        "_fingerprint": format!("{digest:08x}{:08x}", rows as u32),
        "_format_columns": null,
        "_format_kwargs": {},
        "_format_type": null,
        "_output_all_columns": false,
        "_split": null,
    })
}

fn pretty(value: &Value) -> Vec<u8> {
    format!("{value:#}\n").into_bytes()
}

struct Digesting<'a> {
    out: &'a mut (dyn Write + Send),
    crc: &'a mut u32,
}

impl Write for Digesting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.crc = zlib_rs::crc32::crc32(*self.crc, bytes);
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
