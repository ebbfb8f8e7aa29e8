//! The one pass over a matrix, which checks each entry and notes where blocks of them start.

use super::header::{MtxHeader, ValueKind, is_blank};
use crate::Result;
use crate::array::DType;
use crate::budget::Share;
use crate::format::text::excerpt;
use crate::source::Source;
use crate::source::task::{Stage, step};

/// A read parses whole blocks of about this much text.
const BLOCK_BYTES: u64 = 32 << 10;
/// The header, with its comments, has to lie within this.
const HEAD_BYTES: u64 = 256 << 10;

pub struct Scan {
    pub header: MtxHeader,
    /// Where each block starts in the text, and then where the last ends.
    pub offsets: Vec<u64>,
    /// The first entry of each block, and then the count of all.
    pub starts: Vec<u64>,
    /// The entries of each cell up to the last that has any, for as long as the cells only rise.
    pub counts: Option<Vec<u64>>,
    pub dtype: DType,
    entries: u64,
    lines: u64,
}

pub async fn header(text: &Source) -> Result<MtxHeader> {
    ensure!(text.size() > 0, Empty, "The file is empty. Copy or download it again.");
    MtxHeader::parse(&whole_lines(text, 0, HEAD_BYTES).await?)
}

impl Scan {
    /// Reports progress.
    pub async fn run(text: &Source, header: MtxHeader) -> Result<Scan> {
        let (mut at, stage) = (header.len, Stage::begin());
        let mut scan = Scan {
            offsets: vec![at],
            starts: vec![0],
            counts: Some(Vec::new()),
            // As Cell Ranger stores them in HDF5.
            dtype: if header.field == ValueKind::Real { DType::Float64 } else { DType::Int32 },
            entries: 0,
            lines: header.lines,
            header,
        };
        while at < text.size() {
            let piece = whole_lines(text, at, Share::Block.bytes()).await?;
            for line in piece.split_inclusive(|&byte| byte == b'\n') {
                scan.note(line, at)?;
                at += line.len() as u64;
            }
            stage.report(at, text.size());
        }
        let (found, stated) = (scan.entries, scan.header.entries);
        ensure!(
            found >= stated,
            Truncated,
            "The file is truncated: it has {found} of its {stated} entries. Copy or download it again."
        );
        ensure!(found == stated, Corrupt, "It has {found} entries, but its header says {stated}.");
        scan.offsets.push(at);
        scan.starts.push(found);
        Ok(scan)
    }

    fn note(&mut self, line: &[u8], at: u64) -> Result<()> {
        self.lines += 1;
        if is_blank(line) {
            return Ok(());
        }
        let Some(entry) = self.header.entry(line) else {
            let MtxHeader { genes, cells, .. } = self.header;
            ensure!(
                line.ends_with(b"\n") || self.entries + 1 >= self.header.entries,
                Truncated,
                "The file is truncated: it ends within an entry. Copy or download it again."
            );
            bail!(
                Corrupt,
                "Line {} is no entry of a matrix of {genes} by {cells} with this kind of values: `{}`.",
                self.lines,
                excerpt(line)
            );
        };
        if self.offsets.last().is_some_and(|start| at - start >= BLOCK_BYTES) {
            self.offsets.push(at);
            self.starts.push(self.entries);
        }
        self.entries += 1;
        if self.dtype == DType::Int32 && i32::try_from(i64::from_le_bytes(entry.value)).is_err() {
            self.dtype = DType::Int64;
        }
        let cell = entry.cell as usize;
        self.counts.take_if(|counts| cell + 1 < counts.len());
        if let Some(counts) = &mut self.counts {
            counts.resize(cell + 1, 0);
            counts[cell] += 1;
        }
        Ok(())
    }
}

/// The lines that lie within `len` bytes from an offset.
async fn whole_lines(text: &Source, at: u64, len: u64) -> Result<Vec<u8>> {
    let mut piece = step(|| text.read_up_to(at, len)).await?;
    if at + len < text.size() {
        let Some(end) = memchr::memrchr(b'\n', &piece) else {
            bail!(Corrupt, "The line at byte {at} is far too long for a Matrix Market file.");
        };
        piece.truncate(end + 1);
    }
    Ok(piece)
}
