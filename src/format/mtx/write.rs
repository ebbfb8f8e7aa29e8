//! Writes the three files from the tree of an h5ad file.

use std::io::Write;

use super::files::{FileNames, GZIP};
use super::gzip::Gzip;
use super::open::FURTHER_COLUMN;
use crate::array::{DType, Dense, Object, Offsets, Values};
use crate::format::{FolderWriter, Sink, text};
use crate::source::task::step;
use crate::tree::{Array, Node};
use crate::{Finding, Result};

/// Under the names that Scanpy gives them, and in the order of a feature's line.
const FEATURE_COLUMNS: [&str; 3] = ["gene_ids", "_index", "feature_types"];
/// Text is many times the size of its numbers, and has to be compressed within the step.
const TEXT_GROWTH: u64 = 8;

pub async fn write(root: &Node, sink: &mut Sink<'_>) -> Result<()> {
    let Cells { pointers, entries, dtype, features, barcodes, mut warnings } =
        step(|| Cells::find(root)).await?;
    let stored = sink.provenance.as_ref().and_then(|own| own.node.stored.get::<FileNames>());
    let names = stored.cloned().unwrap_or_else(|| FileNames::usual(features.len() > 2));
    sink.warnings.append(&mut warnings);
    let offsets = Offsets::new(pointers.load_u64s().await?)?;
    let field = if dtype.is_integer() { "integer" } else { "real" };
    let sizes = format!("{} {} {}", features[0].len(), barcodes.len(), offsets.items());
    let header = format!("%%MatrixMarket matrix coordinate {field} general\n%\n{sizes}\n");

    let (mut folder, mut cells) = (FolderWriter::new(sink), offsets.owners());
    let mut entry = |fields: &[Dense], row: usize, line: &mut Vec<u8>| {
        let gene = u64::from_le_bytes(fields[0].bytes().as_chunks().0[row]);
        for position in [gene, cells.next().unwrap_or_default()] {
            line.extend_from_slice(itoa::Buffer::new().format(position + 1).as_bytes());
            line.push(b' ');
        }
        text::bare(&fields[1], row, line);
    };
    write_lines(&mut folder, &names.matrix, &header, entries, &mut entry).await?;
    write_lines(&mut folder, &names.features, "", features, &mut with_tabs).await?;
    write_lines(&mut folder, &names.barcodes, "", vec![barcodes], &mut with_tabs).await?;
    folder.finish()
}

/// What the files hold of a tree, and warnings of the rest.
struct Cells {
    pointers: Array,
    /// The gene of each entry, as int64, and its value.
    entries: Vec<Array>,
    dtype: DType,
    features: Vec<Array>,
    barcodes: Array,
    warnings: Vec<Finding>,
}

impl Cells {
    fn find(root: &Node) -> Result<Cells> {
        let is_by_rows =
            |x: &Node| x.attribute("encoding-type") == Ok(Some(Object::from("csr_matrix")));
        let (Some(x), Some(obs), Some(var)) =
            (root.find("X")?.filter(is_by_rows), root.find("obs")?, root.find("var")?)
        else {
            bail!(
                Unsupported,
                "The format mtx holds only the cells of a 10x matrix, with their `X`. Export this table to another format."
            );
        };
        let part = |group: &Node, name: &str| group.child(name)?.array();
        let mut names: Vec<String> = FEATURE_COLUMNS.map(str::to_owned).into();
        let (var_names, obs_names) = (var.names()?, obs.names()?);
        if !var_names.contains(&names[0]) {
            names[0] = names[1].clone();
        }
        names.retain(|name| var_names.contains(name));
        names.extend(var_names.iter().filter(|name| name.starts_with(FURTHER_COLUMN)).cloned());
        let features = names.iter().map(|name| part(&var, name)).collect::<Result<_>>()?;

        let lost = |group: &str, name: &String| {
            let message = "This was left out, because the three files have no place for it.";
            Finding::new("dropped", &format_args!("/{group}/{name}"), message.into())
        };
        let lost_var =
            var_names.iter().filter(|name| !names.contains(name)).map(|name| lost("var", name));
        let lost_obs =
            obs_names.iter().filter(|name| *name != "_index").map(|name| lost("obs", name));
        let mut warnings: Vec<Finding> = lost_var.chain(lost_obs).collect();
        for group in ["layers", "obsm", "varm"] {
            let names = root.find(group)?.map_or(Ok(Vec::new()), |own| own.names())?;
            warnings.extend(names.iter().map(|name| lost(group, name)));
        }
        let data = part(&x, "data")?;
        Ok(Cells {
            pointers: part(&x, "indptr")?,
            dtype: data.form().dtype().unwrap_or(DType::Float64),
            entries: vec![part(&x, "indices")?.cast(DType::Int64), data],
            features,
            barcodes: part(&obs, "_index")?,
            warnings,
        })
    }
}

/// Appends one row of some columns.
type Spell<'a> = &'a mut dyn FnMut(&[Dense], usize, &mut Vec<u8>);

/// Adds a file with a line for each row. It is gzipped if its name says so.
async fn write_lines(
    folder: &mut FolderWriter<'_>,
    name: &str,
    header: &str,
    columns: Vec<Array>,
    spell: Spell<'_>,
) -> Result<()> {
    let len = columns[0].len();
    let fields = columns.into_iter().map(|column| (String::new(), column));
    let mut parts = Array::record(len, fields.collect()).parts().smaller(TEXT_GROWTH);
    let (mut gzip, mut lines) = (name.ends_with(GZIP).then(Gzip::new), header.as_bytes().to_vec());
    let write = async |out: &mut (dyn Write + Send)| {
        loop {
            let part = parts.next().await?;
            let is_last = part.is_none();
            if let Some(Values::Record(part)) = part {
                let fields = part.into_fields().into_iter().map(|(_, field)| field.into_dense());
                let fields: Vec<Dense> = fields.collect::<Result<_>>()?;
                for row in 0..fields[0].rows() {
                    spell(&fields, row, &mut lines);
                    lines.push(b'\n');
                }
            }
            match &mut gzip {
                Some(gzip) => gzip.put(&lines, is_last, out)?,
                None => out.write_all(&lines)?,
            }
            if is_last {
                return Ok(());
            }
            lines.clear();
        }
    };
    folder.file(name, write).await
}

/// Quotes are rare, but pandas and we both read them.
fn with_tabs(fields: &[Dense], row: usize, line: &mut Vec<u8>) {
    for (position, field) in fields.iter().enumerate() {
        line.extend((position > 0).then_some(b'\t'));
        let mut cell = if field.is_valid(row) { text::spelled(field, row) } else { String::new() };
        if cell.contains(['\t', '\n', '\r', '"']) || cell.is_empty() && fields.len() == 1 {
            cell = format!("\"{}\"", cell.replace('"', "\"\""));
        }
        line.extend_from_slice(cell.as_bytes());
    }
}
